"""Checks the vectors of `build-dataset --embed` against transformers, run on files from git."""

import argparse
import functools
import importlib.util
import inspect
import json
import os
import shutil
import signal
import subprocess
import time
import tomllib
from pathlib import Path
from typing import NamedTuple

import datasets
import duckdb
import numpy as np
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from binary import build, build_arguments, command, commit, digests, git, needs_binary, run
from embedding_reference import MINILM, Reference, cosine, download, tiny_qwen3

pytestmark = needs_binary

DIFF, STATE = "diff_embedding", "repo_state_embedding"
SOURCE = inspect.getsource(argparse).encode()
# Enough text for several batches, with one file of several windows.
MODULES = {f"m{n}.py": SOURCE[n * 3000 : (n + 1) * 3000] for n in range(20)}
HISTORY = [
    MODULES | {"long.py": SOURCE[60_000:72_000], "README.md": SOURCE[:500]},
    {"copy.py": MODULES["m1.py"], "empty.py": b"", "short.py": b"x\n"},
    {},
    {"latin.py": b"# coding: latin-1\r\n" + b"name = 'd\xe9j\xe0 vu'\r\n" * 20},
    dict.fromkeys(list(MODULES)[4:]) | {"m0.py": b"\xef\xbb\xbf" + SOURCE[80_000:81_000]},
]


class Built(NamedTuple):
    model: str | Path
    model_folder: Path
    out: Path


def sources(repository: Path, model: str | Path | None) -> list[str | Path]:
    embed = ["--embed-model", model] if model else []
    return [f"fixture={repository}", "--tokenizer", "none", *embed]


@pytest.fixture(scope="module")
def repository(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("repository")
    (folder / "link.py").symlink_to("a target that is long enough to have a window of its own.py")
    for files in HISTORY:
        commit(folder, files)
    return folder


@pytest.fixture(scope="module")
def minilm(repository: Path, tmp_path_factory: pytest.TempPathFactory) -> Built:
    out = build(tmp_path_factory.mktemp("minilm"), *sources(repository, MINILM))
    return Built(MINILM, download(), out)


@pytest.fixture(scope="module")
def qwen3(repository: Path, tmp_path_factory: pytest.TempPathFactory) -> Built:
    model = tiny_qwen3(tmp_path_factory.mktemp("model"), prefixed=False)
    return Built(model, model, build(tmp_path_factory.mktemp("qwen3"), *sources(repository, model)))


@pytest.fixture(params=["minilm", "qwen3"])
def built(request: pytest.FixtureRequest) -> Built:
    return request.getfixturevalue(request.param)


def python_files(repository: Path, sha: str) -> list[str]:
    listing = git(repository, "ls-tree", "-rz", sha).split(b"\0")
    files = [line for line in listing if line.startswith(b"100") and line.endswith(b".py")]
    blobs = [git(repository, "cat-file", "blob", line.split()[2].decode()) for line in files]
    return [importlib.util.decode_source(blob) for blob in blobs]


def cosines(rows: list[dict], repository: Path, model_folder: Path) -> dict[str, list[float]]:
    """Checks each vector against the reference, and returns the cosines of the non-zero ones."""
    reference = Reference(model_folder)
    reference.file = functools.cache(reference.file)
    found = {DIFF: [], STATE: []}
    for row in rows:
        diff = reference.diff(row["production_code_diff"])
        state = reference.repository(python_files(repository, row["commit_sha"]))
        for column, expected in ((DIFF, diff), (STATE, state)):
            # Compare values, to float16's precision: a cosine would miss a wrong scale.
            np.testing.assert_allclose(row[column], expected, 1e-3, 1e-4 * np.abs(expected).max())
            if expected.any():
                found[column].append(cosine(row[column], expected))
    return found


def results(folder: Path) -> set[tuple[Path, int]]:
    """Each result in the cache, with the time it was written."""
    return {(path, path.stat().st_mtime_ns) for path in folder.glob("cache/*/results/*/*")}


def test_both_columns_agree_with_transformers(built: Built, repository: Path) -> None:
    rows = pq.read_table(built.out / "commits/cr_train.parquet").to_pylist()
    found = cosines(rows, repository, built.model_folder)
    # One commit changes only a test, so its diff is empty.
    assert (len(found[DIFF]), len(found[STATE])) == (len(HISTORY) - 1, len(HISTORY))
    assert min(found[DIFF] + found[STATE]) >= 0.999


def test_paper_rules_read_and_pool_files_as_the_authors_do(qwen3: Built, tmp_path: Path) -> None:
    odd = {"short.py": b"x\n", "empty.py": b"", "odd.py": b"name = 'd\xe9j\xe0 vu'\r\n" * 20}
    commit(tmp_path / "odd", odd)
    out = build(tmp_path, *sources(tmp_path / "odd", qwen3.model), "--rules", "paper")
    (row,) = pq.read_table(out / "commits/cr_train.parquet").to_pylist()

    reference = Reference(qwen3.model_folder)
    paths = [path for path in (tmp_path / "odd").rglob("*.py") if path.stat().st_size]
    files = [reference.file(path.read_text("utf-8", errors="ignore")) for path in paths]
    assert any(vector is None for vector in files)
    files = [np.zeros(reference.width) if vector is None else vector for vector in files]
    state = np.concatenate([np.mean(files, axis=0), np.max(files, axis=0)])
    np.testing.assert_allclose(row[STATE], state / np.linalg.norm(state), 1e-3, 1e-4)


def test_the_readers_see_float16_lists_of_twice_the_width(built: Built, tmp_path: Path) -> None:
    width = json.loads((built.model_folder / "config.json").read_text())["hidden_size"]
    path = built.out / "commits/cr_train.parquet"
    table = pq.read_table(path)
    loaded = datasets.load_dataset(str(built.out), "commits", cache_dir=str(tmp_path))["cr_train"]
    for column in (DIFF, STATE):
        assert table[column].type.value_type == pa.float16()
        vectors = table[column].to_pylist()
        assert {len(vector) for vector in vectors} == {2 * width}
        assert list(loaded[column]) == vectors
        assert polars.read_parquet(path)[column].to_list() == vectors
        selected = duckdb.read_parquet(str(path)).select(column).fetchall()
        assert [list(vector) for (vector,) in selected] == vectors


def test_snapshots_have_only_the_state(built: Built) -> None:
    commits = pq.read_table(built.out / "commits/cr_train.parquet").to_pylist()
    tables = [pq.read_table(path) for path in built.out.glob("snapshots/commits/*.parquet")]
    assert all(STATE in table.column_names and DIFF not in table.column_names for table in tables)
    found = {row["commit_index"]: row[STATE] for table in tables for row in table.to_pylist()}
    assert found == {index: commits[index][STATE] for index in (2, 3, 4)}


def test_verify_passes(built: Built) -> None:
    run("verify", built.out)


def test_the_lock_pins_the_revision(minilm: Built) -> None:
    locked = tomllib.loads((minilm.out / "dataset.lock").read_text())["embedding_model"]
    # The hub's cache names a model's folder after its commit.
    assert (locked["name"], locked["commit"]) == (MINILM, minilm.model_folder.name)


def test_a_new_commit_embeds_only_its_new_files(
    qwen3: Built, repository: Path, tmp_path: Path
) -> None:
    copy = shutil.copytree(repository, tmp_path / "copy", symlinks=True)
    build(tmp_path, *sources(copy, qwen3.model))
    written = []
    # Text from earlier in the history, then three unseen files.
    for files in (MODULES, {f"new{n}.py": SOURCE[n + 7 : 900] for n in range(3)}):
        before = results(tmp_path)
        commit(copy, files)
        out = build(tmp_path, *sources(copy, qwen3.model))
        assert before <= results(tmp_path)
        written.append(len(results(tmp_path) - before))
    assert written[0] < len(MODULES) and written[1] == written[0] + 3
    assert digests(out) == digests(build(tmp_path / "cold", *sources(copy, qwen3.model)))


def test_a_killed_build_keeps_its_vectors_and_resumes(
    minilm: Built, repository: Path, tmp_path: Path
) -> None:
    build(tmp_path, *sources(repository, None))
    mined = len(results(tmp_path))
    arguments = build_arguments(tmp_path, *sources(repository, MINILM), "--jobs", "1")
    with subprocess.Popen(command(*arguments)) as process:
        while len(results(tmp_path)) < mined + 5 and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    kept = results(tmp_path)
    assert digests(build(tmp_path, *sources(repository, MINILM))) == digests(minilm.out)
    assert kept < results(tmp_path)


@pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="needs Slurm: see .ci/slurm")
def test_slurm_gives_the_same_bytes(built: Built, repository: Path, tmp_path: Path) -> None:
    out = build(tmp_path, *sources(repository, built.model), "--executor", "slurm")
    assert list(tmp_path.glob("cache/*/slurm/*/plan.json"))
    assert digests(out) == digests(built.out)


@pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="needs Slurm: see .ci/slurm")
def test_only_the_nodes_load_the_model(qwen3: Built, repository: Path, tmp_path: Path) -> None:
    model = shutil.copytree(qwen3.model_folder, tmp_path / "cut-short")
    os.truncate(model / "model.safetensors", 5000)
    arguments = build_arguments(tmp_path, *sources(repository, model), "--executor", "slurm")
    assert "model.safetensors is not usable" in run(*arguments, status=1).stderr
    [on_node] = tmp_path.glob("cache/*/slurm/*/failure-0.json")
    assert "model.safetensors is not usable" in on_node.read_text()


@pytest.mark.parametrize("fault", ["not downloaded", "cut short"])
def test_an_unavailable_model_is_said_first_and_the_rest_is_built(
    fault: str, qwen3: Built, repository: Path, tmp_path: Path
) -> None:
    model = "example/absent-model"
    if fault == "cut short":
        model = shutil.copytree(qwen3.model_folder, tmp_path / "absent-model")
        os.truncate(model / "model.safetensors", 5000)
    log = run(*build_arguments(tmp_path, *sources(repository, model), "--offline"), status=1).stderr
    assert log.index("absent-model") < log.index("--embed-model") < log.index("mine:")
    assert "embedding model" in (tmp_path / "out/README.md").read_text()
    plain = build(tmp_path / "plain", *sources(repository, None))
    assert digests(tmp_path / "out") == digests(plain)
