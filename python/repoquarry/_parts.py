"""Single steps of a build, for your own pipeline. Rows are dictionaries, as in the tables."""

from __future__ import annotations

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._arguments import StrPath, listed, recipe_value, text, whole_number
from ._console import showing_progress
from ._errors import SkippedCodeWarning, UsageError

Source: TypeAlias = str | bytes | os.PathLike[str]
Row = TypeVar("Row", bound=Mapping[str, Any])


def find_assertions(source: Source, *, language: str = "python") -> list[dict[str, Any]]:
    """The assertions of a test file, as the `strict` rules find them.

    Each has the columns `lineno`, `col_offset`, `assertion_type`, `test_function`, `prefix`,
    `target`, `target_role`, `trivial` and `copyable`. A definition that cannot be parsed is left
    out with a `SkippedCodeWarning`.

    >>> find_assertions("def test_add():\\n    assert add(1, 2) == 3\\n")[0]["target"]
    '3'

    Args:
        source: A `pathlib.Path`, or the file's bytes or text. A string is never taken for a path.
        language: Its language, as for `build`.
    """
    rows, problems = _native.find_assertions(_contents(source), language)
    for line, cause in problems:
        message = f"line {line}: {cause}, so the assertions of that definition are left out"
        warnings.warn(message, SkippedCodeWarning, stacklevel=2)
    return rows


def find_docstrings(source: Source) -> list[dict[str, Any]]:
    """The `function_name`, `lineno`, `code` and `docstring` of a file's documented functions."""
    columns = ("function_name", "lineno", "code", "docstring")
    found = _native.find_docstrings(_contents(source))
    return [dict(zip(columns, row, strict=True)) for row in found]


@dataclass(frozen=True, repr=False)
class FilteredDocstrings:
    """What `filter_docstrings` made of its rows.

    Attributes:
        kept: The rows with `code` and `docstring` cleaned, and `docstring_indented` added.
        dropped: The other rows as they were, with their `reason`.
    """

    kept: list[dict[str, Any]]
    dropped: list[dict[str, Any]]

    def __repr__(self) -> str:
        reasons = Counter(row["reason"] for row in self.dropped).most_common()
        dropped = "".join(f", {count:,} {reason}" for reason, count in reasons)
        return f"<{len(self.kept):,} docstring pairs kept{dropped}>"


def filter_docstrings(
    rows: Iterable[Mapping[str, Any]], *, tokenizer: StrPath | None = None, **settings: Any
) -> FilteredDocstrings:
    """Clean functions with Google-style docstrings, and drop those that a build would drop.

    Args:
        rows: Each has `code` and `docstring`. Other columns are passed on.
        tokenizer: A hub name or a path. Without one, no docstring is dropped for its tokens.
        **settings: The keys of the recipe's `docstrings` table, such as `numpy_style=True`. Rows
            have no path here, so `drop_tests` drops none.
    """
    rows = _row_list(rows)
    # A null is an empty text, which is dropped with a reason like any other.
    pairs = [(_column(row, "code") or "", _column(row, "docstring") or "") for row in rows]
    with showing_progress() as console:
        name = None if tokenizer is None else text(tokenizer)
        decisions = _native.filter_docstrings(console, pairs, name, recipe_value(settings))
    result = FilteredDocstrings(kept=[], dropped=[])
    for row, decision in zip(rows, decisions, strict=True):
        if isinstance(decision, str):
            result.dropped.append({**row, "reason": decision})
        else:
            result.kept.append({**row, **decision})
    return result


def smart_cap(rows: Iterable[Row], *, seed: int = 3407, **caps: int) -> list[Row]:
    """Drop trivial targets, and keep a few rows of each commit, as a build does for `train`.

    Args:
        rows: Assertions in source order, each with `test_function` and `target`. They are grouped
            by `repo_id`, `commit_sha` and `test_file`, where they have those columns.
        seed: The seed of the choice.
        **caps: The keys of the recipe's `cap` table, such as `per_commit=16`.

    Returns:
        The rows that are kept, in their order.
    """
    rows = _row_list(rows)
    seed = whole_number("seed", seed)
    commits: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at, row in enumerate(rows):
        commits[row.get("repo_id", ""), row.get("commit_sha", "")].append(at)
    kept: list[int] = []
    for (repo_id, sha), places in commits.items():
        candidates = [
            (row.get("test_file", ""), _column(row, "test_function"), _column(row, "target"))
            for row in map(rows.__getitem__, places)
        ]
        kept += (places[at] for at in _native.smart_cap(candidates, caps, seed, repo_id, sha))
    return [rows[at] for at in sorted(kept)]


def split_commits(commits: int, *, shares: Mapping[str, float] | None = None) -> list[str]:
    """The in-repo split of each of so many commits, oldest first: `train`, `val` or `test`.

    Args:
        commits: How many commits the repository has.
        shares: The percentages of `train`, `val` and `test`, which are 80, 10 and 10 by default.
    """
    return _native.split_commits(whole_number("commits", commits), recipe_value(shares))


def split_repositories(
    row_counts: Mapping[str, int],
    *,
    shares: Mapping[str, float] | None = None,
    seed: int = 3407,
    roots: Mapping[str, str | Iterable[str]] | None = None,
    pins: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The cross-repo split of each repository: `train`, `cr_val` or `cr_test`.

    Args:
        row_counts: How many rows each repository has, by its id.
        shares: The percentages of `train`, `val` and `test`, which are 80, 10 and 10 by default.
        seed: The seed of the choice.
        roots: Repositories' root commits. Forks share one, and are kept in the same split.
        pins: The splits to hold some repositories in.
    """
    roots, pins = roots or {}, pins or {}
    if unknown := [name for name in (*roots, *pins) if name not in row_counts]:
        raise UsageError(f"`{unknown[0]}` has roots or a pin, but no row count; add one")
    members = [
        (name, count, listed(roots.get(name)), pins.get(name)) for name, count in row_counts.items()
    ]
    return _native.split_repositories(members, recipe_value(shares), whole_number("seed", seed))


def _contents(source: Source) -> str | bytes:
    return Path(source).read_bytes() if isinstance(source, os.PathLike) else source


def _row_list(rows: Iterable[Row]) -> list[Row]:
    rows = list(rows)
    if not all(hasattr(row, "get") for row in rows):
        raise UsageError('give the rows as dictionaries, such as those of df.to_dict("records")')
    return rows


def _column(row: Mapping[str, Any], name: str) -> Any:
    if name not in row:
        raise UsageError(f"a row has no `{name}`; it has {', '.join(map(str, row))}")
    return row[name]
