//! Writes each scored row's metrics as JSON Lines.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use rayon::prelude::*;
use repoquarry_disk::At;
use repoquarry_progress::Watcher;
use repoquarry_score::Scores;
use serde::Serialize;

use crate::error::Result;
use crate::marking::Marks;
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
    path: &Path,
    rows: &Rows,
    runs: impl Iterator<Item = (&'a str, &'a Marks, Vec<usize>)>,
    watcher: &dyn Watcher,
) -> Result<()> {
    // The lines are gathered elsewhere first, so that a cancellation leaves an earlier file whole.
    let mut file = tempfile::tempfile().at(path)?;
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
            texts.iter().try_for_each(|text| file.write_all(text)).at(path)?;
            writing.advance(batch.len() as u64)?;
        }
    }
    file.rewind().at(path)?;
    Ok(io::copy(&mut file, &mut File::create(path).at(path)?).map(drop).at(path)?)
}

/// Whether `path` starts as the files that [`write`] makes do.
pub(crate) fn is_earlier_one(path: &Path) -> bool {
    let mut start = [0; 7];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == *b"{\"run\":"
}
