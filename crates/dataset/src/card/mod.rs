//! The dataset's `README.md`, which Hugging Face reads as its card.

mod front_matter;
mod markdown;
mod rebuilding;
mod sections;

use crate::{FileEntry, Manifest, Table};

/// The text of a dataset's `README.md`. With it, `datasets.load_dataset` reads the folder.
pub fn card(manifest: &Manifest) -> String {
    let blocks = [
        vec![front_matter::front_matter(manifest)],
        sections::introduction(manifest),
        sections::failures(manifest),
        sections::tables(manifest),
        sections::suites(manifest),
        sections::labels(manifest),
        sections::funnel(manifest),
        sections::credentials(manifest),
        sections::sources(manifest),
        rebuilding::rebuilding(manifest),
        sections::credit(),
    ];
    blocks.concat().join("\n\n") + "\n"
}

/// One split of one config.
struct Split<'a> {
    config: String,
    table: Table,
    file: &'a FileEntry,
}

/// The splits that have rows, since one empty split stops its whole config from loading.
fn splits(manifest: &Manifest) -> Vec<Split<'_>> {
    let published = Table::all().filter(|&table| table != Table::RejectedDocstrings);
    let split = |table: Table| {
        let file = entry(manifest, table).filter(|file| file.rows > 0)?;
        Some(Split { config: table.folder().replace('/', "_"), table, file })
    };
    published.filter_map(split).collect()
}

fn entry(manifest: &Manifest, table: Table) -> Option<&FileEntry> {
    let path = table.path();
    manifest.files.iter().find(|file| file.path == path)
}
