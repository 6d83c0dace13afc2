"""Runs the tests of some rows under pytest, and writes what happens as lines of JSON."""

from __future__ import annotations

import builtins
import faulthandler
import json
import os
import posix
import re
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from _pytest.reports import CollectReport
from repoquarry_hooks import Hooks
from repoquarry_layout import (
    Awaiting,
    ProjectSearch,
    add_collection,
    add_generated,
    settle_configuration,
)
from repoquarry_sites import HOOKS, Row, instrument

# These bound the search for the tests that use a helper or a base class.
MAX_FILES = 12
# A stress test may have so many cases that they take an hour, although each is quick.
MAX_CASES = 5000
# A test that needs others to run first gets this many of them, each for this long.
MAX_EARLIER_TESTS, EARLIER_SECONDS = 50, 5
MAX_ERROR_CHARACTERS = 2000
# These statuses of pytest have no names in its old versions.
INTERRUPTED, USAGE_ERROR = 2, 4
ARGUMENTS = [
    *("--assert=plain", "--tb=native", "--continue-on-collection-errors", "-q"),
    *("-p", "no:faulthandler", "-p", "no:randomly", "-p", "no:timeout"),
    *("-o", "addopts=", "-o", "required_plugins=", "-W", "ignore::pytest.PytestWarning"),
    # The settings and marks of plugins that are left out must not end the run.
    *("-o", "strict_config=false", "-o", "strict_markers=false"),
]
# A test may replace these.
dumps, write, open_file, close = json.dumps, posix.write, posix.open, posix.close


class Run:
    """A plugin that runs only the rows' tests, and reports on each."""

    def __init__(self, request: dict[str, Any], events: str) -> None:
        self.events, self.seconds, self.skipped = events, request["seconds"], request["skipped"]
        self.rows = [Row(number, *row) for number, row in enumerate(request["rows"])]
        self.hooks = Hooks(self.restart_clock)
        self.rows_of: dict[str, list[Row]] = {}
        self.errors, self.tree = posix.dup(2), Path.cwd()
        self.has_collected, self.follows_others = False, request["way"]["follows_others"]

    def tell(self, **event: object) -> None:
        file = open_file(self.events, posix.O_WRONLY | posix.O_APPEND | posix.O_CREAT)
        write(file, dumps(event).encode() + b"\n")
        close(file)

    def blame(self, rows: list[Row], reason: str, error: object) -> None:
        # pytest gives a skip as its file, its line and its reason.
        error = error[-1] if isinstance(error, tuple) else error
        text = str(error).replace(f"{self.tree}/", "")[-MAX_ERROR_CHARACTERS:]
        for row in rows:
            self.tell(problem=[row.number, reason, text])

    def restart_clock(self, seconds: int = 0) -> None:
        """End Python when the time is up. A thread of the interpreter does that, whatever hangs."""
        faulthandler.dump_traceback_later(seconds or self.seconds, exit=True, file=self.errors)

    def prepare(self) -> list[str]:
        """Put the hooks into the rows' files, and list the files that hold their tests."""
        for name in sorted({row.file for row in self.rows}):
            instrument(
                Path(name), [row for row in self.rows if row.file == name], self.hooks.checks
            )
        for row in self.rows:
            self.blame([row] if row.problem else [], row.problem, "")
        self.rows = [row for row in self.rows if not row.problem]
        texts: dict[Path, str] = {}
        for row in self.rows:
            row.test_files = [it for it in files_of(row, texts) if it not in self.skipped]
        return sorted({name for row in self.rows for name in row.test_files})

    def within(self, name: str, rows: list[Row], seconds: int = 0) -> Iterator[None]:
        self.tell(started=[name, [row.number for row in rows]])
        self.hooks.watch(rows)
        self.restart_clock(seconds)
        yield
        for row in rows:
            if row.entered != row.held:
                self.blame([row], "target_fails", "")
            elif row.held:
                self.tell(held=[row.number, row.failed()])
        self.hooks.watch([])
        self.tell(ended=name)

    def name_of(self, node: Any) -> str:
        path = Path(str(getattr(node, "path", None) or node.fspath))
        return str(path.relative_to(self.tree)) if self.tree in path.parents else ""

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Any:
        name = self.name_of(collector)
        is_module = isinstance(collector, pytest.Module)
        # A folder fails to be collected when its conftest.py fails.
        rows = [it for it in self.rows if any(file.startswith(name) for file in it.test_files)]
        steps = self.within(name, rows) if is_module else iter([None])
        next(steps)
        outcome = yield
        # Some modules exit when an import fails, which would end pytest and hide the cause.
        if outcome.excinfo and outcome.excinfo[0] is SystemExit:
            text = "".join(traceback.format_exception(*outcome.excinfo, limit=-1))
            outcome.force_result(CollectReport(collector.nodeid, "failed", text, []))
        report = outcome.get_result()
        if not report.passed:
            self.blame(rows, "import_fails" if report.failed else "not_reached", report.longrepr)
        next(steps, None)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        by_file: dict[str, list[Any]] = {}
        for item in items:
            by_file.setdefault(self.name_of(item), []).append(item)
        for row in self.rows:
            near = [item for name in row.test_files for item in by_file.get(name, ())]
            own = [item for item in near if item.name.partition("[")[0] == row.function]
            cases = (own or near) if row.function else []
            if len(cases) > MAX_CASES:
                self.blame([row], "timed_out", f"its tests have over {MAX_CASES} cases")
                continue
            for item in cases:
                self.rows_of.setdefault(item.nodeid, []).append(row)
        wanted = self.rows_of.keys() - self.skipped
        for of_file in by_file.values() if self.follows_others else ():
            names = [item.nodeid for item in of_file]
            last = max((at for at, name in enumerate(names) if name in wanted), default=0)
            wanted |= set(names[:last][-MAX_EARLIER_TESTS:]).difference(self.skipped)
        items[:] = [item for item in items if item.nodeid in wanted]
        self.has_collected = True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
        rows = self.rows_of.get(item.nodeid, [])
        yield from self.within(item.nodeid, rows, 0 if rows else EARLIER_SECONDS)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if not report.passed:
            self.blame(self.rows_of.get(report.nodeid, []), "not_reached", report.longrepr)


def files_of(row: Row, texts: dict[Path, str]) -> list[str]:
    """List a row's own file, and the test files that use its fixture, helper or base class."""
    path = Path(row.file)
    is_support = path.name in ("conftest.py", "__init__.py")
    own = [] if is_support else [row.file]
    if not row.owner or row.owner.startswith("test"):
        return own
    if not texts:
        tests = (it for it in Path().rglob("*.py") if "test" in str(it).lower() and it.is_file())
        texts.update((it, it.read_text(errors="replace")) for it in sorted(tests))
    name, module = (
        re.compile(rf"\b{row.owner}\b"),
        re.compile(rf"import.*\b{path.stem}\b|\b{path.stem} import"),
    )
    users = [
        str(other)
        for other, text in texts.items()
        if other != path and "test" in other.name.lower() and other.name != "conftest.py"
        if row.owner in text and name.search(text) and f"class {row.owner}(" not in text
        if (path.parent in other.parents if is_support else module.search(text))
    ]
    return own + users[:MAX_FILES]


def main(request_file: str, events: str, generated: str) -> None:
    request = json.loads(Path(request_file).read_bytes())
    add_generated(Path(generated))
    run = Run(request, events)
    setattr(builtins, HOOKS, run.hooks)
    files = run.prepare()
    paths = [run.tree / name for name in files]
    # A project may run its tests from any folder above them. These come last, so they hide nothing.
    sys.path += sorted({str(it.resolve()) for name in files for it in Path(name).parents})
    add_collection(run.tree)
    if request["way"]["searches_project"]:
        sys.meta_path.append(ProjectSearch(run.tree))
    run.restart_clock()
    sys.argv[:] = ["pytest"]
    arguments = [*ARGUMENTS, *settle_configuration(), *request["arguments"]]
    os.chdir(run.tree / request["way"]["folder"])
    plugins = [run, Awaiting()] if request["way"]["awaits"] else [run]
    status = pytest.main([*arguments, *map(os.path.relpath, paths)], plugins) if files else 0
    if not files or run.has_collected and status not in (INTERRUPTED, USAGE_ERROR):
        run.tell(finished=None)
    sys.stdout.flush()
    sys.stderr.flush()
    # A test may have left a thread that would never end.
    posix._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
