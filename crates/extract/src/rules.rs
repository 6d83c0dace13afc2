//! The settings of mining, and the rules that sort paths into test, production and vendored files.
//!
//! A *vendored* folder holds other people's code, such as `node_modules`, and is never read.

use std::collections::BTreeSet;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use repoquarry_language::FileRole;
use repoquarry_languages::AnyLanguage;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Docs count as production code, whatever the language.
const DOC_EXTENSIONS: [&str; 2] = ["md", "rst"];
const STRICT_VENDORED: &[&str] = &[".venv", "venv", ".tox", "node_modules", "site-packages"];
#[rustfmt::skip]
const PAPER_VENDORED: &[&str] = &[
    ".git", "__pycache__", ".venv", "venv", "env", "node_modules", "dist", "build", ".tox",
    ".mypy_cache",
];

/// Which assertions count as new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RuleSet {
    /// Assertions that were never seen before. Moving, renaming, reformatting or reverting a test
    /// gives no rows.
    #[default]
    Strict,
    /// Assertions whose prefix or target changed, as in the Code2LoRA authors' scripts.
    Paper,
}

/// Size limits in bytes. A file that is past one of them is skipped and reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// The size of one file.
    pub file_bytes: u64,
    /// The total size of the files in one diff.
    pub diff_bytes: u64,
    /// The total size of the prefixes of one file's assertions.
    pub prefix_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_bytes: 8 << 20, diff_bytes: 128 << 20, prefix_bytes: 16 << 30 }
    }
}

/// The settings that decide the results of mining.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The rule set.
    pub rules: RuleSet,
    /// Globs that match test paths. They replace the rule set's own way of recognising one.
    pub test_paths: Option<Vec<String>>,
    /// Names of vendored folders, in place of the rule set's own list.
    pub vendored: Option<Vec<String>>,
    /// Size limits.
    pub limits: Limits,
    /// The names of the languages to read, or `all`. Without any, Python is read.
    pub languages: Option<Vec<String>>,
}

impl Settings {
    /// The languages in effect. The error says what is wrong with them.
    pub fn languages(&self) -> Result<Vec<AnyLanguage>, String> {
        let python = vec![AnyLanguage::default()];
        match self.languages.as_deref().map(AnyLanguage::listed).transpose()? {
            Some(listed) if listed != python && self.rules == RuleSet::Paper => {
                Err("the `paper` rules are for Python alone; use the `strict` rules".to_owned())
            }
            listed => Ok(listed.unwrap_or(python)),
        }
    }
    /// The names of the vendored folders in effect.
    pub fn vendored_folders(&self) -> Vec<String> {
        let usual = match self.rules {
            RuleSet::Strict => STRICT_VENDORED,
            RuleSet::Paper => PAPER_VENDORED,
        };
        self.vendored.clone().unwrap_or_else(|| usual.iter().map(|&name| name.to_owned()).collect())
    }
}

/// [`Settings`], checked and ready to use.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(crate) set: RuleSet,
    pub(crate) limits: Limits,
    test_paths: Option<GlobSet>,
    vendored: Vec<String>,
    closed_folders: BTreeSet<String>,
    other_tests: BTreeSet<String>,
    pub(crate) conceals_credentials: bool,
    pub(crate) languages: Vec<AnyLanguage>,
}

impl Rules {
    /// Checks the settings. Fails if a glob is malformed.
    pub fn new(settings: &Settings) -> Result<Self> {
        Ok(Self {
            set: settings.rules,
            limits: settings.limits,
            test_paths: settings.test_paths.as_deref().map(glob_set).transpose()?,
            vendored: settings.vendored_folders(),
            closed_folders: BTreeSet::new(),
            other_tests: BTreeSet::new(),
            conceals_credentials: false,
            languages: settings.languages().map_err(Error::Languages)?,
        })
    }

    /// Reads the files of these languages only.
    pub fn with_languages(self, languages: &[AnyLanguage]) -> Self {
        Self { languages: languages.to_vec(), ..self }
    }

    /// The languages that are read.
    pub fn languages(&self) -> &[AnyLanguage] {
        &self.languages
    }

    /// The language of a source file, if it is one of those that are read.
    pub fn language_of(&self, path: &str) -> Option<AnyLanguage> {
        self.languages
            .iter()
            .copied()
            .find(|language| language.owns(path) && !language.is_foreign_path(path))
    }

    /// Makes these paths test paths too, such as those from
    /// [`find_tests_by_content`](crate::Repository::find_tests_by_content).
    pub fn with_tests(self, other_tests: BTreeSet<String>) -> Self {
        Self { other_tests, ..self }
    }

    /// Keeps everything in the folders at these paths from being read, as their licence may demand.
    pub fn with_closed_folders(self, closed_folders: BTreeSet<String>) -> Self {
        Self { closed_folders, ..self }
    }

    /// The paths that [`with_closed_folders`](Self::with_closed_folders) was given.
    pub fn closed_folders(&self) -> &BTreeSet<String> {
        &self.closed_folders
    }

    /// Whether a walk from the top enters the folder at this path: it is neither vendored nor closed.
    pub fn enters(&self, folder: &str) -> bool {
        !self.is_vendored(folder) && !self.closed_folders.contains(folder)
    }

    /// Says whether the credentials in a file are overwritten before a diff or a definition is cut
    /// from it, as `repoquarry_screen::conceal_credentials` does.
    pub fn concealing_credentials(self, conceals_credentials: bool) -> Self {
        Self { conceals_credentials, ..self }
    }

    /// Whether any part of the path names a vendored folder.
    pub fn is_vendored(&self, path: &str) -> bool {
        path.split('/').any(|part| self.vendored.iter().any(|name| name == part))
    }

    /// Whether the path is a test path.
    pub fn is_test(&self, path: &str) -> bool {
        match (&self.test_paths, self.set) {
            _ if self.other_tests.contains(path) => true,
            (Some(globs), _) => globs.is_match(path),
            (None, RuleSet::Strict) => match self.language_of(path) {
                Some(language) => language.is_test_path(path),
                None => self.languages.iter().any(|language| language.is_test_path(path)),
            },
            (None, RuleSet::Paper) => path.to_ascii_lowercase().contains("test"),
        }
    }

    /// Test files give rows, and production files give diffs.
    pub(crate) fn role(&self, path: &str) -> FileRole {
        if let Some(language) = self.language_of(path) {
            return language.classify(self.is_test(path));
        }
        let (_, extension) = path.rsplit_once('.').unwrap_or_default();
        let is_doc = DOC_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension));
        FileRole { is_test: false, is_production: is_doc && !self.is_test(path) }
    }
}

/// Compiles patterns that work as in `.gitignore`: one without a `/` matches at any depth, and one
/// that matches a folder matches everything in it.
fn glob_set(patterns: &[String]) -> Result<GlobSet> {
    let mut set = GlobSetBuilder::new();
    let invalid = |pattern: &str, error: globset::Error| Error::Glob {
        pattern: pattern.to_owned(),
        cause: error.kind().to_string(),
    };
    for pattern in patterns {
        let bare = pattern.trim_end_matches('/');
        let depth = if bare.contains('/') { "" } else { "**/" };
        let bare = bare.trim_start_matches("./").trim_start_matches('/');
        for inside in ["", "/**"] {
            let glob =
                GlobBuilder::new(&format!("{depth}{bare}{inside}")).literal_separator(true).build();
            set.add(glob.map_err(|error| invalid(pattern, error))?);
        }
    }
    set.build().map_err(|error| invalid(&patterns.join(", "), error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strict_test_paths_need_a_whole_word() {
        let strict = Rules::new(&Settings::default()).unwrap();
        let paper = Rules::new(&Settings { rules: RuleSet::Paper, ..Settings::default() }).unwrap();
        for path in ["tests/a.py", "a_test.py", "HTTPTest.py", "myTests2/a.py", "TESTING/a.py"] {
            assert!(strict.is_test(path) && paper.is_test(path), "{path}");
        }
        for path in ["latest.py", "contest/a.py", "pytest_plugin.py", "TESTs.py"] {
            assert!(!strict.is_test(path) && paper.is_test(path), "{path}");
        }
        assert!(paper.is_vendored("build/a.py") && !strict.is_vendored("build/a.py"));
    }

    #[test]
    fn globs_replace_the_rule() {
        let test_paths = Some(vec!["checks/".to_owned(), "/spec/*_spec.py".to_owned()]);
        let rules = Rules::new(&Settings { test_paths, ..Settings::default() }).unwrap();
        assert!(rules.is_test("a/checks/b/c.py") && rules.is_test("spec/a_spec.py"));
        assert!(!rules.is_test("tests/a.py") && !rules.is_test("a/spec/a_spec.py"));
        let test_paths = Some(vec!["[".to_owned()]);
        assert!(Rules::new(&Settings { test_paths, ..Settings::default() }).is_err());
    }
}
