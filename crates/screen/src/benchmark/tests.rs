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
    let digests = |text| {
        Vec::from_iter(
            tokens(text, AnyLanguage::default().conventions()).iter().map(|token| token.digest),
        )
    };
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
