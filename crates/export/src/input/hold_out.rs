//! Chooses the repositories to evaluate on, among those whose docstrings have no split.

use std::collections::BTreeSet;

use repoquarry_dataset::{StoredDocstring, Suite, SuitePart};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Dataset;
use crate::{Error, Result};

impl Dataset {
    /// Moves this percentage of those repositories out of `train`, and at least one.
    pub(crate) fn hold_out(&mut self, percent: u8, seed: u64) -> Result<()> {
        if percent == 0 {
            return Ok(());
        }
        let mut by_part = Vec::new();
        for part in self.parts_of(Suite::Train) {
            let mut names = BTreeSet::new();
            part.section.docstrings::<Error>(|pair| {
                names.extend(unsplit_repository(pair).map(str::to_owned));
                Ok(())
            })?;
            by_part.push((part.section.clone(), names));
        }
        let mut all = Vec::from_iter(BTreeSet::from_iter(by_part.iter().flat_map(|it| &it.1)));
        if all.is_empty() && self.parts.iter().all(|it| it.suite == Suite::Train) {
            let cause = "no pair has both a repository and no split; import the pairs with a \
                         `repo_id` column, or pin repositories to splits in the recipe";
            return Err(Error::setting("--hold-out", cause));
        }
        all.sort_by_cached_key(|name| xxh3_64_with_seed(name.as_bytes(), seed));
        all.truncate(((all.len() * usize::from(percent) + 50) / 100).max(1));
        let suites = [Suite::CrTest, Suite::CrVal];
        self.held_out = all.into_iter().cloned().zip(suites.into_iter().cycle()).collect();

        // Rows are read once for each suite that some of their neighbours go to.
        for ((section, names), suite) in by_part.iter().flat_map(|part| suites.map(|it| (part, it)))
        {
            if names.iter().any(|name| self.held_out.get(name) == Some(&suite)) {
                self.parts.push(SuitePart { suite, section: section.clone() });
            }
        }
        Ok(())
    }

    /// Whether a pair that is read from this part belongs to the part's suite.
    pub(super) fn is_in(&self, pair: &StoredDocstring, part: &SuitePart) -> bool {
        match unsplit_repository(pair).and_then(|name| self.held_out.get(name)) {
            Some(&suite) => suite == part.suite,
            None => {
                pair.cross_repo_split.unwrap_or("train") == part.suite.repository_split().name()
            }
        }
    }
}

fn unsplit_repository<'a>(pair: &StoredDocstring<'a>) -> Option<&'a str> {
    pair.repo_id.filter(|_| pair.cross_repo_split.is_none())
}
