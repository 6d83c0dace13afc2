//! Puts together the manifest, which records what a build used, wrote, dropped and failed at.

mod privacy;

use std::collections::BTreeMap;

use repoquarry_dataset::{Manifest, Repository};
use repoquarry_recipe::{Config, Settings};
use serde_json::{Value, json};

use self::privacy::{known_folders, without_paths};
use crate::plan::{Plan, SourcePlan};
use crate::setup::Setup;
use crate::source::PinnedRepository;
use crate::split::Splits;
use crate::tasks::{Docstrings, Kind, License, Mine};
use crate::write::{Group, Written};

const SKIPPED_EXAMPLES: usize = 10;

pub(crate) fn manifest(
    config: &Config,
    plan: &Plan,
    splits: &Splits,
    mut groups: Vec<(Group, Written)>,
) -> Manifest {
    let mut manifest = Manifest::default();
    manifest.generator = concat!("repoquarry ", env!("CARGO_PKG_VERSION")).to_owned();
    manifest.settings = settings(&config.settings, plan.setup.model.is_some());
    let (mut rows, mut docstrings) = Default::default();
    manifest.benchmarks = plan.benchmarks.iter().map(|it| it.described.clone()).collect();
    groups.sort_by_key(|(group, _)| *group != Group::Assertions);
    for (group, written) in groups {
        for benchmark in &mut manifest.benchmarks {
            for (item, rows) in written.matches.get(&benchmark.name).into_iter().flatten() {
                *benchmark.matches.entry(item.clone()).or_default() += rows;
            }
        }
        manifest.example = manifest.example.or(written.example);
        manifest.docstring_splits.extend(written.docstring_splits);
        *if group == Group::Assertions { &mut rows } else { &mut docstrings } = written.rows;
        manifest.files.extend(written.files);
        manifest.suites.extend(written.suites);
        manifest.dropped.extend(written.dropped);
        manifest.credentials.extend(written.credentials);
        manifest.funnels.extend(written.funnels);
    }
    manifest.files.sort_by(|a, b| a.path.cmp(&b.path));
    for (pinned, planned) in plan.repositories() {
        let count = |counts: &BTreeMap<String, u64>| counts.get(&pinned.id).copied().unwrap_or(0);
        let mut repository = repository(pinned, planned, &plan.setup);
        repository.cross_repo_split = splits.get(&pinned.id).copied();
        (repository.rows, repository.docstrings) = (count(&rows), count(&docstrings));
        repository.why_empty = why_empty(planned, repository.docstrings);
        manifest.repositories.push(repository);
        if let Some(rewrites @ 1..) = planned.result(&Mine).map(|it| it.summary.rewrites) {
            *manifest.dropped.entry("rewritten".to_owned()).or_default() += rewrites;
        }
    }
    manifest.imports.clone_from(&plan.imports);
    manifest.tokenizer = plan.setup.tokenizer.as_ref().map(|tool| tool.resource.clone());
    manifest.embedding_model = plan.setup.model.as_ref().map(|tool| tool.resource.clone());
    manifest.failures.clone_from(&plan.failures);
    let folders = known_folders(config);
    for failure in &mut manifest.failures {
        failure.cause = without_paths(&failure.cause, &folders);
    }
    manifest.failures.sort_by(|a, b| (&a.subject, &a.cause).cmp(&(&b.subject, &b.cause)));
    manifest
}

/// Lists the settings under the names that they have in a recipe.
fn settings(settings: &Settings, has_embeddings: bool) -> repoquarry_dataset::Settings {
    let mut described = repoquarry_dataset::Settings::default();
    described.rules = json!(settings.extract.rules).as_str().unwrap_or_default().to_owned();
    (described.seed, described.in_repo_shares) = (settings.seed, settings.in_repo_shares);
    (described.cap, described.snapshot_cap) = (settings.cap, settings.snapshot_cap);
    let other = [
        ("allow_licenses", json!(settings.allow_licenses)),
        ("context", json!(settings.context.then_some(true))),
        ("cross_repo_shares", json!(settings.cross_repo_shares)),
        ("docstrings", json!(settings.docstrings)),
        ("drop_credentials", json!(settings.drop_credentials)),
        ("embedding", json!(has_embeddings.then_some(settings.embedding))),
        ("holdout_after", json!(settings.holdout_after)),
        ("keep_rejected", json!(settings.keep_rejected)),
        (
            "languages",
            json!(
                settings
                    .extract
                    .languages
                    .as_ref()
                    .and(settings.extract.languages().ok())
                    .map(|all| Vec::from_iter(all.iter().map(|it| it.key())))
            ),
        ),
        ("limits", json!(settings.extract.limits)),
        ("only", json!(settings.only)),
        ("test_paths", json!(settings.extract.test_paths)),
        ("tests_by_content", json!(settings.tests_by_content.then_some(true))),
        ("vendored", json!(settings.extract.vendored_folders())),
    ];
    let set = other.into_iter().filter(|(_, value)| *value != Value::Null);
    described.other = set.map(|(key, value)| (key.to_owned(), value)).collect();
    described
}

fn repository(pinned: &PinnedRepository, planned: &SourcePlan, setup: &Setup) -> Repository {
    let summary = |kind: &dyn Kind| planned.result(kind).map(|entry| &entry.summary);
    let mut it = Repository::default();
    (it.id, it.url, it.commit) = (pinned.id.clone(), pinned.url.clone(), pinned.commit.clone());
    it.shallow = !pinned.shallow.is_empty();
    let found = summary(&License).map(|found| found.license.clone()).unwrap_or_default();
    it.excluded = planned.is_excluded.then(|| match &found.problem {
        Some(problem) if found.is_disputed => format!("its licence is in doubt: {problem}"),
        _ => format!(
            "its licence ({}) is not in allow_licenses",
            found.license.as_deref().unwrap_or("unknown")
        ),
    });
    let closed = planned.closed_folders(setup);
    let read = found.folders.into_iter().filter(|(path, _)| !closed.contains(path));
    it.folder_licenses =
        read.map(|(path, terms)| (path, terms.license.unwrap_or("unknown".into()))).collect();
    it.excluded_folders = closed.into_iter().collect();
    (it.license, it.declared_license, it.license_problem) =
        (found.license, found.declared, found.problem);
    (it.kept_commits, it.assertions) =
        summary(&Mine).map_or((0, 0), |it| (it.kept_commits, it.assertions));
    let results = planned.tasks.iter().filter_map(|task| task.result.as_ref());
    for (reason, count, places) in results.flat_map(|result| result.summary.skipped.reasons()) {
        *it.skipped.entry(reason.to_owned()).or_default() += count;
        let examples =
            places.iter().take(SKIPPED_EXAMPLES).map(|place| format!("{place}: {reason}"));
        it.skipped_examples.extend(examples);
    }
    it
}

/// Says why a repository gave no assertions, and why it gave no docstring pairs.
fn why_empty(planned: &SourcePlan, pairs: u64) -> Vec<String> {
    let summary = |kind: &dyn Kind| planned.result(kind).map(|entry| &entry.summary);
    let no_assertions = summary(&Mine).and_then(|it| it.why_empty.as_deref());
    let no_pairs = summary(&Docstrings).filter(|_| pairs == 0).map(|found| {
        found
            .why_empty
            .as_deref()
            .unwrap_or("the filter dropped all its docstrings, as the funnel shows")
    });
    match (no_assertions, no_pairs) {
        (Some(reason), Some(same)) if reason == same => vec![format!("no rows: {reason}")],
        _ => [("assertions", no_assertions), ("docstring pairs", no_pairs)]
            .into_iter()
            .filter_map(|(what, reason)| Some(format!("no {what}: {}", reason?)))
            .collect(),
    }
}
