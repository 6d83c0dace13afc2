//! Scans the changed test files of a window of commits. This needs no earlier commit, so it runs in
//! parallel.

use std::cmp::Reverse;

use repoquarry_language::Scanner;

use crate::error::Result;
use crate::history::CommitChanges;
use crate::objects::{Objects, Reader};
use crate::rules::Rules;
use crate::test_version::TestVersion;
use crate::tree::{Blob, path_text};

pub(crate) struct Scanning<'a> {
    pub objects: &'a Objects,
    pub rules: &'a Rules,
    /// One for each of the rules' languages.
    pub scanners: Vec<Box<dyn Scanner>>,
}

impl<'a> Scanning<'a> {
    pub(crate) fn new(objects: &'a Objects, rules: &'a Rules) -> Self {
        Self { objects, rules, scanners: rules.languages.iter().map(|it| it.scanner()).collect() }
    }

    /// Scans one version of a test file.
    pub(crate) fn read(
        &self,
        reader: &Reader,
        path: &[u8],
        blob: Option<Blob>,
    ) -> Result<TestVersion> {
        let (mut languages, path) =
            (self.rules.languages.iter().zip(&self.scanners), path_text(path));
        match blob.zip(languages.find(|(language, _)| language.owns(&path))) {
            Some((blob, (&language, scanner))) => {
                let is_code = language.classify(false).is_test && !self.rules.is_test(&path);
                let scan = |text: &str| {
                    if is_code { scanner.scan_among_code(text) } else { scanner.scan(text) }
                };
                TestVersion::read(reader, language, scan, self.rules, blob)
            }
            None => Ok(Default::default()),
        }
    }
    /// The scanned new version of every changed test file in the window, in order.
    pub(crate) fn scan(&self, window: &[CommitChanges]) -> Result<Vec<TestVersion>> {
        let mut files: Vec<_> =
            window.iter().flat_map(|commit| &commit.tests).enumerate().collect();
        // Read the versions of each file from new to old, because packs store their deltas that
        // way.
        files.sort_unstable_by_key(|(index, file)| (&file.change.path, Reverse(*index)));
        let mut scanned = self.objects.map(&files, |reader, (index, file)| {
            Ok((*index, self.read(reader, &file.change.path, file.change.new)?))
        })?;
        scanned.sort_unstable_by_key(|(index, _)| *index);
        Ok(scanned.into_iter().map(|(_, version)| version).collect())
    }
}
