//! Reads a run's predictions in batches, from any of the forms that it may have.

mod folder;
mod forms;

use std::path::PathBuf;

use rayon::prelude::*;
use repoquarry_records::{Cell, Position, Records, Wanted};

pub(crate) use self::folder::prompt_limit;
use self::forms::COLUMNS_REMEDY;
pub(crate) use self::forms::{Input, Prediction, Variant};
use crate::error::{Error, Result};
use crate::run::{Run, Source};

/// The first two are required.
const COLUMNS: [&str; 3] = ["id", "prediction", "sample"];
const BATCH_ROWS: usize = 1 << 14;

/// One file of a run, or its pairs.
pub(crate) enum Part<'a> {
    File(PathBuf),
    Memory(&'a str, &'a [(String, Vec<String>)]),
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
                let mut predictions = (1..).zip(*pairs).map(|(number, (id, texts))| {
                    Prediction::new(
                        Position::Row(number),
                        id.into(),
                        texts.iter().map(|it| Cell::Text(it)).collect(),
                    )
                });
                return (0..pairs.len().div_ceil(BATCH_ROWS)).try_for_each(|_| {
                    visit(&Vec::from_iter(predictions.by_ref().take(BATCH_ROWS)))
                });
            }
        };
        let blocks = Records::open(path, Wanted::Only(&COLUMNS))?;
        if let Some((header, missing)) =
            blocks.columns().zip(COLUMNS[..2].iter().find(|it| !blocks.has(it)))
        {
            let found = Vec::from_iter(header.iter().take(40).map(|it| format!("{:.60}", it.0)));
            let cause = format!("no column is named {missing:?} among {found:?}");
            return Err(Error::predictions(path.display(), cause, COLUMNS_REMEDY));
        }
        for block in blocks {
            let block = block?;
            let parse = |at| {
                let record = block.record(at)?;
                Ok(Prediction::of(&record).map_err(|(cause, remedy)| {
                    repoquarry_records::Error::malformed(path, record.position, &cause, remedy)
                })?)
            };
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
