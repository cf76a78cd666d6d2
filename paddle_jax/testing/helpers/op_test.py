"""`OpTest`, the base class of Paddle's operator tests, on the operator table."""

from __future__ import annotations

import inspect
import random
import re
import unittest
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ... import base, static
from ... import tensor as ops
from ..._core.base.errors import unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import refused
from ..._core.base.place import current_place
from ..._core.engine.op import as_tuple
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.random.generator import default_generator
from ...autograd.backward_mode import grad
from ...cli.compile_setting import testing_xla
from ...operators import LEGACY
from ...operators.table import HINTS
from ...pir_utils import IrGuard
from .numeric import check_close, check_slopes
from .op_data import (
    Array,
    as_floats,
    as_tensor,
    flat,
    is_named_list,
    lengths_of,
    noise,
    rounding,
    smallest,
    widened,
)
from .op_data import convert_float_to_uint16 as convert_float_to_uint16
from .op_data import convert_uint16_to_float as convert_uint16_to_float
from .op_data import copy_bits_from_float_to_uint16 as copy_bits_from_float_to_uint16
from .utils import dygraph_guard, static_guard

paddle_static_guard = static_guard
_BACKEND_SWITCHES = re.compile(
    r"check_\w+|only_check_prim|inplace_atol|in_place|numeric_place|\w*_atol|\w*_rtol"
)
"""Options that choose among the executors and passes of Paddle's own runtime."""


def check_out_dtype(
    api_fn: Callable[..., Tensor],
    in_specs: Sequence[Sequence[Any]],
    expect_dtypes: Sequence[str],
    target_index: int = 0,
    **configs: Any,
) -> None:
    """Raise unless, in a Program, the output has whichever of these dtypes one input is given.

    Each of `in_specs` is (shape,) or (shape, dtype); the other inputs are float32 by default.
    """
    for wanted in expect_dtypes:
        with IrGuard():
            inputs = []
            for at, (shape, *given) in enumerate(in_specs):
                dtype = given[0] if given else wanted if at == target_index else "float32"
                inputs.append(static.data(f"x{at}", shape, dtype))
            found = base.data_feeder.convert_dtype(api_fn(*inputs, **configs).dtype)
        if found != wanted:
            raise ValueError(f"{api_fn.__name__} gives {found} for {wanted}")


get_numeric_gradient = refused("op_test.get_numeric_gradient")


class OpTestTool:
    """Decorators that skip tests."""

    skip_if = staticmethod(unittest.skipIf)

    @staticmethod
    def skip_if_not_cpu() -> Any:
        return unittest.skipIf(current_place().kind != "cpu", "the test is for a CPU")

    skip_if_not_cpu_bf16 = skip_if_not_cpu


def get_device_place(device_id: Hint[int] = 0) -> Any:
    return current_place()


def get_places(string_format: bool = False) -> list[Any]:
    return get_devices() if string_format else [current_place()]


def get_devices() -> list[str]:
    return [get_device()]


def get_device(with_device_id: bool = False) -> str:
    return current_place().kind + ":0" * (with_device_id and current_place().kind != "cpu")


def get_device_class() -> type:
    return type(current_place())


def is_custom_device() -> bool:
    return False


def skip_check_grad_ci(reason: str | None = None) -> Callable[[type], type]:
    """Note that a test class checks no gradient on purpose."""
    assert reason, "the reason for skipping check_grad is required"
    return lambda cls: cls


skip_check_inplace_ci = skip_check_grad_ci


def _set_use_system_allocator(value: Hint[bool | None] = None) -> bool:
    """XLA has one allocator, so Paddle's never is in use."""
    return False


def randomize_probability(batch_size: int, class_num: int, dtype: str = "float32") -> Array:
    weights = np.random.uniform(0.1, 1.0, (batch_size, class_num)).astype(dtype)
    return weights / weights.sum(1, keepdims=True)


class OpTest(unittest.TestCase):
    """A subclass sets `op_type`, `inputs`, `attrs` and `outputs`, and perhaps `python_api`."""

    op_type: str
    inputs: dict[str, Any]
    outputs: dict[str, Any]
    dtype: Any = None
    check_prim = check_prim_pir = check_pir_onednn = False

    @classmethod
    def setUpClass(cls) -> None:
        cls.outputs = {}
        cls.addClassCleanup(np.random.set_state, np.random.get_state())
        cls.addClassCleanup(random.setstate, random.getstate())
        np.random.seed(123)
        random.seed(124)

    @staticmethod
    def np_dtype_to_base_dtype(input: Array) -> Array:
        return input

    np_dtype_to_fluid_dtype = np_dtype_to_base_dtype

    def is_bfloat16_op(self) -> bool:
        return self._has_dtype(np.uint16)

    def is_float16_op(self) -> bool:
        return self._has_dtype(np.float16)

    def _has_dtype(self, dtype: Any) -> bool:
        """Tests ask this before they have made their arrays, too."""
        arrays = flat(getattr(self, "inputs", {})) | flat(getattr(self, "outputs", {}))
        return self.dtype == dtype or any(each.dtype == dtype for each in arrays.values())

    def is_mkldnn_op(self) -> bool:
        return bool(getattr(self, "use_mkldnn", False))

    is_onednn_op = is_mkldnn_op

    def _get_places(self) -> list[Any]:
        return get_places()

    def _apply(self, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The operator's outputs, under the names that `self.outputs` gives them."""
        slots = {
            slot: [tensors[name] for name, _ in value]
            if is_named_list(value)
            else tensors.get(slot)
            for slot, value in self.inputs.items()
        }
        attrs = getattr(self, "attrs", None) or {}
        if self.op_type in LEGACY:
            attrs = attrs | lengths_of(self.inputs)
            results = LEGACY[self.op_type](slots, attrs) | self._through_own_function(slots, attrs)
        else:
            results = self._through_python_api(slots, attrs)
        found = {}  # type: ignore[var-annotated]
        spelled = {slot.lower(): slot for slot in self.outputs}
        for slot, result in results.items():
            slot = spelled.get(slot.lower(), slot)
            wanted = self.outputs.get(slot)
            if is_named_list(wanted):
                parts = result if isinstance(result, list | tuple) else [result]
                found |= dict(zip((name for name, _ in wanted or ()), parts, strict=False))
            elif isinstance(result, Tensor):
                found[slot] = result
        return found

    def _python_api(self) -> Any:
        return vars(self).get("python_api") or getattr(type(self), "python_api", None)

    def _through_own_function(
        self, slots: Mapping[str, Any], attrs: Mapping[str, Any]
    ) -> dict[str, Any]:
        """The first output, from a `python_api` that the test defines, if that takes every
        argument.

        As in Paddle, it gets them by their position in the operator's signature.
        """
        function, legacy = self._python_api(), LEGACY[self.op_type]
        if not inspect.isfunction(function) or function.__module__.startswith("paddle"):
            return {}
        given = {
            key: each
            for key, each in legacy.arguments(slots, attrs).items()
            if not HINTS.fullmatch(key) and (key in legacy.operator.parameters or "@" not in key)
        }
        order = [
            key
            for key, each in legacy.operator.parameters.items()
            if each.kind is not each.KEYWORD_ONLY
        ][: len(given)]
        if given.keys() != set(order) or function.__code__.co_argcount != len(order):
            return {}
        if legacy.operator.writes:  # It would step the inputs in place, a second time.
            return {}
        found = as_tuple(function(*map(given.get, order)))
        named = getattr(self, "python_out_sig", None) or legacy.outputs
        is_whole = len(found) == (legacy.operator.shown or len(legacy.outputs))
        return (
            {named[0] if named[0] in legacy.outputs else legacy.outputs[0]: found[0]}
            if is_whole
            else {}
        )

    def _through_python_api(
        self, slots: Mapping[str, Any], attrs: Mapping[str, Any]
    ) -> dict[str, Any]:
        function = self._python_api()
        if function is None:
            raise unsupported(
                f"the op type {self.op_type!r}",
                "it is not in the operator table, and the test names no python_api",
            )
        names = inspect.signature(function).parameters
        by_name = {slot.lower(): value for slot, value in slots.items()}
        operands, keywords = (
            ([], by_name) if by_name.keys() <= names.keys() else (list(slots.values()), {})
        )
        result = function(
            *operands, **keywords, **{key: value for key, value in attrs.items() if key in names}
        )
        outputs = getattr(self, "python_out_sig", None) or list(self.outputs)
        return dict(zip(outputs, result if isinstance(result, tuple) else [result], strict=False))

    def _run_eager(self, place: Any) -> dict[str, Array]:
        with dygraph_guard(), base.dygraph.guard(place):
            return {
                name: each.numpy()
                for name, each in self._apply(
                    {name: as_tensor(each) for name, each in flat(self.inputs).items()}
                ).items()
            }

    def _run_static(self, place: Any) -> dict[str, Array]:
        feed = flat(self.inputs)
        with static_guard(), static.program_guard(program := static.Program(), static.Program()):
            found = self._apply(
                {
                    name: static.data(
                        name, each.shape, "bfloat16" if each.dtype == np.uint16 else each.dtype
                    )
                    for name, each in feed.items()
                }
            )
            return dict(
                zip(
                    found,
                    static.Executor(place).run(program, feed, list(found.values())),
                    strict=True,
                )
            )

    @testing_xla()
    def calc_output(self, place: Any) -> list[Array]:
        found = self._run_static(place)
        return [found[name] for name in flat(self.outputs) if name in found]

    def _calc_output(
        self, place: Any, parallel: Hint[bool] = False
    ) -> tuple[list[Array], list[str]]:
        return OpTest.calc_output(self, place), list(flat(self.outputs))

    def check_output(
        self,
        atol: float = 1e-5,
        rtol: float = 1e-5,
        no_check_set: Sequence[str] | None = None,
        equal_nan: bool = False,
        **switches: Any,
    ) -> None:
        self.check_output_with_place(
            current_place(), atol, rtol, no_check_set, equal_nan, **switches
        )

    @testing_xla()
    def check_output_with_place(
        self,
        place: Any,
        atol: float = 0,
        rtol: float = 1e-5,
        no_check_set: Sequence[str] | None = None,
        equal_nan: bool = False,
        **switches: Any,
    ) -> None:
        """Compare the outputs, run eagerly and as a static Program, with `self.outputs`."""
        _check_switches(switches)
        floor = 1e-2 if self.is_bfloat16_op() else 1e-3 if self.is_float16_op() else 0
        wanted = flat(
            {
                slot: value
                for slot, value in self.outputs.items()
                if slot not in (no_check_set or ())
            }
        )
        for mode, run in (("eager", self._run_eager), ("static", self._run_static)):
            found = run(place)
            for name, value in wanted.items():
                label = f"the output {name} of {self.op_type} ({mode})"
                if name not in found and not value.size:
                    continue
                assert name in found, f"{label} is not computed, so it cannot be checked"
                actual, value = as_floats(found[name]), as_floats(value)
                assert actual.shape == value.shape or actual.size == value.size <= 1, (
                    f"{label} has shape {actual.shape}, not {value.shape}"
                )
                np.testing.assert_allclose(
                    widened(actual).reshape(value.shape),
                    widened(value),
                    max(rtol, floor),
                    max(atol, floor, rounding(actual)),
                    equal_nan,
                    label,
                )

    def check_output_customized(
        self, checker: Callable[[list[Array]], Any], custom_place: Any = None, **switches: Any
    ) -> None:
        self.check_output_with_place_customized(
            checker, custom_place or current_place(), **switches
        )

    def check_output_with_place_customized(
        self, checker: Callable[[list[Array]], Any], place: Any, **switches: Any
    ) -> None:
        _check_switches(switches)
        checker(sorted(OpTest.calc_output(self, place), key=np.size))

    def check_grad(
        self, inputs_to_check: Sequence[str], output_names: Any, *args: Any, **options: Any
    ) -> None:
        self.check_grad_with_place(current_place(), inputs_to_check, output_names, *args, **options)

    @testing_xla()
    def check_grad_with_place(
        self,
        place: Any,
        inputs_to_check: Sequence[str],
        output_names: Any,
        no_grad_set: Collection[str] | None = None,
        numeric_grad_delta: float = 0.005,
        in_place: Hint[bool] = False,
        max_relative_error: float = 0.005,
        user_defined_grads: Sequence[Array] | None = None,
        user_defined_grad_outputs: Any = None,
        atol: float = 1e-5,
        **switches: Any,
    ) -> None:
        """Compare the gradients of the outputs' mean with finite differences, or with given ones.

        The differences are taken in float64, where a far smaller step than Paddle's is exact.
        """
        _check_switches(switches)
        names = [inputs_to_check] if isinstance(inputs_to_check, str) else list(inputs_to_check)
        tolerance = max(
            max_relative_error,
            0.04 if self.is_bfloat16_op() else 0.001 if self.is_float16_op() else 0,
        )
        grads = self._get_gradient(
            names, place, output_names, no_grad_set, user_defined_grad_outputs
        )
        if user_defined_grads is not None:
            slack = atol if self.is_bfloat16_op() else 0
            for name, wanted, gradient in zip(names, user_defined_grads, grads, strict=False):
                check_close(widened(np.asarray(wanted)), widened(gradient), tolerance, name, slack)
            return
        wide = {name: widened(each) for name, each in flat(self.inputs).items()}
        with dygraph_guard():
            tensors = {name: as_tensor(each) for name, each in wide.items()}
            drawn = default_generator.get_state()
            exact = self._gradients(tensors, names, output_names, user_defined_grad_outputs)
            for name, gradient, reference in zip(names, grads, exact, strict=True):

                def loss(value: Array, name: str = name) -> float:
                    default_generator.set_state(drawn)  # A random op draws the same each time.
                    with tracking(False):
                        return float(
                            self._loss(
                                tensors | {name: as_tensor(np.asarray(value))},
                                output_names,
                                user_defined_grad_outputs,
                            )
                        )

                check_slopes(
                    loss,
                    wide[name],
                    reference,
                    min(numeric_grad_delta, 1e-6),
                    tolerance,
                    name,
                    noise(reference),
                )
                np.testing.assert_allclose(
                    widened(gradient),
                    reference,
                    tolerance,
                    tolerance * np.abs(reference).max(initial=0)
                    + smallest(gradient)
                    + noise(gradient),
                    err_msg=f"the gradient of {name}",
                )

    def _loss(self, tensors: Mapping[str, Tensor], output_names: Any, seeds: Any) -> Tensor:
        found = self._apply(tensors)
        names = [
            name
            for slot in ([output_names] if isinstance(output_names, str) else output_names)
            for name in (flat({slot: self.outputs[slot]}) if slot in self.outputs else [slot])
        ]
        outputs = [
            found[name].astype("complex128" if found[name].is_complex() else "float64")
            for name in names
        ]
        if seeds is None:
            return ops.add_n([each.mean().real() for each in outputs]) / len(outputs)
        seeds = [
            as_tensor(widened(np.asarray(each)))
            for each in (seeds if isinstance(seeds, list) else [seeds])
        ]
        return ops.add_n(
            [
                (each * seed.astype(each.dtype).conj().reshape(each.shape)).real().sum()
                for each, seed in zip(outputs, seeds, strict=True)
            ]
        )

    def _gradients(
        self, tensors: Mapping[str, Tensor], names: Sequence[str], output_names: Any, seeds: Any
    ) -> list[Array]:
        leaves = [tensors[name] for name in names]
        for leaf in leaves:
            leaf.stop_gradient = False
        found = grad(self._loss(tensors, output_names, seeds), leaves, allow_unused=True)
        return [
            (ops.zeros_like(leaf) if each is None else each).numpy()
            for leaf, each in zip(leaves, found, strict=True)
        ]

    @testing_xla()
    def _get_gradient(
        self,
        input_to_check: Sequence[str],
        place: Any,
        output_names: Any,
        no_grad_set: Hint[Any],
        user_defined_grad_outputs: Any = None,
        **switches: Any,
    ) -> list[Array]:
        _check_switches(switches)
        with dygraph_guard(), base.dygraph.guard(place):
            return self._gradients(
                {name: as_tensor(each) for name, each in flat(self.inputs).items()},
                input_to_check,
                output_names,
                user_defined_grad_outputs,
            )

    def _assert_is_close(
        self,
        numeric_grads: Sequence[Array],
        analytic_grads: Sequence[Array],
        names: Sequence[str],
        max_relative_error: float,
        msg_prefix: Hint[str],
        atol: float = 1e-5,
    ) -> None:
        slack = atol if self.is_bfloat16_op() else 0  # Paddle applies it to nothing else.
        for wanted, gradient, name in zip(numeric_grads, analytic_grads, names, strict=True):
            check_close(widened(wanted), widened(gradient), max_relative_error, name, slack)


def _check_switches(switches: Mapping[str, Any]) -> None:
    for name in switches:
        if not _BACKEND_SWITCHES.fullmatch(name):
            raise TypeError(f"OpTest has no option {name!r}")
