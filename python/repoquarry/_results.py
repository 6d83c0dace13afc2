"""What the commands return. Each result prints as the command's own summary."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True, repr=False)
class _Result:
    summary: str

    def __repr__(self) -> str:
        return self.summary.rstrip()

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        # Without this, IPython would print a result that is a mapping as a dictionary.
        printer.text(repr(self))


@dataclass(frozen=True, repr=False)
class _Folder(_Result):
    path: Path
    manifest: dict[str, Any]

    def __fspath__(self) -> str:
        return os.fspath(self.path)


@dataclass(frozen=True, repr=False)
class BuildResult(_Folder):
    """What `build` did. It stands for the dataset's folder wherever a path is taken.

    Attributes:
        path: The dataset's folder.
        manifest: What was built, dropped and skipped, as in `manifest.json`.
        findings: What to know before using the dataset, as the report says it.
        is_written: False if the folder was up to date, or if every source failed.
        tasks_run: How many tasks ran.
        tasks_cached: How many had their result in the cache.
        timings: The seconds that each stage took.
    """

    findings: list[dict[str, Any]]
    is_written: bool
    tasks_run: int
    tasks_cached: int
    timings: dict[str, float]

    @property
    def failures(self) -> list[dict[str, Any]]:
        """The sources that were left out, each with its cause."""
        return list(self.manifest["failures"])


@dataclass(frozen=True, repr=False)
class ExportResult(_Folder):
    """What `export` wrote. It stands for the export's folder wherever a path is taken.

    Attributes:
        path: The export's folder.
        manifest: The settings, the digests and the rows left out, as in `export.json`.
    """


@dataclass(frozen=True, repr=False)
class Verification(_Result):
    """What `verify` found. It is true if the dataset is sound.

    Attributes:
        json: Every check and the leakage, as `repoquarry verify --json` prints them.
    """

    json: dict[str, Any]

    @property
    def sound(self) -> bool:
        """Whether every invariant holds. Leakage is measured, but is never a fault."""
        return bool(self.json["sound"])

    def __bool__(self) -> bool:
        return self.sound


@dataclass(frozen=True, repr=False)
class Scores(_Result, Mapping[str, dict[str, Any]]):
    """The suites of each run, as in `scores["base"]["cr_test"]["exact_match"]["mean"]`.

    These figures run from 0 to 1, while the printed tables give percentages.

    Attributes:
        json: The runs, the baselines and the notes, as `repoquarry score --json` prints them.
    """

    json: dict[str, Any]

    @property
    def baselines(self) -> dict[str, dict[str, Any]]:
        """The suites of each baseline."""
        return self._by_name("baselines")

    def __getitem__(self, run: str) -> dict[str, Any]:
        return self._by_name("runs")[run]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name("runs"))

    def __len__(self) -> int:
        return len(self.json["runs"])

    def _by_name(self, key: str) -> dict[str, dict[str, Any]]:
        return {run["name"]: run["suites"] for run in self.json[key]}
