"""Meshes and placements, as JAX's Mesh and NamedSharding."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from ..._core.base.errors import invalid_argument, require
from ..._core.base.machine import job_devices
from ..._core.base.namespace import export
from ..._core.base.ranks import world_rank
from ..._core.engine.state import in_dynamic_mode
from ..._core.engine.tensor import Tensor
from ..communication.group import new_group

ReduceType = enum.Enum(
    "ReduceType", "kRedSum kRedMax kRedMin kRedProd kRedAvg kRedAny kRedAll", start=0
)
__all__ = ["ReduceType"]


@export
class Placement:
    """How a tensor lies along one dimension of a mesh."""

    def is_shard(self, dim: int | None = None) -> bool:
        return isinstance(self, Shard) and dim in (None, self.dim)

    def is_replicated(self) -> bool:
        return isinstance(self, Replicate)

    def is_partial(self) -> bool:
        return isinstance(self, Partial)


@export
@dataclass(frozen=True)
class Shard(Placement):
    dim: int

    def get_dim(self) -> int:
        return self.dim


@export
@dataclass(frozen=True)
class Replicate(Placement):
    pass


@export
@dataclass(frozen=True)
class Partial(Placement):
    """The devices' values still need reducing. XLA does that at once, so it is held replicated."""

    reduction: Any = ReduceType.kRedSum

    def reduce_type(self) -> Any:
        return self.reduction


@export
class ProcessMesh:
    """An array of ids, which are positions in `jax.devices()`, with a name for each dimension."""

    def __init__(
        self,
        mesh: Any = None,
        dim_names: Sequence[str] | None = None,
        shape: Sequence[int] | None = None,
        process_ids: Sequence[int] | None = None,
    ) -> None:
        self.mesh = (
            np.reshape(process_ids or [], shape or -1) if mesh is None else np.atleast_1d(mesh)
        )
        self.shape, self.ndim, self.process_ids = (
            list(self.mesh.shape),
            self.mesh.ndim,
            self.mesh.ravel().tolist(),
        )
        self.dim_names = (
            [f"d{at}" for at in range(self.ndim)] if dim_names is None else list(dim_names)
        )
        require(
            self.mesh.dtype.kind == "i"
            and self.mesh.min() >= 0
            and len(set(self.process_ids)) == self.mesh.size,
            f"the ids of a mesh are distinct and not negative, got {self.process_ids}",
            AssertionError,
        )
        require(
            len(set(self.dim_names)) == len(self.dim_names) == self.ndim,
            f"a mesh of shape {self.shape} needs {self.ndim} distinct dim_names",
            AssertionError,
        )

    def axis_of(self, dim: str | int) -> int:
        require(
            not isinstance(dim, str) or dim in self.dim_names,
            f"the mesh has the dimensions {self.dim_names}, not {dim!r}",
        )
        return self.dim_names.index(dim) if isinstance(dim, str) else dim

    def get_dim_size(self, dim: str | int) -> int:
        return self.shape[self.axis_of(dim or 0)]

    def get_rank_by_dim_and_process_id(self, dim: str | int, process_id: int) -> int:
        found = np.argwhere(self.mesh == process_id)
        return int(found[0, self.axis_of(dim)]) if len(found) else -1

    def get_mesh_with_dim(self, dim_name: str, index: Any = None) -> ProcessMesh:
        """With that dimension first; with `index`, that part of it."""
        moved = ProcessMesh(
            np.moveaxis(self.mesh, self.axis_of(dim_name), 0),
            sorted(self.dim_names, key=lambda name: name != dim_name),
        )
        return moved if index is None else moved[index]

    def get_submesh_with_dim(self, dim_name: str) -> ProcessMesh:
        """The line along that dimension through this rank."""
        lines = self.get_mesh_with_dim(dim_name).mesh.reshape(self.get_dim_size(dim_name), -1).T
        return ProcessMesh(
            next((line for line in lines if world_rank() in line), lines[0]), [dim_name]
        )

    def get_group(self, dim_name: str | None = None) -> Any:
        return new_group(
            (self if dim_name is None else self.get_submesh_with_dim(dim_name)).process_ids
        )

    def __getitem__(self, index: Any) -> ProcessMesh:
        if isinstance(index, str):
            return self.get_submesh_with_dim(index)
        items = index if isinstance(index, tuple) else (index,)
        kept = [
            name
            for at, name in enumerate(self.dim_names)
            if at >= len(items) or isinstance(items[at], slice)
        ]
        return ProcessMesh(self.mesh[index], kept or None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ProcessMesh) and np.array_equal(self.mesh, other.mesh)

    def __hash__(self) -> int:
        return hash((*self.shape, *self.process_ids))

    def __repr__(self) -> str:
        return (
            f"ProcessMesh(shape={self.shape}, process_ids={self.process_ids}, "
            f"dim_names={self.dim_names})"
        )

    def sharding(self, placements: Sequence[Placement], rank: int) -> jax.sharding.NamedSharding:
        """For a tensor with `rank` axes."""
        devices = job_devices()
        require(
            max(self.process_ids) < len(devices),
            f"{self} needs more than the {len(devices)} devices here. On a CPU, set "
            "JAX_NUM_CPU_DEVICES.",
        )
        require(
            len(placements) <= self.ndim
            and all(isinstance(each, Placement) for each in placements),
            f"expected up to {self.ndim} Placements, got {placements}",
        )
        sharded = {
            name: each.dim
            for name, each in zip(self.dim_names, placements, strict=False)
            if isinstance(each, Shard)
        }
        require(
            all(-rank <= dim < rank for dim in sharded.values()),
            f"{placements} do not fit a tensor with {rank} axes",
        )
        axes = [
            tuple(name for name, dim in sharded.items() if dim % rank == axis) or None
            for axis in range(rank)
        ]
        return jax.sharding.NamedSharding(
            jax.sharding.Mesh(np.array(devices)[self.mesh], tuple(self.dim_names)), jax.P(*axes)
        )


@export
class DistAttr:
    """A layout, as the mesh dimension (or None) that splits each axis of a tensor."""

    def __init__(self, mesh: ProcessMesh, sharding_specs: Sequence[str | None]) -> None:
        self.process_mesh, self.sharding_specs = mesh, list(sharding_specs)
        self.dims_mapping = [-1 if each is None else mesh.axis_of(each) for each in sharding_specs]


def layout_of(tensor: Tensor) -> tuple[ProcessMesh | None, list[Placement] | None]:
    """The mesh and the placements that a tensor was given, or else those that XLA chose."""
    if "_layout" in vars(tensor):
        mesh, placements = vars(tensor)["_layout"]
        return mesh, mesh and list(placements)
    sharding = (
        getattr(tensor._array(), "sharding", None)
        if in_dynamic_mode() and tensor.is_dense()
        else None
    )
    if not isinstance(sharding, jax.sharding.NamedSharding):
        return None, None
    ids = np.vectorize(job_devices().index)(sharding.mesh.devices)
    axis_of = {
        name: axis
        for axis, names in enumerate(sharding.spec)
        for name in (names if isinstance(names, tuple) else [names])
    }
    return ProcessMesh(ids, sharding.mesh.axis_names), [
        Shard(axis_of[name]) if name in axis_of else Replicate()
        for name in sharding.mesh.axis_names
    ]


_default: list[ProcessMesh | None] = [None]


@export
def set_mesh(mesh: ProcessMesh) -> None:
    """Set the mesh that is meant where none is given."""
    _default[0] = mesh


@export
def get_mesh() -> ProcessMesh | None:
    return _default[0]


def given_or_default(mesh: ProcessMesh | None) -> ProcessMesh:
    mesh = mesh or get_mesh()
    if mesh is None:
        raise invalid_argument("give a mesh, or call paddle.distributed.set_mesh first")
    return mesh
