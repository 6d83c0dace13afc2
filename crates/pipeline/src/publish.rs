//! The last stage: writes the lock file, and puts the new dataset in place with its card and report.

use std::path::PathBuf;

use repoquarry_audit::{Finding, Review, Tally, review};
use repoquarry_dataset::{Manifest, Table, card};
use repoquarry_progress::Event;
use repoquarry_publish::Publication;

use crate::cache::{Inputs, digest, libraries};
use crate::environment::Environment;
use crate::error::Result;
use crate::lock::Lock;
use crate::write::WrittenSegment;

/// Raise this when the same dataset is to give other findings.
const FINDINGS_VERSION: u32 = 3;

/// Returns whether the dataset's folder had to change, and the findings of its report. `segments`
/// are those of the assertion tables, if this build wrote them.
pub(crate) fn publish(
    environment: &Environment<'_>,
    publication: Publication,
    manifest: &Manifest,
    lock: &Lock,
    segments: Option<Vec<WrittenSegment>>,
) -> Result<(bool, Vec<Finding>)> {
    let Environment { config, watcher, old_lock, cache, .. } = environment;
    let describe = || {
        watcher.hear(Event::Stage { name: "describe", tasks: 1 });
        let _activity = watcher.start("describe".to_owned());
        review_segments(&|table| publication.locate(manifest, table), manifest, segments)
    };
    // The findings are cached, so that a build with nothing to do need not read the tables for them.
    let inputs = Inputs::new("findings", FINDINGS_VERSION, libraries::WRITING)
        .with("manifest", digest(manifest));
    let is_current = publication.is_current(manifest);
    let (report, findings) = match cache.get(&inputs).filter(|_| is_current) {
        Some(cached) => (None, cached.summary),
        None => {
            let review = describe()?;
            (
                (!is_current).then_some(review.report),
                cache.writer(&inputs)?.finish(review.findings)?.summary,
            )
        }
    };
    // This is the last moment at which stopping changes nothing.
    watcher.ensure_not_cancelled()?;

    // The lock file comes first, so that no split is ever published without being recorded.
    let is_recorded = lock == old_lock && config.lock_file.exists();
    if !is_recorded && !config.locked {
        lock.write(&config.lock_file)?;
    }
    let Some(report) = report else { return Ok((false, findings)) };
    publication.publish(manifest, &card(manifest), &report, *watcher)?;
    Ok((true, findings))
}

/// The tallies of the segments spare the report from reading the assertions back.
fn review_segments(
    locate: &dyn Fn(Table) -> Option<PathBuf>,
    manifest: &Manifest,
    segments: Option<Vec<WrittenSegment>>,
) -> Result<Review> {
    if let Some(segments) = segments {
        let mut missing = segments.len();
        let read = |segment: &WrittenSegment| segment.records::<Tally>().ok()?.next()?.ok();
        let mut tallies = segments.iter().map_while(read).inspect(|_| missing -= 1);
        let review = review(locate, manifest, Some(&mut tallies))?;
        if missing == 0 {
            return Ok(review);
        }
    }
    Ok(review(locate, manifest, None)?)
}
