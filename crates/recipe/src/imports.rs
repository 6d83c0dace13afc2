//! Gathers the tables of existing code and docstring rows.

use repoquarry_imports::Columns;

use crate::config::{ImportSource, REPOSITORIES_LABEL};
use crate::error::{Error, Result};
use crate::loaded::LoadedRecipe;
use crate::location;
use crate::options::Options;
use crate::paths::Base;
use crate::text::quote;

/// Returns the imports sorted by label, without repeats. A flag replaces a table with its label.
pub(crate) fn gather(
    options: &Options,
    recipe: &LoadedRecipe,
    here: &Base,
    notes: &mut Vec<String>,
) -> Result<Vec<ImportSource>> {
    let flags = options.imports.iter().map(|text| {
        from_flag(text, here).map_err(|cause| Error::Options(format!("--import: {cause}")))
    });
    let mut imports = flags.collect::<Result<Vec<_>>>()?;
    let flag_count = imports.len();
    for (index, table) in recipe.keys.import.iter().enumerate() {
        let error = |key, cause| recipe.error(&["import", &index.to_string(), key], cause);
        let label = label(&table.source).map_err(|cause| error("source", cause))?;
        let location = location::parse(&table.path, table.revision.as_deref(), &recipe.base())
            .map_err(|cause| error("path", cause))?;
        if imports[..flag_count].iter().any(|import| import.label == label) {
            notes.push(format!("the import {label} on the command line replaces the recipe's"));
        } else {
            imports.push(ImportSource { label, location, columns: table.columns.clone() });
        }
    }
    let key = |import: &ImportSource| {
        (import.label.clone(), import.location.clone(), format!("{:?}", import.columns))
    };
    imports.sort_by_cached_key(key);
    imports.dedup_by(|second, first| {
        let is_repeat = key(first) == key(second);
        if is_repeat {
            notes.push(format!("an import of {} is listed twice, and is read once", first.label));
        }
        is_repeat
    });
    Ok(imports)
}

fn from_flag(text: &str, here: &Base) -> Result<ImportSource, String> {
    let (name, path) = location::split_name(text, here).ok_or_else(|| {
        format!("{} has no label; write SOURCE=PATH, like mine=pairs.parquet", quote(text))
    })?;
    let location = location::parse(path, None, here)?;
    Ok(ImportSource { label: label(name)?, location, columns: Columns::default() })
}

fn label(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("the label is empty; give the value for the `source` column".to_owned()),
        REPOSITORIES_LABEL => Err(format!(
            "`{REPOSITORIES_LABEL}` marks rows from repositories; choose another label"
        )),
        label => Ok(label.to_owned()),
    }
}
