# Written by tools/write_stubs.py. Do not edit.
# mypy: disable-error-code="misc,override,overload-cannot-match,overload-overlap"


from . import metrics as metrics
from paddle_jax.metric.metrics import Accuracy as Accuracy
from paddle_jax.metric.metrics import Auc as Auc
from paddle_jax.metric.metrics import Metric as Metric
from paddle_jax.metric.metrics import Precision as Precision
from paddle_jax.metric.metrics import Recall as Recall
from paddle_jax.metric.metrics import accuracy as accuracy
