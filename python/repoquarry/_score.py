"""`score`, which compares predictions with the targets."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias

from . import _native
from ._arguments import StrPath, Table, listed, path, whole_number
from ._console import showing_progress
from ._errors import UsageError
from ._results import Scores
from ._testing import Repositories, testing

Predictions: TypeAlias = Mapping[str, str | Sequence[str] | None] | StrPath

_ROW_ID = re.compile("[0-9a-f]{20}")
_NEEDS_NAME = 'these predictions need a name; write {"my-model": predictions}'


def score(
    folder: StrPath,
    runs: Mapping[str, Predictions] | StrPath | Iterable[StrPath],
    *,
    partial: bool = False,
    seed: int = 3407,
    rows: StrPath | None = None,
    html: StrPath | None = None,
    execute: bool = False,
    repo: Repositories | None = None,
    repos_from: StrPath | Iterable[StrPath] | None = None,
    environments: StrPath | None = None,
    no_sandbox: bool = False,
    cache_dir: StrPath | None = None,
    cache_limit: str | None = None,
    jobs: int | None = None,
    executor: Literal["local", "slurm"] | None = None,
    slurm: Table | None = None,
    quiet: bool = False,
) -> Scores:
    """Score models' predictions, with intervals and baselines, as `repoquarry score` does.

    Args:
        folder: The export or the dataset that the model's input came from.
        runs: Each model's predictions, by a name of your choice. They are a mapping from a row's
            `id` to the model's raw text or a list of samples, or else a file or folder of
            predictions. Files may also be given without names.
        partial: Scores only the rows that have a prediction. Otherwise the rest count as wrong.
        seed: The seed of the sample of rows that the page shows.
        rows: A file for each row's scores, as JSON Lines.
        html: A file for a page with the scores, and with rows on which the runs disagree.
        execute: Also runs each row's test with the prediction in it, for the metric `passes`.
        repo: The path of each repository that is not at the manifest's URL, by its id.
        repos_from: Files that list such repositories.
        environments: A TOML file with the settings of some repositories' environments.
        no_sandbox: Runs other people's code without a sandbox. Use it only inside one.
        cache_dir: Where clones, environments and verdicts are kept. It and the next four are as
            for `build`.
        cache_limit: The size that the cache is cut down to afterwards.
        jobs: How many commits are run at once.
        executor: Where they run.
        slurm: What to ask of Slurm.
        quiet: Shows no progress.

    Raises:
        UsageError: An id is unknown or repeated, or a file cannot be read as predictions.
    """
    given: list[_native._Run]
    if isinstance(runs, Mapping):
        given = [_run(name, predictions) for name, predictions in runs.items()]
    elif hasattr(runs, "items"):
        raise UsageError(_NEEDS_NAME)
    else:
        given = [path(file) for file in listed(runs)]
    seed = whole_number("seed", seed)
    outputs = [None if file is None else path(file) for file in (rows, html)]
    options: dict[str, object] = {"cache_limit": cache_limit, "jobs": jobs, "executor": executor}
    tests = (
        testing(repo, repos_from, environments, no_sandbox, cache_dir, slurm, **options)
        if execute
        else None
    )
    with showing_progress() as console:
        json, summary = _native.score(
            console, path(folder), given, partial, seed, outputs[0], outputs[1], tests, quiet
        )
    return Scores(summary=summary, json=json)


def _run(name: str, predictions: Predictions) -> _native._Run:
    if hasattr(predictions, "columns"):
        raise UsageError(f'run {name!r}: give a frame as dict(zip(df["id"], df["prediction"]))')
    # pandas' Series has `items` too, but is no Mapping.
    if hasattr(predictions, "items"):
        return str(name), [_pair(name, *pair) for pair in predictions.items()]
    if _ROW_ID.fullmatch(str(name)):
        raise UsageError(_NEEDS_NAME)
    if not isinstance(predictions, str | os.PathLike):
        raise UsageError(f"run {name!r}: give a mapping from id to prediction, or a file")
    return str(name), path(predictions)


def _pair(run: str, row_id: object, prediction: object) -> tuple[str, list[str]]:
    samples = list(prediction) if isinstance(prediction, list | tuple) else [prediction]
    for sample in samples:
        if not isinstance(sample, str | None):
            raise UsageError(
                f"run {run!r}: the prediction for {row_id!r} is of the type"
                f" {type(sample).__name__}; give the model's text, a list of texts, or None"
            )
    return str(row_id), [str(sample or "") for sample in samples] or [""]
