//! Chooses the recipe, and puts the whole configuration together.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use super::checks::{MAX_JOBS, check_options};
use super::paths::{Base, default_cache_dir};
use super::recipe::Recipe;
use super::sources::{self, Entry};
use super::{Config, Place, RepositorySource, imports, pins, repeats, settings};
use crate::error::{At, Error, Result};
use crate::options::{Executor, Options, Part, SlurmOptions};

const RECIPE_FILE: &str = "dataset.toml";
const LOCK_FILE: &str = "dataset.lock";

impl Config {
    pub(crate) fn new(options: Options) -> Result<Self> {
        Self::in_folder(options, &std::env::current_dir().at(Path::new("."))?)
    }

    /// With `folder` as the working directory.
    pub(super) fn in_folder(options: Options, folder: &Path) -> Result<Self> {
        check_options(&options)?;
        let here = Base::new(folder);
        let recipe_file = recipe_file(&options, &here)?;
        let recipe = recipe_file.as_deref().map(Recipe::read).transpose()?.unwrap_or_default();
        let settings = settings::merge(&options, &recipe);
        let has_docstrings = settings.only.contains(&Part::Docstrings);

        let mut notes = Vec::new();
        let from_options = sources::from_options(&options, &recipe, &here, &mut notes)?;
        let from_recipe = sources::from_recipe(&recipe, &here, &mut notes)?;
        let entries = repeats::merge(from_options, from_recipe, &mut notes);
        let mut imports = imports::gather(&options, &recipe, &here, &mut notes)?;
        if !has_docstrings {
            notes.extend(imports.drain(..).map(|import| {
                format!("the import {} is not read, since docstrings are not built", import.label)
            }));
        }
        if entries.is_empty() && imports.is_empty() {
            return Err(no_sources(recipe_file, &notes));
        }
        let is_only_the_sample = imports.is_empty()
            && entries.iter().all(|entry| matches!(entry.repo.place, Place::Sample));
        let tokenizer = settings::tokenizer(&options, &recipe, &here, is_only_the_sample)?;
        let embedding_model =
            settings::embedding_model(&options, &recipe, &here, &settings, &mut notes)?;
        notes.sort();
        notes.dedup();

        let keys = &recipe.keys;
        let path = |flag: &Option<PathBuf>, key: &Option<PathBuf>| match flag {
            Some(path) => Some(here.resolve(path)),
            None => key.as_ref().map(|path| recipe.base().resolve(path)),
        };
        let out = path(&options.out, &keys.out).unwrap_or_else(|| here.resolve("dataset"));
        let executor = options.executor.unwrap_or(keys.executor);
        if executor != Executor::Slurm && options.slurm != SlurmOptions::default() {
            notes.push("the Slurm flags do nothing without `--executor slurm`".to_owned());
        }
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_JOBS);
        Ok(Self {
            pins: pins::gather(&recipe, &entries)?,
            repositories: entries.into_iter().map(RepositorySource::from).collect(),
            imports,
            tokenizer: tokenizer.filter(|_| has_docstrings),
            embedding_model,
            settings,
            recipe_lock_file: recipe_file.as_ref().map(|file| file.with_file_name(LOCK_FILE)),
            lock_file: match recipe_file {
                Some(file) if !has_sources(&options) => file.with_file_name(LOCK_FILE),
                _ => out.join(LOCK_FILE),
            },
            out,
            cache_dir: path(&options.cache_dir, &keys.cache_dir)
                .map_or_else(default_cache_dir, Ok)?,
            jobs: options.jobs.or(keys.jobs).unwrap_or_else(cores),
            executor,
            slurm: settings::slurm(options.slurm, keys.slurm.clone()),
            worker: match options.worker {
                Some(program) if program.components().count() > 1 => here.resolve(program),
                // A bare name is for each node to find on its own PATH.
                name => name.unwrap_or_else(|| "repoquarry".into()),
            },
            locked: options.locked,
            update: options.update,
            offline: options.offline,
            notes,
        })
    }
}

impl From<Entry> for RepositorySource {
    fn from(Entry { repo, until, .. }: Entry) -> Self {
        Self { id: repo.id, place: repo.place, revision: repo.revision, until }
    }
}

fn has_sources(Options { sample, repos, repos_from, imports, .. }: &Options) -> bool {
    *sample || !(repos.is_empty() && repos_from.is_empty() && imports.is_empty())
}

fn recipe_file(options: &Options, here: &Base) -> Result<Option<PathBuf>> {
    match &options.recipe {
        Some(file) => Ok(Some(here.resolve(file))),
        None if has_sources(options) => Ok(None),
        None if here.has(RECIPE_FILE) => Ok(Some(here.resolve(RECIPE_FILE))),
        None => Err(Error::Options(format!(
            "there is no {RECIPE_FILE} here, and no source was given; name a REPO (a path, a git \
             URL or owner/name), try --sample, or write a recipe with `repoquarry init`"
        ))),
    }
}

/// The notes say which sources came to nothing.
fn no_sources(recipe_file: Option<PathBuf>, notes: &[String]) -> Error {
    let reasons = String::from_iter(notes.iter().map(|note| format!("; {note}")));
    let cause = format!("there is nothing to build from{reasons}");
    match recipe_file {
        Some(path) => Error::Input {
            path,
            cause: format!("{cause}; add `repos`, `repos_from`, a [[repo]] or `sample = true`"),
        },
        None => Error::Options(format!("{cause}; name a REPO, or try --sample")),
    }
}
