//! `export.json`: what an export holds and how it was made.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{Counts, read_versioned};
use serde::{Deserialize, Serialize};

use crate::{Result, Settings};

/// Raise this only when a reader of the previous version would misread a new export.
const FORMAT_VERSION: u64 = 1;

/// The hidden folder from which an export's files move into place. The manifest is the last to move.
pub(crate) const JOURNAL_FOLDER: &str = ".repoquarry-exporting";

/// The description of one export. It holds no local path and no time of day.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    format_version: u64,
    /// The name and version of the library that wrote the export.
    pub generator: String,
    /// The settings in effect.
    pub settings: Settings,
    /// The SHA-256 of each of the tokenizer's files.
    pub tokenizer_sha256: Vec<String>,
    /// The SHA-256 of each of the dataset's tables that were read, by its path in the dataset.
    pub dataset_sha256: BTreeMap<String, String>,
    /// Each suite that has a file, in order.
    pub suites: Vec<SuiteSummary>,
    /// The commonest training target of each assertion type, which is a baseline of `score`.
    pub commonest_targets: BTreeMap<String, String>,
    /// The SHA-256 of each of the export's other files, by its path from the export's folder.
    pub files: BTreeMap<String, String>,
    /// The URL of each repository, where that is known, by which its tests can be run.
    #[serde(default)]
    pub urls: BTreeMap<String, String>,
    /// With `runnable`, the environments in which the tests were run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<repoquarry_judge::UsedEnvironment>,
}

/// What became of the rows of one suite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SuiteSummary {
    /// The suite's name.
    pub name: String,
    /// The rows that were written.
    pub rows: u64,
    /// The rows that were left out, by reason: `not_hard`, `before_since`, `long_completion`,
    /// `over_per_commit`, `over_per_repo`, `empty_prompt`, or why a test cannot be run.
    pub left_out: Counts,
    /// How many written rows have a prompt that lacks the start of their prefix.
    pub cut_prompts: u64,
    /// How many written rows have a completion that is longer than the harness's tasks generate.
    pub over_generation_limit: u64,
    /// How many written rows have at least one definition in their prompt.
    pub with_context: u64,
    /// How many written rows have the code that they check after their target, and do not show it.
    #[serde(default)]
    pub hidden_suffixes: u64,
}

impl SuiteSummary {
    pub(crate) fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.cut_prompts += other.cut_prompts;
        self.with_context += other.with_context;
        self.hidden_suffixes += other.hidden_suffixes;
        self.over_generation_limit += other.over_generation_limit;
        for (reason, rows) in other.left_out {
            *self.left_out.entry(reason).or_default() += rows;
        }
    }
}

impl Manifest {
    /// The name of the manifest's file in an export's folder.
    pub const FILE: &str = "export.json";

    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            generator: concat!(env!("CARGO_PKG_NAME"), " ", env!("CARGO_PKG_VERSION")).to_owned(),
            settings: settings.clone(),
            tokenizer_sha256: Vec::new(),
            dataset_sha256: BTreeMap::new(),
            suites: Vec::new(),
            commonest_targets: BTreeMap::new(),
            files: BTreeMap::new(),
            urls: BTreeMap::new(),
            environments: Vec::new(),
        }
    }

    /// The text of `export.json`.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("every key is a string") + "\n"
    }

    /// The manifest of the export in a folder, if it has one. It is an error if that is half replaced.
    pub fn read(export: &Path) -> Result<Option<Self>> {
        if export.join(JOURNAL_FOLDER).join(Self::FILE).exists() {
            return Err(repoquarry_dataset::Error::Unfinished { folder: export.to_owned() }.into());
        }
        Ok(Self::read_as_it_is(export)?)
    }

    pub(crate) fn read_as_it_is(export: &Path) -> repoquarry_dataset::Result<Option<Self>> {
        read_versioned(&export.join(Self::FILE), FORMAT_VERSION)
    }

    /// The suites that have rows.
    pub(crate) fn suites_with_rows(&self) -> impl Iterator<Item = &SuiteSummary> {
        self.suites.iter().filter(|suite| suite.rows > 0)
    }
}
