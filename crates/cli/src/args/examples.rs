//! What each `--help` ends with. A test parses every example.

pub(super) const PROGRAM: &str = "\
Examples:
  repoquarry build-dataset --sample
  repoquarry build-dataset pallets/click tkem/cachetools
  repoquarry show dataset
  repoquarry export dataset bench --tokenizer Qwen/Qwen2.5-Coder-1.5B
  repoquarry score bench base-results tuned-results
  repoquarry help build-dataset

Exit status: 0 all done, 1 something failed, 2 bad usage or recipe.";

pub(super) const BUILD: &str = "\
With no REPO, --repos-from, --import or --sample, dataset.toml is read.

Examples:
  # The sample corpus, with no network
  repoquarry build-dataset --sample
  # From GitHub, and from a clone of your own under a name
  repoquarry build-dataset tkem/cachetools pallets/click=../click
  # Assertions alone, comparable with the Code2LoRA authors'
  repoquarry build-dataset --repos-from repos.txt --only qna --rules paper
  # With a suite that no older model has seen, and with HumanEval kept out of training
  repoquarry build-dataset --holdout-after 2025-04-01 --decontaminate humaneval=HumanEval.jsonl.gz
  # Docstring pairs from a table
  repoquarry build-dataset --import CodeSearchNet=python/final/jsonl --only docstrings
  # The same bytes as before, from dataset.toml and dataset.lock
  repoquarry build-dataset --locked
  # On a cluster
  repoquarry build-dataset --executor slurm --cache-dir /shared/cache --sbatch-arg --qos=long

Exit status:
  0  all was built
  1  something failed; all else is built and cached, and the card says what is missing
  2  bad usage or recipe";

pub(super) const GRAPH: &str = "\
Examples:
  repoquarry graph --sample
  repoquarry graph --recipe dataset.toml --dot | dot -Tsvg > graph.svg";

pub(super) const INIT: &str = "\
Examples:
  repoquarry init
  repoquarry init corpora/web
  # The published Code2LoRA benchmark, at its own commits and with its own splits
  repoquarry init benchmark --from downloads/code2lora";

pub(super) const CLEAN: &str = "\
Examples:
  repoquarry clean --dry-run
  repoquarry clean --cache-limit 20GB
  repoquarry clean --cache-dir /shared/cache --keep-clones";

pub(super) const SMARTCAP: &str = "\
Examples:
  repoquarry smartcap uncapped/qna/cr_train.parquet capped.parquet
  repoquarry smartcap train.parquet train.parquet --per-file 2 --per-commit 4";

pub(super) const VERIFY: &str = "\
Examples:
  repoquarry verify dataset
  repoquarry verify dataset --json | jq .leakage

Exit status: 0 sound, 1 an invariant is broken, 2 not a dataset. Leakage is never a fault.";

pub(super) const STATS: &str = "\
Examples:
  repoquarry stats dataset
  repoquarry stats dataset --json | jq .suites";

pub(super) const SHOW: &str = "\
Examples:
  repoquarry show dataset --suite cr_test -n 3
  repoquarry show dataset --repo pallets/click --context 20
  repoquarry show dataset --docstrings --color always | less -R";

pub(super) const EXPORT: &str = "\
OUT gets a file for each suite, a card for `load_dataset`, and lm-evaluation-harness tasks in lm_eval/.

Examples:
  repoquarry export dataset bench --tokenizer Qwen/Qwen2.5-Coder-1.5B
  # With the code under test, from a dataset that was built with --context
  repoquarry export dataset bench --tokenizer ./my-model --context-tokens 1024
  # A quick benchmark: 50 hard rows of each repository, with short prompts
  repoquarry export dataset quick --tokenizer ./my-model --prompt-tokens 1024 --hard --per-repo 50
  # Functions, with their docstrings as completions
  repoquarry export dataset pairs --tokenizer ./my-model --from docstrings --format jsonl";

pub(super) const SCORE: &str = "\
Each FILE is JSON Lines, CSV or Parquet with `id` and `prediction`, or the samples that
lm-evaluation-harness writes with --log_samples, or a folder of such files. A prediction is the
model's raw continuation of the prompt.

Examples:
  repoquarry score bench predictions.jsonl
  # Two models, with the paired difference between them
  repoquarry score bench base=results/base tuned=results/tuned --html scores.html
  repoquarry score dataset some-rows.csv --partial --json --rows scored.jsonl";

pub(super) const COMPLETIONS: &str = "\
Examples:
  repoquarry completions bash > ~/.local/share/bash-completion/completions/repoquarry
  repoquarry completions zsh > ~/.zfunc/_repoquarry
  repoquarry completions fish > ~/.config/fish/completions/repoquarry.fish";
