//! Finds the tables in a folder, and tells a table's format from its name.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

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
    JsonLines { gzip: bool },
    Delimited { gzip: bool },
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
        let (name, gzip) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        match name.rsplit_once('.')?.1 {
            "parquet" if !gzip => Some(Self::Parquet),
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines { gzip }),
            "csv" | "tsv" => Some(Self::Delimited { gzip }),
            _ => None,
        }
    }
}

/// Whether a file of this name is read as a table when its folder is imported. The name may be a
/// relative path with `/`, as in the file list of a Hugging Face dataset.
pub fn is_table(file_name: &str) -> bool {
    let name = file_name.rsplit('/').next().unwrap_or(file_name);
    !file_name.split('/').any(is_hidden)
        && !METADATA.iter().any(|metadata| metadata.eq_ignore_ascii_case(name))
        && Format::of(Path::new(name)).is_some()
}

/// Lists the tables at `path`: the file itself, or every table in the folder and its subfolders, in
/// sorted order.
pub fn table_files(path: &Path) -> Result<Vec<PathBuf>> {
    let mut tables = Vec::new();
    if fs::metadata(path).map_err(Error::open(path))?.is_dir() {
        walk(path, &mut HashSet::new(), &mut tables)?;
    } else if Format::of(path).is_some() {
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

/// Adds the tables under `folder` to `tables`. Symbolic links are followed, because the Hugging
/// Face cache is made of them, and `visited` stops a loop of links.
fn walk(folder: &Path, visited: &mut HashSet<PathBuf>, tables: &mut Vec<PathBuf>) -> Result<()> {
    if !visited.insert(folder.canonicalize().map_err(Error::open(folder))?) {
        return Ok(());
    }
    let mut names = fs::read_dir(folder)
        .and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>, _>>()
        })
        .map_err(Error::open(folder))?;
    names.sort();
    for name in names {
        let (path, name) = (folder.join(&name), name.to_string_lossy());
        if has_unsupported_compression(&name) && !path.with_extension("").exists() {
            return Err(Error::NoTable { path });
        } else if !path.is_dir() {
            tables.extend(is_table(&name).then_some(path));
        } else if !is_hidden(&name) {
            walk(&path, visited, tables)?;
        }
    }
    Ok(())
}
