//! All that the metrics need to know about a prefix.

use std::fmt;
use std::str::FromStr;

use memchr::memmem;

use crate::form::Form;
use crate::lexer::{Kind, Lexer, Token, is_word, word_length};

const BLANKS: [char; 2] = [' ', '\t'];

/// The place in an assertion that a prediction fills.
///
/// Its text form is stable, so a table that has cut its prefixes can store it in their stead. That
/// is one of the names below, then `:N` if N brackets around an assert's test are open, then `+(` if
/// the prefix's last bracket was moved to the completion: `operand`, `test:1+(`.
///
/// | Name | The target is |
/// |---|---|
/// | `test` | the whole test of an assert statement |
/// | `operand` | the last operand of its comparison |
/// | `argument` | one argument of a call, or a keyword's value |
/// | `two` | the first two arguments |
/// | `keywords` | the first argument, with the keywords when it is the only positional one |
/// | `last` | the last positional argument |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(crate) place: Place,
    pub(crate) open_brackets: u8,
    pub(crate) bracket_moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Test,
    Operand,
    Argument,
    Two,
    Keywords,
    Last,
}

/// In the order of [`Place`].
const NAMES: [(&str, Place); 6] = [
    ("test", Place::Test),
    ("operand", Place::Operand),
    ("argument", Place::Argument),
    ("two", Place::Two),
    ("keywords", Place::Keywords),
    ("last", Place::Last),
];

impl Slot {
    /// The slot at the end of `prefix`, of which only the last assertion is read.
    ///
    /// `assertion_type` is `assert`, `self.NAME`, `pytest.NAME` or `assert_*`. Where the prefix does
    /// not end inside such an assertion, the slot is the usual one of that type.
    pub fn of(assertion_type: &str, prefix: &str) -> Self {
        let (owner, name) = assertion_type.split_once('.').unwrap_or(("self", assertion_type));
        let in_call = |form, is_first| match form {
            Form::FirstTwo => Place::Two,
            Form::FirstWithKeywords => Place::Keywords,
            Form::LastPositional => Place::Last,
            // A further positional argument would become the target.
            Form::Second if is_first => Place::Last,
            Form::First | Form::Second => Place::Argument,
        };
        let (place, open_brackets) = match Form::of(owner, name) {
            None if name == "assert" => in_statement(prefix).unwrap_or((Place::Operand, 0)),
            None => (Place::Argument, 0),
            Some(form @ (Form::Second | Form::LastPositional)) => {
                let (form, is_first) = open_call(prefix, name).unwrap_or((form, false));
                (in_call(form, is_first), 0)
            }
            Some(form) => (in_call(form, true), 0),
        };
        Self { place, open_brackets, bracket_moved: false }
    }

    /// The slot of a prompt that lacks the end of the prefix: `moved`, which is spaces, tabs and at
    /// most one `(`. Predictions then continue that prompt.
    #[must_use]
    pub fn with_moved(self, moved: &str) -> Self {
        Self { bracket_moved: moved.contains('('), ..self }
    }

    /// The target in a completion, which starts with what was moved.
    pub fn target_in(self, completion: &str) -> &str {
        self.after_moved(completion).unwrap_or(completion).trim_start_matches(BLANKS)
    }

    /// What follows the moved bracket, or nothing if `text` lacks that bracket.
    pub(crate) fn after_moved(self, text: &str) -> Option<&str> {
        if self.bracket_moved {
            text.trim_start_matches(BLANKS).strip_prefix('(')
        } else {
            Some(text)
        }
    }
}

fn in_statement(prefix: &str) -> Option<(Place, u8)> {
    search(prefix, "assert", |start, word, unfinished| {
        let before = prefix[..start].trim_end_matches([' ', '\t', '\x0c']);
        if word != "assert" || !(before.is_empty() || before.ends_with(['\n', '\r', ';', ':'])) {
            return None;
        }
        let Unfinished { last, open, .. } = Unfinished::read(unfinished, 0)?;
        let place =
            if last.is_some_and(|last| last.compares()) { Place::Operand } else { Place::Test };
        Some((place, u8::try_from(open).ok()?))
    })
}

/// The form of the call that is open at the end of `prefix`, and whether it has no argument yet.
fn open_call(prefix: &str, name: &str) -> Option<(Form, bool)> {
    let needle = name.trim_end_matches('*');
    search(prefix, needle, |_, word, unfinished| {
        if (word != name && needle == name) || unfinished.next()?.text != "(" {
            return None;
        }
        let Unfinished { last, .. } = Unfinished::read(unfinished, 1)?;
        Some((Form::of("self", word)?, last.is_none()))
    })
}

/// Tries the words of `prefix` that start with `needle`, last first, with the tokens after each.
///
/// Python cannot be read backwards, and from its top a prefix may be long, cut or broken. A word
/// inside a string or a comment fails the test, because the text after it does not read as the
/// start of an assertion.
fn search<T>(
    prefix: &str,
    needle: &str,
    test: impl Fn(usize, &str, &mut Lexer<'_>) -> Option<T>,
) -> Option<T> {
    let bytes = prefix.as_bytes();
    let mut budget = 16 * prefix.len();
    for start in memmem::rfind_iter(bytes, needle) {
        if start > 0 && is_word(bytes[start - 1]) {
            continue;
        }
        let (word, rest) = prefix[start..].split_at(word_length(&bytes[start..]));
        let mut lexer = Lexer::new(rest);
        if let found @ Some(_) = test(start, word, &mut lexer) {
            return found;
        }
        budget = budget.checked_sub(lexer.position())?;
    }
    None
}

/// The start of a statement or call that the prefix ends in.
struct Unfinished<'a> {
    last: Option<Token<'a>>,
    open: usize,
}

impl<'a> Unfinished<'a> {
    /// Gives nothing if the statement ends, or one of the `outer` brackets closes.
    fn read(lexer: &mut Lexer<'a>, outer: usize) -> Option<Self> {
        let (mut last, mut open, mut in_comment) = (None, 0_usize, false);
        for token in lexer {
            in_comment = token.kind == Kind::Comment;
            match token.kind {
                Kind::Unclosed => return None,
                Kind::LineBreak if open + outer == 0 => return None,
                Kind::LineBreak | Kind::Comment => continue,
                Kind::Open => open += 1,
                Kind::Close => open = open.checked_sub(1)?,
                _ => {}
            }
            last = Some(token);
        }
        (!in_comment).then_some(Self { last, open })
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(NAMES[self.place as usize].0)?;
        if self.open_brackets > 0 {
            write!(formatter, ":{}", self.open_brackets)?;
        }
        formatter.write_str(if self.bracket_moved { "+(" } else { "" })
    }
}

/// A text that is not the text form of a [`Slot`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a slot that this release knows; export the dataset again, or upgrade")]
pub struct ParseSlotError(String);

impl FromStr for Slot {
    type Err = ParseSlotError;

    fn from_str(text: &str) -> Result<Self, ParseSlotError> {
        let unmoved = text.strip_suffix("+(");
        let rest = unmoved.unwrap_or(text);
        let (name, count) = rest.split_once(':').unwrap_or((rest, "0"));
        match (NAMES.iter().find(|(known, _)| *known == name), count.parse()) {
            (Some(&(_, place)), Ok(open_brackets)) => {
                Ok(Self { place, open_brackets, bracket_moved: unmoved.is_some() })
            }
            _ => Err(ParseSlotError(text.chars().take(40).collect())),
        }
    }
}
