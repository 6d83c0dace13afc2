"""Builds generated histories, and compares the tables with what CPython's `ast` and git give."""

import pyarrow.parquet as pq
import pytest
from binary import build, needs_binary
from oracle_history import History
from oracle_tables import Oracle

pytestmark = needs_binary

REPO_ID = "oracle/generated"


@pytest.fixture(scope="module", params=[1, 2, 3], ids="seed{}".format)
def history(request, tmp_path_factory):
    generated = History(tmp_path_factory.mktemp("history") / "repository", seed=request.param)
    generated.generate(commits=80)
    return generated


@pytest.fixture(scope="module", params=["strict", "paper"])
def rules(request):
    return request.param


@pytest.fixture(scope="module")
def built(history, rules, tmp_path_factory):
    source = f"{REPO_ID}={history.repository}"
    flags = ["--only", "qna", "--no-cap", "--rules", rules]
    return build(tmp_path_factory.mktemp("build"), *flags, source)


@pytest.fixture(scope="module")
def expected(history, rules):
    qna, commits = Oracle(history.repository, rules).tables(REPO_ID)
    return {"qna": qna, "commits": commits}


@pytest.mark.parametrize("table", ["qna", "commits"])
def test_the_table_equals_the_oracle(built, expected, table):
    wanted = expected[table]
    found = pq.read_table(built / table / "cr_train.parquet", columns=list(wanted[0])).to_pylist()
    # Row by row, so that a failure shows the first difference and not two whole tables.
    for found_row, wanted_row in zip(found, wanted, strict=False):
        assert found_row == wanted_row
    assert len(found) == len(wanted)


def test_the_history_is_varied_enough_to_show_a_fault(history, expected):
    assert {"merge_branch", "revert", "rename_file", "move_function"} <= set(history.changes_made)
    assert {"rename_function", "reformat_file"} <= set(history.changes_made)
    rows, commits = expected["qna"], expected["commits"]
    assert {row["in_repo_split"] for row in rows} == {"train", "val", "test"}
    assert {row["assertion_event_type"] for row in rows} == {"added", "modified"}
    assert len({row["assertion_type"] for row in rows}) >= 8
    assert any("\nrename from " in commit["production_code_diff"] for commit in commits)
