//! Matches a table's columns to the fields of a [`Row`](crate::Row).
//!
//! A "column" is in the user's table, and a "field" is one of the eight values of our row. A field
//! takes the column that [`Columns`] names for it or, by default, the column with the best of its
//! usual names.

use std::array;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Names the column that fills each field of a row. A field left as `None` is looked for under its
/// usual names.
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

/// One value for each field of a row, in the order in which [`Columns`] declares them.
pub(crate) type PerField<T> = [T; 8];

/// How well a column's name matches a field; lower is better. An earlier usual name beats a later
/// one, and an exact spelling beats one that differs in case or punctuation.
pub(crate) type Rank = usize;

/// Each field with its usual column names, best first. repoquarry's own output has both
/// `docstring_indented` and `docstring`. The first is preferred, because Google-style sections are
/// recognised by their indentation.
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

/// How many fields at the start of [`PerField`] hold text that every table must have: the code and
/// the docstring.
pub(crate) const TEXT_FIELDS: usize = 2;

impl Columns {
    fn settings(&self) -> PerField<Option<&str>> {
        let Self { code, docstring, repo_id, commit_sha, path, function_name, lineno, language } =
            self;
        [code, docstring, repo_id, commit_sha, path, function_name, lineno, language]
            .map(Option::as_deref)
    }

    /// How well the column `name` matches each field. A column that the user has named for one
    /// field is not matched to another by its usual name.
    pub(crate) fn ranks(&self, name: &str) -> PerField<Option<Rank>> {
        let normalized = normalize_name(name);
        let rank = |names: &[&str]| {
            let position = names.iter().position(|known| normalize_name(known) == normalized)?;
            Some(2 * position + usize::from(names[position] != name))
        };
        let settings = self.settings();
        let named = settings.map(|setting| rank(&[setting?]));
        if named.iter().any(Option::is_some) {
            return named;
        }
        array::from_fn(|field| rank(FIELDS[field].1).filter(|_| settings[field].is_none()))
    }

    /// Finds the index in `header` of each field's column.
    pub(crate) fn locate(&self, path: &Path, header: &[String]) -> Result<PerField<Option<usize>>> {
        let ranks: Vec<_> = header.iter().map(|name| self.ranks(name)).collect();
        let mut column_indices = PerField::default();
        for (field, position) in column_indices.iter_mut().enumerate() {
            let Some(best) = ranks.iter().filter_map(|ranks| ranks[field]).min() else { continue };
            let mut candidates =
                (0..header.len()).filter(|column| ranks[*column][field] == Some(best));
            *position = candidates.next();
            if let Some(second) = candidates.next() {
                let cause = format!("two columns are named {:?}", header[second]);
                return Err(Error::malformed(path, None, cause, "rename or remove one"));
            }
        }
        self.ensure_required_columns(
            path,
            column_indices.map(|position| position.is_some()),
            header,
        )?;
        Ok(column_indices)
    }

    /// Fails unless the code, the docstring and every column that the user named are `present`.
    /// `found` holds the table's column names, for the message.
    pub(crate) fn ensure_required_columns(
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

/// Removes the differences between names that do not matter: case, surrounding white space, and the
/// choice of `_`, `-` or a space between words.
pub(crate) fn normalize_name(name: &str) -> String {
    name.trim().to_lowercase().replace(|c: char| c.is_whitespace() || c == '-', "_")
}
