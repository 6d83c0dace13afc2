//! Gathers the benchmarks that a build keeps out of its training data.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use repoquarry_screen::Benchmark;

use crate::config::BenchmarkSource;
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::location;
use crate::options::Options;
use crate::paths::Base;
use crate::recipe::BenchmarkTable;
use crate::text::quote;

/// A shorter match would be found in most code.
const MATCH_TOKENS: RangeInclusive<usize> = 8..=1000;

/// Returns the benchmarks sorted by name. A flag replaces the table that has its name.
pub(crate) fn gather(
    options: &Options,
    recipe: &LoadedRecipe,
    here: &Base,
) -> Result<Vec<BenchmarkSource>> {
    let (mut of_recipe, mut of_flags) = (BTreeMap::new(), BTreeMap::new());
    for (index, table) in recipe.keys.decontaminate.iter().enumerate() {
        add(&mut of_recipe, table, &recipe.base()).map_err(|(key, cause)| {
            recipe.error(&["decontaminate", &index.to_string(), key], cause)
        })?;
    }
    for text in &options.decontaminate {
        let refuse = |cause: String| Error::Options(format!("--decontaminate: {cause}"));
        let (name, path) = location::split_name(text, here).ok_or_else(|| {
            refuse(format!("{} has no name; write NAME=PATH, like mbpp=mbpp.jsonl", quote(text)))
        })?;
        let table = BenchmarkTable { name: name.into(), path: path.into(), ..Default::default() };
        add(&mut of_flags, &table, here).map_err(|(_, cause)| refuse(cause))?;
    }
    of_recipe.append(&mut of_flags);
    Ok(of_recipe.into_values().collect())
}

/// An error holds the key at fault, and the cause.
fn add(
    all: &mut BTreeMap<String, BenchmarkSource>,
    table: &BenchmarkTable,
    base: &Base,
) -> Result<(), (&'static str, String)> {
    let name = table.name.trim().to_owned();
    if name.is_empty() || all.contains_key(&name) {
        return Err((
            "name",
            format!("{} is empty or taken; give each benchmark its own name", quote(&name)),
        ));
    }
    let match_tokens = table.tokens.unwrap_or(Benchmark::DEFAULT_MATCH_TOKENS);
    if !MATCH_TOKENS.contains(&match_tokens) {
        let (least, most) = MATCH_TOKENS.into_inner();
        return Err((
            "tokens",
            format!("{match_tokens} is not from {least} to {most}; leave it out"),
        ));
    }
    let location = location::parse(&table.path, table.revision.as_deref(), base);
    let (location, columns) = (location.map_err(|cause| ("path", cause))?, table.columns.clone());
    all.insert(name.clone(), BenchmarkSource { name, location, columns, match_tokens });
    Ok(())
}
