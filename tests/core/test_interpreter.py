"""Each rule of the interpreter against XLA. One compilation serves a whole family."""

import tracemalloc
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import scipy.special
from harness import bools, compiles_nothing, complexes, floats, ints
from jax import lax

from paddle_jax._core.backends import threads
from paddle_jax._core.backends.interpreter import fusion, pointwise, special, threefry, windows
from paddle_jax._core.backends.interpreter.evaluation import evaluator, jaxpr_of

singles = partial(floats, dtype="float32")
EDGES = [0.0, -0.0, 0.5, -0.5, 1, -1, 2.5, -2.5, 0.3, -7.1, 1e-5, 40, 1e30, np.inf, -np.inf, np.nan]


@pytest.fixture(autouse=True)
def _as_the_launcher_runs_it():
    with jax.enable_x64(True), np.errstate(all="ignore"):
        yield


def agree(function, *inputs, tol=None):
    """`function` returns a tree, whose keys name what differs."""
    inputs = [np.array(each) for each in inputs]
    for each in inputs:
        each.flags.writeable = False
    traced = jax.jit(function).trace(*inputs)
    with compiles_nothing():
        found = evaluator(jaxpr_of(traced))(*inputs)
    expected = jax.tree.leaves_with_path(traced.lower().compile()(*inputs))
    for mine, (path, wanted) in zip(found, expected, strict=True):
        name = jax.tree_util.keystr(path)
        assert (type(mine), mine.shape, mine.dtype) == (np.ndarray, wanted.shape, wanted.dtype), (
            name
        )
        if jnp.issubdtype(wanted.dtype, jnp.inexact):
            most = tol or {16: 2e-2, 32: 1e-5, 64: 1e-11}[jnp.finfo(wanted.dtype).bits]
            wide = np.result_type(mine, float)
            pair = mine.astype(wide), np.asarray(wanted).astype(wide)
            np.testing.assert_allclose(*pair, most, most, err_msg=name)
        else:
            np.testing.assert_array_equal(mine, wanted, err_msg=name)


def each_of(names, *operands):
    return {name: getattr(lax, name)(*operands) for name in names.split()}


def with_gradient(function, x):
    return function(x), jax.grad(lambda x: jnp.sin(function(x)).sum())(x)


def all_pairs(values, dtype):
    return np.meshgrid(*[np.array(values).astype(dtype)] * 2)


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "bfloat16"])
def test_pointwise_on_floats(dtype):
    def function(x, y):
        row = x[0]
        return (
            each_of("abs acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc", row),
            each_of("erf_inv exp expm1 floor is_finite log log1p logistic neg", row),
            each_of("round rsqrt sign sin sinh sqrt square tan tanh", row),
            each_of("bessel_i0e bessel_i1e lgamma", row),
            lax.digamma(row[2:]),  # At zero it depends on the release of JAX.
            each_of("add atan2 div eq ge gt le lt max min mul ne nextafter pow rem sub", x, y),
            {power: lax.integer_pow(row, power) for power in (-3, -1, 0, 1, 2, 3, 6)},
            {kind: row.astype(kind) for kind in ("bool", "int8", "uint8", "int32", "int64")},
            (
                lax.exp2(row[:10]),
                jnp.rint(row),
                jnp.signbit(lax.sign(row[:4])),
                lax.clamp(y, x, y + 1),
            ),
            (lax.pow(row, jnp.arange(16) - 3), jnp.searchsorted(jnp.sort(row), row)),
        )

    agree(function, *all_pairs(EDGES, dtype))


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "uint32", "int64"])
def test_pointwise_on_integers(dtype):
    def function(x, y):
        return (
            each_of("add div max min mul rem sub bitwise_and bitwise_or bitwise_xor", x, y),
            each_of("shift_left shift_right_arithmetic shift_right_logical", x, y),
            each_of("bitwise_not clz neg population_count sign square", x),
            (x**3, x**y, x // y, x % y, jnp.abs(x), x.astype("int16"), x.astype("float32")),
            (lax.select_n(jnp.int32(y & 1) + 1, x, y, x + y), x[1, 6] * y[7, 1], x.sum(0, dtype)),
            lax.bitcast_convert_type(x, "uint8"),
        )

    limits = np.iinfo(dtype)
    agree(function, *all_pairs([0, 1, -1, 3, -7, 8, limits.min, limits.max, 32, 64], dtype))


def test_complex_numbers_and_transforms():
    def function(z, x):
        return (
            each_of("abs conj cos exp imag log neg real sign sin sqrt square tanh", z),
            each_of("add div eq mul sub", z, z[::-1]),
            (lax.complex(x, x[0, 0]), z @ z.T, z.sum(0), z.cumsum(1), z**3, jnp.where(x > 0, z, 1)),
            (jnp.fft.fft2(z), jnp.fft.ifft(z), jnp.fft.rfft2(x), jnp.fft.irfft2(z, (3, 7))),
            jnp.fft.irfft(z),
        )

    agree(function, complexes(3, 4).astype("complex64"), singles(3, 4))


@pytest.mark.parametrize("name", ["erf", "erfc", "expm1", "log1p", "logistic"])
def test_the_quick_special_functions_keep_their_relative_accuracy(name):
    x = np.float32([*np.linspace(-9, 9, 20001), *np.geomspace(1e-30, 1, 100)])
    x = x[x > -1] if name == "log1p" else x
    exact = getattr(scipy.special, name.replace("logistic", "expit"))(np.float64(x))
    allowed = 6e-7 + (name == "erfc") * 6e-8 * x.clip(0) ** 2  # The rounding of x², as in XLA.
    assert (np.abs(getattr(special, name)(x) - exact) <= allowed * np.abs(exact)).all()
    agree(getattr(lax, name), np.tile(np.float32(EDGES), 64))


def test_erf_reaches_one():
    assert special.erf(np.float32([-9, 4, np.inf])).tolist() == [-1, 1, 1]


@pytest.mark.parametrize("dtype", ["float32", "float64", "float16", "bool"])
def test_a_selection_without_branches_keeps_every_bit(dtype):
    x, y = (np.tile(each.ravel(), 8) for each in all_pairs(EDGES, dtype))
    which, zero = bools(x.size), np.zeros((), dtype)
    for no, yes in (x, y), (zero, y), (x, zero), (x[1], y), (x, x[1]), (zero, x[4]):
        assert pointwise.select(which, no, yes).tobytes() == np.where(which, yes, no).tobytes()


def test_moving_elements():
    def function(x, start):
        return (
            [lax.pad(x[0], 1.0, [(a, b, 1), (b, a, 0)]) for a in (-1, 0, 2) for b in (-1, 3)],
            (lax.pad(x, 1.0, [(-3, -1, 2), (0, 0, 0), (-2, 2, 0)]), x[::-1, ::2], x.T.ravel()),
            (lax.reshape(x, (8, 3), (2, 0, 1)), jnp.tile(x, (2, 1, 2)), x[:, :1].squeeze(1)),
            (jnp.split(x, [1, 1], 1), jnp.unstack(x, axis=2), jnp.stack([x, -x], 1)),
            lax.dynamic_update_slice(x, jnp.concatenate([x[:1, :1]] * 2), (start, 1, 0)),
            (lax.dynamic_slice(x, (1, start, -start), (1, 2, 1)), jnp.triu(x), jnp.eye(3)),
            lax.broadcast_in_dim(jnp.exp(x[:, :1, 0]), (2, 3, 5, 4), (1, 3)),
            lax.broadcasted_iota("float32", (2, 3, 2), 1),
        )

    agree(function, floats(3, 4, 2), 5)


def test_gathers_and_scatters():
    numbers = lax.ScatterDimensionNumbers((0, 2, 3), (), (1, 0))

    def function(x, rows):
        found, corners = {}, jnp.stack([rows, rows[::-1]], 1)
        for mode in "clip", "fill":
            for name in "add", "subtract", "multiply", "min", "max", "set":
                found[mode, name] = getattr(x.at[rows, 1:], name)(x[0, 1:], mode=mode)
            found[mode, "get"] = with_gradient(lambda x, m=mode: x.at[:, rows].get(mode=m), x)
            patches = lax.gather(
                x, corners, lax.GatherDimensionNumbers((0, 2, 3), (), (1, 0)), (2, 2, 1), mode=mode
            )
            found[mode, "windows"] = (
                patches,
                lax.scatter_add(x, corners, patches, numbers, mode=mode),
            )
        return (
            found,
            with_gradient(lambda x: jnp.take_along_axis(x, jnp.argmax(x, 1, keepdims=True), 1), x),
            (x[rows, :, rows % 2], x[rows[:0]], x.at[rows[:0]].add(1), x[rows.reshape(2, 3)]),
            jnp.zeros(3).at[rows].set(jnp.arange(6.0)),
        )

    agree(function, floats(3, 4, 2), np.int32([0, 2, -1, 9, 1, 0]))


@pytest.mark.parametrize("dtype", ["float32", "float64", "bfloat16", "int32"])
def test_reductions_and_sorts(dtype):
    def first_largest(a, b):
        return tuple(jnp.where(a[0] >= b[0], *pair) for pair in zip(a, b, strict=True))

    def function(x):
        places, start = lax.broadcasted_iota("int32", x.shape, 1), (x.dtype.type(-9), np.int32(-1))
        return (
            [f(x, axis) for f in (jnp.sum, jnp.prod, jnp.max, jnp.min) for axis in (0, None)],
            [f(x, axis) for f in (jnp.argmax, jnp.argmin, jnp.any, jnp.all) for axis in (0, 1)],
            (each_of("cumsum cumprod cummax cummin", x, 1, True), lax.cumsum(x, 0)),
            (jnp.argsort(x, 0), jnp.argsort(x, descending=True), lax.top_k(x, 5)),
            (lax.sort((x > 0, x, places), num_keys=2), lax.top_k(x, 2, axis=0)),
            lax.reduce((x[2:], places[2:]), start, first_largest, (1,)),
            (lax.reduce_xor(places, (1,)), lax.cumlogsumexp(x[2:].astype(float), 1)),
            (x[:0].sum(0), x[:0].max(0, initial=1), x[:0].T @ x[:0], jnp.sort(x[:0]) + 1),
        )

    x = np.float64(ints(4, 7, low=-2, high=3))
    x[0, [2, 5]], x[1, :5] = np.nan, [0.0, -0.0, np.inf, 0.0, -np.inf]
    agree(
        function,
        np.nan_to_num(x, posinf=4, neginf=-4).astype(dtype)
        if dtype == "int32"
        else x.astype(dtype),
    )


def test_a_long_column_is_summed_as_well_as_by_xla():
    x = np.float32(1e4 + floats(100_000, 2))
    variance, running = evaluator(jax.make_jaxpr(lambda x: (x.var(0), x.cumsum(0)))(x))(x)
    np.testing.assert_allclose(variance, x.var(0, np.float64), 1e-4)
    np.testing.assert_allclose(running, x.cumsum(0, np.float64), 1e-6)


def test_products_and_convolutions(monkeypatch):
    monkeypatch.setattr(windows, "_MOST_UNFOLDED", 100)

    def function(x, weight):
        grouped = partial(
            lax.conv_general_dilated,
            window_strides=(2, 1),
            padding=[(1, 2), (-1, 1)],
            lhs_dilation=(1, 2),
            rhs_dilation=(2, 1),
            feature_group_count=2,
        )
        last = "NWC", "WIO", "NWC"
        return (
            with_gradient(lambda x: grouped(x, weight), x),
            with_gradient(lambda weight: grouped(x, weight), weight),
            lax.conv_general_dilated(x[..., :2, 0], weight[0], (1,), "SAME", None, None, last),
            (jnp.einsum("abcd,aecd->eab", x, x), jnp.einsum("abc,d", x[0], x[0, 0, 0])),
            (jnp.matmul(jnp.int8(x * 60), jnp.int8(x[0, 0, 0] * 60)), (x > 0) @ (x[0, 0, 0] > 1)),
        )

    agree(function, floats(3, 4, 5, 4), floats(6, 2, 2, 3))


def test_pooling():
    def function(x):
        plain = (2, 3), (2, 1), [(1, 0), (1, 1)]
        spread = *plain, (2, 1), (1, 2)
        places = jnp.arange(x.size).reshape(x.shape)

        def later(a, b):
            return tuple(jnp.where(a[0] > b[0], *pair) for pair in zip(a, b, strict=True))

        found = [lax.reduce_window((x, places), (-np.inf, -1), later, *spread)]
        for start, combine in (0.0, lax.add), (-np.inf, lax.max), (np.inf, lax.min):
            pool = partial(lambda a, b, x, *c: lax.reduce_window(x, a, b, *c), start, combine)
            found += [pool(x, *spread), pool(x, (9, 8), (1, 1), "VALID")]
            pooled, pull = jax.vjp(lambda x, pool=pool: pool(x, *plain), x)
            found.append(pull(jnp.arange(1.0, pooled.size + 1).reshape(pooled.shape)))
            found.append(jax.jvp(lambda x, pool=pool: pool(x, *plain), (x,), (places + 1.0,)))
        return found

    x = np.float64(ints(9, 9, high=3))
    x[4, 8] = np.nan
    agree(function, x)


def test_loops_branches_and_calls():
    def halvings(x):
        return lax.while_loop(lambda c: c[0].sum() > 0.1, lambda c: (c[0] / 2, c[1] + 1), (x, 0))

    def function(x, index):
        def cell(state, row):
            return jax.checkpoint(jnp.tanh)(state * x[0] + row), state.sum()

        branches = [jnp.sin, lambda x: x[::-1], jnp.zeros_like]
        return (
            with_gradient(lambda x: lax.scan(cell, x[1], x, reverse=True)[1], x),
            (lax.scan(cell, x[1], x[:0]), lax.fori_loop(0, index, lambda at, y: y + x[at], x)),
            (halvings(abs(x)), jax.vmap(halvings)(x)),
            [lax.switch(index + shift, branches, x) for shift in (-9, -1, 9)],
            lax.platform_dependent(x, tpu=jnp.sin, default=jnp.cos),
        )

    agree(function, floats(4, 3), 2)


def test_random_bits(monkeypatch):
    monkeypatch.setattr(threefry, "BLOCK", 4)

    def function(data, seeds):
        key, keys = jax.random.wrap_key_data(data), jax.vmap(jax.random.key)(seeds)
        made = keys, jax.random.split(key, (2, 2))[1], jax.random.key(jnp.int32(seeds[1]))
        folded = jax.vmap(jax.random.fold_in, (None, 0))(key, seeds)
        return (
            [jax.random.key_data(each) for each in (*made, folded, jnp.broadcast_to(key, (2,)))],
            [jax.random.bits(key, (3, 3), dtype) for dtype in ("uint8", "uint32", "uint64")],
            (jax.vmap(jax.random.uniform)(keys), jax.random.normal(key, (9,), "float32")),
        )

    agree(function, np.uint32([7, 4e9]), np.int64([3, -5, 1 << 40]))


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_linear_algebra_has_the_signs_and_failures_of_xla(dtype):
    def function(x):
        square = x[:, :3]
        sound, definite = square[:2], square @ square.mT.conj()
        return (
            [lax.linalg.qr(each, full_matrices=full) for each, full in ((x, True), (x.mT, False))],
            (lax.linalg.svd(x), lax.linalg.svd(x.mT, full_matrices=False), jnp.linalg.svdvals(x)),
            [
                lax.linalg.eigh(sound, lower=lower, symmetrize_input=False)
                for lower in (True, False)
            ],
            (
                jnp.linalg.cholesky(definite[:2]),
                jnp.linalg.cholesky(-definite),
                lax.linalg.lu(x[:2]),
            ),
            (jnp.linalg.solve(sound, sound.mT), jnp.linalg.inv(jnp.zeros_like(sound[0]).real)),
            lax.linalg.triangular_solve(sound, x[:2], transpose_a=True, conjugate_a=True),
        )

    x = (complexes if dtype == "complex128" else floats)(3, 4, 3).astype(dtype)
    x[2, 0, 0] = np.nan
    agree(function, x, tol=1e-4)


def test_only_what_the_outputs_need_must_have_a_rule():
    both = jax.jit(lambda x: (x + 1, lax.zeta(x, x)))
    assert evaluator(jax.make_jaxpr(lambda x: both(x)[0])(2.0))(2.0) == [3]
    assert evaluator(jax.make_jaxpr(both)(2.0)) is None
    assert evaluator(jax.make_jaxpr(lambda x: jax.debug.print("{}", x))(2.0)) is None


def test_work_counts_each_trip_and_no_repeat():
    def function(x):
        return lax.scan(lambda y, _: (y @ x + y @ x, None), x, length=10)[0]

    assert evaluator(jax.make_jaxpr(function)(np.ones((4, 4)))).work.multiplications == 10 * 4**3


def test_large_temporaries_are_fused_or_freed(monkeypatch):
    monkeypatch.setattr(threads, "_CORES", 1)  # Each thread has scratch memory of its own.

    def function(x):
        for _ in range(6):
            x = (abs(x) * x + jnp.sqrt(x))[::-1]
        return x

    x = np.zeros(1 << 20, "float32")
    evaluate = evaluator(jax.make_jaxpr(function)(x))
    tracemalloc.start()
    evaluate(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5 * x.nbytes


STEPS = [
    jnp.add,
    jnp.maximum,
    lambda x, y: jnp.tanh(x * y),
    lambda x, y: jnp.where(x > 0.123, x, y),
    lambda x, y: lax.erfc(x) - lax.logistic(y),
    lambda x, y: x - y.mean(keepdims=True),
    lambda x, y: x * y.max(-1, keepdims=True),
    lambda x, _: x[..., ::-1],
    lambda x, _: jnp.broadcast_to(x, (2, 3, 5)),
    lambda x, y: jnp.ones_like(x) / (1 + y**2),
]


def test_random_programs_in_blocks(monkeypatch):
    for name, value in {"LEAST_FUSED": 4, "BLOCK": 12, "_LEAST_SHARED_WORK": 100}.items():
        monkeypatch.setattr(fusion, name, value)
    monkeypatch.setattr(pointwise, "_LEAST_BRANCHLESS", 4)
    rng = np.random.default_rng(0)

    def program(*inputs):
        values = list(inputs)
        for _ in range(14):
            x, y = values[-rng.integers(1, 4)], values[rng.integers(len(values))]
            values.append(STEPS[rng.integers(len(STEPS))](x, y))
        return values[-1], values[rng.integers(len(values))]

    shapes = (2, 3, 5), (3, 1), (5,), (2, 1, 5)
    inputs = [floats(*shape) for shape in shapes]
    agree(lambda *inputs: [program(*inputs) for _ in range(20)], *inputs)
