"""`Layer`: calling, hooks, checkpoints and conversion."""

from __future__ import annotations

import contextlib
import functools
import itertools
import re
import textwrap
import types
import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, Self

from ... import tensor as ops
from ..._core.authoring.api import accepting
from ..._core.base import names
from ..._core.base.dtype import (
    DType,
    DTypeLike,
    as_dtype,
    bfloat16,
    float16,
    float32,
    float64,
    get_default_dtype,
)
from ..._core.base.errors import require, unimplemented
from ..._core.base.namespace import export
from ..._core.base.place import CUDAPlace, Place, PlaceLike
from ..._core.base.upward import from_above
from ..._core.engine.basics import cast_to, moved
from ..._core.engine.convert import as_tensor
from ..._core.engine.state import Mode, state, tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ..._core.graph.block import Block
from ...framework.parameter import new_parameter
from ...tensor.conversion import parse_target
from .scopes import call_forward
from .tree import LayerTree


class HookRemoveHelper:
    _ids = itertools.count()

    def __init__(self, hooks: OrderedDict[int, Any], hook: Any, prepend: bool = False) -> None:
        self._hooks, self._hook_id = hooks, next(self._ids)
        hooks[self._hook_id] = hook
        hooks.move_to_end(self._hook_id, last=not prepend)

    def remove(self) -> None:
        self._hooks.pop(self._hook_id, None)


class IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])", "_", name).lower()


@export
class Layer(LayerTree):
    """The base of models. Assigned parameters, tensors and layers are registered by name."""

    def __init__(self, name_scope: str | None = None, dtype: DTypeLike = "float32") -> None:
        super().__init__()
        self.training = True
        self._full_name = names.generate(name_scope or _snake_case(type(self).__name__))
        self._dtype: Any = dtype
        self._cast_to_low_precision = True
        self._forward_pre_hooks: OrderedDict[int, Any] = OrderedDict()
        self._forward_post_hooks: OrderedDict[int, Any] = OrderedDict()
        self._state_dict_hooks: OrderedDict[int, Any] = OrderedDict()
        self._hooks_with_kwargs: set[int] = set()
        self._hooks_always_called: set[int] = set()

    @property
    def _helper(self) -> Any:
        return vars(self).get("_own_helper") or types.SimpleNamespace(
            get_default_dtype=get_default_dtype, name=self._full_name
        )

    @_helper.setter
    def _helper(self, helper: Any) -> None:
        vars(self)["_own_helper"] = helper

    def full_name(self) -> str:
        return self._full_name

    def _startup_program(self) -> Any:
        return from_above(__name__, "startup_program_of")(self.parameters())

    def create_parameter(
        self,
        shape: Any,
        attr: Any = None,
        dtype: DTypeLike | None = None,
        is_bias: bool = False,
        default_initializer: Any = None,
        device: PlaceLike | None = None,
    ) -> Any:
        """A new parameter, or None if `attr` is False. Assign it to register it."""
        parameter = new_parameter(
            self._full_name,
            shape,
            None if isinstance(attr, str) and not attr else attr,
            dtype,
            is_bias,
            default_initializer,
        )
        if parameter is not None and device is not None:
            set_state(parameter, moved(parameter.detach(), device))
        return parameter

    def create_tensor(
        self,
        name: str | None = None,
        persistable: bool | None = None,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """An empty tensor, to be filled by `paddle.assign`."""
        return ops.create_tensor(
            dtype or self._dtype,
            f"{self._full_name}.{name or names.generate('_generated_var')}",
            bool(persistable),
        )

    create_variable = create_tensor

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} has no forward method")

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        if self._forward_pre_hooks or self._forward_post_hooks or observers:
            return self._dygraph_call_func(*inputs, **kwargs)
        if state.mode is None:
            return self.forward(*inputs, **kwargs)
        return call_forward(self, inputs, kwargs)

    def _dygraph_call_func(self, *inputs: Any, **kwargs: Any) -> Any:
        outputs, called = None, set()
        converted = (state.mode or Mode()).converted

        def after(key: int, hook: Any) -> Any:
            called.add(key)
            result = converted(hook)(
                self, inputs, *([kwargs] if key in self._hooks_with_kwargs else []), outputs
            )
            return outputs if result is None else result

        try:
            for key, hook in list(self._forward_pre_hooks.items()):
                if key in self._hooks_with_kwargs:
                    inputs, kwargs = converted(hook)(self, inputs, kwargs) or (inputs, kwargs)
                elif (result := converted(hook)(self, inputs)) is not None:
                    inputs = result if isinstance(result, tuple) else (result,)
            with contextlib.ExitStack() as stack:
                for observer in observers:
                    stack.enter_context(observer(self))
                outputs = call_forward(self, inputs, kwargs)
            for key, hook in list(self._forward_post_hooks.items()):
                outputs = after(key, hook)
        except Exception:
            for key, hook in list(self._forward_post_hooks.items()):
                if key in self._hooks_always_called - called:
                    after(key, hook)
            raise
        return outputs

    def sharded_state_dict(self, structured_name_prefix: str = "") -> dict[str, Any]:
        """The state, with each tensor as this rank's block of a whole one."""
        return from_above(__name__, "layer_sharded_state_dict")(self, structured_name_prefix)

    def full(self, aoa_config: Any = None, **kwargs: Any) -> Any:
        """The names and whole tensors of the state, as `aoa_config` rearranges them."""
        return from_above(__name__, "full_param")(self.sharded_state_dict(), aoa_config, **kwargs)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> HookRemoveHelper:
        """Call `hook(layer, inputs)` before `forward`. What it returns replaces the inputs."""
        helper = HookRemoveHelper(self._forward_pre_hooks, hook, prepend)
        if with_kwargs:
            self._hooks_with_kwargs.add(helper._hook_id)
        return helper

    def register_forward_post_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> HookRemoveHelper:
        """Call `hook(layer, inputs, outputs)` after `forward`; it may return new outputs."""
        helper = HookRemoveHelper(self._forward_post_hooks, hook, prepend)
        if with_kwargs:
            self._hooks_with_kwargs.add(helper._hook_id)
        if always_call:
            self._hooks_always_called.add(helper._hook_id)
        return helper

    register_forward_hook = register_forward_post_hook

    def register_state_dict_hook(self, hook: Callable[..., Any]) -> HookRemoveHelper:
        return HookRemoveHelper(self._state_dict_hooks, hook)

    def train(self, mode: bool = True) -> Self:
        require(isinstance(mode, bool), f"mode must be a bool, got {mode!r}")
        for layer in self.sublayers(include_self=True):
            layer.training = mode
        return self

    def eval(self) -> Self:
        return Layer.train(self, False)

    def clear_gradients(self, set_to_zero: bool = True) -> None:
        for parameter in self.parameters():
            if parameter.trainable:
                parameter.clear_gradient(set_to_zero)

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_gradients(not set_to_none)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.stop_gradient = not requires_grad
        return self

    def extra_repr(self) -> str:
        return ""

    def __repr__(self) -> str:
        extra = self.extra_repr()
        lines = [f"({name}): {layer!r}" for name, layer in self._sub_layers.items()]
        if "\n" in extra:
            extra, lines = "", [extra, *lines]
        body = "\n" + textwrap.indent("\n".join(lines), "  ") + "\n" if lines else ""
        return f"{type(self).__name__}({extra}{body})"

    def _state_dict_impl(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        include_non_persistable_buffer: bool = False,
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> Any:
        found = OrderedDict() if destination is None else destination
        for name, tensor in (*self._parameters.items(), *self._buffers.items()):
            if tensor is not None and (
                include_non_persistable_buffer
                or name in self._parameters
                or name not in self._non_persistable_buffer_names_set
            ):
                found[structured_name_prefix + name] = tensor if keep_vars else tensor.detach()
        for name, layer in self._sub_layers.items() if include_sublayers else ():
            if layer is not None:
                found.update(
                    layer._state_dict_impl(
                        None,
                        True,
                        f"{structured_name_prefix}{name}.",
                        include_non_persistable_buffer,
                        use_hook,
                        keep_vars,
                    )
                )
        for hook in self._state_dict_hooks.values() if use_hook else ():
            result = hook(found)
            found = found if result is None else result
        return found

    @functools.partial(accepting, alias={"prefix": "structured_name_prefix"})
    def state_dict(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> Any:
        """The parameters and persistable buffers themselves, by dotted path."""
        return self._state_dict_impl(
            destination, include_sublayers, structured_name_prefix, False, use_hook, keep_vars
        )

    def to_static_state_dict(
        self,
        destination: Any = None,
        include_sublayers: bool = True,
        structured_name_prefix: str = "",
        use_hook: bool = True,
        keep_vars: bool = True,
    ) -> Any:
        """`state_dict()` with every buffer."""
        return self._state_dict_impl(
            destination, include_sublayers, structured_name_prefix, True, use_hook, keep_vars
        )

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> tuple[list[str], list[str]]:
        """Load what fits, warn about the rest, and return the missing and the unexpected keys."""
        missing, matched = [], {}
        for path, tensor in self._state_dict_impl(use_hook=False).items():
            key = path if use_structured_name else tensor.name
            # Earlier releases saved quantized models without a wrapper around every leaf.
            if (
                key not in state_dict
                and (unwrapped := key.replace("._observed.", ".")) in state_dict
            ):
                key = unwrapped
            value = state_dict.get(key)
            if value is not None and list(value.shape) == tensor.shape:
                matched[key] = tensor
                continue
            reason = (
                "is not found in the provided dict"
                if value is None
                else (
                    f"receives a shape {list(value.shape)}, but the expected shape is "
                    f"{list(tensor.shape)}"
                )
            )
            warnings.warn(f"Skip loading for {path}. {key} {reason}.", stacklevel=2)
            missing.append(key)
        values = {key: as_tensor(state_dict[key]) for key in matched}
        for key, tensor in matched.items():
            require(
                values[key].dtype is tensor.dtype,
                f"{key} is {tensor.dtype} in the layer but {values[key].dtype} in the state "
                "dict; nothing was loaded",
                AssertionError,
            )
        for key, tensor in matched.items():
            tensor.set_value(values[key])
        return missing, [key for key in state_dict if key not in matched]

    set_dict = load_dict = set_state_dict

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """`set_state_dict`, but with `strict` a key that does not match is an error."""
        require(not assign, "load_state_dict does not take assign=True", unimplemented)
        keys = IncompatibleKeys(*self.set_state_dict(state_dict))
        require(
            not strict or not any(keys),
            f"Error(s) in loading state_dict for {type(self).__name__}: Missing key(s) "
            f"{keys[0]}, Unexpected key(s) {keys[1]}",
            RuntimeError,
        )
        return keys

    def _convert(
        self,
        place: Place | None,
        dtype: DType | None,
        floats_only: bool,
        layers: Iterable[Layer] | None = None,
    ) -> Self:
        for layer in self.sublayers(include_self=True) if layers is None else layers:
            if dtype is not None and (dtype.kind in "fc" or not floats_only):
                layer._dtype = dtype
            for tensor in (*layer._parameters.values(), *layer._buffers.values()):
                for each in () if tensor is None else (tensor.grad, tensor):
                    if each is not None:
                        wanted = (
                            each.dtype
                            if dtype is None or (floats_only and each.dtype.kind not in "fc")
                            else dtype
                        )
                        with tracking(False):
                            set_state(each, moved(cast_to(each, wanted), place))
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Move the layer, or convert its floating-point tensors, in place. See `Tensor.to`."""
        target = parse_target(args, kwargs)
        return self._convert(target.place, target.dtype, floats_only=True)

    def astype(self, dtype: DTypeLike | None = None) -> Self:
        """Convert every parameter and buffer, integer ones too."""
        try:
            wanted = as_dtype(dtype)
        except TypeError as error:
            raise ValueError(str(error)) from None
        return self._convert(None, wanted, floats_only=False)

    def type(self, dst_type: DTypeLike) -> Self:
        return self.astype(dst_type)

    def _to_float(self, dtype: DType, excluded: Any) -> Self:
        kinds = tuple(excluded) if isinstance(excluded, list | tuple) else (excluded,)
        return self._convert(
            None,
            dtype,
            True,
            [each for each in self.sublayers(include_self=True) if not isinstance(each, kinds)],
        )

    def float(self, excluded_layers: Any = None) -> Self:
        return self._to_float(float32, excluded_layers or ())

    def float16(self, excluded_layers: Any = None) -> Self:
        return self._to_float(float16, excluded_layers or ())

    def bfloat16(self, excluded_layers: Any = None) -> Self:
        return self._to_float(bfloat16, excluded_layers or ())

    def half(self) -> Self:
        return self.to(float16)

    def double(self) -> Self:
        return self.to(float64)

    def cpu(self) -> Self:
        return self.to("cpu")

    def cuda(self, device: Any = None) -> Self:
        return self.to(device if isinstance(device, str | Place) else CUDAPlace(device or 0))


observers: list[Callable[[Layer], contextlib.AbstractContextManager[Any]]] = []
"""Contexts entered around every layer's `forward`; the profiler names its spans so."""


def in_declarative_mode() -> bool:
    """Whether a function is being recorded as a whole graph."""
    return isinstance(state.mode, Block)


Module = Layer
__all__ += ["Module"]  # type: ignore[name-defined]  # noqa: F821
