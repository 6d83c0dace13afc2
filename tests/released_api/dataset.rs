//! The public API of `repoquarry-dataset` in release 0.1.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::ops::{ControlFlow, Deref, Range};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use half::f16;
use repoquarry_dataset::{
    Batch, CapSummary, CommitRow, Counts, DocstringRow, Error, Failure, FileEntry, FloatListColumn,
    Funnel, IntegerColumn, Manifest, Prefix, QnaRow, Repository, Resource, Result, Row, Settings,
    SharedText, Suite, Table, TableReader, TableWriter, TextColumn, cap_table, card,
    find_credentials, mask_credentials, sha256_file,
};
use repoquarry_smartcap::{Candidate, Caps, Difficulty, SnapshotCaps};
use repoquarry_splits::{CrossRepoSplit, InRepoSplit, Shares};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::AutoTraits;

signatures! {
    Batch::len: fn(&Batch) -> usize;
    Batch::is_empty: fn(&Batch) -> bool;
    Batch::text: for<'a> fn(&'a Batch, &str) -> Option<TextColumn<'a>>;
    Batch::integers: for<'a> fn(&'a Batch, &str) -> Option<IntegerColumn<'a>>;
    Batch::float_lists: for<'a> fn(&'a Batch, &str) -> Option<FloatListColumn<'a>>;
    FloatListColumn::get: fn(&FloatListColumn<'static>, usize) -> Option<Vec<f32>>;
    IntegerColumn::get: fn(&IntegerColumn<'static>, usize) -> Option<i64>;
    Manifest::FILE: &str;
    Manifest::to_json: fn(&Manifest) -> String;
    Prefix::new: fn(SharedText, usize) -> Prefix;
    Prefix::source: fn(&Prefix) -> &str;
    Suite::ALL: [Suite; 5];
    Table::path: fn(Table) -> String;
    TableReader::rows: fn(&TableReader) -> u64;
    TableReader::columns: fn(&TableReader) -> Vec<(String, String)>;
    cap_table: fn(&Path, &Path, &Caps, u64) -> Result<CapSummary>;
    card: fn(&Manifest) -> String;
    mask_credentials: fn(&mut String);
}

structs! {
    CapSummary { rows_in: u64, rows_out: u64, trivial: u64, over_cap: u64 } ..;
    CommitRow { repo_id: String, cross_repo_split: CrossRepoSplit, commit_index: i32,
        commit_sha: String, commit_timestamp: String, in_repo_split: InRepoSplit,
        production_code_diff: String, n_new_assertions: i32, n_added_assertions: i32,
        n_modified_assertions: i32, diff_embedding: Option<Vec<f16>>,
        repo_state_embedding: Option<Vec<f16>> } ..;
    DocstringRow { code: String, docstring: String, source: String, docstring_indented: String,
        repo_id: Option<String>, commit_sha: Option<String>, path: Option<String>,
        function_name: Option<String>, lineno: Option<i32>,
        cross_repo_split: Option<CrossRepoSplit>, reason: Option<String>,
        matched: Option<String> } ..;
    Failure { subject: String, cause: String } ..;
    FileEntry { path: String, rows: u64, bytes: u64, sha256: String } ..;
    Funnel { source: String, found: u64, dropped: Vec<(String, u64)>, kept: u64 } ..;
    Manifest { generator: String, settings: Settings, repositories: Vec<Repository>,
        imports: Vec<Resource>, tokenizer: Option<Resource>, embedding_model: Option<Resource>,
        files: Vec<FileEntry>, suites: Counts, dropped: Counts, credentials: Counts,
        funnels: Vec<Funnel>, failures: Vec<Failure> } ..;
    QnaRow { repo_id: Arc<str>, cross_repo_split: CrossRepoSplit, commit_index: i32,
        commit_sha: Arc<str>, in_repo_split: InRepoSplit, test_file: Arc<str>, lineno: i32,
        col_offset: i32, assertion_type: String, test_function: String, prefix: Prefix,
        target: String, old_target: Option<String>, anchor_sha: Option<Arc<str>>,
        anchor_index: Option<i32>, difficulty: Option<Difficulty> } ..;
    Repository { id: String, url: Option<String>, commit: Option<String>, license: Option<String>,
        shallow: bool, cross_repo_split: Option<CrossRepoSplit>, kept_commits: u64, assertions: u64,
        rows: u64, docstrings: u64, skipped: Counts, skipped_examples: Vec<String>,
        excluded: Option<String> } ..;
    Resource { source: Option<String>, name: String, revision: Option<String>, sha256: String } ..;
    Settings { rules: String, seed: u64, cap: Option<Caps>, in_repo_shares: Shares,
        snapshot_cap: SnapshotCaps, other: Map<String, Value> } ..;
}

enums! {
    Error {
        Read { path: PathBuf, cause: std::io::Error },
        Write { path: PathBuf, cause: std::io::Error },
        Damaged { path: PathBuf, cause: String },
        Compression { path: PathBuf, codec: &'static str },
        MissingColumns { path: PathBuf, missing: Vec<String>, present: Vec<String> },
        ColumnType { path: PathBuf, column: String, expected: &'static str, found: String },
        Manifest { path: PathBuf, cause: String },
        NewerFormat { path: PathBuf, found: u64, supported: u64 },
        Spill { folder: PathBuf, cause: std::io::Error },
        UnknownSuite(String),
    } ..;
    Suite { Train, IrVal, IrTest, CrVal, CrTest };
    Table {
        Qna(CrossRepoSplit),
        Commits(CrossRepoSplit),
        SnapshotQna(Suite),
        SnapshotCommits(Suite),
        Docstrings,
        RejectedDocstrings,
    } ..;
}

implements! {
    Batch: Debug, Send, Sync, Unpin;
    CapSummary: Copy, Debug, Default, Eq, Serialize, AutoTraits;
    CommitRow: Clone, Debug, Default, PartialEq, Row, AutoTraits;
    DocstringRow: Clone, Debug, Default, PartialEq, Row, AutoTraits;
    Error: std::error::Error, Send, Sync, Unpin;
    Failure: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    FileEntry: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    FloatListColumn<'_>: Copy, Debug, Send, Sync, Unpin;
    Funnel: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    IntegerColumn<'_>: Copy, Debug, Send, Sync, Unpin;
    Manifest: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    Prefix: Clone, Debug, Default, Deref<Target = str>, Eq, From<String>, AutoTraits;
    QnaRow: Candidate, Clone, Debug, Default, PartialEq, Row, AutoTraits;
    Repository: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    Resource: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    Settings: Clone, Debug, Default, DeserializeOwned, PartialEq, Serialize, AutoTraits;
    SharedText: AsRef<[u8]>, Clone, Debug, Default, Deref<Target = str>, Eq, From<Arc<String>>,
        From<String>, AutoTraits;
    Suite: Copy, Debug, FromStr<Err = Error>, Hash, Ord, AutoTraits;
    Table: Copy, Debug, Hash, Ord, AutoTraits;
    TableReader: Debug, Send, Sync, Unpin;
    TableWriter<CommitRow>: Send, Sync, Unpin;
    TableWriter<DocstringRow>: Send, Sync, Unpin;
    TableWriter<QnaRow>: Send, Sync, Unpin;
    TextColumn<'_>: Copy, Debug, AutoTraits;
}

type_alias!(Counts = BTreeMap<String, u64>);
type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);

fn manifest_read(dataset: impl AsRef<Path>) -> Result<Option<Manifest>> {
    Manifest::read(dataset)
}

const fn suite_name(this: Suite) -> &'static str {
    Suite::name(this)
}

const fn suite_of(cross_repo: CrossRepoSplit, in_repo: InRepoSplit) -> Suite {
    Suite::of(cross_repo, in_repo)
}

fn table_all() -> impl Iterator<Item = Table> {
    Table::all()
}

fn table_find(this: Table, dataset: impl AsRef<Path>) -> Option<PathBuf> {
    Table::find(this, dataset)
}

fn table_reader_open(path: impl AsRef<Path>) -> Result<TableReader> {
    TableReader::open(path)
}

fn table_reader_for_each_batch<E: From<Error>>(
    this: &TableReader,
    columns: &[&str],
    visit: impl FnMut(&Batch) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    TableReader::for_each_batch(this, columns, visit)
}

fn table_writer_create<R: Row>(
    folder: &Path,
    table: Table,
    embeddings: bool,
) -> Result<TableWriter<R>> {
    TableWriter::create(folder, table, embeddings)
}

fn table_writer_push<R: Row>(this: &mut TableWriter<R>, row: R) -> Result<()> {
    TableWriter::push(this, row)
}

fn table_writer_finish<R: Row>(this: TableWriter<R>) -> Result<FileEntry> {
    TableWriter::finish(this)
}

fn text_column_get<'a>(this: &TextColumn<'a>, row: usize) -> Option<&'a str> {
    TextColumn::get(this, row)
}

fn call_find_credentials(text: &str) -> impl Iterator<Item = Range<usize>> {
    find_credentials(text)
}

fn call_sha256_file(path: impl AsRef<Path>) -> std::io::Result<String> {
    sha256_file(path)
}

/// `Row` is sealed, so a program can rely on its bounds but cannot implement it.
fn row_is_send_and_static<R: Row>(row: R) -> impl Send + 'static {
    row
}
