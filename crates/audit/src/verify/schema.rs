//! Checks the columns of each table. The list here is separate from the writer's on purpose, so
//! that a mistake in the writer is found too.

use repoquarry_dataset::{Suite, Table, TableFile, TableKind, TableReader};

use super::findings::{Findings, Rule};

const TEXT: &str = "string";
const LARGE_TEXT: &str = "large_string";
const INTEGER: &str = "int32";
const BOOLEAN: &str = "bool";
const VECTOR: &str = "list<halffloat>";

/// Which tables must have a column.
#[derive(Clone, Copy, PartialEq)]
enum Required {
    Always,
    /// The Code2LoRA scripts do not always write it.
    WithManifest,
    Never,
}

fn columns(table: Table) -> Vec<(&'static str, &'static str, Required)> {
    let mut columns = Vec::new();
    let mut add = |need, kind, names: &[&'static str]| {
        columns.extend(names.iter().map(|&name| (name, kind, need)));
    };
    if table == Table::Definitions {
        add(Required::Always, TEXT, &["definition_id", "repo_id", "path", "name", "kind", "text"]);
    } else if matches!(table, Table::Docstrings(_) | Table::RejectedDocstrings) {
        add(Required::Always, TEXT, &["code", "docstring", "source"]);
        add(Required::WithManifest, TEXT, &["docstring_indented", "repo_id", "commit_sha", "path"]);
        add(Required::WithManifest, TEXT, &["function_name", "cross_repo_split"]);
        add(Required::WithManifest, INTEGER, &["lineno"]);
    } else {
        add(
            Required::Always,
            TEXT,
            &["repo_id", "cross_repo_split", "commit_sha", "in_repo_split"],
        );
        add(Required::Always, INTEGER, &["commit_index"]);
        add(Required::Never, TEXT, &["committed_at"]);
    }
    if table.kind().has_assertions() {
        let at_anchor = table == Table::of(TableKind::SnapshotQna, Suite::Train);
        add(Required::Always, TEXT, &["test_file", "assertion_type", "test_function", "target"]);
        add(Required::Always, LARGE_TEXT, &["prefix"]);
        add(Required::WithManifest, TEXT, &["assertion_event_type", "old_target"]);
        // Release 0.1 and the Code2LoRA scripts wrote no labels.
        add(Required::Never, TEXT, &["id", "target_role", "slot", "suffix", "language"]);
        add(Required::Never, BOOLEAN, &["trivial", "verbatim", "copyable"]);
        let position = if at_anchor { Required::WithManifest } else { Required::Always };
        add(position, INTEGER, &["lineno", "col_offset"]);
        if at_anchor {
            add(Required::Always, TEXT, &["anchor_sha", "difficulty"]);
            add(Required::Always, INTEGER, &["anchor_index"]);
        }
    }
    if table.kind().has_commits() {
        add(Required::Always, TEXT, &["commit_timestamp"]);
        add(Required::Always, INTEGER, &["n_new_assertions"]);
        add(Required::WithManifest, INTEGER, &["n_added_assertions", "n_modified_assertions"]);
        add(Required::Never, VECTOR, &["diff_embedding", "repo_state_embedding"]);
    }
    match table.kind() {
        TableKind::Commits => add(Required::Always, LARGE_TEXT, &["production_code_diff"]),
        TableKind::RejectedDocstrings => add(Required::Always, TEXT, &["reason"]),
        _ => {}
    }
    columns
}

/// Whether the type that pyarrow prints as `found` will do. Without a manifest, any width does.
fn fits(found: &str, wanted: &str, exactly: bool) -> bool {
    let is_list_of = |item| found.contains("list<") && found.contains(item);
    let values = found.strip_prefix("dictionary<values=").unwrap_or(found);
    match wanted {
        VECTOR if exactly => is_list_of(": halffloat"),
        _ if exactly => found == wanted,
        // pyarrow gives this type to a column with no values. Reading the rows reports the nulls.
        _ if found == "null" => true,
        VECTOR => [": halffloat", ": float", ": double"].into_iter().any(is_list_of),
        BOOLEAN => found == BOOLEAN,
        INTEGER => values.trim_start_matches('u').starts_with("int") && !values.contains('('),
        _ => values.trim_start_matches("large_").starts_with("string"),
    }
}

/// Checks the columns, and returns whether the table's rows can be read. Extra columns are allowed.
pub(super) fn check(
    file: &TableFile,
    reader: &TableReader,
    has_manifest: bool,
    findings: &mut Findings,
) -> bool {
    let (name, present) = (&file.name, reader.columns());
    let mut is_readable = true;
    for (column, wanted, need) in columns(file.table) {
        let found = present.iter().find(|(name, _)| name == column).map(|(_, found)| found);
        let holds = |exactly: bool| match found {
            Some(found) => fits(found, wanted, exactly),
            None => need == Required::Never || need == Required::WithManifest && !exactly,
        };
        is_readable &= holds(false);
        findings.require(Rule::Schema, holds(has_manifest), || match found {
            Some(found) => format!("{name}: {column} is {found}, not {wanted}"),
            None => format!("{name} has no column {column}"),
        });
    }
    is_readable
}
