//! Reads the definitions that the rows of one part have as their context.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::{HashMap, HashSet};
use repoquarry_dataset::{DefinitionReader, DefinitionRow, Section, TableKind};

use super::Checked;
use crate::{Error, Result};

pub(crate) struct ContextTable {
    path: PathBuf,
    reader: DefinitionReader,
}

impl ContextTable {
    pub(crate) fn open(folder: &mut Checked) -> Result<Self> {
        let cause = "the dataset has no context; build it with --context";
        let path = folder.of_kind(TableKind::Definitions)?.pop().map(|file| file.path);
        let path = path.ok_or_else(|| Error::setting("--context-tokens", cause))?;
        Ok(Self { reader: DefinitionReader::open(&path)?, path })
    }

    /// Returns every definition that one of the rows names, by its id.
    pub(crate) fn definitions_of(&self, rows: &Section) -> Result<HashMap<String, DefinitionRow>> {
        if rows.table.declared().column_with_name("context_ids").is_none() {
            return Err(Error::malformed(
                &self.path,
                "the assertions beside it have no context_ids",
            ));
        }
        let mut wanted = BTreeMap::<String, HashSet<String>>::new();
        rows.contexts::<Error>(|repo_id, ids| {
            let wanted = wanted.entry(repo_id.to_owned()).or_default();
            for &id in ids {
                if !wanted.contains(id) {
                    wanted.insert(id.to_owned());
                }
            }
            Ok(())
        })?;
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
