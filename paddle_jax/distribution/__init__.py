"""Probability distributions, their transforms and their divergences."""

from .._core.base.namespace import export_submodules, inner_paths
from . import constraint, variable
from .base import *
from .categorical import *
from .continuous import *
from .counts import *
from .gamma_family import *
from .joint import *
from .kl import *
from .location_scale import *
from .transform import *
from .transformed import *

inner_paths(__name__, "constraints", ".constraint")
inner_paths(
    __name__,
    """bernoulli beta binomial cauchy chi2 continuous_bernoulli dirichlet distribution exponential
    exponential_family gamma geometric gumbel independent laplace lognormal multinomial
    multivariate_normal normal poisson student_t transformed_distribution uniform""",
)
inner_paths(__name__, "lkj_cholesky", ".joint")

export_submodules(__name__)
