"""Raw operators give Paddle's values and gradients, in every mode."""

import numpy as np
import pytest
from harness import case, complexes, floats, positive, table

from paddle_jax.testing.helpers.op_test import OpTest

X, Z = floats(3, 4), complexes(3, 4)
EDGES = {"src": [0, 1, 2, 0], "dst": [1, 2, 1, 0]}


def raw(*calls, **given):
    return case(", ".join(f"paddle._C_ops.{each}" for each in calls), **given)


test_signals = table(
    raw("fft_c2c(z, [0, 1], 'forward', True)", "fft_c2c(z, [0], 'backward', False)", z=Z),
    raw("fft_r2c(x, [0, 1], 'ortho', True, True)", "fft_r2c(x, [1], 'forward', False, True)", x=X),
    raw("fft_r2c(x, [0], 'backward', False, False)", x=X),
    raw("fft_c2r(z, [0, 1], 'backward', False, 7)", "fft_c2r(z, [1], 'ortho', True, 0)", z=Z),
    raw("frame(x, 2, 1, -1)", "overlap_add(x, 2, 0)", x=X),
)
test_graphs = table(
    raw("segment_pool(x, ids, 'MEAN')", x=X, ids=[0, 0, 1]),
    raw(
        "send_u_recv(x, src, dst, 'MEAN', [0])",
        "send_u_recv(x, src, dst, 'MAX', [4])",
        x=X,
        **EDGES,
    ),
    raw("send_ue_recv(x, y, src, dst, 'MUL', 'SUM', [0])", x=X, y=floats(4, 4), **EDGES),
    raw("send_uv(x, x * x, src, dst, 'MUL')", x=X, **EDGES),
)
test_others = table(
    raw("lu(x, True)", x=floats(3, 3)),
    raw("matrix_rank(x, 2.0, False, False)", "matrix_rank(x, 2.0, True, False)", x=X, grad=False),
    raw("unique_consecutive(n, True, True, [], paddle.int64)", n=[1, 1, 3, 1]),
    # Paddle copies only half of a float64 plane, and its gradient is not the inverse shuffle.
    raw("shuffle_channel(x, 2)", x=floats(1, 6, 2, 2, dtype="float32"), oracle="values"),
    raw("partial_concat([x, x * x], -3, 2)", "partial_sum([x, x * x], 1, -1)", x=X),
    raw("affine_channel(x, a, a * a, 'NCHW')", x=floats(2, 3, 2, 3), a=floats(3)),
    raw("affine_channel(x, a, a * a, 'NHWC')", x=floats(2, 3, 2, 3), a=floats(3)),
    raw("fused_softmax_mask(x, x)", x=X, expect="scipy.special.softmax(2 * x, -1)", oracle=False),
    raw(
        "warprnnt(x, label, steps, labels, 0, 0.0)",
        x=positive(1, 3, 3, 4),
        label=np.int32([[1, 2]]),
        steps=np.int32([3]),
        labels=np.int32([2]),
        oracle="values",
    ),
)


@pytest.mark.parametrize(
    ("op_type", "inputs", "attrs", "outputs"),
    [
        ("copysign", {"x": X, "y": -X}, {}, {"out": -X}),
        ("mean_all", {"X": X}, {}, {"Out": X.mean()}),
        ("svdvals", {"x": X}, {}, {"s": np.linalg.svdvals(X)}),
        ("matrix_rank", {"X": np.diag([3.0, 1.0]), "TolTensor": [2.0]}, {}, {"Out": 1}),
        (
            "graph_send_recv",
            {"X": X, "Src_index": [0, 1], "Dst_index": [2, 2]},
            {"reduce_op": "MEAN"},
            {"Out": np.outer([0, 0, 1], X[:2].mean(0)), "Dst_count": [0, 0, 2]},
        ),
    ],
)
def test_legacy_names_of_inputs_and_outputs(op_type, inputs, attrs, outputs):
    test = OpTest()
    vars(test).update(op_type=op_type, inputs=inputs, attrs=attrs, outputs=outputs)
    test.check_output()
