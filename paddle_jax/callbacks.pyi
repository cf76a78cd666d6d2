# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from paddle_jax.hapi.callbacks import Callback as Callback
from paddle_jax.hapi.callbacks import EarlyStopping as EarlyStopping
from paddle_jax.hapi.callbacks import LRScheduler as LRScheduler
from paddle_jax.hapi.callbacks import ModelCheckpoint as ModelCheckpoint
from paddle_jax.hapi.callbacks import ProgBarLogger as ProgBarLogger
from paddle_jax.hapi.callbacks import ReduceLROnPlateau as ReduceLROnPlateau
from paddle_jax.hapi.callbacks import VisualDL as VisualDL
from paddle_jax.hapi.callbacks import WandbCallback as WandbCallback
