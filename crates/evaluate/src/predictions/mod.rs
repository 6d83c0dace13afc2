//! Reads a run's predictions in batches, from any of the forms that it may have.

mod folder;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use repoquarry_records::{Cell, Position, Record, Records, Wanted};
use repoquarry_score::Slot;

use crate::error::{Error, Result};
use crate::run::{Run, Source};

const COLUMNS: [&str; 2] = ["id", "prediction"];
const COLUMNS_REMEDY: &str = "give each row an `id` and a `prediction`, both text";
const BATCH_ROWS: usize = 1 << 14;

pub(crate) struct Prediction<'a> {
    pub position: Position,
    pub id: Cow<'a, str>,
    /// Decoding it only while it is scored saves a batch of copies.
    text: Cell<'a>,
    /// The slot of the prompt that it continues, where the file tells.
    pub slot: Option<Slot>,
}

impl<'a> Prediction<'a> {
    /// What the model wrote. It is empty for a null.
    pub(crate) fn text(&self) -> Cow<'a, str> {
        self.text.text().unwrap_or_default()
    }

    /// Takes an `id` with its `prediction`, or a sample of lm-evaluation-harness.
    fn of(path: &Path, record: &Record<'a>) -> Result<Self> {
        let position = record.position;
        let refuse = |cause: &str, remedy| {
            repoquarry_records::Error::malformed(path, position, cause, remedy)
        };
        let (mut id, mut text, mut slot) =
            (record.get("id").cloned(), record.get("prediction").cloned(), None);
        // `resps` is what the model wrote before the task's filters, and `doc` is the prompt's row.
        if text.is_none()
            && let Some(responses) = record.get("resps").or(record.get("filtered_resps"))
        {
            let field = |name| record.get("doc")?.field(name);
            let remedy = "run the tasks in an export's lm_eval folder";
            id = Some(field("id").ok_or_else(|| refuse("the sample's `doc` has no `id`", remedy))?);
            text = first(responses.clone()).and_then(first);
            slot = field("slot").and_then(|slot| slot.text()?.parse().ok());
        }
        let checked = |cell: Option<Cell<'a>>, name| match cell {
            None => Err(refuse(&format!("the line has no `{name}`"), COLUMNS_REMEDY)),
            Some(cell) if cell.is_nested() || matches!(cell, Cell::Flag(_)) => {
                Err(refuse(&format!("`{name}` is not a string"), COLUMNS_REMEDY))
            }
            Some(cell) => Ok(cell),
        };
        let id = checked(id, "id")?.text().unwrap_or_default();
        Ok(Self { position, id, text: checked(text, "prediction")?, slot })
    }
}

/// The first item of a list, or the value itself if it is no list.
fn first(value: Cell<'_>) -> Option<Cell<'_>> {
    value.items().map_or(Some(value), |items| items.into_iter().next())
}

/// One file of a run, or its pairs.
pub(crate) enum Part<'a> {
    File(PathBuf),
    Memory(&'a str, &'a [(String, String)]),
}

impl<'a> Part<'a> {
    /// The parts of a run. `notes` gets a sentence for each file that is passed over.
    pub(crate) fn all_of(run: &'a Run, notes: &mut Vec<String>) -> Result<Vec<Self>> {
        Ok(match &run.source {
            Source::Memory(pairs) => vec![Self::Memory(&run.name, pairs)],
            Source::Path(path) => folder::files(path, notes)?.into_iter().map(Self::File).collect(),
        })
    }

    pub(crate) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::File(path) => Some(path),
            Self::Memory(..) => None,
        }
    }

    pub(crate) fn for_each_batch(
        &self,
        visit: &mut dyn FnMut(&[Prediction<'_>]) -> Result<()>,
    ) -> Result<()> {
        let path = match self {
            Self::File(path) => path,
            Self::Memory(_, pairs) => {
                let mut predictions = (1..).zip(*pairs).map(|(number, (id, text))| Prediction {
                    position: Position::Row(number),
                    id: id.into(),
                    text: Cell::Text(text),
                    slot: None,
                });
                return (0..pairs.len().div_ceil(BATCH_ROWS)).try_for_each(|_| {
                    visit(&Vec::from_iter(predictions.by_ref().take(BATCH_ROWS)))
                });
            }
        };
        let blocks = Records::open(path, Wanted::Only(&COLUMNS))?;
        if let Some((header, missing)) =
            blocks.columns().zip(COLUMNS.iter().find(|it| !blocks.has(it)))
        {
            let found = Vec::from_iter(header.iter().take(40).map(|it| format!("{:.60}", it.0)));
            let cause = format!("no column is named {missing:?} among {found:?}");
            return Err(Error::predictions(path.display(), cause, COLUMNS_REMEDY));
        }
        for block in blocks {
            let block = block?;
            let parse = |at| Prediction::of(path, &block.record(at)?);
            // The first error is reported, whichever thread found it.
            let parsed: Vec<_> = (0..block.len()).into_par_iter().map(parse).collect();
            visit(&parsed.into_iter().collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }

    /// Names a place in it, for a message.
    pub(crate) fn place(&self, position: Position) -> String {
        match (self, position) {
            (Self::File(path), _) => format!("{}, {position}", path.display()),
            (Self::Memory(name, _), Position::Row(at) | Position::Line(at)) => {
                format!("run {name:?}, prediction {at}")
            }
        }
    }
}
