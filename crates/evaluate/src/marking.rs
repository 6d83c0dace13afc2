//! Scores each prediction of one run against its row.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use repoquarry_progress::Watcher;
use repoquarry_records::Position;
use repoquarry_score::{DocstringScores, Miss, Mode, Samples, Scores, Slot, Task, exact_match};
use repoquarry_text::{escape_line, number, start_of};

use crate::error::{Error, Result};
use crate::execution::{Attempt, attempt};
use crate::predictions::{Part, Prediction, Variant};
use crate::remarks::{Remark, Remarks};
use crate::rows::{Row, Rows};

const KEPT_BYTES: usize = 300;

/// The scores of one run, by the places of their rows.
#[derive(Default)]
pub(crate) struct Marks {
    scores: Vec<Samples>,
    /// The part of the run, the position in it and the variant of each row's first record.
    origins: Vec<(u32, Position, Variant)>,
    /// The variants of the later ones.
    variants: HashSet<(usize, Variant)>,
    /// The start of the predictions that a page may show: of a row's first right sample, or else its first.
    pub texts: HashMap<usize, String>,
    pub remarks: Remarks,
    /// If the tests are to be run, each row's samples.
    pub attempts: HashMap<usize, Vec<Attempt>>,
}

/// What the samples of one record are worth.
#[derive(Default)]
struct Mark {
    row: usize,
    scores: Samples,
    first_match: Option<usize>,
    attempts: Vec<Attempt>,
    remarks: Remarks,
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
            let given_before = marks.given();
            part.for_each_batch(&mut |batch| {
                let found = mark_all(batch, rows, watcher)?;
                let others_match =
                    marks.given() > given_before || found.iter().any(Option::is_some);
                marks.scores.resize(rows.all.len(), Samples::default());
                marks.origins.resize(rows.all.len(), (0, Position::Row(0), Variant::Only));
                for (prediction, mark) in batch.iter().zip(found) {
                    let mark =
                        mark.ok_or_else(|| unknown_id(part, prediction, rows, others_match))?;
                    let before = marks.scores[mark.row];
                    let is_best =
                        before.count() == 0 || before.matches() == 0 && mark.first_match.is_some();
                    if is_best
                        && keeps_text(prediction.id.trim())
                        && let Some(text) = prediction.texts().nth(mark.first_match.unwrap_or(0))
                    {
                        marks.texts.insert(mark.row, start_of(&text, KEPT_BYTES));
                    }
                    marks.add(parts, index, prediction, &mark)?;
                }
                Ok(scoring.reach(marks.given(), 0)?)
            })?;
        }
        if marks.given() == 0 {
            let path = parts.first().and_then(Part::path);
            let place = path.map_or(format!("run {name:?}"), |path| path.display().to_string());
            let (cause, remedy) = match marks.remarks.of(Remark::FailedRequest) {
                0 => (
                    "there are no predictions",
                    "give a run at least one `id` with its `prediction`",
                ),
                _ => ("every request failed", "read their errors in the file, and send them again"),
            };
            return Err(Error::predictions(place, cause, remedy));
        }
        (marks.origins, marks.variants) = Default::default();
        Ok(marks)
    }

    pub(crate) fn get(&self, row: usize) -> Option<Samples> {
        self.scores.get(row).copied().filter(|it| it.count() > 0)
    }

    fn given(&self) -> u64 {
        self.remarks.of(Remark::Given)
    }

    fn add(
        &mut self,
        parts: &[Part<'_>],
        part: usize,
        prediction: &Prediction<'_>,
        mark: &Mark,
    ) -> Result<()> {
        let (place, variant) = (|| parts[part].place(prediction.position), prediction.variant);
        let (scores, (first_part, position, first)) =
            (&mut self.scores[mark.row], self.origins[mark.row]);
        if scores.count() == 0 {
            self.origins[mark.row] = (part as u32, prediction.position, variant);
        } else if mark.scores.count() > 0 {
            let is_new = first != variant && self.variants.insert((mark.row, variant));
            match (first, variant) {
                (Variant::Sample(_), Variant::Sample(_)) if is_new => {}
                (Variant::Filter(_), Variant::Filter(_)) if is_new => return Ok(()),
                _ => {
                    let (id, first) = (
                        prediction.id.trim().to_owned(),
                        parts[first_part as usize].place(position),
                    );
                    return Err(Error::RepeatedId { place: place(), id, first });
                }
            }
        }
        *scores += mark.scores;
        if scores.count() > Samples::MOST {
            let cause = format!("the row has more than {} samples", number(Samples::MOST.into()));
            return Err(Error::predictions(place(), cause, "give fewer"));
        }
        self.remarks.add(mark.remarks);
        if !mark.attempts.is_empty() {
            self.attempts.entry(mark.row).or_default().extend_from_slice(&mark.attempts);
        }
        Ok(())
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
                *slot = rows.find(prediction.id.trim()).map(|place| mark(prediction, place, rows));
            },
        );
        if marks.iter().all(Option::is_some) || !rows.read_another_suite(watcher)? {
            return Ok(marks);
        }
    }
}

fn mark(prediction: &Prediction<'_>, place: usize, rows: &Rows) -> Mark {
    let (row, mut mark) = (&rows.all[place], Mark { row: place, ..Mark::default() });
    let slot = prediction.slot.map_or(row.slot, |own| Slot { mode: own.mode, ..row.slot });
    for (number, text) in prediction.texts().enumerate() {
        let scores = match rows.task {
            Task::Docstrings => DocstringScores::of(&text, row.target(), row.hint()).into(),
            _ => mark_assertion(slot, &text, row, &mut mark),
        };
        mark.remarks.count(Remark::Given, true);
        mark.remarks.count(Remark::Empty, text.trim_start().is_empty());
        mark.first_match = mark.first_match.or((scores.matches() > 0).then_some(number));
        mark.scores += scores;
    }
    mark.remarks.count(Remark::FailedRequest, mark.scores.count() == 0);
    mark.remarks.count_input(prediction.input);
    mark
}

fn mark_assertion(slot: Slot, text: &str, row: &Row, mark: &mut Mark) -> Samples {
    let (target, remarks) = (row.target(), &mut mark.remarks);
    let (scores, reading) = Scores::with_reading(slot, text, target);
    mark.attempts.extend(row.site.is_some().then(|| attempt(&reading, scores.exact_match, target)));
    remarks.count(Remark::Matches, scores.exact_match);
    remarks.count(Remark::Reply, reading.is_reply);
    remarks.count(Remark::ReplyWithoutAnswer, reading.is_reply && !reading.has_answer);
    if scores.exact_match {
        return scores.into();
    }
    let other = slot.with_moved(if slot.mode == Mode::BracketMoved { "" } else { "(" });
    remarks.count(Remark::OffByABracket, !reading.is_reply && exact_match(other, text, target));
    Samples::from(scores).with_miss(Miss::of(&reading, target))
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
