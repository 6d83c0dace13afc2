//! The last stage: writes the lock file, and puts the new dataset in place with its card and report.

use repoquarry_dataset::{Manifest, card};
use repoquarry_publish::Publication;

use crate::environment::Environment;
use crate::error::Result;
use crate::event::Event;
use crate::lock::Lock;

/// Returns whether the dataset's folder had to change.
pub(crate) fn publish(
    environment: &Environment<'_>,
    publication: Publication,
    manifest: &Manifest,
    lock: &Lock,
) -> Result<bool> {
    let Environment { config, monitor, old_lock, .. } = environment;
    let make_report = || {
        monitor.send(Event::Stage { name: "describe", tasks: 1 });
        let _activity = monitor.start("describe".to_owned());
        repoquarry_audit::report(&|table| publication.locate(manifest, table), manifest)
    };
    let report = (!publication.is_current(manifest)).then(make_report).transpose()?;
    // This is the last moment at which stopping changes nothing.
    monitor.ensure_not_cancelled()?;

    // The lock file comes first, so that no split is ever published without being recorded.
    let is_recorded = lock == old_lock && config.lock_file.exists();
    if !is_recorded && !config.locked {
        lock.write(&config.lock_file)?;
    }
    let Some(report) = report else { return Ok(false) };
    publication.publish(manifest, &card(manifest), &report, monitor)?;
    Ok(true)
}
