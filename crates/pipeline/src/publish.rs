//! The last stage: writes the lock file, and puts the new dataset in place with its card and report.

use repoquarry_audit::Finding;
use repoquarry_dataset::{Manifest, card};
use repoquarry_publish::Publication;

use crate::cache::{Inputs, digest, libraries};
use crate::environment::Environment;
use crate::error::Result;
use crate::event::Event;
use crate::lock::Lock;

/// Raise this when the same dataset is to give other findings.
const FINDINGS_VERSION: u32 = 1;

/// Returns whether the dataset's folder had to change, and the findings of its report.
pub(crate) fn publish(
    environment: &Environment<'_>,
    publication: Publication,
    manifest: &Manifest,
    lock: &Lock,
) -> Result<(bool, Vec<Finding>)> {
    let Environment { config, monitor, old_lock, cache, .. } = environment;
    let review = || {
        monitor.send(Event::Stage { name: "describe", tasks: 1 });
        let _activity = monitor.start("describe".to_owned());
        repoquarry_audit::review(&|table| publication.locate(manifest, table), manifest)
    };
    // The findings are cached, so that a build with nothing to do need not read the tables for them.
    let inputs = Inputs::new("findings", FINDINGS_VERSION, libraries::WRITING)
        .with("manifest", digest(manifest));
    let is_current = publication.is_current(manifest);
    let (report, findings) = match cache.get(&inputs).filter(|_| is_current) {
        Some(cached) => (None, cached.summary),
        None => {
            let review = review()?;
            (
                (!is_current).then_some(review.report),
                cache.writer(&inputs)?.finish(review.findings)?.summary,
            )
        }
    };
    // This is the last moment at which stopping changes nothing.
    monitor.ensure_not_cancelled()?;

    // The lock file comes first, so that no split is ever published without being recorded.
    let is_recorded = lock == old_lock && config.lock_file.exists();
    if !is_recorded && !config.locked {
        lock.write(&config.lock_file)?;
    }
    let Some(report) = report else { return Ok((false, findings)) };
    publication.publish(manifest, &card(manifest), &report, monitor)?;
    Ok((true, findings))
}
