"""Reads and checks a dataset's tables."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import StrPath, listed, path
from ._console import showing_progress
from ._errors import UsageError
from ._results import Verification

if TYPE_CHECKING:
    import datasets


class Rows:
    """Rows on disk, which are read in batches each time that they are used.

    pyarrow, Polars and DuckDB take them through Arrow's PyCapsule interface, as in
    `pyarrow.table(rows)` and `polars.DataFrame(rows)`. A loop gives each row as a dictionary, and
    needs none of them. `Dataset.suite` and `Dataset.table` return them.
    """

    def __init__(self, file: Path, suite: str | None, columns: Iterable[str] | None) -> None:
        self._file, self._suite = file, suite
        self._table = _native.Table(file, suite, None if columns is None else listed(columns))

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._table.columns

    def to_datasets(self) -> datasets.Dataset:
        """Load the rows into memory as a Hugging Face dataset. It needs the package `datasets`."""
        import datasets
        import pyarrow

        return datasets.Dataset(pyarrow.table(self))

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.stream()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return itertools.chain.from_iterable(self._table.batches())

    def __len__(self) -> int:
        return len(self._table)

    def __reduce__(self) -> tuple[object, ...]:
        return Rows, (self._file, self._suite, self.columns)

    def __repr__(self) -> str:
        suite = f"{self._suite} in " if self._suite else ""
        return f"<{len(self):,} rows of {suite}{self._file}: {', '.join(self.columns)}>"


class Dataset:
    """The folder of a dataset, or of an export in Parquet. `open` returns one.

    Attributes:
        path: The folder.
    """

    def __init__(self, folder: StrPath) -> None:
        self.path = Path(path(folder)).absolute()
        self._tables = {name: (file, suites) for name, file, suites in _native.tables(self.path)}

    @property
    def tables(self) -> list[str]:
        """The names of its tables, such as `commits/cr_test` and `docstrings/train`."""
        return list(self._tables)

    @property
    def suites(self) -> list[str]:
        """The names of its suites, such as `train` and `ir_test`."""
        return list(dict.fromkeys(it for _, suites in self._tables.values() for it in suites))

    def suite(
        self, name: str, *, columns: Iterable[str] | None = None, snapshots: bool = False
    ) -> Rows:
        """The assertions of one suite.

        Unlike the table `qna/cr_train`, the suite `train` holds no evaluation row.

        Args:
            name: `train`, `ir_val`, `ir_test`, `cr_val`, `cr_test` or `ood_test`.
            columns: The columns to read, which are all by default. `prefix` is by far the largest.
            snapshots: Reads `snapshots/qna` in place of `qna`.
        """
        for table, (file, suites) in self._tables.items():
            if name in suites and table.startswith("snapshots/") == bool(snapshots):
                return Rows(file, name if len(suites) > 1 else None, columns)
        if name in self.suites:
            cause = f"has no {'snapshots' if snapshots else 'qna tables'}"
            raise UsageError(f"{self.path} {cause}; pass snapshots={not snapshots}")
        suites_here = ", ".join(self.suites) or "none"
        raise UsageError(f"{self.path} has no suite `{name}`; it has {suites_here}")

    def table(self, name: str, *, columns: Iterable[str] | None = None) -> Rows:
        """All the rows of one of `tables`."""
        if name not in self._tables:
            raise UsageError(f"{self.path} has no table `{name}`; it has {', '.join(self.tables)}")
        return Rows(self._tables[name][0], None, columns)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Dataset at {self.path}: {', '.join(self.tables)}>"


def open(folder: StrPath) -> Dataset:
    """Open a dataset, or an export in Parquet. No row is read yet.

    Raises:
        UsageError: The folder has no table.
        RunError: A build was stopped while it replaced the tables.
    """
    return Dataset(folder)


def verify(dataset: StrPath) -> Verification:
    """Check a dataset's invariants and measure its leakage, as `repoquarry verify` does.

    A broken invariant raises nothing. The result is then false, and prints the faults.
    """
    with showing_progress() as console:
        json, summary = _native.verify(console, path(dataset))
    return Verification(summary=summary, json=json)
