# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import cyclic as cyclic
from . import decays as decays
from . import plateau as plateau
from . import scheduler as scheduler
from paddle_jax.optimizer.lr.cyclic import CosineAnnealingDecay as CosineAnnealingDecay
from paddle_jax.optimizer.lr.cyclic import CosineAnnealingWarmRestarts as CosineAnnealingWarmRestarts
from paddle_jax.optimizer.lr.cyclic import CyclicLR as CyclicLR
from paddle_jax.optimizer.lr.decays import ExponentialDecay as ExponentialDecay
from paddle_jax.optimizer.lr.decays import InverseTimeDecay as InverseTimeDecay
from paddle_jax.optimizer.lr.scheduler import LRScheduler as LRScheduler
from paddle_jax.optimizer.lr.decays import LambdaDecay as LambdaDecay
from paddle_jax.optimizer.lr.decays import LinearLR as LinearLR
from paddle_jax.optimizer.lr.decays import LinearWarmup as LinearWarmup
from paddle_jax.optimizer.lr.decays import MultiStepDecay as MultiStepDecay
from paddle_jax.optimizer.lr.decays import MultiplicativeDecay as MultiplicativeDecay
from paddle_jax.optimizer.lr.decays import NaturalExpDecay as NaturalExpDecay
from paddle_jax.optimizer.lr.decays import NoamDecay as NoamDecay
from paddle_jax.optimizer.lr.cyclic import OneCycleLR as OneCycleLR
from paddle_jax.optimizer.lr.decays import PiecewiseDecay as PiecewiseDecay
from paddle_jax.optimizer.lr.decays import PolynomialDecay as PolynomialDecay
from paddle_jax.optimizer.lr.plateau import ReduceOnPlateau as ReduceOnPlateau
from paddle_jax.optimizer.lr.decays import StepDecay as StepDecay
