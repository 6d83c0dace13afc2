"""The package's single steps, held to what a whole build gives."""

import doctest
import json
from collections import Counter, defaultdict

import pytest
import repoquarry

FUNCTION = '''def double(x):
    """Doubles a number.

    Args:
        x: The number to double.

    Returns:
        Twice the number.
    """
    return 2 * x  # exact
'''


@pytest.fixture(scope="module")
def uncapped(sample):
    out, cache = sample.with_name("uncapped"), sample.with_name("cache")
    built = repoquarry.build(sample=True, only="qna", no_cap=True, out=out, cache_dir=cache)
    return repoquarry.open(built)


@pytest.mark.parametrize("function", [repoquarry.find_assertions, repoquarry.exact_match])
def test_the_examples_in_docstrings_hold(function):
    [test] = doctest.DocTestFinder().find(function, globs=vars(repoquarry))
    result = doctest.DocTestRunner().run(test)
    assert result.attempted and not result.failed


def test_assertions_are_the_same_however_the_file_was_saved():
    source = "# coding: latin-1\ndef test_a():\n    assert f('é') == 'è'\n"
    [row] = repoquarry.find_assertions(source)
    assert (row["prefix"] + row["target"], row["lineno"]) == (source.rstrip(), 3)
    for saved in (source.encode("latin-1"), "\ufeff" + source.replace("\n", "\r\n")):
        assert repoquarry.find_assertions(saved) == [row]


def test_a_broken_test_is_left_out_with_a_warning():
    source = "def test_a():\n    assert a == = 1\n\ndef test_b():\n    assert b == 2\n"
    with pytest.warns(repoquarry.SkippedCodeWarning, match="line 2: syntax error"):
        assert [row["target"] for row in repoquarry.find_assertions(source)] == ["2"]


def test_docstrings_are_cleaned_or_dropped_with_a_reason():
    rows = repoquarry.find_docstrings(FUNCTION * 2) + [{"code": None, "docstring": None}]
    result = repoquarry.filter_docstrings(rows)
    [kept] = result.kept
    assert (kept["code"], kept["function_name"]) == ("def double(x):\n    return 2 * x", "double")
    assert [row["reason"] for row in result.dropped] == ["duplicate", "not_google_style"]
    bounded = repoquarry.filter_docstrings(rows[:1], tokenizer="sample", max_tokens=12)
    assert repr(bounded) == "<0 docstring pairs kept, 1 too_many_tokens>"
    with pytest.raises(repoquarry.UsageError, match="max_token"):
        repoquarry.filter_docstrings(rows, max_token=12)


def test_the_cap_keeps_the_rows_that_a_build_keeps(sample, uncapped):
    kept = repoquarry.smart_cap(uncapped.suite("train"))
    expected = [row["id"] for row in repoquarry.open(sample).suite("train")]
    assert [row["id"] for row in kept] == expected
    assert len(repoquarry.smart_cap(kept, per_commit=1)) < len(kept) < len(uncapped.suite("train"))


def test_the_splits_are_those_of_a_build(uncapped):
    in_repo, cross_repo, rows = defaultdict(list), {}, Counter()
    for table in (name for name in uncapped.tables if name.startswith("commits/")):
        for commit in uncapped.table(table):
            in_repo[commit["repo_id"]].append(commit["in_repo_split"])
            cross_repo[commit["repo_id"]] = commit["cross_repo_split"]
            rows[commit["repo_id"]] += commit["n_new_assertions"]
    assert all(splits == repoquarry.split_commits(len(splits)) for splits in in_repo.values())
    roots = dict.fromkeys(["sample/ledger", "sample/ledger-fork"], "their first commit")
    assert repoquarry.split_repositories(rows, roots=roots) == cross_repo

    forks = {"roots": {"a": "root", "b": ["root"]}, "pins": {"a": "cr_test"}}
    assert repoquarry.split_repositories({"a": 1, "b": 1, "c": 1}, **forks)["b"] == "cr_test"
    with pytest.raises(repoquarry.UsageError, match="100"):
        repoquarry.split_commits(9, shares={"train": 1, "val": 1, "test": 1})


@pytest.mark.parametrize(("fixture", "column"), [("sample", "target"), ("bench", "completion")])
def test_one_rows_metrics_are_those_of_score(request, tmp_path, fixture, column):
    folder = request.getfixturevalue(fixture)
    rows = list(repoquarry.open(folder).suite("cr_test"))
    guesses = [("", "1 + ", "\ud800")[at % 3] + row[column] for at, row in enumerate(rows)]
    predictions = {row["id"]: guess for row, guess in zip(rows, guesses, strict=True)}
    repoquarry.score(folder, {"run": predictions}, rows=tmp_path / "rows.jsonl")
    lines = (tmp_path / "rows.jsonl").read_text().splitlines()
    scored = {row["id"]: row for row in map(json.loads, lines)}
    for row in rows:
        ours = repoquarry.metrics(predictions[row["id"]], row)
        assert {"run": "run", "id": row["id"], **ours} == scored[row["id"]]

    # TRL passes a list for each column.
    columns = {
        name.replace("completion", "answer"): [row[name] for row in rows] for name in rows[0]
    }
    rewards = repoquarry.exact_match_reward(completions=guesses, trainer_state=None, **columns)
    assert rewards == [scored[row["id"]]["exact_match"] for row in rows]
    assert set(rewards) == {0.0, 1.0}
