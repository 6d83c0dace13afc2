"""Shows progress on `sys.stderr`, which in a notebook is the cell's output."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class Console:
    """Prints lines that stay and, where that is possible, redraws one line of status."""

    def __init__(self) -> None:
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        self.redraws = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
        self._status = ""

    def line(self, text: str) -> None:
        self.clear()
        _write(text + "\n")

    def status(self, text: str) -> None:
        # A line that wraps could not be redrawn.
        text = text[: shutil.get_terminal_size().columns - 1]
        if text != self._status:
            _write("\r" + text.ljust(len(self._status)))
            self._status = text

    def clear(self) -> None:
        if self._status:
            _write("\r" + " " * len(self._status) + "\r")
            self._status = ""


@contextmanager
def showing_progress() -> Iterator[Console]:
    """A console whose line of status is cleared at the end."""
    console = Console()
    try:
        yield console
    finally:
        console.clear()


def _write(text: str) -> None:
    if sys.stderr is not None:
        sys.stderr.write(text)
        sys.stderr.flush()
