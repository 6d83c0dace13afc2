//! The list of languages, and a handle to one of them.

use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use repoquarry_language::Language;

use crate::python::Python;

/// A language. The default is Python, which is that of every row that names none.
#[derive(Clone, Copy)]
pub struct AnyLanguage(pub &'static dyn Language);

impl AnyLanguage {
    /// Every language that this build of repoquarry reads, with Python first.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<AnyLanguage>> = LazyLock::new(|| {
            [AnyLanguage::default()]
                .into_iter()
                .chain(repoquarry_grammars::languages().map(AnyLanguage))
                .collect()
        });
        &ALL
    }

    /// The language of a source file.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::all().iter().copied().find(|language| language.owns(path))
    }

    /// The language of this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().iter().copied().find(|it| it.conventions().name.eq_ignore_ascii_case(name))
    }

    /// Its name in settings and in the column `language`.
    pub fn key(self) -> String {
        self.conventions().name.to_lowercase()
    }

    /// The languages in a list of names, in the order of [`all`](Self::all). `all` stands for each of
    /// them. The error says what is wrong with the list.
    pub fn listed(names: &[String]) -> Result<Vec<Self>, String> {
        let names = Vec::from_iter(
            names.iter().flat_map(|it| it.split([',', ' '])).filter(|it| !it.is_empty()),
        );
        let has_all = names.iter().any(|it| it.eq_ignore_ascii_case("all"));
        let unknown =
            names.iter().find(|it| Self::named(it).is_none() && !it.eq_ignore_ascii_case("all"));
        if let Some(name) = unknown.or(names.is_empty().then_some(&"")) {
            let known = Vec::from_iter(Self::all().iter().map(|it| it.key())).join(", ");
            return Err(format!(
                "{name:.40?} is no language that this program reads; use any of {known}, or all"
            ));
        }
        Ok(Self::all()
            .iter()
            .copied()
            .filter(|&it| has_all || names.iter().any(|name| Self::named(name) == Some(it)))
            .collect())
    }

    /// Code as a block of Markdown, between fences that are longer than any in it.
    pub fn fenced(self, code: &str) -> String {
        let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(3.max(longest + 1));
        format!("{fence}{}\n{code}\n{fence}", self.key())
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
