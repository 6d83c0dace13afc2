//! Chooses the recipe, and puts the whole configuration together.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use repoquarry_slurm::SlurmOptions;

use crate::checks::{MAX_JOBS, check_options};
use crate::config::{Config, Place, RepositorySource};
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::mentions::{self, Mention};
use crate::options::{Executor, Options, Part};
use crate::paths::{Base, default_cache_dir, working_folder};
use crate::recipe::Recipe;
use crate::{benchmarks, imports, pins, repeats, settings};

const RECIPE_FILE: &str = "dataset.toml";
const LOCK_FILE: &str = "dataset.lock";

impl Config {
    /// Reads the recipe's file and the lists that the options name, and checks the whole request.
    pub fn new(options: Options) -> Result<Self> {
        Self::in_folder(None, options, &working_folder()?)
    }

    /// Checks a request whose recipe is a value. Its relative paths start from the working folder,
    /// and its lock file is kept in the dataset's folder.
    pub fn with_recipe(recipe: Recipe, options: Options) -> Result<Self> {
        if options.recipe.is_some() || !options.more_keys.is_empty() {
            let cause =
                "there are two recipes, a value and a file or more keys; leave one of them out";
            return Err(Error::Options(cause.to_owned()));
        }
        Self::in_folder(Some(recipe), options, &working_folder()?)
    }

    /// Checks a request as if `folder` were the working folder.
    pub(crate) fn in_folder(
        value: Option<Recipe>,
        options: Options,
        folder: &Path,
    ) -> Result<Self> {
        check_options(&options)?;
        let here = Base::new(folder);
        let more_keys = options.more_keys.clone();
        let has_sources = has_sources(&options) || more_keys.has_sources();
        let recipe_file =
            if value.is_some() { None } else { recipe_file(&options, has_sources, &here)? };
        let mut recipe = match &recipe_file {
            Some(path) => LoadedRecipe::read(path)?,
            None => LoadedRecipe::from_value(value.unwrap_or_default(), &here),
        };
        recipe.add(more_keys)?;
        recipe.check()?;
        if let Some(until) = options.until {
            recipe.cut_off_at(until);
        }
        let settings = settings::merge(&options, &recipe);
        settings.extract.languages().map_err(|cause| match options.languages.is_empty() {
            true => recipe.error(&["languages"], cause),
            false => Error::Options(format!("--languages: {cause}")),
        })?;
        let has_docstrings = settings.builds(Part::Docstrings);

        let mut notes = Vec::new();
        let from_options = mentions::from_options(&options, &recipe, &here, &mut notes)?;
        let from_recipe = mentions::from_recipe(&recipe, &here, &mut notes)?;
        let mentions = repeats::merge(from_options, from_recipe, &mut notes);
        let mut imports = imports::gather(&options, &recipe, &here, &mut notes)?;
        if !has_docstrings {
            notes.extend(imports.drain(..).map(|import| {
                format!("the import {} is not read, since docstrings are not built", import.label)
            }));
        }
        if mentions.is_empty() && imports.is_empty() {
            return Err(no_sources(recipe_file, &notes));
        }
        let is_only_the_sample = imports.is_empty()
            && mentions.iter().all(|mention| matches!(mention.repo.place, Place::Sample));
        let tokenizer = settings::tokenizer(&options, &recipe, &here, is_only_the_sample)?;
        let embedding_model =
            settings::embedding_model(&options, &recipe, &here, &settings, &mut notes)?;
        if (options.context || recipe.keys.context) && !settings.context {
            notes.push("no context is found, since only docstrings are built".to_owned());
        }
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
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_JOBS);
        Ok(Self {
            pins: pins::gather(&recipe, &mentions)?,
            repositories: mentions.into_iter().map(RepositorySource::from).collect(),
            imports,
            benchmarks: benchmarks::gather(&options, &recipe, &here)?,
            tokenizer: tokenizer.filter(|_| has_docstrings),
            embedding_model,
            settings,
            recipe_lock_file: recipe_file.as_ref().map(|file| file.with_file_name(LOCK_FILE)),
            lock_file: match recipe_file {
                Some(file) if !has_sources => file.with_file_name(LOCK_FILE),
                _ => out.join(LOCK_FILE),
            },
            out,
            cache_dir: path(&options.cache_dir, &keys.cache_dir)
                .map_or_else(default_cache_dir, Ok)?,
            cache_limit: options.cache_limit.or(keys.cache_limit),
            jobs: options.jobs.or(keys.jobs).unwrap_or(cores),
            executor,
            slurm: settings::slurm(options.slurm, keys.slurm.clone()),
            worker: match options.worker {
                Some(program) if program.components().count() > 1 => here.resolve(program),
                // A bare name is for each node to find on its own PATH.
                name => name.unwrap_or_else(|| "repoquarry".into()),
            },
            worker_args: options.worker_args,
            locked: options.locked,
            update: options.update,
            offline: options.offline,
            notes,
        })
    }
}

impl From<Mention> for RepositorySource {
    fn from(Mention { repo, until, .. }: Mention) -> Self {
        Self { id: repo.id, place: repo.place, revision: repo.revision, until }
    }
}

fn has_sources(Options { sample, repos, repos_from, imports, .. }: &Options) -> bool {
    *sample || !(repos.is_empty() && repos_from.is_empty() && imports.is_empty())
}

fn recipe_file(options: &Options, has_sources: bool, here: &Base) -> Result<Option<PathBuf>> {
    match &options.recipe {
        Some(file) => Ok(Some(here.resolve(file))),
        None if has_sources => Ok(None),
        None if here.exists(RECIPE_FILE) => Ok(Some(here.resolve(RECIPE_FILE))),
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
