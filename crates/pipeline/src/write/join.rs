//! Makes the assertion tables: encodes the segments that the cache lacks, and joins their parts.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use repoquarry_dataset::{Extras, Suite, Table, TableKind, join_parts};
use repoquarry_progress::Activity;
use serde::{Deserialize, Serialize};

use super::assertions::Writer;
use super::group::Group;
use super::parts::StoredPart;
use super::segments::{Member, segments};
use super::written::Written;
use crate::cache::{Entry, Inputs};
use crate::environment::Environment;
use crate::error::Result;
use crate::plan::Plan;
use crate::split::Splits;
use crate::tasks::Mine;
use crate::{files, threads};

/// Each segment has about ten files and encoder threads open.
const MAX_SEGMENTS_AT_ONCE: usize = 16;

/// A segment's result in the cache. Its one record is the `Tally` of its rows, for the report.
pub(crate) type WrittenSegment = Entry<SegmentSummary>;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SegmentSummary {
    counts: Written,
    parts: Vec<StoredPart>,
}

pub(super) struct Joiner<'a> {
    pub environment: &'a Environment<'a>,
    pub plan: &'a Plan,
    pub splits: &'a Splits,
    pub tables: &'a [Table],
}

impl Joiner<'_> {
    pub(super) fn write(
        &self,
        folder: &Path,
        activity: &Activity<'_>,
    ) -> Result<(Written, Vec<WrittenSegment>)> {
        let Environment { config, cache, watcher, .. } = self.environment;
        let segments = self.all_segments(activity)?;
        let mut written = Written::default();
        let is_built = |suite: &&Suite| self.tables.contains(&Table::of(TableKind::Qna, **suite));
        written.suites =
            Suite::ALL.iter().filter(is_built).map(|it| (it.name().into(), 0)).collect();
        segments.iter().for_each(|segment| written.absorb(&segment.summary.counts));

        let parts = segments.iter().flat_map(|segment| &segment.summary.parts);
        let parts = Vec::from_iter(parts.map(|stored| (stored.file.path(cache), stored)));
        written.files = threads::map(config.jobs, self.tables, |&table| {
            watcher.ensure_not_cancelled()?;
            let name = table.path();
            let own = parts.iter().filter(|(_, stored)| stored.table == name);
            let mut own = own.map(|(path, stored)| (path.as_path(), &stored.part));
            Ok(join_parts(folder, table, self.extras(), &mut own)?)
        })?;
        Ok((written, segments))
    }

    fn all_segments(&self, activity: &Activity<'_>) -> Result<Vec<WrittenSegment>> {
        let mut segments = Vec::from_iter(segments(self.plan, self.splits).into_iter().enumerate());
        let (total, done) = (self.splits.len() as u64, AtomicU64::new(0));
        // The largest start first, so that the stage does not end with one giant running alone.
        let rows = |member: &Member<'_>| Some(member.planned.result(&Mine)?.summary.assertions);
        segments.sort_by_key(|(_, members)| Reverse(members.iter().filter_map(rows).sum::<u64>()));
        activity.reach(0, total)?;
        let threads = self.environment.config.jobs.min(MAX_SEGMENTS_AT_ONCE);
        let mut written = threads::map(threads, segments, |(position, members)| {
            let segment = self.segment(&members)?;
            let more = members.len() as u64;
            activity.reach(done.fetch_add(more, Ordering::Relaxed) + more, total)?;
            Ok((position, segment))
        })?;
        written.sort_by_key(|(position, _)| *position);
        Ok(written.into_iter().map(|(_, segment)| segment).collect())
    }

    /// Marks the segments of tables that are up to date as used, because an update will need them.
    pub(super) fn note_use(&self) {
        let cache = &self.environment.cache;
        for members in segments(self.plan, self.splits) {
            let segment = cache.get::<SegmentSummary>(&self.tables_and_inputs(&members).1);
            let parts = segment.iter().flat_map(|segment| &segment.summary.parts);
            parts.for_each(|part| files::note_use(&part.file.path(cache)));
        }
    }

    /// The tables that a segment can give rows to, and everything that can change those rows.
    fn tables_and_inputs(&self, members: &[Member<'_>]) -> (Vec<Table>, Inputs) {
        let splits = Splits::from_iter(members.iter().map(|it| (it.id.to_owned(), it.split)));
        let gets_rows = |table: &Table| {
            table.repository_split().is_none_or(|split| splits.values().any(|&it| it == split))
        };
        let tables = Vec::from_iter(self.tables.iter().copied().filter(gets_rows));
        let sources = Vec::from_iter(members.iter().map(|member| member.planned));
        let inputs = Group::Assertions.inputs_of(self.plan, &sources, &tables, &splits);
        (tables, inputs.with("task", "segment"))
    }

    /// Takes a segment from the cache, or encodes it.
    fn segment(&self, members: &[Member<'_>]) -> Result<WrittenSegment> {
        let Environment { cache, watcher, .. } = self.environment;
        watcher.ensure_not_cancelled()?;
        let (tables, inputs) = self.tables_and_inputs(members);
        let is_whole =
            |it: &WrittenSegment| it.summary.parts.iter().all(|part| part.file.is_sound(cache));
        if let Some(cached) = cache.get(&inputs).filter(is_whole) {
            return Ok(cached);
        }
        let mut writer = Writer::new(self.plan, &tables, self.extras(), cache, *watcher)?;
        members.iter().try_for_each(|member| writer.repository(member))?;
        let (counts, parts, tally) = writer.finish(cache, &inputs)?;
        let mut entry = cache.writer(&inputs)?;
        entry.push(&tally)?;
        entry.finish(SegmentSummary { counts, parts })
    }

    fn extras(&self) -> Extras {
        let setup = &self.plan.setup;
        Extras { embeddings: setup.model.is_some(), context: setup.settings.context }
    }
}
