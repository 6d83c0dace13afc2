"""Runs the repoquarry binary, and makes repositories for it."""

import hashlib
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

import pytest

BINARY_VARIABLE = "REPOQUARRY"

needs_binary = pytest.mark.skipif(
    BINARY_VARIABLE not in os.environ,
    reason=f"set {BINARY_VARIABLE} to the full path of a repoquarry built with the feature embed",
)


def command(*args: str | Path) -> list[str]:
    return [os.environ[BINARY_VARIABLE], *map(str, args)]


def run(*args: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
    result = subprocess.run(command(*args), capture_output=True, text=True, check=False)
    assert result.returncode == status, result.stderr + result.stdout
    return result


def build_arguments(folder: Path, *args: str | Path) -> list[str | Path]:
    return ["build-dataset", "--out", folder / "out", "--cache-dir", folder / "cache", *args]


def build(folder: Path, *args: str | Path) -> Path:
    """Builds with the output and the cache under `folder`, and returns the output."""
    run(*build_arguments(folder, *args))
    return folder / "out"


def digests(out: Path) -> dict[str, str]:
    """The SHA-256 of each table."""
    return {
        path.relative_to(out).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in out.rglob("*.parquet")
    }


def git(repository: Path, *args: str, day: str = "2020-01-01") -> bytes:
    """Runs git with a fixed author and date, and none of the user's settings."""
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        environment[f"GIT_{role}_NAME"] = "Fixture"
        environment[f"GIT_{role}_EMAIL"] = "fixture@example.com"
        environment[f"GIT_{role}_DATE"] = f"{day}T00:00:00Z"
    return subprocess.check_output(["git", "-C", repository, *args], env=environment)


def commit(repository: Path, files: Mapping[str, bytes | None], day: str = "2020-01-01") -> None:
    """Commits the files, None for a deletion, with one new assertion so that the commit is kept."""
    tests = repository / "tests/test_steps.py"
    tests.parent.mkdir(parents=True, exist_ok=True)
    with tests.open("a") as file:
        step = file.tell()
        file.write(f"def test_step_{step}():\n    assert step({step}) == 'step {step}'\n\n\n")
    for name, content in files.items():
        if content is None:
            (repository / name).unlink()
        else:
            (repository / name).write_bytes(content)
    git(repository, "init", "--quiet", "--initial-branch=main")
    git(repository, "add", "--all")
    git(repository, "commit", "--quiet", "--message=Step", day=day)
