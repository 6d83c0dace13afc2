//! Reads each table once, and shows its rows to every check.

mod caps;
mod context;
mod embeddings;
mod files;
mod findings;
mod history;
mod labels;
mod near_repeats;
mod order;
mod schema;
mod snapshot_caps;
mod snapshots;
mod splits;

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::Error::{Spill, Table as Unreadable};
use repoquarry_dataset::{Detail, Manifest, Suite, Table, TableFile, TableKind};
use repoquarry_progress::Watcher;

use self::caps::CapCheck;
use self::embeddings::EmbeddingCheck;
pub use self::findings::{Check, Verification};
use self::findings::{Findings, Rule};
use self::history::HistoryCheck;
use self::labels::LabelCheck;
use self::near_repeats::NearRepeatMeter;
pub use self::near_repeats::NearRepeats;
use self::order::{DocstringDuplicates, OrderCheck};
use self::snapshot_caps::SnapshotCapCheck;
use self::snapshots::SuiteCopies;
use self::splits::SplitCheck;
use crate::context::Definitions;
use crate::leakage::LeakageMeter;
use crate::tally::count;
use crate::{Error, Result};

/// Checks the dataset in `dir`, with or without a manifest, and measures its leakage.
///
/// Whatever is wrong with the dataset is a fault in the result. It is an error only when the
/// folder has no table, a build left it half replaced, the manifest is of a later format, or
/// temporary files cannot be written.
pub fn verify(dir: &Path) -> Result<Verification> {
    verify_watched(dir, &())
}

/// Like [`verify`], but it returns [`Error::Cancelled`] once the watcher cancels.
pub fn verify_watched(dir: &Path, watcher: &dyn Watcher) -> Result<Verification> {
    let mut files = TableFile::all_in(dir)?;
    let tables = files.iter().map(|file| file.name.clone()).collect();
    let mut findings = Findings::new();
    let manifest = files::read_manifest(dir, &mut findings)?;
    let manifest = manifest.as_ref();
    if let Some(manifest) = manifest {
        files::compare_files(&files, manifest, &mut findings);
    }

    // Each assertion is checked against its commit, so the commits tables are read first.
    files.sort_by_key(|file| !file.table.kind().has_commits());
    let mut verifier = Verifier::new(&files, manifest, findings, watcher);
    for file in &files {
        match verifier.read(file) {
            Ok(()) => {}
            Err(error @ (Error::Cancelled(_) | Error::Dataset(Spill { .. }))) => return Err(error),
            Err(Error::Dataset(Unreadable(repoquarry_records::Error::Value { cause, .. }))) => {
                verifier.findings.fault(Rule::Schema, format_args!("{}: {cause}", file.name));
            }
            Err(unreadable) => verifier.findings.fault(Rule::Files, unreadable),
        }
    }
    // A fault in that table was reported when it was read.
    let Verifier { leakage, history, snapshots, leakage_is_of_snapshots, .. } = &mut verifier;
    if !*leakage_is_of_snapshots && snapshots.rows_read.contains(&Suite::Train) {
        leakage.add_snapshot(&files, |id| history.repositories.number_of(id))?;
    }
    verifier.finish(tables)
}

struct Verifier<'a> {
    manifest: Option<&'a Manifest>,
    watcher: &'a dyn Watcher,
    findings: Findings,
    splits: SplitCheck,
    /// Checks `commits` with `qna`.
    history: HistoryCheck,
    /// Checks `snapshots/commits` with `snapshots/qna`.
    snapshots: HistoryCheck,
    caps: CapCheck,
    snapshot_caps: SnapshotCapCheck,
    /// This is `None` unless there are both snapshots and tables to compare them with.
    copies: Option<SuiteCopies>,
    embeddings: EmbeddingCheck,
    definitions: Option<Definitions>,
    leakage: LeakageMeter,
    near_repeats: NearRepeatMeter,
    /// How many docstring pairs there are, and how many of them are from held-out repositories.
    docstrings: (u64, u64),
    /// The pairs of each `source`, once a table of them has been read.
    docstring_sources: Option<BTreeMap<String, u64>>,
    duplicates: Option<DocstringDuplicates>,
    leakage_is_of_snapshots: bool,
}

impl<'a> Verifier<'a> {
    fn new(
        files: &[TableFile],
        manifest: Option<&'a Manifest>,
        mut findings: Findings,
        watcher: &'a dyn Watcher,
    ) -> Self {
        let definitions =
            Definitions::among(files).map_err(|error| findings.fault(Rule::Files, error));
        let has_qna = files.iter().any(|file| matches!(file.table.kind(), TableKind::Qna));
        let has_history =
            has_qna || files.iter().any(|f| matches!(f.table.kind(), TableKind::Commits));
        Self {
            manifest,
            watcher,
            findings,
            splits: SplitCheck::default(),
            history: HistoryCheck::new(false),
            snapshots: HistoryCheck::new(true),
            caps: CapCheck::new(manifest),
            snapshot_caps: SnapshotCapCheck::new(manifest),
            copies: (has_history && files.iter().any(TableFile::is_snapshot))
                .then(SuiteCopies::default),
            embeddings: EmbeddingCheck::default(),
            definitions: definitions.unwrap_or_default(),
            leakage: LeakageMeter::new(),
            near_repeats: NearRepeatMeter::default(),
            docstrings: (0, 0),
            docstring_sources: None,
            duplicates: manifest.map(|_| DocstringDuplicates::new()),
            leakage_is_of_snapshots: !has_qna,
        }
    }

    fn read(&mut self, file: &TableFile) -> Result<()> {
        let reader = file.open()?;
        self.findings.require(Rule::Files, true, String::new);
        if !schema::check(file, &reader, self.manifest.is_some(), &mut self.findings) {
            return Ok(());
        }
        match file.table.kind() {
            TableKind::Commits | TableKind::SnapshotCommits => self.read_commits(file),
            TableKind::Docstrings => self.read_docstrings(file),
            TableKind::Qna | TableKind::SnapshotQna => self.read_assertions(file),
            _ => Ok(()),
        }
    }

    fn read_commits(&mut self, file: &TableFile) -> Result<()> {
        let findings = &mut self.findings;
        let history = if file.is_snapshot() { &mut self.snapshots } else { &mut self.history };
        let mut order = self.manifest.map(|_| OrderCheck::default());
        let mut large_columns = vec!["diff_embedding", "repo_state_embedding"];
        // Without a manifest there is no digest, so only reading the diffs can show damage in them.
        large_columns.extend(self.manifest.is_none().then_some("production_code_diff"));
        file.rows()?.commits::<Error>(&large_columns, |row| {
            self.watcher.ensure_not_cancelled()?;
            self.embeddings.check(file, row, findings);
            labels::check_date(file, &row.commit, findings);
            if let Some(order) = &mut order {
                order.check_commit(file, &row.commit, findings);
            }
            if let Some(splits) = self.splits.check(file, &row.commit, findings) {
                history.add_commit(file, row, splits, findings);
                if let Some(copies) = &mut self.copies {
                    copies.add_commit(file, Suite::of(splits.0, splits.1), row);
                }
            }
            Ok(())
        })?;
        history.commits_read.extend(file.suites());
        Ok(())
    }

    fn read_assertions(&mut self, file: &TableFile) -> Result<()> {
        let findings = &mut self.findings;
        let at_anchor = file.table == Table::of(TableKind::SnapshotQna, Suite::Train);
        let history = if file.is_snapshot() { &mut self.snapshots } else { &mut self.history };
        let mut order = self.manifest.filter(|_| !at_anchor).map(|_| OrderCheck::default());
        let mut labels = LabelCheck::new(self.manifest);
        file.rows()?.assertions::<Error>(Detail::All, |row| {
            self.watcher.ensure_not_cancelled()?;
            if let Some(order) = &mut order {
                order.check_assertion(file, row, findings);
            }
            labels.check(file, row, findings);
            context::check(self.definitions.as_mut(), file, row, findings)?;
            let Some(splits) = self.splits.check(file, &row.commit, findings) else {
                return Ok(());
            };
            let suite = Suite::of(splits.0, splits.1);
            let repository = history.repositories.number_of(row.commit.repo_id);
            if at_anchor {
                snapshots::check_training_row(file, row, history, findings);
                self.snapshot_caps.add(file, row, findings)?;
            } else {
                history.add_assertion(file, row, splits, findings);
            }
            if suite == Suite::Train && !file.is_snapshot() {
                self.caps.add(file, row, findings)?;
            }
            if let Some(copies) = &mut self.copies {
                copies.add_assertion(file, suite, row);
            }
            if file.is_snapshot() == self.leakage_is_of_snapshots {
                self.leakage.add(suite, repository, row.unlabelled().repeat_key(), None)?;
                self.near_repeats.add(suite, row);
            }
            Ok(())
        })?;
        history.rows_read.extend(file.suites());
        Ok(())
    }

    fn read_docstrings(&mut self, file: &TableFile) -> Result<()> {
        let sources = self.docstring_sources.get_or_insert_default();
        // Before there was a file for each split, `train` held the pairs of all.
        let is_divided = self
            .manifest
            .is_some_and(|it| it.file(Table::of(TableKind::Docstrings, Suite::CrTest)).is_some());
        file.rows()?.docstrings::<Error>(|row| {
            self.watcher.ensure_not_cancelled()?;
            self.splits.check_docstring(file, row, is_divided, &mut self.findings);
            count(sources, row.source.unwrap_or_default());
            self.docstrings.0 += 1;
            self.docstrings.1 += u64::from(row.cross_repo_split.is_some_and(|it| it != "train"));
            self.duplicates.as_mut().map_or(Ok(()), |duplicates| duplicates.add(file, row))
        })
    }

    fn finish(self, tables: Vec<String>) -> Result<Verification> {
        let Self { manifest, mut findings, history, snapshots, .. } = self;
        let is_capped = match manifest {
            Some(manifest) => manifest.settings.cap.is_some(),
            None => history.lacks_training_rows(),
        };
        if let (Some(manifest), Some(sources), Some(duplicates)) =
            (manifest, self.docstring_sources, self.duplicates)
        {
            files::compare_funnels(sources, manifest, &mut findings);
            duplicates.finish(&mut findings)?;
        }
        self.splits.finish(&mut findings);
        history.finish(manifest, is_capped, &mut findings);
        snapshots.finish(manifest, is_capped, &mut findings);
        if let Some(manifest) = manifest {
            files::compare_counts(&history, manifest, &mut findings);
        }
        if is_capped {
            self.caps.finish(&history.repositories, &mut findings)?;
        } else {
            findings.mark_skipped(Rule::Caps);
        }
        snapshots::check_anchors(&history, &snapshots, &mut findings);
        if let Some(copies) = self.copies {
            copies.finish(&history, &snapshots, &mut findings);
        }
        self.snapshot_caps.finish(&mut findings)?;

        let measured = if self.leakage_is_of_snapshots { &snapshots } else { &history };
        let (mut leakage, _) = self.leakage.finish()?;
        leakage
            .retain(|of| [Suite::Train, of.suite].iter().all(|s| measured.rows_read.contains(s)));
        let mut verification = findings.finish(manifest.is_some(), tables, leakage);
        verification.near_repeats = self.near_repeats.finish(&verification.leakage);
        (verification.docstrings, verification.held_out_docstrings) = self.docstrings;
        Ok(verification)
    }
}
