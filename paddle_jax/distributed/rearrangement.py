"""Paddle's `aoa_statements`, which say how a checkpoint's tensors become those of a model.

A statement reads `sources -> targets, attribute=value, ...`, such as `a.weight^T -> b.weight`.
"""

from __future__ import annotations

import ast
import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .._core.base.dtype import as_dtype
from .._core.base.errors import require, unsupported

Lazy = Callable[[], Any]
"""It gives an array, so that only those in use are in memory."""
NOTHING = "_"
_FUSIONS = ("fused_ffn", "fused_qkv", "fused_qkv_old")
_SETTINGS = "axis dst_dtype dtype num_heads num_key_value_groups permute src_dtype".split()
_ITEM = re.compile(r"""(?:"[^"]*"|'[^']*'|[^,])+""")
_COUNTER = re.compile(r"\$(?:LAYER_ID_OFFSET|LAYER_ID|EXPERT_ID)")


@dataclasses.dataclass
class _Statement:
    sources: list[str]
    targets: list[str]
    settings: dict[str, Any]
    fusion: str | None


def _parsed(text: str, reverse: bool) -> _Statement:
    before, arrow, after = text.partition("->")
    require(arrow, f"the statement {text!r} has no ->", SyntaxError)
    sources, rest = ([each.strip() for each in _ITEM.findall(side)] for side in (before, after))
    targets = [each for each in rest if "=" not in each and each not in _FUSIONS]
    pairs = [each.split("=", 1) for each in rest if "=" in each]
    settings = {key.strip(): ast.literal_eval(value.strip()) for key, value in pairs}
    if unknown := settings.keys() - set(_SETTINGS):
        raise unsupported(f"{min(unknown)} in {text!r}", f"the settings are {', '.join(_SETTINGS)}")
    if "permute" in settings:
        order = ast.literal_eval(settings["permute"])
        settings["permute"] = list(np.argsort(order) if reverse else order) or None
    if reverse:
        require("dtype" not in settings, f"to reverse {text!r}, give src_dtype", AssertionError)
        sources, targets = targets, sources
    settings.setdefault("dtype", settings.get("src_dtype" if reverse else "dst_dtype"))
    return _Statement(sources, targets, settings, next((e for e in rest if e in _FUSIONS), None))


def _numbers(name: str, tag: str, keys: Collection[str]) -> list[int]:
    """Those that make `name` one of the keys, in the place of `tag`."""
    first, last = (
        r"\d+".join(map(re.escape, _COUNTER.split(each)))
        for each in name.removesuffix("^T").split(tag, 1)
    )
    pattern = re.compile(rf"{first}(\d+){last}")
    return sorted({int(found[1]) for key in keys if (found := pattern.fullmatch(key))})


def _spelled(names: Sequence[str], counts: Mapping[str, int], keys: Collection[str]) -> list[str]:
    """With numbers for the counters, and every name that `*` and `[0:3]` stand for."""
    found = []
    for name in (_COUNTER.sub(lambda tag: str(counts[tag[0]]), each) for each in names):
        if run := re.fullmatch(r"(.*)\[(\d+):(\d+)\]", name):
            found += [f"{run[1]}_{at}" for at in range(int(run[2]), int(run[3]))]
        elif "*" in name:
            found += [name.replace("*", str(at)) for at in _numbers(name, "*", keys)]
        else:
            found.append(name)
    return found


def _expanded(
    statement: _Statement, sources: Collection[str], targets: Collection[str], step: int
) -> Iterator[_Statement]:
    counted = next(filter(_COUNTER.search, [*statement.sources, *statement.targets]), "")
    ranges = {tag: _numbers(counted, tag, sources) for tag in _COUNTER.findall(counted)}
    for numbers in itertools.product(*ranges.values()):
        counts = dict(zip(ranges, numbers, strict=True))
        moved = {tag: at + step * tag.endswith("OFFSET") for tag, at in counts.items()}
        yield dataclasses.replace(
            statement,
            sources=_spelled(statement.sources, counts, sources),
            targets=_spelled(statement.targets, moved, targets),
        )


def _interleaved(parts: Sequence[Any], blocks: int, axis: int) -> Any:
    """Each of the blocks holds its piece of every part."""
    pieces = zip(*(np.split(each, blocks, axis) for each in parts), strict=True)
    return np.concatenate([each for block in pieces for each in block], axis)


def _separated(whole: Any, shares: Sequence[int], blocks: int, axis: int) -> list[Any]:
    """The inverse of `_interleaved`, for parts whose sizes are in the ratio of `shares`."""
    size = whole.shape[axis]
    require(size % sum(shares) == 0, f"{size} does not divide as {shares}", AssertionError)
    ends = np.cumsum(shares)[:-1] * size // sum(shares) // blocks
    pieces = zip(*(np.split(e, ends, axis) for e in np.split(whole, blocks, axis)), strict=True)
    return [np.concatenate(each, axis) for each in pieces]


def _result(statement: _Statement, given: Sequence[Lazy], blocks: Sequence[int], at: int) -> Any:
    """Its target at this position. `blocks` are those of a single source, and a single target."""
    settings, fusion, count = statement.settings, statement.fusion, len(statement.targets)
    parts, axis = [each() for each in given], settings.get("axis", 1)
    shares = [1, 1] if fusion else [1] * count
    if fusion in ("fused_qkv", "fused_qkv_old"):
        shares = [settings["num_heads"], *[settings["num_key_value_groups"]] * 2]
    if fusion in ("fused_qkv", None):
        blocks = [shares[1] if fusion else 1] * 2
    if len(parts) == 1 and len(shares) > 1:
        parts = _separated(parts[0], shares, blocks[0], axis)
    array = _interleaved(parts, blocks[1], axis) if count == 1 < len(parts) else parts[at]
    if "permute" in settings:
        array = array.transpose(settings["permute"])
    if settings["dtype"]:
        array = array.astype(as_dtype(settings["dtype"]).np, order="C", copy=False)
    return array


def _viewed(name: str, value: Lazy) -> Lazy:
    return (lambda: value().T) if name.endswith("^T") else value


def _blocks(name: str, known: Mapping[str, int], renamed: Mapping[str, str]) -> int:
    """Those of the stored tensor that `name` is a copy of."""
    for _ in renamed:
        name = name if name in known else renamed.get(name, name)
    return known.get(name, 1)


def rearranged(
    config: Mapping[str, Any],
    sources: Mapping[str, Lazy],
    source_blocks: Mapping[str, int],
    target_blocks: Mapping[str, int] | None = None,
) -> dict[str, Lazy | None]:
    """The tensors after the statements, with None for those that are to keep their values.

    The blocks say among how many ranks each tensor is split, since a fused one is laid out rank by
    rank. Without `target_blocks`, the result lacks the tensors that a statement has used up.
    """
    reverse = bool(config.get("aoa_config_reverse"))
    step = 1 if reverse else -1
    statements = [
        each
        for text in config.get("aoa_statements", ())
        for each in _expanded(_parsed(text, reverse), sources, target_blocks or (), step)
    ][::-step]
    copies = [
        (each.sources[0].removesuffix("^T"), each.targets[0].removesuffix("^T"))
        for each in statements
        if len(each.sources) == len(each.targets) == 1
    ]
    forth, back = dict(copies), {new: old for old, new in copies}
    values: dict[str, Lazy | None] = dict(sources)
    unread = set(sources)
    for statement in statements:
        old, new = (
            [each.removesuffix("^T") for each in side]
            for side in (statement.sources, statement.targets)
        )
        if 1 not in (len(old), len(new)) or not (old and new):
            raise unsupported(f"the statement {old} -> {new}", "one side must be a single tensor")
        unread -= set(old)
        if old == [NOTHING]:
            values[new[0]] = None
        elif new != [NOTHING]:
            lacking = [each for each in old if values.get(each) is None]
            require(not lacking, f"{lacking} should be assigned before!", ValueError)
            given = list(map(_viewed, statement.sources, map(values.get, old)))  # type: ignore[arg-type]
            blocks = (
                _blocks(old[0], source_blocks, back),
                _blocks(new[0], target_blocks or {}, forth),
            )
            for at, name in enumerate(statement.targets):
                result = functools.partial(_result, statement, given, blocks, at)
                values[new[at]] = _viewed(name, result)
            unread |= set(new)
    return values if target_blocks is not None else {k: v for k, v in values.items() if k in unread}
