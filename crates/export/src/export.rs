//! The stages of an export.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use rayon::prelude::*;
use repoquarry_dataset::{Suite, sha256_file};
use repoquarry_disk::At;
use repoquarry_progress::{Activity, Callback, Observer, Watcher};
use repoquarry_publish::Replacement;
use repoquarry_tokens::Tokenizer;

use crate::input::{ContextTable, Dataset};
use crate::output::folder::{self, CARD, EXPORT};
use crate::output::{EncodedPart, Encoding, Pair, Stops, card, harness, trl};
use crate::prompt::{Model, Prompt};
use crate::select::{Reason, Sample, filter};
use crate::{Error, Manifest, Result, Settings, Style, SuiteSummary};

/// How many parts each thread encodes before they are written. They wait in memory until then.
const PARTS_PER_THREAD: usize = 8;

/// Exports the dataset in `dataset_dir` to the folder `out`, and returns the export's manifest.
///
/// `tokenizer_path` is a `tokenizer.json`, or a folder with that file or with `vocab.json` and
/// `merges.txt`. An earlier export in `out` is replaced, and other files there are left alone. After
/// an error or a cancellation, `out` is as it was. After a kill, the next export there tidies up.
/// `observer` hears of progress from any thread, and cancels by returning `Break`.
pub fn export(
    dataset_dir: &Path,
    out: &Path,
    tokenizer_path: &Path,
    settings: &Settings,
    observer: Observer<'_, ControlFlow<()>>,
) -> Result<Manifest> {
    export_with_judge(dataset_dir, out, tokenizer_path, settings, None, observer)
}

/// Works like [`export`], and asks `judge` which rows are runnable if the settings call for that.
pub fn export_with_judge(
    dataset_dir: &Path,
    out: &Path,
    tokenizer_path: &Path,
    settings: &Settings,
    judge: Option<&dyn repoquarry_judge::Judge>,
    observer: Observer<'_, ControlFlow<()>>,
) -> Result<Manifest> {
    let watcher: &dyn Watcher = &Callback::new(observer);
    settings.check()?;
    let mut dataset = Dataset::open(dataset_dir, settings.from)?;
    dataset.shows_suffix = settings.style != Style::Completion;
    dataset.hold_out(settings.hold_out, settings.seed)?;
    if settings.since.is_some() && dataset.has_paper_rules {
        let cause = "under the `paper` rules an old assertion comes back as new, so a recent date \
                     does not show that a model cannot have seen it; build with --rules strict";
        return Err(Error::setting("--since", cause));
    }
    let context = (settings.context_tokens > 0)
        .then(|| ContextTable::open(&mut dataset.folder))
        .transpose()?;
    let model = Model::new(Tokenizer::load(tokenizer_path)?, settings)?;
    let suites = Vec::from_iter(dataset.suites());
    let planned = folder::file_names(&suites, &[settings.format]);
    let files = Replacement::open(out, &EXPORT, &planned, watcher)?;

    dataset.read_training(watcher)?;
    let sample = Sample::draw(&dataset, &model, settings, judge, watcher)?;
    dataset.context = context;
    let encoding = Encoding::new(settings, files.staging()).at(out)?;
    let writer = Writer { dataset: &dataset, model, settings, sample, encoding, out };
    let written = writer.write_suites(&suites, watcher);
    dataset.folder.ensure_unchanged()?;
    let mut written = written?;

    let mut manifest = Manifest::new(settings);
    (manifest.urls, manifest.environments) = (dataset.urls(), writer.sample.environments);
    for path in Tokenizer::files(tokenizer_path)? {
        manifest.tokenizer_sha256.push(sha256_file(&path).at(&path)?);
    }
    manifest.dataset_sha256.clone_from(&dataset.folder.digests);
    manifest.commonest_targets.clone_from(&dataset.training.commonest_targets);
    let mut tasks = Vec::new();
    for suite in suites {
        let Tally { summary, stops } = written.remove(&suite).unwrap_or_default();
        if suite != Suite::Train && summary.rows > 0 {
            tasks.push((suite.name(), stops));
        }
        manifest.suites.push(SuiteSummary { name: suite.name().to_owned(), ..summary });
    }
    for (name, text) in harness::files(&tasks, settings) {
        files.stage(&name, &text)?;
    }
    files.stage(trl::FILE, &trl::config(settings))?;
    manifest.files = folder::digests(files.staging(), &planned)?;
    files.stage(CARD, &card(&manifest))?;
    manifest.files.extend(folder::digests(files.staging(), &[CARD.to_owned()])?);
    files.stage(Manifest::FILE, &manifest.to_json())?;
    watcher.ensure_not_cancelled()?;
    files.finish(watcher)?;
    Ok(manifest)
}

/// What was learnt about some rows of a suite while they were written.
#[derive(Default)]
struct Tally {
    summary: SuiteSummary,
    stops: Stops,
}

struct Writer<'a> {
    dataset: &'a Dataset,
    model: Model<'a>,
    settings: &'a Settings,
    sample: Sample,
    encoding: Encoding,
    /// Errors name this folder, because the user does not know the staging folder.
    out: &'a Path,
}

impl Writer<'_> {
    /// Encodes the parts on all threads, and appends them to their suites' files in order.
    fn write_suites(
        &self,
        suites: &[Suite],
        watcher: &dyn Watcher,
    ) -> Result<BTreeMap<Suite, Tally>> {
        let parts = &self.dataset.parts;
        let writing = watcher
            .start_counting("Writing prompts", parts.iter().map(|it| it.section.rows()).sum());
        let mut files = BTreeMap::new();
        for &suite in suites {
            files.insert(suite, self.encoding.create_file(suite.name()).at(self.out)?);
        }
        let mut tallies = BTreeMap::<_, Tally>::new();
        let numbers = Vec::from_iter(0..parts.len());
        for numbers in numbers.chunks(PARTS_PER_THREAD * rayon::current_num_threads()) {
            let encoded =
                numbers.par_iter().with_max_len(1).map(|&it| self.encode_part(it, &writing));
            for (&number, (rows, tally)) in numbers.iter().zip(encoded.collect::<Result<Vec<_>>>()?)
            {
                let suite = parts[number].suite;
                if let Some(file) = files.get_mut(&suite).filter(|_| tally.summary.rows > 0) {
                    file.append(rows).at(self.out)?;
                }
                let total = tallies.entry(suite).or_default();
                total.summary.add(tally.summary);
                total.stops.merge(tally.stops);
            }
        }
        files.into_values().try_for_each(|file| file.finish()).at(self.out)?;
        Ok(tallies)
    }

    fn encode_part(&self, number: usize, writing: &Activity) -> Result<(EncodedPart, Tally)> {
        let part = &self.dataset.parts[number];
        let generation_limit = harness::generation_limit(self.settings);
        let mut encoder = self.encoding.start_part().at(self.out)?;
        let mut prompter = self.model.prompter();
        let definitions = self.dataset.context.as_ref().map(|it| it.definitions_of(&part.section));
        let blocks = definitions.transpose()?.map(|definitions| prompter.blocks(definitions));
        let (mut tally, mut left_out, mut row) = (Tally::default(), BTreeMap::new(), 0);
        self.dataset.for_each_example(part, |example| {
            let divided = prompter.divide(example);
            let completion = divided.completion.as_str();
            let reason = filter(self.settings, part, example, || prompter.count(completion))?
                .or(self.sample.reason_to_leave_out(number, row));
            row += 1;
            let prompt = match reason {
                Some(_) => Prompt::default(),
                None => prompter.prompt(example, &divided, blocks.as_ref()),
            };
            if prompt.text.is_empty() {
                *left_out.entry(reason.unwrap_or(Reason::EmptyPrompt)).or_default() += 1;
                return Ok(());
            }

            tally.summary.rows += 1;
            tally.summary.cut_prompts += u64::from(prompt.is_cut);
            tally.summary.with_context += u64::from(prompt.has_context);
            let prompt = &*prompt.text;
            let slot = divided.slot.map(|it| it.to_string());
            let mut pair = Pair {
                example,
                prompt,
                completion,
                slot,
                target_above: None,
                lead: None,
                language: None,
            };
            if let Some((row, ..)) = example.assertion {
                pair.language = Some(row.language.key());
                let is_hidden =
                    self.settings.style == Style::Completion && row.suffix.flatten().is_some();
                tally.summary.hidden_suffixes += u64::from(is_hidden);
                // `score` needs these, and the prompt may be too short to work them out from.
                pair.target_above = row.language.target_above(row.assertion_type, row.prefix);
                pair.lead = row.language.lead(row.assertion_type, row.prefix);
            }
            if part.suite != Suite::Train {
                let is_long = prompter.count(completion) > generation_limit;
                tally.summary.over_generation_limit += u64::from(is_long);
                tally
                    .stops
                    .allow(divided.slot.map(|it| it.language).unwrap_or_default(), completion);
            }
            Ok(encoder.push(&pair).at(self.out)?)
        })?;
        writing.advance(part.section.rows())?;
        let named = left_out.into_iter().map(|(reason, rows)| (reason.name().to_owned(), rows));
        tally.summary.left_out = named.collect();
        Ok((encoder.finish().at(self.out)?, tally))
    }
}
