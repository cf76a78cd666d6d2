import numpy as np
from harness import bools, case, complexes, each_of, floats, ints, positive, table
from hypothesis import given
from hypothesis import strategies as st

import paddle_jax as paddle

X, Y, P = floats(3, 4), floats(3, 4, seed=1), positive(3, 4)
I, J = ints(3, 4, low=-9, high=9), ints(3, 4, low=1, high=5, seed=1)  # noqa: E741

test_unary = table(
    *each_of(
        "abs ceil cos cosh deg2rad exp expm1 floor rad2deg sign sin sinc sinh square tan tanh "
        "trunc signbit",
        "paddle.{0}(x)",
        x=X,
        expect="np.{0}(x)",
        oracle="values",
    ),
    *each_of(
        "acos asin atan asinh atanh log log10 log1p log2 reciprocal sqrt",
        "paddle.{0}(x)",
        x=P,
        expect="np.{0}(x)",
    ),
    *each_of(
        "erf erfinv digamma gammaln i0 i0e i1 i1e logit",
        "paddle.{0}(x)",
        x=P,
        expect="scipy.special.{0}(x)",
    ),
    *each_of("frac neg round rsqrt sgn sigmoid stanh lgamma nan_to_num", "paddle.{0}(x)", x=P),
    *each_of("angle conj real imag abs", "paddle.{0}(x)", x=complexes(3), expect="np.{0}(x)"),
    case("paddle.acosh(x + 1), paddle.polygamma(x, 1), paddle.multigammaln(x + 2, 2)", x=P),
    case("paddle.digamma(x)", x=[0.0], expect=[-np.inf], grad=False),
    case("x.clip(-1, 0.5), x.scale(2, 1), x.lerp(y, 0.3), x.renorm(2, 0, 1.0)", x=X, y=Y),
)
test_binary = table(
    *each_of(
        "add subtract multiply divide maximum minimum fmax fmin atan2 hypot logaddexp copysign "
        "remainder",
        "paddle.{0}(x, y)",
        x=X,
        y=Y,
        expect="np.{0}(x, y)",
    ),
    *each_of(
        "floor_divide remainder gcd lcm bitwise_and bitwise_or bitwise_xor bitwise_left_shift "
        "bitwise_right_shift",
        "paddle.{0}(x, y)",
        x=I,
        y=J,
        expect="np.{0}(x, y)",
    ),
    *each_of(
        "equal not_equal less_equal greater_equal logical_and logical_or logical_xor",
        "paddle.{0}(x, y)",
        x=I,
        y=J,
        expect="np.{0}(x, y)",
    ),
    case("x ** y, 2 ** x, x ** 3", x=P, y=Y),
    case("paddle.gammainc(x, x + 1)", x=P, expect="scipy.special.gammainc(x, x + 1)", oracle=False),
    case(
        "paddle.heaviside(x, y), paddle.nextafter(x, y), paddle.isclose(x, y), "
        "paddle.equal_all(x, y)",
        x=X,
        y=Y,
        grad=False,
    ),
    case("x + 1.5, x * 2, x / 2, x > 0.5", x=I),
    case("x.astype('float32') + y", x=X, y=Y, smooth=False),
    case(
        "paddle.maximum(x, y, axis=0)",
        x=X,
        y=floats(3),
        expect="np.maximum(x, y[:, None])",
        oracle=False,
    ),
    case("x + y", x=X, y=floats(5), raises=ValueError),
    case("x // (y * 0)", x=I, y=J, raises=ValueError, oracle=False),
)
test_reductions = table(
    *each_of(
        "sum mean prod max min amax amin nansum nanmean median nanmedian argmax argmin cumsum",
        "paddle.{0}(x, axis=1)",
        x=X,
        expect="np.{0}(x, axis=1)",
        any_batch=True,
    ),
    *each_of("std var", "paddle.{0}(x, 0)", x=X, expect="np.{0}(x, 0, ddof=1)"),
    *each_of("all any count_nonzero", "paddle.{0}(x, 1)", x=bools(3, 4), expect="np.{0}(x, 1)"),
    *each_of("logsumexp logcumsumexp cummax cummin cumprod", "paddle.{0}(x, 1)", x=X),
    *each_of("quantile nanquantile", "paddle.{0}(x, 0.3, 1)", x=X, expect="np.{0}(x, 0.3, 1)"),
    case(
        "paddle.diff(x), paddle.trapezoid(x), paddle.cumulative_trapezoid(x), paddle.trace(x)", x=X
    ),
    case("x.max(), x.amax()", x=[1.0, 3.0, 3.0], smooth=False),
    case("paddle.sum(x, 2)", x=X, raises=ValueError),
)
test_searching = table(
    *each_of("sort argsort", "paddle.{0}(x)", x=X, expect="np.{0}(x)"),
    case("x.topk(2), x.kthvalue(2), paddle.where(x > 0, x, y)", x=X, y=Y),
    case(
        "x.mode(), x.unique(return_counts=True), x.unique_consecutive(), x.nonzero(), "
        "x.flatten().bincount()",
        x=J,
    ),
    case(
        "paddle.searchsorted(x.sort(), y), paddle.bucketize(y, x[0].sort()), "
        "paddle.histogram(x, 4)",
        x=X,
        y=Y,
        grad=False,
    ),
    case("paddle.isin(x, y)", x=I, y=J, expect="np.isin(x, y)"),
    case("x.masked_select(x > 0)", x=X, expect="x[x > 0]"),
)


@given(st.lists(st.integers(-50, 50), min_size=6, max_size=6), st.integers(-9, 9).filter(bool))
def test_division_and_remainder_rebuild_the_dividend(values, divisor):
    x = paddle.to_tensor(values)
    assert (x // divisor * divisor + x % divisor).tolist() == values
