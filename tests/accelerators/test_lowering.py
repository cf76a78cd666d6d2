"""What cannot run here can still be lowered for a GPU and a TPU."""

import collections
import re
import runpy
from unittest import mock

import harness
import jax
import numpy as np
import optax
import pytest

import paddle_jax as paddle
from paddle_jax import interop, nn
from paddle_jax._core.backends.tiers import compiling
from paddle_jax._core.base.place import for_any_platform
from paddle_jax._core.base.spec import spec_of
from paddle_jax._core.engine.op import Op

PLATFORMS = ("cuda", "tpu")
ON_THE_HOST = {"cuda": set(), "tpu": {"eig"}}
"""As docs/differences.md lists them."""


UNTABLED = """paddle.frexp(x); paddle.ldexp(x, i); paddle.reduce_as(x, x[0]); paddle.full_like(x, 2)
paddle.divide(x, x, rounding_mode='trunc'); paddle.shard_index(i[:, None], 4, 2, 0); x.isnan()
x.isinf(); x.isfinite(); x.isneginf(); x.isposinf(); x.isreal(); x.clone().fill_diagonal_(1.0)
paddle.as_real(paddle.as_complex(x.reshape([8, 2])).scale_(2.0)).scale_(2.0); x.view('int32')
x.clone().reshape([-1]).unsqueeze(0).squeeze(0).unflatten(0, [4, 4]).diagonal().scale_(2.0)
x.clone().as_strided([2], [3]).scale_(2.0); x.clone().unfold(0, 2, 2).scale_(2.0); x.bernoulli()
x.clone().view('int32').scale_(2); paddle.poisson(x); paddle.binomial(i, x[0]); x.multinomial(2)
paddle.standard_gamma(x); x.clone().uniform_(); paddle.tensor.top_p_sampling(x, x[:, :1])
paddle.linalg.svd(x); paddle.linalg.eig(x); paddle.linalg.lu_unpack(*paddle.linalg.lu(x))
paddle.linalg.householder_product(x, x[0]); paddle.linalg.ormqr(x, x[0], x); paddle.pdist(x)
paddle.linalg.lu_solve(x, *paddle.linalg.lu(x)); paddle.multiplex([x, x], i[:, None] % 2)
paddle.histogram_bin_edges(x); paddle.histogramdd(x[:, :2], 2); F.gumbel_softmax(x)
F.alpha_dropout(x); F.gather_tree(i[None, None], i[None, None]); F.temporal_shift(v, 1)
F.margin_cross_entropy(x, i); paddle.interop.padded_nms(x, 2); paddle.interop.padded_nonzero(x, 2)
paddle.interop.padded_masked_select(x, x > 0.5, 2); paddle.vision.ops.prior_box(v, v, [2.0])
paddle.vision.ops.box_coder(x, None, x); paddle.vision.ops.roi_pool(v, x, n, 2)
paddle.vision.ops.psroi_pool(v, x, n, 2); nn.ClipGradByGlobalNorm(1.0)([(x, x)])[0][1]
paddle.vision.ops.yolo_box(w, n.tile([1, 2]), [1, 2], 3, 0.1, 2)
paddle.vision.ops.yolo_loss(w, x[None], (i // 2).int()[None], [1, 2], [0], 3, .5, 2)"""
"""Kernels whose own tests are not tables."""


def table_cases():
    x = harness.positive(4, 4, dtype="float32")
    inputs = {"x": x, "v": np.tile(x, (1, 4, 1, 1)), "i": np.arange(4), "n": np.int32([4])}
    inputs["w"] = np.tile(x, (1, 8, 1, 1))
    for code in re.split("; |\n", UNTABLED):
        yield harness.case(f"paddle.no_grad()(eval)({code!r}, globals())", **inputs)
    for file in sorted((harness.ROOT / "tests").rglob("test_*.py")):
        if re.search(r"= table\(", file.read_text()) and file.parent.name != "accelerators":
            for each in runpy.run_path(file).values():
                yield from (e for e in getattr(each, "cases", ()) if not e.raises)


def uses_of_kernels():
    """For each kernel, the op and the operands of its first use in the op tables."""
    found, launch = {}, Op.launch

    def noting(op, values):
        forward = getattr(op, "whole", op)
        if forward.kernel and not op.traits.host:
            found.setdefault(
                forward.name, (forward, [None if e is None else spec_of(e) for e in values])
            )
        return launch(op, values)

    with mock.patch.object(Op, "launch", noting), compiling("never"):
        for case in table_cases():
            harness._eager(paddle, case, case.inputs | harness._state(case, None), grad=False)
    return found


def with_pullback(op, specs):
    chosen = [at for at, e in enumerate(specs) if e and e.dtype.kind in "fc" and not e.weak]

    def run(*values):
        def outputs(*varied):
            fresh = dict(zip(chosen, varied, strict=True))
            result = op.trace(*(fresh.get(at, each) for at, each in enumerate(values)))
            return [each for each in jax.tree.leaves(result) if each.dtype.kind in "fc"], result

        found, back, result = jax.vjp(outputs, *(values[at] for at in chosen), has_aux=True)
        return result, back(found)

    return run if op.traits.differentiable else op.trace


def test_every_kernel_of_the_op_tables_lowers_with_its_pullback():
    uses, failed = uses_of_kernels(), collections.defaultdict(set)
    with jax.enable_x64(True), for_any_platform(True):
        for name, (op, specs) in uses.items():
            traced = jax.jit(with_pullback(op, specs)).trace(*(e and e.abstract() for e in specs))
            for platform in PLATFORMS:
                try:
                    assert "callback" not in traced.lower(lowering_platforms=(platform,)).as_text()
                except NotImplementedError:
                    failed[platform].add(name)
    print(f"{len(uses)} kernels; those that do not lower: {dict(failed)}")
    assert len(uses) > 350
    assert {each: failed[each] for each in PLATFORMS} == ON_THE_HOST


MODELS = {
    "resnet": (lambda: paddle.vision.models.resnet18(num_classes=4), (2, 3, 32, 32), 20),
    "transformer": (lambda: nn.TransformerEncoderLayer(16, 2, 32), (2, 8, 16), 0),
}


@pytest.mark.parametrize("name", MODELS)
def test_a_training_step_has_native_convolutions_and_no_detours(name):
    build, shape, convolutions = MODELS[name]
    apply, params, state = interop.functionalize(layer := build())
    tx = interop.to_optax(paddle.optimizer.AdamW(parameters=layer.parameters()))

    def step(params, slots, x, key):
        grads = jax.grad(lambda p: apply(p, state, x, key=key, training=True)[0].var())(params)
        updates, slots = tx.update(grads, slots, params)
        return optax.apply_updates(params, updates), slots

    with jax.enable_x64(True), for_any_platform(True):
        traced = jax.jit(step).trace(
            params, tx.init(params), np.ones(shape, "f"), jax.random.key(0)
        )
        for platform in PLATFORMS:
            text = traced.lower(lowering_platforms=(platform,)).as_text()
            assert not re.search(r"xf64>|callback|custom_call|stablehlo\.while", text)
            assert bool(convolutions) == ("stablehlo.convolution" in text)
            assert text.count("stablehlo.dot_general") <= (3 if convolutions else 30)
