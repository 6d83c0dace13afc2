//! Scans the changed test files of a window of commits. This needs no earlier commit, so it runs in
//! parallel.

use std::cmp::Reverse;

use repoquarry_python::Scanner;

use crate::error::Result;
use crate::history::CommitChanges;
use crate::objects::Objects;
use crate::rules::Rules;
use crate::test_version::TestVersion;

pub(crate) struct Scanning<'a> {
    pub objects: &'a Objects,
    pub rules: &'a Rules,
    pub scanner: Scanner,
}

impl Scanning<'_> {
    /// The scanned new version and the text of every changed test file in the window, in order.
    pub(crate) fn scan(&self, window: &[CommitChanges]) -> Result<Vec<(TestVersion, String)>> {
        let mut files: Vec<_> =
            window.iter().flat_map(|commit| &commit.tests).enumerate().collect();
        // Read the versions of each file from new to old, because packs store their deltas that
        // way.
        files.sort_unstable_by_key(|(index, (file, _))| (&file.change.path, Reverse(*index)));
        let mut scanned = self.objects.map(&files, |reader, (index, (file, size))| {
            let read = |blob| TestVersion::read(reader, &self.scanner, self.rules, blob, *size);
            Ok((*index, file.change.new.map(read).transpose()?.unwrap_or_default()))
        })?;
        scanned.sort_unstable_by_key(|(index, _)| *index);
        Ok(scanned.into_iter().map(|(_, version)| version).collect())
    }
}
