//! Valid Python that tree-sitter's grammar lacks.

use super::{rows, scan};

#[test]
fn a_line_that_needs_rewriting_keeps_the_rows_of_its_function() {
    let lines = "def g() -> b[1:]: pass ¦ a: b[c].d[:, 1] = 1 ¦ return *(1, 2), 3 ¦ a = *-b, *'c' ¦ \
        *[a], b = c ¦ for *(a, b), c in *[1], 2: pass ¦ a[*(1, 2)] ¦ f'{y:=}' ¦ \
        f'{(a:=1)} {b:=+9,.2f}' ¦ type X[T = int] = int ¦ class A[T: b = c, *D = *e]: pass ¦ \
        if a: exec b.c() in d ¦ asyncio.async(a, await=1) ¦ from a import async ¦ if a: \\\n\n  b ¦ \\\nb";
    for line in lines.split(" ¦ ") {
        assert_eq!(
            rows(&format!("def t():\n {line}\n assert y")),
            ["t|assert|assert |y"],
            "{line}"
        );
    }
}

#[test]
fn assertions_on_a_rewritten_line_keep_their_positions_and_text() {
    for (line, column, target) in [
        ("assert a == f'{y:=^9}'", 0, "f'{y:=^9}'"),
        ("é: b[1:] = c[0].assert_x(d[0], *[e[1]])", 12, "*[e[1]])"),
        ("a = *[b[0]], *(pytest.approx(c[*(1, 2)]),)", 15, "c[*(1, 2)])"),
        ("assert a == b.async(c)", 0, "b.async(c)"),
    ] {
        let found = &scan(line).assertions[0];
        assert_eq!((found.column, found.target()), (column, target), "{line}");
        assert!(line[found.target_start()..].starts_with(target), "{line}");
    }
}

#[test]
fn rewriting_does_not_hide_a_real_error() {
    for line in ["a: b[1:] = = 1", "return *(1, 2) 3", "def g[T = ](): pass", "exec a b", "async a"]
    {
        let found = scan(&format!("def t():\n {line}\n assert y"));
        assert_eq!((found.assertions.len(), found.problems.len()), (0, 1), "{line}");
    }
}
