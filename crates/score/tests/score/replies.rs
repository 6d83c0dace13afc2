//! Answers that are taken out of replies.

use repoquarry_score::{
    Labels, Miss, Mode, Reading, Samples, Scoreboard, Scores, Slot, exact_match,
};

fn statement() -> Slot {
    Slot::of("assert", "def test():\n    assert f(x) == ")
}

fn call() -> Slot {
    Slot::of("self.assertEqual", "def test(self):\n    self.assertEqual(f(x), ")
}

#[test]
fn a_reply_is_read_in_each_form_that_models_give_it() {
    for reply in [
        "```python\n[1, 2]\n```",
        "Here it is:\n\n```\nassert f(x) == [1, 2]\n```\nThat checks the list.",
        "The answer is `[1, 2]`.",
        "<think>It may be\n```\n[3]\n```\n</think>\n[1, 2]",
        "assert f( x ) == [1, 2], 'why'",
        "```python\ndef test():\n    assert f(x) == [1, 2]\n    assert g() == 3\n```",
        "<|start|>[1, 2]<turn|>",
        "```python [1, 2]```",
        "The answer is `[1, 2]`, which replaces `<FILL>`. It is not `[3]`.",
        "`[1, 2]`\n\nThis is what `f` returns.",
        "```python\nassert f(x) == [1, 2]\n```\nRun it with:\n```bash\npytest\n```",
        "```\n[1, 2]\n```\nSo this holds too:\n```\nassert len(f(x)) == 2\n```",
    ] {
        assert!(exact_match(statement(), reply, "[1, 2]"), "{reply}");
        assert!(!exact_match(statement(), reply, "[3]"), "{reply}");
    }
    for reply in ["`[1, 2]`", "```\n[1, 2])\n```", "self.assertEqual(f(x), [1, 2]"] {
        assert!(exact_match(call(), reply, "[1, 2])"), "{reply}");
    }
}

#[test]
fn what_follows_an_answer_does_not_spoil_it() {
    for (slot, prediction, target) in [
        ("argument+reply", "self.n\n\nExplanation: it is n.", "self.n)"),
        ("argument+reply", "Answer: 1\n\nBecause it is.", "1)"),
        ("argument+reply", "'''a\n\nb c'''", "'''a\n\nb c''')"),
        ("keywords+fill", "KeyError<|file_sep|>a.py\nimport os", "KeyError)"),
        ("keywords+fill", "E, match='<|a|>'<|b|>c", "E, match='<|a|>')"),
        ("rust/value+fill", "vec![1, 2]<file_sep>foo", "vec![1, 2]"),
        ("rust/value", "Vec::<c_int>::new());", "Vec::<c_int>::new()"),
        ("java/value+reply", "3\n\nThis is because f adds one.", "3"),
        ("typescript/value+reply", "Answer: `3`", "3"),
        ("typescript/value+reply", "Answer: 3", "3"),
        ("javascript/value", "<div>Hello</div>);", "<div>Hello</div>"),
        ("go/operand", "[2]int{1, 2} {\n\tt.Fail()\n}", "[2]int{1, 2}"),
    ] {
        assert!(exact_match(slot.parse().unwrap(), prediction, target), "{prediction}");
    }
}

#[test]
fn a_condition_may_be_named_like_an_assertion() {
    let (slot, target) = (Slot::of("assert", "def test():\n    assert "), "assert_same(a, b)");
    for prediction in ["assert_same(a, b)  # why\n", "```\nassert_same(a, b)\n```"] {
        assert!(exact_match(slot, prediction, target), "{prediction}");
    }
}

#[test]
fn an_asserted_call_is_said_again_only_with_its_keyword() {
    let slot = Slot::of("assert_same", "def test():\n    assert assert_same(a, ");
    assert!(exact_match(slot, "assert assert_same(a, b)", "b)"));
    assert!(!exact_match(slot, "assert_same(a, b)", "b)"));
}

#[test]
fn a_continuation_may_run_on_into_the_next_assertion() {
    for next in ["self.assertEqual(g(), 2)", "assert (g() == 2)", "assert_true(g())"] {
        for target in ["expected", "None", "self.limit"] {
            let prediction = format!("{target}\n    {next}\n");
            assert!(exact_match(statement(), &prediction, target), "{prediction}");
        }
    }
}

#[test]
fn wrong_answers_are_sorted_into_kinds() {
    for (prediction, miss) in [
        (" ", Miss::NoAnswer),
        ("<think>It is [1, 2], or", Miss::NoAnswer),
        ("I cannot tell from this test.", Miss::NoAnswer),
        ("```\nassert g() == [1, 2]\n```", Miss::NoAnswer),
        ("```python\ndef f(x):\n    return [1, 2]\n```", Miss::NoAnswer),
        ("```python\nassert f(x) == <FILL>\n```", Miss::NoAnswer),
        ("[1, ", Miss::BrokenSyntax),
        ("'12'", Miss::OtherType),
        ("[2, 1]", Miss::OtherValue),
    ] {
        let (scores, reading) = Scores::with_reading(statement(), prediction, "[1, 2]");
        assert_eq!(
            (scores.exact_match, Miss::of(&reading, "[1, 2]")),
            (false, miss),
            "{prediction}"
        );
    }
}

#[test]
fn a_gap_that_is_left_in_a_call_is_no_answer() {
    assert!(!Reading::of(call(), "```\nself.assertEqual(f(x), <FILL>)\n```").has_answer);
}

#[test]
fn no_answer_depends_on_the_target() {
    let values = ["[1, 2]", "'a'", "g(3)", "{'k': None}"];
    let pieces = [
        "```",
        "```python\n",
        "\n",
        "`",
        "<think>",
        "</think>",
        "It is ",
        "assert f(x) == ",
        "self.assertEqual(f(x), ",
        ")",
        ", ",
        "<|end|>",
        "é",
    ];
    let (mut random, mut matched) = (fastrand::Rng::with_seed(5), 0);
    for _ in 0..3000 {
        let piece = |_| {
            if random.u8(..3) == 0 {
                values[random.usize(..4)]
            } else {
                pieces[random.usize(..pieces.len())]
            }
        };
        let reply = String::from_iter((0..6).map(piece));
        for (slot, closer) in [(statement(), ""), (Slot { mode: Mode::Reply, ..call() }, ")")] {
            let results =
                values.map(|value| Scores::with_reading(slot, &reply, &format!("{value}{closer}")));
            assert!(results.iter().all(|it| it.1 == Reading::of(slot, &reply)), "{reply:?}");
            // A reader that sought the target in the reply would find several.
            let matches = results.iter().filter(|it| it.0.exact_match).count();
            assert!(matches <= 1, "{reply:?}");
            matched += matches;
        }
    }
    assert!(matched > 100, "{matched}");
}

#[test]
fn pass_at_k_is_the_chance_that_k_samples_hold_a_match() {
    let mut samples = Samples::default();
    for prediction in ["1", "2", "3", "3", "4", "5"] {
        samples += Scores::of(statement(), prediction, "3").into();
    }
    let mut board = Scoreboard::new(&["run"], &[], false);
    board.add(&Labels::new("cr_test", "o/n", "a"), &[Some(samples)], &[]);
    board.add(&Labels::new("cr_test", "o/n", "b"), &[None::<Samples>], &[]);
    let report = board.report(0);
    let chances = report.runs[0].suites["cr_test"].pass_at.iter();
    let percents = chances.map(|(k, it)| format!("{k}: {:.1}", 100.0 * it.mean));
    assert_eq!(Vec::from_iter(percents), ["1: 16.7", "2: 30.0", "5: 50.0", "6: 50.0"]);
}
