"""Stored columns as named tuples again, field by field. `Dataset.frame` goes the other way."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import polars as pl

T = TypeVar("T")


def records(frame: pl.DataFrame, record: type[T]) -> Iterator[T]:
    """One named tuple for each row, from the columns that its fields name."""
    named: Any = record
    return map(partial(tuple.__new__, named), frame.select(named._fields).iter_rows())


def nested(lists: pl.Series, record: type[T]) -> list[list[T]]:
    """The same for lists of structs. Going by column spares a dict for each."""
    return regrouped(lists, records(flat(lists).struct.unnest(), record))


def optional(structs: pl.Series, record: type[T]) -> list[T | None]:
    """The same for structs that may be null."""
    return [each and record(**each) for each in structs.to_list()]


def flat(lists: pl.Series) -> pl.Series:
    return lists.filter(lists.list.len() > 0).explode()


def regrouped(lists: pl.Series, items: Iterable[T]) -> list[list[T]]:
    """One item for each of `flat(lists)`, in lists of the same lengths."""
    held, ends = list(items), lists.list.len().cum_sum().to_list()
    return [held[start:end] for start, end in pairwise([0, *ends])]
