//! The row that every format is read into: one function and its docstring.

use crate::columns::PerField;

/// One row of a table. A field is `None` where the table has no such column, or a null.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The function's source, which may still hold its docstring.
    pub code: Option<String>,
    /// The docstring's text, without its quotes.
    pub docstring: Option<String>,
    /// The repository, usually `owner/name`.
    pub repo_id: Option<String>,
    /// The commit that the function was taken from.
    pub commit_sha: Option<String>,
    /// The file in the repository.
    pub path: Option<String>,
    /// The function's name, as the table gives it.
    pub function_name: Option<String>,
    /// The function's line in its file.
    pub lineno: Option<i32>,
    /// The programming language.
    pub language: Option<String>,
}

impl Row {
    /// Whether the language is Python, or is not given.
    pub fn is_python(&self) -> bool {
        self.language.as_deref().is_none_or(|language| {
            ["python", "python2", "python3", "py"]
                .iter()
                .any(|name| language.eq_ignore_ascii_case(name))
        })
    }

    pub(crate) fn from_cells(cells: PerField<Option<String>>) -> Self {
        let [code, docstring, repo_id, commit_sha, path, function_name, lineno, language] = cells;
        Self {
            code,
            docstring,
            repo_id: trimmed_or_none(repo_id),
            commit_sha: trimmed_or_none(commit_sha),
            path: trimmed_or_none(path),
            function_name: trimmed_or_none(function_name),
            lineno: lineno.as_deref().and_then(whole_number),
            language: trimmed_or_none(language),
        }
    }
}

/// Trims a short value such as a name. A blank one becomes `None`.
fn trimmed_or_none(cell: Option<String>) -> Option<String> {
    let cell = cell?;
    match cell.trim() {
        "" => None,
        trimmed if trimmed.len() < cell.len() => Some(trimmed.to_owned()),
        _ => Some(cell),
    }
}

/// Parses `12` or `12.0`. pandas writes the second form in a column of integers that has a null.
fn whole_number(cell: &str) -> Option<i32> {
    let number: f64 = cell.trim().parse().ok()?;
    Some(number as i32).filter(|whole| f64::from(*whole) == number)
}
