use super::{DOCSTRING, function};
use crate::*;

type Outcome = Option<(Reason, Option<u64>)>;

fn admit_all(settings: &Settings, verdicts: impl IntoIterator<Item = Verdict>) -> Vec<Outcome> {
    let mut seen = Deduplicator::new(settings);
    let admit = |(verdict, row)| seen.admit(verdict, row).err().map(|it| (it.reason, it.matched));
    verdicts.into_iter().zip(0..).map(admit).collect()
}

#[test]
fn reasons_are_those_of_running_each_step_over_all_rows() {
    let filter = Filter::new(Settings::default(), None);
    let deeper = DOCSTRING.replace("    ", "      ");
    let rows = [
        ("return a", DOCSTRING, None),
        ("return a", DOCSTRING, Some((Reason::Duplicate, Some(0)))),
        ("return a  # why", &deeper, Some((Reason::DuplicateAfterCleaning, Some(0)))),
        ("return a  # why", &deeper, Some((Reason::Duplicate, Some(2)))),
        ("print a", DOCSTRING, Some((Reason::Python2, None))),
        ("print a", DOCSTRING, Some((Reason::Duplicate, Some(4)))),
        ("return a", "Plain.", Some((Reason::NotGoogleStyle, None))),
        ("return a", "Plain.", Some((Reason::NotGoogleStyle, None))),
        ("return  a", DOCSTRING, None),
    ];
    let verdicts = rows.map(|(body, text, _)| filter.judge(&function(text, body), text, false));
    assert_eq!(admit_all(&Settings::default(), verdicts), rows.map(|row| row.2));
}

/// 600 unrelated texts of 200 words, then each again with `changed` words replaced, far apart.
fn twins_found(changed: usize, threshold: f64) -> usize {
    let mut random = fastrand::Rng::with_seed(7);
    let mut word = || format!("w{}", random.u32(..));
    let mut texts: Vec<Vec<_>> = (0..600).map(|_| (0..200).map(|_| word()).collect()).collect();
    texts.extend_from_within(..);
    for twin in &mut texts[600..] {
        twin.iter_mut().step_by(5).take(changed).for_each(|old| *old = word());
    }
    let verdicts = texts.iter().map(|words| Verdict {
        raw: None,
        outcome: Ok(Pair { code: words.join(" "), ..Pair::default() }),
    });
    let near = Settings { drop_near_duplicates: true, ..Settings::default() };
    let outcomes = admit_all(&Settings { near_duplicate_threshold: threshold, ..near }, verdicts);
    let dropped = outcomes.iter().zip(0..).filter(|(outcome, _)| outcome.is_some());
    dropped
        .inspect(|&(outcome, row)| {
            assert_eq!(*outcome, Some((Reason::NearDuplicate, u64::checked_sub(row, 600))));
        })
        .count()
}

#[test]
fn near_duplicates_name_their_twin_and_follow_the_threshold() {
    // Each changed word spoils three runs: similarities of 0.94 and 0.71.
    assert!(twins_found(2, 0.85) >= 594);
    assert!(twins_found(11, 0.85) <= 6);
    assert!(twins_found(11, 0.6) >= 594);
}
