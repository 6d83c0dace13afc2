//! Reads, decodes and scans one version of a test file.

use std::slice::from_ref;
use std::sync::{Arc, OnceLock};

use repoquarry_language::{Assertion, Scan};
use repoquarry_languages::AnyLanguage;
use repoquarry_screen::may_hold_credentials;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::checkpoint::Skipped;
use crate::error::Result;
use crate::objects::Reader;
use crate::rules::{RuleSet, Rules};
use crate::tree::Blob;

/// The assertions of one version of a test file.
#[derive(Default)]
pub(crate) struct TestVersion {
    pub language: AnyLanguage,
    /// Its decoded text.
    pub text: Arc<String>,
    /// The assertions whose forms the rule set counts.
    pub assertions: Vec<Assertion>,
    /// Under the `paper` rules, a digest of each assertion's kind, prefix and target.
    pub keys: Vec<u128>,
    /// The reason for each thing that was left out, with its line unless the whole file was.
    pub skipped: Vec<(Option<u32>, String)>,
    /// If the rules ask for it, its text with the credentials overwritten, made when it is needed.
    concealed: Option<OnceLock<Vec<u8>>>,
}

impl TestVersion {
    pub(crate) fn read(
        reader: &Reader,
        language: AnyLanguage,
        scan: impl FnOnce(&str) -> Scan,
        rules: &Rules,
        blob: Blob,
    ) -> Result<Self> {
        let unusable = |reason: &str| {
            let skipped = vec![(None, format!("file skipped: {reason}"))];
            Ok(Self { language, skipped, ..Self::default() })
        };
        if reader.size(blob.id)? > rules.limits.file_bytes {
            return unusable("over the size limit");
        }
        let text = match language.decode(&reader.read(blob.id, gix::objs::Kind::Blob)?) {
            Ok(text) => Arc::new(text.into_owned()),
            Err(error) => return unusable(&format!("it {error}")),
        };
        let scan = scan(&text);
        let (mut assertions, mut keys) = (scan.assertions, Vec::new());
        let prefixes: u64 = assertions.iter().map(|it| it.target_start() as u64).sum();
        if prefixes > rules.limits.prefix_bytes {
            return unusable("its prefixes are over the size limit");
        }
        if rules.set == RuleSet::Paper {
            assertions.retain(|it| it.form.is_paper_form);
            keys = paper_keys(&text, &assertions);
        }
        let skipped = scan.problems.iter();
        let skipped =
            skipped.map(|it| (Some(it.line), format!("definition skipped: {}", it.fault)));
        let concealed = rules.conceals_credentials.then(OnceLock::new);
        Ok(Self { language, text, assertions, keys, skipped: skipped.collect(), concealed })
    }

    /// A target as a later version's row may quote it. By then the rest of this file is gone, and
    /// with it whatever shows that the target is a secret.
    pub(crate) fn quotable_target(&self, assertion: &Assertion) -> String {
        let (start, conceal) =
            (assertion.target_start, || crate::diff::conceal(self.text.as_bytes()));
        let place = start..start + assertion.form.lengths[1];
        let is_suspect = |_: &_| may_hold_credentials(self.text.as_bytes(), from_ref(&place));
        let concealed = self.concealed.as_ref().filter(is_suspect);
        match concealed.map(|it| &it.get_or_init(conceal)[place.clone()]) {
            Some(concealed) if *concealed != self.text.as_bytes()[place] => {
                // A call's target has gained a bracket.
                let bracket = assertion.form.reading.place.part.is_in_call();
                String::from_utf8_lossy(concealed).into_owned() + if bracket { ")" } else { "" }
            }
            _ => assertion.target().to_owned(),
        }
    }

    /// Counts what was left out of this version, which is at `path` in `commit`.
    pub(crate) fn report(&self, skipped: &mut Skipped, commit: &str, path: &str) {
        for (line, reason) in &self.skipped {
            let place = line.map_or(path.to_owned(), |line| format!("{path}:{line}"));
            skipped.add(commit, &place, reason);
        }
    }
}

/// Hashes each assertion's kind, prefix and target, with each run of white space as one space. The
/// prefixes share one running hash, so the text is read only once.
fn paper_keys(text: &str, assertions: &[Assertion]) -> Vec<u128> {
    let mut order: Vec<usize> = (0..assertions.len()).collect();
    order.sort_unstable_by_key(|&index| assertions[index].target_start());
    let (mut keys, mut prefix, mut done) = (vec![0; order.len()], Xxh3::new(), 0);
    let (mut collapsed, mut in_space) = (Vec::new(), true);
    for index in order {
        let assertion = &assertions[index];
        let end = text[..assertion.target_start()].trim_ascii_end().len().max(done);
        collapse_spaces(&text[done..end], &mut in_space, &mut collapsed);
        prefix.update(&collapsed);
        done = end;
        collapse_spaces(assertion.target(), &mut true, &mut collapsed);
        collapsed.extend(assertion.form.kind.bytes());
        keys[index] = prefix.digest128() ^ xxh3_128(&collapsed).rotate_left(1);
    }
    keys
}

/// Replaces `collapsed` with `text`, in which each run of white space becomes one space. `in_space`
/// carries over whether the text before ended in white space.
fn collapse_spaces(text: &str, in_space: &mut bool, collapsed: &mut Vec<u8>) {
    if !text.is_ascii() && text.contains(is_wide_space) {
        return collapse_spaces(&text.replace(is_wide_space, " "), in_space, collapsed);
    }
    collapsed.resize(text.len(), 0);
    let mut length = 0;
    // This loop has no branch, because a processor cannot predict where the spaces are.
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
