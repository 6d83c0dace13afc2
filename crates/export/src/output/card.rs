//! The export's `README.md`, which makes its files the named splits of a Hugging Face dataset. It
//! holds no text from the dataset or the user.

use repoquarry_dataset::Suite;
use xxhash_rust::xxh3::xxh3_128;

use super::columns::{Column, columns};
use super::harness;
use crate::{Manifest, Source, SuiteSummary};

pub(crate) fn card(manifest: &Manifest) -> String {
    let blocks = [
        Some(front_matter(manifest)),
        Some(introduction(manifest)),
        Some(splits(manifest)),
        training(manifest),
        evaluation(manifest),
    ];
    Vec::from_iter(blocks.into_iter().flatten()).join("\n\n") + "\n"
}

fn front_matter(manifest: &Manifest) -> String {
    let mut yaml =
        "---\ntask_categories:\n- text-generation\ntags:\n- code\n- repoquarry\n".to_owned();
    // One empty split would stop all of them from loading.
    let data_files =
        String::from_iter(manifest.suites_with_rows().map(|SuiteSummary { name, .. }| {
            format!("  - split: {name}\n    path: {}\n", manifest.settings.format.file_of(name))
        }));
    if !data_files.is_empty() {
        // `datasets` caches a local folder by this YAML, so the YAML must change with the files.
        let digest = xxh3_128(String::from_iter(manifest.files.values().cloned()).as_bytes());
        yaml += &format!(
            "configs:\n- config_name: default\n  description: Export {digest:032x}\n  data_files:\n{data_files}"
        );
    }
    // JSON Lines has no types, and `datasets` cannot guess that of a column which starts with nulls.
    yaml += "dataset_info:\n  features:\n";
    for column in columns(manifest.settings.from) {
        let kind = if matches!(column, Column::Flag(..)) { "bool" } else { "string" };
        yaml += &format!("  - name: {}\n    dtype: {kind}\n", column.name());
    }
    yaml + "---"
}

fn introduction(manifest: &Manifest) -> String {
    let row = match manifest.settings.from {
        Source::Docstrings => {
            "A `prompt` is a Python function, and its `completion` is the docstring."
        }
        Source::Qna | Source::Snapshots => {
            "A `prompt` is the end of a Python test up to the target of an assertion, and its \
             `completion` is that target."
        }
    };
    let context = match manifest.settings.context_tokens {
        0 => String::new(),
        tokens => format!(" Up to {tokens} tokens of the code under test come before the test."),
    };
    format!(
        "# Prompts from a repoquarry dataset\n\n\
         {row}{context} No prompt has more than {} tokens. `{}` has the settings, the tokenizer's digest and \
         the counts. Every row keeps the licence of its repository, which the dataset's card lists.",
        manifest.settings.prompt_tokens,
        Manifest::FILE,
    )
}

fn splits(manifest: &Manifest) -> String {
    let rows = manifest.suites.iter().map(|suite| {
        let reasons = suite.left_out.iter().map(|(reason, rows)| format!("{rows} `{reason}`"));
        let left_out = Vec::from_iter(reasons).join(", ");
        format!("\n| `{}` | {} | {} | {left_out} |", suite.name, suite.rows, suite.cut_prompts)
    });
    format!(
        "## Splits\n\nA split with no rows cannot be loaded.\n\n\
         | Split | Rows | Prompts that were cut | Rows left out |\n|---|---|---|---|{}",
        String::from_iter(rows)
    )
}

fn training(manifest: &Manifest) -> Option<String> {
    manifest.suites_with_rows().find(|suite| suite.name == Suite::Train.name())?;
    let section = r#"## Training

Set `max_length=None`. Otherwise TRL cuts the end off long rows, and the end is the completion.

```python
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

rows = load_dataset("path/to/this/folder", split="train")
SFTTrainer("MODEL", SFTConfig("tuned", max_length=None), train_dataset=rows).train()
```"#;
    Some(section.to_owned())
}

fn evaluation(manifest: &Manifest) -> Option<String> {
    let evaluated = Vec::from_iter(
        manifest.suites_with_rows().filter(|suite| suite.name != Suite::Train.name()),
    );
    let last = evaluated.last().filter(|_| manifest.settings.from != Source::Docstrings)?;
    let too_long: u64 = evaluated.iter().map(|suite| suite.over_generation_limit).sum();
    Some(format!(
        "## Evaluation\n\n\
         ```sh\n\
         lm_eval --model hf --model_args pretrained=MODEL --include_path path/to/this/folder/lm_eval \\\n  \
         --tasks repoquarry_{} --log_samples --output_path results\n\
         repoquarry score path/to/this/folder results\n\
         ```\n\n\
         Each evaluation split has such a task, and `--tasks repoquarry` runs them all. The harness \
         prints `plain_text_match`, a rough figure that rejects a right answer with other quotes or \
         another layout. Report the `exact_match` of `repoquarry score` instead.\n\n\
         The tasks generate at most {} tokens. Evaluation rows with a longer completion: {too_long}.",
        last.name,
        harness::generation_limit(&manifest.settings),
    ))
}
