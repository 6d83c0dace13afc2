//! All that the metrics need to know about a prefix.

use std::fmt;
use std::str::FromStr;

use repoquarry_language::{Part, Place};

use crate::AnyLanguage;

const BLANKS: [char; 2] = [' ', '\t'];

/// The place in an assertion that a prediction fills, and the language that it is read in.
///
/// Its text form is stable. That is the name of a [`Part`], then `:N` if N brackets around a
/// statement's test are open, then `+(` if the prefix's last bracket was moved to the completion:
/// `operand`, `test:1+(`. In place of `+(` it has `+fill` or `+reply` for those [`Mode`]s. Any
/// language but Python stands in front: `go/value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The language.
    pub language: AnyLanguage,
    /// The place at the end of the whole prefix.
    pub place: Place,
    /// What a prediction is to its prompt.
    pub mode: Mode,
    /// The digest of the assertion's text up to the target, by which a reply that says the assertion
    /// again is read. It is no part of the text form.
    pub lead: Option<u64>,
}

/// What a prediction is to its prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// It continues the whole prefix.
    Continuation,
    /// It continues a prompt that lacks the prefix's last `(`.
    BracketMoved,
    /// It stands before a suffix, which closes its call.
    Fill,
    /// It is a message of a chat.
    Reply,
}

const MODES: [(Mode, &str); 4] = [
    (Mode::BracketMoved, "+("),
    (Mode::Fill, "+fill"),
    (Mode::Reply, "+reply"),
    (Mode::Continuation, ""),
];

impl Slot {
    /// The slot at the end of a whole prefix.
    pub fn new(language: AnyLanguage, place: Place) -> Self {
        Self { language, place, mode: Mode::Continuation, lead: None }
    }

    /// The slot at the end of a prefix in the default language, for a row that has none stored.
    pub fn of(assertion_type: &str, prefix: &str) -> Self {
        Self::in_language(AnyLanguage::default(), assertion_type, prefix)
    }

    /// The same in any language.
    pub fn in_language(language: AnyLanguage, assertion_type: &str, prefix: &str) -> Self {
        Self::new(language, language.recover(assertion_type, prefix, "").place)
            .with_lead(language.lead(assertion_type, prefix))
    }

    /// The same slot, for the assertion whose text up to the target is `lead`.
    #[must_use]
    pub fn with_lead(self, lead: Option<&str>) -> Self {
        Self { lead: lead.map(|it| self.language.lead_digest(it)), ..self }
    }

    /// The slot of a prompt that lacks the end of the prefix: `moved`, which is spaces, tabs and at
    /// most one `(`. Predictions then continue that prompt.
    #[must_use]
    pub fn with_moved(self, moved: &str) -> Self {
        Self {
            mode: if moved.contains('(') { Mode::BracketMoved } else { Mode::Continuation },
            ..self
        }
    }

    /// The completion of an export for this target. `moved` is what a prompt lacks of the prefix's end.
    pub fn completion(self, moved: &str, target: &str) -> String {
        let filling =
            target.strip_suffix(')').filter(|_| self.place.part.is_in_call()).unwrap_or(target);
        match self.mode {
            Mode::Fill => filling.to_owned(),
            Mode::Reply => self.language.fenced(filling),
            _ => [moved, target].concat(),
        }
    }

    /// The target in a [`completion`](Self::completion).
    pub fn target_in(self, completion: &str) -> String {
        let closer = if self.place.part.is_in_call() { ")" } else { "" };
        let unfenced = || Some(completion.split_once('\n')?.1.rsplit_once('\n')?.0);
        match self.mode {
            Mode::Fill => [completion, closer].concat(),
            Mode::Reply => [unfenced().unwrap_or(completion), closer].concat(),
            _ => self
                .after_moved(completion)
                .unwrap_or(completion)
                .trim_start_matches(BLANKS)
                .to_owned(),
        }
    }

    /// What follows the moved bracket, or nothing if `text` lacks that bracket.
    pub fn after_moved(self, text: &str) -> Option<&str> {
        if self.mode == Mode::BracketMoved {
            text.trim_start_matches(BLANKS).strip_prefix('(')
        } else {
            Some(text)
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.language != AnyLanguage::default() {
            write!(formatter, "{}/", self.language.key())?;
        }
        formatter.write_str(self.place.part.name())?;
        if self.place.open_brackets > 0 {
            write!(formatter, ":{}", self.place.open_brackets)?;
        }
        formatter.write_str(MODES.iter().find(|it| it.0 == self.mode).map_or("", |it| it.1))
    }
}

/// A text that is not the text form of a [`Slot`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a slot that this release knows; export the dataset again, or upgrade")]
pub struct ParseSlotError(String);

impl FromStr for Slot {
    type Err = ParseSlotError;

    fn from_str(text: &str) -> Result<Self, ParseSlotError> {
        let marked = MODES.iter().find_map(|(mode, mark)| Some((*mode, text.strip_suffix(mark)?)));
        let (mode, rest) = marked.unwrap_or((Mode::Continuation, text));
        let (language, rest) = rest
            .split_once('/')
            .map_or((Some(AnyLanguage::default()), rest), |it| (AnyLanguage::named(it.0), it.1));
        let (name, count) = rest.split_once(':').unwrap_or((rest, "0"));
        match (language, Part::ALL.iter().find(|part| part.name() == name), count.parse()) {
            (Some(language), Some(&part), Ok(open_brackets)) => {
                Ok(Self { language, place: Place { part, open_brackets }, mode, lead: None })
            }
            _ => Err(ParseSlotError(text.chars().take(40).collect())),
        }
    }
}
