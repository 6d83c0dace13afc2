//! The columns of every table.

use std::mem::take;

use arrow_schema::{Field, Schema};
use repoquarry_labels::{Role, RowId};
use repoquarry_smartcap::Difficulty;
use repoquarry_splits::CrossRepoSplit;

use super::column::Column::{
    self, Embedding, Formatted, Integer, LargeText, NullableBoolean, NullableInteger, NullableText,
    Text, TextList,
};
use crate::{CommitRow, DefinitionRow, DocstringRow, Prefix, QnaRow, Table, TableKind};

/// [`QnaRow`], [`CommitRow`], [`DocstringRow`] or [`DefinitionRow`].
pub trait Row: Columns + Send + 'static {}

impl Row for QnaRow {}
impl Row for CommitRow {}
impl Row for DocstringRow {}
impl Row for DefinitionRow {}

/// The columns that a table has only when they are asked for.
#[derive(Clone, Copy, Debug)]
pub struct Extras {
    /// The vectors of commits.
    pub embeddings: bool,
    /// The `context_ids` of assertions.
    pub context: bool,
}

/// The columns of a table as readers see them.
pub(super) fn declared(table: Table, extras: Extras) -> Schema {
    fn fields<R: Row>(table: Table, extras: Extras) -> Option<Vec<Field>> {
        Some(R::columns(table, extras)?.iter().map(Column::declared).collect())
    }
    let kinds_of_row =
        [fields::<QnaRow>, fields::<CommitRow>, fields::<DocstringRow>, fields::<DefinitionRow>];
    Schema::new(kinds_of_row.iter().find_map(|fields| fields(table, extras)).unwrap_or_default())
}

/// The methods of [`Row`]. Other crates cannot name this trait, so they cannot implement `Row`.
pub trait Columns: Sized {
    /// The table's columns, or `None` if it holds another kind of row.
    fn columns(table: Table, extras: Extras) -> Option<Vec<Column<Self>>>;

    /// The row's prefix, if it has one, which may keep a longer text in memory.
    fn shared_prefix(&mut self) -> Option<&mut Prefix> {
        None
    }
}

impl Columns for QnaRow {
    fn columns(table: Table, extras: Extras) -> Option<Vec<Column<Self>>> {
        let mut columns: Vec<Column<Self>> = vec![
            Text("repo_id", |row| &row.repo_id),
            Text("cross_repo_split", |row| row.cross_repo_split.name()),
            Integer("commit_index", |row| row.commit_index),
            Text("commit_sha", |row| &row.commit_sha),
            Text("in_repo_split", |row| row.in_repo_split.name()),
            Text("test_file", |row| &row.test_file),
            Integer("lineno", |row| row.lineno),
            Integer("col_offset", |row| row.col_offset),
            Text("assertion_type", |row| &row.assertion_type),
            Text("test_function", |row| &row.test_function),
            LargeText("prefix", |row| &row.prefix, |row| row.prefix.clone()),
            Text("target", |row| &row.target),
            Text("assertion_event_type", |row| match row.old_target {
                Some(_) => "modified",
                None => "added",
            }),
            NullableText("old_target", |row| row.old_target.as_deref()),
        ];
        let snapshot_columns: [Column<Self>; _] = [
            NullableText("anchor_sha", |row| row.anchor_sha.as_deref()),
            NullableInteger("anchor_index", |row| row.anchor_index),
            NullableText("difficulty", |row| row.difficulty.map(Difficulty::name)),
        ];
        let label_columns: [Column<Self>; _] = [
            NullableText("id", |row| row.id.as_ref().map(RowId::as_str)),
            NullableText("committed_at", |row| row.committed_at.as_deref()),
            NullableText("target_role", |row| row.target_role.map(Role::name)),
            NullableBoolean("trivial", |row| row.trivial),
            NullableBoolean("verbatim", |row| row.verbatim),
            NullableBoolean("copyable", |row| row.copyable),
        ];
        match table.kind() {
            TableKind::Qna => {}
            TableKind::SnapshotQna => columns.extend(snapshot_columns),
            _ => return None,
        }
        columns.extend(label_columns);
        if extras.context {
            columns.push(TextList("context_ids", |row| {
                row.context_ids.as_deref().unwrap_or_default()
            }));
        }
        columns.push(Formatted("slot", |row| row.slot.map(|slot| slot.to_string())));
        columns.push(NullableText("suffix", |row| row.suffix.as_deref()));
        columns.push(Formatted("language", |row| Some(row.language.key())));
        Some(columns)
    }

    fn shared_prefix(&mut self) -> Option<&mut Prefix> {
        Some(&mut self.prefix)
    }
}

impl Columns for CommitRow {
    fn columns(table: Table, Extras { embeddings, .. }: Extras) -> Option<Vec<Column<Self>>> {
        let has_diffs = match table.kind() {
            TableKind::Commits => true,
            TableKind::SnapshotCommits => false,
            _ => return None,
        };
        let diff: Column<Self> = LargeText(
            "production_code_diff",
            |row| &row.production_code_diff,
            |row| take(&mut row.production_code_diff).into(),
        );
        let columns: [(bool, Column<Self>); _] = [
            (true, Text("repo_id", |row| &row.repo_id)),
            (true, Text("cross_repo_split", |row| row.cross_repo_split.name())),
            (true, Integer("commit_index", |row| row.commit_index)),
            (true, Text("commit_sha", |row| &row.commit_sha)),
            (true, Text("commit_timestamp", |row| &row.commit_timestamp)),
            (true, Text("in_repo_split", |row| row.in_repo_split.name())),
            (has_diffs, diff),
            (true, Integer("n_new_assertions", |row| row.n_new_assertions)),
            (true, Integer("n_added_assertions", |row| row.n_added_assertions)),
            (true, Integer("n_modified_assertions", |row| row.n_modified_assertions)),
            (
                embeddings && has_diffs,
                Embedding("diff_embedding", |row| row.diff_embedding.as_deref()),
            ),
            (
                embeddings,
                Embedding("repo_state_embedding", |row| row.repo_state_embedding.as_deref()),
            ),
            (true, NullableText("committed_at", |row| row.committed_at.as_deref())),
        ];
        Some(columns.into_iter().filter_map(|(wanted, column)| wanted.then_some(column)).collect())
    }
}

impl Columns for DocstringRow {
    fn columns(table: Table, _: Extras) -> Option<Vec<Column<Self>>> {
        let mut columns: Vec<Column<Self>> = vec![
            Text("code", |row| &row.code),
            Text("docstring", |row| &row.docstring),
            Text("source", |row| &row.source),
            Text("docstring_indented", |row| &row.docstring_indented),
            NullableText("repo_id", |row| row.repo_id.as_deref()),
            NullableText("commit_sha", |row| row.commit_sha.as_deref()),
            NullableText("path", |row| row.path.as_deref()),
            NullableText("function_name", |row| row.function_name.as_deref()),
            NullableInteger("lineno", |row| row.lineno),
            NullableText("cross_repo_split", |row| row.cross_repo_split.map(CrossRepoSplit::name)),
        ];
        let rejection_columns: [Column<Self>; _] = [
            NullableText("reason", |row| row.reason.as_deref()),
            NullableText("matched", |row| row.matched.as_deref()),
        ];
        match table {
            Table::Docstrings(_) => {}
            Table::RejectedDocstrings => columns.extend(rejection_columns),
            _ => return None,
        }
        Some(columns)
    }
}

impl Columns for DefinitionRow {
    fn columns(table: Table, _: Extras) -> Option<Vec<Column<Self>>> {
        let columns: Vec<Column<Self>> = vec![
            Text("definition_id", |row| &row.definition_id),
            Text("repo_id", |row| &row.repo_id),
            Text("path", |row| &row.path),
            Text("name", |row| &row.name),
            Text("kind", |row| &row.kind),
            Text("text", |row| &row.text),
        ];
        (table == Table::Definitions).then_some(columns)
    }
}
