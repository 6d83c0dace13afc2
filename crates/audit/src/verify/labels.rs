//! Checks the labels of assertions, by working them out again from the row's other columns.

use std::fmt::Display;

use jiff::Timestamp;
use repoquarry_dataset::{CommitKey, Manifest, StoredAssertion, TableFile, committed_at};
use repoquarry_labels::{Role, is_copyable};
use repoquarry_language::Reading;
use repoquarry_languages::Slot;
use repoquarry_smartcap::Caps;

use super::findings::{Findings, Rule};

/// Checks the rows of one table. A table may lack a label, but then every row must lack it.
pub(super) struct LabelCheck {
    caps: Caps,
    /// Which labels the table's first row has.
    first_row_has: Option<[bool; 6]>,
    /// The latest `committed_at`, so that the rows of a commit need only one check of it.
    checked_date: String,
}

impl LabelCheck {
    pub(super) fn new(manifest: Option<&Manifest>) -> Self {
        let caps = manifest.and_then(|manifest| manifest.settings.cap).unwrap_or_default();
        Self { caps, first_row_has: None, checked_date: String::new() }
    }

    pub(super) fn check(
        &mut self,
        file: &TableFile,
        row: &StoredAssertion,
        findings: &mut Findings,
    ) {
        let name = &file.name;
        if let Some(event) = row.event {
            findings.require(Rule::Labels, matches!(event, "added" | "modified"), || {
                format!("{name}: {row} has assertion_event_type `{event}`")
            });
        }
        if let Some(date) = row.commit.committed_at.filter(|&date| date != self.checked_date) {
            check_date(file, &row.commit, findings);
            date.clone_into(&mut self.checked_date);
        }
        let has = [
            row.id.is_some(),
            row.target_role.is_some(),
            row.trivial.is_some(),
            row.verbatim.is_some(),
            row.copyable.is_some(),
            row.slot.is_some(),
        ];
        findings.require(Rule::Labels, has == *self.first_row_has.get_or_insert(has), || {
            format!("{name}: {row} and the table's first row differ in which labels are null")
        });

        let mut compare = |column: &str,
                           is_right: bool,
                           found: &dyn Display,
                           right: &dyn Display| {
            findings.require(Rule::Labels, is_right, || {
                format!("{name}: {row} has {column} `{found}`; its other columns give `{right}`")
            });
        };
        // Rows that differ have different ids, so right ids are also unique.
        if let Some(found) = row.id {
            let right = row.unlabelled().id();
            compare("id", found == right.as_str(), &found, &right);
        }
        // Where the prefix cannot be read backwards, only the scanner could tell what is right.
        let readings = || row.language.readings(row.assertion_type, row.prefix, row.target);
        let slot_of = |place| Slot::new(row.language, place);
        let slot = row.slot.map(|text| text.parse::<Slot>().ok());
        let agrees = |it: &Reading| {
            // Tables without suffixes were labelled before `expected_x` counted as an expectation.
            let is_older = |role| {
                row.suffix.is_none()
                    && [role, it.role.name()].iter().all(|it| matches!(*it, "expected" | "actual"))
                    && [row.prefix, row.target]
                        .iter()
                        .any(|it| it.to_ascii_lowercase().contains("expected"))
            };
            row.target_role.is_none_or(|role| role == it.role.name() || is_older(role))
                && slot.is_none_or(|slot| slot == Some(slot_of(it.place)))
        };
        if (row.target_role.is_some() || slot.is_some()) && !readings().any(|it| agrees(&it)) {
            let is_sure = readings().next().is_some();
            let right = row.language.recover(row.assertion_type, row.prefix, row.target);
            if let Some(found) = row.target_role {
                let is_right = if is_sure {
                    found == right.role.name()
                } else {
                    Role::from_name(found).is_some()
                };
                compare("target_role", is_right, &found, &right.role.name());
            }
            if let Some((found, slot)) = row.slot.zip(slot) {
                let right = slot_of(right.place);
                compare("slot", slot.is_some_and(|slot| slot == right || !is_sure), &found, &right);
            }
        }
        if let Some(found) = row.trivial {
            let right = self.caps.is_trivial(row.target);
            compare("trivial", found == right, &found, &right);
        }
        if let Some(found) = row.copyable {
            let right = is_copyable(row.prefix, row.target);
            compare("copyable", found == right, &found, &right);
        }
    }
}

/// Checks that `committed_at` is written the way a build writes it, so that it sorts as text.
pub(super) fn check_date(file: &TableFile, commit: &CommitKey, findings: &mut Findings) {
    let Some(date) = commit.committed_at else { return };
    let rewritten = date.parse().ok().map(Timestamp::as_second).and_then(committed_at);
    findings.require(Rule::Labels, rewritten.as_deref() == Some(date), || {
        format!(
            "{}: {commit} has committed_at `{date}`, not a UTC time such as 2025-04-01T09:30:00Z",
            file.name
        )
    });
}
