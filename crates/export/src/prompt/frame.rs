//! The text that each style puts around a row's code.

use repoquarry_dataset::StoredDocstring;
use repoquarry_languages::AnyLanguage;
use repoquarry_tokens::Tokenizer;

use crate::{Error, Result, Settings, Source, Style};

/// The markers before the prefix, the suffix and the middle: Qwen's, StarCoder's, DeepSeek's and
/// Code Llama's. `▁` is a space that belongs to the marker.
const MARKERS: [[&str; 3]; 4] = [
    ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"],
    ["<fim_prefix>", "<fim_suffix>", "<fim_middle>"],
    ["<｜fim▁begin｜>", "<｜fim▁hole｜>", "<｜fim▁end｜>"],
    ["▁<PRE>", "▁<SUF>", "▁<MID>"],
];
const GAP: &str = "<FILL>";
const ASSERTION_INSTRUCTION: &str = "Complete the last assertion of this test. Reply with only the code \
that replaces <FILL>, in a code block.";
const DOCSTRING_INSTRUCTION: &str = "Write a Google-style docstring for this function, with the \
sections Args and Returns. Reply with only the docstring.";
pub(crate) const QUOTES: &str = "\"\"\"";

pub(super) enum Frame {
    Completion,
    /// What a template has before and after `{prefix}`. One of the two holds `{suffix}`.
    Fim([String; 2]),
    /// The instruction.
    Chat(String),
}

impl Frame {
    pub(super) fn new(settings: &Settings, tokenizer: &Tokenizer) -> Result<Self> {
        Ok(match settings.style {
            Style::Completion => Self::Completion,
            Style::Chat => Self::Chat(match (&settings.instruction, settings.from) {
                (Some(own), _) => own.trim().to_owned(),
                (None, Source::Docstrings) => DOCSTRING_INSTRUCTION.to_owned(),
                (None, _) => ASSERTION_INSTRUCTION.to_owned(),
            }),
            Style::Fim => {
                let template =
                    settings.fim_template.clone().map_or_else(|| own_template(tokenizer), Ok)?;
                let (before, after) = template.split_once("{prefix}").unwrap_or_default();
                Self::Fim([before, after].map(str::to_owned))
            }
        })
    }

    /// The prompt for the gap between two pieces of code.
    pub(super) fn around(&self, language: AnyLanguage, prefix: &str, suffix: &str) -> String {
        match self {
            Self::Completion => prefix.to_owned(),
            Self::Fim(halves) => {
                halves.each_ref().map(|it| it.replace("{suffix}", suffix)).join(prefix)
            }
            Self::Chat(instruction) => {
                format!("{instruction}\n\n{}", language.fenced(&[prefix, GAP, suffix].concat()))
            }
        }
    }

    /// The prompt that asks for the docstring of a pair, of whose code `code` is the start.
    pub(super) fn asking_for_docstring(&self, pair: &StoredDocstring, code: &str) -> String {
        let (language, code) = (AnyLanguage::default(), code.trim_end());
        let owner = pair.function_name.and_then(|name| name.rsplit_once('.'));
        let class = owner.map_or_else(String::new, |(class, _)| {
            format!("# A method of the class {}.\n", class.replace(char::is_control, " "))
        });
        match self {
            Self::Completion => format!(
                "{class}{code}\n\n# Its Google-style docstring, with Args and Returns:\n{QUOTES}\n"
            ),
            Self::Chat(instruction) => {
                format!("{instruction}\n\n{}", language.fenced(&(class + code)))
            }
            Self::Fim(_) => {
                let end = language.signature(code).map_or(code.len(), |it| it.end);
                let (header, body) = code.split_at(end);
                let first =
                    body.lines().skip(1).find(|line| !line.trim().is_empty()).unwrap_or("    ");
                let indent = &first[..first.len() - first.trim_start().len()];
                let task = "# Docstrings are in Google's style, with Args and Returns.";
                let prefix = format!("{task}\n{class}{header}\n{indent}{QUOTES}");
                self.around(language, &prefix, &format!("\n{indent}{QUOTES}{body}\n"))
            }
        }
    }
}

fn own_template(tokenizer: &Tokenizer) -> Result<String> {
    let markers = MARKERS.iter().find(|all| all.iter().all(|it| tokenizer.has_token(it)));
    let cause = "the tokenizer has none of the fill-in-the-middle markers of Qwen, StarCoder, DeepSeek \
                 or Code Llama; give the model's own with --fim-template \
                 '<PRE>{prefix}<SUF>{suffix}<MID>', or choose another style";
    let markers = markers.ok_or_else(|| Error::setting("--style fim", cause))?;
    Ok(match markers.map(|it| it.strip_prefix('▁')) {
        [Some(start), Some(hole), Some(end)] => {
            format!("{start} {{prefix}} {hole}{{suffix}} {end}")
        }
        _ => format!("{}{{prefix}}{}{{suffix}}{}", markers[0], markers[1], markers[2]),
    })
}
