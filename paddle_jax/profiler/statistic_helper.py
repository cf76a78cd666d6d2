"""Arithmetic on sets of time ranges, each a list of (start, end)."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable

from .._core.base.hints import Hint

Range = tuple[float, float]


def sum_ranges(ranges: Iterable[Range]) -> float:
    return sum(end - start for start, end in ranges)


def merge_self_ranges(src_ranges: Iterable[Range], is_sorted: Hint[bool] = False) -> list[Range]:
    """In order, with those that overlap or touch as one."""
    merged: list[Range] = []
    for start, end in sorted(src_ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def merge_ranges(
    range_list1: Iterable[Range], range_list2: Iterable[Range], is_sorted: Hint[bool] = False
) -> list[Range]:
    return merge_self_ranges([*range_list1, *range_list2])


def intersection_ranges(
    range_list1: Iterable[Range], range_list2: Iterable[Range], is_sorted: Hint[bool] = False
) -> list[Range]:
    others = merge_self_ranges(range_list2)
    return [
        (start, end)
        for one in merge_self_ranges(range_list1)
        for other in others
        if (start := max(one[0], other[0])) < (end := min(one[1], other[1]))
    ]


def subtract_ranges(
    range_list1: Iterable[Range], range_list2: Iterable[Range], is_sorted: Hint[bool] = False
) -> list[Range]:
    ends = [-math.inf, *itertools.chain(*merge_self_ranges(range_list2)), math.inf]
    return intersection_ranges(range_list1, zip(ends[::2], ends[1::2], strict=True))
