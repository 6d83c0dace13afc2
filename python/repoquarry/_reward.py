"""A reward function that runs the tests."""

from __future__ import annotations

import json
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ._arguments import StrPath
from ._metrics import Text, content
from ._score import score


def passes_reward(folder: StrPath, **keywords: Any) -> Callable[..., list[float | None]]:
    """Make a reward function for TRL's `GRPOTrainer`, with the verdicts of `score(execute=True)`.

    It gives 1.0 for a completion that passes, 0.0 for one that fails, and None for a row that
    cannot be run, which TRL leaves to the other reward functions.

    Args:
        folder: The export that is trained on.
        keywords: Those of `score` that say how tests are run, such as `repo` and `cache_dir`.
    """

    def passes(completions: Sequence[Text], id: Sequence[str], **_: Any) -> list[float | None]:
        # A row's first completion goes to the first run, its second to the second, and so on.
        runs: dict[str, dict[str, str]] = {}
        seen: Counter[str] = Counter()
        keys = []
        for row, completion in zip(id, completions, strict=True):
            seen[row] += 1
            runs.setdefault(str(seen[row]), {})[row] = content(completion)
            keys.append((str(seen[row]), row))
        with tempfile.TemporaryDirectory() as scratch:
            rows = Path(scratch, "rows.jsonl")
            score(
                folder, runs, execute=True, partial=True, rows=rows, **{"quiet": True, **keywords}
            )
            lines = map(json.loads, rows.read_bytes().splitlines())
        verdicts = {(line["run"], line["id"]): line["passes"] for line in lines}
        return [None if verdicts[key] is None else float(verdicts[key]) for key in keys]

    return passes
