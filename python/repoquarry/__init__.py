"""Turns git repositories into datasets for code models, and scores models on them.

>>> built = repoquarry.build(["pallets/click", "tkem/cachetools"], only="qna", context=True)
>>> rows = pyarrow.table(repoquarry.open(built).suite("ir_test"))
>>> repoquarry.export(built, "bench", tokenizer="Qwen/Qwen2.5-Coder-1.5B")
>>> scores = repoquarry.score("bench", {"base": predictions})
"""

from . import _native
from ._build import build
from ._errors import Error, IncompleteBuildError, RunError, SkippedCodeWarning, UsageError
from ._export import export
from ._metrics import exact_match, exact_match_reward, metrics
from ._parts import (
    FilteredDocstrings,
    filter_docstrings,
    find_assertions,
    find_docstrings,
    smart_cap,
    split_commits,
    split_repositories,
)
from ._results import BuildResult, ExportResult, Scores, Verification
from ._reward import passes_reward
from ._score import score
from ._tables import Dataset, Rows, open, verify

__version__: str = _native.VERSION

__all__ = [
    "BuildResult",
    "Dataset",
    "Error",
    "ExportResult",
    "FilteredDocstrings",
    "IncompleteBuildError",
    "Rows",
    "RunError",
    "Scores",
    "SkippedCodeWarning",
    "UsageError",
    "Verification",
    "build",
    "exact_match",
    "exact_match_reward",
    "export",
    "filter_docstrings",
    "find_assertions",
    "find_docstrings",
    "metrics",
    "open",
    "passes_reward",
    "score",
    "smart_cap",
    "split_commits",
    "split_repositories",
    "verify",
]

# Tracebacks then give the names that users write.
for _exception in (Error, IncompleteBuildError, RunError, UsageError):
    _exception.__module__ = __name__
