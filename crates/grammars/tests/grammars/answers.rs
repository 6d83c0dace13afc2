//! Answers are compared as syntax.

use repoquarry_language::{Answer, Part};

use crate::language;

#[test]
fn only_the_syntax_of_an_answer_counts() {
    for (name, target, right, wrong) in [
        (
            "javascript",
            "{ a: 'x', b: [1_000] }",
            "({\n \"b\": [1000,], // why\n a: `x`,\n}), 'why');",
            "{ a: 'x', b: [1000] }.a);",
        ),
        ("java", "\"a\"", "(\"a\"), f());", "'a', f());"),
        (
            "java",
            "new Pair<A, B>()",
            "new Pair< A,B >(), f());<|endoftext|>",
            "new Pair<A, C>(), f());",
        ),
        ("go", "Point{X: 1, Y: `a\\`}", "Point{Y: \"a\\\\\", X: 1}, got)", "Point{X: 1}, got)"),
        ("rust", "(1,)", "(1, ));", "(1));"),
        ("rust", "[1, 2]", "[1, 2]</s>", "[2, 1]);"),
    ] {
        let answer = |text| Answer { place: Part::Value.into(), text };
        let matches = |text| language(name).matches(answer(text), answer(target));
        assert_eq!([right, wrong].map(matches), [true, false], "{target}");
    }
}

#[test]
fn a_reply_that_says_the_assertion_again_gives_what_fills_the_gap() {
    for (name, prefix, reply) in [
        (
            "javascript",
            "it('a', () => {\n  expect(f('a')).toBe(",
            "expect(g()).toBe(1);\nexpect(f(\"a\")).toBe(42);",
        ),
        ("java", "void a() {\n  assertEquals(", "assertEquals(42, f());"),
        (
            "go",
            "func TestA() {\n\tif got := f(); got != ",
            "if got := f(); got != 42 {\n\tt.Fail()\n}",
        ),
        ("go", "func TestA() {\n\tif f() != ", "if f() != 42 {\n\tt.Fail()\n}"),
        ("rust", "fn a() {\n    assert_eq!(f(), ", "assert_eq!(f(), 42);"),
    ] {
        let language = language(name);
        let lead = language.lead("", prefix).map(|it| language.lead_digest(it));
        assert!(lead.is_some() && language.opens_with_assertion(reply), "{reply}");
        assert_eq!(
            language.answer_in(reply, language.recover("", prefix, "").place, lead).unwrap(),
            "42"
        );
    }
}
