"""`export`, which turns a dataset into prompts and completions."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from . import _native
from ._arguments import Day, StrPath, Table, path, recipe_value, text
from ._console import showing_progress
from ._results import ExportResult
from ._testing import Repositories, testing


def export(
    dataset: StrPath,
    out: StrPath,
    *,
    tokenizer: StrPath,
    prompt_tokens: int | None = None,
    context_tokens: int | None = None,
    completion_tokens: int | None = None,
    hard: bool = False,
    since: Day | None = None,
    per_commit: int | None = None,
    per_repo: int | None = None,
    seed: int | None = None,
    from_: Literal["qna", "snapshots", "docstrings"] | None = None,
    format: Literal["parquet", "jsonl"] | None = None,
    style: Literal["completion", "fim", "chat"] | None = None,
    fim_template: str | None = None,
    instruction: StrPath | None = None,
    hold_out: int | None = None,
    runnable: bool = False,
    repo: Repositories | None = None,
    repos_from: StrPath | Iterable[StrPath] | None = None,
    environments: StrPath | None = None,
    no_sandbox: bool = False,
    cache_dir: StrPath | None = None,
    cache_limit: str | None = None,
    jobs: int | None = None,
    executor: Literal["local", "slurm"] | None = None,
    slurm: Table | None = None,
    offline: bool = False,
    quiet: bool = False,
) -> ExportResult:
    """Write a folder that TRL and lm-evaluation-harness read, as `repoquarry export` does.

    `hard`, `since`, `runnable`, `per_commit` and `per_repo` choose among the evaluation rows, in
    that order. The keywords from `repo` to `slurm` say how tests are run, as for `score`.

    Args:
        dataset: The dataset's folder.
        out: The folder to write. It is left as it was if the export fails or is cancelled.
        tokenizer: The hub name or the path of the tokenizer of the model that reads the prompts.
        prompt_tokens: The most tokens in a prompt, 4,096 by default.
        context_tokens: The most of those that go to the code under test, none by default.
        completion_tokens: Leaves out the rows with a longer completion.
        hard: Keeps only rows that cannot be guessed, copied or recalled from training.
        since: Keeps only rows committed on this day or later.
        per_commit: Keeps the first rows of each commit.
        per_repo: Keeps a sample of each repository's rows.
        seed: The seed of that sample, and of `hold_out`.
        from_: The tables to export, `qna` by default.
        format: The format of the suites' files, `parquet` by default.
        style: The kind of model that the prompts are for, `completion` by default.
        fim_template: The layout of a `fim` prompt, with `{prefix}` and `{suffix}` in it.
        instruction: A file with the text that opens a `chat` prompt.
        hold_out: For docstrings without a split, the percentage of repositories to evaluate on.
        runnable: Keeps only rows whose test can be run, and passes.
        offline: Uses only a tokenizer that is on disk already.
        quiet: Shows no progress.
    """
    settings = {
        "prompt_tokens": prompt_tokens,
        "context_tokens": context_tokens,
        "completion_tokens": completion_tokens,
        "hard": bool(hard),
        "since": since,
        "per_commit": per_commit,
        "per_repo": per_repo,
        "seed": seed,
        "format": format,
        "from": from_,
        "style": style,
        "fim_template": fim_template,
        "hold_out": hold_out,
        "runnable": bool(runnable),
    }
    options: dict[str, object] = {"cache_limit": cache_limit, "jobs": jobs, "executor": executor}
    tests = testing(repo, repos_from, environments, no_sandbox, cache_dir, slurm, **options)
    paths = path(dataset), path(out), None if instruction is None else path(instruction)
    with showing_progress() as console:
        manifest, summary = _native.export(
            console,
            paths,
            text(tokenizer),
            recipe_value(settings),
            tests,
            bool(offline),
            bool(quiet),
        )
    return ExportResult(summary=summary, path=Path(path(out)).absolute(), manifest=manifest)
