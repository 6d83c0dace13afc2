use repoquarry_score::{bleu, edit_similarity, paper_exact_match};

#[track_caller]
fn check(prediction: &str, target: &str, (matches, similarity, score): (bool, f64, f64)) {
    assert_eq!(paper_exact_match(prediction, target), matches);
    assert!((edit_similarity(prediction, target) - similarity).abs() < 1e-8);
    assert!((bleu(prediction, target) - score).abs() < 1e-8);
}

// The expected values come from the paper's definitions, run under Python 3.13.
#[test]
fn short_pairs_score_as_in_python() {
    check("3 + 1", "3", (true, 1.0, 1.0));
    check("\"a#c\"", "\"a#b\"", (true, 1.0, 1.0));
    check("[\n1,\n2,\n]", "[1, 2]", (false, 0.28571429, 0.11892071));
    check("b, msg='why')", "b)", (false, 0.66666667, 0.29730178));
    check("<|fim_middle|> f(a ,b):\nmore", "f(a, b)", (true, 0.8, 0.84089642));
    check("", "x", (false, 0.0, 0.0));
    check("#", "", (true, 1.0, 0.0));
    check("\u{1c}a\u{a0}b\u{1f}", "a b", (true, 0.66666667, 0.5_f64.sqrt()));
    check("x\u{b2} + y\u{301}", "x\u{b2} + y", (false, 0.92307692, 0.6687403));
    check(
        "\u{663}\u{664}.5e_ 0xg 0b12",
        "\u{663}\u{664}.5e_ + 0b12",
        (false, 0.85714286, 0.39763536),
    );
    check("'a\\\n' + \"b\\\"", "'a\\\n' + 'b'", (false, 0.7826087, 0.29071537));
    check("{'a': 1, 'b': [1, 1, 1]}", "{'b': [1, 1], 'a': 1}", (false, 0.66666667, 0.56368826));
    check("tide", "diet", (false, 0.25, 0.5));
}

#[test]
fn common_characters_of_a_long_target_start_no_block() {
    let list = |start: u32, end: u32| format!("{:?}", (start..end).collect::<Vec<_>>());
    check(&list(12, 50), &list(10, 59), (false, 0.87356322, 0.76237403));
    check(&list(12, 50), &list(10, 60), (false, 0.02272727, 0.74727752));
    check(&list(5, 300), &list(0, 280), (false, 0.00225141, 0.93181508));
}

#[test]
fn many_unclosed_quotes_are_single_tokens() {
    assert!(bleu(&"\\'".repeat(500_000), "a b") < 1e-5);
}
