"""What all optimizers share: parameter groups, clipping, decay and the step."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .._core.base.dtype import float32
from .._core.base.errors import require
from .._core.base.hints import Hint
from .._core.base.namespace import export
from .._core.base.spec import Spec
from .._core.deferred.recorder import deferring
from .._core.engine.convert import as_tensor
from .._core.engine.gradients import zero_gradients
from .._core.engine.kernel import host_kernel
from .._core.engine.state import in_dynamic_mode, state, tracking, without_autocast
from .._core.engine.tensor import Tensor
from .._core.engine.writes import set_states
from ..nn.clip import ClipGradBase
from ..nn.functional.sparse_gradient import few_rows, has_no_rows, has_sparse_gradient
from ..regularizer import L1Decay, L2Decay, WeightDecayRegularizer
from ..static.program import default_main_program
from .lr import LRScheduler
from .slots import Slot, SlotStore, with_present_names
from .update import Setting, update_parameters

Pair = tuple[Any, Any]
Rate = float | LRScheduler
Parameters = Iterable[Tensor] | Iterable[dict[str, Any]] | None
Decay = float | WeightDecayRegularizer | None
Clip = ClipGradBase | None


@host_kernel(lambda read: Spec((), np.dtype(np.float64)))
def _learning_rate(*, read: Callable[[], float]) -> Any:
    return np.float64(read())


def as_regularizer(decay: Decay) -> WeightDecayRegularizer | None:
    return L2Decay(float(decay)) if isinstance(decay, int | float) else decay


@export
class Optimizer(SlotStore):
    """A subclass gives `_rule`, `_slots` and `_hyper_names`, or Paddle's `_append_optimize_op`."""

    _rule: Callable[..., Any]
    _hyper_names: tuple[str, ...] = ()
    """Keywords of the rule. Each is an attribute with an underscore, which a group may override."""
    _rescale_grad = 1.0

    def __init__(
        self,
        learning_rate: Rate,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: Clip = None,
        name: str | None = None,
    ) -> None:
        super().__init__()
        require(
            not isinstance(parameters, Tensor | dict),
            f"parameters must be a list of Tensors or of dicts, got a {type(parameters).__name__}",
            TypeError,
        )
        require(
            parameters is not None or not in_dynamic_mode(),
            "parameters must be given to an optimizer in dynamic mode",
            AttributeError,
        )
        require(learning_rate is not None, "learning_rate is not set", ValueError)
        require(
            isinstance(learning_rate, float | LRScheduler),
            f"learning_rate must be a float or an LRScheduler, got {type(learning_rate).__name__}",
            TypeError,
        )
        require(
            grad_clip is None or isinstance(grad_clip, ClipGradBase),
            "grad_clip must be one of paddle.nn.ClipGradByGlobalNorm, ClipGradByNorm and "
            "ClipGradByValue",
            TypeError,
        )
        self._learning_rate, self._grad_clip, self._name = learning_rate, grad_clip, name
        self.regularization = as_regularizer(weight_decay)
        self._parameter_list: Any = None if parameters is None else list(parameters)
        self._param_groups: Any = self._parameter_list
        self._group_of: dict[str, Mapping[str, Any]] = {}
        self._slot_names: dict[str, list[str]] = {}
        if self._grouped():
            self._param_groups = []
            for group in self._parameter_list:  # type: ignore[union-attr]
                self._add_param_group(dict(group))

    def _grouped(self) -> bool:
        return bool(self._parameter_list) and isinstance(self._parameter_list[0], dict)

    def _add_param_group(self, param_group: dict[str, Any]) -> None:
        require("params" in param_group, "a parameter group must have 'params'", AssertionError)
        members = param_group["params"]
        require(
            not isinstance(members, set),
            "a group's parameters must be ordered: use a list",
            TypeError,
        )
        members = param_group["params"] = (
            [members] if isinstance(members, Tensor) else list(members)
        )
        taken = {each for group in self._param_groups for each in group["params"]}
        require(
            taken.isdisjoint(members),
            "some parameters appear in more than one parameter group",
            ValueError,
        )
        for parameter in members:
            self._adopt(parameter, param_group)
            self._group_of[parameter.name] = param_group
        self._param_groups.append(param_group)

    def _adopt(self, parameter: Any, group: dict[str, Any]) -> None:
        parameter.regularizer = as_regularizer(group.get("weight_decay", self.regularization))
        parameter.optimize_attr = {"learning_rate": group.get("learning_rate", 1.0)}

    def _option(self, name: str, parameter: Tensor) -> Any:
        """A hyperparameter of a parameter or of its master weight, which its group may set."""
        group = self._group_of.get(parameter.name.partition("_fp32_master")[0], {})
        return group.get(name, getattr(self, f"_{name}"))

    def _groups(self) -> list[dict[str, Any]]:
        return self._param_groups if self._grouped() else [{"params": self._param_groups or []}]

    def _all_parameters(self) -> list[Any]:
        return [parameter for group in self._groups() for parameter in group["params"]]

    def get_lr(self) -> float:
        rate = self._learning_rate
        return rate() if isinstance(rate, LRScheduler) else rate

    def set_lr(self, value: float) -> None:
        require(
            isinstance(value, int | float),
            f"the learning rate must be a float, got {type(value).__name__}",
            TypeError,
        )
        require(
            not isinstance(self._learning_rate, LRScheduler),
            "set_lr cannot override an LRScheduler",
            RuntimeError,
        )
        self._learning_rate = float(value)

    def set_lr_scheduler(self, scheduler: LRScheduler) -> None:
        require(
            isinstance(scheduler, LRScheduler),
            f"scheduler must be an LRScheduler, got {type(scheduler).__name__}",
            TypeError,
        )
        self._learning_rate = scheduler

    def _rate(self) -> Any:
        """The rate as an operand, so that a schedule never causes a compilation."""
        return float(self.get_lr()) if in_dynamic_mode() else _learning_rate(read=self.get_lr)

    def _global_learning_rate(self, program: Hint[Any] = None) -> Tensor:
        return as_tensor(self._rate()).astype(float32)

    def _create_param_lr(self, param_and_grad: Pair) -> Tensor:
        return self._global_learning_rate() * self._multiplier(param_and_grad[0])

    def state_dict(self) -> dict[str, Any]:
        result = super().state_dict()
        if isinstance(self._learning_rate, LRScheduler):
            result["LR_Scheduler"] = self._learning_rate.state_dict()
        return result

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if isinstance(self._learning_rate, LRScheduler):
            require(
                "LR_Scheduler" in state_dict,
                "the state has no LR_Scheduler, and this optimizer has a scheduler",
                AssertionError,
            )
            self._learning_rate.set_state_dict(state_dict["LR_Scheduler"])
        super().set_state_dict(with_present_names(state_dict, self._all_parameters()))

    load_state_dict = set_dict = set_state_dict

    def clear_grad(self, set_to_zero: bool = True) -> None:
        """Zero the gradients, or release them."""
        if set_to_zero:
            return zero_gradients([parameter._live for parameter in self._all_parameters()])
        for parameter in self._all_parameters():
            if not parameter.stop_gradient:
                parameter.clear_gradient(False)

    clear_gradients = clear_grad

    def zero_grad(self, set_to_none: bool = True) -> None:
        self.clear_grad(not set_to_none)

    def step(self, closure: Callable[[], Tensor] | None = None) -> Tensor | None:
        """Update the parameters that have gradients."""
        loss = None
        if closure is not None:
            with tracking(True):
                loss = closure()
        with deferring():
            for group in self._groups():
                self._apply(with_gradients(group["params"]), group)
        if state.mode is not None:
            state.mode.end_step()
        return loss

    def _apply(self, pairs: Sequence[Pair], group: Mapping[str, Any]) -> None:
        with tracking(False), without_autocast():
            clip = group.get("grad_clip", self._grad_clip)
            pairs = [
                pair for pair in (pairs if clip is None else clip(pairs)) if pair[1] is not None
            ]
            if type(self)._append_optimize_op is Optimizer._append_optimize_op:
                self._update(pairs, group)
                return
            block = default_main_program().global_block()
            self._create_accumulators(block, [parameter for parameter, _ in pairs])
            pairs = self.append_regularization_ops(pairs, self.regularization)
            for pair in pairs:
                self._append_optimize_op(block, pair)
            self._finish_update(block, pairs)

    def _slots(self, parameter: Tensor) -> Sequence[Slot]:
        return ()

    def _hyper(
        self, parameter: Tensor, shared: dict[str, Any], group: Mapping[str, Any]
    ) -> dict[str, Any]:
        """The rule's keywords for one parameter."""
        return shared

    def _for_sparse_gradient(
        self, parameter: Tensor, group: Mapping[str, Any]
    ) -> tuple[dict[str, Any], list[Tensor]]:
        """More keywords and slots for the rule, if it treats a sparse gradient differently."""
        return {}, []

    def _skips_absent_rows(self, group: Mapping[str, Any]) -> bool:
        """Whether the rule leaves alone the rows that a sparse gradient lacks."""
        return False

    @property
    def _dtype(self) -> Any:
        return next((each.dtype for each in self._all_parameters()), None)

    def _multiplier(self, parameter: Tensor) -> float:
        return float(getattr(parameter, "optimize_attr", {}).get("learning_rate", 1.0))

    def _held(self, parameter: Tensor) -> list[Tensor]:
        """The parameter's master weight, if it has one, and its slots."""
        master = [self._create_master_weight(parameter)] if self._has_master(parameter) else []
        owner = master[0] if master else parameter
        name = owner.name
        try:
            return master + [self._accumulators[each][name] for each in self._slot_names[name]]
        except KeyError:
            slots = self._slots(owner)
        self._slot_names[name] = [self._slot_name(slot.name) for slot in slots]
        return master + [
            self._add_accumulator(slot.name, owner, slot.dtype, slot.fill, slot.shape)
            for slot in slots
        ]

    def _shared_hyper(self, group: Mapping[str, Any]) -> dict[str, Any]:
        chosen = {name: group.get(name, getattr(self, f"_{name}")) for name in self._hyper_names}
        for name, value in chosen.items():  # They become part of a compiled update's key.
            if isinstance(value, Tensor | list):
                chosen[name] = tuple(value) if isinstance(value, list) else value.item()
        return chosen

    def _penalties(self, parameter: Tensor, default: Decay) -> tuple[float, float]:
        """The coefficients of L1 and L2 decay."""
        decay = as_regularizer(getattr(parameter, "regularizer", None) or default)
        if decay is None:
            return 0.0, 0.0
        return (decay._coeff, 0.0) if isinstance(decay, L1Decay) else (0.0, decay._coeff)

    def _setting(
        self,
        parameter: Tensor,
        held: Sequence[Any],
        shared: dict[str, Any],
        group: Mapping[str, Any],
        regularize: bool = True,
    ) -> Setting:
        l1, l2 = self._penalties(parameter, self.regularization) if regularize else (0.0, 0.0)
        master, hyper = self._has_master(parameter), self._hyper(parameter, shared, group)
        return Setting(
            self._multiplier(parameter),
            l1,
            l2,
            group.get("rescale_grad", self._rescale_grad),
            master,
            len(held) - master,
            tuple(hyper.items()),
        )

    def _update(
        self, pairs: Sequence[Pair], group: Mapping[str, Any], regularize: bool = True
    ) -> None:
        if not pairs:
            return
        if not hasattr(self, "_rule"):
            raise NotImplementedError("Optimizer is a base class: use a subclass, such as Adam")
        gradients, targets, positions, settings = [], [], [], []
        operands: dict[tuple[int, int], tuple[int, Tensor]] = {}
        shared = self._shared_hyper(group)
        for parameter, gradient in pairs:
            held, hyper, ids = self._held(parameter), shared, None
            # Weight decay reaches every row, so it makes a gradient dense.
            if has_sparse_gradient(parameter) and not any(
                self._penalties(parameter, self.regularization)
            ):
                keywords, slots = self._for_sparse_gradient(parameter, group)
                if self._skips_absent_rows(group):
                    ids, gradient = few_rows(parameter, gradient) or (None, gradient)
                held, hyper = held + slots + ([] if ids is None else [ids]), shared | keywords
            for at, each in enumerate([parameter, *held]):
                key = at, id(each._current() if each in self._counters else each)
                positions.append(operands.setdefault(key, (len(operands), each))[0])
                targets.append(each)
            gradients.append(gradient)
            setting = self._setting(parameter, held, hyper, group, regularize)
            settings.append(setting if ids is None else setting._replace(by_rows=True))
        results = update_parameters(
            self._rate(),
            *gradients,
            *[each for _, each in operands.values()],
            rule=type(self)._rule,
            settings=tuple(settings),
            positions=tuple(positions),
        )
        set_states(targets, [results[position] for position in positions])

    def _create_accumulators(self, block: Hint[Any], parameters: Sequence[Tensor]) -> None:
        for parameter in parameters:
            self._held(parameter)

    def _append_optimize_op(self, block: Hint[Any], param_and_grad: Pair) -> None:
        group = next(
            (
                each
                for each in self._groups()
                if any(member is param_and_grad[0] for member in each["params"])
            ),
            {},
        )
        self._update([param_and_grad], group, regularize=False)

    def _finish_update(self, block: Hint[Any], parameters_and_grads: Hint[Sequence[Pair]]) -> None:
        """A subclass's hook, called after its `_append_optimize_op` has seen every parameter."""

    def append_regularization_ops(
        self, parameters_and_grads: Sequence[Pair], regularization: Decay = None
    ) -> list[Pair]:
        """The pairs, with weight decay added to the gradients."""
        result = []
        for parameter, gradient in parameters_and_grads:
            l1, l2 = self._penalties(parameter, regularization)
            if gradient is not None and (l1 or l2):
                gradient = gradient + (l1 * parameter.sign() if l1 else l2 * parameter)
            result.append((parameter, gradient))
        return result

    def backward(
        self,
        loss: Tensor,
        startup_program: Hint[Any] = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Collection[Any] | None = None,
        callbacks: Any = None,
    ) -> list[Pair]:
        """(parameter, gradient) pairs. In dynamic mode `loss.backward()` must come first."""
        chosen = parameters or self._all_parameters()
        if in_dynamic_mode():
            return with_gradients(chosen)
        from ..static.backward import append_backward

        return append_backward(loss, chosen or None, no_grad_set, callbacks)

    def apply_gradients(self, params_grads: Sequence[Pair]) -> list[Any]:
        """Clip, decay and update."""
        rest = dict(params_grads)
        with deferring():
            for group in self._groups() if self._grouped() else ():
                self._apply(
                    [(each, rest.pop(each)) for each in group["params"] if each in rest], group
                )
            self._apply(list(rest.items()), {})
        return []

    def _apply_optimize(
        self,
        loss: Hint[Any],
        startup_program: Hint[Any],
        params_grads: Any,
        param_group_idx: Hint[int] = 0,
    ) -> list[Any]:
        return self.apply_gradients(
            params_grads["params"] if isinstance(params_grads, dict) else params_grads
        )

    def minimize(
        self,
        loss: Tensor,
        startup_program: Any = None,
        parameters: Sequence[Any] | None = None,
        no_grad_set: Collection[Any] | None = None,
    ) -> tuple[list[Any], list[Pair]]:
        """`backward`, then `apply_gradients`."""
        require(
            isinstance(loss, Tensor),
            f"loss must be a Tensor, got {type(loss).__name__}",
            AssertionError,
        )
        if in_dynamic_mode():
            pairs = self.backward(loss, startup_program, parameters, no_grad_set)
            return self.apply_gradients(pairs), pairs
        from ..static.program import building_update

        with building_update(loss, startup_program):
            pairs = self.backward(loss, startup_program, parameters, no_grad_set)
            return self.apply_gradients(pairs), pairs


def with_gradients(parameters: Iterable[Tensor]) -> list[Pair]:
    """The trainable parameters that have a gradient, each once, with it."""
    return [
        (each, edge.grad)
        for each in dict.fromkeys(parameters)
        if (edge := each._live) is not None and edge.grad is not None and not has_no_rows(each)
    ]
