//! Draws the rows that a report shows: some of each group, and at least one of each repository.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_dataset::{SuiteId, find_credentials, mask_credentials};

use crate::excerpt::last_lines;
use crate::row::{Assertion, Docstring};
use crate::sample::{Sample, Sampler};

const CONTEXT_LINES: usize = 7;

pub(crate) struct Gallery {
    per_group: usize,
    seed: u64,
    /// One for each suite, and then one for the docstrings.
    groups: Vec<Sampler>,
    repositories: BTreeMap<String, Sampler>,
}

impl Gallery {
    pub(crate) fn new(per_group: usize, seed: u64) -> Self {
        let groups = (0..=SuiteId::ALL.len()).map(|_| Sampler::new(per_group, seed)).collect();
        Self { per_group, seed, groups, repositories: BTreeMap::new() }
    }

    pub(crate) fn offer_assertion(&mut self, suite: SuiteId, row: &Assertion) {
        self.offer(suite as usize, Some(row.commit.repo_id), || {
            let mut sample = Sample::of_assertion(suite.name(), row, CONTEXT_LINES);
            // People share a report freely. The whole prefix is masked before it is cut, because
            // the line that marks a key may be far above.
            let mut whole = [row.prefix, row.target].concat();
            if find_credentials(&whole).next().is_some() {
                mask_credentials(&mut whole);
                let target_start = whole.char_indices().nth(row.prefix.chars().count());
                sample.target = whole.split_off(target_start.map_or(whole.len(), |(at, _)| at));
                sample.input = last_lines(&whole, CONTEXT_LINES).to_owned();
            }
            sample
        });
    }

    /// An import may name any number of repositories, so `is_mined` says whether this one is a source.
    pub(crate) fn offer_docstring(&mut self, row: &Docstring, is_mined: bool) {
        self.offer(SuiteId::ALL.len(), row.repo_id.filter(|_| is_mined), || {
            let mut sample = Sample::of_docstring(row);
            [&mut sample.input, &mut sample.target].into_iter().for_each(mask_credentials);
            sample
        });
    }

    fn offer(&mut self, group: usize, repo_id: Option<&str>, sample: impl Fn() -> Sample) {
        self.groups[group].offer(&sample);
        let Some(id) = repo_id.filter(|_| self.per_group > 0) else { return };
        if !self.repositories.contains_key(id) {
            self.repositories.insert(id.to_owned(), Sampler::new(1, self.seed));
        }
        self.repositories.get_mut(id).into_iter().for_each(|sampler| sampler.offer(&sample));
    }

    /// The samples of the groups, and then those of the repositories that have none among them.
    pub(crate) fn finish(self) -> Vec<Sample> {
        let mut samples = Vec::from_iter(self.groups.into_iter().flat_map(Sampler::finish));
        let shown = BTreeSet::from_iter(samples.iter().filter_map(|sample| sample.repo_id.clone()));
        let others = self.repositories.into_iter().filter(|(id, _)| !shown.contains(id));
        samples.extend(others.flat_map(|(_, sampler)| sampler.finish()));
        samples
    }
}
