//! Finds the tokenizer and the embedding model, and makes sure that they load.

use std::path::{Path, PathBuf};

use repoquarry_fetch::Hub;
use repoquarry_filters::Tokenizer;
use repoquarry_recipe::{Executor, Part};

use super::files::{FoundFiles, last_part};
use super::resolver::{Attempt, Mode, Resolution, Resolver};
use crate::cache::{Inputs, libraries};
use crate::environment::Environment;
use crate::error::Result;
use crate::lock::LockedResource;
use crate::setup::{MODEL, Setup, TOKENIZER, Tool};
use crate::stop::Stop;

const WITHOUT_TOKENIZER: &str = "Docstrings are not built without it. To go on, pass \
    `--tokenizer PATH` (a folder with tokenizer.json, or with vocab.json and merges.txt), \
    `--tokenizer NAME` (another on the hub), or `--tokenizer none` (no bounds on tokens)";
const WITHOUT_MODEL: &str = "The tables are built without embeddings. To add them, pass \
    `--embed-model PATH` or `--embed-model NAME`";

impl Resolver<'_> {
    /// Returns the setup of the build. Without its tokenizer it builds no docstrings, and without
    /// its model it builds no embeddings.
    pub(super) fn tools(&self, resolution: &mut Resolution) -> Result<Setup> {
        let Environment { config, old_lock, tools, .. } = self.environment;
        let Resolution { lock, failures, .. } = resolution;
        let mut setup = Setup { settings: config.settings.clone(), tokenizer: None, model: None };
        let mut settle = |attempt, locked: &mut Option<LockedResource>| match attempt {
            Attempt::<FoundFiles>::Found(files) => {
                *locked = Some(files.locked.clone());
                Some(files.tool())
            }
            Attempt::Unfetched => Some(Tool { is_unfetched: true, ..Tool::default() }),
            Attempt::Failed(failure) => {
                failures.push(failure);
                None
            }
        };

        if let Some(location) = &config.tokenizer {
            let find = || {
                let list = |path: &Path| Tokenizer::files(path).map_err(Stop::because);
                let pins = old_lock.tokenizer.as_slice();
                let files = self.find_files(location, pins, &list, &Hub::tokenizer)?;
                let trial = Setup { tokenizer: Some(files.tool()), ..setup.clone() };
                self.try_loading(files, || tools.filter(&trial).map(drop))
            };
            let find = || find().map_err(advise(WITHOUT_TOKENIZER));
            let attempt = self.attempt(TOKENIZER, self.is_fetchable(location), find)?;
            setup.tokenizer = settle(attempt, &mut lock.tokenizer);
            if setup.tokenizer.is_none() {
                setup.settings.only.remove(&Part::Docstrings);
            }
        } else if setup.settings.builds(Part::Docstrings) {
            lock.tokenizer = None;
        }

        if let Some(location) = &config.embedding_model {
            let find = || {
                let pins = old_lock.embedding_model.as_slice();
                let files = self.find_files(location, pins, &model_files, &Hub::model)?;
                // A login node has no GPU, and seldom the memory for a model.
                if config.executor == Executor::Slurm {
                    return Ok(files);
                }
                let trial = Setup { model: Some(files.tool()), ..setup.clone() };
                self.try_loading(files, || tools.model(&trial).map(drop))
            };
            let find = || find().map_err(advise(WITHOUT_MODEL));
            let attempt = self.attempt(MODEL, self.is_fetchable(location), find)?;
            setup.model = settle(attempt, &mut lock.embedding_model);
        }
        Ok(setup)
    }

    /// Loads a tool to see that it works, unless files with the same digest have loaded before.
    fn try_loading(
        &self,
        files: FoundFiles,
        load: impl FnOnce() -> Result<(), Stop>,
    ) -> Result<FoundFiles, Stop> {
        let cache = &self.environment.cache;
        let inputs =
            Inputs::new("load", 1, libraries::EMBEDDING).with("files", &files.resource.sha256);
        if self.mode == Mode::Build && cache.get::<()>(&inputs).is_none() {
            load()?;
            cache.writer(&inputs)?.finish(())?;
        }
        Ok(files)
    }
}

/// Adds advice to the cause of a tool's failure.
fn advise(advice: &str) -> impl Fn(Stop) -> Stop {
    move |stop| match stop {
        Stop::Source(error) => Stop::because(format!("{}. {advice}", error.cause)),
        stop => stop,
    }
}

/// Lists the files that decide a model's vectors.
fn model_files(folder: &Path) -> Result<Vec<PathBuf>, Stop> {
    let unreadable = |cause| {
        Stop::because(format!("cannot read the model's folder {}: {cause}", folder.display()))
    };
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let path = entry.map_err(unreadable)?.path();
        let name = last_part(&path);
        if name == "config.json" || name == "tokenizer.json" || name.contains(".safetensors") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
