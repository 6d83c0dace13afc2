//! A dataset's folder, read with the Parquet crate and none of the program's own code.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;
use serde_json::Value;

use super::{Run, contents};

/// Values as text, with `null` for none.
pub(crate) type Row = BTreeMap<String, String>;

pub(crate) fn read_rows(file: &Path) -> Vec<Row> {
    let text = |field| match field {
        Field::Str(text) => text,
        other => other.to_string(),
    };
    let rows = SerializedFileReader::new(File::open(file).unwrap()).unwrap().into_iter();
    let columns = rows.map(|row| row.unwrap().into_columns().into_iter());
    columns.map(|row| row.map(|(name, field)| (name, text(field))).collect()).collect()
}

/// The named columns of each row, with `|` between.
pub(crate) fn select(rows: &[Row], columns: &str) -> Vec<String> {
    let line = |row: &Row| Vec::from_iter(columns.split(' ').map(|name| &*row[name])).join("|");
    rows.iter().map(line).collect()
}

/// A hash of the bytes of each Parquet file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Tables(pub BTreeMap<PathBuf, u64>);

impl Tables {
    /// Hidden folders hold unfinished work.
    pub(crate) fn of(folder: &Path) -> Self {
        let is_table = |name: &str| name.ends_with(".parquet") && !name.starts_with('.');
        let hashed = |(path, bytes): (PathBuf, Vec<u8>)| {
            let mut hasher = DefaultHasher::new();
            bytes.hash(&mut hasher);
            is_table(path.to_str().unwrap()).then(|| (path, hasher.finish()))
        };
        Self(contents(folder).into_iter().filter_map(hashed).collect())
    }
}

/// The fields are as they were when the run ended; the methods read the folder as it is now.
pub(crate) struct Dataset {
    pub path: PathBuf,
    pub run: Run,
    pub manifest: Value,
    pub tables: Tables,
}

impl Dataset {
    pub(super) fn read(path: PathBuf, run: Run) -> Self {
        let manifest = serde_json::from_slice(&fs::read(path.join("manifest.json")).unwrap());
        Self { tables: Tables::of(&path), manifest: manifest.unwrap(), path, run }
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path.join(name)).unwrap()
    }

    /// Of one table, such as `qna/cr_val`, or of a folder's tables in the order of their names.
    #[track_caller]
    pub(crate) fn rows(&self, name: &str) -> Vec<Row> {
        let files = self.tables.0.keys().filter(|path| path.with_extension("").starts_with(name));
        let files = Vec::from_iter(files);
        assert!(!files.is_empty(), "there is no table {name}");
        files.into_iter().flat_map(|file| read_rows(&self.path.join(file))).collect()
    }

    #[track_caller]
    pub(crate) fn select(&self, name: &str, columns: &str) -> Vec<String> {
        select(&self.rows(name), columns)
    }

    /// Its entry in the manifest.
    #[track_caller]
    pub(crate) fn repository(&self, id: &str) -> &Value {
        let all = self.manifest["repositories"].as_array().unwrap();
        all.iter().find(|repository| repository["id"] == id).expect(id)
    }

    /// The cross-repo split of each repository in `commits`.
    pub(crate) fn splits(&self) -> BTreeMap<String, String> {
        let rows = self.rows("commits").into_iter();
        rows.map(|row| (row["repo_id"].clone(), row["cross_repo_split"].clone())).collect()
    }

    pub(crate) fn failures(&self) -> Vec<&str> {
        let failures = self.manifest["failures"].as_array().unwrap().iter();
        failures.map(|failure| failure["subject"].as_str().unwrap()).collect()
    }

    /// Such as `found 3, duplicate 1, kept 2`, without the steps that dropped nothing.
    #[track_caller]
    pub(crate) fn funnel(&self, source: &str) -> String {
        let funnels = self.manifest["funnels"].as_array().unwrap();
        let funnel = funnels.iter().find(|funnel| funnel["source"] == source).expect(source);
        let steps = funnel["dropped"].as_array().unwrap().iter().filter(|step| step[1] != 0);
        let steps = steps.map(|step| format!("{} {}, ", step[0].as_str().unwrap(), step[1]));
        format!("found {}, {}kept {}", funnel["found"], String::from_iter(steps), funnel["kept"])
    }
}
