//! Scores runs against a dataset or an export, from start to end.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use repoquarry_judge::{Judge, UsedEnvironment};
use repoquarry_progress::{Callback, Event, Watcher};
use repoquarry_score::{Report, RunReport, Samples, Scoreboard, Task};
use repoquarry_text::{counted, number};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::execution::Tested;
use crate::marking::Marks;
use crate::options::Options;
use crate::output::Output;
use crate::predictions::{Part, prompt_limit};
use crate::rows::Rows;
use crate::{Run, page, rows_file};

const BATCH_ROWS: usize = 1 << 14;

/// The scores of some runs. It serializes as the JSON of `repoquarry score --json`, and displays as
/// that command's tables.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The means, intervals and breakdowns.
    #[serde(flatten)]
    pub report: Report,
    /// Sentences on what the scores do not show, such as files that were passed over.
    pub notes: Vec<String>,
    /// If the tests were run, the environments that they ran in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<UsedEnvironment>,
}

/// Scores the runs against the dataset or export in `folder`, on the current rayon pool.
///
/// `observer` hears of progress often, from any of the pool's threads. When it
/// returns `Break`, the work stops with [`Error::Cancelled`].
pub fn evaluate(
    folder: impl AsRef<Path>,
    runs: &[Run],
    options: &Options,
    observer: impl Fn(Event<'_>) -> ControlFlow<()> + Sync,
) -> Result<Evaluation> {
    evaluate_with_judge(folder, runs, options, None, observer)
}

/// Works like [`evaluate`]. With a judge it also runs the tests, for the metric `passes`.
pub fn evaluate_with_judge<'a>(
    folder: impl AsRef<Path>,
    runs: &[Run],
    options: &'a Options,
    judge: Option<&dyn Judge>,
    observer: impl Fn(Event<'_>) -> ControlFlow<()> + Sync,
) -> Result<Evaluation> {
    let watcher: &dyn Watcher = &Callback::new(&observer);
    let names = distinct_names(runs)?;
    let mut notes = Vec::new();
    let parts = runs.iter().map(|run| Part::all_of(run, &mut notes)).collect::<Result<Vec<_>>>()?;
    let create = |path: &'a Option<PathBuf>, flag, is_earlier_one| {
        path.as_deref().map(|path| Output::create(path, flag, is_earlier_one)).transpose()
    };
    let mut rows_file = create(&options.rows_file, "--rows", rows_file::is_earlier_one)?;
    let mut html_file = create(&options.html_file, "--html", page::is_earlier_one)?;
    if let [Some(first), Some(second)] =
        [&rows_file, &html_file].map(|it| it.as_ref()?.destination.as_ref())
        && first == second
    {
        return Err(Error::Usage("--rows and --html name the same file; give each its own".into()));
    }

    let mut rows = Rows::open(folder.as_ref(), judge.is_some(), watcher)?;
    let (mut marks, may_be_shown) = (Vec::new(), page::may_be_shown(&rows));
    let keeps_text = |id: &str| options.html_file.is_some() && may_be_shown(id);
    for (name, parts) in names.iter().zip(&parts) {
        let run = Marks::of(name, parts, &mut rows, &keeps_text, watcher);
        // A rebuild explains any other error.
        rows.suites.ensure_unchanged()?;
        let run = run?;
        notes.extend(run.remarks.notes(name));
        notes.extend(note_on_length(name, parts, &rows));
        notes.extend(note_on_samples(name, &run, &rows));
        marks.push(run);
    }

    let board = Scoreboard::new(&names, rows.baseline_names(), options.partial).for_task(rows.task);
    let mut places = of_predicted_suites(&rows, &marks);
    let mut report =
        add_up(board.clone(), &rows, &places, &marks, options, watcher)?.report(options.seed);
    places.retain(|place| !options.partial || is_predicted(&marks, *place));
    let tested =
        judge.map(|judge| Tested::ask(judge, &rows, &marks, &places, watcher)).transpose()?;
    tested.iter().for_each(|it| it.add_to(&mut report, board.clone(), &rows));
    notes.extend(notes_on_rows(&rows, &report));
    if let Some(file) = &mut rows_file {
        let scored = |run: &RunReport, marks: &Marks| {
            let is_scored = |place: &usize| match options.partial {
                true => marks.get(*place).is_some(),
                false => run.suites.contains_key(rows.all[*place].commit.suite),
            };
            (0..rows.all.len()).filter(is_scored).collect()
        };
        let runs = report
            .runs
            .iter()
            .zip(&marks)
            .map(|(run, marks)| (&*run.name, marks, scored(run, marks)));
        rows_file::write(file, &rows, runs, tested.as_ref(), watcher)?;
    }
    let evaluation = Evaluation {
        report,
        notes,
        environments: tested.map(|it| it.environments).unwrap_or_default(),
    };
    if let Some(file) = &mut html_file {
        file.write(page::page(&evaluation, &rows, &marks)?.as_bytes())?;
        rows.suites.ensure_unchanged()?;
    }
    watcher.ensure_not_cancelled()?;
    rows_file.into_iter().chain(html_file).try_for_each(Output::finish)?;
    Ok(evaluation)
}

fn distinct_names(runs: &[Run]) -> Result<Vec<&str>> {
    let names: Vec<_> = runs.iter().map(Run::name).collect();
    match (0..names.len()).find(|at| names[..*at].contains(&names[*at])) {
        _ if names.is_empty() => {
            Err(Error::Usage("there is no run to score; give at least one".into()))
        }
        Some(at) => Err(Error::Usage(format!(
            "two runs are named {:?}; give each a name of its own, as in NAME=FILE",
            names[at]
        ))),
        None => Ok(names),
    }
}

fn is_predicted(marks: &[Marks], place: usize) -> bool {
    marks.iter().any(|run| run.get(place).is_some())
}

/// The places of the rows of each suite that has a prediction.
fn of_predicted_suites(rows: &Rows, marks: &[Marks]) -> Vec<usize> {
    let suite = |place: usize| rows.all[place].commit.suite;
    let mut suites = BTreeSet::new();
    suites.extend((0..rows.all.len()).filter(|place| is_predicted(marks, *place)).map(suite));
    (0..rows.all.len()).filter(|place| suites.contains(suite(*place))).collect()
}

/// Puts some rows on the board, with their baselines.
fn add_up(
    mut board: Scoreboard,
    rows: &Rows,
    places: &[usize],
    marks: &[Marks],
    options: &Options,
    watcher: &dyn Watcher,
) -> Result<Scoreboard> {
    let baselines_of = |batch: &[usize]| -> Vec<[Samples; 2]> {
        let of_row = |place: &usize| match options.partial && !is_predicted(marks, *place) {
            true => Default::default(),
            false => rows.baselines(&rows.all[*place]),
        };
        batch.par_iter().map(of_row).collect()
    };
    // One thread adds a batch to the board while the others score the next batch's baselines.
    let mut batches = places.chunks(BATCH_ROWS).peekable();
    let summing = watcher.start_counting("Scoring the baselines", places.len() as u64);
    let mut baselines = baselines_of(batches.peek().copied().unwrap_or_default());
    while let Some(batch) = batches.next() {
        let next = batches.peek().copied().unwrap_or_default();
        let add_batch = || {
            let mut runs = Vec::new();
            for (place, baselines) in batch.iter().zip(&baselines) {
                runs.clear();
                runs.extend(marks.iter().map(|run| run.get(*place)));
                board.add(&rows.all[*place].labels(), &runs, baselines);
            }
        };
        baselines = rayon::join(add_batch, || baselines_of(next)).1;
        summing.advance(batch.len() as u64)?;
    }
    Ok(board)
}

/// The harness cuts a long prompt after it has logged it, so only its settings show that.
fn note_on_length(name: &str, parts: &[Part<'_>], rows: &Rows) -> Option<String> {
    let kept = parts.iter().filter_map(|part| prompt_limit(part.path()?)).min()?;
    let budget = rows.suites.settings()?.prompt_tokens as u64;
    (kept < budget).then(|| format!(
"The harness cut every prompt of {name} to its last {} tokens, and this export's have up to {}. \
             Give it the `max_length` on the export's card.", number(kept), number(budget)))
}

fn note_on_samples(name: &str, run: &Marks, rows: &Rows) -> Option<String> {
    let counts = || (0..rows.all.len()).filter_map(|place| Some(run.get(place)?.count()));
    let single = counts().filter(|&count| count == 1).count() as u64;
    (single > 0 && counts().any(|count| count > 1)).then(|| {
        format!(
            "In {name}, {} only one sample, so a suite with such a row has no pass@k.",
            counted(single, "row") + if single == 1 { " has" } else { " have" }
        )
    })
}

fn notes_on_rows(rows: &Rows, report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if report.runs.iter().any(|run| run.suites.contains_key("train")) {
        notes.push("The suite train holds training rows, which a tuned model has seen.".to_owned());
    }
    let is_sampled = |run: &RunReport| run.suites.values().any(|it| !it.pass_at.is_empty());
    if report.runs.iter().any(is_sampled) {
        notes.push("A row with several samples counts for their mean, but for pass@k.".to_owned());
    }
    if rows.task == Task::Assertions && !rows.has_training_rows() {
        notes.push(format!(
            "There are no training rows, so {} predicts nothing.",
            rows.baseline_names()[0]
        ));
    }
    if rows.repeated > 0 {
        let repeats = counted(rows.repeated, "row");
        notes.push(format!("Rows that repeat another row's id were left out: {repeats}."));
    }
    notes
}
