//! Matches a table's columns to the fields of a [`Row`](crate::Row).
//!
//! A "column" is in the user's table, and a "field" is one of the eight values of our row. A field
//! takes the column that [`Columns`] names for it or, by default, the column with the best of its
//! usual names.

use std::array;

use repoquarry_records::is_same_name;
use serde::{Deserialize, Serialize};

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

/// Each field with its usual column names, best first. repoquarry's own output has both
/// `docstring_indented` and `docstring`. The first is preferred, because Google-style sections are
/// recognised by their indentation.
pub(crate) const FIELDS: PerField<(&str, &[&str])> = [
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
    pub(crate) fn settings(&self) -> PerField<Option<&str>> {
        let Self { code, docstring, repo_id, commit_sha, path, function_name, lineno, language } =
            self;
        [code, docstring, repo_id, commit_sha, path, function_name, lineno, language]
            .map(Option::as_deref)
    }

    /// The names that each field's column may have, best first. A column that the user has named for
    /// one field is not matched to another by its usual name.
    pub(crate) fn names(&self) -> PerField<Vec<&str>> {
        let settings = self.settings();
        let is_free =
            |usual: &&str| !settings.iter().flatten().any(|named| is_same_name(named, usual));
        array::from_fn(|field| match settings[field] {
            Some(named) => vec![named],
            None => FIELDS[field].1.iter().copied().filter(is_free).collect(),
        })
    }
}
