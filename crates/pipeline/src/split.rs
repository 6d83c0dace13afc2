//! The fourth stage: gives each repository its cross-repo split.
//!
//! A split is drawn once and recorded in the lock file. From then on the repository keeps it,
//! whichever others come or go.

use std::collections::BTreeMap;

use repoquarry_progress::Event;
use repoquarry_recipe::{Config, Until};
use repoquarry_splits::{
    CrossRepoSplit, Error as SplitError, Member, assign_with_holdout, young_members,
};

use crate::environment::Environment;
use crate::error::{Error, Result};
use crate::lock::{Draw, Lock};
use crate::plan::Plan;
use crate::tasks::Mine;

/// The split of each repository that has assertions or is known to be held out, by id.
pub(crate) type Splits = BTreeMap<String, CrossRepoSplit>;

/// Returns the splits, and the lock file with them recorded in it.
pub(crate) fn assign(
    environment: &Environment<'_>,
    plan: &Plan,
    mut lock: Lock,
) -> Result<(Splits, Lock)> {
    let (config, mut splits) = (environment.config, Splits::new());
    if !plan.setup.settings.needs_histories() {
        return Ok((held_out(config, &lock), lock));
    }
    let (seed, shares) = (config.settings.seed, config.settings.cross_repo_shares);
    let draw = Draw { seed: seed.to_string(), shares };
    if lock.splits.replace(draw.clone()).is_some_and(|earlier| earlier != draw) {
        let note = "the seed or the shares have changed, so the cross-repo split is drawn anew";
        environment.watcher.note(note);
        lock.forget_splits();
    }

    let holdout_start = config.settings.holdout_after.map(Until::end);
    let (members, assigned) = loop {
        let members = members(config, plan, &lock);
        match assign_with_holdout(&members, shares, seed, holdout_start) {
            Ok(assigned) => break (members, assigned),
            Err(conflict) => forget_retired_party(&mut lock, conflict, config)?,
        }
    };
    tell_who_stays(environment, &members, &assigned);
    for (split, member) in assigned.into_iter().zip(members) {
        // While the cluster has sources to finish, a new split would be drawn from part of the
        // corpus, so it is used but not recorded.
        let is_final = member.recorded.is_some() || (member.rows > 0 && !plan.is_unfinished);
        if let Some(locked) = lock.repositories.get_mut(&member.id).filter(|_| is_final) {
            (locked.split, locked.roots) = (Some(split), member.roots);
        }
        splits.extend((member.rows > 0).then_some((member.id, split)));
    }
    environment.old_lock.ensure_unchanged_if_locked(&lock, config)?;
    Ok((held_out(config, &lock).into_iter().chain(splits).collect(), lock))
}

/// The repositories that a pin or the lock file holds out. Their docstrings stay out of training even
/// if they give no assertion in this build.
fn held_out(config: &Config, lock: &Lock) -> Splits {
    let recorded = lock.repositories.iter().filter_map(|(id, it)| Some((id.clone(), it.split?)));
    let mut splits = Splits::from_iter(recorded.chain(config.pins.clone()));
    splits.retain(|_, split| *split != CrossRepoSplit::Train);
    splits
}

/// The splits of the repositories that gave assertions in this build.
pub(crate) fn drawn(plan: &Plan, splits: &Splits) -> Splits {
    let mined = plan
        .repositories()
        .filter(|(_, it)| it.result(&Mine).is_some_and(|it| it.summary.assertions > 0));
    mined.filter_map(|(it, _)| Some((it.id.clone(), *splits.get(&it.id)?))).collect()
}

/// Lists the repositories that were mined, and those that only the lock file remembers.
fn members(config: &Config, plan: &Plan, lock: &Lock) -> Vec<Member> {
    let mut members = BTreeMap::new();
    for (id, locked) in lock.repositories.iter().filter(|(_, locked)| locked.split.is_some()) {
        members.insert(id, Member::new(id, locked.roots.clone(), 0));
    }
    for (repository, planned) in plan.repositories() {
        if let Some(mined) = planned.result(&Mine).map(|result| &result.summary) {
            let roots = [&mined.roots[..], &repository.cuts_of_others].concat();
            let mut member = Member::new(&repository.id, roots, mined.assertions);
            member.oldest_commit = mined.oldest_commit.filter(|_| repository.shallow.is_empty());
            members.insert(&repository.id, member);
        }
    }
    let mut members: Vec<_> = members.into_values().collect();
    for member in &mut members {
        member.pinned = config.pins.get(&member.id).copied();
        member.recorded = lock.split_of(&member.id);
    }
    members
}

/// Names the repositories whose recorded split is not the one that their age would give them.
fn tell_who_stays(environment: &Environment<'_>, members: &[Member], splits: &[CrossRepoSplit]) {
    let Environment { config, watcher, .. } = environment;
    let young = config.settings.holdout_after.map(|day| young_members(members, day.end()));
    for (index, (member, &split)) in members.iter().zip(splits).enumerate() {
        let is_young = young.as_ref().is_some_and(|young| young[index]);
        let is_recorded = member.recorded.is_some() && member.pinned.is_none() && member.rows > 0;
        if is_recorded && is_young != (split == CrossRepoSplit::Ood) {
            let age = if is_young {
                "began after holdout_after"
            } else {
                "is not held out by holdout_after"
            };
            watcher.hear(Event::Warning(&format!(
                "{} {age}, but stays in {split}, where {} has recorded it; pin it in the recipe, or delete its `split` there, to move it",
                member.id,
                config.lock_file.display()
            )));
        }
    }
}

/// Two repositories with different recorded splits can turn out to be forks of each other. If one of
/// them is no longer a source, forgetting it settles the conflict. Otherwise the user must.
fn forget_retired_party(lock: &mut Lock, conflict: SplitError, config: &Config) -> Result<()> {
    let SplitError::JoinedFamilies { first, second, .. } = &conflict else {
        return Err(conflict.into());
    };
    let is_retired = |id: &&String| lock.repositories.get(*id).is_some_and(|it| it.retired);
    let Some(id) = [first, second].into_iter().find(is_retired) else {
        let cause = format!("{conflict}, or delete the `split` of one of them in this file");
        return Err(Error::Input { path: config.lock_file.clone(), cause });
    };
    lock.repositories.remove(id);
    Ok(())
}

/// Says when the splits differ from those that the same command would give in a new folder.
pub(crate) fn warn_about_surprises(environment: &Environment<'_>, plan: &Plan, splits: &Splits) {
    let Environment { config, watcher, old_lock, .. } = environment;
    let (file, splits) = (config.lock_file.display(), drawn(plan, splits));
    let unread = plan.repositories().filter_map(|(pinned, planned)| {
        Some((&pinned.id, &planned.result(&crate::tasks::Mine)?.summary.other_languages))
            .filter(|it| !it.1.is_empty())
    });
    if let [(id, languages), more @ ..] = &Vec::from_iter(unread)[..] {
        let more = if more.is_empty() {
            String::new()
        } else {
            format!(", and {} more have such tests", more.len())
        };
        watcher.note(&format!(
            "{id} has tests in {}, which --languages leaves out{more}",
            languages.join(" and ")
        ));
    }
    let was_recorded = |id: &String| old_lock.split_of(id).is_some();
    let is_repository = |id: &String| config.repositories.iter().any(|source| source.id == *id);
    let mut failed = plan.failures.iter().map(|failure| &failure.subject);
    if !plan.is_unfinished
        && !splits.keys().all(was_recorded)
        && failed.any(|id| !was_recorded(id) && is_repository(id))
    {
        watcher.hear(Event::Note(&format!(
            "the splits are drawn without the repositories that failed, which will join them once \
             they work; to draw over all at once, delete {file} then"
        )));
    }
    let lacks_train = !splits.values().any(|&split| split == CrossRepoSplit::Train);
    if lacks_train && splits.keys().any(|id| was_recorded(id) && !config.pins.contains_key(id)) {
        watcher.hear(Event::Warning(&format!(
            "there is no training repository, because {file} keeps each in the split of an earlier \
             build; delete that file to draw the splits anew"
        )));
    }
}
