//! Writes each scored row's metrics as JSON Lines.

use rayon::prelude::*;
use repoquarry_progress::Watcher;
use repoquarry_score::Scores;
use serde::Serialize;

use crate::error::Result;
use crate::marking::Marks;
use crate::output::Output;
use crate::rows::Rows;

const BATCH_ROWS: usize = 1 << 14;

#[derive(Serialize)]
struct Line<'a> {
    run: &'a str,
    id: &'a str,
    exact_match: u8,
    paper_exact_match: u8,
    edit_similarity: f64,
    bleu: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    missing: bool,
}

/// Writes the runs in their order. Each comes with the places of the rows that were scored for it,
/// which are sorted by suite and id, because threads read the rows in no fixed order.
pub(crate) fn write<'a>(
    file: &mut Output<'_>,
    rows: &Rows,
    runs: impl Iterator<Item = (&'a str, &'a Marks, Vec<usize>)>,
    watcher: &dyn Watcher,
) -> Result<()> {
    let writing = watcher.start("Writing rows");
    for (run, marks, mut places) in runs {
        places.par_sort_unstable_by_key(|place| {
            (rows.all[*place].commit.suite, rows.all[*place].id())
        });
        let add_line = |mut text: Vec<u8>, place: &usize| {
            let scores = marks.get(*place);
            let Scores { exact_match, paper_exact_match, edit_similarity, bleu, .. } =
                scores.unwrap_or_default();
            let line = Line {
                run,
                id: rows.all[*place].id(),
                exact_match: exact_match.into(),
                paper_exact_match: paper_exact_match.into(),
                edit_similarity,
                bleu,
                missing: scores.is_none(),
            };
            serde_json::to_writer(&mut text, &line)
                .expect("a line is plain data, written to memory");
            text.push(b'\n');
            text
        };
        for batch in places.chunks(BATCH_ROWS) {
            let texts: Vec<_> = batch.par_iter().fold(Vec::new, add_line).collect();
            texts.iter().try_for_each(|text| file.write(text))?;
            writing.advance(batch.len() as u64)?;
        }
    }
    Ok(())
}

/// Whether a file that starts with this text is one that [`write()`] made.
pub(crate) fn is_earlier_one(start: &str) -> bool {
    let first = serde_json::from_str::<serde_json::Value>(start.lines().next().unwrap_or_default());
    let keys = ["run", "id", "exact_match", "paper_exact_match", "edit_similarity", "bleu"];
    first.is_ok_and(|line| {
        let is_ours = |key: &String| keys.contains(&&**key) || key == "missing";
        line.as_object().is_some_and(|it| it.len() >= keys.len() && it.keys().all(is_ours))
    })
}
