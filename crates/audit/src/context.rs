//! Looks up the definitions that assertions have as their context.

use std::collections::{BTreeMap, HashMap, HashSet};

use repoquarry_dataset::{DefinitionReader, DefinitionRow, Table, TableFile};

use crate::lengths::Lengths;
use crate::sample::Sample;
use crate::stats::ContextStats;
use crate::{Error, Result};

pub(crate) struct Definitions {
    reader: DefinitionReader,
    /// Rows come one repository after another, so only the latest repository is held.
    latest: Option<(String, Sizes)>,
}

/// What is known about the definitions of one repository.
#[derive(Default)]
pub(crate) struct Sizes {
    /// The length of each definition's text, by its id.
    pub(crate) bytes: HashMap<String, usize>,
    /// The ids that stand in the table more than once.
    pub(crate) repeated: Vec<String>,
}

impl Definitions {
    /// Returns `None` if the dataset was built without context.
    pub(crate) fn among(files: &[TableFile]) -> Result<Option<Self>> {
        let file = files.iter().find(|file| file.table == Table::Definitions);
        let reader = file.map(|file| DefinitionReader::open(&file.path)).transpose()?;
        Ok(reader.map(|reader| Self { reader, latest: None }))
    }

    pub(crate) fn sizes(&mut self, repo_id: &str) -> Result<&mut Sizes> {
        let latest = match self.latest.take() {
            Some(latest) if latest.0 == repo_id => latest,
            _ => (repo_id.to_owned(), self.read_sizes(repo_id)?),
        };
        Ok(&mut self.latest.insert(latest).1)
    }

    fn read_sizes(&self, repo_id: &str) -> Result<Sizes> {
        let mut sizes = Sizes::default();
        self.reader.for_each(
            repo_id,
            |_| true,
            |row| {
                if sizes.bytes.insert(row.definition_id.clone(), row.text.len()).is_some() {
                    sizes.repeated.push(row.definition_id);
                }
            },
        )?;
        Ok(sizes)
    }

    /// Replaces each sample's definitions, which have only their ids so far, with the whole rows.
    pub(crate) fn complete(&self, samples: &mut [Sample]) -> Result<()> {
        let mut wanted = BTreeMap::<&str, HashSet<&str>>::new();
        for definition in samples.iter().flat_map(|sample| &sample.context) {
            wanted.entry(&definition.repo_id).or_default().insert(&definition.definition_id);
        }
        let mut found = HashMap::new();
        for (repo_id, ids) in wanted {
            let keep = |row: DefinitionRow| {
                found.insert(row.definition_id.clone(), row);
            };
            self.reader.for_each(repo_id, |id| ids.contains(id), keep)?;
        }
        for definition in samples.iter_mut().flat_map(|sample| &mut sample.context) {
            found.get(&definition.definition_id).inspect(|row| definition.clone_from(row));
        }
        Ok(())
    }
}

/// Measures the context of the rows that have any.
pub(crate) struct ContextMeter {
    table: Definitions,
    rows: u64,
    definitions: Lengths,
    bytes: Lengths,
}

impl ContextMeter {
    pub(crate) fn new(table: Definitions) -> Self {
        Self { table, rows: 0, definitions: Lengths::default(), bytes: Lengths::default() }
    }

    pub(crate) fn read(&mut self, assertions: &TableFile) -> Result<()> {
        assertions.rows()?.contexts::<Error>(|repo_id, ids| {
            let sizes = &self.table.sizes(repo_id)?.bytes;
            self.rows += 1;
            self.definitions.add(ids.len() as u64);
            self.bytes.add(ids.iter().filter_map(|&id| sizes.get(id)).sum::<usize>() as u64);
            Ok(())
        })
    }

    /// Gives the samples their definitions, and returns the figures.
    pub(crate) fn finish(self, samples: &mut [Sample]) -> Result<ContextStats> {
        self.table.complete(samples)?;
        let (definitions, bytes) = (self.definitions.quantiles(), self.bytes.quantiles());
        Ok(ContextStats { rows: self.rows, definitions, bytes })
    }
}
