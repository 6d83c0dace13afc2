"""`build`, which is the command `build-dataset`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from . import _native
from ._arguments import Day, StrPath, Table, listed, path, recipe_value, text
from ._console import showing_progress
from ._errors import IncompleteBuildError, UsageError
from ._results import BuildResult

_FAILURES_SHOWN = 5


def build(
    repos: StrPath | Iterable[StrPath | Table] | None = None,
    *,
    recipe: StrPath | None = None,
    repos_from: StrPath | Iterable[StrPath] | None = None,
    imports: Mapping[str, StrPath] | Iterable[str | Table] | None = None,
    sample: bool | None = None,
    until: Day | None = None,
    allow_licenses: Iterable[str] | None = None,
    locked: bool = False,
    update: bool = False,
    offline: bool = False,
    out: StrPath | None = None,
    cache_dir: StrPath | None = None,
    cache_limit: str | None = None,
    only: str | Iterable[str] | None = None,
    languages: str | Iterable[str] | None = None,
    rules: Literal["strict", "paper"] | None = None,
    context: bool | None = None,
    holdout_after: Day | None = None,
    decontaminate: Mapping[str, StrPath] | Iterable[str | Table] | None = None,
    no_cap: bool | None = None,
    seed: int | None = None,
    tokenizer: StrPath | None = None,
    keep_rejected: bool | None = None,
    keep_credentials: bool | None = None,
    embed: bool | None = None,
    embed_model: StrPath | None = None,
    test_paths: Iterable[str] | None = None,
    tests_by_content: bool | None = None,
    vendored: Iterable[str] | None = None,
    drop_credentials: bool | None = None,
    in_repo_shares: Mapping[str, float] | None = None,
    cross_repo_shares: Mapping[str, float] | None = None,
    pins: Mapping[str, str] | None = None,
    cap: Table | None = None,
    snapshot_cap: Table | None = None,
    docstrings: Table | None = None,
    limits: Table | None = None,
    embedding: Table | None = None,
    jobs: int | None = None,
    executor: Literal["local", "slurm"] | None = None,
    slurm: Table | None = None,
    quiet: bool = False,
    allow_failures: bool = False,
) -> BuildResult:
    """Build a dataset, with the same bytes as `repoquarry build-dataset`.

    Each keyword is the flag or the recipe key of that name, and a recipe's table is a dictionary,
    as in `cap={"per_commit": 16}` or `slurm={"partition": "cpu"}`. A keyword wins over the recipe,
    and None leaves a setting to the recipe or to its default. `repoquarry init` lists them all.

    Ctrl-C cancels the build. The previous dataset stays whole, and finished tasks stay cached.

    Args:
        repos: Paths, git URLs or GitHub's `owner/name`, each optionally as `ID=REPO#REVISION`. A
            dictionary is a `[[repo]]` table. With no source at all, `dataset.toml` is read.
        imports: Existing code and docstring rows, as `{source: path}` or `[[import]]` tables.
        decontaminate: Benchmarks to keep out of training, as `{name: path}` or as tables.
        only: Any of `qna`, `docstrings` and `snapshots`.
        quiet: Shows no progress or notes. Warnings stay.
        allow_failures: Returns the result even if some sources failed.

    Raises:
        UsageError: A setting or the recipe is wrong.
        IncompleteBuildError: Some sources failed. Any others were built.
        RunError: The build could not go on.
    """
    repo_arguments, repo_tables = _arguments_and_tables(listed(repos))
    has_source = repo_arguments or repo_tables or recipe or repos_from or imports or sample
    if repos is not None and not has_source:
        raise UsageError("`repos` is empty; name a repository, or leave it out for dataset.toml")
    import_arguments, import_tables = _arguments_and_tables(_named(imports))
    benchmark_arguments, benchmark_tables = _arguments_and_tables(_named(decontaminate))
    if embed is not None and not embed:
        embedding = {**recipe_value({} if embedding is None else embedding), "enabled": False}
    keys = {
        "sample": None if sample is None or sample else False,
        "repo": repo_tables or None,
        "import": import_tables or None,
        "decontaminate": benchmark_tables or None,
        "allow_licenses": allow_licenses,
        "context": context,
        "no_cap": no_cap,
        "keep_rejected": keep_rejected,
        "test_paths": _patterns(test_paths),
        "tests_by_content": tests_by_content,
        "vendored": _patterns(vendored),
        "drop_credentials": drop_credentials if keep_credentials is None else not keep_credentials,
        "in_repo_shares": in_repo_shares,
        "cross_repo_shares": cross_repo_shares,
        "pins": pins,
        "cap": cap,
        "snapshot_cap": snapshot_cap,
        "docstrings": docstrings,
        "limits": limits,
        "embedding": embedding,
        "slurm": slurm,
    }
    options = {
        "repos": repo_arguments,
        "imports": import_arguments,
        "decontaminate": benchmark_arguments,
        "until": until,
        "cache_limit": cache_limit,
        "only": None if only is None else listed(only),
        "languages": listed(languages),
        "rules": rules,
        "holdout_after": holdout_after,
        "seed": seed,
        "tokenizer": tokenizer,
        "embed_model": embed_model,
        "jobs": jobs,
        "executor": executor,
        "sample": bool(sample),
        "embed": bool(embed),
        "locked": bool(locked),
        "update": bool(update),
        "offline": bool(offline),
        "more_keys": keys,
    }
    recipe, out, cache_dir = (None if it is None else path(it) for it in (recipe, out, cache_dir))
    paths = (recipe, [path(file) for file in listed(repos_from)], out, cache_dir)
    with showing_progress() as console:
        folder, fields, summary = _native.build(console, recipe_value(options), paths, bool(quiet))
    fields.update(manifest=json.loads(fields["manifest"]), timings=dict(fields["timings"]))
    result = BuildResult(summary=summary, path=folder, **fields)
    if result.failures and not allow_failures:
        raise IncompleteBuildError(_describe_failures(result.failures), result)
    return result


def _patterns(patterns: object) -> list[str] | None:
    # These are paths within each repository, so they must stay relative.
    return None if patterns is None else [os.fspath(pattern) for pattern in listed(patterns)]


def _named(sources: object) -> list[Any]:
    if isinstance(sources, Mapping):
        return [f"{name}={text(place)}" for name, place in sources.items()]
    return listed(sources)


def _arguments_and_tables(sources: list[Any]) -> tuple[list[str], list[Table]]:
    arguments = [text(source) for source in sources if not isinstance(source, Mapping)]
    return arguments, [source for source in sources if isinstance(source, Mapping)]


def _describe_failures(failures: list[dict[str, Any]]) -> str:
    lines = [f"{failure['subject']}: {failure['cause']}" for failure in failures[:_FAILURES_SHOWN]]
    if len(failures) > _FAILURES_SHOWN:
        lines.append(f"{len(failures) - _FAILURES_SHOWN} more are in `.result.failures`.")
    return "\n".join([*lines, "Pass allow_failures=True to go on without what failed."])
