//! The list of languages, and a handle to one of them.

use std::fmt;
use std::ops::Deref;

use repoquarry_language::Language;

use crate::python::Python;

/// A language. The default is Python, which is that of every row that names none.
#[derive(Clone, Copy)]
pub struct AnyLanguage(pub &'static dyn Language);

impl AnyLanguage {
    /// Every language that repoquarry reads.
    pub const ALL: &[Self] = &[Self(&Python)];

    /// The language of a source file.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|language| language.owns(path))
    }

    /// Code as a block of Markdown, between fences that are longer than any in it.
    pub fn fenced(self, code: &str) -> String {
        let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest + 1));
        format!("{fence}{}\n{code}\n{fence}", self.conventions().name.to_lowercase())
    }

    /// Whether a path has one of this language's extensions.
    pub fn owns(self, path: &str) -> bool {
        let known = self.0.conventions().extensions;
        path.rsplit_once('.')
            .is_some_and(|(_, found)| known.iter().any(|it| it.eq_ignore_ascii_case(found)))
    }
}

impl Default for AnyLanguage {
    fn default() -> Self {
        Self(&Python)
    }
}

impl Deref for AnyLanguage {
    type Target = dyn Language;

    fn deref(&self) -> &Self::Target {
        self.0
    }
}

impl PartialEq for AnyLanguage {
    fn eq(&self, other: &Self) -> bool {
        self.conventions().name == other.conventions().name
    }
}

impl Eq for AnyLanguage {}

impl fmt::Debug for AnyLanguage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.conventions().name)
    }
}
