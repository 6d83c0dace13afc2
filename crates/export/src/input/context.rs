//! Reads the definitions that the rows of one part have as their context.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use repoquarry_dataset::{DefinitionReader, DefinitionRow, Table};

use super::tables::{Part, Tables};
use crate::progress::{Meter, ignore_progress};
use crate::{Error, Result, Stage};

pub(crate) struct ContextTable {
    path: PathBuf,
    reader: DefinitionReader,
}

impl ContextTable {
    pub(crate) fn open(dir: &Path) -> Result<Self> {
        let cause = "the dataset has no context; build it with --context";
        let path = Table::Definitions.find(dir);
        let path = path.ok_or_else(|| Error::setting("--context-tokens", cause))?;
        Ok(Self { reader: DefinitionReader::open(&path)?, path })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Returns every definition that a row of the part names, by its id.
    pub(crate) fn definitions_of(
        &self,
        tables: &Tables,
        part: &Part,
    ) -> Result<HashMap<String, DefinitionRow>> {
        let mut wanted = BTreeMap::<String, HashSet<String>>::new();
        let unreported = Meter::start(Stage::Writing, 0, &ignore_progress)?;
        tables.for_each_batch(
            part,
            &["repo_id", "context_ids"],
            &unreported,
            |columns, positions| {
                let (repo_id, lists) =
                    (columns.text("repo_id"), columns.batch.text_lists("context_ids"));
                for &at in positions {
                    let no_list = || columns.malformed(at, "there are no context_ids");
                    let wanted = wanted.entry(repo_id.required(at)?.to_owned()).or_default();
                    for id in lists.and_then(|lists| lists.get(at)).ok_or_else(no_list)? {
                        if !wanted.contains(id) {
                            wanted.insert(id.to_owned());
                        }
                    }
                }
                Ok(())
            },
        )?;

        let mut found = HashMap::default();
        for (repo_id, ids) in wanted {
            let keep = |row: DefinitionRow| _ = found.insert(row.definition_id.clone(), row);
            self.reader.for_each(&repo_id, |id| ids.contains(id), keep)?;
            if let Some(id) = ids.iter().filter(|id| !found.contains_key(*id)).min() {
                let cause = format!("it lacks the definition {id:?}, which a row names");
                return Err(Error::malformed(&self.path, cause));
            }
        }
        Ok(found)
    }
}
