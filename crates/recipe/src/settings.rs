//! Takes each setting from its flag, or else from the recipe, or else from its default.

use repoquarry_slurm::SlurmOptions;

use crate::config::{Location, Settings};
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::location;
use crate::options::{Options, Part};
use crate::paths::Base;
use crate::until::Until;

const DEFAULT_SEED: u64 = 3407;
const DEFAULT_TOKENIZER: &str = "Salesforce/codet5p-220m";
const DEFAULT_MODEL: &str = "Qwen/Qwen3-Embedding-0.6B";

impl LoadedRecipe {
    /// Applies `--until`. A repository's own cut-off stays if it is earlier.
    pub(crate) fn cut_off_at(&mut self, until: Until) {
        self.keys.until = Some(until);
        for table in &mut self.keys.repo {
            table.until = table.until.filter(|own| own.end < until.end);
        }
    }

    pub(crate) fn extract_settings(&self) -> repoquarry_extract::Settings {
        let keys = &self.keys;
        let mut extract = repoquarry_extract::Settings::default();
        extract.rules = keys.rules;
        extract.test_paths = keys.test_paths.clone();
        extract.vendored = keys
            .vendored
            .as_ref()
            .map(|names| names.iter().map(|name| name.trim_end_matches('/').to_owned()).collect());
        extract.limits = keys.limits;
        extract.languages.clone_from(&keys.languages);
        extract
    }
}

pub(crate) fn merge(options: &Options, recipe: &LoadedRecipe) -> Settings {
    let keys = &recipe.keys;
    let only = match &keys.only {
        _ if !options.only.is_empty() => options.only.as_slice(),
        Some(only) => only,
        None => &[Part::Qna, Part::Docstrings, Part::Snapshots],
    };
    let mut extract = recipe.extract_settings();
    extract.rules = options.rules.unwrap_or(extract.rules);
    if !options.languages.is_empty() {
        extract.languages = Some(options.languages.clone());
    }
    Settings {
        only: only.iter().copied().collect(),
        extract,
        tests_by_content: keys.tests_by_content,
        holdout_after: options.holdout_after.or(keys.holdout_after),
        seed: options.seed.or(keys.seed).unwrap_or(DEFAULT_SEED),
        in_repo_shares: keys.in_repo_shares,
        cross_repo_shares: keys.cross_repo_shares,
        cap: (!options.no_cap && !keys.no_cap).then_some(keys.cap),
        snapshot_cap: keys.snapshot_cap,
        docstrings: keys.docstrings.clone(),
        keep_rejected: options.keep_rejected || keys.keep_rejected,
        allow_licenses: keys.allow_licenses.clone(),
        drop_credentials: !options.keep_credentials && keys.drop_credentials != Some(false),
        context: (options.context || keys.context) && only.iter().any(|&it| it != Part::Docstrings),
        embedding: keys.embedding.settings(),
    }
}

pub(crate) fn slurm(flags: SlurmOptions, mut merged: SlurmOptions) -> SlurmOptions {
    merged.partition = flags.partition.or(merged.partition);
    merged.account = flags.account.or(merged.account);
    merged.time = flags.time.or(merged.time);
    merged.memory = flags.memory.or(merged.memory);
    merged.cpus = flags.cpus.or(merged.cpus);
    merged.throttle = flags.throttle.or(merged.throttle);
    merged.max_array_size = flags.max_array_size.or(merged.max_array_size);
    merged.sbatch_args.extend(flags.sbatch_args);
    merged
}

pub(crate) fn tokenizer(
    options: &Options,
    recipe: &LoadedRecipe,
    here: &Base,
    is_only_the_sample: bool,
) -> Result<Option<Location>> {
    match (&options.tokenizer, &recipe.keys.tokenizer) {
        (Some(text), _) => location::tokenizer_flag(text, here),
        (None, Some(text)) => location::tokenizer(text, &recipe.base())
            .map_err(|cause| recipe.error(&["tokenizer"], cause)),
        (None, None) if is_only_the_sample => Ok(Some(Location::Sample)),
        (None, None) => Ok(Some(Location::Hub { name: DEFAULT_TOKENIZER.into(), revision: None })),
    }
}

pub(crate) fn embedding_model(
    options: &Options,
    recipe: &LoadedRecipe,
    here: &Base,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Result<Option<Location>> {
    const NO_COMMITS: &str = "embeddings go on the commits of qna and snapshots";
    let keys = &recipe.keys.embedding;
    let by_flag = options.embed || options.embed_model.is_some();
    if !by_flag && !keys.enabled {
        return Ok(None);
    }
    if settings.only.iter().all(|&part| part == Part::Docstrings) {
        let cause = format!("{NO_COMMITS}, but only docstrings are built; build one of those too");
        if by_flag {
            return Err(Error::Options(format!("--embed: {cause}")));
        } else if options.only.is_empty() {
            return Err(recipe.error(&["embedding", "enabled"], cause));
        }
        notes.push(format!("nothing is embedded: {NO_COMMITS}, which --only leaves out"));
        return Ok(None);
    }
    let model = match (&options.embed_model, &keys.model) {
        (Some(text), _) => location::parse(text, None, here)
            .map_err(|cause| Error::Options(format!("--embed-model: {cause}")))?,
        (None, Some(text)) => location::parse(text, keys.revision.as_deref(), &recipe.base())
            .map_err(|cause| recipe.error(&["embedding", "model"], cause))?,
        (None, None) => {
            Location::Hub { name: DEFAULT_MODEL.into(), revision: keys.revision.clone() }
        }
    };
    Ok(Some(model))
}
