//! The part of mining that needs no earlier commit: scanning versions of test files.

use std::cmp::Reverse;

use repoquarry_python::Scanner;

use crate::error::Result;
use crate::history::Step;
use crate::objects::Objects;
use crate::rules::Rules;
use crate::version::Version;

pub(crate) struct Reading<'a> {
    pub objects: &'a Objects,
    pub rules: &'a Rules,
    pub scanner: Scanner,
}

impl Reading<'_> {
    /// The new version of every test file in the window, in order.
    pub(crate) fn scan(&self, window: &[Step]) -> Result<Vec<(Version, String)>> {
        let mut files: Vec<_> = window.iter().flat_map(|step| &step.tests).enumerate().collect();
        // Each file from new to old, as packs store their deltas.
        files.sort_unstable_by_key(|(index, (pair, _))| (&pair.change.path, Reverse(*index)));
        let mut scanned = self.objects.map(&files, |reader, (index, (pair, size))| {
            let read = |blob| Version::read(reader, &self.scanner, self.rules, blob, *size);
            Ok((*index, pair.change.new.map(read).transpose()?.unwrap_or_default()))
        })?;
        scanned.sort_unstable_by_key(|(index, _)| *index);
        Ok(scanned.into_iter().map(|(_, version)| version).collect())
    }
}
