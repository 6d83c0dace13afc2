//! The code that is checked after a target, and the text that an assertion spans.

use super::{rows, scan};

fn suffix(body: &str) -> Option<String> {
    let source = format!("def t():\n  {body}\n  after()\n");
    scan(&source).assertions[0].cut_suffix(&source).map(|range| source[range].to_owned())
}

#[test]
fn a_suffix_runs_to_the_end_of_the_statement_and_its_block() {
    let cases = [
        (
            "with pytest.raises(E, match='x') as e:\n    f()\n\n    g()  # c",
            Some(") as e:\n    f()\n\n    g()"),
        ),
        ("async with a, self.assertWarns(W, msg='m'): f()", Some(", msg='m'): f()")),
        ("with self.assertLogs('x'):\n    f()", Some("):\n    f()")),
        ("self.assertRaisesRegex(E, 'x', f,\n 1); g()", Some(", f,\n 1)")),
        ("if a: pytest.raises(E, f)", Some(", f)")),
        ("pytest.approx(1.5) == f()", Some(") == f()")),
        ("with a: self.assertEqual(f(), 1, 'why')", None),
        ("with a: assert f() == 1", None),
        ("caught = self.assertRaises(E)", None),
        ("assert_raises(E, f, 1)", None),
    ];
    for (body, wanted) in cases {
        assert_eq!(suffix(body).as_deref(), wanted, "{body}");
    }
}

#[test]
fn a_long_suffix_is_cut_at_a_lines_end() {
    let line = "\n    f('éé')";
    let cut = suffix(&format!("with pytest.raises(E):{}", line.repeat(500)));
    assert_eq!(cut, Some(format!("):{}", line.repeat(1998 / 12))));
}

#[test]
fn a_span_is_the_assertions_own_text() {
    let source = "é = 1; assert (a ==\n 1), 'why'\nx = m.n.assert_called_with(1, b=2).y\n";
    let spans = Vec::from_iter(scan(source).assertions.iter().map(|it| &source[it.span()]));
    assert_eq!(spans, ["assert (a ==\n 1), 'why'", "m.n.assert_called_with(1, b=2)"]);
}

#[test]
fn a_backslash_that_starts_no_escape_does_not_hide_the_closing_quote() {
    for target in
        [r##"b"\N" + f"#""##, r##"b'\u' + '#', "##, r##"bR"\U" + "#""##, r##""\N" + "#""##]
    {
        let wanted = format!("|assert|assert f() == |{}", target.trim_end_matches(", "));
        assert_eq!(
            rows(&format!("assert f() == {}, 'why'\n", target.trim_end_matches(", "))),
            [wanted]
        );
    }
}
