use repoquarry_score::{Scores, Slot, exact_match};

#[track_caller]
fn check(kind: &str, prefix: &str, target: &str, right: &[&str], wrong: &[&str]) {
    let slot = Slot::of(kind, &format!("def test():\n    assert (1 ==\n 1)\n    {prefix}"));
    for prediction in right.iter().chain([&target]) {
        assert!(exact_match(slot, prediction, target), "{prefix}{prediction:?} should match");
    }
    for prediction in wrong {
        assert!(!exact_match(slot, prediction, target), "{prefix}{prediction:?} should not match");
    }
}

#[track_caller]
fn operand(target: &str, right: &[&str], wrong: &[&str]) {
    check("assert", "assert f(x) == ", target, right, wrong);
}

#[test]
fn an_operand_ends_where_the_test_does() {
    let right = ["3, 'why", " 3  # note\nmore(", "3; y = 1", "3\r\n + 1", "\\\n  3", "(3)", "0x3"];
    let wrong = ["3 + 1", "3 and y", "3 == y", "3 if y else 4", "3 \\\n + 1", "3.0", "33", "3)"];
    operand("3", &right, &wrong);
    operand("3", &[], &["", "\n3", "# 3", "(3", "(3,)", "3 apples", "3:", "= 3"]);
    operand("(1, 2)", &["(1,2,)"], &["1, 2", "[1, 2]"]);
    operand("(a or b)", &["((a) or b)"], &["a or b"]);
    operand("(a + b)", &["a + b"], &[]);
    operand("(a + b) * c", &[], &["a + b * c"]);
    operand("[1, 2]", &["[\n1,  # one\n2,\n]"], &["[1, 2", "[1, 2)", "[1, 2, 3]", "[(1, 2)]"]);
    operand("a[1:]", &["a[1::]"], &["a[1]", "a[:1]"]);
    operand("pytest.approx(3, rel=1)", &["pytest.approx(3,rel=1,), 'x'"], &["pytest.approx(3)"]);
}

#[test]
fn strings_are_compared_by_value() {
    operand(
        "'a'",
        &["\"a\", \"why\"  # note\nassert", "u'a'", "'''a'''", r"'\x61'"],
        &["b'a'", "'a"],
    );
    operand("\"a#b\"", &["'a#' 'b'"], &["\"a#c\"", "'a#'\n'b'"]);
    operand("'a, b'", &[], &["'a,b'", "'a, c'"]);
    operand("'''a\nb'''", &["'a\\nb'", "'''a\r\nb'''"], &["'''a\n b'''"]);
    operand(r"r'\d\''", &[r#""\\d\\'""#], &[]);
    operand("f'{a[\",\"]:>{w}}!'", &["f\"{ a[\",\"]:>{w}}!\", 'why'"], &["f'{a[\",\"]}!'"]);
    operand("f'{{#'", &["f\"{{#\"\nmore"], &[]);
}

#[test]
fn brackets_of_the_prefix_let_the_test_go_on() {
    let right = ["b)", "b\n    ), 'why'\n", "\n b  # c\n)", "(b))\nc"];
    let wrong = ["b\n + 1)", "b, 'why')", "b,)", "b) and c", "b) == c", "b]", "b))", "b\nassert c"];
    check("assert", "assert (a ==  # assert (\n ", "b", &right, &wrong);
    check("assert", "assert ((a in ", "b + c", &["b +\n c))", "b + c)"], &["b) + c)"]);
    check("assert", "assert (", "a and b", &["a) and (b)\n"], &["a and b) or c", "a) and (b"]);
    check("assert", "assert (a == ", "[`b`]", &["[` b `])\n"], &["[`c`])"]);
}

#[test]
fn a_whole_test_may_not_become_a_comparison() {
    check("assert", "assert ", "f(x)", &["(f(x)), 'why'"], &["f(x) == 1", "f(x).y", "not f(x)"]);
    check("assert", "assert ", "lambda a, b: a", &["lambda a,b:a, 'why'"], &["lambda a, c: a"]);
}

#[test]
fn an_argument_ends_at_its_comma_or_bracket() {
    let right = ["b, msg=\"why\")", "b,", "\n b,\n)", "(b)) + 1", "b, 'cut sho"];
    check(
        "self.assertEqual",
        "self.assertEqual(a, ",
        "b)",
        &right,
        &["b.c)", "b", "b]", ")", "*b)"],
    );
    check("self.assertRaises", "self.assertRaises(", "E)", &["E, f, 1)", "E):\n"], &["(E, F))"]);
    check("assert_*", "np.assert_allclose(a, ", "b)", &["b, 1e-3)"], &["b * 2)"]);
    check("assert_*", "assert_equal(a, desired=", "b)", &["b, verbose=True)"], &["c)"]);
    let generator = "x for x, y in z)";
    let right = ["(x for (x, y) in z), 'why')"];
    check("self.assertTrue", "self.assertTrue(", generator, &right, &["x for x, w in z)"]);
}

#[test]
fn regex_forms_take_two_arguments() {
    let (kind, prefix) = ("self.assertRaisesRegex", "with self.assertRaisesRegex(");
    check(kind, prefix, "E, 'a')", &["E,\n \"a\", f)", "E, 'a',"], &["E)", "E, 'b')", "E, 'a'"]);
    check(kind, prefix, "E)", &["E, expected_regex='a')"], &["E, 'a')", "E,"]);
}

#[test]
fn pytest_forms_take_the_keywords_of_a_lone_argument() {
    let (kind, prefix) = ("pytest.raises", "with pytest.raises(");
    check(
        kind,
        prefix,
        "E)",
        &["E) as error:", "E,)", "E, f, x=1)", "E, f("],
        &["E, match='a')", "E,"],
    );
    let wrong = ["E)", "E, match='b')", "E, match='a'", "E, match='a', check=f)"];
    check(kind, prefix, "E, match='a')", &["E, match=r\"a\",\n):"], &wrong);
    check("pytest.approx", "assert x == pytest.approx(", "0.5)", &[".50), 'why'"], &["0.5, **k)"]);
}

#[test]
fn a_last_argument_has_no_positional_one_after_it() {
    let wrong = ["b, c)", "b, *c)", "b,", "b, c", "b, c == 1)", "key=b)"];
    check(
        "assert_*",
        "mock.assert_called_with(a, ",
        "b)",
        &["b, c=1)", "b, **c)", "b, c="],
        &wrong,
    );
    check("self.assertLogs", "self.assertLogs(", "'a')", &["'a', level=1)"], &["'a', 1)"]);
    check("assert_*", "assert_equal(\n", "*pair)", &["*pair,\n)"], &["*pair, 1)"]);
}

#[test]
fn python_2_is_read() {
    operand("[10L, 0777, ur'a']", &["[10, 0o777, r\"a\"]"], &["[10, 777, 'a']"]);
    operand("(a <> 00)", &["(a != 0)"], &[]);
    operand("f(async=`x`)", &["f( async = `x` ), 'why'"], &["f(async=`y`)"]);
}

#[test]
fn an_end_of_text_marker_ends_the_prediction() {
    let right =
        ["3<|endoftext|> + 1", "3</s>", "3<eos>", "3 <｜end▁of▁sentence｜>", "<|fim_middle|>3"];
    operand("3", &right, &["4<|im_end|>3"]);
    operand("'<|a|>'", &["\"<|a|>\"<|a|>"], &["'<|b|>'"]);
}

#[test]
fn a_broken_target_matches_only_itself() {
    operand("[1,", &[" [1,\n"], &["[", "[1, 2]"]);
}

#[test]
fn a_moved_bracket_is_part_of_the_prediction() {
    let slot = Slot::of("self.assertTrue", "self.assertTrue(");
    let moved = slot.with_moved("(");
    for text in ["(a, b))", "(a, c))", "a, b)", ""] {
        assert_eq!(
            Scores::of(moved, &format!("({text}"), "(a, b))"),
            Scores::of(slot, text, "(a, b))")
        );
    }
    assert!(!exact_match(moved, "x)", "x)"));

    let moved = Slot::of("assert", "assert (").with_moved(" (");
    assert!(exact_match(moved, " (\n x\n)", "x") && exact_match(moved, " x\n + 1", "x"));
    assert!(!exact_match(moved, " (x\n + 1)", "x"));
}

#[test]
fn huge_and_deep_texts_are_scored() {
    let million = |piece: &str| piece.repeat(1 << 20);
    operand(
        "3",
        &[&format!("3\n{}", million("("))],
        &[&million("("), &million("f'{"), &million("3+")],
    );
    for link in ["1+", "-", "f(1).", "a if b else ", "lambda:"] {
        let chain = format!("({}a)", link.repeat(6000));
        operand(&chain, &[&format!("({chain})")], &[&format!("({chain},)")]);
    }
    let nested = format!("{}1{}", "[".repeat(16_000), "]".repeat(16_000));
    operand(&nested, &[&format!("({nested})")], &[&nested.replace('1', "2")]);
    let field = format!("f'{{{}1}}'", "-".repeat(30_000));
    operand(&field, &[&field.replace('\'', "\"")], &[]);
    let long = format!("[{}]", "1,".repeat(50_000));
    operand(&long, &[&long.replace(',', " ,\n")], &[&long.replace("[1", "[2")]);
}
