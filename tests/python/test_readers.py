"""A built dataset, read by datasets, pyarrow, DuckDB and Polars."""

import json
import re
import runpy
from pathlib import Path

import datasets
import duckdb
import polars
import pyarrow.parquet as pq
import pytest
from binary import build, commit, needs_binary

pytestmark = needs_binary

COMMIT = {
    "repo_id": "string",
    "cross_repo_split": "string",
    "commit_index": "int32",
    "commit_sha": "string",
    "in_repo_split": "string",
    "committed_at": "string",
}
QNA = COMMIT | {
    "test_file": "string",
    "lineno": "int32",
    "col_offset": "int32",
    "assertion_type": "string",
    "test_function": "string",
    "prefix": "large_string",
    "target": "string",
    "assertion_event_type": "string",
    "old_target": "string",
    "id": "string",
    "target_role": "string",
    "trivial": "bool",
    "verbatim": "bool",
    "copyable": "bool",
    "slot": "string",
    "suffix": "string",
    "language": "string",
}
COUNTS = COMMIT | {
    "commit_timestamp": "string",
    "n_new_assertions": "int32",
    "n_added_assertions": "int32",
    "n_modified_assertions": "int32",
}
DOCSTRINGS = {"lineno": "int32"} | dict.fromkeys(
    ["code", "docstring", "source", "docstring_indented", "repo_id", "commit_sha", "path"]
    + ["function_name", "cross_repo_split"],
    "string",
)
CROSS_REPO = ["cr_train", "cr_val", "cr_test"]
SUITES = ["train", "ir_val", "ir_test", "cr_val", "cr_test"]
# Each folder's splits and columns.
TABLES = {
    "qna": (CROSS_REPO, QNA),
    "commits": (CROSS_REPO, COUNTS | {"production_code_diff": "large_string"}),
    "snapshots/qna": (SUITES, QNA),
    "snapshots/commits": (SUITES, COUNTS),
    "docstrings": (["train", "cr_val", "cr_test"], DOCSTRINGS),
}
FILES = [(folder, split) for folder, (splits, _) in TABLES.items() for split in splits]
ANCHORED = {"difficulty": "string", "anchor_sha": "string", "anchor_index": "int32"}
# Each of pyarrow's types as Polars and DuckDB name it.
READER_TYPES = {
    "string": (polars.String, "VARCHAR"),
    "large_string": (polars.String, "VARCHAR"),
    "int32": (polars.Int32, "INTEGER"),
    "bool": (polars.Boolean, "BOOLEAN"),
}


@pytest.fixture(scope="module", params=["sample", "empty splits"])
def out(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("readers")
    if request.param == "sample":
        out = build(folder, "--sample")
    else:
        commit(folder / "alone", {})
        out = build(folder, folder / "alone", "--tokenizer", "none")
    filled = [file for file in FILES if rows(out, *file)]
    assert len(filled) == (len(FILES) if request.param == "sample" else 4)
    return out


def rows(out: Path, folder: str, split: str) -> list[dict]:
    return pq.read_table(out / folder / f"{split}.parquet").to_pylist()


def manifest_of(out: Path) -> dict:
    return json.loads((out / "manifest.json").read_text())


def assert_datasets_loads(out: Path, cache: Path) -> None:
    expected = {}
    for folder, split in FILES:
        if found := rows(out, folder, split):
            expected.setdefault(folder.replace("/", "_"), {})[split] = found
    names, suites = datasets.get_dataset_config_names(str(out)), manifest_of(out)["suites"]
    filled = [suite for suite, count in suites.items() if count]
    assert sorted(names) == sorted([*expected, *filled]) and names[0] == "train"
    for suite in filled:
        [loaded] = datasets.load_dataset(str(out), suite, cache_dir=str(cache)).values()
        assert len(loaded) == suites[suite]
    for config, splits in expected.items():
        loaded = datasets.load_dataset(str(out), config, cache_dir=str(cache))
        assert {split: loaded[split].to_list() for split in loaded} == splits


def test_datasets_loads_every_config_and_split_that_has_rows(out: Path, tmp_path: Path) -> None:
    assert_datasets_loads(out, tmp_path)


def test_datasets_sees_a_rebuild_through_its_cache(tmp_path: Path) -> None:
    seen = []
    for seed in ("1", "2"):
        out = build(tmp_path, "--sample", "--seed", seed)
        assert_datasets_loads(out, tmp_path / "datasets")
        seen.append(rows(out, "qna", "cr_train"))
    assert seen[0] != seen[1]


def test_the_card_and_manifest_give_true_counts(out: Path) -> None:
    counts = {f"{folder}/{split}.parquet": len(rows(out, folder, split)) for folder, split in FILES}
    assert {file["path"]: file["rows"] for file in manifest_of(out)["files"]} == counts
    card = (out / "README.md").read_text()
    for path, count in counts.items():
        assert (f"| {count} | `{path}` |" in card) == (count > 0)


@pytest.mark.parametrize(("folder", "split"), FILES)
def test_the_readers_agree_on_types_and_rows(out: Path, folder: str, split: str) -> None:
    path = out / folder / f"{split}.parquet"
    columns = TABLES[folder][1] | (ANCHORED if folder == "snapshots/qna" else {})
    table = pq.read_table(path)
    assert {field.name: str(field.type) for field in table.schema} == columns
    types = [READER_TYPES[columns[name]] for name in table.column_names]

    frame = polars.read_parquet(path)
    assert frame.dtypes == [in_polars for in_polars, _ in types]
    assert frame.to_dicts() == table.to_pylist()

    relation = duckdb.read_parquet(str(path))
    assert relation.types == [in_duckdb for _, in_duckdb in types]
    assert relation.fetchall() == frame.rows()


def test_the_cards_snippet_keeps_evaluation_rows_out_of_training(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    out = build(tmp_path, "--sample")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "datasets")
    blocks = re.findall(r"```python\n(.*?)```", (out / "README.md").read_text(), re.DOTALL)
    (tmp_path / "snippet.py").write_text(blocks[-1].replace("path/to/this/folder", str(out)))
    names = runpy.run_path(str(tmp_path / "snippet.py"))
    suites = manifest_of(out)["suites"]
    for suite in ("train", "ir_test", "cr_val", "cr_test"):
        assert len(names[suite]) == suites[suite] > 0
    assert set(names["pairs"]["cross_repo_split"]) == {"train"}
