use repoquarry_language::Role;

use super::scan;
use crate::lexemes::Lexer;
use crate::reading::is_literal;
use crate::recover;

/// The assertion type, the code with `|` before its target, and the role.
const CASES: &[(&str, &str, &str)] = &[
    ("assert", "assert f(x) == |3", "expected"),
    ("assert", "assert 3 == |4", "expected"),
    ("assert", "assert 3 == |f(x)", "actual"),
    ("assert", "assert None is not |x", "actual"),
    ("assert", "assert f(a < b) < 3 <= |x", "actual"),
    ("assert", "assert 1 < x <= |y", "expected"),
    ("assert", "assert 1 << 2 == |y", "expected"),
    ("assert", "assert (  # assert it's in\n    [1,\n 2]\n    == |x", "actual"),
    ("assert", "assert '''\nassert a\n''' \\\n  == |x", "actual"),
    ("assert", "assert 'assert' not in |x", "container"),
    ("assert", "assert f'{a['b']}' in |x", "container"),
    ("assert", "assert 1L <> |x", "actual"),
    ("assert", "assert |x in y or z", "condition"),
    ("assert", "if a == b: assert (\n|x", "condition"),
    ("self.assertEqual", "self.assertEqual(f(1, 2), |3)", "expected"),
    ("self.assertEqual", "self.assertEqual(\n  'assertEqual(',  # a, b\n  |f(x))", "actual"),
    ("self.assertEqual", "self.assertEqual(3, msg='a', second=|x)", "actual"),
    ("self.assertEqual", "self.assertEqual(3, |(1, 2))", "expected"),
    ("self.assertLogs", "with self.assertLogs(|'name')", "condition"),
    ("self.assertIsNone", "self.assertIsNone(|x)", "condition"),
    ("self.assertNotIn", "self.assertNotIn(1, |x)", "container"),
    ("self.assertRaisesRegex", "self.assertRaisesRegex(|E, 'a')", "exception"),
    ("pytest.warns", "with pytest.warns(|W)", "exception"),
    ("pytest.approx", "assert x == pytest.approx(|y)", "expected"),
    ("assert_*", "assert_raises(|E)", "exception"),
    ("assert_*", "assert_raises(E, |f)", "expected"),
    ("assert_*", "assert_valid(|frame)", "condition"),
    ("assert_*", "mock.assert_called_with(|x)", "expected"),
    ("assert_*", "mock.assert_any_call(1, |x)", "expected"),
    ("assert_*", "assert_same([m.assert_called_with(1)] and 1, |x)", "expected"),
    ("assert_*", "m.assert_called_with(1).assert_same([1], |x)", "actual"),
    ("assert_*", "assert_same(1, 2, |x)", "expected"),
    ("self.assertLogs", "(self.assertLogs)(|x)", "condition"),
];

#[test]
fn each_form_has_its_role_whatever_stands_above() {
    for above in ["", "assert 1 in x\nself.assertEqual(1, x)\n'''\nassert_a(\n'''\n# it's\n"] {
        for (assertion_type, code, wanted) in CASES {
            let (prefix, target) = code.split_once('|').unwrap();
            let role = recover(assertion_type, &[above, prefix].concat(), target).role;
            assert_eq!(Some(role), Role::from_name(wanted), "{code}");
        }
    }
}

#[test]
fn any_text_before_a_whole_assertion_leaves_its_role_alone() {
    let pieces = ["assert", "assert_a(", " ", "'", "'''", "\\", "(", ")", "é", "#", "1e", "\n"];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20_000 {
        let noise: String =
            (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (assertion_type, code, wanted) = CASES[random.usize(..CASES.len())];
        // Broken code has no right role, but must not cause a panic.
        recover(assertion_type, &noise, &noise);
        let (prefix, target) = code.split_once('|').unwrap();
        let role = recover(assertion_type, &format!("{noise}\n{prefix}"), target).role;
        assert_eq!(role.name(), wanted, "{noise}\n{code}");
    }
}

#[test]
fn the_scanner_and_the_search_agree() {
    for code in [
        "assert (3 == f(x)), 'why'",
        "assert (\n  a in b  # assert 1 ==\n)",
        "if a: assert((x))",
        "self.assertEqual(3, msg='a', second=x)",
        "self.assertEqual(x for x in y)",
        "self.assertIn(a, b)",
        "self.assertRaisesRegex(E, 'a', f)",
        "assert x == pytest.approx(1, rel=2)",
        "m.assert_called_with(1).assert_same([1], x)",
        "np.assert_allclose([1], x, 1e-5)",
        "assert_raises(E)",
    ] {
        let found = scan(code).assertions;
        assert!(!found.is_empty(), "{code}");
        for it in found {
            let recovered = recover(&it.form.kind, &code[..it.target_start], it.target());
            assert_eq!(it.form.reading, recovered, "{code}");
        }
    }
}

#[test]
fn literals_are_those_of_python() {
    let literals = [
        "-1",
        "1e-5",
        ".5",
        "1 - 2j",
        "'a' \"b\"",
        "rb'\\''",
        "'''a\n'b'''",
        "(None,)",
        "...",
        "set()",
        "[]",
        "{'a': [True, -2],  # why\n}",
        "((3))",
    ];
    for code in literals {
        assert!(is_literal(Lexer::new(code)), "{code}");
    }
    let others = [
        "",
        "x",
        "-x",
        "--1",
        "1 + 2",
        "0xe+1",
        "f'a'",
        "'a' F'b'",
        "'a'.upper()",
        "[1][0]",
        "'%s' % 1",
        "set([1])",
        "[*a]",
        "{**a}",
        "[1] * 2",
        "not True",
        "'open",
    ];
    for code in others {
        assert!(!is_literal(Lexer::new(code)), "{code}");
    }
}
