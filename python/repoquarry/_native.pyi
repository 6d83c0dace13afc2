from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias, final

from ._arguments import StrPath
from ._console import Console
from ._testing import Testing

__all__ = [
    "VERSION",
    "Batches",
    "Table",
    "build",
    "export",
    "filter_docstrings",
    "find_assertions",
    "find_docstrings",
    "main",
    "metrics",
    "score",
    "smart_cap",
    "split_commits",
    "split_repositories",
    "tables",
    "verify",
]

_Object: TypeAlias = dict[str, Any]
_Run: TypeAlias = str | tuple[str, str] | tuple[str, list[tuple[str, list[str]]]]
_Paths: TypeAlias = tuple[StrPath | None, Sequence[StrPath], StrPath | None, StrPath | None]
_Shares: TypeAlias = Mapping[str, float] | None

VERSION: str

def main(args: Sequence[str]) -> int: ...
def build(
    console: Console, keywords: _Object, paths: _Paths, quiet: bool
) -> tuple[Path, _Object, str]: ...
def verify(console: Console, dataset: StrPath) -> tuple[_Object, str]: ...
def export(
    console: Console,
    paths: tuple[StrPath, StrPath, StrPath | None],
    tokenizer: str,
    keywords: _Object,
    testing: Testing,
    offline: bool,
    quiet: bool,
) -> tuple[_Object, str]: ...
def score(
    console: Console,
    folder: StrPath,
    runs: Sequence[_Run],
    partial: bool,
    seed: int,
    rows: StrPath | None,
    html: StrPath | None,
    testing: Testing | None,
    quiet: bool,
) -> tuple[_Object, str]: ...
def tables(folder: StrPath) -> list[tuple[str, Path, list[str]]]: ...

@final
class Table:
    def __new__(cls, path: StrPath, suite: str | None, columns: Sequence[str] | None) -> Table: ...
    @property
    def columns(self) -> list[str]: ...
    def __len__(self) -> int: ...
    def stream(self) -> object: ...
    def batches(self) -> Batches: ...

@final
class Batches:
    def __iter__(self) -> Batches: ...
    def __next__(self) -> list[_Object]: ...

def find_assertions(
    source: str | bytes, language: str
) -> tuple[list[_Object], list[tuple[int, str]]]: ...
def find_docstrings(source: str | bytes) -> list[tuple[str, int, str, str]]: ...
def filter_docstrings(
    console: Console, rows: Sequence[tuple[str, str]], tokenizer: str | None, settings: _Object
) -> list[dict[str, str] | str]: ...
def smart_cap(
    rows: Sequence[tuple[str, str, str]],
    caps: Mapping[str, int],
    seed: int,
    repo_id: str,
    commit_sha: str,
) -> list[int]: ...
def split_commits(commits: int, shares: _Shares) -> list[str]: ...
def split_repositories(
    repositories: Sequence[tuple[str, int, list[str], str | None]], shares: _Shares, seed: int
) -> dict[str, str]: ...
def metrics(prediction: str, answer: str, place: _Object) -> dict[str, float]: ...
