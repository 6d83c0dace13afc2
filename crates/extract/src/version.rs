//! One version of a test file, scanned.

use gix::objs::Kind;
use repoquarry_python::{Assertion, Scanner, decode};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::checkpoint::Skipped;
use crate::error::Result;
use crate::objects::Reader;
use crate::rules::{RuleSet, Rules};
use crate::tree::Blob;

#[derive(Default)]
pub(crate) struct Version {
    /// Those of the forms that the rules count.
    pub assertions: Vec<Assertion>,
    /// Under `paper` rules, what makes each assertion new.
    pub keys: Vec<u128>,
    /// What was left out and why, with a line where less than the file was.
    pub skipped: Vec<(Option<u32>, String)>,
}

impl Version {
    /// The version of a blob of `size` bytes, and its text.
    pub(crate) fn read(
        reader: &Reader,
        scanner: &Scanner,
        rules: &Rules,
        blob: Blob,
        size: u64,
    ) -> Result<(Self, String)> {
        let unusable = |reason: &str| {
            let skipped = vec![(None, format!("file skipped: {reason}"))];
            Ok((Self { skipped, ..Self::default() }, String::new()))
        };
        if size > rules.limits.file_bytes {
            return unusable("over the size limit");
        }
        let text = match decode(&reader.read(blob.id, Kind::Blob)?) {
            Ok(text) => text.into_owned(),
            Err(error) => return unusable(&format!("it {error}")),
        };
        let scan = scanner.scan(&text);
        let (mut assertions, mut keys) = (scan.assertions, Vec::new());
        let prefixes: u64 = assertions.iter().map(|it| it.target_start() as u64).sum();
        if prefixes > rules.limits.prefix_bytes {
            return unusable("its prefixes are over the size limit");
        }
        if rules.set == RuleSet::Paper {
            assertions.retain(Assertion::is_paper_form);
            keys = paper_keys(&text, &assertions);
        }
        let skipped = scan.problems.iter();
        let skipped =
            skipped.map(|it| (Some(it.line), format!("definition skipped: {}", it.fault)));
        Ok((Self { assertions, keys, skipped: skipped.collect() }, text))
    }

    /// Counts what was left out of this version, which is at `path` in `commit`.
    pub(crate) fn report(&self, skipped: &mut Skipped, commit: &str, path: &str) {
        for (line, reason) in &self.skipped {
            let place = line.map_or(path.to_owned(), |line| format!("{path}:{line}"));
            skipped.add(commit, &place, reason);
        }
    }
}

/// Digests of (type, prefix, target) with white space runs collapsed, in one pass over the text.
fn paper_keys(text: &str, assertions: &[Assertion]) -> Vec<u128> {
    let mut order: Vec<usize> = (0..assertions.len()).collect();
    order.sort_unstable_by_key(|&index| assertions[index].target_start());
    let (mut keys, mut prefix, mut done) = (vec![0; order.len()], Xxh3::new(), 0);
    let (mut collapsed, mut in_space) = (Vec::new(), true);
    for index in order {
        let assertion = &assertions[index];
        let end = text[..assertion.target_start()].trim_ascii_end().len().max(done);
        collapse(&text[done..end], &mut in_space, &mut collapsed);
        prefix.update(&collapsed);
        done = end;
        collapse(assertion.target(), &mut true, &mut collapsed);
        collapsed.extend(assertion.kind().bytes());
        keys[index] = prefix.digest128() ^ xxh3_128(&collapsed).rotate_left(1);
    }
    keys
}

fn collapse(text: &str, in_space: &mut bool, collapsed: &mut Vec<u8>) {
    if !text.is_ascii() && text.contains(is_wide_space) {
        return collapse(&text.replace(is_wide_space, " "), in_space, collapsed);
    }
    collapsed.resize(text.len(), 0);
    let mut length = 0;
    // Without a branch, because spaces are unpredictable.
    for byte in text.bytes() {
        let is_space = byte <= b' ';
        collapsed[length] = byte.max(b' ');
        length += usize::from(!(is_space & *in_space));
        *in_space = is_space;
    }
    collapsed.truncate(length);
}

fn is_wide_space(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
}
