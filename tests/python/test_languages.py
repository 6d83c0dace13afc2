"""The rows of generated histories equal those that each language's own parser finds."""

import json
import os
import random
import re

import binary
import oracle_languages
import pyarrow.dataset
import pytest

pytestmark = [
    binary.needs_binary,
    pytest.mark.skipif(oracle_languages.RUST_VARIABLE not in os.environ, reason="see .ci/run"),
]

SCRIPT = (
    "describe('all', () => {\nTESTS});\n",
    "  it('tN', () => {\nBODY  });\n",
    ["expect(A).toBe(B);", "expect(A).not.toEqual(B)", "A.should.equal(B);", "t.is(B, A, 'm');"],
    ["N", "'é)N'", "`a${N}`", "{ a: [N] }", "g(N, /[)]/)"],
)
# Each language's file, test, assertions and values.
LANGUAGES = {
    "test/a.test.js": SCRIPT,
    "src/a.spec.ts": (*SCRIPT[:3], [*SCRIPT[3], "new Map<A1, B1>(N)", "[N] as const"]),
    "src/test/java/ATest.java": (
        "class ATest {\nTESTS}\n",
        "  @Test void tN() {\nBODY  }\n",
        [
            'assertEquals("m", B, A);',
            "assertEquals(A, B);",
            "assertThat(A).isEqualTo(B);",
            "assertThat(A, is(B));",
        ],
        ["N", '"é)N"', "-N", "new P<C, D>(N)", "g(N, ')')"],
    ),
    "a_test.go": (
        "package a\nTESTS",
        "func TestN(t *testing.T) {\nBODY}\n",
        [
            "assert.Equal(t, B, A)",
            'require.Len(t, A, B, "m")',
            'if A != B {\n\t\tt.Error("m")\n\t}',
            "if !reflect.DeepEqual(B, A) { t.Fail() }",
        ],
        ["N", '"é)N"', "`)N`", "g(N, ')')", "([]int{N})[0]"],
    ),
    "src/lib.rs": (
        "fn f(a: u8) { assert_eq!(a, 0); }\n#[cfg(test)]\nmod tests {\nTESTS}\n",
        "  #[test]\n  fn tN() {\nBODY  }\n",
        ["assert_eq!(A, B);", 'assert_ne!(B, A, "m");', "assert!(A == B);"],
        ["N", '"é)N"', 'r#")N"#', "g::<C, D>(N)", "g(|a, b| N, ')')"],
    ),
}


@pytest.mark.parametrize("path", LANGUAGES)
def test_each_commit_gives_the_assertions_that_it_adds(path, tmp_path):
    file, test, forms, values = LANGUAGES[path]
    chance, numbers, tests = random.Random(1), iter(range(1000, 9999)), {}
    repository, versions = tmp_path / "repository", tmp_path / "versions"

    def assertion():
        value = chance.choice(values).replace("N", str(next(numbers)))
        operands = {"A": f"f({next(numbers)})", "B": value}
        return "    " + re.sub(r"\b[AB]\b", lambda it: operands[it[0]], chance.choice(forms)) + "\n"

    for version in range(12):
        for _ in range(3):
            tests.setdefault(chance.randrange(9), []).append(assertion())
        # Tests move, and are laid out anew.
        order = chance.sample(sorted(tests), len(tests))
        text = "".join(
            test.replace("N", str(it)).replace("BODY", "".join(tests[it])) for it in order
        )
        text = text.replace(", f(", ", /* ) */\n      f(") if version % 3 == 2 else text
        for copy in (repository / path, versions / str(version) / path):
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(file.replace("TESTS", text), encoding="utf-8")
        binary.commit(repository, {})

    found = oracle_languages.targets(versions, [f"{it}/{path}" for it in range(12)])
    expected, seen = set(), set()
    for version, place, target in sorted((int(it[0].split("/")[0]), *it[1:]) for it in found):
        if target not in seen:
            seen.add(target)
            expected.add((version, place, target))
    flags = ["--languages", "all", "--only", "qna,snapshots", "--no-cap", "--context"]
    dataset = binary.build(tmp_path, repository, *flags)
    rows = pyarrow.dataset.dataset(dataset / "qna").to_table().to_pylist()
    rows = [row for row in rows if row["language"] != "python"]
    assert {(it["commit_index"], len(it["prefix"]), it["target"]) for it in rows} == expected
    assert len(expected) == 36
    binary.run("verify", dataset)

    for style in (["chat"], ["fim", "--fim-template", "{prefix}|{suffix}"], ["completion"]):
        bench = tmp_path / style[0]
        binary.run("export", dataset, bench, "--tokenizer", "sample", "--style", *style)
        asked = pyarrow.dataset.dataset(bench / "ir_test.parquet").to_table().to_pylist()
        lines = [json.dumps({"id": it["id"], "prediction": it["completion"]}) for it in asked]
        (tmp_path / "run.jsonl").write_text("\n".join(lines))
        scores = json.loads(binary.run("score", bench, tmp_path / "run.jsonl", "--json").stdout)
        by_language = scores["runs"][0]["suites"]["ir_test"]["by_language"]
        assert [it["exact_match"] for it in by_language.values()] == [1, 1]
