//! Scores each prediction of one run against its row.

use foldhash::HashMap;
use rayon::prelude::*;
use repoquarry_progress::Watcher;
use repoquarry_records::Position;
use repoquarry_score::{Scores, exact_match};
use repoquarry_text::{escape_line, number, start_of};

use crate::error::{Error, Result};
use crate::predictions::{Part, Prediction};
use crate::rows::{Row, Rows};

const KEPT_BYTES: usize = 300;

/// The scores of one run, by the places of their rows.
#[derive(Default)]
pub(crate) struct Marks {
    scores: Vec<Option<Scores>>,
    /// The part of the run and the position in it that each score came from.
    origins: Vec<(usize, Position)>,
    /// The start of the predictions that a page may show, by the places of their rows.
    pub texts: HashMap<usize, String>,
    given: usize,
    matches: u64,
    empty: u64,
    off_by_a_bracket: u64,
}

/// What one prediction is worth.
struct Mark {
    row: usize,
    scores: Scores,
    is_empty: bool,
    /// Whether it would match as the continuation of a prefix instead of a prompt, or the reverse.
    is_off_by_a_bracket: bool,
}

impl Marks {
    pub(crate) fn of(
        name: &str,
        parts: &[Part<'_>],
        rows: &mut Rows,
        keeps_text: &dyn Fn(&str) -> bool,
        watcher: &dyn Watcher,
    ) -> Result<Self> {
        let mut marks = Self::default();
        let scoring = watcher.start(format!("Scoring {}", escape_line(name)));
        for (index, part) in parts.iter().enumerate() {
            let given_before = marks.given;
            part.for_each_batch(&mut |batch| {
                let found = mark_all(batch, rows, watcher)?;
                let others_match = marks.given > given_before || found.iter().any(Option::is_some);
                marks.scores.resize(rows.all.len(), None);
                marks.origins.resize(rows.all.len(), (0, Position::Row(0)));
                for (prediction, mark) in batch.iter().zip(found) {
                    let mark =
                        mark.ok_or_else(|| unknown_id(part, prediction, rows, others_match))?;
                    if keeps_text(prediction.id.trim()) {
                        marks.texts.insert(mark.row, start_of(&prediction.text(), KEPT_BYTES));
                    }
                    marks.add(parts, index, prediction, mark)?;
                }
                Ok(scoring.reach(marks.given as u64, 0)?)
            })?;
        }
        if marks.given == 0 {
            let path = parts.first().and_then(Part::path);
            let place = path.map_or(format!("run {name:?}"), |path| path.display().to_string());
            let remedy = "give a run at least one `id` with its `prediction`";
            return Err(Error::predictions(place, "there are no predictions", remedy));
        }
        marks.origins = Vec::new();
        Ok(marks)
    }

    pub(crate) fn get(&self, row: usize) -> Option<Scores> {
        *self.scores.get(row)?
    }

    fn add(
        &mut self,
        parts: &[Part<'_>],
        part: usize,
        prediction: &Prediction<'_>,
        mark: Mark,
    ) -> Result<()> {
        if self.scores[mark.row].replace(mark.scores).is_some() {
            let (id, (first_part, first_position)) = (prediction.id.trim(), self.origins[mark.row]);
            return Err(Error::RepeatedId {
                place: parts[part].place(prediction.position),
                id: id.to_owned(),
                first: parts[first_part].place(first_position),
            });
        }
        self.origins[mark.row] = (part, prediction.position);
        self.given += 1;
        self.matches += u64::from(mark.scores.exact_match);
        self.empty += u64::from(mark.is_empty);
        self.off_by_a_bracket += u64::from(mark.is_off_by_a_bracket);
        Ok(())
    }

    /// What the run's scores alone would hide.
    pub(crate) fn notes(&self, name: &str) -> impl Iterator<Item = String> {
        let empty = (self.empty > 0).then(|| {
            let (empty, given) = (number(self.empty), number(self.given as u64));
            format!(
                "Empty or null predictions count as wrong, and {name} has {empty} among {given}."
            )
        });
        // A wrong tuple can look like this too, so a few are no sign of anything.
        let brackets = (self.off_by_a_bracket > 2 + self.matches / 50).then(|| {
            format!(
                "{} predictions of {name} are wrong only in their first bracket. An export may move that \
                 bracket from the prompt to the completion, so score against the dataset or export \
                 that the model's input came from.",
                number(self.off_by_a_bracket)
            )
        });
        empty.into_iter().chain(brackets)
    }
}

/// The mark of each prediction, or nothing for one whose id no suite has.
fn mark_all(
    batch: &[Prediction<'_>],
    rows: &mut Rows,
    watcher: &dyn Watcher,
) -> Result<Vec<Option<Mark>>> {
    let mut marks = Vec::from_iter(batch.iter().map(|_| None));
    loop {
        marks.par_iter_mut().zip(batch).filter(|(mark, _)| mark.is_none()).for_each(
            |(slot, prediction)| {
                *slot = rows
                    .find(prediction.id.trim())
                    .map(|place| mark(prediction, place, &rows.all[place]));
            },
        );
        if marks.iter().all(Option::is_some) || !rows.read_another_suite(watcher)? {
            return Ok(marks);
        }
    }
}

fn mark(prediction: &Prediction<'_>, place: usize, row: &Row) -> Mark {
    let (slot, text) = (prediction.slot.unwrap_or(row.slot), &*prediction.text());
    let scores = Scores::of(slot, text, row.target());
    let is_moved = slot == slot.with_moved("(");
    let is_off_by_a_bracket = !scores.exact_match
        && exact_match(slot.with_moved(if is_moved { "" } else { "(" }), text, row.target());
    Mark { row: place, scores, is_empty: text.trim_start().is_empty(), is_off_by_a_bracket }
}

fn unknown_id(
    part: &Part<'_>,
    prediction: &Prediction<'_>,
    rows: &Rows,
    others_match: bool,
) -> Error {
    let id = prediction.id.trim();
    Error::UnknownId {
        place: part.place(prediction.position),
        id: id.chars().take(60).collect(),
        folder: rows.folder.clone(),
        others_match,
        example: rows.all.iter().map(Row::id).min().map(str::to_owned),
    }
}
