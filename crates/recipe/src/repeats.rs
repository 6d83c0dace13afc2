//! Keeps each repository once, whatever the order in which they were listed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::config::Place;
use crate::mentions::Mention;
use crate::repo::without_git_folder;

/// A repository's place, in a form that is the same however it was spelt.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Local(PathBuf),
    Remote(String),
    Sample(String),
}

/// Merges the mentions, of which the flags' replace the recipe's, and sorts them by id.
pub(crate) fn merge(
    mut from_options: Vec<Mention>,
    from_recipe: Vec<Mention>,
    notes: &mut Vec<String>,
) -> Vec<Mention> {
    let winners: BTreeSet<_> = from_options.iter().map(|mention| mention.repo.id.clone()).collect();
    let (replaced, mut mentions): (Vec<_>, Vec<_>) =
        from_recipe.into_iter().partition(|mention| winners.contains(&mention.repo.id));
    for old in replaced {
        // A pin belongs to the id, wherever the repository now comes from.
        for new in from_options.iter_mut().filter(|new| new.repo.id == old.repo.id) {
            new.pins.extend(&old.pins);
        }
        notes.push(format!("{} on the command line replaces the recipe's", old.repo.id));
    }
    mentions.append(&mut from_options);

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for mention in mentions {
        let key = (identity(&mention), mention.repo.revision.clone(), mention.until);
        groups.entry(key).or_default().push(mention);
    }
    let mut kept =
        Vec::from_iter(groups.into_values().flat_map(|group| without_repeats(group, notes)));
    kept.sort_by(|a, b| a.repo.id.cmp(&b.repo.id));
    kept
}

fn identity(mention: &Mention) -> Identity {
    match &mention.repo.place {
        Place::Local(path) => Identity::Local(without_git_folder(path).to_owned()),
        Place::Remote(remote) => Identity::Remote(remote.identity().to_owned()),
        Place::Sample => Identity::Sample(mention.repo.id.clone()),
    }
}

/// Reduces the mentions of one place to one for each id that the user gave it, or else to just one.
fn without_repeats(mut group: Vec<Mention>, notes: &mut Vec<String>) -> Vec<Mention> {
    // A spelling with a user comes first, since the repository may need its credentials.
    group.sort_by_cached_key(|Mention { repo, .. }| {
        (!repo.is_named, repo.id.clone(), !repo.spelling.contains('@'), repo.spelling.clone())
    });
    let mut kept = Vec::<Mention>::new();
    for mention in group {
        let same_id = kept.iter().position(|other| other.repo.id == mention.repo.id);
        let Some(index) = same_id.or((!mention.repo.is_named && !kept.is_empty()).then_some(0))
        else {
            kept.push(mention);
            continue;
        };
        let (id, first) = (mention.repo.id, &mut kept[index]);
        first.pins.extend(mention.pins);
        notes.push(match same_id {
            Some(_) => format!("{id} is listed more than once, and is built once"),
            None => format!("{id} is also listed as {}, and is built once as that", first.repo.id),
        });
    }
    kept
}
