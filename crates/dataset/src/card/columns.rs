//! The card's section on what each column holds.

use super::markdown::table;
use super::splits;
use crate::{Manifest, Table, TableKind};

/// The names of one or more columns, and what they hold.
type Meanings = &'static [(&'static str, &'static str)];

#[rustfmt::skip]
const ASSERTIONS: Meanings = &[
    ("prefix", "The test file up to the target"),
    ("target", "The text to write: the last operand of an `assert`, or an argument of a call with its `)`"),
    ("id", "The row's name in files of predictions. It is the same under any seed or cap"),
    ("repo_id commit_sha commit_index", "The repository, the commit, and its place from 0 among the commits that gave rows"),
    ("cross_repo_split in_repo_split", "The split of the repository, and of the commit in it. Together they give the suite"),
    ("test_file test_function lineno col_offset", "Where the assertion stands"),
    ("assertion_type", "`assert`, or the name of the call"),
    ("assertion_event_type old_target", "Whether it was `added` or `modified`, and the target that it had before"),
    ("committed_at", "The commit's committer date, in UTC"),
    ("target_role", "What the target is: an `expected` value, an `exception`, a `container`, a whole `condition`, or the `actual` value where the operands are swapped"),
    ("trivial", "Whether the target is too short to learn from"),
    ("verbatim", "Whether `prefix + target` is how the file starts"),
    ("copyable", "Whether the completed line already stands earlier in the prefix"),
    ("slot", "The place in the assertion that the target fills, which tells `score` where a prediction ends"),
    ("language", "The language of the test"),
    ("suffix", "The code that is checked, where it stands after the target, as in `with pytest.raises(E):`"),
];
#[rustfmt::skip]
const SNAPSHOTS: Meanings = &[
    ("anchor_sha anchor_index", "In snapshots, the last training commit, whose state the model sees"),
    ("difficulty", "In snapshots, the kind of expression that the target is"),
];
const CONTEXT_IDS: Meanings =
    &[("context_ids", "The definitions that the test uses, most useful first")];
#[rustfmt::skip]
const COMMITS: Meanings = &[
    ("production_code_diff", "What changed outside the tests since the last commit that gave rows. Snapshots lack it"),
    ("n_new_assertions n_added_assertions n_modified_assertions", "The commit's rows before the cap"),
    ("commit_timestamp", "The author date. The other columns are those of its assertions"),
];
const EMBEDDINGS: Meanings =
    &[("diff_embedding repo_state_embedding", "Vectors of the diff and of the repository's code")];
#[rustfmt::skip]
const DEFINITIONS: Meanings = &[
    ("definition_id", "What `context_ids` refers to"),
    ("repo_id path name kind", "Where it is defined, and whether it is a function, a class or the like"),
    ("text", "The source's own lines, with `...` for what is left out"),
];
#[rustfmt::skip]
const DOCSTRINGS: Meanings = &[
    ("code", "The function, without comments and docstrings"),
    ("docstring docstring_indented", "Its docstring with no line indented, and as it was indented"),
    ("source", "`github-repos`, or the label of an import"),
    ("repo_id commit_sha path function_name lineno", "Where it is from, when that is known"),
    ("cross_repo_split", "The split of its repository, if that has one"),
];

pub(super) fn columns(manifest: &Manifest) -> Vec<String> {
    let splits = splits(manifest);
    let has = |is_wanted: fn(TableKind) -> bool| splits.iter().any(|it| is_wanted(it.table.kind()));
    let only_if = |is_there: bool, meanings: Meanings| if is_there { meanings } else { &[] };
    let assertions = [
        ASSERTIONS,
        only_if(has(TableKind::is_snapshot), SNAPSHOTS),
        only_if(manifest.file(Table::Definitions).is_some(), CONTEXT_IDS),
    ];
    let commits = [COMMITS, only_if(manifest.embedding_model.is_some(), EMBEDDINGS)];
    let groups = [
        ("Assertions", has(TableKind::has_assertions), assertions.concat()),
        ("Commits", has(TableKind::has_commits), commits.concat()),
        ("Context", has(|kind| kind == TableKind::Definitions), DEFINITIONS.to_vec()),
        ("Docstrings", has(|kind| kind == TableKind::Docstrings), DOCSTRINGS.to_vec()),
    ];
    let tables = groups.into_iter().filter(|group| group.1).filter_map(|(title, _, meanings)| {
        let row = |(names, meaning): (&str, &str)| {
            [format!("`{}`", names.replace(' ', "`, `")), meaning.to_owned()]
        };
        table(&[title, "Holds"], meanings.into_iter().map(row))
    });
    let tables = Vec::from_iter(tables);
    if tables.is_empty() { tables } else { [vec!["## Columns".to_owned()], tables].concat() }
}
