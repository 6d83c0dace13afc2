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
    /// One HTML page with plots and sample rows. It needs no network.
    pub report: String,
    /// The findings at the top of that page, warnings first.
    pub findings: Vec<Finding>,
}

/// Writes the report of the dataset whose tables `locate` finds. `tallies` spare it reading the
/// assertions, and must hold each row of `qna` once or, if there is no `qna`, each of the snapshots.
pub fn review(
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
