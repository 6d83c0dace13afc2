//! Reads the rows of the docstring table.

use repoquarry_labels::RowId;

use super::Example;
use super::tables::{Part, Tables};
use crate::Result;
use crate::progress::Meter;

const COLUMNS: [&str; 6] =
    ["code", "docstring", "docstring_indented", "source", "repo_id", "commit_sha"];

pub(super) fn for_each(
    tables: &Tables,
    part: &Part,
    meter: &Meter,
    mut visit: impl FnMut(&Example) -> Result<()>,
) -> Result<()> {
    tables.for_each_batch(part, &COLUMNS, meter, |columns, positions| {
        let [code, flat, indented, source, repo_id, commit_sha] =
            COLUMNS.map(|name| columns.text(name));
        for &at in positions {
            let code = code.required(at)?;
            // A table that another program wrote may have only the flat docstring.
            let docstring = indented.optional(at).map_or_else(|| flat.required(at), Ok)?;
            // Without a line break, the code's last word would run into the docstring's first.
            let line_break = if code.ends_with('\n') { "" } else { "\n" };
            visit(&Example {
                id: RowId::of(&[code, docstring]).as_str(),
                repo_id: repo_id.optional(at),
                commit_sha: commit_sha.optional(at),
                prefix: &[code, line_break].concat(),
                target: docstring,
                assertion: None,
                source: source.optional(at),
            })?;
        }
        Ok(())
    })
}
