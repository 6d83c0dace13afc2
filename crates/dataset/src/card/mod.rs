//! The dataset's `README.md`, which Hugging Face reads as its card.

mod columns;
mod counts;
mod front_matter;
mod licenses;
mod limitations;
mod markdown;
mod rebuilding;
mod sources;
mod usage;

use crate::{FileEntry, Manifest, Suite, Table, TableKind};

/// The text of a dataset's `README.md`. With it, `datasets.load_dataset` reads the folder.
pub fn card(manifest: &Manifest) -> String {
    // Each section is a list of Markdown blocks, which is empty when there is nothing to say.
    let sections = [
        vec![front_matter::front_matter(manifest)],
        usage::introduction(manifest),
        counts::failures(manifest),
        usage::example(manifest),
        usage::loading(manifest),
        counts::suites(manifest),
        counts::tables(manifest),
        columns::columns(manifest),
        counts::funnel(manifest),
        counts::benchmarks(manifest),
        counts::credentials(manifest),
        limitations::limitations(manifest),
        sources::sources(manifest),
        rebuilding::rebuilding(manifest),
        sources::credit(),
    ];
    sections.concat().join("\n\n") + "\n"
}

/// One split of one config.
struct Split<'a> {
    config: String,
    table: Table,
    file: &'a FileEntry,
}

/// The suites that have rows, each with the split that holds it. They are those of `qna` or, without
/// that, of the snapshots or the docstrings.
fn suites(manifest: &Manifest) -> Vec<(Suite, Split<'_>)> {
    let of_kind = |kind| {
        let with_rows = Suite::ALL.into_iter().filter(|suite| match kind {
            TableKind::Qna => manifest.suites.get(suite.name()).is_some_and(|&rows| rows > 0),
            TableKind::Docstrings => !matches!(suite, Suite::IrVal | Suite::IrTest),
            _ => true,
        });
        let split =
            |suite| splits(manifest).into_iter().find(|it| it.table == Table::of(kind, suite));
        Vec::from_iter(with_rows.filter_map(|suite| Some((suite, split(suite)?))))
    };
    let kinds = [TableKind::Qna, TableKind::SnapshotQna, TableKind::Docstrings];
    kinds.into_iter().map(of_kind).find(|suites| !suites.is_empty()).unwrap_or_default()
}

/// The splits that have rows, since one empty split stops its whole config from loading.
fn splits(manifest: &Manifest) -> Vec<Split<'_>> {
    let published = Table::all().filter(|&table| table != Table::RejectedDocstrings);
    let split = |table: Table| {
        let file = manifest.file(table).filter(|file| file.rows > 0)?;
        Some(Split { config: table.kind().folder().replace('/', "_"), table, file })
    };
    published.filter_map(split).collect()
}
