//! What there is to do for one source, and what each of those tasks depends on.

use std::path::PathBuf;

use repoquarry_dataset::Resource;
use repoquarry_extract::Checkpoint;
use repoquarry_filters::Verdict;
use repoquarry_imports::Columns;
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::cache::Inputs;
use crate::config::Settings;
use crate::options::Part;

/// What every job of a build shares.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Context {
    /// Without the parts that cannot be built.
    pub settings: Settings,
    pub tokenizer: Option<Tool>,
    pub model: Option<Tool>,
}

/// A tokenizer or model on disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tool {
    pub path: PathBuf,
    pub resource: Resource,
}

/// The unit that an executor hands out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Repository(RepositoryJob),
    Import(ImportJob),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RepositoryJob {
    pub id: String,
    pub path: PathBuf,
    /// None without commits.
    pub commit: Option<String>,
    /// Where a shallow clone is cut off.
    pub shallow: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ImportJob {
    pub label: String,
    /// The file's path within the import.
    pub name: String,
    pub path: PathBuf,
    pub sha256: String,
    pub columns: Columns,
}

impl Job {
    pub(crate) fn subject(&self) -> String {
        match self {
            Self::Repository(job) => job.id.clone(),
            Self::Import(job) => format!("{}:{}", job.label, job.name),
        }
    }

    /// A rough measure of its cost, so that the longest jobs can start first.
    pub(crate) fn bytes(&self) -> u64 {
        match self {
            Self::Repository(job) => ["objects/pack", ".git/objects/pack"]
                .map(|packs| crate::files::size_of(&job.path.join(packs)))
                .iter()
                .sum(),
            Self::Import(job) => job.path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }
}

impl Context {
    pub(crate) fn builds(&self, part: Part) -> bool {
        self.settings.only.contains(&part)
    }

    /// Whether any part needs the histories.
    pub(crate) fn mines(&self) -> bool {
        self.builds(Part::Qna) || self.builds(Part::Snapshots)
    }

    /// Neither an id nor a path is an input, so a renamed or moved source costs nothing.
    pub(super) fn tasks(&self, job: &Job) -> Vec<(Kind, Inputs)> {
        match job {
            Job::Repository(job) => self.repository_tasks(job).unwrap_or_default(),
            Job::Import(job) => {
                let inputs = self.judging(Kind::Import).with("file", &job.sha256);
                // The name's ending decides how the bytes are read.
                let inputs = inputs.with("name", &job.name).with("columns", &job.columns);
                if self.builds(Part::Docstrings) {
                    vec![(Kind::Import, inputs)]
                } else {
                    Vec::new()
                }
            }
        }
    }

    fn repository_tasks(&self, job: &RepositoryJob) -> Option<Vec<(Kind, Inputs)>> {
        let (commit, settings) = (job.commit.as_ref()?, &self.settings);
        let history = |kind: Kind| {
            let inputs = self.reading(Inputs::new(kind.name(), Checkpoint::VERSION));
            inputs.with("commit", commit).with("shallow history", &job.shallow)
        };
        let license = Inputs::new(Kind::License.name(), 2).with("commit", commit);
        let mut tasks = vec![(Kind::License, license)];
        if self.mines() {
            tasks.push((Kind::Mine, history(Kind::Mine)));
        }
        if self.builds(Part::Snapshots) {
            let inputs = history(Kind::Anchor).with("in_repo_shares", settings.in_repo_shares);
            tasks.push((Kind::Anchor, inputs));
        }
        if self.builds(Part::Docstrings) {
            let inputs = self.judging(Kind::Docstrings).with("commit", commit);
            let inputs = inputs.with("vendored", settings.extract.vendored_folders());
            tasks.push((
                Kind::Docstrings,
                inputs.with("file limit", settings.extract.limits.file_bytes),
            ));
        }
        if let Some(model) = self.model.as_ref().filter(|_| self.mines()) {
            let inputs = history(Kind::Embed)
                .with("model", &model.resource.sha256)
                .with("back end", (cfg!(feature = "cuda"), cfg!(feature = "metal")))
                .with("embedding", settings.embedding)
                .with("diffs", self.builds(Part::Qna))
                .with("drop_credentials", settings.drop_credentials);
            tasks.push((Kind::Embed, inputs));
        }
        Some(tasks)
    }

    fn reading(&self, inputs: Inputs) -> Inputs {
        let extract = &self.settings.extract;
        (inputs.with("rules", extract.rules).with("limits", extract.limits))
            .with("test_paths", &extract.test_paths)
            .with("vendored", extract.vendored_folders())
    }

    fn judging(&self, kind: Kind) -> Inputs {
        // Near-duplicates are found later, across sources.
        let mut filters = self.settings.docstrings.clone();
        (filters.drop_near_duplicates, filters.near_duplicate_threshold) = (false, 1.0);
        let extract = &self.settings.extract;
        let test_paths = filters.drop_tests.then_some((extract.rules, &extract.test_paths));
        Inputs::new(kind.name(), Verdict::VERSION)
            .with("docstrings", filters)
            .with("test paths", test_paths)
            .with("tokenizer", self.tokenizer.as_ref().map(|tool| &tool.resource.sha256))
            .with("keep_rejected", self.settings.keep_rejected)
    }
}
