//! One run of a commit's tests, and what its events say of each row.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::time::Duration;

use repoquarry_disk::At;
use repoquarry_environments::{Environment, Result};
use repoquarry_sandbox::{Ending, Finished};
use serde::Deserialize;
use serde_json::json;

use crate::way::Way;
use crate::{Bench, Finding, NotRun, Site};

/// The first is the program. Their names must not be those of a project's modules.
const MODULES: [(&str, &str); 6] = [
    ("repoquarry_run.py", include_str!("inside/repoquarry_run.py")),
    ("repoquarry_forks.py", include_str!("inside/repoquarry_forks.py")),
    ("repoquarry_hooks.py", include_str!("inside/repoquarry_hooks.py")),
    ("repoquarry_layout.py", include_str!("inside/repoquarry_layout.py")),
    ("repoquarry_rules.py", include_str!("inside/repoquarry_rules.py")),
    ("repoquarry_sites.py", include_str!("inside/repoquarry_sites.py")),
];
const TEST_SECONDS: u32 = 60;
/// After a test that ends Python, the rest are run without it, this many times at most.
const MAX_STARTS: usize = 6;
const MAX_EVENT_BYTES: u64 = 256 << 20;

/// What `repoquarry_run.py` tells. Rows and answers are given by their numbers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    /// A test, or the import of a file, starts for these rows.
    Started(String, Vec<usize>),
    Ended(String),
    /// A row held each time in a test, and these answers failed.
    Held(usize, Vec<usize>),
    /// A reason, and the text of the error.
    Problem(usize, NotRun, String),
    Finished(()),
}

/// An assertion to run, with the answers to try in it.
pub(crate) struct Trial<'a> {
    pub site: &'a Site,
    pub answers: Vec<&'a String>,
    pub way: Way,
}

impl<'a> Trial<'a> {
    pub(crate) fn of_target(site: &'a Site, way: Way) -> Self {
        Self { site, answers: Vec::new(), way }
    }
}

#[derive(Clone, Default)]
struct Outcome {
    has_held: bool,
    failed: BTreeSet<usize>,
    problem: Option<(NotRun, String)>,
}

impl Bench<'_> {
    /// Runs the rows' tests once. Python orders its sets by `hash_seed`.
    pub(crate) fn run(&self, rows: &[Trial<'_>], hash_seed: u8) -> Result<Vec<Finding>> {
        let mut findings = vec![Finding::default(); rows.len()];
        for way in BTreeSet::from_iter(rows.iter().map(|it| &it.way)) {
            let own = rows.iter().zip(&mut findings).filter(|it| it.0.way == *way);
            let (own, places): (Vec<_>, Vec<_>) = own.unzip();
            let found = self.run_in_one_way(&own, hash_seed)?;
            places.into_iter().zip(found).for_each(|(place, found)| *place = found);
        }
        Ok(findings)
    }

    fn run_in_one_way(&self, rows: &[&Trial<'_>], hash_seed: u8) -> Result<Vec<Finding>> {
        let (mut outcomes, mut skipped) = (vec![Outcome::default(); rows.len()], Vec::new());
        let mut is_finished = false;
        for _ in 0..MAX_STARTS {
            let (finished, events) = self.start(rows, &skipped, hash_seed)?;
            let mut running = None;
            for event in events {
                match event {
                    Event::Started(test, rows) => running = Some((test, rows)),
                    Event::Ended(test) => {
                        running = None;
                        skipped.extend(Some(test).filter(|it| it.contains("::")));
                    }
                    Event::Held(row, failed) if row < rows.len() => {
                        outcomes[row].has_held = true;
                        outcomes[row].failed.extend(failed);
                    }
                    Event::Problem(row, reason, text) if row < rows.len() => {
                        outcomes[row].add(reason, text)
                    }
                    Event::Finished(()) => is_finished = true,
                    _ => {}
                }
            }
            if is_finished {
                break;
            }
            let is_late = finished.ending == Ending::OverLimit("time")
                || finished.output.contains("Timeout (");
            let reason = if is_late { NotRun::TimedOut } else { NotRun::Crashed };
            let Some((test, culprits)) = running else {
                let unseen = outcomes.iter_mut().filter(|it| !it.has_held && it.problem.is_none());
                unseen.for_each(|it| {
                    it.add(
                        if is_late { reason } else { NotRun::ImportFails },
                        finished.output.clone(),
                    )
                });
                break;
            };
            culprits
                .into_iter()
                .filter(|it| *it < rows.len())
                .for_each(|it| outcomes[it].add(reason, String::new()));
            skipped.push(test);
        }
        Ok(outcomes.into_iter().zip(rows).map(|(outcome, row)| outcome.finding(row)).collect())
    }

    fn start(
        &self,
        rows: &[&Trial<'_>],
        skipped: &[String],
        hash_seed: u8,
    ) -> Result<(Finished, Vec<Event>)> {
        let (environment, its_folder) = self.environment;
        fs::create_dir_all(self.scratch).at(self.scratch)?;
        let own = tempfile::tempdir_in(self.scratch).at(self.scratch)?;
        let name = Path::new(self.repo_id).file_name().unwrap_or("project".as_ref());
        let (tree, judge) = (own.path().join("code").join(name), own.path().join("judge"));
        (self.check_out)(&tree)?;
        fs::create_dir(&judge).at(&judge)?;
        let (settings, events) = (&self.plan.settings, own.path().join("events.jsonl"));
        let request = json!({
            "rows": Vec::from_iter(rows.iter().map(|it| (it.site, &it.answers))),
            "way": rows[0].way,
            "skipped": skipped,
            "seconds": settings.test_seconds.unwrap_or(TEST_SECONDS).max(1),
            "arguments": ([&self.plan.declarations.pytest_args[..], &settings.pytest_args].concat()),
        });
        for (name, text) in MODULES.into_iter().chain([("request.json", &*request.to_string())]) {
            fs::write(judge.join(name), text).at(&judge)?;
        }
        let arguments = [
            judge.join(MODULES[0].0),
            judge.join("request.json"),
            events.clone(),
            its_folder.join(Environment::GENERATED),
        ];
        let mut job = environment.job(self.plan, its_folder, own.path(), &tree).args(arguments);
        job.time = Duration::from_secs(3600);
        job.set("PYTHONHASHSEED", hash_seed.to_string());
        job.set("PYTHONDONTWRITEBYTECODE", "1");
        // Threads of a numeric library do not survive a fork.
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
            .into_iter()
            .for_each(|it| job.set(it, "1"));
        Ok((self.sandbox.run(&job, self.watcher)?, read_events(&events)))
    }
}

/// The tests may have put anything in the file's place.
fn read_events(path: &Path) -> Vec<Event> {
    let file = path
        .symlink_metadata()
        .is_ok_and(|it| it.is_file())
        .then(|| File::open(path).ok())
        .flatten();
    let lines = file.into_iter().flat_map(|it| BufReader::new(it.take(MAX_EVENT_BYTES)).lines());
    lines.map_while(|line| serde_json::from_str(&line.ok()?).ok()).collect()
}

impl Outcome {
    /// Of several reasons, the one that came latest in a test's course counts.
    fn add(&mut self, reason: NotRun, text: String) {
        let reason = if missing_in(&text).is_some() { NotRun::MissingModule } else { reason };
        let rank = |reason| (reason != NotRun::NotReached, reason);
        if self.problem.as_ref().is_none_or(|it| rank(it.0) < rank(reason)) {
            self.problem = Some((reason, text));
        }
    }

    fn finding(self, Trial { answers, way, .. }: &Trial<'_>) -> Finding {
        use NotRun::{ImportFails, MissingModule, NotReached};
        let problem = self.problem.or(Some((NotReached, String::new())));
        // Another test may reach the assertion where one does not.
        match problem.filter(|it| {
            !self.has_held || !matches!(it.0, MissingModule | ImportFails | NotReached)
        }) {
            None => {
                let passes = answers
                    .iter()
                    .enumerate()
                    .map(|(at, &it)| (it.clone(), !self.failed.contains(&at)));
                Finding { passes: passes.collect(), way: way.clone(), ..Finding::default() }
            }
            Some((reason, text)) => {
                let mut lines = text.lines().rev().map(|it| it.trim_start_matches("E ").trim());
                let error = lines
                    .clone()
                    .find(|it| it.contains("Error") || it.contains("not found"))
                    .or(lines.find(|it| !it.is_empty()));
                let error = error.map(|it| it.chars().take(200).collect());
                Finding {
                    missing: missing_in(&text).map(str::to_owned),
                    error,
                    ..Finding::not_run(reason)
                }
            }
        }
    }
}

/// The module or the fixture that an error says is missing.
fn missing_in(error: &str) -> Option<&str> {
    let starts = ["No module named '", "could not import '", "fixture '"];
    let rest = starts
        .into_iter()
        .find_map(|it| {
            error
                .rsplit_once(it)
                .filter(|found| it != "fixture '" || found.1.contains("' not found"))
        })?
        .1;
    rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
        .next()
        .filter(|it| (1..64).contains(&it.len()))
}
