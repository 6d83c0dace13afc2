//! Mines a repository's history for new assertions, from where an earlier run stopped if it can.

use repoquarry_extract::{Checkpoint, File, KeptCommit, Repository, Rules, Sink};
use repoquarry_languages::AnyLanguage;
use repoquarry_progress::{Activity, Watcher};

use super::kind::{Kind, Need, Summary, Workbench};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

/// Its records are the `KeptCommit`s. They hold no split, so a new seed or cap mines nothing.
#[derive(Debug)]
pub(crate) struct Mine;

impl Kind for Mine {
    fn name(&self) -> &'static str {
        "mine"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Source]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        history_inputs(self, setup, source)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        let (repository, tip) = bench.open_repository()?;
        let earlier = inputs_of_ancestor(bench, &repository, tip)?.and_then(|inputs| {
            let checkpoint = bench.cache.get::<Checkpoint>(&inputs.of_checkpoint())?.summary;
            Some((bench.cache.get::<Summary>(&inputs)?, checkpoint))
        });
        // A file that has become a test is one through its whole history, which must be mined again.
        let tests_by_content = bench.tests_by_content()?;
        let earlier = earlier.filter(|(it, _)| it.summary.tests_by_content == tests_by_content);
        let rules = &bench.rules.clone().with_tests(tests_by_content.clone());
        let (summary, checkpoint) = match earlier {
            Some((earlier, checkpoint)) => {
                out.start_with(&earlier)?;
                (earlier.summary, checkpoint)
            }
            None => Default::default(),
        };
        let mut recorder = Recorder { out, activity: bench.activity, summary };
        let checkpoint = repository.mine(rules, checkpoint, tip, &mut recorder)?;
        bench.cache.writer(&bench.inputs.of_checkpoint())?.finish(&checkpoint)?;
        let is_empty = recorder.summary.assertions == 0;
        Ok(Summary {
            oldest_commit: checkpoint.oldest_commit(),
            rewrites: checkpoint.rewrites(),
            tests_by_content,
            why_empty: is_empty.then(|| why_no_assertions(&repository, tip, rules)).transpose()?,
            roots: checkpoint.roots().map(str::to_owned).collect(),
            skipped: checkpoint.skipped().clone(),
            ..recorder.summary
        })
    }
}

fn why_no_assertions(repository: &Repository, tip: &str, rules: &Rules) -> Result<String, Stop> {
    let files = source_files(repository, tip, rules)?;
    let reason = match files.iter().any(|file| rules.is_test(file.path())) {
        _ if files.is_empty() => &no_source_files(),
        true => "its test files never held an assertion that could be read",
        false => {
            "none of its Python files is a test by its path; set test_paths or tests_by_content"
        }
    };
    Ok(reason.to_owned())
}

pub(super) fn no_source_files() -> String {
    let names =
        Vec::from_iter(AnyLanguage::ALL.iter().map(|it| it.conventions().name)).join(" or ");
    format!("it has no {names} files, and only {names} is read")
}

/// The source files of a commit that are not vendored.
pub(super) fn source_files(
    repository: &Repository,
    commit: &str,
    rules: &Rules,
) -> Result<Vec<File>, Stop> {
    Ok(repository.files(commit, |path| match path.strip_suffix('/') {
        Some(folder) => rules.enters(folder),
        None => rules.language_of(path).is_some(),
    })?)
}

/// Names what decides a mined history, for mining and for the tasks that read its result.
pub(super) fn history_inputs(kind: &dyn Kind, setup: &Setup, source: &Source) -> Option<Inputs> {
    let (repository, extract) = (source.repository()?, &setup.settings.extract);
    let scanners =
        Vec::from_iter(AnyLanguage::ALL.iter().map(|it| it.conventions().scanner_version));
    let inputs = Inputs::new(kind.name(), Checkpoint::VERSION, libraries::MINING)
        .with("scanners", scanners)
        .with("commit", repository.commit.as_ref()?)
        .with("shallow history", &repository.shallow)
        .with("rules", extract.rules)
        .with("limits", extract.limits)
        .with("test_paths", &extract.test_paths)
        .with("tests_by_content", setup.settings.tests_by_content)
        .with("drop_credentials", setup.settings.drop_credentials)
        .with("vendored", extract.vendored_folders());
    setup.settings.needs_histories().then_some(inputs)
}

/// Finds the newest ancestor for which this task has run under the same settings, and returns the
/// inputs of that run. Its result is the start of this one's.
pub(super) fn inputs_of_ancestor(
    bench: &Workbench<'_>,
    repository: &Repository,
    tip: &str,
) -> Result<Option<Inputs>, Stop> {
    let Workbench { cache, inputs, activity, .. } = *bench;
    let runs = cache.earlier(activity.task());
    let comparable = runs.iter().filter(|earlier| inputs.changes_from(earlier) == ["commit"]);
    let commits: Vec<&str> = comparable.filter_map(|earlier| earlier.get("commit")).collect();
    if commits.is_empty() {
        return Ok(None);
    }
    let ancestor = repository.find_ancestor(tip, |commit, _| commits.contains(&commit))?;
    Ok(ancestor.map(|commit| inputs.clone().with("commit", commit)))
}

/// Writes kept commits to the cache, and counts them.
struct Recorder<'a> {
    out: &'a mut Writer,
    activity: &'a Activity<'a>,
    summary: Summary,
}

impl Sink for Recorder<'_> {
    type Error = Stop;

    fn keep(&mut self, commit: KeptCommit) -> Result<(), Stop> {
        self.watcher().ensure_not_cancelled()?;
        self.summary.kept_commits += 1;
        self.summary.assertions += commit.files.iter().map(|it| it.rows.len() as u64).sum::<u64>();
        Ok(self.out.push(&commit)?)
    }

    fn watcher(&self) -> &dyn Watcher {
        self.activity
    }
}
