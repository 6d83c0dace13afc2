//! Finds the tables in a folder, and tells a table's format from its name.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::error::{Error, Result};

/// JSON files that describe a dataset and hold none of its rows.
const METADATA: [&str; 8] = [
    "config.json",
    "croissant.json",
    "dataset_dict.json",
    "dataset_info.json",
    "dataset_infos.json",
    "manifest.json",
    "metadata.json",
    "state.json",
];

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Parquet,
    JsonLines,
    Delimited,
}

impl Format {
    /// The format that a file's name tells, and whether it is compressed with gzip.
    pub(crate) fn of(path: &Path) -> (Option<Self>, bool) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let (name, is_gzip) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let format = match name.rsplit_once('.').unwrap_or_default().1 {
            "parquet" if !is_gzip => Some(Self::Parquet),
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            "csv" | "tsv" => Some(Self::Delimited),
            _ => None,
        };
        (format, is_gzip)
    }
}

/// Whether a file of this name is read as a table when its folder is imported. The name may be a
/// relative path with `/`, as in the file list of a Hugging Face dataset.
pub fn is_table(file_name: &str) -> bool {
    let name = file_name.rsplit('/').next().unwrap_or(file_name);
    !file_name.split('/').any(is_hidden)
        && !METADATA.iter().any(|metadata| metadata.eq_ignore_ascii_case(name))
        && Format::of(Path::new(name)).0.is_some()
}

/// Lists the tables at `path`: the file itself, or every table in the folder and its subfolders, in
/// sorted order.
pub fn table_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut tables = Vec::new();
    if fs::metadata(path).map_err(Error::open(path))?.is_dir() {
        tables = walk(path)?;
    } else if Format::of(path).0.is_some() {
        tables.push(path.to_owned());
    }
    if tables.is_empty() {
        return Err(Error::NoTable { path: path.to_owned() });
    }
    Ok(tables)
}

/// Whether `name` is a table compressed in a way that we cannot read. Such a file is reported,
/// because skipping it would silently lose its rows.
fn has_unsupported_compression(name: &str) -> bool {
    let endings = [".zst", ".bz2", ".xz", ".lz4", ".zip"];
    endings.iter().filter_map(|ending| name.strip_suffix(ending)).any(is_table)
}

/// Whether to skip a file or folder: dot files, Excel's lock files, and the folders that macOS adds
/// to an archive and Spark to a job's output.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || matches!(name, "__MACOSX" | "_delta_log" | "_temporary")
}

/// Symbolic links are followed, because the Hugging Face cache is made of them. A folder that
/// several links lead to is read once.
fn walk(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut visited = std::collections::HashSet::new();
    let entries =
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(
            |it| {
                (it.depth() == 0 || !is_hidden(&it.file_name().to_string_lossy()))
                    && (!it.file_type().is_dir() || visited.insert(it.path().canonicalize().ok()))
            },
        );
    let mut tables = Vec::new();
    for entry in entries {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            Err(error) if error.loop_ancestor().is_some() => continue,
            Err(error) => match error.path().unwrap_or(folder).to_owned() {
                path if path.is_dir() => return Err(Error::Open { path, cause: error.into() }),
                // A link that leads nowhere matters only if it is named like a table.
                path => path,
            },
        };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if has_unsupported_compression(&name) && !path.with_extension("").exists() {
            return Err(Error::NoTable { path });
        }
        tables.extend(is_table(&name).then_some(path));
    }
    Ok(tables)
}
