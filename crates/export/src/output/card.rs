//! The export's `README.md`, which makes its files the named splits of a Hugging Face dataset. It
//! holds no text from the dataset or the user.

use repoquarry_dataset::Suite;
use xxhash_rust::xxh3::xxh3_128;

use super::columns::{Column, columns};
use super::{harness, trl};
use crate::{Manifest, Source, Style, SuiteSummary};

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
    for column in columns(&manifest.settings) {
        let kind = match column {
            Column::Text(..) => "dtype: string",
            Column::Flag(..) => "dtype: bool",
            Column::Number(..) => "dtype: int64",
            Column::Chat(..) => {
                "list:\n    - name: role\n      dtype: string\n    - name: content\n      dtype: string"
            }
        };
        yaml += &format!("  - name: {}\n    {kind}\n", column.name());
    }
    yaml + "---"
}

fn introduction(manifest: &Manifest) -> String {
    let row = match manifest.settings.from {
        Source::Docstrings => {
            "A `prompt` asks for the docstring of a Python function, which is its `completion`."
        }
        Source::Qna | Source::Snapshots => {
            "A `prompt` is the end of a test up to the target of an assertion, and its \
             `completion` is that target."
        }
    };
    let style = match manifest.settings.style {
        Style::Completion => "",
        Style::Fim => " Prompts are laid out for a model that fills in the middle.",
        Style::Chat => " Both are lists of messages, for a chat model.",
    };
    let context = match manifest.settings.context_tokens {
        0 => String::new(),
        tokens => format!(" Up to {tokens} tokens of the code under test come before the test."),
    };
    format!(
        "# Prompts from a repoquarry dataset\n\n\
         {row}{style}{context} No prompt has more than {} tokens. `{}` has the settings, the tokenizer's digest and \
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
    Some(format!(
        r#"## Training

By default TRL cuts the end off long rows, and the end is the completion. Both of these prevent that.

```sh
trl sft --config path/to/this/folder/{} --dataset_name path/to/this/folder \
  --model_name_or_path MODEL --output_dir tuned
```

```python
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

rows = load_dataset("path/to/this/folder", split="train")
SFTTrainer("MODEL", SFTConfig("tuned", max_length=None), train_dataset=rows).train()
```"#,
        trl::FILE
    ))
}

fn evaluation(manifest: &Manifest) -> Option<String> {
    let evaluated = Vec::from_iter(
        manifest.suites_with_rows().filter(|suite| suite.name != Suite::Train.name()),
    );
    let suite =
        &evaluated.iter().find(|it| it.name == Suite::CrTest.name()).or(evaluated.last())?.name;
    let too_long: u64 = evaluated.iter().map(|suite| suite.over_generation_limit).sum();
    let settings = &manifest.settings;
    let (length, limit) = (harness::max_length(settings), harness::generation_limit(settings));
    let (template, api, route) = match settings.style {
        Style::Chat => (" --apply_chat_template", "local-chat-completions", "chat/completions"),
        _ => ("", "local-completions", "completions"),
    };
    let tasks =
        format!("--include_path path/to/this/folder/lm_eval --tasks repoquarry_{suite}{template}");
    let served = |penalty: &str| {
        format!(
            "```sh\nlm_eval --model {api} \\\n  \
             --model_args model=MODEL,base_url=http://127.0.0.1:8000/v1/{route},max_length={length},tokenizer_backend=none \\\n  \
             {tasks} \\\n  --gen_kwargs {penalty} --log_samples --output_path results\n```"
        )
    };
    let [vllm, others] = ["repetition_penalty=1.0", "frequency_penalty=0.0"].map(served);
    Some(format!(
        r#"## Evaluation

```sh
lm_eval --model hf --model_args pretrained=MODEL,max_length={length} \
  {tasks} \
  --gen_kwargs repetition_penalty=1.0 --log_samples --output_path results
repoquarry score path/to/this/folder results
```

`max_length` keeps every prompt whole, and a model's own repetition penalty would keep it from copying
names. For `--model vllm`, write `max_model_len`. For a model behind vLLM's server:

{vllm}

Other OpenAI-compatible servers may refuse that setting. `transformers serve` takes this one in its place:

{others}

Each evaluation split has such a task, and `--tasks repoquarry` runs them all. The harness prints
`plain_text_match`, a rough figure that rejects a right answer with other quotes or another layout.
Report the figures of `repoquarry score` instead.

The tasks generate at most {limit} tokens. For a model that reasons first, add `max_gen_toks=N` to
`--gen_kwargs`, and N to `max_length`. Evaluation rows with a longer completion: {too_long}."#
    ))
}
