"""Laying out tensors, layers and batches."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import jax
from jax import Array, lax

from ... import nn
from ... import tensor as ops
from ..._core.authoring.api import api
from ..._core.base.dtype import DTypeLike
from ..._core.base.errors import require, unsupported
from ..._core.base.hints import Hint
from ..._core.base.namespace import export
from ..._core.deferred.recorder import deferring
from ..._core.engine.kernel import kernel
from ..._core.engine.state import tracking
from ..._core.engine.tensor import Tensor
from ..._core.engine.writes import set_state
from ...interop import as_jax, call_jax
from .mesh import Partial, Placement, ProcessMesh, Replicate, Shard


@kernel(name="reshard")
def _constrained(x: Array, *, sharding: Any) -> Array:
    return lax.with_sharding_constraint(x, sharding)


@api
def reshard(dist_tensor: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> Tensor:
    """The same values in another layout. Gradients flow through."""
    result = _constrained(dist_tensor, sharding=mesh.sharding(placements, dist_tensor.ndim))
    result._layout = mesh, [*placements, *[Replicate()] * (mesh.ndim - len(placements))]
    return result


def lay_out(tensor: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> None:
    """`reshard` in place, so that what holds the tensor need not change."""
    with tracking(False):
        result = reshard(tensor, mesh, placements)
    set_state(tensor, result)
    vars(tensor)["_layout"] = vars(result)["_layout"]


@api
def shard_tensor(
    data: Any,
    mesh: ProcessMesh,
    placements: Sequence[Placement],
    dtype: DTypeLike | None = None,
    place: Any = None,
    stop_gradient: bool | None = None,
) -> Tensor:
    """`data`, the whole value, laid out over the mesh. A parameter is laid out in place."""
    tensor = data if isinstance(data, Tensor) else ops.to_tensor(data, dtype, place)
    if isinstance(tensor, nn.Parameter) and dtype is None:
        lay_out(tensor, mesh, placements)
    else:
        tensor = reshard(tensor.astype(dtype or tensor.dtype), mesh, placements)
    if stop_gradient is not None:
        tensor.stop_gradient = stop_gradient
    if not tensor.is_leaf:
        tensor.retain_grads()
    return tensor


@api
def dtensor_from_fn(
    fn: Callable[..., Tensor],
    mesh: ProcessMesh,
    placements: Sequence[Placement],
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    """`fn(*args, **kwargs)`, laid out over the mesh."""
    with deferring():
        return shard_tensor(fn(*args, **kwargs), mesh, placements)


@api
def unshard_dtensor(dist_tensor: Tensor) -> Tensor:
    """The whole value on every device of its mesh."""
    mesh = dist_tensor.process_mesh
    require(
        mesh is not None, "unshard_dtensor takes a tensor that is laid out over a mesh", ValueError
    )
    result = reshard(dist_tensor, mesh, [])
    vars(result)["_layout"] = None, ()
    return result


@api
def shard_layer(
    layer: nn.Layer,
    process_mesh: ProcessMesh,
    shard_fn: Any = None,
    input_fn: Any = None,
    output_fn: Any = None,
) -> nn.Layer:
    """Call `shard_fn(name, sublayer, mesh)` for each sublayer, and replicate what it leaves."""
    require(isinstance(process_mesh, ProcessMesh), "process_mesh must be a ProcessMesh", ValueError)
    for name, sublayer in layer.named_sublayers(include_self=True) if shard_fn else ():
        shard_fn(name, sublayer, process_mesh)
    for tensor in (*layer.parameters(), *layer.buffers()):
        if not tensor.is_dist():
            lay_out(tensor, process_mesh, [])
    if input_fn is not None:
        layer.register_forward_pre_hook(lambda _, inputs: input_fn(inputs, process_mesh))
    if output_fn is not None:
        layer.register_forward_post_hook(
            lambda _, inputs, outputs: output_fn(outputs, process_mesh)
        )
    return layer


class ShardDataloader:
    def __init__(
        self, loader: Any, mesh: ProcessMesh, placements: Sequence[Placement], keys: Any = None
    ) -> None:
        self._keys = keys
        self._loader, self._place = (
            loader,
            lambda leaf: reshard(leaf, mesh, placements) if isinstance(leaf, Tensor) else leaf,
        )

    def __len__(self) -> int:
        return len(self._loader)

    def __iter__(self) -> Iterator[Any]:
        for batch in self._loader:
            if isinstance(batch, dict) and self._keys is not None:
                batch = {key: batch[key] for key in self._keys}
            placed = jax.tree.map(self._place, batch)
            # JAX sorts a dict's keys.
            yield {key: placed[key] for key in batch} if isinstance(batch, dict) else placed

    __call__ = __iter__


@api
def shard_dataloader(
    dataloader: Any,
    meshes: Any,
    input_keys: Any = None,
    shard_dims: Any = None,
    is_dataset_splitted: bool = False,
    dense_tensor_idx: Any = None,
) -> ShardDataloader:
    """The loader's batches, each split along the mesh dimension `shard_dims`."""
    [mesh, *others], [dim, *_] = (
        each if isinstance(each, list | tuple) else [each] for each in (meshes, shard_dims)
    )
    for name, given in {
        "meshes=several": any(each != mesh for each in others),
        "is_dataset_splitted=True": is_dataset_splitted,
        "dense_tensor_idx=...": dense_tensor_idx,
    }.items():
        if given:
            raise unsupported(
                f"shard_dataloader({name})", "every process reads whole batches for one mesh"
            )
    return ShardDataloader(
        dataloader,
        mesh,
        [] if dim is None else [*[Replicate()] * mesh.axis_of(dim), Shard(0)],
        input_keys,
    )


@api
def local_map(
    func: Callable[..., Any],
    out_placements: Any,
    in_placements: Any = None,
    process_mesh: ProcessMesh | None = None,
    reshard_inputs: Hint[bool] = False,
) -> Callable[..., Any]:
    """`func` applied to each device's own part of its tensors. It must be pure."""

    @functools.cache
    def mapped(mesh: ProcessMesh, in_specs: tuple[Any, ...]) -> Any:
        # The outputs' ranks are not known yet, so their specs end at the last split axis.
        out_specs = tuple(
            mesh.sharding(
                each, 1 + max((one.dim for one in each if one.is_shard()), default=-1)
            ).spec
            for each in out_placements
        )

        def local(*arrays: Any) -> tuple[Any, ...]:
            outputs = jax.tree.leaves(as_jax(func)(*arrays))
            for at, placements in enumerate(out_placements):
                for name, each in zip(mesh.dim_names, placements, strict=False):
                    if isinstance(each, Partial):
                        outputs[at] = getattr(
                            lax,
                            {
                                "kRedSum": "psum",
                                "kRedAvg": "pmean",
                                "kRedMax": "pmax",
                                "kRedMin": "pmin",
                            }[each.reduction.name],
                        )(outputs[at], name)
            return tuple(outputs)

        return jax.shard_map(
            local,
            mesh=mesh.sharding([], 0).mesh,
            in_specs=in_specs,
            out_specs=out_specs,
            check_vma=False,
        )

    def run(*tensors: Tensor) -> Any:
        mesh = process_mesh or tensors[0].process_mesh
        wanted = in_placements or [each.placements for each in tensors]
        outputs = call_jax(
            mapped(
                mesh,
                tuple(
                    mesh.sharding(each or [], tensor.ndim).spec
                    for each, tensor in zip(wanted, tensors, strict=True)
                ),
            ),
            *tensors,
        )
        return outputs[0] if len(outputs) == 1 else outputs

    return run


@export
class LocalLayer(nn.Layer):
    """Its `forward` sees each device's own part of the inputs, as under `local_map`.

    `out_dist_attrs` holds a mesh and placements for each output. XLA lays out the gradients.
    """

    def __init__(self, out_dist_attrs: Sequence[Any], grad_dist_attrs: Hint[Sequence[Any]]) -> None:
        super().__init__()
        self.out_dist_attrs = out_dist_attrs

    def __call__(self, *inputs: Any, **kwargs: Any) -> Any:
        call = functools.partial(super().__call__, **kwargs)
        if not any(isinstance(each, Tensor) and each.is_dist() for each in inputs):
            return call(*inputs)
        if any(each.trainable for each in self.parameters()):
            raise unsupported("a LocalLayer with parameters to train", "pass them as inputs")
        meshes, placements = zip(*self.out_dist_attrs, strict=True)
        return local_map(call, placements, None, meshes[0])(*inputs)
