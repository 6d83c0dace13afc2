//! The fifth stage: turns the results of tasks into Parquet tables in the staging folder.
//!
//! Each row is given its splits, is capped, passes the screens, is labelled, and is written.

mod assertions;
mod context;
mod docstrings;
mod example;
mod group;
mod join;
mod parts;
mod rows;
mod screening;
mod segments;
mod snapshots;
mod written;

use std::path::Path;

use repoquarry_progress::Event;

pub(crate) use self::group::Group;
pub(crate) use self::join::WrittenSegment;
pub(crate) use self::written::Written;
use crate::environment::Environment;
use crate::error::Result;
use crate::plan::Plan;
use crate::split::Splits;
use crate::threads;

/// The tables of the new dataset.
#[derive(Default)]
pub(crate) struct Output {
    pub groups: Vec<(Group, Written)>,
    /// How many of the groups were written now. The dataset's folder already holds the others.
    pub rewritten: usize,
    /// The segments of the assertion tables, if those were written now.
    pub segments: Option<Vec<WrittenSegment>>,
}

pub(crate) fn write(
    environment: &Environment<'_>,
    plan: &Plan,
    splits: &Splits,
    staging: &Path,
) -> Result<Output> {
    let Environment { config, watcher, cache, .. } = environment;
    let (mut groups, mut stale) = (Vec::new(), Vec::new());
    for group in Group::all(&plan.setup.settings) {
        let inputs = group.inputs(plan, splits);
        match group.find_written(environment, &inputs) {
            Ok(written) => groups.push((group, written)),
            Err(_) => stale.push((group, inputs)),
        }
    }
    let tables = Group::Assertions.tables(&plan.setup.settings, splits);
    let joiner = join::Joiner { environment, plan, splits, tables: &tables };
    if groups.iter().any(|(group, _)| *group == Group::Assertions) {
        joiner.note_use();
    }
    let rewritten = stale.len();
    if rewritten > 0 {
        watcher.hear(Event::Stage { name: "write", tasks: rewritten as u64 });
    }
    let fresh = threads::map(config.jobs, stale, |(group, inputs)| {
        let activity = watcher.start(group.name().to_owned());
        let (written, segments) = match group {
            Group::Assertions => {
                joiner.write(staging, &activity).map(|(written, all)| (written, Some(all)))?
            }
            Group::Docstrings => {
                let tables = group.tables(&plan.setup.settings, splits);
                (docstrings::write(plan, splits, &tables, staging, &activity)?, None)
            }
        };
        cache.remember(group.name(), &inputs)?;
        Ok(((group, cache.writer(&inputs)?.finish(written)?.summary), segments))
    })?;
    let (fresh, segments): (Vec<_>, Vec<_>) = fresh.into_iter().unzip();
    groups.extend(fresh);
    Ok(Output { groups, rewritten, segments: segments.into_iter().flatten().next() })
}
