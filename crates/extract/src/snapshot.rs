//! The assertions that are alive at one commit.

use repoquarry_python::Scanner;

use crate::checkpoint::Skipped;
use crate::error::Result;
use crate::kept::{Row, TestFile};
use crate::repository::{Repository, object_id};
use crate::rules::{Role, Rules};
use crate::tree::{Blob, changes, path_text};
use crate::version::Version;

impl Repository {
    /// Every test file of a commit that has assertions, sorted by path, with its whole text and
    /// all of them as rows. What cannot be used is counted in `skipped`.
    pub fn assertions_at(
        &self,
        commit: &str,
        rules: &Rules,
        skipped: &mut Skipped,
    ) -> Result<Vec<TestFile>> {
        let wanted = |path: &str| match path.strip_suffix('/') {
            Some(folder) => !rules.is_vendored(folder),
            None => rules.role(path) == Some(Role::Test),
        };
        let tests = self.objects.with_reader(|reader| {
            changes(reader, None, self.commit(reader, object_id(commit)?)?.tree, &wanted)
        })?;
        let scanner = Scanner::default();
        let versions = self.objects.map(&tests, |reader, test| {
            let read =
                |blob: Blob| Version::read(reader, &scanner, rules, blob, reader.size(blob.id)?);
            Ok(test.new.map(read).transpose()?.unwrap_or_default())
        })?;
        let mut files = Vec::new();
        for (test, (version, text)) in tests.iter().zip(versions) {
            let path = path_text(&test.path).into_owned();
            version.report(skipped, commit, &path);
            let rows: Vec<_> = version.assertions.iter().map(Row::new).collect();
            files.extend((!rows.is_empty()).then_some(TestFile { path, text, rows }));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
