//! Gathers repositories from the command line, the recipe and lists.

use std::path::Path;

use repoquarry_records::Error::Malformed;
use repoquarry_records::{Position, Records};
use repoquarry_splits::CrossRepoSplit;

use crate::config::Place;
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::options::Options;
use crate::paths::Base;
use crate::recipe::RepoTable;
use crate::repo::Repo;
use crate::{list, text};

const MAX_LIST_MIB: u64 = 256;

/// One mention of a repository. A repository may be mentioned several times, in several ways.
#[derive(Clone, Debug)]
pub(crate) struct Mention {
    pub repo: Repo,
    pub until: Option<i64>,
    /// Each split that a `[[repo]]` table asks for, with that table's place in the recipe.
    pub pins: Vec<(CrossRepoSplit, usize)>,
}

pub(crate) fn from_options(
    options: &Options,
    recipe: &LoadedRecipe,
    here: &Base,
    notes: &mut Vec<String>,
) -> Result<Vec<Mention>> {
    let typed = options.repos.iter().map(|text| Repo::parse(text, here).map_err(Error::Options));
    let mut repos = typed.collect::<Result<Vec<_>>>()?;
    for path in &options.repos_from {
        repos.extend(read_list(&here.resolve(path), here, notes)?);
    }
    Ok(mentions_of(repos, options.sample, recipe))
}

pub(crate) fn from_recipe(
    recipe: &LoadedRecipe,
    here: &Base,
    notes: &mut Vec<String>,
) -> Result<Vec<Mention>> {
    let (keys, base) = (&recipe.keys, recipe.base());
    let mut repos = Vec::new();
    for (index, text) in keys.repos.iter().enumerate() {
        let error = |cause| recipe.error(&["repos", &index.to_string()], cause);
        repos.push(Repo::parse(text, &base).map_err(error)?);
    }
    for path in &keys.repos_from {
        repos.extend(read_list(&base.resolve(path), here, notes)?);
    }
    let mut mentions = mentions_of(repos, keys.sample, recipe);
    for (index, table) in keys.repo.iter().enumerate() {
        let error = |(key, cause)| recipe.error(&["repo", &index.to_string(), key], cause);
        mentions.push(Mention {
            repo: from_table(table, &base).map_err(error)?,
            until: table.until.or(keys.until).map(|until| until.end),
            pins: Vec::from_iter(table.split.map(|pin| (pin.0, index))),
        });
    }
    Ok(mentions)
}

fn mentions_of(mut repos: Vec<Repo>, with_sample: bool, recipe: &LoadedRecipe) -> Vec<Mention> {
    if with_sample {
        repos.extend(repoquarry_sample::ids().map(|id| Repo {
            spelling: id.clone(),
            id,
            is_named: true,
            place: Place::Sample,
            revision: None,
        }));
    }
    let until = recipe.keys.until.map(|until| until.end);
    repos.into_iter().map(|repo| Mention { repo, until, pins: Vec::new() }).collect()
}

/// An error holds the key at fault, and the cause.
fn from_table(table: &RepoTable, base: &Base) -> Result<Repo, (&'static str, String)> {
    let mut repo = Repo::parse(&table.source, base).map_err(|cause| ("source", cause))?;
    let checked = |key, value: &Option<String>, in_source| match value.as_deref().map(str::trim) {
        Some("") => Err((key, "is empty; fill it in, or leave it out".to_owned())),
        Some(_) if in_source => Err((key, "is in `source` too; keep one of them".to_owned())),
        value => Ok(value.map(str::to_owned)),
    };
    if let Some(id) = checked("id", &table.id, repo.is_named)? {
        (repo.id, repo.is_named) = (id, true);
    }
    repo.revision = checked("rev", &table.rev, repo.revision.is_some())?.or(repo.revision);
    Ok(repo)
}

fn read_list(path: &Path, here: &Base, notes: &mut Vec<String>) -> Result<Vec<Repo>> {
    let error = |line: usize, cause: String| Error::Input {
        path: path.to_owned(),
        cause: format!("line {line}: {cause}"),
    };
    let text = text::read(path, MAX_LIST_MIB)?;
    let lines = match exported_entries(path, &text)? {
        Some(entries) => entries,
        None => list::parse(&text).map_err(|problem| error(problem.line, problem.cause))?,
    };
    if lines.is_empty() {
        let name = path.file_name().unwrap_or_default();
        notes.push(format!("{} lists no repositories", name.display()));
    }
    // A pipe, such as /dev/stdin, has no folder of its own.
    let base = if path.is_file() { Base::beside(path).or(here) } else { here.clone() };
    let parse = |(line, text): &(usize, String)| {
        Repo::parse_listed(text, &base).map_err(|cause| error(*line, cause))
    };
    lines.iter().map(parse).collect()
}

/// The entries of a CSV file or a JSON array, each with its position, or `None` for a plain list.
fn exported_entries(path: &Path, text: &str) -> Result<Option<Vec<(usize, String)>>> {
    let refuse = |cause: String| Error::Input { path: path.to_owned(), cause };
    let unreadable = |error| match error {
        Malformed { position: Some(position), cause, remedy, .. } => {
            refuse(format!("{position}: {cause}; {remedy}"))
        }
        other => refuse(other.to_string()),
    };
    let Some(blocks) = Records::in_text(path, text, &list::COLUMNS).map_err(unreadable)? else {
        return Ok(None);
    };
    let mut entries = Vec::new();
    for block in blocks {
        for record in block.map_err(unreadable)?.records() {
            let record = record.map_err(unreadable)?;
            let (Position::Line(number) | Position::Row(number)) = record.position;
            let field = |column: &str| {
                Some(record.text(column)?.trim().to_owned()).filter(|it| !it.is_empty())
            };
            let entry = field("")
                .filter(|_| record.cells.len() == 1)
                .or_else(|| list::repository_in(field));
            let cause = || {
                refuse(format!("row {number} names no repository; give it a `url` or `full_name`"))
            };
            entries.push((number as usize, entry.ok_or_else(cause)?));
        }
    }
    Ok(Some(entries))
}
