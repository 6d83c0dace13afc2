use repoquarry_languages::AnyLanguage;

use super::*;

const SOLUTION: &str = "\
    if width == 0:
        return 'none'
    spans = [narrow(width - step, 'left') for step in range(width) if step % 3]
    return max(spans, key=len) + 'end'
";

fn benchmark(text: &str) -> (Benchmark, bool) {
    let mut benchmark = Benchmark::new(
        "bench",
        AnyLanguage::default().conventions(),
        Benchmark::DEFAULT_MATCH_TOKENS,
    );
    benchmark.add("first", ["return a + b"]);
    let can_match = benchmark.add("second", [text]);
    (benchmark, can_match)
}

#[test]
fn reformatting_and_renaming_do_not_hide_a_copy() {
    let copy = r#"def shrink(width):
	if (width==0):  # nothing to do
		return "none"
	spans = [
		shrink(width - step, "left",)
		for step in range (width)  # every step
		if step % 3
	]
	return (max(spans, key = len) + \
		"end")"#;
    let lexer = Lexer::new(AnyLanguage::default().conventions());
    let digests =
        |text| Vec::from_iter(lexer.tokens(text, tokens::Reading::Code).map(|it| it.digest));
    assert!(digests(copy).ends_with(&digests(SOLUTION)));
    assert_eq!(benchmark(SOLUTION).0.find(copy), Some("second"));
}

#[test]
fn idioms_and_short_texts_are_no_match() {
    let numbers = format!("{:?}", Vec::from_iter(0..60));
    for text in ["return a + b", &numbers, &"assert f(x) == 1\n".repeat(20)] {
        let (benchmark, can_match) = benchmark(text);
        assert_eq!((can_match, benchmark.find(text)), (false, None), "{text}");
    }
}

#[test]
fn a_match_is_exactly_a_shared_run_of_the_set_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let mut words = |count| Vec::from_iter((0..count).map(|_| format!("é{}", random.u64(..))));
        let (item, before, after) = (words(40), words(7), words(3));
        let (start, length) = (random.usize(..10), random.usize(10..30));
        let text = [&before, &item[start..start + length], &after].concat().join(" ");
        let is_found = benchmark(&item.join("\n")).0.find(&text).is_some();
        assert_eq!(is_found, length >= Benchmark::DEFAULT_MATCH_TOKENS);
    }
}

fn marked(mark: &str, text: &str) -> String {
    text.lines().flat_map(|line| [mark, line, "\n"]).collect()
}

#[test]
fn the_form_of_a_cell_does_not_hide_its_text() {
    let patch = format!("--- a/x.py\n+++ b/x.py\n@@ -1 +1,4 @@\n-pass\n{}", marked("+", SOLUTION));
    for cell in [
        patch.replace("\n+spans", "\n-old = 1\n+spans"),
        format!("@@ -1,4 +0,0 @@\n{}", marked("-", SOLUTION)),
        marked("+", SOLUTION),
        format!("{:?}", ["pass", SOLUTION]),
        format!("{:?}", Vec::from_iter(SOLUTION.lines())),
        format!("{{\"tries\": {:?}}}", format!("{:?}", [&patch])),
        format!("['pass' '{}']", SOLUTION.escape_default()).replace("width", r"\u0077idth"),
        SOLUTION.to_uppercase(),
        marked("# ", SOLUTION),
        marked("... ", SOLUTION),
        format!("source = {SOLUTION:?}"),
    ] {
        // Each line of it is too short to match alone.
        let mut benchmark = Benchmark::new("b", AnyLanguage::default().conventions(), 30);
        benchmark.add("it", [&*cell]);
        assert_eq!(benchmark.find(SOLUTION), Some("it"), "{cell}");
    }
}

#[test]
fn prose_is_found_past_a_comments_sign() {
    let text = "A # is a wall. Find the fewest steps that lead from one corner to the other and stay inside the grid.";
    for copy in [text.replace(" #", "\n#"), marked("# ", &text.replace(". ", ".\n"))] {
        assert_eq!(benchmark(text).0.find(&copy), Some("second"));
    }
}

#[test]
fn what_heads_any_file_or_diff_is_no_match() {
    let imports = "import numpy as np, os.path\nfrom a.b import (\n  c, d, e, f, g, h, i, j, k,\n)\n\
                   import matplotlib.pyplot as plt  # plots\n  from sklearn.svm import SVC\n";
    let notice = marked("# ", &spdx::license_id("MIT").unwrap().text().replace('\r', ""));
    let header = "diff --git a/src/app.py b/src/app.py\n--- a/src/app.py\n+++ b/src/app.py\n";
    for head in [imports, &notice, header] {
        let (benchmark, _) = benchmark(&format!("{head}{SOLUTION}"));
        assert_eq!(benchmark.find(&format!("{head}total = 0")), None, "{head}");
        assert_eq!(benchmark.find(SOLUTION), Some("second"));
    }
    for language in AnyLanguage::all() {
        assert!(Benchmark::new("b", language.conventions(), 20).find("").is_none());
    }
}

#[test]
fn a_diff_loses_the_copy_on_either_side_and_nothing_else() {
    let (benchmark, _) = benchmark(SOLUTION);
    for (own, other) in [("+", "-"), ("-", "+")] {
        let body = marked(own, SOLUTION).replacen('\n', &format!("\n{other}é = 1\n"), 1);
        let mut diff = format!("@@ -1 +1 @@\n first = 1\n{body}");
        assert!(benchmark.mask_diff(&mut diff));
        assert!(
            diff.starts_with(&format!(
                "@@ -1 +1 @@\n first = 1\n{own}** ***** ** **\n{other}é = 1\n"
            ))
        );
        assert!(!diff.contains("span") && !benchmark.mask_diff(&mut diff));
    }
}
