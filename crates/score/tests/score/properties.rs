use fastrand::Rng;
use repoquarry_score::{Scores, Slot, exact_match};

#[rustfmt::skip]
const PIECES: [&str; 40] = [
    "assert", "assert_equal(", "self.assertEqual(", "pytest.raises(", "lambda", "for", "in", "a", "é",
    "f'", "f\"", "rb'", "'", "\"", "'''", "\\", "\n", "\r", "#", " ", " ", "(", ")", "[", "]", "{", "}",
    ",", ":", ";", "=", "==", "**", "1", "0x", "1e", ".", "<|", "<|fim_middle|>", "\u{a0}",
];
const TYPES: [&str; 5] =
    ["assert", "self.assertEqual", "self.assertRaisesRegex", "pytest.raises", "assert_*"];

fn noise(rng: &mut Rng) -> String {
    (0..rng.usize(..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect()
}

#[test]
fn any_text_is_scored_within_bounds() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..30_000 {
        let kind = TYPES[rng.usize(..TYPES.len())];
        let [prefix, prediction, target] = [(); 3].map(|()| noise(&mut rng));
        let slot = Slot::of(kind, &prefix);
        let scores = Scores::of(slot, &prediction, &target);
        assert!(
            [scores.bleu, scores.edit_similarity].iter().all(|score| (0.0..=1.0).contains(score))
        );
        assert!(exact_match(slot, &target, &target), "{target:?}");
        assert_ne!(
            repoquarry_languages::AnyLanguage::default().target_above(kind, &prefix).as_deref(),
            Some("")
        );
    }
}

/// One tree for each seed of `tree`, in a spelling that `style` chooses.
fn expression(tree: &mut Rng, style: &mut Rng, depth: usize) -> String {
    let gap = ["", " ", "\n  ", "  # a, (\n"][style.usize(..4)];
    let comma = ["", ","][style.usize(..2)];
    let quote = ["'", "\"", "'''"][style.usize(..3)];
    let (form, number) = (tree.usize(..if depth == 0 { 3 } else { 7 }), tree.u32(..));
    let mut part = || expression(tree, style, depth - 1);
    let text = match form {
        0 => format!("{number}"),
        1 => format!("name{number}"),
        2 => format!("{quote}#, ){number}{quote}"),
        3 => format!("[{gap}{},{gap}{}{comma}]", part(), part()),
        4 => format!("f{number}({},{gap}key={}{comma})", part(), part()),
        5 => format!("{{{}:{gap}{}{comma}}}", part(), part()),
        _ => format!("({}{gap} + {})", part(), part()),
    };
    if style.usize(..4) == 0 { format!("({gap}{text})") } else { text }
}

#[test]
fn only_the_tree_decides_a_match() {
    let mut style = Rng::with_seed(2);
    for seed in 0..2000 {
        let [target, same, other] =
            [seed, seed, seed + 1].map(|seed| expression(&mut Rng::with_seed(seed), &mut style, 3));
        for (slot, end, after) in [
            ("operand", "", "\n"),
            ("test", "", ", "),
            ("operand:1", "", ");"),
            ("argument", ")", ","),
            ("keywords", ")", ")"),
            ("last", ")", ", key= "),
        ] {
            let (slot, target) = (slot.parse().unwrap(), format!("{target}{end}"));
            let tail = format!("{after}{}", noise(&mut style));
            assert!(exact_match(slot, &format!("{same}{tail}"), &target), "{same}{tail}");
            assert!(!exact_match(slot, &format!("{other}{tail}"), &target), "{other}{tail}");
            assert!(!exact_match(slot, &format!("{same} + zz{tail}"), &target), "{same}");
        }
    }
}
