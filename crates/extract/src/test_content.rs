//! Recognises test files by what they hold, as the published Code2LoRA run did.

use std::collections::BTreeSet;

use repoquarry_python::{Token, tokens};

use crate::error::Result;
use crate::repository::{File, Repository};
use crate::rules::Rules;

impl Repository {
    /// The Python files of a commit that look like tests, although their paths are no test paths.
    ///
    /// Such a file has, in any case, `import X`, `from X` or `X.` for X `pytest` or `unittest`, a
    /// function named `test_…`, or a class with `test` in its name.
    pub fn find_tests_by_content(&self, commit: &str, rules: &Rules) -> Result<BTreeSet<String>> {
        let files = self.files(commit, |path| match path.strip_suffix('/') {
            Some(folder) => !rules.is_vendored(folder),
            None => File::is_python(path) && !rules.is_test(path),
        })?;
        let paths = self.objects.map(&files, |reader, file| {
            let content = reader.read_blob_within(file.id, rules.limits.file_bytes)?;
            let text = String::from_utf8_lossy(&content.unwrap_or_default()).to_ascii_lowercase();
            Ok(looks_like_test(&text).then(|| file.path.clone()))
        })?;
        Ok(paths.into_iter().flatten().collect())
    }
}

fn looks_like_test(lowercase: &str) -> bool {
    let uses = |name: &str| {
        let phrases = [format!("import {name}"), format!("from {name}"), format!("{name}.")];
        phrases.iter().any(|phrase| lowercase.contains(phrase))
    };
    let mut previous = Token::Number;
    let defines_test = |token| match (std::mem::replace(&mut previous, token), token) {
        (Token::Keyword("def"), Token::Name(name)) => name.starts_with("test_"),
        (Token::Keyword("class"), Token::Name(name)) => name.contains("test"),
        _ => false,
    };
    lowercase.contains("test")
        && (uses("pytest") || uses("unittest") || tokens(lowercase).any(defines_test))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frameworks_count_anywhere_and_definitions_only_in_code() {
        for text in
            ["# see pytest.org", "from unittest import x", "def test_a(): 0", "class latest: 0"]
        {
            assert!(looks_like_test(text), "{text}");
        }
        for text in ["pytest", "def tests(): 0", "'class test: 0'  # def test_a():"] {
            assert!(!looks_like_test(text), "{text}");
        }
    }
}
