"""What a test calls on its way through an assertion. This is where answers are judged."""

from __future__ import annotations

import ast
import sys
import warnings
from collections.abc import Callable
from types import FrameType, TracebackType
from typing import Any

from repoquarry_forks import holds_in_fork
from repoquarry_rules import Answer, is_narrower
from repoquarry_sites import Check, Row

PLAIN = (type(None), bool, int, float, complex, str, bytes)
MAX_PLAIN_ITEMS = 5000


class Hooks:
    def __init__(self, restart_clock: Callable[[], None]) -> None:
        self.checks: list[Check] = []
        self.restart_clock = restart_clock
        self.watched: list[Row] = []
        # The parts of a check that were evaluated so far, by its number and its frame.
        self.evaluated: dict[tuple[int, int], list[Any]] = {}

    def watch(self, rows: list[Row]) -> None:
        """Count for these rows from now on. A row's verdict must not depend on others' tests."""
        for row in self.watched:
            row.is_watched = False
        for row in rows:
            row.is_watched, row.entered, row.held = True, 0, 0
        self.watched = rows
        self.evaluated.clear()

    def rows(self, number: int) -> list[Row]:
        return [row for row in self.checks[number].rows if row.is_watched]

    def enter(self, number: int) -> None:
        self.evaluated[number, id(sys._getframe(1))] = []
        for row in self.rows(number):
            row.entered += 1

    def reach(self, number: int, part: int) -> None:
        frame = sys._getframe(1)
        for row in (it for it in self.rows(number) if it.part == part):
            self.judge(row, frame, self.checks[number], self.evaluated.get((number, id(frame)), []))

    def keep(self, number: int, value: Any) -> Any:
        self.evaluated.get((number, id(sys._getframe(1))), []).append(value)
        return value

    def held(self, number: int, result: Any) -> Any:
        self.evaluated.pop((number, id(sys._getframe(1))), None)
        is_comparison = isinstance(self.checks[number].node, ast.Compare)
        result = bool(result) if is_comparison else result
        for row in self.rows(number):
            row.held += result if is_comparison else 1
        return result

    def block(self, number: int, expectation: Any) -> Block:
        return Block(self, number, sys._getframe(1), expectation)

    def spy(self, number: int, function: Any) -> Any:
        frame = sys._getframe(1)

        def call(*arguments: Any, **keywords: Any) -> Any:
            with Witness(self, number, frame):
                return function(*arguments, **keywords)

        return call if callable(function) else function

    def judge(
        self, row: Row, frame: FrameType, check: Check, evaluated: list[Any], replay: Any = None
    ) -> None:
        """Try each answer that has passed so far. `replay` raises and warns as the test's code did."""
        answers = [it for it in row.answers if not it.has_failed and not it.is_target]
        compare = plain_comparison(check, row, evaluated) if answers else None
        scope = {**frame.f_globals, **frame.f_locals} if answers else {}

        def holds(answer: Answer) -> bool:
            assert row.template and row.target
            for variant in answer.variants:
                values = answer.evaluate(variant, scope)
                result = eval(
                    row.template, {**scope, "__answer__": values, "__evaluated__": evaluated}
                )
                if replay:
                    with result:
                        replay()
                    if not is_narrower(values[0][0], answer.evaluate(row.target, scope)[0][0]):
                        return False
                elif isinstance(check.node, ast.Compare) and not result:
                    return False
            return True

        for answer in answers:
            if compare and answer.literal:
                answer.has_failed = not compare(answer.literal[0])
            elif answer.may_use_its_names(scope):
                self.restart_clock()
                answer.has_failed = not holds_in_fork(holds, answer)
            else:
                answer.has_failed = True


def plain_comparison(check: Check, row: Row, evaluated: list[Any]) -> Callable[[Any], bool] | None:
    """Give a way to judge a literal without a fork, if that cannot run any of the project's code."""
    node = check.node
    if isinstance(node, ast.Compare):
        is_plain_check = len(node.ops) == len(evaluated) == 1 and not row.is_in_call
        is_identity = isinstance(node.ops[0], ast.Is)
    else:
        is_plain_check = check.name in ("assertEqual", "assertIs") and len(evaluated) == 2
        is_plain_check = (
            is_plain_check and getattr(evaluated[0], "__module__", "") == "unittest.case"
        )
        is_plain_check = is_plain_check and not row.is_approx
        is_identity = check.name == "assertIs"
    if not is_plain_check or not (is_identity or is_plain(evaluated[-1])):
        return None
    return lambda value: evaluated[-1] is value if is_identity else evaluated[-1] == value


def is_plain(value: Any) -> bool:
    left = [value]
    for _ in range(MAX_PLAIN_ITEMS):
        if not left:
            return True
        item = left.pop()
        if type(item) in (list, tuple, set, frozenset, dict):
            left += item.items() if type(item) is dict else item
        elif type(item) not in PLAIN:
            break
    return False


class Witness:
    """Sees what some code raises or warns, and lets it pass on to the test's own expectation."""

    def __init__(self, hooks: Hooks, number: int, frame: FrameType) -> None:
        self.hooks, self.number, self.frame = hooks, number, frame
        self.check = hooks.checks[number]
        self.catching = warnings.catch_warnings(record=True)
        self.is_of_warnings = "warn" in self.check.name.lower()

    def __enter__(self) -> None:
        self.warned = self.catching.__enter__() if self.is_of_warnings else []

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        def warn_again() -> None:
            for it in self.warned:
                warnings.warn_explicit(it.message, it.category, it.filename, it.lineno)

        def replay() -> None:
            warn_again()
            if error is not None and not self.is_of_warnings:
                raise error

        if self.is_of_warnings:
            self.catching.__exit__(kind, error, trace)
            warn_again()
        for row in self.hooks.rows(self.number):
            self.hooks.judge(row, self.frame, self.check, [], replay)


class Block:
    """Stands in for the context manager of `with raises(…)`."""

    def __init__(self, hooks: Hooks, number: int, frame: FrameType, expectation: Any) -> None:
        self.rows, self.expectation = hooks.rows(number), expectation
        self.witness = Witness(hooks, number, frame)

    def __enter__(self) -> Any:
        for row in self.rows:
            row.entered += 1
        entered = self.expectation.__enter__()
        self.witness.__enter__()
        return entered

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> Any:
        self.witness.__exit__(kind, error, trace)
        is_handled = self.expectation.__exit__(kind, error, trace)
        for row in self.rows:
            row.held += bool(is_handled or error is None or self.witness.is_of_warnings)
        return is_handled
