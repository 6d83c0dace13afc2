//! Loads a benchmark's table into the screen that keeps its texts out of the training data.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use repoquarry_dataset::Resource;
use repoquarry_imports::{Record, read_records};
use repoquarry_recipe::BenchmarkSource;
use repoquarry_screen::Benchmark;

/// This many windows of tokens take about 600 MB.
const MAX_WINDOWS: usize = 20_000_000;
/// The columns that name an item, best first. Without one, an item goes by its row's number.
const ID_COLUMNS: [&str; 5] = ["task_id", "id", "instance_id", "question_id", "problem_id"];
const MAX_ID_BYTES: usize = 200;

pub(crate) struct LoadedBenchmark {
    pub screen: Arc<Benchmark>,
    /// What the manifest says about it, before any row has matched.
    pub described: repoquarry_dataset::Benchmark,
}

type Fault = Box<dyn std::error::Error>;

impl LoadedBenchmark {
    /// An error holds the cause and its remedy.
    pub(crate) fn load<'a>(
        source: &BenchmarkSource,
        files: impl Iterator<Item = &'a Path>,
        resource: Resource,
    ) -> Result<Self, Fault> {
        let mut screen = Benchmark::new(&source.name, source.match_tokens);
        let mut described = repoquarry_dataset::Benchmark::default();
        let columns = Vec::from_iter(source.columns.iter().map(String::as_str));
        let mut unseen = BTreeSet::from_iter(columns.iter().copied());
        for file in files {
            read_records(file, &columns, |record| -> Result<(), Fault> {
                described.items += 1;
                unseen.retain(|column| record.get(column).is_none());
                let id = ID_COLUMNS.iter().find_map(|column| record.get(column));
                let id = id.filter(|id| id.len() <= MAX_ID_BYTES);
                let id = id.map_or_else(|| described.items.to_string(), str::to_owned);
                described.items_too_short += u64::from(!screen.add(&id, texts(&record, &columns)));
                if screen.size() > MAX_WINDOWS {
                    return Err(
                        "it is over the limit of 20 million tokens; name fewer `columns`".into()
                    );
                }
                Ok(())
            })?;
        }
        if let Some(column) = unseen.first() {
            return Err(format!("no row has text in a column {column:?}; check `columns`").into());
        }
        if screen.size() == 0 {
            let tokens = source.match_tokens;
            return Err(format!("it has no text of {tokens} varied tokens, so nothing could match; check its path and `columns`").into());
        }
        (described.name, described.files) = (source.name.clone(), resource);
        described.columns.clone_from(&source.columns);
        described.match_tokens = source.match_tokens as u64;
        Ok(Self { screen: screen.into(), described })
    }
}

fn texts<'a>(record: &'a Record, columns: &[&str]) -> Vec<&'a str> {
    match columns {
        [] => record.cells.iter().map(|(_, text)| text.as_str()).collect(),
        _ => columns.iter().filter_map(|column| record.get(column)).collect(),
    }
}
