//! The config for `trl sft`.

use crate::Settings;

pub(crate) const FILE: &str = "trl_sft.yaml";

pub(crate) fn config(settings: &Settings) -> String {
    // The command line cannot turn the limit off, so it is set beyond any row.
    let length =
        settings.prompt_tokens.saturating_add(settings.completion_tokens.unwrap_or(1 << 20));
    format!(
        "# By default TRL cuts a row after 1,024 tokens, and the end of a row is its completion.\n\
         max_length: {}\ncompletion_only_loss: true\n",
        length.saturating_add(super::harness::TEMPLATE_TOKENS)
    )
}
