//! Counts the evaluation rows whose test function nearly equals a training one, in any repository.
//!
//! A function is read as far as its last row shows it, as the set of its runs of three words. Its
//! MinHash *signature* agrees with another's in about the share of runs that the two have in common.
//! Only functions that agree in a whole *band* of the signature are compared.

use std::fmt;

use foldhash::HashMap;
use repoquarry_dataset::{StoredAssertion, Suite};
use repoquarry_text::{number, number_and_share, write_table};
use serde::Serialize;

use crate::Leakage;
use crate::leakage::hash_all;

/// With these, 95% of the pairs that are just similar enough share a band.
const BANDS: usize = 10;
const BAND_LENGTH: usize = 6;
const SIMILAR_PERCENT: usize = 80;
/// Boilerplate can give thousands of training functions one band. Only this many are compared.
const MAX_COMPARISONS: usize = 256;

type Signature = [u8; BANDS * BAND_LENGTH];

/// The rows of one evaluation suite whose test function has at least 80% of its runs of three words
/// in common with the test function of a training row. Names of tests and layout do not count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NearRepeats {
    /// The suite.
    pub suite: Suite,
    /// How many rows the suite has.
    pub rows: u64,
    /// How many of them are near-repeats.
    pub near_repeats: u64,
}

#[derive(Default)]
pub(super) struct NearRepeatMeter {
    /// The rows of each suite, for each distinct function.
    functions: HashMap<Signature, [u32; Suite::ALL.len()]>,
    /// The function whose rows are being read: a hash of its place, its suite and its rows so far.
    current: Option<(u64, Suite, u32)>,
    text: String,
}

impl NearRepeatMeter {
    pub(super) fn add(&mut self, suite: Suite, row: &StoredAssertion) {
        let place =
            hash_all([row.commit.repo_id, row.commit.sha, row.test_file, row.test_function]);
        if row.test_function.is_empty() || self.current.is_some_and(|it| it.0 != place) {
            self.end_function();
        }
        self.current.get_or_insert((place, suite, 0)).2 += 1;
        let header = [row.language.conventions().function_keyword, row.test_function, "("].concat();
        let start = memchr::memmem::rfind(row.prefix.as_bytes(), header.as_bytes());
        let start = start.map(|at| at + header.len()).or_else(|| row.prefix.rfind('\n'));
        self.text.clear();
        self.text.extend([&row.prefix[start.unwrap_or(0)..], " ", row.target]);
    }

    fn end_function(&mut self) {
        if let Some((_, suite, rows)) = self.current.take() {
            self.functions.entry(signature(&self.text)).or_default()[suite as usize] += rows;
        }
    }

    /// Gives a figure for each suite that `leakage` has.
    pub(super) fn finish(mut self, leakage: &[Leakage]) -> Vec<NearRepeats> {
        self.end_function();
        let is_training = |rows: &[u32]| rows[Suite::Train as usize] > 0;
        let functions = self.functions.into_iter().map(|(it, rows)| (it, rows, is_training(&rows)));
        let mut functions = Vec::from_iter(functions);
        for band in (0..BANDS).map(|band| band * BAND_LENGTH..(band + 1) * BAND_LENGTH) {
            let band_of = |it: &Signature| <[u8; BAND_LENGTH]>::try_from(&it[band.clone()]).ok();
            functions.sort_unstable_by_key(|(it, rows, _)| (band_of(it), !is_training(rows), *it));
            for alike in functions.chunk_by_mut(|a, b| band_of(&a.0) == band_of(&b.0)) {
                let (training, others) =
                    alike.split_at_mut(alike.partition_point(|it| is_training(&it.1)));
                for (signature, _, is_near) in others.iter_mut().filter(|it| !it.2) {
                    *is_near = training
                        .iter()
                        .take(MAX_COMPARISONS)
                        .any(|it| are_similar(&it.0, signature));
                }
            }
        }
        let near = |suite| {
            functions.iter().filter(|it| it.2).map(|it| u64::from(it.1[suite as usize])).sum()
        };
        let figure = |it: &Leakage| NearRepeats {
            suite: it.suite,
            rows: it.rows,
            near_repeats: near(it.suite),
        };
        leakage.iter().map(figure).collect()
    }
}

fn signature(text: &str) -> Signature {
    let words =
        text.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty());
    repoquarry_text::minhash(words.map(str::as_bytes))
}

fn are_similar(a: &Signature, b: &Signature) -> bool {
    100 * a.iter().zip(b).filter(|(a, b)| a == b).count() >= SIMILAR_PERCENT * a.len()
}

/// Writes a blank line and a table, unless there is nothing to show.
pub(super) fn write_near_repeats(out: &mut fmt::Formatter, suites: &[NearRepeats]) -> fmt::Result {
    if suites.is_empty() {
        return Ok(());
    }
    writeln!(out)?;
    let rows = suites.iter().map(|it| {
        [it.suite.name().to_owned(), number(it.rows), number_and_share(it.near_repeats, it.rows)]
    });
    write_table(out, ["Tests nearly equal to a training test", "rows", "near-repeats"], rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_edit_stays_similar_and_a_large_one_does_not() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut words = Vec::from_iter((0..150).map(|_| random.u32(..).to_string()));
            let original = signature(&words.join(" "));
            words[random.usize(..150)] = "changed".to_owned();
            assert!(are_similar(&original, &signature(&words.join(",\n"))));
            assert!(!are_similar(&original, &signature(&words[..60].join(" "))));
        }
    }
}
