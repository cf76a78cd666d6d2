"""Paddle's optimizers as optax transformations, and the other way round."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from .. import tensor as ops
from .._core.base.dtype import as_dtype
from .._core.base.errors import require, unsupported
from .._core.base.residence import on_device
from .._core.engine.basics import widened
from .._core.engine.tensor import Tensor, wrap
from .._core.engine.writes import set_state, set_states
from ..optimizer.optimizer import Optimizer, Pair
from ..optimizer.update import updated
from .arrays import call_jax
from .pure import as_jax
from .schedules import schedule_of

Owner = tuple[Any, dict[str, Any]]


class PaddleState(NamedTuple):
    count: jax.Array  # type: ignore[assignment]
    slots: list[list[jax.Array]]
    """For each leaf of the parameters, the optimizer's accumulators."""


def _members(optimizer: Optimizer) -> list[Owner]:
    return [
        (each, group)
        for group in optimizer._groups()
        for each in group["params"]
        if not each.stop_gradient
    ]


def _by_name(optimizer: Optimizer, params: Any) -> list[Owner | None] | None:
    """The owner of each leaf, if the leaves have the keys that `functionalize` gave."""
    members = _members(optimizer)
    by_key = {getattr(pair[0], "_functional_key", None): pair for pair in members}
    keys = [
        next((part.key for part in path if getattr(part, "key", "") in by_key), "")
        for path, _ in jax.tree.leaves_with_path(params)
    ]
    is_whole = len(by_key) == len(members) and by_key.keys() <= set(keys)
    return list(map(by_key.get, keys)) if is_whole else None


def _owners(optimizer: Optimizer, params: Any) -> list[Owner | None]:
    """For each leaf, the parameter whose settings it takes and its group; None if it is frozen."""
    members = _members(optimizer)
    require(members, "the optimizer has no trainable parameters")
    if (named := _by_name(optimizer, params)) is not None:
        return named
    kinds = {
        (
            optimizer._setting(each, (), optimizer._shared_hyper(group), group),
            getattr(each, "need_clip", True),
            id(group),
        )
        for each, group in members
    }
    require(
        len(kinds) == 1,
        "this optimizer treats its parameters differently, so it needs the `params` of "
        "functionalize",
    )
    return [members[0]] * len(jax.tree.leaves(params))


def _accumulated(optimizer: Optimizer) -> dict[Tensor, list[Any]]:
    """The present values of each parameter's slots, if it has stepped or loaded a state."""
    if not (any(optimizer._accumulators.values()) or optimizer._accumulators_holder):
        return {}
    return {
        each: [
            np.array(slot._array()) for slot in optimizer._held(each)[optimizer._has_master(each) :]
        ]
        for each, _ in _members(optimizer)
    }


def _clipped(clip: Any, parameters: Sequence[Tensor], gradients: list[Any]) -> Any:
    return as_jax(
        lambda given: [each for _, each in clip(list(zip(parameters, given, strict=True)))]
    )(gradients)


def to_optax(
    optimizer: Optimizer, updates_per_scheduler_step: int = 1, scheduler_steps: int | None = None
) -> optax.GradientTransformation:
    """The optimizer's rule, schedule, clipping and decay. It goes on from its accumulators.

    With `scheduler_steps`, that many rates are worked out at once, and the last one then stays.
    """
    if (
        not hasattr(optimizer, "_rule")
        or type(optimizer)._append_optimize_op is not Optimizer._append_optimize_op
    ):
        raise unsupported(
            f"to_optax({type(optimizer).__name__})",
            "its step is Python code rather than one update rule",
        )
    schedule = schedule_of(optimizer._learning_rate, scheduler_steps)
    reached = _accumulated(optimizer)

    def init(params: Any) -> PaddleState:
        slots = []
        owners = _owners(optimizer, params)
        is_named = _by_name(optimizer, params) is not None
        if reached and not is_named:
            warnings.warn(
                "the accumulators start afresh: to go on from them, give functionalize's params",
                stacklevel=2,
            )
        for leaf, owner in zip(jax.tree.leaves(params), owners, strict=True):
            like = widened(jnp.asarray(leaf))
            slots.append(
                [
                    jnp.full_like(
                        like,
                        each.fill,
                        each.dtype and jax.dtypes.canonicalize_dtype(as_dtype(each.dtype).np),  # type: ignore[arg-type]
                        each.shape,
                    )
                    for each in (optimizer._slots(owner[0]) if owner else ())
                ]
            )
            if is_named and owner and owner[0] in reached:
                pairs = zip(slots[-1], reached[owner[0]], strict=True)
                slots[-1] = [jnp.array(value, fresh.dtype) for fresh, value in pairs]
        return PaddleState(jnp.zeros((), np.int32), slots)

    def update(grads: Any, state: PaddleState, params: Any = None) -> tuple[Any, PaddleState]:
        require(
            params is not None, "this transformation needs params: update(grads, state, params)"
        )
        leaves, structure = jax.tree.flatten(params)
        gradients, slots, updates = (
            jax.tree.leaves(grads),
            list(state.slots),
            list(map(jnp.zeros_like, leaves)),
        )
        owners, rate = (
            _owners(optimizer, params),
            schedule(state.count // updates_per_scheduler_step),
        )
        for group in optimizer._groups():
            chosen = {
                at: owner[0]
                for at, owner in enumerate(owners)
                if owner and owner[1]["params"] is group["params"]
            }
            given, shared = [gradients[at] for at in chosen], optimizer._shared_hyper(group)
            if clip := group.get("grad_clip", optimizer._grad_clip):
                given = _clipped(clip, list(chosen.values()), given)
            for (at, parameter), gradient in zip(chosen.items(), given, strict=True):
                setting = optimizer._setting(parameter, (), shared, group)._replace(
                    has_master=False, slots=len(slots[at])
                )
                new, *slots[at] = updated(
                    type(optimizer)._rule, setting, rate, gradient, [leaves[at], *slots[at]]
                )
                updates[at] = new - leaves[at]
        return jax.tree.unflatten(structure, updates), PaddleState(state.count + 1, slots)

    return optax.GradientTransformation(init, update)


class OptaxOptimizer(Optimizer):
    """An optax transformation as a Paddle optimizer. It has the learning rate, so `get_lr` has
    none.

    `parameters` is a list, or a dict of them if the transformation goes by their names. One without
    a gradient counts as having zeros, and is left unchanged.
    """

    def __init__(self, tx: optax.GradientTransformation, parameters: Any) -> None:
        tree = dict(parameters) if isinstance(parameters, Mapping) else list(parameters)
        leaves, self._structure = jax.tree.flatten(tree)
        require(len(set(leaves)) == len(leaves), "a parameter appears twice in parameters")
        super().__init__(1.0, leaves)
        self._tx = tx
        with jax.enable_x64(True):
            first = jax.tree.map(
                jnp.array, tx.init(jax.tree.map(lambda each: jnp.asarray(each._array()), tree))
            )
        self._state = jax.tree.map(lambda array: wrap(on_device(np.asarray(array))), first)
        self._step = self._advance  # One object, because `call_jax` compiles for each.

    def _advance(self, params: list[Any], grads: list[Any], state: Any) -> Any:
        params, grads = (jax.tree.unflatten(self._structure, each) for each in (params, grads))
        updates, after = self._tx.update(grads, state, params)
        return jax.tree.leaves(optax.apply_updates(params, updates)), jax.tree.map(
            lambda new, old: jnp.asarray(new, old.dtype), after, state
        )

    def _update(
        self, pairs: Sequence[Pair], group: Mapping[str, Any], regularize: bool = True
    ) -> None:
        if not pairs:
            return
        grads, parameters = dict(pairs), self._all_parameters()
        new, state = call_jax(
            self._step,
            parameters,
            [grads[each] if each in grads else ops.zeros_like(each) for each in parameters],
            self._state,
        )
        moved = {old: value for old, value in zip(parameters, new, strict=True) if old in grads}
        set_states(
            [*moved, *jax.tree.leaves(self._state)], [*moved.values(), *jax.tree.leaves(state)]
        )

    def get_lr(self) -> float:
        raise unsupported(
            "the learning rate of an OptaxOptimizer", "it belongs to the transformation"
        )

    def set_lr(self, value: float) -> None:
        self.get_lr()

    def state_dict(self) -> dict[str, Any]:
        return {
            jax.tree_util.keystr(path): each
            for path, each in jax.tree.leaves_with_path(self._state)
        }

    def set_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        own = self.state_dict()
        require(
            own.keys() <= state_dict.keys(),
            f"the state lacks {sorted(own.keys() - state_dict.keys())}",
        )
        values = {
            key: ops.to_tensor(state_dict[key], each.dtype).reshape(each.shape)
            for key, each in own.items()
        }
        for key, tensor in own.items():
            set_state(tensor, values[key])

    load_state_dict = set_dict = set_state_dict
