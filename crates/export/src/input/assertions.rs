//! Reads the rows of a `qna` table.

use repoquarry_labels::{Assertion, Role};

use super::tables::{Part, Tables};
use crate::Result;
use crate::progress::Meter;

const REQUIRED: [&str; 7] =
    ["repo_id", "commit_sha", "test_file", "assertion_type", "test_function", "prefix", "target"];
const POSITION: [&str; 2] = ["lineno", "col_offset"];
const LABEL_TEXTS: [&str; 3] = ["id", "committed_at", "target_role"];
const LABEL_FLAGS: [&str; 3] = ["trivial", "verbatim", "copyable"];

/// The labels as the table has them. Release 0.1 and the Code2LoRA scripts wrote none.
pub(super) struct StoredLabels<'a> {
    pub(super) id: Option<&'a str>,
    pub(super) committed_at: Option<&'a str>,
    pub(super) target_role: Option<Role>,
    pub(super) trivial: Option<bool>,
    pub(super) verbatim: Option<bool>,
    pub(super) copyable: Option<bool>,
    pub(super) context_ids: Vec<&'a str>,
}

pub(super) fn for_each(
    tables: &Tables,
    part: &Part,
    with_context: bool,
    meter: &Meter,
    mut visit: impl FnMut(&Assertion, &StoredLabels) -> Result<()>,
) -> Result<()> {
    let mut names = [&REQUIRED[..], &POSITION, &LABEL_TEXTS, &LABEL_FLAGS].concat();
    names.extend(with_context.then_some("context_ids"));
    tables.for_each_batch(part, &names, meter, |columns, positions| {
        let required = REQUIRED.map(|name| columns.text(name));
        let position = POSITION.map(|name| columns.batch.integers(name));
        let texts = LABEL_TEXTS.map(|name| columns.text(name));
        let flags = LABEL_FLAGS.map(|name| columns.batch.booleans(name));
        let context = columns.batch.text_lists("context_ids");
        for &at in positions {
            let mut values = [""; REQUIRED.len()];
            for (value, column) in values.iter_mut().zip(&required) {
                *value = column.required(at)?;
            }
            let mut row = Assertion::default();
            [
                row.repo_id,
                row.commit_sha,
                row.test_file,
                row.assertion_type,
                row.test_function,
                row.prefix,
                row.target,
            ] = values;
            let [lineno, col_offset] = position.map(|column| column?.get(at));
            row.position = lineno.zip(col_offset);

            let [id, committed_at, role] = texts.each_ref().map(|column| column.optional(at));
            let [trivial, verbatim, copyable] = flags.map(|column| column?.get(at));
            let target_role = role.and_then(Role::from_name);
            let context_ids = context.and_then(|lists| lists.get(at)).unwrap_or_default();
            visit(
                &row,
                &StoredLabels {
                    id,
                    committed_at,
                    target_role,
                    trivial,
                    verbatim,
                    copyable,
                    context_ids,
                },
            )?;
        }
        Ok(())
    })
}
