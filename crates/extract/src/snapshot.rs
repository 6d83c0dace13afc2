//! Lists all the assertions that exist at one commit, new or not, for the snapshot tables.

use crate::checkpoint::Skipped;
use crate::error::Result;
use crate::kept::{Row, TestFile};
use crate::repository::{Repository, object_id};
use crate::rules::Rules;
use crate::scanning::Scanning;
use crate::tree::{changes, path_text};

impl Repository {
    /// The test files of a commit that have assertions, sorted by path. Each has its whole text,
    /// and a row for every assertion. Files and definitions that cannot be read are counted in
    /// `skipped`.
    pub fn assertions_at(
        &self,
        commit: &str,
        rules: &Rules,
        skipped: &mut Skipped,
    ) -> Result<Vec<TestFile>> {
        let wanted = |path: &str| match path.strip_suffix('/') {
            Some(folder) => rules.enters(folder),
            None => rules.role(path).is_test,
        };
        let tests = self.objects.with_reader(|reader| {
            changes(reader, None, self.commit(reader, object_id(commit)?)?.tree, &wanted)
        })?;
        let scanning = Scanning::new(&self.objects, rules);
        let versions =
            self.objects.map(&tests, |reader, test| scanning.read(reader, &test.path, test.new))?;
        let mut files = Vec::new();
        for (test, version) in tests.iter().zip(versions) {
            let path = path_text(&test.path).into_owned();
            version.report(skipped, commit, &path);
            let rows: Vec<_> = version
                .assertions
                .iter()
                .filter(|it| !it.target().is_empty())
                .map(|it| Row::new(it, &version.text))
                .collect();
            files.extend((!rows.is_empty()).then_some(TestFile { path, text: version.text, rows }));
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}
