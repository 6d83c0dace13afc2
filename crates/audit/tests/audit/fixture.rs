//! A sound dataset with every table, made from a seed.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;
use half::f16;
use repoquarry_audit::Verification;
use repoquarry_dataset::{
    CommitRow, DocstringRow, FileEntry, Funnel, Manifest, QnaRow, Repository, Row, Suite, Table,
    TableWriter,
};
use repoquarry_smartcap::{Caps, Difficulty};
use repoquarry_splits::{Chronology, CrossRepoSplit, InRepoSplit, Shares};
use tempfile::TempDir;

pub(crate) const TRAIN: CrossRepoSplit = CrossRepoSplit::Train;

#[derive(Clone, Default)]
pub(crate) struct Dataset {
    pub(crate) qna: BTreeMap<Table, Vec<QnaRow>>,
    pub(crate) commits: BTreeMap<Table, Vec<CommitRow>>,
    pub(crate) docstrings: Vec<DocstringRow>,
    /// Its files and counts are filled in when it is written.
    pub(crate) manifest: Manifest,
}

pub(crate) fn suite_of(row: &QnaRow) -> Suite {
    Suite::of(row.cross_repo_split, row.in_repo_split)
}

/// The names of the checks that found a fault.
pub(crate) fn failed(verification: &Verification) -> Vec<&'static str> {
    verification.checks.iter().filter(|check| check.faults > 0).map(|check| check.name).collect()
}

impl Dataset {
    /// `owner/repo000` and on. Of every five, three are train, then one val and one test.
    pub(crate) fn new(repositories: usize, seed: u64) -> Self {
        Self::of((0..repositories).map(|n| format!("owner/repo{n:03}")), seed)
    }

    /// From sorted ids.
    pub(crate) fn of(ids: impl Iterator<Item = String>, seed: u64) -> Self {
        let mut dataset = Self::default();
        dataset.manifest.settings.rules = "strict".to_owned();
        dataset.manifest.settings.cap = Some(Caps::default());
        for table in Table::all().filter(|table| !table.holds(Suite::OodTest)) {
            match table {
                Table::Qna(_) | Table::SnapshotQna(_) => _ = dataset.qna.insert(table, vec![]),
                Table::Commits(_) | Table::SnapshotCommits(_) => {
                    dataset.commits.insert(table, vec![]);
                }
                _ => {}
            }
        }
        let mut random = Rng::with_seed(seed);
        for (number, id) in ids.enumerate() {
            let split = CrossRepoSplit::ALL[(number % 5).saturating_sub(2)];
            dataset.add_history(&id, split, &mut random);
            let mut pair = DocstringRow::default();
            pair.code = format!("def scale_{number}(x):\n    return {number} * x");
            pair.docstring = "Scales.\n\nArgs:\nx: A number.\n\nReturns:\nThe product.".to_owned();
            pair.docstring_indented = pair.docstring.replace("x: A", "  x: A");
            pair.source = "github-repos".to_owned();
            (pair.repo_id, pair.cross_repo_split) = (Some(id), Some(split));
            dataset.docstrings.push(pair);
        }
        dataset
    }

    pub(crate) fn rows(&mut self, table: Table) -> &mut Vec<QnaRow> {
        self.qna.get_mut(&table).unwrap()
    }

    pub(crate) fn commits(&mut self, table: Table) -> &mut Vec<CommitRow> {
        self.commits.get_mut(&table).unwrap()
    }

    /// The rows of `qna/`.
    pub(crate) fn assertions(&self) -> impl Iterator<Item = &QnaRow> {
        CrossRepoSplit::ALL.iter().filter_map(|&split| self.qna.get(&Table::Qna(split))).flatten()
    }

    /// Keeps the tables whose path starts with one of `folders`.
    pub(crate) fn only(mut self, folders: &[&str]) -> Self {
        let wanted = |table: Table| folders.iter().any(|folder| table.path().starts_with(folder));
        self.qna.retain(|&table, _| wanted(table));
        self.commits.retain(|&table, _| wanted(table));
        self.docstrings.retain(|_| wanted(Table::Docstrings(CrossRepoSplit::Train)));
        self
    }

    fn add_history(&mut self, id: &str, split: CrossRepoSplit, random: &mut Rng) {
        let length = random.usize(12..30);
        let chronology = Chronology::new(length, Shares::default());
        for index in 0..length {
            let mut commit = CommitRow::default();
            (commit.repo_id, commit.cross_repo_split) = (id.to_owned(), split);
            commit.commit_index = index as i32;
            commit.commit_sha = format!("{:032x}", random.u128(..));
            commit.commit_timestamp = format!("{}-03-04T05:06:07+00:00", 1990 + index);
            commit.in_repo_split = chronology.split_of(index);
            commit.diff_embedding = Some([3.0, -1.0, 0.5, 2.0].map(f16::from_f32).into());
            let state = if index == 1 { [0.0; 4] } else { [0.6, 0.0, -0.8, 0.0] };
            commit.repo_state_embedding = Some(state.map(f16::from_f32).into());

            // The first commit is over both caps, so that its rows are at them.
            let count = if index == 0 { 12 } else { random.i32(1..13) };
            let mut rows = Vec::from_iter((0..count).map(|n| assertion(&commit, n, random)));
            commit.n_new_assertions = count;
            commit.n_modified_assertions =
                rows.iter().filter(|row| row.old_target.is_some()).count() as i32;
            commit.n_added_assertions = count - commit.n_modified_assertions;

            let suite = Suite::of(split, commit.in_repo_split);
            if suite != Suite::Train {
                self.rows(Table::SnapshotQna(suite)).extend(rows.clone());
                self.commits(Table::SnapshotCommits(suite)).push(commit.clone());
            } else if chronology.split_of(index + 1) != InRepoSplit::Train {
                self.add_anchor(&commit, random);
            }
            rows.truncate(if suite == Suite::Train { 8 } else { usize::MAX });
            self.rows(Table::Qna(split)).extend(rows);
            self.commits(Table::Commits(split)).push(commit);
        }
    }

    /// One file with 20 rows, 5 in each function: both at their caps.
    fn add_anchor(&mut self, commit: &CommitRow, random: &mut Rng) {
        self.commits(Table::SnapshotCommits(Suite::Train)).push(commit.clone());
        for n in 0..20 {
            let mut row = assertion(commit, n, random);
            row.test_file = "tests/test_all.py".into();
            (row.test_function, row.target) = (format!("test_{}", n / 5), format!("value_{n}"));
            (row.anchor_sha, row.anchor_index) =
                (Some(row.commit_sha.clone()), Some(row.commit_index));
            row.difficulty = Some(Difficulty::Variable);
            self.rows(Table::SnapshotQna(Suite::Train)).push(row);
        }
    }

    /// Writes the tables and a manifest that is true to them.
    pub(crate) fn write(&self) -> TempDir {
        let dir = tempfile::tempdir().unwrap();
        let mut manifest = self.manifest.clone();
        manifest.files.extend(self.qna.iter().map(|(&table, rows)| write(&dir, table, rows)));
        manifest.files.extend(self.commits.iter().map(|(&table, rows)| write(&dir, table, rows)));
        if !self.docstrings.is_empty() {
            manifest.files.push(write(
                &dir,
                Table::Docstrings(CrossRepoSplit::Train),
                &self.docstrings,
            ));
            let mut funnel = Funnel::default();
            (funnel.source, funnel.kept) =
                ("github-repos".to_owned(), self.docstrings.len() as u64);
            funnel.dropped = vec![("duplicate".to_owned(), 7), ("too_short".to_owned(), 2)];
            funnel.found = funnel.kept + 9;
            manifest.funnels.push(funnel);
        }
        let mut repositories = BTreeMap::<&str, Repository>::new();
        let histories = self.commits.iter().filter(|(table, _)| matches!(table, Table::Commits(_)));
        for commit in histories.flat_map(|(_, commits)| commits) {
            let repository = repositories.entry(&commit.repo_id).or_default();
            repository.id.clone_from(&commit.repo_id);
            repository.cross_repo_split = Some(commit.cross_repo_split);
            repository.kept_commits += 1;
        }
        for row in self.assertions() {
            repositories.entry(&row.repo_id).or_default().rows += 1;
            *manifest.suites.entry(suite_of(row).name().to_owned()).or_default() += 1;
        }
        manifest.repositories = repositories.into_values().collect();
        fs::write(dir.path().join(Manifest::FILE), manifest.to_json()).unwrap();
        dir
    }

    pub(crate) fn write_without_manifest(&self) -> TempDir {
        let dir = self.write();
        fs::remove_file(dir.path().join(Manifest::FILE)).unwrap();
        dir
    }
}

/// Four rows to a file, from so few words that many repeat.
fn assertion(commit: &CommitRow, n: i32, random: &mut Rng) -> QnaRow {
    let mut row = QnaRow::default();
    row.repo_id = commit.repo_id.as_str().into();
    row.commit_sha = commit.commit_sha.as_str().into();
    row.commit_index = commit.commit_index;
    (row.cross_repo_split, row.in_repo_split) = (commit.cross_repo_split, commit.in_repo_split);
    row.test_file = format!("tests/test_{}.py", n / 4).into();
    (row.lineno, row.col_offset) = (10 + n, 4);
    row.test_function = format!("test_{}", random.u8(..6));
    let (kind, line) =
        [("assert", "assert f() == "), ("self.assertEqual", "self.assertEqual(f(), ")]
            [random.usize(..2)];
    row.assertion_type = kind.to_owned();
    let header = "import os\n".repeat(random.usize(..40));
    row.prefix = format!("{header}def {}(self):\n    {line}", row.test_function).into();
    row.target = format!("'valué {}'", random.u8(..40));
    row.old_target = (random.u8(..4) == 0).then(|| "'older'".to_owned());
    row
}

fn write<R: Row + Clone>(dir: &TempDir, table: Table, rows: &[R]) -> FileEntry {
    let mut writer = TableWriter::create(dir.path(), table, true).unwrap();
    rows.iter().for_each(|row| writer.push(row.clone()).unwrap());
    writer.finish().unwrap()
}
