//! Which of a table's columns fills which field of a row.

use std::array;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// The names of a table's columns. One that is unset is looked for under its usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Columns {
    /// Usually `code`, `func_code_string` or `function`.
    pub code: Option<String>,
    /// Usually `docstring_indented`, `docstring` or `func_documentation_string`.
    pub docstring: Option<String>,
    /// Usually `repo_id`, `repo` or `repository_name`.
    pub repo_id: Option<String>,
    /// Usually `commit_sha` or `sha`.
    pub commit_sha: Option<String>,
    /// Usually `path` or `func_path_in_repository`.
    pub path: Option<String>,
    /// Usually `function_name` or `func_name`.
    pub function_name: Option<String>,
    /// Usually `lineno`.
    pub lineno: Option<String>,
    /// Usually `language`.
    pub language: Option<String>,
}

/// One value for each field, in the order of [`Columns`].
pub(crate) type PerField<T> = [T; 8];

/// How well a column's name suits a field. Lower is better.
pub(crate) type Rank = usize;

/// Each setting with its usual names, best first. Our own output has both docstrings, and only the
/// indented one still reads as Google style.
const FIELDS: PerField<(&str, &[&str])> = [
    ("code", &["code", "func_code_string", "function"]),
    ("docstring", &["docstring_indented", "docstring", "func_documentation_string"]),
    ("repo_id", &["repo_id", "repo", "repository_name"]),
    ("commit_sha", &["commit_sha", "sha"]),
    ("path", &["path", "func_path_in_repository"]),
    ("function_name", &["function_name", "func_name"]),
    ("lineno", &["lineno"]),
    ("language", &["language"]),
];

/// Code and docstring, which every table must have.
pub(crate) const TEXT_FIELDS: usize = 2;

impl Columns {
    fn settings(&self) -> PerField<Option<&str>> {
        let Self { code, docstring, repo_id, commit_sha, path, function_name, lineno, language } =
            self;
        [code, docstring, repo_id, commit_sha, path, function_name, lineno, language]
            .map(Option::as_deref)
    }

    /// How well the column `name` suits each field. One that a setting names suits no other.
    pub(crate) fn ranks(&self, name: &str) -> PerField<Option<Rank>> {
        let folded = fold(name);
        let rank = |names: &[&str]| {
            let place = names.iter().position(|known| fold(known) == folded)?;
            Some(2 * place + usize::from(names[place] != name))
        };
        let settings = self.settings();
        let named = settings.map(|setting| rank(&[setting?]));
        if named.iter().any(Option::is_some) {
            return named;
        }
        array::from_fn(|field| rank(FIELDS[field].1).filter(|_| settings[field].is_none()))
    }

    /// The place in `header` of each field's column.
    pub(crate) fn locate(&self, path: &Path, header: &[String]) -> Result<PerField<Option<usize>>> {
        let ranks: Vec<_> = header.iter().map(|name| self.ranks(name)).collect();
        let mut places = PerField::default();
        for (field, place) in places.iter_mut().enumerate() {
            let Some(best) = ranks.iter().filter_map(|ranks| ranks[field]).min() else { continue };
            let mut fitting =
                (0..header.len()).filter(|column| ranks[*column][field] == Some(best));
            *place = fitting.next();
            if let Some(second) = fitting.next() {
                let cause = format!("two columns are named {:?}", header[second]);
                return Err(Error::malformed(path, None, cause, "rename or remove one"));
            }
        }
        self.require(path, places.map(|place| place.is_some()), header)?;
        Ok(places)
    }

    /// Fails unless the code, the docstring and every named column are `present`.
    pub(crate) fn require(
        &self,
        path: &Path,
        present: PerField<bool>,
        found: &[String],
    ) -> Result<()> {
        for (field, named) in self.settings().into_iter().enumerate() {
            if !present[field] && (field < TEXT_FIELDS || named.is_some()) {
                let (setting, usual) = FIELDS[field];
                let expected = named.map_or(usual.to_vec(), |name| vec![name]);
                return Err(Error::MissingColumn {
                    path: path.to_owned(),
                    setting,
                    expected: expected.into_iter().map(str::to_owned).collect(),
                    found: found
                        .iter()
                        .take(40)
                        .map(|name| name.chars().take(60).collect())
                        .collect(),
                });
            }
        }
        Ok(())
    }
}

/// A name without the differences that people do not mean: case, padding, and `_`, `-` or space.
fn fold(name: &str) -> String {
    name.trim().to_lowercase().replace(|c: char| c.is_whitespace() || c == '-', "_")
}
