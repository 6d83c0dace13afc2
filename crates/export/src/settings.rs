//! What to export, and in what form.

use jiff::civil::Date;
use repoquarry_dataset::TableKind;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The settings of an export. Each field is named after its flag.
///
/// `hard`, `since`, `runnable`, `per_commit` and `per_repo` apply to the evaluation suites, in that order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The tokenizer's name on the hub, if it has one. It is only recorded.
    pub tokenizer_name: Option<String>,
    /// The most tokens in a prompt, not counting special tokens. The default is 4,096.
    pub prompt_tokens: usize,
    /// Leaves out the rows whose completion has more tokens than this.
    pub completion_tokens: Option<usize>,
    /// The most of a prompt's tokens that go to the code under test. The prefix gets what is left.
    pub context_tokens: usize,
    /// Keeps only hard rows.
    pub hard: bool,
    /// Keeps only rows that were committed on this day or later, in UTC, such as `2025-04-01`.
    pub since: Option<String>,
    /// Keeps only this many rows of each commit, the first ones.
    pub per_commit: Option<usize>,
    /// Keeps only a sample of this many rows of each repository, spread over its commits.
    pub per_repo: Option<usize>,
    /// The seed of that sample, and of `hold_out`. The default is 3407.
    pub seed: u64,
    /// The tables to export.
    pub from: Source,
    /// The format of the suites' files.
    pub format: Format,
    /// The kind of model that the prompts are for.
    pub style: Style,
    /// The layout of a `fim` prompt, with `{prefix}` and `{suffix}` in it. By default the tokenizer's
    /// own markers are used.
    pub fim_template: Option<String>,
    /// The text that opens a `chat` prompt, in place of the default.
    pub instruction: Option<String>,
    /// The percentage of repositories that go half to `cr_val` and half to `cr_test`, among those
    /// whose docstrings have no split.
    pub hold_out: u8,
    /// Keeps only rows whose tests can be run. It needs [`export_with_judge`](crate::export_with_judge).
    pub runnable: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tokenizer_name: None,
            prompt_tokens: 4096,
            completion_tokens: None,
            context_tokens: 0,
            hard: false,
            since: None,
            per_commit: None,
            per_repo: None,
            seed: 3407,
            from: Source::default(),
            format: Format::default(),
            style: Style::default(),
            fim_template: None,
            instruction: None,
            hold_out: 0,
            runnable: false,
        }
    }
}

impl Settings {
    /// Checks what can be checked without a dataset. [`export`](crate::export) does so too.
    pub fn check(&self) -> Result<()> {
        let limits = [
            ("--prompt-tokens", Some(self.prompt_tokens)),
            ("--completion-tokens", self.completion_tokens),
            ("--per-commit", self.per_commit),
            ("--per-repo", self.per_repo),
        ];
        if let Some((flag, _)) = limits.into_iter().find(|(_, limit)| *limit == Some(0)) {
            return Err(Error::setting(flag, "0 would leave no rows; give 1 or more"));
        }
        // Dates are compared as text, so only one way of writing them will do.
        if let Some(day) = &self.since
            && !day.parse::<Date>().is_ok_and(|date| date.to_string() == *day)
        {
            return Err(Error::setting(
                "--since",
                format!("{day:?} is not a day such as 2025-04-01"),
            ));
        }
        let (is_docstrings, no_labels) =
            (self.from == Source::Docstrings, "docstrings have no labels; leave the flag out");
        let (template, instruction) = (self.fim_template.as_deref(), self.instruction.as_deref());
        let is_whole = |template: &str| {
            ["{prefix}", "{suffix}"].iter().all(|it| template.matches(it).count() == 1)
        };
        #[rustfmt::skip]
        let mistakes = [
            ("--context-tokens", self.context_tokens >= self.prompt_tokens, "it would leave no room for the test; give fewer than --prompt-tokens"),
            ("--context-tokens", self.context_tokens > 0 && is_docstrings, "docstrings have no context; leave the flag out"),
            ("--hard", self.hard && is_docstrings, no_labels),
            ("--since", self.since.is_some() && is_docstrings, no_labels),
            ("--hold-out", self.hold_out > 0 && !is_docstrings, "assertions have their splits from the build; add --from docstrings, or leave the flag out"),
            ("--runnable", self.runnable && is_docstrings, "docstrings have no tests; leave the flag out"),
            ("--hold-out", self.hold_out > 100, "it is a percentage; give 0 to 100"),
            ("--fim-template", template.is_some() && self.style != Style::Fim, "only fill-in-the-middle prompts have a template; add --style fim"),
            ("--fim-template", !template.is_none_or(is_whole), "it must hold {prefix} and {suffix} once each, as in '<PRE>{prefix}<SUF>{suffix}<MID>'"),
            ("--instruction", instruction.is_some() && self.style != Style::Chat, "only chat prompts have an instruction; add --style chat"),
            ("--instruction", instruction.is_some_and(|it| it.trim().is_empty()), "it is empty; write what the model should do, or leave the flag out"),
        ];
        mistakes
            .into_iter()
            .find(|it| it.1)
            .map_or(Ok(()), |(flag, _, cause)| Err(Error::setting(flag, cause)))
    }
}

/// The kind of model that prompts are for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Style {
    /// One that continues a text.
    #[default]
    Completion,
    /// One that fills in the middle of a text.
    Fim,
    /// One that replies to a message.
    Chat,
}

/// The tables of a dataset that an export is made from.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    /// The assertions of each commit.
    #[default]
    Qna,
    /// The same evaluation rows, with training rows from one state of each repository.
    Snapshots,
    /// Functions, with their docstrings as completions.
    Docstrings,
}

impl Source {
    pub(crate) fn kind(self) -> TableKind {
        match self {
            Self::Qna => TableKind::Qna,
            Self::Snapshots => TableKind::SnapshotQna,
            Self::Docstrings => TableKind::Docstrings,
        }
    }
}

/// The format of the files that hold an export's rows.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Parquet, compressed with zstd.
    #[default]
    Parquet,
    /// JSON Lines.
    Jsonl,
}

impl Format {
    pub(crate) const ALL: [Self; 2] = [Self::Parquet, Self::Jsonl];

    pub(crate) fn file_of(self, suite: &str) -> String {
        format!("{suite}.{self}")
    }
}
