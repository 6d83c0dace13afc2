//! Writes each scored row's metrics as JSON Lines.

use std::fmt::Write;

use rayon::prelude::*;
use repoquarry_progress::Watcher;
use repoquarry_score::Task;

use crate::error::Result;
use crate::execution::Tested;
use crate::marking::Marks;
use crate::output::Output;
use crate::rows::Rows;

const BATCH_ROWS: usize = 1 << 14;

/// The metrics that are 0 or 1 for one sample, and are then written without a fraction.
const FLAGS: [&str; 4] = ["exact_match", "paper_exact_match", "google_style", "arguments_match"];

/// Writes the runs in their order. Each comes with the places of the rows that were scored for it,
/// which are sorted by suite and id, because threads read the rows in no fixed order.
pub(crate) fn write<'a>(
    file: &mut Output<'_>,
    rows: &Rows,
    runs: impl Iterator<Item = (&'a str, &'a Marks, Vec<usize>)>,
    tested: Option<&Tested>,
    watcher: &dyn Watcher,
) -> Result<()> {
    let writing = watcher.start("Writing rows");
    for (number, (run, marks, mut places)) in runs.enumerate() {
        places.par_sort_unstable_by_key(|place| {
            (rows.all[*place].commit.suite, rows.all[*place].id())
        });
        let add_line = |mut text: String, place: &usize| {
            let (scores, quoted) = (marks.get(*place), serde_json::Value::from);
            _ = write!(text, r#"{{"run":{},"id":{}"#, quoted(run), quoted(rows.all[*place].id()));
            for (name, mean) in rows.task.metrics().iter().zip(scores.unwrap_or_default().means()) {
                _ = match FLAGS.contains(name) {
                    true => write!(text, r#","{name}":{mean}"#),
                    false => write!(text, r#","{name}":{}"#, serde_json::Value::from(mean)),
                };
            }
            _ = match tested.and_then(|it| it.rows.get(place)) {
                Some(Ok(all)) => write!(
                    text,
                    r#","passes":{},"not_run":null"#,
                    all[number].unwrap_or_default().means()[0]
                ),
                Some(Err(reason)) => {
                    write!(text, r#","passes":null,"not_run":"{}""#, reason.name())
                }
                None => Ok(()),
            };
            match scores.map(|it| it.count()) {
                None => text + ",\"missing\":true}\n",
                Some(1) => text + "}\n",
                Some(count) => text + &format!(",\"samples\":{count}}}\n"),
            }
        };
        for batch in places.chunks(BATCH_ROWS) {
            let texts: Vec<_> = batch.par_iter().fold(String::new, add_line).collect();
            texts.iter().try_for_each(|text| file.write(text.as_bytes()))?;
            writing.advance(batch.len() as u64)?;
        }
    }
    Ok(())
}

/// Whether a file that starts with this text is one that [`write()`] made.
pub(crate) fn is_earlier_one(start: &str) -> bool {
    let first = serde_json::from_str::<serde_json::Value>(start.lines().next().unwrap_or_default());
    let Some(line) = first.as_ref().ok().and_then(|it| it.as_object()) else { return false };
    [Task::Assertions, Task::Docstrings].iter().any(|task| {
        let keys = [&["run", "id"], task.metrics()].concat();
        let is_ours = |key: &String| {
            keys.contains(&&**key) || ["missing", "samples", "passes", "not_run"].contains(&&**key)
        };
        line.len() >= keys.len() && line.keys().all(is_ours)
    })
}
