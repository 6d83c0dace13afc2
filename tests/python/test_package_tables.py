"""The package's rows, held to what pyarrow reads from the files."""

import pickle
import shutil
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import repoquarry


def test_every_table_reads_as_its_file_does(sample):
    dataset = repoquarry.open(sample)
    assert len(dataset.tables) == len(list(sample.rglob("*.parquet")))
    for name in dataset.tables:
        rows, expected = dataset.table(name), pq.read_table(sample / f"{name}.parquet")
        assert pa.table(rows).equals(expected), name
        assert (len(rows), list(rows)) == (len(expected), expected.to_pylist())


def test_the_in_repo_suites_divide_their_file(sample):
    dataset = repoquarry.open(sample)
    whole = pq.read_table(sample / "qna/cr_train.parquet").to_pylist()
    for suite, split in [("train", "train"), ("ir_val", "val"), ("ir_test", "test")]:
        expected = [row for row in whole if row["in_repo_split"] == split]
        assert list(dataset.suite(suite)) == expected != []
        assert len(dataset.suite(suite)) == len(expected)
    snapshot = pq.read_table(sample / "snapshots/qna/train.parquet")
    assert pa.table(dataset.suite("train", snapshots=True)).equals(snapshot)


def test_other_libraries_take_the_same_rows_again_and_again(sample):
    rows = repoquarry.open(sample).suite("ir_test", columns=["target", "lineno"])
    expected = list(rows)
    assert list(expected[0]) == rows.columns == ["target", "lineno"]
    assert polars.DataFrame(rows).to_dicts() == expected
    assert duckdb.sql("select * from rows").fetchall() == [tuple(it.values()) for it in expected]
    assert rows.to_datasets().to_list() == expected
    assert list(pickle.loads(pickle.dumps(rows))) == expected


def test_rows_from_before_a_rebuild_are_refused(sample, tmp_path):
    settings = {"sample": True, "out": tmp_path / "out", "cache_dir": sample.with_name("cache")}
    train = repoquarry.open(repoquarry.build(**settings)).suite("train")
    repoquarry.build(cap={"per_commit": 1}, **settings)
    # Their places in the new file would be those of evaluation rows.
    with pytest.raises(repoquarry.RunError, match="written anew"):
        list(train)


def test_a_dataset_of_the_first_release_opens():
    [file] = (Path(__file__).parents[1] / "fixtures/0.1").glob("*/qna/cr_test.parquet")
    rows = repoquarry.open(file.parents[1]).suite("cr_test")
    assert list(rows) == pq.read_table(file).to_pylist() != []


def test_what_is_absent_or_damaged_is_named(sample, tmp_path):
    dataset = repoquarry.open(sample)
    for ask, remedy in [
        (lambda: dataset.suite("test"), "it has train, ir_val"),
        (lambda: dataset.table("qna"), "it has qna/cr_train"),
        (lambda: dataset.suite("train", columns="answer"), "no column `answer`; it has repo_id"),
        (lambda: repoquarry.open(tmp_path), "name the folder that holds"),
        (lambda: repoquarry.open(tmp_path / "nowhere"), "cannot read"),
    ]:
        with pytest.raises(repoquarry.UsageError, match=remedy):
            ask()

    file = shutil.copytree(sample, tmp_path / "damaged") / "qna/cr_test.parquet"
    with file.open("r+b") as damaged:
        damaged.write(b"PAR1" + b"\xff" * 64)
    rows = repoquarry.open(tmp_path / "damaged").suite("cr_test")
    with pytest.raises(repoquarry.RunError, match="cr_test.parquet"):
        list(rows)
    with pytest.raises(pa.ArrowException, match="cr_test.parquet"):
        pa.table(rows)
