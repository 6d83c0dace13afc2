//! Draws the rows that a report shows: some of each group, and of each repository in each group.

use std::collections::{BTreeMap, BTreeSet};
use std::slice::from_ref;

use repoquarry_dataset::{DefinitionRow, StoredAssertion, StoredDocstring, Suite};
use repoquarry_screen::{NEAR_BYTES, find_credentials, mask_credentials, may_hold_credentials};
use repoquarry_text::last_lines;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::sample::{Sample, Sampler};

const CONTEXT_LINES: usize = 7;
const PER_REPOSITORY: usize = 2;
const DOCSTRINGS: usize = Suite::ALL.len();

#[derive(Serialize, Deserialize)]
pub(crate) struct Gallery {
    per_group: usize,
    seed: u64,
    /// One for each suite, and then one for the docstrings.
    groups: Vec<Sampler<Exhibit>>,
    repositories: BTreeMap<(String, usize), Sampler<Exhibit>>,
}

#[derive(Serialize, Deserialize)]
struct Exhibit {
    group: usize,
    #[serde(with = "StoredSample")]
    sample: Sample,
    /// An assertion's whole prefix, if a credential may be near its end, until it has been searched.
    unscreened: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Sample")]
struct StoredSample {
    #[serde(skip)]
    group: &'static str,
    repo_id: Option<String>,
    origin: String,
    input: String,
    target: String,
    id: Option<String>,
    target_role: Option<String>,
    context: Vec<DefinitionRow>,
    lines_above: usize,
}

impl Gallery {
    pub(crate) fn new(per_group: usize, seed: u64) -> Self {
        let groups = (0..=DOCSTRINGS).map(|_| Sampler::new(per_group, seed)).collect();
        Self { per_group, seed, groups, repositories: BTreeMap::new() }
    }

    /// An assertion is ranked by its id, so the draw is the same however the rows are divided.
    pub(crate) fn offer_assertion(&mut self, suite: Suite, row: &StoredAssertion) {
        if self.per_group == 0 {
            return;
        }
        let rank_of = |id: &str| xxh3_64_with_seed(id.as_bytes(), self.seed);
        let rank = row.id.map_or_else(|| rank_of(row.unlabelled().id().as_str()), rank_of);
        let exhibit = || {
            let sample = Sample::of_assertion(suite.name(), row, CONTEXT_LINES);
            let (prefix, above) = (row.prefix, row.prefix.len() - sample.input.len());
            let near =
                [&prefix.as_bytes()[above.saturating_sub(NEAR_BYTES)..], row.target.as_bytes()]
                    .concat();
            let is_suspect = may_hold_credentials(&near, from_ref(&(0..near.len())));
            Exhibit {
                group: suite as usize,
                sample,
                unscreened: is_suspect.then(|| prefix.to_owned()),
            }
        };
        self.groups[suite as usize].offer_ranked(rank, exhibit);
        self.of_repository(row.commit.repo_id, suite as usize).offer_ranked(rank, exhibit);
    }

    /// An import may name any number of repositories, so `is_mined` says whether this one is a source.
    pub(crate) fn offer_docstring(&mut self, row: &StoredDocstring, is_mined: bool) {
        let exhibit = || {
            let mut sample = Sample::of_docstring(row);
            [&mut sample.input, &mut sample.target].into_iter().for_each(mask_credentials);
            Exhibit { group: DOCSTRINGS, sample, unscreened: None }
        };
        self.groups[DOCSTRINGS].offer(exhibit);
        if let Some(id) = row.repo_id.filter(|_| is_mined && self.per_group > 0) {
            self.of_repository(id, DOCSTRINGS).offer(exhibit);
        }
    }

    fn of_repository(&mut self, id: &str, group: usize) -> &mut Sampler<Exhibit> {
        let sampler = || Sampler::new(PER_REPOSITORY, self.seed);
        self.repositories.entry((id.to_owned(), group)).or_insert_with(sampler)
    }

    /// Masks the credentials in the assertions drawn so far, because people share a report freely.
    pub(crate) fn screen(&mut self) {
        let samplers = self.groups.iter_mut().chain(self.repositories.values_mut());
        for Exhibit { sample, unscreened, .. } in samplers.flat_map(Sampler::kept_mut) {
            let Some(prefix) = unscreened.take() else { continue };
            // The whole prefix is masked before it is cut, because the line that marks a key may
            // be far above.
            let mut whole = [&*prefix, &sample.target].concat();
            if find_credentials(&whole).next().is_some() {
                mask_credentials(&mut whole);
                let target_start = whole.char_indices().nth(prefix.chars().count());
                sample.target = whole.split_off(target_start.map_or(whole.len(), |(at, _)| at));
                sample.input = last_lines(&whole, CONTEXT_LINES).to_owned();
            }
        }
    }

    pub(crate) fn absorb(&mut self, mut other: Self) {
        other.screen();
        self.groups.iter_mut().zip(other.groups).for_each(|(own, other)| own.absorb(other));
        other
            .repositories
            .into_iter()
            .for_each(|((id, group), other)| self.of_repository(&id, group).absorb(other));
    }

    /// The samples of the groups, and then those of the repositories that are not among them.
    pub(crate) fn finish(mut self) -> Vec<Sample> {
        self.screen();
        let sample = |Exhibit { group, sample, .. }| Sample {
            group: Suite::ALL.get(group).map_or("docstrings", |suite| suite.name()),
            ..sample
        };
        let mut samples =
            Vec::from_iter(self.groups.into_iter().flat_map(Sampler::finish).map(sample));
        let key = |it: &Sample| (it.group, it.origin.clone(), it.id.clone());
        let shown = BTreeSet::from_iter(samples.iter().map(key));
        let others = self.repositories.into_values().flat_map(Sampler::finish).map(sample);
        samples.extend(others.filter(|it| !shown.contains(&key(it))));
        samples
    }
}
