//! One model's predictions, with a name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The predictions of one model or checkpoint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub(crate) name: String,
    pub(crate) source: Source,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Path(PathBuf),
    Memory(Vec<(String, Vec<String>)>),
}

impl Run {
    /// The run of a command-line argument: `NAME=PATH`, or a path that is named by its stem. An
    /// argument that is an existing path is never split, so `lr=0.1/` is a folder.
    pub fn from_argument(argument: impl AsRef<OsStr>) -> Self {
        let whole = Path::new(argument.as_ref());
        match whole.to_str().and_then(|text| text.split_once('=')) {
            Some((name, path)) if !name.is_empty() && !whole.exists() && is_split(name, path) => {
                Self::from_path(name, path)
            }
            _ => Self::from_path(stem(whole), whole),
        }
    }

    /// A file of predictions, or a folder of such files.
    pub fn from_path(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self { name: name.into(), source: Source::Path(path.into()) }
    }

    /// Pairs of an id and its prediction.
    pub fn from_pairs(
        name: impl Into<String>,
        pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        Self::from_samples(name, pairs.into_iter().map(|(id, text)| (id.into(), vec![text.into()])))
    }

    /// Pairs of an id and several predictions for it.
    pub fn from_samples(
        name: impl Into<String>,
        pairs: impl IntoIterator<Item = (String, Vec<String>)>,
    ) -> Self {
        Self { name: name.into(), source: Source::Memory(pairs.into_iter().collect()) }
    }

    /// What the result calls it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A name may be a model's, such as `Qwen/Qwen3`, but a mistyped `runs/lr=1/a.csv` is reported whole.
fn is_split(name: &str, path: &str) -> bool {
    !name.contains('/') || Path::new(path).exists()
}

/// A folder's whole name, since `Qwen2.5-Coder` has no extension, or a file's without its format.
fn stem(path: &Path) -> String {
    let name = |path: &Path| path.file_name().map(|name| name.to_string_lossy().into_owned());
    let name = name(path).or_else(|| name(&path.canonicalize().ok()?)).unwrap_or_default();
    let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
    match unpacked.rsplit_once('.') {
        Some((stem, _)) if !stem.is_empty() && !path.is_dir() => stem.to_owned(),
        _ => name,
    }
}
