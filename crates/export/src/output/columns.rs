//! The columns of an export.

use crate::input::Example;
use crate::{Settings, Source, Style};

/// One row of an export.
pub(crate) struct Pair<'a> {
    pub(crate) example: &'a Example<'a>,
    pub(crate) prompt: &'a str,
    pub(crate) completion: &'a str,
    pub(crate) slot: Option<String>,
    pub(crate) target_above: Option<String>,
    pub(crate) language: Option<String>,
    pub(crate) lead: Option<&'a str>,
}

/// A column's name, and a function that gets its value from a row.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Text(&'static str, for<'a> fn(&'a Pair) -> Option<&'a str>),
    Flag(&'static str, fn(&Pair) -> Option<bool>),
    Number(&'static str, fn(&Pair) -> Option<i64>),
    /// A list of one message, with this role.
    Chat(&'static str, &'static str, for<'a> fn(&'a Pair) -> &'a str),
}

impl Column {
    pub(super) fn name(self) -> &'static str {
        let (Self::Text(name, _)
        | Self::Flag(name, _)
        | Self::Number(name, _)
        | Self::Chat(name, ..)) = self;
        name
    }
}

/// TRL gives its own meaning to columns named `text`, `messages` and `labels`, so none may be.
pub(super) fn columns(settings: &Settings) -> Vec<Column> {
    use Column::{Chat, Flag, Number, Text};

    let mut columns = vec![
        Text("id", |row| Some(row.example.id)),
        Text("prompt", |row| Some(row.prompt)),
        Text("completion", |row| Some(row.completion)),
        Text("repo_id", |row| row.example.repo_id),
        Text("commit_sha", |row| row.example.commit_sha),
    ];
    if settings.style == Style::Chat {
        columns[1] = Chat("prompt", "user", |row| row.prompt);
        columns[2] = Chat("completion", "assistant", |row| row.completion);
    }
    match settings.from {
        Source::Docstrings => columns.extend([
            Text("source", |row| row.example.docstring?.0.source),
            Text("signature", |row| Some(row.example.docstring?.1)),
        ]),
        Source::Qna | Source::Snapshots => columns.extend([
            Text("assertion_type", |row| Some(row.example.assertion?.0.assertion_type)),
            Text("committed_at", |row| row.example.assertion?.0.commit.committed_at),
            Text("target_role", |row| Some(row.example.assertion?.1.target_role.name())),
            Flag("trivial", |row| Some(row.example.assertion?.1.trivial)),
            Flag("verbatim", |row| row.example.assertion?.0.verbatim),
            Flag("copyable", |row| Some(row.example.assertion?.1.copyable)),
            Flag("hard", |row| Some(row.example.assertion?.2)),
            Text("slot", |row| row.slot.as_deref()),
            Text("target_above", |row| row.target_above.as_deref()),
            Text("lead", |row| row.lead),
            Number("commits_since_cut", |row| row.example.commits_since_cut),
            Text("test_file", |row| Some(row.example.assertion?.0.test_file)),
            Number("lineno", |row| Some(row.example.assertion?.0.position?.0)),
            Number("col_offset", |row| Some(row.example.assertion?.0.position?.1)),
            Text("language", |row| row.language.as_deref()),
        ]),
    }
    columns
}
