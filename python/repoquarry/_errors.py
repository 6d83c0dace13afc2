"""The exceptions and the warning. Their messages are those of the command line."""

from __future__ import annotations

from ._results import BuildResult


class Error(Exception):
    """The base of every exception of repoquarry."""


class UsageError(Error, ValueError):
    """The request is at fault: a setting, a recipe, a path or a file of predictions."""


class RunError(Error):
    """The data or the machine is at fault, as with a damaged table or a full disk."""


class IncompleteBuildError(RunError):
    """A source, the tokenizer or the model failed. `result` describes whatever was built."""

    def __init__(self, message: str, result: BuildResult) -> None:
        # Both go in `args`, so that the exception can be sent between processes.
        super().__init__(message, result)
        self.result = result

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"IncompleteBuildError({str(self)!r})"


class SkippedCodeWarning(UserWarning):
    """A definition could not be parsed, so its assertions were left out."""
