//! The public API of `repoquarry-audit` in release 0.1.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use repoquarry_audit::{
    Check, Error, FileStats, Leakage, Quantiles, Result, Sample, Selection, Stats, SuiteStats,
    Verification, report, show, stats, verify,
};
use repoquarry_dataset::{Manifest, Suite, Table};
use serde::Serialize;

use crate::AutoTraits;

signatures! {
    Sample::render: fn(&Sample, bool) -> String;
    Verification::is_sound: fn(&Verification) -> bool;
    report: fn(&dyn Fn(Table) -> Option<PathBuf>, &Manifest) -> Result<String>;
    show: fn(&Path, &Selection) -> Result<Vec<Sample>>;
    stats: fn(&Path) -> Result<Stats>;
    verify: fn(&Path) -> Result<Verification>;
}

structs! {
    Check { name: &'static str, invariant: &'static str, ran: bool, faults: u64,
        examples: Vec<String> } ..;
    FileStats { path: String, rows: u64, bytes: u64 } ..;
    Leakage { suite: Suite, rows: u64, within_repository: u64, across_repositories: u64 } ..;
    Quantiles { min: u64, median: u64, p90: u64, p99: u64, max: u64 } ..;
    Sample { group: &'static str, repo_id: Option<String>, origin: String, input: String,
        target: String } ..;
    Selection { suite: Option<Suite>, repo_id: Option<String>, docstrings: bool, snapshots: bool,
        rows: usize, context_lines: usize, seed: u64 } ..;
    Stats { from_snapshots: bool, suites: Vec<SuiteStats>, assertion_types: BTreeMap<String, u64>,
        prefix_bytes: Option<Quantiles>, target_characters: Option<Quantiles>,
        leakage: Vec<Leakage>, docstrings: BTreeMap<String, u64>, files: Vec<FileStats> } ..;
    SuiteStats { suite: Suite, repositories: u64, commits: u64, assertions: u64, rows: u64 } ..;
    Verification { has_manifest: bool, tables: Vec<String>, checks: Vec<Check>,
        leakage: Vec<Leakage> } ..;
}

enums! {
    Error {
        NoTables { dir: PathBuf },
        NotBuilt { dir: PathBuf, config: &'static str },
        DocstringsHaveNoSuites,
        UnknownRepository { repo_id: String, searched: String, similar: Vec<String> },
        Malformed { path: PathBuf, cause: String },
        Size { path: PathBuf, cause: std::io::Error },
        Dataset(repoquarry_dataset::Error),
    } ..;
}

implements! {
    Check: Clone, Debug, Eq, Serialize, AutoTraits;
    Error: From<repoquarry_dataset::Error>, std::error::Error, Send, Sync, Unpin;
    FileStats: Clone, Debug, Eq, Serialize, AutoTraits;
    Leakage: Clone, Debug, Eq, Serialize, AutoTraits;
    Quantiles: Copy, Debug, Eq, Serialize, AutoTraits;
    Sample: Clone, Debug, Eq, Serialize, AutoTraits;
    Selection: Clone, Debug, Default, Eq, AutoTraits;
    Stats: Clone, Debug, Default, Display, Eq, Serialize, AutoTraits;
    SuiteStats: Clone, Debug, Eq, Serialize, AutoTraits;
    Verification: Clone, Debug, Display, Eq, Serialize, AutoTraits;
}

type_alias!(Result<u8> = std::result::Result<u8, Error>);
type_alias!(Result<u8, ()> = std::result::Result<u8, ()>);
