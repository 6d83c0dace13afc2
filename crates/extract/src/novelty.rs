//! Which assertions are new, and which of those replace another.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};
use repoquarry_python::Assertion;
use serde::{Deserialize, Serialize};

use crate::kept::Row;
use crate::renames::Pair;
use crate::rules::RuleSet;
use crate::version::Version;

/// A test file that a commit changed. A side that is absent is an empty version.
pub(crate) struct Edit<'a> {
    pub pair: &'a Pair,
    pub old: &'a Version,
    pub new: &'a Version,
}

/// What the rules remember of earlier commits.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    identities: HashSet<u128>,
    bodies: HashSet<u128>,
    /// Under `paper` rules, the keys from before a file broke, so that mending it gives no rows.
    before_breaking: BTreeMap<Vec<u8>, HashSet<u128>>,
}

impl Memory {
    /// The rows of each file of one commit.
    pub(crate) fn admit(&mut self, rules: RuleSet, edits: &[Edit<'_>]) -> Vec<Vec<Row>> {
        let new = match rules {
            RuleSet::Strict => self.never_seen(edits),
            RuleSet::Paper => edits.iter().map(|edit| self.not_in_previous(edit)).collect(),
        };
        edits.iter().zip(new).map(|(edit, new)| rows(edit, &new)).collect()
    }

    fn never_seen(&mut self, edits: &[Edit<'_>]) -> Vec<Vec<usize>> {
        // Remembered only afterwards: what two files of one commit share is new in both.
        let (mut identities, mut bodies) = (Vec::new(), Vec::new());
        let mut new_in = |version: &Version| {
            let mut new = Vec::new();
            let mut function = (None, false);
            for (index, assertion) in version.assertions.iter().enumerate() {
                let body = assertion.function_body();
                if body != function.0 {
                    function = (body, body.is_some_and(|body| self.bodies.contains(&body)));
                    bodies.extend(body.filter(|_| !function.1));
                }
                if !self.identities.contains(&assertion.identity()) {
                    identities.push(assertion.identity());
                    new.extend((!function.1).then_some(index));
                }
            }
            new
        };
        let new = edits.iter().map(|edit| new_in(edit.new)).collect();
        self.identities.extend(identities);
        self.bodies.extend(bodies);
        new
    }

    fn not_in_previous(&mut self, edit: &Edit<'_>) -> Vec<usize> {
        let mut known = self.before_breaking.remove(edit.pair.old_path()).unwrap_or_default();
        let carried = (!edit.new.skipped.is_empty()).then(|| known.clone());
        known.extend(&edit.old.keys);
        let keys = edit.new.keys.iter().enumerate();
        let new = keys.filter(|(_, key)| !known.contains(key)).map(|(index, _)| index).collect();
        if let Some(carried) = carried {
            let keys = if edit.old.skipped.is_empty() { known } else { carried };
            self.before_breaking.insert(edit.pair.change.path.clone(), keys);
        }
        new
    }
}

/// `new` holds indices of the new version's assertions, ascending.
fn rows(edit: &Edit<'_>, new: &[usize]) -> Vec<Row> {
    if new.is_empty() {
        return Vec::new();
    }
    let (before, after) = (&edit.old.assertions, &edit.new.assertions);
    let identities =
        |all: &[Assertion]| all.iter().map(Assertion::identity).collect::<HashSet<_>>();
    let (were, are) = (identities(before), identities(after));
    let mut vanished: HashMap<u128, VecDeque<&str>> = HashMap::default();
    for assertion in before.iter().filter(|it| !are.contains(&it.identity())) {
        vanished.entry(assertion.frame()).or_default().push_back(assertion.target());
    }
    let mut new = new.iter().peekable();
    let row = |(index, assertion): (usize, &Assertion)| {
        let appeared = !vanished.is_empty() && !were.contains(&assertion.identity());
        let replaced = appeared.then(|| vanished.get_mut(&assertion.frame())?.pop_front());
        new.next_if_eq(&&index)?;
        Some(Row { old_target: replaced.flatten().map(str::to_owned), ..Row::new(assertion) })
    };
    after.iter().enumerate().filter_map(row).collect()
}
