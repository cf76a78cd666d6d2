# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import adaptive as adaptive
from . import descent as descent
from . import lbfgs as lbfgs
from . import line_search as line_search
from . import lr as lr
from . import optimizer as optimizer
from . import rules as rules
from . import slots as slots
from . import update as update
from paddle_jax.optimizer.descent import ASGD as ASGD
from paddle_jax.optimizer.adaptive import Adadelta as Adadelta
from paddle_jax.optimizer.adaptive import Adagrad as Adagrad
from paddle_jax.optimizer.adaptive import Adam as Adam
from paddle_jax.optimizer.adaptive import AdamW as AdamW
from paddle_jax.optimizer.adaptive import Adamax as Adamax
from paddle_jax.optimizer.lbfgs import LBFGS as LBFGS
from paddle_jax.optimizer.adaptive import Lamb as Lamb
from paddle_jax.optimizer.descent import Momentum as Momentum
from paddle_jax.optimizer.adaptive import NAdam as NAdam
from paddle_jax.optimizer.optimizer import Optimizer as Optimizer
from paddle_jax.optimizer.adaptive import RAdam as RAdam
from paddle_jax.optimizer.adaptive import RMSProp as RMSProp
from paddle_jax.optimizer.descent import Rprop as Rprop
from paddle_jax.optimizer.descent import SGD as SGD
