"""Loads and judges the rows of this export for lm-evaluation-harness."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import datasets
import pyarrow.parquet


def load(rows_file: str, **_metadata: object) -> dict[str, datasets.Dataset]:
    """Read a suite from the folder above this file, so that the export can be moved."""
    path = Path(__file__).resolve().parent.parent / rows_file
    if path.suffix == ".parquet":
        rows = datasets.Dataset(pyarrow.parquet.read_table(path))
    else:
        with path.open("rb") as lines:
            rows = datasets.Dataset.from_list([json.loads(line) for line in lines])
    return {path.stem: rows}


def prompt(doc: dict[str, Any]) -> str:
    """Give the text of a chat's message, which the harness puts in the model's template."""
    return str(doc["prompt"][-1]["content"])


def completion(doc: dict[str, Any]) -> str:
    """Give the text of a chat's right reply."""
    return str(doc["completion"][-1]["content"])


def judge(doc: dict[str, Any], results: list[str]) -> dict[str, float]:
    """Check whether the model wrote the completion's own characters and then ended the line.

    This is a rough figure. It rejects right answers with other quotes, another layout or a
    message, which the `exact_match` of `repoquarry score` accepts.
    """
    target = doc["completion"] if isinstance(doc["completion"], str) else completion(doc)
    target, prediction = target.strip(), (results[0] or "").strip()
    rest_of_line = prediction[len(target) :].partition("\n")[0].strip()
    ends_there = rest_of_line in ("", ":") or rest_of_line.startswith("#")
    return {"plain_text_match": float(prediction.startswith(target) and ends_there)}
