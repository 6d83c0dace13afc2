//! `report.html`, and the findings that it opens with.

mod findings;
mod page;

use std::path::PathBuf;

use repoquarry_dataset::{Manifest, Table, TableFile};
use repoquarry_text::{counted, page, start_of};

pub use self::findings::Finding;
use crate::Result;
use crate::summary::{Method, Summary};
use crate::tally::{SAMPLES_PER_GROUP, Tally};

/// What a reader should know about a dataset.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// The page that [`report`] gives.
    pub report: String,
    /// The findings at the top of that page, warnings first.
    pub findings: Vec<Finding>,
}

/// The report of a dataset, as one HTML page that needs no network. The same tables and manifest
/// give the same bytes.
///
/// `locate` gives the file of each table that was built: `|table| table.find(dir)` for a finished
/// dataset.
pub fn report(locate: &dyn Fn(Table) -> Option<PathBuf>, manifest: &Manifest) -> Result<String> {
    Ok(review(locate, manifest)?.report)
}

/// Works like [`report`], and returns the findings too.
pub fn review(locate: &dyn Fn(Table) -> Option<PathBuf>, manifest: &Manifest) -> Result<Review> {
    review_tallied(locate, manifest, None)
}

/// Gives what [`review`] does. `tallies` spare it reading the assertions, and must hold each row of
/// `qna` once or, if there is no `qna`, each row of the snapshots.
pub fn review_tallied(
    locate: &dyn Fn(Table) -> Option<PathBuf>,
    manifest: &Manifest,
    tallies: Option<&mut dyn Iterator<Item = Tally>>,
) -> Result<Review> {
    let (caps, seed) = (manifest.settings.cap.unwrap_or_default(), manifest.settings.seed);
    let method = Method { caps, samples_per_group: SAMPLES_PER_GROUP, seed };
    let summary = Summary::read(&TableFile::located(locate), method, tallies)?;
    let findings = findings::findings(&summary, manifest);
    let script =
        concat!(include_str!("overview.js"), include_str!("rows.js"), include_str!("details.js"));
    let data = page::data(&summary, manifest, &findings);
    let report = page(&title(&summary, manifest), include_str!("body.html"), script, &data);
    Ok(Review { report, findings })
}

/// Names the sources and the size, so that two reports can be told apart in a browser's tabs.
fn title(summary: &Summary, manifest: &Manifest) -> String {
    let imports = manifest.imports.iter().filter_map(|import| import.source.as_deref());
    let sources = manifest.repositories.iter().map(|it| it.id.as_str()).chain(imports);
    let stats = &summary.stats;
    let rows =
        stats.suites.iter().map(|it| it.rows).chain(stats.docstrings.values().copied()).sum();
    let sources = start_of(&findings::names(sources), 200);
    format!("{} from {sources} · dataset report", counted(rows, "row"))
}
