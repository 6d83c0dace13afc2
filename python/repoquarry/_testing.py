"""The keywords that say how tests are run, which `export` and `score` share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._arguments import StrPath, Table, listed, path, recipe_value, text

Repositories = Mapping[str, StrPath] | Iterable[str] | str


@dataclass(frozen=True)
class Testing:
    options: dict[str, Any]
    slurm: dict[str, Any]
    environments: str | None
    no_sandbox: bool


def testing(
    repo: Repositories | None,
    repos_from: StrPath | Iterable[StrPath] | None,
    environments: StrPath | None,
    no_sandbox: bool,
    cache_dir: StrPath | None,
    slurm: Table | None,
    **options: object,
) -> Testing:
    if isinstance(repo, Mapping):
        repo = [f"{name}={text(place)}" for name, place in repo.items()]
    options.update(
        repos=listed(repo),
        repos_from=[path(file) for file in listed(repos_from)],
        cache_dir=None if cache_dir is None else path(cache_dir),
    )
    file = None if environments is None else path(environments)
    return Testing(recipe_value(options), recipe_value(slurm or {}), file, bool(no_sandbox))
