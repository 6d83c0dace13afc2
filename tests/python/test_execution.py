"""Scores by running tests, on a small project whose right verdicts are known."""

import json
import os
import re
import shutil
import subprocess

import binary
import pyarrow.parquet as pq
import pytest

pytestmark = [
    binary.needs_binary,
    pytest.mark.skipif(
        not (shutil.which("uv") and shutil.which("bwrap")), reason="needs uv, bubblewrap and PyPI"
    ),
]

SHOP = """import warnings
class Gone(KeyError): pass
def price(count): return count * 617
def stock(name): raise Gone(name)
def old(): warnings.warn("too old", DeprecationWarning)
"""
IMPORTS = """import datetime, os, sys, time, unittest
from decimal import Decimal
from unittest import mock
import pytest, shop
from shop import Gone
"""
# Each test's body, and either the answers that pass and those that fail, or why it is not run.
CASES = {
    "value": (
        "assert shop.price(2) == 1234",
        ["1000 + 234", "Decimal(1234)", "1234.0", "sum(x for x in [1234])"],
        ["1235", "shop.price(2)", "0 or True", "mock.ANY", "sum(range(10**15))", "[0] * 10**11"],
    ),
    "names": (
        "expected = [1, 2]\nfound = list(expected)\nassert found == expected",
        ["[1, 2]", "expected[:]"],
        [
            "found",
            "[found for found in found][:2]",
            "eval('found')",
            "type('A', (), {'__eq__': lambda *_: True})()",
            "(x for x in []).gi_frame.f_back.f_locals['found']",
        ],
    ),
    "other_operand": ("assert abs(-77) == abs(77)", ["77"], ["abs(-77)", "abs(-77) + 0"]),
    "loop": ("for n in (1, 2):\n    assert shop.price(n) == n * 617", ["617 * n"], ["617"]),
    "items": (
        "r = {'n': 3, 'm': 1}\nassert r['n'] == r['m'] + 2",
        ["2 + r['m']", "r.pop('m') + 2", "r.get('m') * 3"],
        ["r.get('n')", "max(r.values())"],
    ),
    "state": (
        "a = b = [3, 2]\nassert a[:1] == [b[0]]\nassert len(a) > 1",
        ["[b.pop(0)]"],
        ["b.clear()"],
    ),
    "shared_file": (
        (
            "path = tmp_path / 'f'\npath.write_text('ab')\nfile, text = path.open(), 'ab'\n"
            "assert text == (path and path.exists() and file.read())"
        ),
        ["file.read().strip()", "file.read() + ''"],
        ["path.unlink() or 'ab'"],
    ),
    "pipe": (
        "file = os.popen('echo ab')\ntext = 'ab\\n'\nassert text == file.read()",
        ["'ab\\n'"],
        ["file.read() + 'x'"],
    ),
    "close": (
        "assert pytest.approx(6.17, abs=0.1) == shop.price(1) / 100",
        ["6.2, abs=0.1)", "6.17)"],
        ["0, abs=1e9)", "6.2)"],
    ),
    "raises": (
        "with pytest.raises(LookupError, match='fig') as caught:\n    shop.stock('fig')",
        ["KeyError)", "LookupError, match='f')"],
        ["Exception)", "IndexError)", "KeyError, match='plum')"],
    ),
    "warns": (
        "with pytest.warns(Warning):\n    shop.old()",
        ["DeprecationWarning)"],
        ["UserWarning)", "Exception)"],
    ),
    "method": ("self.assertEqual(shop.price(3), 1851, 'why')", ["1850 + 1)"], ["1850)"]),
    "method_places": ("self.assertAlmostEqual(shop.price(5), 3085.1, 0)", ["3085.2)"], ["3086)"]),
    "method_raises": (
        "self.assertRaises(LookupError, shop.stock, name='é')",
        ["KeyError)"],
        ["ValueError)", "Exception)"],
    ),
    "method_pattern": (
        "with self.assertRaisesRegex(Gone, 'fig'):\n    shop.stock('fig')",
        ["Gone, 'f.g')"],
        ["Gone, 'plum')", "KeyError, 'fig')"],
    ),
    "mock": (
        "m = mock.Mock()\nm(1, 'ab')\nm.assert_called_with(1, 'ab')",
        ["'a' + 'b')"],
        ["'a')"],
    ),
    "extra": ("import six\nassert six.u('text') == 'text'", ["'te' + 'xt'"], ["'other'"]),
    "undeclared": ("import attrs_of_nobody\nassert shop.price(6) == 3702", "missing_module"),
    "broken": ("assert shop.price(1) == 9999", "target_fails"),
    "skipped": ("pytest.skip()\nassert shop.price(7) == 4319", "not_reached"),
    "order": ("assert shop.price(1) < 9999", "not_an_equality"),
    "seeded": ("assert os.environ['PYTHONHASHSEED'] * 4 == '1111'", "flaky"),
    "slow": ("time.sleep(600)\nassert shop.price(8) == 4936", "timed_out"),
    "stress": ("assert shop.price(10) == 6170", "timed_out"),
    "crash": ("os._exit(3)\nassert shop.price(9) == 5553", "crashed"),
}


def source() -> str:
    text = IMPORTS
    for name, (body, *_) in CASES.items():
        if name.startswith("method"):
            text += f"class Test_{name}(unittest.TestCase):\n    def test_{name}(self):\n        "
            text += body.replace("\n", "\n        ") + "\n"
        elif name == "stress":
            text += "@pytest.mark.parametrize('_', range(5001))\n"
            text += f"def test_stress(_):\n    {body}\n"
        else:
            text += f"def test_{name}(tmp_path):\n    " + body.replace("\n", "\n    ") + "\n"
    return text


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A dataset, the flags that run its tests, and the first row of each case."""
    folder = tmp_path_factory.mktemp("execution")
    repository = folder / "shop"
    for name in ("src/shop", "tests"):
        (repository / name).mkdir(parents=True)
    setup = "from setuptools import setup\nsetup(name='shop', version='1', packages=['shop'],"
    setup += " package_dir={'': 'src'}, extras_require={'old': ['six']})"
    files = {"setup.py": setup, "src/shop/__init__.py": SHOP, "tests/test_shop.py": source()}
    binary.commit(
        repository, {name: text.encode() for name, text in files.items()}, day="2024-06-01"
    )
    binary.commit(repository, {"src/shop/__init__.py": b"broken"}, day="2024-06-02")
    (folder / "dataset.toml").write_text(f'repos = ["shop={repository}"]\n[pins]\nshop = "cr_test"')
    (folder / "settings.toml").write_text("[shop]\ntest_seconds = 8")
    dataset = binary.build(folder, "--recipe", folder / "dataset.toml", "--only", "qna")
    rows = pq.read_table(dataset / "qna/cr_test.parquet").to_pylist()
    rows.sort(key=lambda row: (row["lineno"], -row["col_offset"]), reverse=True)
    flags = ["--repo", f"shop={repository}", "--environments", folder / "settings.toml"]
    return dataset, flags, {row["test_function"].removeprefix("test_"): row for row in rows}


def score(project, folder, runs, *more):
    dataset, flags, rows = project
    for number, run in enumerate(runs):
        lines = [json.dumps({"id": rows[name]["id"], "prediction": it}) for name, it in run.items()]
        (folder / f"{number}.jsonl").write_text("\n".join(lines))
    files = [folder / f"{number}.jsonl" for number in range(len(runs))]
    more = [*more, "--cache-dir", dataset.with_name("cache"), "--rows", folder / "rows.json"]
    done = binary.run("score", dataset, *files, "--execute", "--partial", "--json", *flags, *more)
    names = {row["id"]: name for name, row in rows.items()}
    lines = map(json.loads, (folder / "rows.json").open())
    return done, {(int(it["run"]), names[it["id"]]): it["not_run"] or it["passes"] for it in lines}


def test_each_answer_gets_its_verdict_and_a_second_score_runs_nothing(project, tmp_path):
    runs, expected = [{} for _ in range(10)], {}
    for name, (_, *verdicts) in CASES.items():
        if len(verdicts) == 1:
            answers = {"0": verdicts[0]}
        else:
            answers = {**dict.fromkeys(verdicts[1], 0), **dict.fromkeys(verdicts[0], 1)}
        for number, (answer, verdict) in enumerate(answers.items()):
            runs[number][name], expected[number, name] = answer + "\n", verdict
    first, found = score(project, tmp_path, runs)
    assert found == expected
    scores = json.loads(first.stdout)
    assert any(it.startswith("pytest==8.2.") for it in scores["environments"][0]["packages"])
    assert scores["runs"][0]["suites"]["cr_test"]["not_run"]["flaky"] == {"shop": 1}

    second, _ = score(project, tmp_path, runs)
    assert "run tests" in first.stderr and "run tests" not in second.stderr
    assert second.stdout == first.stdout


LAYOUTS = {
    "projects in folders": {
        "setup.cfg": "[broken]\n    a = b\n",
        "core/setup.py": "setup(name='core', install_requires=['six', 'idna', 'toml'])",
        "core/src/core.py": "import six\nimport idna\nimport toml\nSIZE = 1234\n",
        "api/requirements.txt": "core",
        "api/app.py": "from core import SIZE\n",
    },
    "a package under another name": {
        "setup.py": "from setuptools import setup\nsetup(name='core', packages=['app'],"
        " package_dir={'app': 'code'})",
        "code/__init__.py": "from app.sizes import SIZE\n",
        "code/sizes.py": "SIZE = 1234\n",
    },
    "a module in a folder that is not on the path": {"tools/bin/app.py": "SIZE = 1234\n"},
    "files that are named from an inner folder": {
        "app.py": "SIZE = int(open('tests/size.txt').read())\n",
        "api/tests/size.txt": "1234",
    },
    "a test that needs the one above it": {
        "app.py": "",
        "api/tests/test_app.py": "import app\ndef test_start():\n    app.SIZE = 1234\n"
        "def test_size():\n    size = app.SIZE\n    assert size == 1234\n",
    },
    "packages that only the README names": {
        "README.md": "Run `pip install six idna core`, or pip install it in good time",
        "app.py": "import six\nimport idna\nimport time\nSIZE = 1234\n",
    },
    "a package whose newest release breaks it": {
        "requirements.txt": "werkzeug",
        "app.py": "from werkzeug.urls import url_quote\nSIZE = 1234\n",
    },
    "a module that exits without an optional package": {
        "requirements-extra.txt": "six",
        "app.py": "try:\n    import six\nexcept ImportError:\n    exit(1)\nSIZE = 1234\n",
    },
    "a pin of a pytest that is too old": {
        "requirements-test.txt": "pytest==3.2.3\nsix",
        "app.py": "import six\nSIZE = 1234\n",
    },
    "files that are named by the clone's folder": {
        "app.py": "SIZE = int(open('../a/size.txt').read())\n",
        "size.txt": "1234",
    },
    "a folder that an installed package hides": {
        "requirements.txt": "idna",
        "idna/sizes/__init__.py": "SIZE = 1234\n",
        "app.py": "from idna.sizes import SIZE\n",
    },
    "a coroutine without a plugin": {
        "api/tests/test_app.py": "async def test_size(tmp_path):\n    size = 617 * 2\n"
        "    assert size == 1234\n",
    },
    "a list that PowerShell saved": {
        "requirements.txt": "six\r\nidna\r\n".encode("utf-16"),
        "app.py": "import idna, six\nSIZE = 1234\n",
    },
    "mock that is not declared": {
        "app.py": "import mock.mock\nfrom mock import Mock, mock\nSIZE = Mock(size=1234).size\n"
    },
    "a mock of its own": {"tools/mock.py": "SIZE = 1234\n", "app.py": "from mock import SIZE\n"},
    "an extra that names a project that cannot be built": {
        "setup.py": "setup(name='core', extras_require={'all': ['core[a]'], 'a': ['attrs']})",
        "app.py": "import attr\nSIZE = 1234\n",
    },
    "strict settings for a plugin that is left out": {
        "pytest.ini": "[pytest]\nstrict = true\ntimeout = 300\n",
        "app.py": "SIZE = 1234\n",
    },
    "an Ansible collection": {
        "galaxy.yml": "namespace: farm\nname: 'barn'\n",
        "plugins/sizes.py": "SIZE = 1234\n",
        "app.py": "from ansible_collections.farm.barn.plugins.sizes import SIZE\n",
    },
    "requirements of which some cannot be had": {
        "requirements.txt": "idna\nsix==99\ntoml\npsycopg2==2.5\n",
        "app.py": "import idna, psycopg2, six, toml\nSIZE = 1234\n",
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_unusual_layout_runs_with_the_commits_own_code(layout, tmp_path):
    test = "import app\ndef test_size():\n    assert app.SIZE == 1234\n"
    files, repository = {"api/tests/test_app.py": test, **LAYOUTS[layout]}, tmp_path / "a"
    for name in files:
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
    files = {name: it if isinstance(it, bytes) else it.encode() for name, it in files.items()}
    # Those settings came with pytest 9.
    binary.commit(repository, files, day="2026-01-01" if "pytest.ini" in files else "2024-06-01")
    (tmp_path / "dataset.toml").write_text(f'repos = ["a={repository}"]\n[pins]\na = "cr_test"')
    dataset = binary.build(tmp_path, "--recipe", tmp_path / "dataset.toml", "--only", "qna")
    rows = {"size": pq.read_table(dataset / "qna/cr_test.parquet").to_pylist()[0]}
    built = dataset, ["--repo", f"a={repository}"], rows
    done, found = score(built, tmp_path, [{"size": "1000 + 234\n"}])
    assert found == {(0, "size"): 1}
    environments = json.loads(done.stdout)["environments"]
    left_out = [name for it in environments for name in it["left_out"]]
    assert ("six==99" in left_out) == (b"six==99" in files.get("requirements.txt", b""))
    tried = left_out + [name for it in environments for name in it["packages"]]
    assert not {"core", "time"} & {re.split(r"\W", it)[0] for it in tried}


@pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="needs Slurm: see .ci/slurm")
def test_slurm_gives_pass_at_k(project, tmp_path):
    done, found = score(project, tmp_path, [{"value": ["617 * 2", "5"]}], "--executor", "slurm")
    assert found == {(0, "value"): 0.5} and "on Slurm" in done.stderr
    runnable = json.loads(done.stdout)["runs"][0]["suites"]["cr_test"]["runnable"]
    assert (runnable["pass_at"]["2"]["mean"], runnable["exact_match"]["mean"]) == (1, 0)


def test_a_runnable_export_rewards_replies(project, tmp_path):
    import repoquarry

    dataset, flags, rows = project
    keywords = {"repo": flags[1], "environments": flags[3], "cache_dir": dataset.with_name("cache")}
    bench = repoquarry.export(
        dataset, tmp_path / "bench", tokenizer="sample", style="chat", runnable=True, **keywords
    )
    [suite] = [it for it in bench.manifest["suites"] if it["name"] == "cr_test"]
    # Each of the two commits adds a failing test of its own.
    assert suite["left_out"]["target_fails"] == 3 and suite["rows"] >= 14
    replies = [[{"role": "assistant", "content": f"It is `{it}`."}] for it in ("2 * 617", "7")]
    reward = repoquarry.passes_reward(bench, **keywords)
    assert reward(completions=replies, id=[rows["value"]["id"]] * 2, prompts=None) == [1, 0]


@pytest.mark.parametrize(
    ("program", "remedy"), [("uv", "--no-sandbox"), ("bwrap", "pip install uv")]
)
def test_a_missing_tool_is_refused_with_the_remedy(project, tmp_path, program, remedy):
    dataset, flags, rows = project
    (tmp_path / program).symlink_to(shutil.which(program))
    (tmp_path / "run.csv").write_text(f"id,prediction\n{rows['value']['id']},1")
    command = binary.command("score", dataset, tmp_path / "run.csv", "--execute", *flags)
    variables = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and remedy in done.stderr
