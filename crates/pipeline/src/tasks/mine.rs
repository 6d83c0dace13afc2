//! Mines a repository's history for new assertions, from where an earlier run stopped if it can.

use repoquarry_extract::{Checkpoint, File, KeptCommit, Repository, Rules, Sink};
use repoquarry_languages::AnyLanguage;
use repoquarry_progress::{Activity, Watcher};

use super::kind::{Kind, Need, Summary, Workbench};
use super::stored_commit::Versions;
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::Source;
use crate::stop::Stop;

/// [`kept_commits`](super::kept_commits) reads its records. They hold no split, so a new seed or cap mines nothing.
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
        let earlier = inputs_of_ancestor(bench, repository, tip)?.and_then(|inputs| {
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
        let mut recorder =
            Recorder { out, activity: bench.activity, summary, versions: Versions::default() };
        let checkpoint = repository.mine(rules, checkpoint, tip, &mut recorder)?;
        bench.cache.writer(&bench.inputs.of_checkpoint())?.finish(&checkpoint)?;
        let is_empty = recorder.summary.assertions == 0;
        let other_languages = other_languages(repository, tip, rules, is_empty)?;
        Ok(Summary {
            oldest_commit: checkpoint.oldest_commit(),
            rewrites: checkpoint.rewrites(),
            tests_by_content,
            why_empty: is_empty
                .then(|| why_no_assertions(repository, tip, rules, &other_languages))
                .transpose()?,
            other_languages,
            roots: checkpoint.roots().map(str::to_owned).collect(),
            skipped: checkpoint.skipped().clone(),
            ..recorder.summary
        })
    }
}

/// Tests that stand among the code cannot be told by a path, so that counts only if nothing else was found.
fn other_languages(
    repository: &Repository,
    tip: &str,
    rules: &Rules,
    is_empty: bool,
) -> Result<Vec<String>, Stop> {
    let files =
        repository.files(tip, |path| path.strip_suffix('/').is_none_or(|it| rules.enters(it)))?;
    let has_tests = |language: &&AnyLanguage| {
        let mut own = files
            .iter()
            .map(File::path)
            .filter(|it| language.owns(it) && !language.is_foreign_path(it));
        own.any(|path| language.is_test_path(path) || is_empty && language.classify(false).is_test)
    };
    Ok(AnyLanguage::all()
        .iter()
        .filter(|it| !rules.languages().contains(it))
        .filter(has_tests)
        .map(|it| it.key())
        .collect())
}

fn why_no_assertions(
    repository: &Repository,
    tip: &str,
    rules: &Rules,
    others: &[String],
) -> Result<String, Stop> {
    let files = source_files(repository, tip, rules)?;
    Ok(match files.iter().any(|file| rules.is_test(file.path())) {
        true => "its test files never held an assertion that could be read".to_owned(),
        false if !others.is_empty() => {
            format!("its tests are in {}; add that to --languages", others.join(" and "))
        }
        false if files.is_empty() => no_source_files(rules),
        false => format!(
            "none of its {} files is a test by its path; set test_paths or tests_by_content",
            names(rules)
        ),
    })
}

fn names(rules: &Rules) -> String {
    Vec::from_iter(rules.languages().iter().map(|it| it.conventions().name)).join(" or ")
}

pub(super) fn no_source_files(rules: &Rules) -> String {
    format!("it has no {0} files, and only {0} is read", names(rules))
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
    let scanners = Vec::from_iter(
        extract.languages().ok()?.iter().map(|it| (it.key(), it.conventions().scanner_version)),
    );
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
    versions: Versions,
}

impl Sink for Recorder<'_> {
    type Error = Stop;

    fn keep(&mut self, commit: KeptCommit) -> Result<(), Stop> {
        self.watcher().ensure_not_cancelled()?;
        self.summary.kept_commits += 1;
        self.summary.assertions += commit.files.iter().map(|it| it.rows.len() as u64).sum::<u64>();
        Ok(self.out.push(&self.versions.store(commit))?)
    }

    fn watcher(&self) -> &dyn Watcher {
        self.activity
    }
}
