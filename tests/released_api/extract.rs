//! The public API of `repoquarry-extract` in release 0.1.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use repoquarry_extract::{
    Checkpoint, Error, File, KeptCommit, Limits, Repository, Result, Row, RuleSet, Rules, Settings,
    Sink, Skipped, TestFile,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    Checkpoint::VERSION: u32;
    Checkpoint::skipped: fn(&Checkpoint) -> &Skipped;
    File::path: fn(&File) -> &str;
    File::blob_id: fn(&File) -> String;
    Repository::open: fn(&Path) -> Result<Repository>;
    Repository::shallow_commits: fn(&Repository) -> Vec<String>;
    Repository::origin: fn(&Repository) -> Option<String>;
    Repository::resolve: fn(&Repository, Option<&str>) -> Result<Option<String>>;
    Repository::read: fn(&Repository, &File, u64) -> Result<Option<Vec<u8>>>;
    Repository::assertions_at: fn(&Repository, &str, &Rules, &mut Skipped) -> Result<Vec<TestFile>>;
    Rules::new: fn(&Settings) -> Result<Rules>;
    Rules::is_vendored: fn(&Rules, &str) -> bool;
    Rules::is_test: fn(&Rules, &str) -> bool;
    Settings::vendored_folders: fn(&Settings) -> Vec<String>;
    Skipped::add: fn(&mut Skipped, &str, &str, &str);
}

structs! {
    KeptCommit { sha: String, timestamp: String, diff: String, files: Vec<TestFile> } ..;
    Limits { file_bytes: u64, diff_bytes: u64, prefix_bytes: u64 } ..;
    Row { line: u32, column: u32, kind: String, function: String, prefix_len: usize, target: String,
        old_target: Option<String> } ..;
    Settings { rules: RuleSet, test_paths: Option<Vec<String>>, vendored: Option<Vec<String>>,
        limits: Limits } ..;
    TestFile { path: String, text: String, rows: Vec<Row> } ..;
}

enums! {
    Error {
        NotARepository { path: PathBuf, cause: String },
        Reftable,
        UnknownRevision(String),
        NotAnAncestor(String),
        UnbornHead,
        MissingObject(String),
        Damaged { what: String, cause: String },
        TreeTooLarge,
        Glob { pattern: String, cause: String },
    } ..;
    RuleSet { Strict, Paper } ..;
}

implements! {
    Checkpoint: Clone, Debug, Default, DeserializeOwned, Serialize, AutoTraits;
    Error: std::error::Error, AutoTraits;
    File: Clone, Debug, Eq, AutoTraits;
    KeptCommit: Clone, Debug, DeserializeOwned, Eq, Serialize, AutoTraits;
    Limits: Copy, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    Repository: Send, Sync, Unpin;
    Row: Clone, Debug, DeserializeOwned, Eq, Serialize, AutoTraits;
    RuleSet: Copy, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    Rules: Clone, Debug, AutoTraits;
    Settings: Clone, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    Skipped: Clone, Debug, Default, DeserializeOwned, Eq, Serialize, AutoTraits;
    TestFile: Clone, Debug, DeserializeOwned, Eq, Serialize, AutoTraits;
}

type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);

fn checkpoint_roots(this: &Checkpoint) -> impl Iterator<Item = &str> {
    Checkpoint::roots(this)
}

fn repository_mine<S: Sink>(
    this: &Repository,
    rules: &Rules,
    checkpoint: Checkpoint,
    tip: &str,
    sink: &mut S,
) -> Result<Checkpoint, S::Error> {
    Repository::mine(this, rules, checkpoint, tip, sink)
}

fn repository_stored<'a>(
    this: &Repository,
    commits: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    Repository::stored(this, commits)
}

fn repository_find_ancestor(
    this: &Repository,
    tip: &str,
    accept: impl FnMut(&str, i64) -> bool,
) -> Result<Option<String>> {
    Repository::find_ancestor(this, tip, accept)
}

fn repository_files(
    this: &Repository,
    commit: &str,
    wanted: impl Fn(&str) -> bool,
) -> Result<Vec<File>> {
    Repository::files(this, commit, wanted)
}

fn skipped_reasons(this: &Skipped) -> impl Iterator<Item = (&str, u64, &[String])> {
    Skipped::reasons(this)
}

/// Implements only the methods that were required.
struct MinimalSink;

impl Sink for MinimalSink {
    type Error = Error;

    fn keep(&mut self, _: KeptCommit) -> Result<()> {
        Ok(())
    }
}

/// Overrides the provided method too, and has an error type of its own.
struct FullSink;

struct SinkError;

impl From<Error> for SinkError {
    fn from(_: Error) -> Self {
        Self
    }
}

impl Sink for FullSink {
    type Error = SinkError;

    fn keep(&mut self, _: KeptCommit) -> Result<(), SinkError> {
        Ok(())
    }

    fn progress(&mut self, _: usize, _: usize) {}
}

implements! {
    Vec<KeptCommit>: Sink<Error = Error>;
}

fn sink_is_a_trait_object(_: &mut dyn Sink<Error = Error>) {}

fn sink_and_its_error_are_send<S: Sink>(sink: S, error: Error) -> impl Send {
    (sink, S::Error::from(error))
}
