//! The lock file that a build leads to.

use std::collections::BTreeMap;

use repoquarry_splits::{CrossRepoSplit, Member, assign};

use super::{Draw, Lock};
use crate::config::Config;
use crate::corpus::Corpus;
use crate::error::Result;
use crate::event::Event;
use crate::options::Part;
use crate::sources::TOKENIZER;
use crate::tasks::Kind;

/// The split of each repository that has rows, by id.
pub(crate) type Splits = BTreeMap<String, CrossRepoSplit>;

impl Lock {
    /// Pins the sources. What failed or was not asked for keeps its entry.
    pub(crate) fn with_sources(&self, config: &Config, corpus: &Corpus<'_>) -> Self {
        let (mut lock, sources) = (self.clone(), &corpus.sources);
        lock.repositories.retain(|id, locked| {
            locked.retired = config.repositories.binary_search_by(|it| it.id.cmp(id)).is_err();
            !locked.retired || locked.split.is_some()
        });
        for pinned in &sources.repositories {
            let locked = lock.repositories.entry(pinned.job.id.clone()).or_default();
            (locked.request, locked.commit) = (pinned.request.clone(), pinned.job.commit.clone());
        }
        if corpus.worker.context.builds(Part::Docstrings) {
            if !sources.has_failed(TOKENIZER) {
                lock.tokenizer = sources.tokenizer.as_ref().map(|found| found.locked.clone());
            }
            lock.imports.retain(|label, _| sources.has_failed(label));
            for import in &sources.imports {
                let pins = lock.imports.entry(import.label.clone()).or_default();
                if !pins.contains(&import.resolved.locked) {
                    pins.push(import.resolved.locked.clone());
                }
            }
        }
        if let Some(found) = &sources.model {
            lock.embedding_model = Some(found.locked.clone());
        }
        lock
    }

    /// Assigns the cross-repo splits, and records them unless the corpus is known to be partial.
    pub(crate) fn assign_splits(&mut self, config: &Config, corpus: &Corpus<'_>) -> Result<Splits> {
        if !corpus.worker.context.mines() {
            return Ok(Splits::new());
        }
        let (seed, shares) = (config.settings.seed, config.settings.cross_repo_shares);
        let draw = Draw { seed: seed.to_string(), shares };
        if self.splits.replace(draw.clone()).is_some_and(|earlier| earlier != draw) {
            let note = "the seed or the shares have changed, so the cross-repo split is drawn anew";
            (corpus.worker.observer)(Event::Note(note));
            self.repositories.retain(|_, locked| !locked.retired);
            for locked in self.repositories.values_mut() {
                (locked.split, locked.roots) = Default::default();
            }
        }

        let mut members = BTreeMap::new();
        for (id, locked) in self.repositories.iter().filter(|(_, locked)| locked.split.is_some()) {
            members.insert(id.clone(), Member::new(id, locked.roots.clone(), 0));
        }
        for (pinned, work) in corpus.repositories() {
            if let Some(mined) = work.result(Kind::Mine).map(|entry| &entry.summary) {
                let id = &pinned.job.id;
                members.insert(id.clone(), Member::new(id, mined.roots.clone(), mined.assertions));
            }
        }
        let mut members: Vec<_> = members.into_values().collect();
        for member in &mut members {
            member.pinned = config.pins.get(&member.id).copied();
            member.recorded = self.repositories.get(&member.id).and_then(|locked| locked.split);
        }

        let mut splits = Splits::new();
        for (split, member) in assign(&members, shares, seed)?.into_iter().zip(members) {
            let is_recorded =
                member.recorded.is_some() || (member.rows > 0 && !corpus.is_unfinished);
            if let Some(locked) = self.repositories.get_mut(&member.id).filter(|_| is_recorded) {
                (locked.split, locked.roots) = (Some(split), member.roots);
            }
            splits.extend((member.rows > 0).then_some((member.id, split)));
        }
        Ok(splits)
    }
}
