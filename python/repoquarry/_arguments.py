"""Turns keywords into plain values, which Rust then checks."""

from __future__ import annotations

import datetime
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._errors import UsageError

StrPath: TypeAlias = str | os.PathLike[str]
Day: TypeAlias = str | datetime.date
Table: TypeAlias = Mapping[str, Any]


def listed(value: Any) -> list[Any]:
    """The items of a collection, or a single value alone. None gives no item."""
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        # A set has no order of its own, and the same call must give the same dataset.
        return sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)
    return [] if value is None else [value]


def text(value: object) -> str:
    """A value as it would be typed in the shell."""
    if isinstance(value, os.PathLike | bytes):
        # The path `owner/name` must not be taken for a name on GitHub or on the hub.
        return os.path.abspath(path(value))
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def path(value: StrPath | bytes) -> str:
    """A path with any `~` expanded, as the shell would have done."""
    return os.path.expanduser(os.fsdecode(value))


def recipe_value(value: Any) -> Any:
    """A value made of plain types. A key whose value is None is left out."""
    # pandas' Series has `items` too, but is no Mapping.
    if hasattr(value, "items"):
        return {key: recipe_value(item) for key, item in value.items() if item is not None}
    # NumPy's numbers and arrays.
    if hasattr(value, "tolist"):
        return recipe_value(value.tolist())
    if isinstance(value, os.PathLike | datetime.date):
        return text(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [recipe_value(item) for item in listed(value)]
    return value


def whole_number(name: str, value: int) -> int:
    """Refuses a number that Rust's unsigned integers cannot hold."""
    if not 0 <= value < 2**64:
        raise UsageError(f"`{name}` is {value}; use a whole number, 0 or more")
    return value
