//! The stages of an export.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use repoquarry_dataset::{Table, sha256_file};
use repoquarry_filters::Tokenizer;
use repoquarry_score::{Slot, target_above};

use crate::input::{ContextTable, Dataset, TRAIN};
use crate::output::{EncodedPart, Encoding, Folder, Pair, Stops, card, harness};
use crate::progress::Meter;
use crate::prompt::{ModelTokenizer, Prompt, Prompter};
use crate::select::{Reason, Sample, filter};
use crate::{Error, Manifest, OnProgress, Result, Settings, Source, Stage, SuiteSummary};

/// How many parts each thread encodes before they are written. They wait in memory until then.
const PARTS_PER_THREAD: usize = 8;

/// Exports the dataset in `dataset_dir` to the folder `out`, and returns the export's manifest.
///
/// `tokenizer_path` is a `tokenizer.json`, or a folder with that file or with `vocab.json` and
/// `merges.txt`. An earlier export in `out` is replaced, and other files there are left alone. After
/// an error or a cancellation, `out` is as it was.
pub fn export(
    dataset_dir: &Path,
    out: &Path,
    tokenizer_path: &Path,
    settings: &Settings,
    on_progress: OnProgress,
) -> Result<Manifest> {
    settings.check()?;
    let mut dataset = Dataset::open(dataset_dir, settings.from)?;
    if settings.since.is_some() && dataset.has_paper_rules {
        let cause = "under the `paper` rules an old assertion comes back as new, so a recent date \
                     does not show that a model cannot have seen it; build with --rules strict";
        return Err(Error::setting("--since", cause));
    }
    let context =
        (settings.context_tokens > 0).then(|| ContextTable::open(dataset_dir)).transpose()?;
    let tokenizer = ModelTokenizer::load(tokenizer_path)?;
    let suites = Vec::from_iter(dataset.tables.suites());
    let folder = Folder::prepare(out, &suites, settings)?;

    dataset.read_training(dataset_dir, on_progress)?;
    let sample = Sample::draw(&dataset, &tokenizer, settings, on_progress)?;
    dataset.context = context;
    let encoding = Encoding::new(settings, folder.staging()).map_err(Error::writing(out))?;
    let writer = Writer { dataset: &dataset, tokenizer, settings, sample, encoding, out };
    let mut written = writer.write_suites(&suites, on_progress)?;

    let mut manifest = Manifest::new(settings);
    for path in Tokenizer::files(tokenizer_path)? {
        manifest.tokenizer_sha256.push(sha256_file(&path).map_err(Error::reading(&path))?);
    }
    manifest.dataset_sha256 = dataset.tables.digests()?;
    if let Some(path) = dataset.context.as_ref().map(ContextTable::path) {
        let digest = sha256_file(path).map_err(Error::reading(path))?;
        manifest.dataset_sha256.insert(Table::Definitions.path(), digest);
    }
    manifest.commonest_targets.clone_from(&dataset.training.commonest_targets);
    let mut tasks = Vec::new();
    for suite in suites {
        let Tally { summary, stops } = written.remove(suite).unwrap_or_default();
        if suite != TRAIN && summary.rows > 0 && settings.from != Source::Docstrings {
            tasks.push((suite, stops));
        }
        manifest.suites.push(SuiteSummary { name: suite.to_owned(), ..summary });
    }
    for (name, text) in harness::files(&tasks, settings) {
        folder.write(&name, &text)?;
    }
    manifest.files = folder.digests()?;
    let card = card(&manifest);
    manifest.files.extend([folder.write(Folder::CARD, &card)?]);
    folder.write(Manifest::FILE, &manifest.to_json())?;
    folder.publish()?;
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
    tokenizer: ModelTokenizer,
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
        suites: &[&'static str],
        on_progress: OnProgress,
    ) -> Result<BTreeMap<&'static str, Tally>> {
        let (parts, failed) = (&self.dataset.tables.parts, Error::writing(self.out));
        let total = parts.iter().map(|part| part.rows).sum();
        let meter = Meter::start(Stage::Writing, total, on_progress)?;
        let mut files = BTreeMap::new();
        for &suite in suites {
            files.insert(suite, self.encoding.create_file(suite).map_err(failed)?);
        }
        let mut tallies = BTreeMap::<_, Tally>::new();
        let numbers = Vec::from_iter(0..parts.len());
        for numbers in numbers.chunks(PARTS_PER_THREAD * rayon::current_num_threads()) {
            let encoded =
                numbers.par_iter().with_max_len(1).map(|&it| self.encode_part(it, &meter));
            for (&number, (rows, tally)) in numbers.iter().zip(encoded.collect::<Result<Vec<_>>>()?)
            {
                let suite = parts[number].suite;
                if let Some(file) = files.get_mut(suite).filter(|_| tally.summary.rows > 0) {
                    file.append(rows).map_err(failed)?;
                }
                let total = tallies.entry(suite).or_default();
                total.summary.add(tally.summary);
                total.stops.merge(tally.stops);
            }
        }
        files.into_values().try_for_each(|file| file.finish()).map_err(failed)?;
        Ok(tallies)
    }

    fn encode_part(&self, number: usize, meter: &Meter) -> Result<(EncodedPart, Tally)> {
        let (part, failed) = (&self.dataset.tables.parts[number], Error::writing(self.out));
        let generation_limit = harness::generation_limit(self.settings);
        let mut encoder = self.encoding.start_part().map_err(failed)?;
        let mut prompter = Prompter::new(&self.tokenizer);
        let definitions =
            self.dataset.context.as_ref().map(|it| it.definitions_of(&self.dataset.tables, part));
        let blocks = definitions.transpose()?.map(|definitions| prompter.blocks(definitions));
        let (mut tally, mut left_out, mut row) = (Tally::default(), BTreeMap::new(), 0);
        self.dataset.for_each_example(part, meter, |example| {
            let divided = prompter.divide(example.prefix, example.target);
            let completion = divided.completion.as_str();
            let reason = filter(self.settings, part, example, || prompter.count(completion))?
                .or(self.sample.reason_to_leave_out(number, row));
            row += 1;
            let prompt = match reason {
                Some(_) => Prompt::default(),
                None => prompter.prompt(
                    divided.text,
                    blocks.as_ref().zip(example.assertion),
                    self.settings,
                ),
            };
            if prompt.text.is_empty() {
                *left_out.entry(reason.unwrap_or(Reason::EmptyPrompt)).or_default() += 1;
                return Ok(());
            }

            tally.summary.rows += 1;
            tally.summary.cut_prompts += u64::from(prompt.is_cut);
            tally.summary.with_context += u64::from(prompt.has_context);
            let prompt = &*prompt.text;
            let mut pair = Pair { example, prompt, completion, slot: None, target_above: None };
            if let Some(assertion) = example.assertion {
                // `score` needs these two, and the prompt may be too short to work them out from.
                let slot = Slot::of(assertion.assertion_type, example.prefix);
                pair.slot = Some(slot.with_moved(divided.moved).to_string());
                pair.target_above = target_above(assertion.assertion_type, example.prefix);
                if part.suite != TRAIN {
                    let is_long = prompter.count(completion) > generation_limit;
                    tally.summary.over_generation_limit += u64::from(is_long);
                    tally.stops.allow(completion);
                }
            }
            encoder.push(&pair).map_err(failed)
        })?;
        let named = left_out.into_iter().map(|(reason, rows)| (reason.name().to_owned(), rows));
        tally.summary.left_out = named.collect();
        Ok((encoder.finish().map_err(failed)?, tally))
    }
}
