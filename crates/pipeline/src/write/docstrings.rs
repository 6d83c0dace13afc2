//! Finds duplicates across all sources, and writes the pairs that are left.

use std::collections::BTreeMap;
use std::path::Path;

use repoquarry_dataset::{DocstringRow, Funnel, Table, TableKind, TableWriter};
use repoquarry_filters::{Deduplicator, Reason};
use repoquarry_progress::Watcher;
use repoquarry_recipe::REPOSITORIES_LABEL;

use super::written::{Written, count};
use super::{example, screening};
use crate::error::Result;
use crate::plan::Plan;
use crate::setup::Setup;
use crate::source::Source;
use crate::split::Splits;
use crate::tasks::{Candidate, Docstrings, Import};

/// How many rows of one source were dropped for each reason. Those that were kept have no reason.
type Tally = BTreeMap<Option<&'static str>, u64>;

pub(super) fn write(
    plan: &Plan,
    splits: &Splits,
    tables: &[Table],
    folder: &Path,
    watcher: &dyn Watcher,
) -> Result<Written> {
    let (settings, screens) = (&plan.setup.settings, plan.screens());
    let create = |table| TableWriter::create(folder, table, false);
    let of_splits = tables.iter().filter(|table| table.kind() == TableKind::Docstrings);
    let mut kept: BTreeMap<_, _> = of_splits
        .map(|&table| create(table).map(|writer| (table, writer)))
        .collect::<Result<_, _>>()?;
    let rejected = tables.iter().find(|&&table| table == Table::RejectedDocstrings);
    let mut rejected = rejected.map(|&table| create(table)).transpose()?;
    // An import may spell a repository's id in another case, as GitHub allows.
    let lower_case =
        Splits::from_iter(splits.iter().map(|(id, &split)| (id.to_lowercase(), split)));
    let mut deduplicator = Deduplicator::new(&settings.docstrings);
    let mut written = Written::default();
    let mut tallies: Vec<(&str, Tally)> = Vec::new();
    // A rejected duplicate names the row that it repeats, so this holds where each row came from.
    let mut places: Vec<Box<str>> = Vec::new();

    for (done, planned) in plan.sources.iter().enumerate() {
        watcher.report("sources", done as u64, plan.sources.len() as u64);
        let (label, result) = match &planned.source {
            Source::Repository(_) => (REPOSITORIES_LABEL, planned.result(&Docstrings)),
            Source::Import(file) => (file.label.as_str(), planned.result(&Import)),
        };
        if tallies.last().is_none_or(|(last, _)| *last != label) {
            tallies.push((label, BTreeMap::new()));
        }
        let (Some(result), Some((_, tally))) = (result, tallies.last_mut()) else { continue };
        for (index, candidate) in result.records::<Candidate>()?.enumerate() {
            watcher.ensure_not_cancelled()?;
            let mut candidate = candidate?;
            let mut row = row_without_text(&mut candidate, label, &planned.source);
            let split_of =
                |id: &String| splits.get(id).or_else(|| lower_case.get(&id.to_lowercase()));
            row.cross_repo_split = row.repo_id.as_ref().and_then(split_of).copied();
            let admitted = deduplicator.admit(candidate.verdict, places.len() as u64);
            if settings.keep_rejected {
                places.push(place(&row, &planned.source, index).into());
            }
            let reason;
            match admitted {
                Ok(pair) => {
                    (row.code, row.docstring) = (pair.code, pair.docstring);
                    row.docstring_indented = pair.docstring_indented;
                    reason = screening::pair(&screens, &mut row, &mut written);
                }
                Err(rejection) => {
                    reason = Some(rejection.reason.name());
                    let matched = rejection.matched.and_then(|row| places.get(row as usize));
                    row.matched = matched.map(|place| place.to_string());
                }
            }
            *tally.entry(reason).or_default() += 1;
            if reason.is_none() {
                if let Source::Repository(repository) = &planned.source {
                    count(&mut written.rows, &repository.id, 1);
                }
                if let Some(split) = row.cross_repo_split {
                    count(&mut written.docstring_splits, split.name(), 1);
                }
                written.example = written.example.or_else(|| example::of_pair(&row));
                let table = Table::Docstrings(row.cross_repo_split.unwrap_or_default());
                kept.get_mut(&table).expect("each split that is in use has a table").push(row)?;
            } else if let (Some(mut original), Some(rejected)) = (candidate.original, &mut rejected)
            {
                screens.mask(&mut original.0);
                screens.mask(&mut original.1);
                row.docstring_indented = repoquarry_filters::cleandoc(&original.1);
                ((row.code, row.docstring), row.reason) = (original, reason.map(str::to_owned));
                rejected.push(row)?;
            }
        }
    }
    let funnels = tallies.iter().map(|(label, tally)| funnel(label, tally, &plan.setup));
    let files = kept.into_values().chain(rejected).map(TableWriter::finish);
    Ok(Written { files: files.collect::<Result<_, _>>()?, funnels: funnels.collect(), ..written })
}

fn row_without_text(candidate: &mut Candidate, label: &str, source: &Source) -> DocstringRow {
    let mut row = DocstringRow::default();
    (row.repo_id, row.commit_sha) = match source {
        Source::Repository(repository) => (Some(repository.id.clone()), repository.commit.clone()),
        Source::Import(_) => (candidate.repo_id.take(), candidate.commit_sha.take()),
    };
    (row.source, row.path) = (label.to_owned(), candidate.path.take());
    (row.function_name, row.lineno) = (candidate.function_name.take(), candidate.lineno);
    row
}

/// Says where a row came from, as `repo_id:path:line`, or as `label:file:row` for an import.
fn place(row: &DocstringRow, source: &Source, index: usize) -> String {
    match (source, &row.path, row.lineno) {
        (Source::Repository(repository), Some(path), Some(line)) => {
            format!("{}:{path}:{line}", repository.id)
        }
        _ => format!("{}:{}", source.name(), index + 1),
    }
}

/// Lists every step of the filter that is on, and then each screen that dropped a row.
fn funnel(label: &str, tally: &Tally, setup: &Setup) -> Funnel {
    let settings = &setup.settings.docstrings;
    let is_on = |reason: Reason| match reason {
        Reason::TestFile => settings.drop_tests,
        Reason::Stub => settings.drop_stubs,
        Reason::NearDuplicate => settings.drop_near_duplicates,
        _ => true,
    };
    let rows = |reason| tally.get(&reason).copied().unwrap_or(0);
    let steps = Reason::ALL.iter().filter(|&&reason| is_on(reason)).map(|reason| reason.name());
    let is_screen = |name: &&str| Reason::ALL.iter().all(|step| step.name() != *name);
    let steps = steps.chain(tally.keys().flatten().copied().filter(is_screen));
    let mut funnel = Funnel::default();
    (funnel.source, funnel.found, funnel.kept) =
        (label.to_owned(), tally.values().sum(), rows(None));
    funnel.dropped = steps.map(|reason| (reason.to_owned(), rows(Some(reason)))).collect();
    let has_not_run = |reason: &&Reason| match reason {
        Reason::OtherLanguage => label == REPOSITORIES_LABEL,
        Reason::NotEnglish => !settings.english_only,
        Reason::Markup => !settings.drop_markup,
        Reason::TooFewTokens | Reason::TooManyTokens => setup.tokenizer.is_none(),
        _ => false,
    };
    funnel.not_run = Reason::ALL.iter().filter(has_not_run).map(Reason::to_string).collect();
    funnel
}
