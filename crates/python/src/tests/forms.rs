use super::{rows, scan};

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let expected: Vec<_> = expected.iter().map(|row| format!("|{row}")).collect();
    assert_eq!(rows(source), expected, "{source}");
    assert_eq!(scan(source).problems, []);
}

#[test]
fn statements_target_the_last_operand_or_the_whole_test() {
    check("assert a == b", &["assert|assert a == |b"]);
    check("assert a < b <= (c)", &["assert|assert a < b <= |(c)"]);
    check("assert a not in b, 'why'", &["assert|assert a not in |b"]);
    check("assert not a == b", &["assert|assert |not a == b"]);
    check("assert a and b, 'why'", &["assert|assert |a and b"]);
    check("assert (\n  a == b\n), 'why'", &["assert|a == |b"]);
    check("assert x == [1,  # one\n2]", &["assert|assert x == |[1, 2]"]);
    check("assert x == 1 + \\\n  2", &["assert|assert x == |1 + 2"]);
    check("assert x == ('# a'\n  '''b\n c''')", &["assert|assert x == |('# a' '''b\n c''')"]);
}

#[test]
fn calls_target_the_expected_argument() {
    check("self.assertEqual(a, b, 'why')", &["self.assertEqual|self.assertEqual(a, |b)"]);
    check("self.assertTrue(a, 'why')", &["self.assertTrue|self.assertTrue(|a)"]);
    check("self.assertRaises(E, f, 1)", &["self.assertRaises|self.assertRaises(|E)"]);
    check(
        "self.assertWarnsRegex(E, 'x', f)",
        &["self.assertWarnsRegex|self.assertWarnsRegex(|E, 'x')"],
    );
    check("self.assertOk(a, n=1)", &["self.assertOk|self.assertOk(|a)"]);
    check(
        "self.assertTrue(\n  x for x in y\n)",
        &["self.assertTrue|self.assertTrue(|x for x in y)"],
    );
    check(
        "with pytest.raises(E, match='x',): f()",
        &["pytest.raises|with pytest.raises(|E, match='x')"],
    );
    check("pytest.raises(E, f, n=1)", &["pytest.raises|pytest.raises(|E)"]);
    check("np.assert_allclose(a, b, 1e-5)", &["assert_*|np.assert_allclose(a, |b)"]);
    check("assert_array_almost_equal(a, b, 3)", &["assert_*|assert_array_almost_equal(a, |b)"]);
    check("m.assert_called_with(1, 2, n=3)", &["assert_*|m.assert_called_with(1, |2)"]);
    check("assert_valid(frame)", &["assert_*|assert_valid(|frame)"]);
    check(
        "assert x == pytest.approx(1)",
        &["assert|assert x == |pytest.approx(1)", "pytest.approx|assert x == pytest.approx(|1)"],
    );
}

#[test]
fn calls_are_found_after_a_star_and_in_a_format() {
    for (source, column) in [
        ("[*self.assertIn(a, b)]", 2),
        ("x = * m[0].assert_x(b).c, 1", 6),
        ("a[*assert_x(b)]", 3),
        ("f'{a:{pytest.approx(b)}}'", 6),
    ] {
        let found: Vec<_> =
            scan(source).assertions.iter().map(|a| (a.column, a.target().to_owned())).collect();
        assert_eq!(found, [(column, "b)".to_owned())], "{source}");
    }
}

#[test]
fn look_alikes_give_no_row() {
    for source in [
        "assert_(x > 1)",
        "m.assert_called()",
        "m.assert_called_with(n=1)",
        "other.assertEqual(a, b)",
        "self.asserted(a)",
        "s = 'assert a'  # assert b",
        "s = '''\nassert a\ndef f():\n'''",
    ] {
        check(source, &[]);
    }
}

#[test]
fn the_paper_counts_fewer_forms() {
    let counted = |source| scan(source).assertions[0].form.is_paper_form;
    assert!(counted("self.assertRaises(E)") && counted("self.assertWarns(E, f)"));
    assert!(!counted("self.assertWarns(E)") && !counted("self.assertEquals(a, b)"));
    assert!(!counted("pytest.warns(E)") && counted("pytest.approx(1)"));
}

#[test]
fn old_and_new_syntax_give_rows() {
    for body in [
        "print \"x\"",
        "print >>f, `x`, 0777, 1L, ur'x', a <> b",
        "exec compile(s) in g, l",
        "try: f()\n\texcept E, e: raise E, 'x'",
        "match x:\n\t\tcase [1, *r] if r: pass\n\t\tcase _:\n\t\t\tpass",
        "type X[T] = int",
        "s = f\"{d[\"k\"]:{w}} {'#'} {x:'^5}\"",
        "x = (1 +\n2)",
        "async with a as b, c:\n\t\tawait b",
    ] {
        assert_eq!(
            rows(&format!("def t():\n\t{body}\n\tassert y\n")),
            ["t|assert|assert |y"],
            "{body}"
        );
    }
}

#[test]
fn identity_ignores_layout_and_nothing_else() {
    let identity = |test: &str| scan(&format!("def t():\n  {test}")).assertions[0].identity;
    for (a, b) in [
        ("assert a == 'x'", "assert (a) == u\"\\x78\", 'why'"),
        ("assert a == 'xy'", "assert (a ==  # c\n 'x' 'y')"),
        ("assert f(1, [2]) == 255", "assert f(1,[2,],) == 0xFF"),
        ("assert f'{a}b' == 1.", "assert F\"{a}\" 'b' == 1.0"),
        ("assert all(x for x in y)", "assert all((x for x in y))"),
        ("assert a[1, (2, 3)][::][:4:]", "assert a[(1, (2, 3))][:][:4]"),
        ("assert f'{{{a}' '}' == '\\uD8F0'", "assert f'{{{a}}}' == '\\ud8f0'"),
        ("assert rf'{f'{a}'}\\n\\\\'", "assert f'{f'{a}'}\\\\n\\\\\\\\'"),
        ("assert [*a.b() + c, d[*e]]", "assert [*(a.b() + c), d[*e,]]"),
        ("assert f'{a:>{ b['c'] }}'", "assert f'{a:>{b[\"c\"]}}'"),
        ("assert [a for (a) in b]", "assert [a for a in b]"),
        ("assert a[0], f'{b:=^9}'", "assert a[0]"),
    ] {
        assert_eq!(identity(a), identity(b), "{a}");
    }
    let distinct = [
        "1",
        "1.0",
        "'1'",
        "b'1'",
        "(1,)",
        "[1]",
        "a[1:]",
        "a[:1]",
        "(a+b)*c",
        "a+b*c",
        "a[1]",
        "a[1,]",
        "a[::1]",
        "a[1, 2]",
        "a[(1,), 2]",
        "a[()]",
        "[*a]",
        "[a]",
        "f'{a:b}'",
        "f'{a:c}'",
        "f'{a}:c'",
        r"rf'\\'",
        "rf''",
    ];
    let identities: std::collections::HashSet<_> =
        distinct.iter().map(|value| identity(&format!("assert x == {value}"))).collect();
    assert_eq!(identities.len(), distinct.len());
}

#[test]
fn bodies_ignore_redundant_brackets() {
    let body = |line: &str| scan(&format!("def t():\n {line}\n assert x")).assertions[0].body;
    let case = |pattern| body(&format!("match a, b:\n  case {pattern} if c: pass"));
    assert_eq!(body("f(a), b"), body("(f(a), b)"));
    assert_ne!(body("f(a),"), body("f(a)"));
    assert_eq!(body("(a) = (b, c) = d"), body("a = b, c = d"));
    assert_ne!(body("(a,) = b"), body("(a) = b"));
    assert_eq!([case("0, *d"), case("((0), *d)")], [case("[0, *d]"); 2]);
    assert_eq!(case("()"), case("[]"));
    assert_ne!(case("(0)"), case("[0]"));
}

#[test]
fn frames_and_bodies_follow_the_function() {
    let found = scan(
        "def a():\n  if x: assert f(1) == 2\n  assert f(1) == 3\n  assert f(2) == 3\n\
         @mark\ndef b(n):\n  if x:\n    assert f(1) == 2  # c\n  assert f(1) == 3; assert f(2) == 3\n\
         def c():\n  if x:\n    assert f(1) == 2\n    assert f(1) == 3\n  assert f(2) == 3\n",
    )
    .assertions;
    assert_eq!(found[0].frame(), found[1].frame());
    assert_ne!(found[1].frame(), found[2].frame());
    assert_ne!(found[0].frame(), found[3].frame());
    assert_eq!(found[0].body, found[3].body);
    assert_ne!(found[0].body, found[6].body);
}
