//! Reads a run's predictions in batches, from any of the forms that it may have.

mod folder;
mod json_lines;
mod json_object;
mod table;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use repoquarry_score::Slot;

use crate::error::{Place, Result};
use crate::run::{Run, Source};

/// A batch ends once it has this many bytes or predictions.
const BATCH_BYTES: usize = 4 << 20;
const BATCH_ROWS: usize = 1 << 14;

pub(crate) struct Prediction<'a> {
    /// Its line, or else its row, from 1.
    pub number: u64,
    pub id: Cow<'a, str>,
    pub text: Text<'a>,
    /// The slot of the prompt that it continues, where the file tells.
    pub slot: Option<Slot>,
}

/// What a model wrote. It is empty for a null.
pub(crate) enum Text<'a> {
    Plain(Cow<'a, str>),
    /// A JSON string with escapes. Decoding each only while it is scored saves a batch of copies.
    Escaped(&'a str),
}

impl Text<'_> {
    pub(crate) fn decoded(&self) -> Cow<'_, str> {
        match self {
            Self::Plain(text) => Cow::Borrowed(text),
            Self::Escaped(string) => json_object::unescaped(string).into(),
        }
    }

    fn into_owned(self) -> Text<'static> {
        Text::Plain(self.decoded().into_owned().into())
    }
}

type Visit<'v> = &'v mut dyn FnMut(&[Prediction<'_>]) -> Result<()>;

/// One file of a run, or its pairs.
pub(crate) enum Part<'a> {
    JsonLines(PathBuf),
    Table(PathBuf),
    Memory(&'a str, &'a [(String, String)]),
}

impl<'a> Part<'a> {
    /// The parts of a run. `notes` gets a sentence for each file that is passed over.
    pub(crate) fn all_of(run: &'a Run, notes: &mut Vec<String>) -> Result<Vec<Self>> {
        let of_file = |file: PathBuf| match table::is_table(&file) {
            true => Self::Table(file),
            false => Self::JsonLines(file),
        };
        Ok(match &run.source {
            Source::Memory(pairs) => vec![Self::Memory(&run.name, pairs)],
            Source::Path(path) => folder::files(path, notes)?.into_iter().map(of_file).collect(),
        })
    }

    pub(crate) fn path(&self) -> Option<&PathBuf> {
        match self {
            Self::JsonLines(path) | Self::Table(path) => Some(path),
            Self::Memory(..) => None,
        }
    }

    pub(crate) fn for_each_batch(&self, visit: Visit<'_>) -> Result<()> {
        match self {
            Self::JsonLines(path) => json_lines::for_each_batch(path, visit),
            Self::Table(path) => table::for_each_batch(path, visit),
            Self::Memory(_, pairs) => {
                let mut predictions = (1..).zip(*pairs).map(|(number, (id, text))| Prediction {
                    number,
                    id: id.into(),
                    text: Text::Plain(text.into()),
                    slot: None,
                });
                (0..pairs.len().div_ceil(BATCH_ROWS))
                    .try_for_each(|_| visit(&Vec::from_iter(predictions.by_ref().take(BATCH_ROWS))))
            }
        }
    }

    /// Where the prediction with this number and id is. `earlier` ones in this part have that id too.
    pub(crate) fn place(&self, number: u64, id: &str, earlier: usize) -> Place {
        match self {
            Self::JsonLines(path) => Place::Line(path.clone(), number),
            Self::Table(path) => table::place(path, number, id, earlier),
            Self::Memory(name, _) => Place::Pair((*name).to_owned(), number),
        }
    }
}

/// Whether a file's name ends with one of these, in any case.
fn has_ending(path: &Path, endings: &[&str]) -> bool {
    let name = path.as_os_str().to_string_lossy().to_ascii_lowercase();
    endings.iter().any(|ending| name.ends_with(ending))
}
