//! Loads a benchmark's table into the screen that keeps its texts out of the training data.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use repoquarry_dataset::Resource;
use repoquarry_languages::AnyLanguage;
use repoquarry_recipe::BenchmarkSource;
use repoquarry_records::{Record, Records, Wanted};
use repoquarry_screen::Benchmark;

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
        let mut screen =
            Benchmark::new(&source.name, AnyLanguage::default().conventions(), source.match_tokens);
        let mut described = repoquarry_dataset::Benchmark::default();
        let columns = Vec::from_iter(source.columns.iter().map(String::as_str));
        let mut unseen = BTreeSet::from_iter(columns.iter().copied());
        for file in files {
            for block in Records::open(file, Wanted::AllWith(&columns))? {
                for record in block?.records() {
                    let record = record?;
                    described.items += 1;
                    unseen.retain(|column| record.text(column).is_none());
                    let id = ID_COLUMNS.iter().find_map(|column| record.text(column));
                    let id = id.filter(|id| id.len() <= MAX_ID_BYTES);
                    let id = id.map_or_else(|| described.items.to_string(), String::from);
                    let texts = texts(&record, &columns);
                    described.items_too_short +=
                        u64::from(!screen.add(&id, texts.iter().map(|it| &**it)));
                    if screen.size() > Benchmark::MAX_SIZE {
                        return Err(
                            "it is over the limit of 20 million tokens; name fewer `columns`"
                                .into(),
                        );
                    }
                }
            }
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

fn texts<'a>(record: &Record<'a>, columns: &[&str]) -> Vec<Cow<'a, str>> {
    match columns {
        [] => record.cells.iter().filter_map(|(_, cell)| cell.text()).collect(),
        _ => columns.iter().filter_map(|column| record.text(column)).collect(),
    }
}
