//! Decides which assertions of a commit are new, and which of those replace an older one.
//!
//! Under the `strict` rules an assertion is new if neither its identity nor the body of its function
//! was in any earlier commit, and it is no rewrite. Under the `paper` rules it is new if its *key*, a
//! digest of its kind, prefix and target, was not in the previous version of its file.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use repoquarry_language::Assertion;
use serde::{Deserialize, Serialize};

use crate::kept::Row;
use crate::renames::FileChange;
use crate::rewrites::remove_rewrites;
use crate::rules::RuleSet;
use crate::test_version::TestVersion;

/// A test file that a commit changed. If it was added or deleted, the missing side is an empty
/// version.
pub(crate) struct TestEdit<'a> {
    pub file: &'a FileChange,
    pub old: &'a TestVersion,
    pub new: &'a TestVersion,
    /// How many assertions both versions start with, and how many of the others they end with.
    equal_ends: [usize; 2],
}

impl<'a> TestEdit<'a> {
    pub(crate) fn new(file: &'a FileChange, old: &'a TestVersion, new: &'a TestVersion) -> Self {
        let is_same =
            |(a, b): &(&Assertion, &Assertion)| (a.identity, a.body) == (b.identity, b.body);
        let (before, after) = (&old.assertions, &new.assertions);
        let head = before.iter().zip(after).take_while(is_same).count();
        let tail =
            before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(is_same).count();
        Self { file, old, new, equal_ends: [head, tail] }
    }

    /// The assertions of one of its versions that stand between the equal ends, with their indices.
    pub(crate) fn middle(
        &self,
        version: &'a TestVersion,
    ) -> impl Iterator<Item = (usize, &'a Assertion)> + use<'a> {
        let [head, tail] = self.equal_ends;
        (head..).zip(&version.assertions[head..version.assertions.len() - tail])
    }
}

/// What the rules remember of earlier commits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SeenAssertions {
    identities: HashSet<u128>,
    bodies: HashSet<u128>,
    /// How many assertions would have been new, if they were not rewrites.
    pub rewrites: u64,
    /// Under the `paper` rules, the keys that each broken file had before it broke. Without them,
    /// fixing a syntax error would make old assertions look new.
    before_breaking: BTreeMap<Vec<u8>, HashSet<u128>>,
}

impl SeenAssertions {
    /// Returns the rows of each changed file of one commit, and remembers its assertions.
    pub(crate) fn new_rows(&mut self, rules: RuleSet, edits: &[TestEdit<'_>]) -> Vec<Vec<Row>> {
        let new = match rules {
            RuleSet::Strict => self.never_seen(edits),
            RuleSet::Paper => edits.iter().map(|edit| self.not_in_previous(edit)).collect(),
        };
        edits.iter().zip(new).map(|(edit, new)| rows(edit, &new)).collect()
    }

    /// Applies the `strict` rules. Returns the indices of the new assertions of each file.
    fn never_seen(&mut self, edits: &[TestEdit<'_>]) -> Vec<Vec<usize>> {
        // These are remembered only at the end, so an assertion that one commit adds to two files
        // is new in both.
        let (mut identities, mut bodies) = (Vec::new(), Vec::new());
        let new_in = |edit: &TestEdit<'_>| {
            let mut new = Vec::new();
            let (mut current_body, mut body_was_seen) = (None, false);
            for (index, assertion) in edit.middle(edit.new) {
                let body = assertion.body;
                if body != current_body {
                    current_body = body;
                    body_was_seen = body.is_some_and(|body| self.bodies.contains(&body));
                    bodies.extend(body.filter(|_| !body_was_seen));
                }
                if !self.identities.contains(&assertion.identity) {
                    identities.push(assertion.identity);
                    new.extend((!body_was_seen && !assertion.target().is_empty()).then_some(index));
                }
            }
            new
        };
        let mut new = Vec::from_iter(edits.iter().map(new_in));
        self.rewrites += remove_rewrites(edits, &mut new);
        self.identities.extend(identities);
        self.bodies.extend(bodies);
        new
    }

    /// Applies the `paper` rules. Returns the indices of the file's new assertions.
    fn not_in_previous(&mut self, edit: &TestEdit<'_>) -> Vec<usize> {
        let mut known = self.before_breaking.remove(edit.file.old_path()).unwrap_or_default();
        let carried = (!edit.new.skipped.is_empty()).then(|| known.clone());
        known.extend(&edit.old.keys);
        let keys = edit.new.keys.iter().enumerate();
        let new = keys.filter(|(_, key)| !known.contains(key)).map(|(index, _)| index).collect();
        if let Some(carried) = carried {
            let keys = if edit.old.skipped.is_empty() { known } else { carried };
            self.before_breaking.insert(edit.file.change.path.clone(), keys);
        }
        new
    }
}

/// Makes a row for each assertion whose index is in `new`, which is sorted. An assertion replaces
/// one that vanished in this commit if the two have the same frame, that is, if they differ only in
/// their targets.
fn rows(edit: &TestEdit<'_>, new: &[usize]) -> Vec<Row> {
    if new.is_empty() {
        return Vec::new();
    }
    let identities = |version| HashSet::from_iter(edit.middle(version).map(|it| it.1.identity));
    let (old_identities, new_identities) = (identities(edit.old), identities(edit.new));
    let mut vanished: HashMap<u128, VecDeque<&Assertion>> = HashMap::default();
    let before = edit.middle(edit.old).map(|it| it.1);
    for assertion in
        before.filter(|it| !new_identities.contains(&it.identity) && !it.target().is_empty())
    {
        vanished.entry(assertion.frame()).or_default().push_back(assertion);
    }
    let mut new = new.iter().peekable();
    let row = |(index, assertion): (usize, &Assertion)| {
        let appeared = !vanished.is_empty()
            && new_identities.contains(&assertion.identity)
            && !old_identities.contains(&assertion.identity);
        let replaced = appeared.then(|| vanished.get_mut(&assertion.frame())?.pop_front());
        new.next_if_eq(&&index)?;
        Some(Row {
            old_target: replaced.flatten().map(|it| edit.old.quotable_target(it)),
            ..Row::new(assertion, &edit.new.text)
        })
    };
    edit.new.assertions.iter().enumerate().filter_map(row).collect()
}
