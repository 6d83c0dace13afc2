"""The package's build, verify, export and score, held to the binary's."""

import datetime
import inspect
import json
import os
import pickle
import re
import shutil
import subprocess
import sys

import binary
import numpy
import pandas
import pytest
import repoquarry

pytestmark = binary.needs_binary


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def keywords(function):
    return {name.rstrip("_") for name in inspect.signature(function).parameters}


def flags_of(command):
    names = re.findall(
        r"^ +(?:-\w, )?--([\w-]+)", binary.run(command, "--help").stdout, re.MULTILINE
    )
    return {name.replace("-", "_") for name in names} - {"help"}


def test_every_setting_has_a_keyword(tmp_path):
    (tmp_path / "dataset.toml").write_text("nonsense = 1")
    message = binary.run("build-dataset", status=2).stderr
    keys = set(re.findall(r"`(\w+)`", message.partition("expected")[2]))
    assert {"snapshot_cap", "slurm"} <= keys

    def own_flags(command):
        """Slurm's are all in the keyword `slurm`."""
        return {flag for flag in flags_of(command) if not flag.startswith(("slurm", "sbatch"))}

    # The tables go in `repos` and `imports`, and a result always has its timings.
    elsewhere = {"repo", "import", "version", "timings", "dry_run"}
    assert (keys | own_flags("build-dataset")) - keywords(repoquarry.build) == elsewhere
    assert own_flags("export") <= keywords(repoquarry.export)
    assert own_flags("score") - keywords(repoquarry.score) == {"json"}


def test_keywords_give_the_bytes_of_a_recipe(tmp_path):
    repository = tmp_path / "mine"
    binary.commit(repository, {"step.py": b"def step(n):\n    return n\n"})
    (tmp_path / "recipe.toml").write_text(
        """
        sample = true
        tokenizer = "sample"
        context = true
        seed = 7
        until = 2030-01-01
        cap.per_commit = 2
        docstrings.numpy_style = true
        cross_repo_shares = { train = 60, val = 20, test = 20 }
        repo = [{ source = "mine", id = "me/mine", split = "cr_test" }]
        """
    )
    expected = contents(binary.build(tmp_path, "--recipe", "recipe.toml"))
    built = repoquarry.build(
        [{"source": repository, "id": "me/mine", "split": "cr_test"}],
        sample=True,
        tokenizer="sample",
        context=True,
        seed=7,
        until=datetime.date(2030, 1, 1),
        cap={"per_commit": 2},
        docstrings={"numpy_style": True},
        cross_repo_shares={"train": 60, "val": 20, "test": 20},
        cache_dir=tmp_path / "other cache",
    )
    assert built.path == tmp_path / "dataset"
    # A recipe keeps its lock file beside it.
    shutil.move(built.path / "dataset.lock", "other.lock")
    assert contents(built.path) == {k: v for k, v in expected.items() if k.name != "dataset.lock"}
    assert built.manifest == json.loads((built.path / "manifest.json").read_text())
    assert "Findings" in repr(built) and built.findings and built.timings["mine"] > 0


def test_keywords_win_over_the_recipe_and_leave_the_rest(tmp_path):
    recipe = (
        "sample = true\ncontext = true\nuntil = 2030-01-01\ncap = {per_file = 1, per_commit = 2}"
    )
    (tmp_path / "dataset.toml").write_text(recipe)
    built = repoquarry.build(only="qna", cache_dir="cache", context=False, cap={"per_commit": 3})
    cap = built.manifest["settings"]["cap"]
    assert (cap["per_file"], cap["per_commit"]) == (1, 3)
    assert "context/definitions" not in repoquarry.open(built).tables


def test_false_turns_off_what_the_recipe_turns_on(tmp_path):
    binary.commit(tmp_path / "mine", {})
    recipe = 'sample = true\nrepos = "mine"\nembedding = {enabled = true, model = "no/model"}'
    (tmp_path / "dataset.toml").write_text(recipe)
    built = repoquarry.build(sample=False, embed=False, only="qna", cache_dir="c", offline=True)
    assert [repository["id"] for repository in built.manifest["repositories"]] == ["mine"]


def test_values_from_numpy_and_pandas_are_read_by_name():
    cap = pandas.Series({"per_commit": 3})
    built = repoquarry.build(sample=1, context=numpy.True_, cap=cap, quiet=0, cache_dir="cache")
    assert built.manifest["settings"]["cap"]["per_commit"] == 3
    assert "context/definitions" in repoquarry.open(built).tables


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"cap": {"per_comit": 2}}, "per_comit"),
        ({"cap": {"per_commit": "two"}}, "cap.per_commit"),
        ({"limits": {"file_bytes": 0}}, "limits.file_bytes"),
        ({"only": ["qna", "answers"]}, "docstrings and snapshots"),
        ({"only": []}, "docstrings and snapshots"),
        ({"repos": []}, "`repos` is empty"),
        ({"jobs": 0}, "1 to 1024"),
        ({"until": "yesterday"}, "2024-12-31"),
        ({"pins": {"a/b": object()}}, "object"),
    ],
)
def test_a_wrong_setting_is_named_and_the_recipe_is_not_blamed(tmp_path, settings, named):
    (tmp_path / "dataset.toml").write_text("sample = true")
    with pytest.raises(repoquarry.UsageError, match=named) as raised:
        repoquarry.build(cache_dir="cache", **settings)
    assert "dataset.toml:" not in str(raised.value) and "Usage:" not in str(raised.value)
    assert not (tmp_path / "dataset").exists()


def test_an_exception_has_the_message_of_the_command(tmp_path):
    with pytest.raises(repoquarry.UsageError) as raised:
        repoquarry.verify(tmp_path)
    assert binary.run("verify", tmp_path, status=2).stderr == f"error: {raised.value}\n"


def test_a_failed_source_raises_after_the_rest_is_built():
    request = {"sample": True, "only": "qna", "offline": True, "cache_dir": "cache"}
    with pytest.raises(repoquarry.IncompleteBuildError, match="^nobody/nothing: ") as raised:
        repoquarry.build("nobody/nothing", **request)
    error = pickle.loads(pickle.dumps(raised.value))
    assert len(repoquarry.open(error.result).suite("train")) > 0
    allowed = repoquarry.build("nobody/nothing", allow_failures=True, **request)
    assert allowed.failures == error.result.failures


def test_verify_reports_damage_without_raising(sample, tmp_path):
    sound = repoquarry.verify(sample)
    assert sound and sound.json == json.loads(binary.run("verify", sample, "--json").stdout)
    shutil.copytree(sample, "damaged")
    (tmp_path / "damaged/qna/cr_val.parquet").write_bytes(b"PAR1")
    damaged = repoquarry.verify("damaged")
    assert not damaged and "cr_val.parquet" in repr(damaged)


def test_export_gives_the_bytes_of_the_command(sample, tmp_path):
    flags = "--tokenizer sample --prompt-tokens 90 --context-tokens 40 --hard --from snapshots"
    binary.run("export", sample, "expected", *flags.split())
    settings = {"prompt_tokens": 90, "context_tokens": 40, "hard": True, "from_": "snapshots"}
    exported = repoquarry.export(sample, "-bench", tokenizer="sample", **settings)
    assert contents(exported.path) == contents(tmp_path / "expected")


def test_a_mapping_scores_as_its_file_does(bench, tmp_path):
    rows = list(repoquarry.open(bench).suite("cr_test"))
    predictions = {row["id"]: row["completion"] for row in rows}
    predictions |= {rows[0]["id"]: None, rows[1]["id"]: "nonsense"}
    lines = (json.dumps({"id": id_, "prediction": text}) for id_, text in predictions.items())
    (tmp_path / "base.jsonl").write_text("\n".join(lines))

    scores = repoquarry.score(bench, {"base": predictions}, html="page.html")
    assert scores["base"]["cr_test"]["exact_match"]["mean"] == (len(rows) - 2) / len(rows)
    assert scores.json == json.loads(binary.run("score", bench, "base.jsonl", "--json").stdout)
    assert repr(scores) == binary.run("score", bench, "base.jsonl").stdout.rstrip()
    assert list(scores.baselines) == ["commonest_target", "target_above"]
    assert (tmp_path / "page.html").is_file()
    for runs in ("base.jsonl", [tmp_path / "base.jsonl"], {"base": tmp_path / "base.jsonl"}):
        assert repoquarry.score(bench, runs).json == scores.json

    for runs, remedy in [
        (predictions, "need a name"),
        ({"base": {"7": "x"}}, "ids look like"),
        ({"base": {rows[0]["id"]: [7]}}, "of the type int"),
    ]:
        with pytest.raises(repoquarry.UsageError, match=remedy):
            repoquarry.score(bench, runs)


def test_the_installed_command_gives_the_binarys_output_and_status(sample):
    for arguments, status in [(["stats", sample], 0), (["verify", "nowhere"], 2)]:
        command = [os.path.join(os.path.dirname(sys.executable), "repoquarry"), *arguments]
        ours = subprocess.run(command, capture_output=True, text=True, check=False)
        theirs = binary.run(*arguments, status=status)
        assert (ours.returncode, ours.stdout, ours.stderr) == (status, theirs.stdout, theirs.stderr)


@pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="needs Slurm: see .ci/slurm")
def test_slurms_nodes_find_the_package(sample, tmp_path):
    settings = {"context": True, "keep_rejected": True, "executor": "slurm", "slurm": {"cpus": 1}}
    built = repoquarry.build(sample=True, cache_dir="cache", **settings)
    assert list(tmp_path.glob("cache/*/slurm/*/plan.json"))
    assert binary.digests(built.path) == binary.digests(sample)
