//! What a build prints last. Its length does not grow with the number of repositories.

mod counts;
mod export;
mod findings;
mod sources;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{MAIN_SEPARATOR_STR, Path};
use std::time::Duration;

use repoquarry_audit::Finding;
use repoquarry_dataset::Manifest;
use repoquarry_pipeline::Outcome;
use repoquarry_text::{counted, number, table};

pub(crate) use self::export::of_export;
use crate::text::{shown, time};

pub(crate) struct Summary<'a> {
    manifest: &'a Manifest,
    findings: &'a [Finding],
    out: &'a Path,
    is_written: bool,
    tasks_run: usize,
    tasks_cached: usize,
    timings: &'a [(&'static str, Duration)],
    shows_timings: bool,
}

impl<'a> Summary<'a> {
    pub(crate) fn of(outcome: &'a Outcome, shows_timings: bool) -> Self {
        Self {
            manifest: &outcome.manifest,
            findings: &outcome.findings,
            out: &outcome.out,
            is_written: outcome.is_written,
            tasks_run: outcome.tasks_run,
            tasks_cached: outcome.tasks_cached,
            timings: &outcome.timings,
            shows_timings,
        }
    }

    fn stages(&self) -> String {
        if !self.shows_timings {
            return String::new();
        }
        let rows = self.timings.iter().map(|(stage, duration)| {
            vec![(*stage).to_owned(), format!("{:.3}", duration.as_secs_f64())]
        });
        let heading = vec!["Stage".to_owned(), "seconds".to_owned()];
        table(&[heading].into_iter().chain(rows).collect::<Vec<_>>())
    }

    fn ending(&self) -> String {
        let tasks = format!(
            "{} run, {} cached, in {}.",
            counted(self.tasks_run as u64, "task"),
            number(self.tasks_cached as u64),
            time(self.timings.iter().map(|(_, duration)| *duration).sum()),
        );
        let (out, report) =
            (shown(self.out) + MAIN_SEPARATOR_STR, shown(&self.out.join("report.html")));
        let is_whole = self.manifest.failures.is_empty();
        let verdict = match (self.is_written, is_whole) {
            (true, true) => format!("Wrote {out}"),
            (true, false) => format!("Wrote {out} without what failed"),
            (false, true) => format!("{out} is up to date"),
            (false, false) if self.manifest.files.is_empty() => {
                return format!("{tasks}\nNothing was built, so {out} was not written.\n");
            }
            (false, false) => format!("{out} is up to date, but for what failed"),
        };
        format!("{tasks}\n{verdict}\nReport: {report}\n")
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let manifest = self.manifest;
        let sections = [
            counts::suites(manifest),
            counts::dropped(manifest),
            counts::funnel(manifest),
            sources::skipped(manifest),
            sources::notes(manifest),
            sources::failures(manifest),
            findings::listed(self.findings),
            self.stages(),
            self.ending(),
        ];
        let sections: Vec<_> = sections.into_iter().filter(|text| !text.is_empty()).collect();
        out.write_str(&sections.join("\n"))
    }
}
