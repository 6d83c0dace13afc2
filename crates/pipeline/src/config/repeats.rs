//! Keeps each repository once, whatever the order in which they were listed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Place;
use super::repo::without_git_folder;
use super::sources::Entry;

/// The same for every spelling of one place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Local(PathBuf),
    Remote(String),
    Sample(String),
}

/// The result is sorted by id.
pub(super) fn merge(
    mut from_options: Vec<Entry>,
    from_recipe: Vec<Entry>,
    notes: &mut Vec<String>,
) -> Vec<Entry> {
    let winners: BTreeSet<_> = from_options.iter().map(|entry| entry.repo.id.clone()).collect();
    let (replaced, mut entries): (Vec<_>, Vec<_>) =
        from_recipe.into_iter().partition(|entry| winners.contains(&entry.repo.id));
    for old in replaced {
        // A pin belongs to the id, wherever the repository now comes from.
        for new in from_options.iter_mut().filter(|new| new.repo.id == old.repo.id) {
            new.pins.extend(&old.pins);
        }
        notes.push(format!("{} on the command line replaces the recipe's", old.repo.id));
    }
    entries.append(&mut from_options);

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let key = (identity(&entry), entry.repo.revision.clone(), entry.until);
        groups.entry(key).or_default().push(entry);
    }
    let mut kept = Vec::from_iter(groups.into_values().flat_map(|group| once(group, notes)));
    kept.sort_by(|a, b| a.repo.id.cmp(&b.repo.id));
    kept
}

fn identity(entry: &Entry) -> Identity {
    match &entry.repo.place {
        Place::Local(path) => Identity::Local(without_git_folder(path).to_owned()),
        Place::Remote(remote) => Identity::Remote(remote.identity().to_owned()),
        Place::Sample => Identity::Sample(entry.repo.id.clone()),
    }
}

/// Of the mentions of one place, one for each id that was given, or else just one.
fn once(mut group: Vec<Entry>, notes: &mut Vec<String>) -> Vec<Entry> {
    // A spelling with a user comes first, since the repository may need its credentials.
    group.sort_by_cached_key(|Entry { repo, .. }| {
        (!repo.is_named, repo.id.clone(), !repo.spelling.contains('@'), repo.spelling.clone())
    });
    let mut kept = Vec::<Entry>::new();
    for entry in group {
        let same_id = kept.iter().position(|other| other.repo.id == entry.repo.id);
        let Some(index) = same_id.or((!entry.repo.is_named && !kept.is_empty()).then_some(0))
        else {
            kept.push(entry);
            continue;
        };
        let (id, first) = (entry.repo.id, &mut kept[index]);
        first.pins.extend(entry.pins);
        notes.push(match same_id {
            Some(_) => format!("{id} is listed more than once, and is built once"),
            None => format!("{id} is also listed as {}, and is built once as that", first.repo.id),
        });
    }
    kept
}
