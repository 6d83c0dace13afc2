//! Cross-repo splits: drawn once, and from then on read from the lock file.

use std::collections::BTreeMap;

use repoquarry_splits::{CrossRepoSplit, Error as SplitError, Member, assign};

use super::{Draw, Lock};
use crate::config::Config;
use crate::corpus::Corpus;
use crate::error::{Error, Result};
use crate::event::Event;
use crate::tasks::Kind;

/// The split of each repository that has rows, by id.
pub(crate) type Splits = BTreeMap<String, CrossRepoSplit>;

impl Lock {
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

        let (members, assigned) = loop {
            let members = self.members(config, corpus);
            match assign(&members, shares, seed) {
                Err(error) => self.part_with_retired(error, config)?,
                Ok(assigned) => break (members, assigned),
            }
        };
        let mut splits = Splits::new();
        for (split, member) in assigned.into_iter().zip(members) {
            let is_recorded =
                member.recorded.is_some() || (member.rows > 0 && !corpus.is_unfinished);
            if let Some(locked) = self.repositories.get_mut(&member.id).filter(|_| is_recorded) {
                (locked.split, locked.roots) = (Some(split), member.roots);
            }
            splits.extend((member.rows > 0).then_some((member.id, split)));
        }
        Ok(splits)
    }

    /// The repositories that were mined, and those that only the lock file remembers.
    fn members(&self, config: &Config, corpus: &Corpus<'_>) -> Vec<Member> {
        let mut members = BTreeMap::new();
        for (id, locked) in self.repositories.iter().filter(|(_, locked)| locked.split.is_some()) {
            members.insert(id.clone(), Member::new(id, locked.roots.clone(), 0));
        }
        for (pinned, work) in corpus.repositories() {
            if let Some(mined) = work.result(Kind::Mine).map(|entry| &entry.summary) {
                let id = &pinned.job.id;
                members.insert(
                    id.clone(),
                    Member::new(id, [&mined.roots[..], &pinned.cuts].concat(), mined.assertions),
                );
            }
        }
        let mut members: Vec<_> = members.into_values().collect();
        for member in &mut members {
            member.pinned = config.pins.get(&member.id).copied();
            member.recorded = self.repositories.get(&member.id).and_then(|locked| locked.split);
        }

        members
    }

    /// Forgets a repository that has left, when its split is what stands in the way.
    fn part_with_retired(&mut self, error: SplitError, config: &Config) -> Result<()> {
        let SplitError::JoinedFamilies { first, second, .. } = &error else {
            return Err(error.into());
        };
        let is_retired = |id: &&String| self.repositories.get(*id).is_some_and(|it| it.retired);
        let Some(id) = [first, second].into_iter().find(is_retired) else {
            let cause = format!("{error}, or delete the `split` of one of them in this file");
            return Err(Error::Input { path: config.lock_file.clone(), cause });
        };
        self.repositories.remove(id);
        Ok(())
    }

    /// Tells of splits that differ from what the same command would give in a new folder.
    pub(crate) fn comment_on(&self, splits: &Splits, config: &Config, corpus: &Corpus<'_>) {
        let (tell, file) = (corpus.worker.observer, config.lock_file.display());
        let is_recorded =
            |id: &String| self.repositories.get(id).is_some_and(|it| it.split.is_some());
        let is_unplaced = |id: &String| corpus.sources.has_failed(id) && !is_recorded(id);
        if !corpus.is_unfinished
            && !splits.keys().all(is_recorded)
            && config.repositories.iter().any(|source| is_unplaced(&source.id))
        {
            tell(Event::Note(&format!(
                "the splits are drawn without the repositories that failed, which will join them \
                 once they work; to draw over all at once, delete {file} then"
            )));
        }
        let lacks_train = !splits.values().any(|&split| split == CrossRepoSplit::Train);
        if lacks_train && splits.keys().any(|id| is_recorded(id) && !config.pins.contains_key(id)) {
            tell(Event::Warning(&format!(
                "there is no training repository, because {file} keeps each in the split of an \
                 earlier build; delete that file to draw the splits anew"
            )));
        }
    }
}
