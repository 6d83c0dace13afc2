//! The data that the page's script draws. Its size is bounded for each repository and sample.

use std::collections::BTreeMap;

use repoquarry_dataset::{Manifest, Repository, Suite, explain_reason};
use repoquarry_splits::CrossRepoSplit;
use repoquarry_text::{end_of, escape_code, escape_line_keeping_tabs, number, start_of};
use serde::Serialize;
use serde_json::{Value, json};

use super::Finding;
use crate::histories::{Commit, History};
use crate::lengths::Lengths;
use crate::sample::Sample;
use crate::summary::Summary;

/// About how many bars a timeline has, however long the history.
const TIMELINE_BARS: usize = 60;
/// The most bytes shown of a sample's input or target, or of a message.
const EXCERPT_BYTES: usize = 2000;
/// A sample shows the text of this many definitions, and only the names of the rest.
const SHOWN_DEFINITIONS: usize = 3;

/// A reason for skipping names this many of its files.
const SHOWN_PLACES: usize = 10;

#[derive(Default, Serialize)]
struct RepositoryRow<'a> {
    id: String,
    notes: Vec<String>,
    license: &'a str,
    split: Option<CrossRepoSplit>,
    commits: usize,
    rows: u64,
    suite_rows: BTreeMap<Suite, u64>,
    docstrings: u64,
    first_date: Option<&'a str>,
    last_date: Option<&'a str>,
    timeline: Vec<Span>,
}

/// Consecutive commits of one suite.
#[derive(Serialize)]
struct Span {
    suite: Suite,
    commits: usize,
    /// Mean assertions per commit in each bar, rounded up.
    heights: Vec<u64>,
}

pub(super) fn data<'a>(
    summary: &'a Summary,
    manifest: &'a Manifest,
    findings: &[Finding],
) -> impl Serialize + use<'a> {
    let training_bins = |rows: fn(&Commit) -> u64| {
        let commits = summary.histories.commits().map(|(_, _, commit)| commit);
        let training = commits.filter(|c| c.suite() == Suite::Train && c.assertions.is_some());
        training.map(rows).collect::<Lengths>().doubling_bins()
    };
    let failures = manifest.failures.iter().map(|failure| {
        json!({"subject": failure.subject, "cause": start_of(&failure.cause, EXCERPT_BYTES)})
    });
    let meanings = BTreeMap::from_iter(Suite::ALL.iter().map(|it| (it.name(), it.meaning())));
    Page {
        repositories: repositories(summary, manifest),
        rest: json!({
            "settings": settings(manifest),
            "findings": findings,
            "meanings": meanings,
            "stats": summary.stats,
            "labels": summary.labels,
            "years": summary.years,
            "rows_before_cap": training_bins(Commit::uncapped_rows),
            "rows_after_cap": training_bins(|commit| commit.rows.into()),
            "prefix_bins": summary.prefix_bytes.doubling_bins(),
            "target_bins": summary.target_characters.doubling_bins(),
            "funnels": manifest.funnels,
            "failures": Vec::from_iter(failures),
            "dropped": dropped(manifest),
            "samples": Vec::from_iter(summary.samples.iter().map(excerpt)),
        }),
    }
}

/// The page's data. The repositories are not part of the JSON `Value`, where they would take many
/// times the memory.
#[derive(Serialize)]
struct Page<'a> {
    #[serde(flatten)]
    rest: Value,
    repositories: Vec<RepositoryRow<'a>>,
}

fn settings(manifest: &Manifest) -> Vec<String> {
    let settings = &manifest.settings;
    let cap = settings.cap.map_or("no cap".to_owned(), |cap| {
        format!("at most {} training rows a file and {} a commit", cap.per_file, cap.per_commit)
    });
    let mut parts = vec![manifest.generator.clone()];
    parts.extend((!settings.rules.is_empty()).then(|| format!("{} rules", settings.rules)));
    parts.extend([format!("seed {}", settings.seed), cap]);
    parts
        .extend(manifest.embedding_model.iter().map(|model| format!("embedded by {}", model.name)));
    parts.retain(|part| !part.is_empty());
    parts
}

fn dropped(manifest: &Manifest) -> Vec<(String, u64, &'static str, Vec<String>)> {
    let mut skipped = BTreeMap::<&str, u64>::new();
    for (reason, count) in manifest.repositories.iter().flat_map(|r| &r.skipped) {
        *skipped.entry(reason).or_default() += count;
    }
    let places = |reason: &str| {
        let ending = format!(": {reason}");
        let all = manifest
            .repositories
            .iter()
            .flat_map(|it| it.skipped_examples.iter().map(|place| (&it.id, place)));
        let own =
            all.filter_map(|(id, place)| Some(format!("{id} {}", place.strip_suffix(&ending)?)));
        Vec::from_iter(
            own.take(SHOWN_PLACES)
                .map(|it| escape_line_keeping_tabs(&start_of(&it, EXCERPT_BYTES))),
        )
    };
    let line = |label, count, reason: &str| {
        (label, count, explain_reason(reason).unwrap_or_default(), places(reason))
    };
    let mut pairs = BTreeMap::<&str, u64>::new();
    for (reason, count) in manifest.funnels.iter().flat_map(|funnel| &funnel.dropped) {
        *pairs.entry(reason).or_default() += count;
    }
    let dropped =
        manifest.dropped.iter().map(|(why, &n)| line(format!("Assertions: {why}"), n, why));
    let pairs = pairs.into_iter().map(|(why, n)| line(format!("Docstrings: {why}"), n, why));
    let skipped = skipped.into_iter().map(|(why, n)| line(format!("Files: {why}"), n, why));
    let flagged = manifest.credentials.iter();
    let flagged =
        flagged.map(|(config, &n)| line(format!("Credentials in {config}"), n, "credential"));
    dropped.chain(pairs).chain(skipped).chain(flagged).filter(|line| line.1 > 0).collect()
}

/// One row for each repository that is in the manifest or in a table, sorted by id.
fn repositories<'a>(summary: &'a Summary, manifest: &'a Manifest) -> Vec<RepositoryRow<'a>> {
    let mut rows = BTreeMap::<&str, RepositoryRow>::new();
    for listed in &manifest.repositories {
        let row = rows.entry(&listed.id).or_default();
        row.notes = notes(listed);
        row.license = listed.license.as_deref().unwrap_or_default();
        row.split = listed.cross_repo_split;
        row.docstrings = listed.docstrings;
    }
    for (number, history) in summary.histories.by_number.iter().enumerate() {
        let row = rows.entry(&history.id).or_default();
        row.split = history.commits.values().next().map(|commit| commit.cross_repo);
        row.commits = history.commits.len();
        row.suite_rows = Suite::ALL.iter().map(|&suite| (suite, history.rows_in(suite))).collect();
        row.suite_rows.retain(|_, rows| *rows > 0);
        row.rows = row.suite_rows.values().sum();
        row.timeline = timeline(history);
        if let Some([(_, first), (_, last)]) = summary.dates.get(&number) {
            row.first_date = Some(first);
            row.last_date = Some(last);
        }
    }
    rows.into_iter()
        .map(|(id, row)| {
            let license = if row.license.is_empty() { "unknown" } else { row.license };
            RepositoryRow { id: escape_line_keeping_tabs(id), license, ..row }
        })
        .collect()
}

fn notes(repository: &Repository) -> Vec<String> {
    let skipped: u64 = repository.skipped.values().sum();
    let notes = [
        repository
            .excluded
            .as_ref()
            .map(|why| format!("left out: {why}"))
            .or(repository.license_problem.clone()),
        repository.shallow.then(|| "a shallow clone, so part of its history".to_owned()),
        (skipped > 0)
            .then(|| format!("{} skipped among its files and their versions", number(skipped))),
    ];
    // Most repositories with assertions have no docstring pairs, and saying so for each is noise.
    let why_empty = repository.why_empty.iter().filter(|_| repository.assertions == 0);
    let notes =
        notes.into_iter().flatten().chain(why_empty.cloned()).chain(repository.notes_on_folders());
    notes.map(|note| escape_line_keeping_tabs(&note)).collect()
}

fn timeline(history: &History) -> Vec<Span> {
    let commits = Vec::from_iter(history.commits.values());
    let span = |span: &[&Commit]| {
        let bars = (span.len() * TIMELINE_BARS).div_ceil(commits.len()).min(span.len());
        let height = |bar: usize| {
            let members = &span[bar * span.len() / bars..(bar + 1) * span.len() / bars];
            let rows: u64 = members.iter().map(|commit| commit.uncapped_rows()).sum();
            rows.div_ceil(members.len() as u64)
        };
        Span {
            suite: span[0].suite(),
            commits: span.len(),
            heights: (0..bars).map(height).collect(),
        }
    };
    commits.chunk_by(|a, b| a.suite() == b.suite()).map(span).collect()
}

fn excerpt(sample: &Sample) -> Value {
    // People share a report more freely than the tables, so credentials are masked in it.
    let mut sample = sample.clone();
    let context = sample.context.iter_mut().enumerate().map(|(position, definition)| {
        repoquarry_screen::mask_credentials(&mut definition.text);
        let name = format!("{}: {}", definition.path, definition.name);
        let text = if position < SHOWN_DEFINITIONS { definition.text.trim_end() } else { "" };
        let name = escape_line_keeping_tabs(&start_of(&name, EXCERPT_BYTES));
        json!({"name": name, "text": escape_code(&start_of(text, EXCERPT_BYTES))})
    });
    let context = Vec::from_iter(context);
    json!({
        "context": context,
        "group": sample.group,
    "repository": sample.repo_id.as_deref().map(escape_line_keeping_tabs),
        "lines_above": sample.lines_above,
        "origin": escape_line_keeping_tabs(&start_of(&sample.origin, EXCERPT_BYTES)),
        "input": escape_code(&end_of(&sample.input, EXCERPT_BYTES)),
        "target": escape_code(&start_of(&sample.target, EXCERPT_BYTES)),
    })
}
