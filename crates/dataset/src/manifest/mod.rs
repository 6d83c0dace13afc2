//! `manifest.json`: what a dataset holds and how it was made.

mod repository;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use repoquarry_smartcap::{Caps, SnapshotCaps};
use repoquarry_splits::Shares;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::repository::Repository;
use crate::{Error, Result, Table};

/// Raise this only when a reader of the previous version would misread a new dataset. New
/// columns do not raise it, because readers ignore the columns that they do not know. Version 2
/// adds `ood_test`, and version 3 has a file of docstrings for each split.
const FORMAT_VERSION: u64 = 3;

/// Counts by reason, in a fixed order.
pub type Counts = BTreeMap<String, u64>;

/// The description of one dataset. It holds no local path, credential or time of day.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Manifest {
    /// The name and version of the program that wrote the dataset.
    pub generator: String,
    /// The settings in effect.
    pub settings: Settings,
    /// The repositories that were read, sorted by id.
    pub repositories: Vec<Repository>,
    /// The tables of code and docstrings that were imported.
    pub imports: Vec<Resource>,
    /// The tokenizer that counted docstring tokens.
    pub tokenizer: Option<Resource>,
    /// The model that made the embeddings.
    pub embedding_model: Option<Resource>,
    /// Every Parquet file, sorted by path.
    pub files: Vec<FileEntry>,
    /// Rows of `qna` in each suite, by [`Suite::name`](crate::Suite::name).
    pub suites: Counts,
    /// Rows left out of `qna` and `snapshots`, by reason.
    pub dropped: Counts,
    /// Rows that hold what looks like a live credential, by config, whether dropped or not.
    pub credentials: Counts,
    /// What became of the docstrings of each source.
    pub funnels: Vec<Funnel>,
    /// The parts of the build that failed, and so are missing from the dataset.
    pub failures: Vec<Failure>,
    /// The benchmarks whose texts were kept out of the training rows and docstring pairs.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub benchmarks: Vec<Benchmark>,
    /// The docstring pairs of each `cross_repo_split`. Pairs without a split are not counted.
    #[serde(skip_serializing_if = "Counts::is_empty")]
    pub docstring_splits: Counts,
    /// A short row for the card to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub example: Option<Example>,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u64,
    #[serde(flatten)]
    contents: T,
}

impl Manifest {
    /// The name of the manifest's file in a dataset's folder.
    pub const FILE: &str = "manifest.json";

    /// The text of `manifest.json`. Its first key is `format_version`.
    pub fn to_json(&self) -> String {
        let versioned = Versioned { format_version: FORMAT_VERSION, contents: self };
        serde_json::to_string_pretty(&versioned).expect("every key is a string") + "\n"
    }

    /// What it says about a table's file, if the dataset has that table.
    pub fn file(&self, table: Table) -> Option<&FileEntry> {
        let path = table.path();
        self.files.iter().find(|file| file.path == path)
    }

    /// Whether the build masked credentials, or else only counted them.
    pub fn drops_credentials(&self) -> bool {
        self.settings.other.get("drop_credentials").is_some_and(|it| *it == true)
    }

    /// The manifest of the dataset in a folder, if it has one.
    pub fn read(dataset: impl AsRef<Path>) -> Result<Option<Self>> {
        read_versioned(&dataset.as_ref().join(Self::FILE), FORMAT_VERSION)
    }
}

/// Reads a JSON file whose `format_version` is at most `supported`, if there is such a file.
pub fn read_versioned<T: DeserializeOwned>(path: &Path, supported: u64) -> Result<Option<T>> {
    let bytes = match std::fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|cause| Error::read(path, cause))?,
    };
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let invalid = |cause: serde_json::Error| Error::Manifest {
        path: path.to_owned(),
        cause: cause.to_string(),
    };
    // Check the version first, because a newer manifest may fail to parse.
    let found = serde_json::from_slice::<Versioned<()>>(json).map_err(invalid)?.format_version;
    if found > supported {
        return Err(Error::NewerFormat { path: path.to_owned(), found, supported });
    }
    serde_json::from_slice(json).map(Some).map_err(invalid)
}

/// The settings in effect, under their keys in the recipe.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// `strict` or `paper`.
    pub rules: String,
    /// The seed of the splits and caps.
    pub seed: u64,
    /// The caps on training rows, or `None` in an uncapped dataset.
    pub cap: Option<Caps>,
    /// How each repository's commits are divided into train, val and test.
    pub in_repo_shares: Shares,
    /// The caps on `snapshots/qna/train`.
    pub snapshot_cap: SnapshotCaps,
    /// All other settings. `verify` does not need them to check the tables.
    #[serde(flatten)]
    pub other: serde_json::Map<String, serde_json::Value>,
}

/// An import, tokenizer or model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Resource {
    /// The `source` label of an import.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Its name on the hub, or the last part of its path.
    pub name: String,
    /// Its commit on the hub.
    pub revision: Option<String>,
    /// A digest of its files' contents.
    pub sha256: String,
}

/// One Parquet file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct FileEntry {
    /// The path from the dataset's folder, with `/` between parts.
    pub path: String,
    /// How many rows it holds.
    pub rows: u64,
    /// Its size in bytes.
    pub bytes: u64,
    /// Its SHA-256, in hexadecimal.
    pub sha256: String,
    /// About how many bytes its rows take once they are loaded, or 0 if that was not recorded.
    pub loaded_bytes: u64,
}

/// How many of one source's docstrings each filtering step dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Funnel {
    /// The value of the `source` column.
    pub source: String,
    /// Rows before any filtering.
    pub found: u64,
    /// Each reason with the rows dropped for it, in the order of the steps.
    pub dropped: Vec<(String, u64)>,
    /// Rows that were written.
    pub kept: u64,
    /// The steps in `dropped` that did not run, so that their 0 says nothing about the rows.
    pub not_run: Vec<String>,
}

/// A part of the build that failed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Failure {
    /// A `repo_id`, an import's label, `tokenizer` or `embedding model`.
    pub subject: String,
    /// What went wrong.
    pub cause: String,
}

/// A benchmark that the dataset was decontaminated against.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Benchmark {
    /// The name that the recipe gives it.
    pub name: String,
    /// Its files.
    pub files: Resource,
    /// The columns that were read, or none if every column of text was.
    pub columns: Vec<String>,
    /// How many tokens in a row make a match.
    pub match_tokens: u64,
    /// How many rows it has.
    pub items: u64,
    /// How many of those have no text that is long enough to match.
    pub items_too_short: u64,
    /// How many training rows and docstring pairs were dropped for each item that matched.
    pub matches: Counts,
}

/// One row of a dataset, cut down to what a reader needs to picture the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Example {
    /// Where it is from: its repository or import, and its file.
    pub origin: String,
    /// The last lines of `prefix`, or the `code` of a docstring pair.
    pub input: String,
    /// The `target`, or the `docstring`.
    pub target: String,
    /// Whether it is a docstring pair.
    pub is_docstring: bool,
}
