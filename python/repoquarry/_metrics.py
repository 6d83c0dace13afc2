"""The metrics of one prediction. They read no file and run no code."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._errors import UsageError

Text: TypeAlias = str | Sequence[Mapping[str, Any]] | None

_COLUMNS = ("slot", "lead", "signature", "answer", "assertion_type", "prefix", "target", "language")


def exact_match(
    prediction: str | None, target: str, *, prefix: str = "", assertion_type: str = "assert"
) -> bool:
    """Whether a model's raw continuation of `prefix` has the syntax of the target.

    The prediction is read as Python would read it, up to where the target would end. Layout,
    comments and quote style do not count.

    >>> exact_match('"a"  # why', "'a'"), exact_match("3 + 1", "3")
    (True, False)
    """
    row = {"assertion_type": assertion_type, "prefix": prefix, "target": target}
    return bool(metrics(prediction, row)["exact_match"])


def metrics(prediction: Text, row: Mapping[str, Any]) -> dict[str, float]:
    """A row's `exact_match`, `paper_exact_match`, `edit_similarity` and `bleu`, as in `score`.

    A docstring has `exact_match`, `bleu`, `rouge_l`, `google_style` and `arguments_match`.

    Args:
        prediction: The model's raw continuation or reply, as text or as a chat's messages.
        row: A row of an export, whose `completion` may be named `answer`, or a row of a dataset,
            with `assertion_type`, `prefix` and `target`.
    """
    answer = row.get("completion", row.get("answer"))
    if answer is not None and ("slot" in row or "signature" in row):
        place = {name: row.get(name) for name in ("slot", "lead", "signature")}
        # pandas has NaN for a null.
        place = {name: it if isinstance(it, str) else None for name, it in place.items()}
    elif all(column in row for column in ("assertion_type", "prefix", "target")):
        answer, place = row["target"], {name: row[name] for name in ("assertion_type", "prefix")}
        place.update(language=row.get("language", "python"), stored_slot=row.get("slot"))
    else:
        raise UsageError(
            "a row needs `slot` and `completion`, or `assertion_type`, `prefix` and `target`. TRL"
            " keeps `completion` from a reward function, so there rename that column to `answer`"
        )
    scores = _native.metrics(content(prediction), content(answer), place)
    return {name: float(value) for name, value in scores.items()}


def content(text: Text) -> str:
    if text is None or isinstance(text, str):
        return text or ""
    try:
        return text[-1]["content"] or ""
    except (LookupError, TypeError):
        raise UsageError("give a text, or a list of messages that each have `content`") from None


def exact_match_reward(completions: Sequence[Text], **columns: Any) -> list[float]:
    """A reward function for TRL's `GRPOTrainer`: 1.0 for an exact match, and otherwise 0.0.

    Train on an export of any style, after `rename_column("completion", "answer")`.
    """
    names = [name for name in _COLUMNS if name in columns]
    return [
        metrics(completion, {name: columns[name][at] for name in names})["exact_match"]
        for at, completion in enumerate(completions)
    ]
