//! Recognises test files by what they hold, as the published Code2LoRA run did.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::repository::Repository;
use crate::rules::Rules;

impl Repository {
    /// The source files of a commit that look like tests, although their paths are no test paths.
    pub fn find_tests_by_content(&self, commit: &str, rules: &Rules) -> Result<BTreeSet<String>> {
        let files = self.files(commit, |path| match path.strip_suffix('/') {
            Some(folder) => rules.enters(folder),
            None => rules.language_of(path).is_some() && !rules.is_test(path),
        })?;
        let paths = self.objects.map(&files, |reader, file| {
            let content = reader.read_blob_within(file.id, rules.limits.file_bytes)?;
            let text = String::from_utf8_lossy(content.as_deref().unwrap_or_default());
            let is_test = rules.language_of(&file.path).is_some_and(|it| it.looks_like_test(&text));
            Ok(is_test.then(|| file.path.clone()))
        })?;
        Ok(paths.into_iter().flatten().collect())
    }
}
