//! The tasks for lm-evaluation-harness. They hold no path and no text from the dataset.

use std::collections::BTreeSet;

use repoquarry_dataset::Suite;
use repoquarry_languages::AnyLanguage;

use crate::prompt::QUOTES;
use crate::{Settings, Source, Style};

const FOLDER: &str = "lm_eval";
const MODULE: &str = "lm_eval/repoquarry_tasks.py";

/// How many tokens a model may generate, unless completions are limited.
const DEFAULT_GENERATION_LIMIT: usize = 256;
/// A right answer may be laid out on more lines than the target, and must be seen to end.
const GENERATION_MARGIN: usize = 32;

/// A chat model may say the whole test again, or explain itself.
const REPLY_MARGIN: usize = 256;
/// Room for a chat template and special tokens, and for another library's count of the same text.
pub(super) const TEMPLATE_TOKENS: usize = 256;
/// The harness adds the end-of-text marker, and vLLM refuses more than four in all.
const MAX_STOPS: usize = 3;

/// The stop sequences of one suite, which are those of its rows' languages.
#[derive(Default)]
pub(crate) struct Stops {
    languages: Vec<AnyLanguage>,
    /// These stand in a completion, inside a string of several lines. With one of them in use, no
    /// model could give that answer.
    unusable: BTreeSet<&'static str>,
}

impl Stops {
    /// Makes sure that generation does not stop within this completion.
    pub(crate) fn allow(&mut self, language: AnyLanguage, completion: &str) {
        self.add(language);
        if completion.contains('\n') {
            let all = AnyLanguage::all().iter().flat_map(|it| it.conventions().stops);
            self.unusable.extend(all.filter(|&stop| completion.contains(stop)));
        }
    }

    pub(crate) fn merge(&mut self, other: Self) {
        other.languages.into_iter().for_each(|language| self.add(language));
        self.unusable.extend(other.unusable);
    }

    fn add(&mut self, language: AnyLanguage) {
        if !self.languages.contains(&language) {
            self.languages.push(language);
        }
    }

    /// A JSON array, which is also YAML.
    fn to_yaml(&self, settings: &Settings) -> String {
        match (settings.style, settings.from) {
            // A reply may hold any of ours, but `transformers serve` refuses an empty list.
            (Style::Chat, _) => return r#"["<|endoftext|>"]"#.to_owned(),
            (_, Source::Docstrings) => return serde_json::json!([QUOTES]).to_string(),
            _ => {}
        }
        let usable = |it: &AnyLanguage| {
            it.conventions().stops.iter().filter(|stop| !self.unusable.contains(*stop)).enumerate()
        };
        // The best of each language come first.
        let mut ranked = Vec::from_iter(self.languages.iter().flat_map(usable));
        ranked.sort_by_key(|it| it.0);
        let mut seen = BTreeSet::new();
        serde_json::Value::from_iter(
            ranked.into_iter().map(|it| *it.1).filter(|it| seen.insert(*it)).take(MAX_STOPS),
        )
        .to_string()
    }
}

/// How many tokens the tasks let a model generate.
pub(crate) fn generation_limit(settings: &Settings) -> usize {
    let with_margin = |most: usize| most.saturating_add(GENERATION_MARGIN);
    let scale = if settings.from == Source::Docstrings { 2 } else { 1 };
    let limit = settings.completion_tokens.map_or(scale * DEFAULT_GENERATION_LIMIT, with_margin);
    limit.saturating_add(if settings.style == Style::Chat { REPLY_MARGIN } else { 0 })
}

/// The `max_length` with which the harness keeps every prompt whole.
pub(super) fn max_length(settings: &Settings) -> usize {
    // transformers counts up to one token in a hundred more than `tokenizer.json` does.
    let parts = [
        settings.prompt_tokens,
        settings.prompt_tokens / 50,
        generation_limit(settings),
        TEMPLATE_TOKENS,
    ];
    parts.into_iter().fold(0, usize::saturating_add)
}

/// The names of all the files that these suites can give.
pub(super) fn file_names(suites: &[Suite]) -> impl Iterator<Item = String> {
    let evaluated = suites.iter().filter(|&&suite| suite != Suite::Train);
    evaluated.map(|suite| task_file(suite.name())).chain([MODULE.to_owned()])
}

/// The name and text of each file, for one task per suite.
pub(crate) fn files(tasks: &[(&str, Stops)], settings: &Settings) -> Vec<(String, String)> {
    let mut files = Vec::from_iter(
        tasks.iter().map(|(suite, stops)| (task_file(suite), task(suite, stops, settings))),
    );
    if !files.is_empty() {
        // A checkout may have CRLF line ends, which must not change the export's bytes.
        files.push((MODULE.to_owned(), include_str!("repoquarry_tasks.py").replace('\r', "")));
    }
    files
}

fn task_file(suite: &str) -> String {
    format!("{FOLDER}/repoquarry_{suite}.yaml")
}

fn task(suite: &str, stops: &Stops, settings: &Settings) -> String {
    let (rows_file, until) = (settings.format.file_of(suite), stops.to_yaml(settings));
    let [prompt, completion] = ["prompt", "completion"].map(|column| match settings.style {
        Style::Chat => format!("!function repoquarry_tasks.{column}"),
        _ => column.to_owned(),
    });
    let limit = generation_limit(settings);
    format!(
        r#"# plain_text_match is only a rough figure. For exact_match, run the harness with --log_samples
# and --output_path RESULTS, and then run `repoquarry score` on this export and RESULTS.
task: repoquarry_{suite}
task_alias: repoquarry_{suite} (for exact_match, run repoquarry score)
tag: repoquarry
custom_dataset: !function repoquarry_tasks.load
dataset_kwargs:
  rows_file: {rows_file}
test_split: {suite}
output_type: generate_until
doc_to_text: {prompt}
doc_to_target: {completion}
target_delimiter: ""
num_fewshot: 0
generation_kwargs:
  until: {until}
  max_gen_toks: {limit}
  do_sample: false
process_results: !function repoquarry_tasks.judge
metric_list:
  - metric: plain_text_match
    aggregation: mean
    higher_is_better: true
metadata:
  version: 1
"#
    )
}
