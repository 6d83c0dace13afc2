"""The metrics of one prediction. They read no file and run no code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._errors import UsageError


def exact_match(
    prediction: str | None, target: str, *, prefix: str = "", assertion_type: str = "assert"
) -> bool:
    """Whether a model's raw continuation of `prefix` has the syntax of the target.

    The prediction is read as Python would read it, up to where the target would end. Layout,
    comments and quote style do not count.

    >>> exact_match('"a"  # why', "'a'"), exact_match("3 + 1", "3")
    (True, False)
    """
    return bool(_native.metrics(prediction or "", target, (assertion_type, prefix))["exact_match"])


def metrics(prediction: str | None, row: Mapping[str, Any]) -> dict[str, float]:
    """A row's `exact_match`, `paper_exact_match`, `edit_similarity` and `bleu`, as in `score`.

    Args:
        prediction: The model's raw continuation.
        row: A row of an export, with `slot` and `completion` (or `answer`), or a row of a dataset,
            with `assertion_type`, `prefix` and `target`.
    """
    answer = row.get("completion", row.get("answer"))
    if "slot" in row and answer is not None:
        scores = _native.metrics(prediction or "", answer, row["slot"])
    elif all(column in row for column in ("assertion_type", "prefix", "target")):
        place = (row["assertion_type"], row["prefix"])
        scores = _native.metrics(prediction or "", row["target"], place)
    else:
        raise UsageError(
            "a row needs `slot` and `completion`, or `assertion_type`, `prefix` and `target`. TRL"
            " keeps `completion` from a reward function, so there rename that column to `answer`"
        )
    return {name: float(value) for name, value in scores.items()}


def exact_match_reward(completions: Sequence[str], **columns: Any) -> list[float]:
    """A reward function for TRL's `GRPOTrainer`: 1.0 for an exact match, and otherwise 0.0.

    Train on an export, after `rename_column("completion", "answer")`.
    """
    if not all(isinstance(completion, str) for completion in completions):
        raise UsageError("a completion must be text; give the prompts as text, and not as chats")
    names = [it for it in ("slot", "answer", "assertion_type", "prefix", "target") if it in columns]
    return [
        metrics(completion, {name: columns[name][at] for name in names})["exact_match"]
        for at, completion in enumerate(completions)
    ]
