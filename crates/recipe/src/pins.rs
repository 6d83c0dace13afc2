//! The repositories that a recipe pins to a cross-repo split.

use std::collections::{BTreeMap, BTreeSet};

use repoquarry_splits::CrossRepoSplit;

use crate::error::Result;
use crate::loaded::LoadedRecipe;
use crate::mentions::Mention;
use crate::text::quote;

const SUGGESTIONS: usize = 3;

pub(crate) fn gather(
    recipe: &LoadedRecipe,
    mentions: &[Mention],
) -> Result<BTreeMap<String, CrossRepoSplit>> {
    let ids: BTreeSet<&str> = mentions.iter().map(|mention| mention.repo.id.as_str()).collect();
    let mut pins = BTreeMap::new();
    for (id, pin) in &recipe.keys.pins {
        if !ids.contains(id.as_str()) {
            return Err(recipe.error(&["pins", id], not_listed(id, &ids)));
        }
        pins.insert(id.clone(), pin.0);
    }
    for Mention { repo, pins: wanted, .. } in mentions {
        for &(split, table) in wanted {
            if let Some(other) = pins.insert(repo.id.clone(), split).filter(|&other| other != split)
            {
                let cause = format!("{} is also pinned to {other}; keep one pin", quote(&repo.id));
                return Err(recipe.error(&["repo", &table.to_string(), "split"], cause));
            }
        }
    }
    Ok(pins)
}

fn not_listed(wanted: &str, ids: &BTreeSet<&str>) -> String {
    let wanted = wanted.to_lowercase();
    let name = |id: &str| id.rsplit('/').next().unwrap_or_default().to_owned();
    let mut near = Vec::from_iter(ids.iter().copied());
    near.sort_by_cached_key(|id| {
        let id = id.to_lowercase();
        (name(&id) != name(&wanted), strsim::damerau_levenshtein(&id, &wanted))
    });
    let near = Vec::from_iter(near.into_iter().take(SUGGESTIONS).map(quote));
    let remedy = match near.as_slice() {
        [] => String::new(),
        _ => format!(", or correct it (the nearest ids: {})", near.join(", ")),
    };
    format!("no repository has this id; remove the pin{remedy}")
}
