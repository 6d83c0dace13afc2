//! Each language's `sample.txt` marks its targets as `⟦role: target⟧` and their suffixes as `«suffix»`.

use repoquarry_language::{Answer, Role};

use crate::sample;

#[test]
fn each_sample_gives_the_rows_that_it_marks() {
    for language in repoquarry_grammars::languages() {
        let [marked, plain] = sample(language);
        let (scan, mut shown) = (language.scanner().scan(&plain), plain.clone());
        for found in scan.assertions.iter().rev().filter(|it| !it.target().is_empty()) {
            if let Some(suffix) = found.suffix() {
                shown.replace_range(suffix.clone(), &format!("«{}»", &plain[suffix]));
            }
            let role = Some(found.form.reading.role)
                .filter(|it| *it != Role::Expected)
                .map(|it| format!("{}: ", it.name()));
            let target = found.target_start..found.target_start + found.target().len();
            shown.replace_range(
                target,
                &format!("⟦{}{}⟧", role.unwrap_or_default(), found.target()),
            );
        }
        shown.lines().zip(marked.lines()).for_each(|(found, wanted)| assert_eq!(found, wanted));
        assert_eq!(scan.problems.len(), plain.to_lowercase().matches("broken").count(), "{plain}");
    }
}

#[test]
fn a_stored_row_claims_what_its_assertion_does_and_its_file_goes_on_with_a_match() {
    for language in repoquarry_grammars::languages() {
        let [_, text] = sample(language);
        for found in
            language.scanner().scan(&text).assertions.iter().filter(|it| !it.target().is_empty())
        {
            let (prefix, rest) = text.split_at(found.target_start);
            let answer = |text| Answer { place: found.form.reading.place, text };
            assert!(language.matches(answer(rest), answer(found.target())), "{rest}");
            let longer = rest.replacen(found.target(), &format!("{} + z", found.target()), 1);
            assert!(!language.matches(answer(&longer), answer(found.target())), "{longer}");
            assert!(
                !language.opens_with_prose(rest) && !language.opens_with_assertion(rest),
                "{rest}"
            );

            let suffix = found.suffix().map_or("", |it| &text[it]);
            let claim = language.claims(&[], &[(&text, found)])[0].digest;
            assert_eq!(
                language.stored_claim(&found.form.kind, prefix, found.target(), suffix),
                claim,
                "{rest}"
            );
        }
    }
}

#[test]
fn no_damage_makes_anything_panic() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces =
        ["(", ")", "{", "}", "\"", "'", "`", "/", "/*", "é", "\\", "<", ".", "\n", "#", "r#", ","];
    for language in repoquarry_grammars::languages() {
        let [_, whole] = sample(language);
        for _ in 0..150 {
            let mut text = whole.clone();
            for _ in 0..random.usize(1..5) {
                let start = text.floor_char_boundary(random.usize(..text.len()));
                let end = text.floor_char_boundary(start + random.usize(..12));
                text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
            }
            for found in language.scanner().scan(&text).assertions {
                assert!(text[found.target_start..].starts_with(found.target()));
                language.claims(&[&text], &[(&text, &found)]);
            }
            let (prefix, rest) =
                text.split_at(text.floor_char_boundary(random.usize(..text.len())));
            let place = language.recover("", prefix, "").place;
            language.answer_in(
                rest,
                place,
                language.lead("", prefix).map(|it| language.lead_digest(it)),
            );
            language.target_digest(rest);
            language.target_above("", prefix);
            language.production_part(text.as_bytes());
            crate::context::names(language, &[], "a", &format!("{prefix}⟦{rest}"));
        }
    }
}
