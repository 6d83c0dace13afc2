//! Compares the tables with what the manifest says about them.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{Manifest, Suite, TableFile, sha256_file};

use super::findings::{Findings, Rule};
use super::history::HistoryCheck;
use crate::Result;

/// Returns `None` if there is no manifest. One that cannot be read is a fault, and gives `None` too.
pub(super) fn read_manifest(dir: &Path, findings: &mut Findings) -> Result<Option<Manifest>> {
    Manifest::read(dir).or_else(|error| {
        // A later format may be sound by rules that this version does not know.
        if let repoquarry_dataset::Error::NewerFormat { .. } = error {
            return Err(error.into());
        }
        findings.fault(Rule::Files, error);
        Ok(None)
    })
}

/// Compares each table's digest, size and row count with the manifest. A path that is only in the
/// manifest is never opened.
pub(super) fn compare_files(files: &[TableFile], manifest: &Manifest, findings: &mut Findings) {
    for entry in &manifest.files {
        let is_there = files.iter().any(|file| file.name == entry.path);
        findings.require(Rule::Files, is_there, || format!("{} is missing", entry.path));
    }
    for file in files {
        let name = &file.name;
        let Some(entry) = manifest.files.iter().find(|entry| entry.path == *name) else {
            findings.fault(Rule::Files, format_args!("{name} is not in the manifest"));
            continue;
        };
        // A file that cannot be read is a fault when its rows are scanned.
        if let Ok(digest) = sha256_file(&file.path) {
            findings.require(Rule::Files, digest == entry.sha256, || {
                format!("{name} has SHA-256 {digest}; the manifest says {}", entry.sha256)
            });
        }
        if let Ok((rows, bytes)) = file.open().map(|table| (table.rows(), table.bytes())) {
            for (unit, found, listed) in [("rows", rows, entry.rows), ("bytes", bytes, entry.bytes)]
            {
                findings.require(Rule::Files, found == listed, || {
                    format!("{name} has {found} {unit}; the manifest says {listed}")
                });
            }
        }
    }
}

/// Compares the rows of each suite, and each repository's split, commits and rows.
pub(super) fn compare_counts(history: &HistoryCheck, manifest: &Manifest, findings: &mut Findings) {
    let is_listed =
        |suite: &Suite| *suite != Suite::OodTest || manifest.suites.contains_key(suite.name());
    if !Suite::ALL.into_iter().filter(is_listed).all(|suite| history.has_both_tables(suite)) {
        return;
    }
    for suite in Suite::ALL {
        let commits =
            history.repositories.commits().filter(|(_, _, commit)| commit.suite() == suite);
        let found: u64 = commits.map(|(_, _, commit)| u64::from(commit.rows)).sum();
        let listed = manifest.suites.get(suite.name()).copied().unwrap_or(0);
        findings.require(Rule::Counts, found == listed, || {
            format!("the {} suite has {found} rows; the manifest says {listed}", suite.name())
        });
    }
    let listed = BTreeMap::from_iter(manifest.repositories.iter().map(|r| (&r.id, r)));
    for history in &history.repositories.by_number {
        let (id, commits) = (&history.id, history.commits.values());
        let Some(listed) = listed.get(id) else {
            findings.fault(Rule::Counts, format_args!("{id} is not in the manifest"));
            continue;
        };
        let split = commits.clone().next().map(|commit| commit.cross_repo);
        findings.require(Rule::Counts, split == listed.cross_repo_split, || {
            format!("{id} is not in the split that the manifest gives it")
        });
        for (unit, found, listed) in [
            ("commits", commits.len() as u64, listed.kept_commits),
            ("rows", commits.map(|commit| u64::from(commit.rows)).sum(), listed.rows),
        ] {
            findings.require(Rule::Counts, found == listed, || {
                format!("{id} has {found} {unit}; the manifest says {listed}")
            });
        }
    }
    for (id, listed) in listed.into_iter().filter(|(_, listed)| listed.rows > 0) {
        findings.require(Rule::Counts, history.repositories.history(id).is_some(), || {
            format!("{id} has no rows; the manifest says {}", listed.rows)
        });
    }
}

/// Compares the docstrings of each source with the number that its funnel kept.
pub(super) fn compare_funnels(
    sources: BTreeMap<String, u64>,
    manifest: &Manifest,
    findings: &mut Findings,
) {
    let mut counts = BTreeMap::from_iter(sources.into_iter().map(|(name, n)| (name, (n, 0u64))));
    for funnel in &manifest.funnels {
        let (_, listed) = counts.entry(funnel.source.clone()).or_default();
        *listed = listed.saturating_add(funnel.kept);
    }
    for (source, (found, listed)) in counts {
        findings.require(Rule::Counts, found == listed, || {
            format!("{source} has {found} docstrings; the manifest says {listed}")
        });
    }
}
