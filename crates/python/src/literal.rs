//! Evaluates string and number literals.

use std::borrow::Cow;

/// A string literal, split into the meaning of its prefix and its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Literal<'a> {
    pub is_raw: bool,
    pub is_bytes: bool,
    pub is_formatted: bool,
    /// The text between the quotes.
    pub body: &'a str,
}

impl<'a> Literal<'a> {
    /// Splits the text of one whole literal, with its prefix and quotes.
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let quoted = text.trim_start_matches(['r', 'R', 'b', 'B', 'u', 'U', 'f', 'F', 't', 'T']);
        let prefix = &text[..text.len() - quoted.len()];
        let body = ["\"\"\"", "'''", "\"", "'"]
            .iter()
            .find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote))?;
        Some(Self {
            is_raw: prefix.contains(['r', 'R']),
            is_bytes: prefix.contains(['b', 'B']),
            is_formatted: prefix.contains(['f', 'F', 't', 'T']),
            body,
        })
    }

    /// The body with its escapes evaluated. An escape that names no character stays as written.
    pub(crate) fn value(&self) -> Cow<'a, str> {
        if self.is_raw || !self.body.contains('\\') {
            return Cow::Borrowed(self.body);
        }
        let mut value = String::with_capacity(self.body.len());
        let mut rest = self.body;
        while let Some((plain, escape)) = rest.split_once('\\') {
            value.push_str(plain);
            let (character, length) = self.escape(escape).unwrap_or((Some('\\'), 0));
            value.extend(character);
            rest = &escape[length..];
        }
        Cow::Owned(value + rest)
    }

    /// Evaluates the escape that follows a backslash. Returns its character, which is `None` for an
    /// escaped line break, and its length in bytes.
    fn escape(&self, text: &str) -> Option<(Option<char>, usize)> {
        let code = |digits: &str, radix| {
            let number = digits.chars().try_fold(0, |n, c| Some(n * radix + c.to_digit(radix)?));
            char::from_u32(number?)
        };
        let (character, length) = match text.bytes().next()? {
            b'\n' => return Some((None, 1)),
            same @ (b'\\' | b'\'' | b'"') => (char::from(same), 1),
            b'a' => ('\x07', 1),
            b'b' => ('\x08', 1),
            b'f' => ('\x0C', 1),
            b'n' => ('\n', 1),
            b'r' => ('\r', 1),
            b't' => ('\t', 1),
            b'v' => ('\x0B', 1),
            b'0'..=b'7' => {
                let length = text.bytes().take(3).take_while(|b| matches!(b, b'0'..=b'7')).count();
                (code(&text[..length], 8)?, length)
            }
            b'x' => (code(text.get(1..3)?, 16)?, 3),
            b'u' if !self.is_bytes => (code(text.get(1..5)?, 16)?, 5),
            b'U' if !self.is_bytes => (code(text.get(1..9)?, 16)?, 9),
            b'N' if !self.is_bytes => {
                let name = text.strip_prefix("N{")?;
                let name = &name[..name.bytes().take(100).position(|byte| byte == b'}')?];
                let is_plain = |c: char| c.is_ascii_alphanumeric() || c == ' ' || c == '-';
                let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(is_plain);
                (is_name.then(|| unicode_names2::character(name))??, name.len() + 3)
            }
            _ => return None,
        };
        Some((Some(character), length))
    }
}

/// One spelling for each number, so that `0xFF` equals `255` and `1.` equals `1.0`.
pub(crate) fn canonical_number(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii_digit()) && (text.len() == 1 || !text.starts_with('0'))
    {
        return Cow::Borrowed(text);
    }
    let plain = text.replace('_', "").to_ascii_lowercase();
    let plain = plain.trim_end_matches('l');
    let integer = match plain.split_at_checked(2) {
        Some(("0x", digits)) => u128::from_str_radix(digits, 16),
        Some(("0b", digits)) => u128::from_str_radix(digits, 2),
        Some(("0o", digits)) => u128::from_str_radix(digits, 8),
        _ => u128::from_str_radix(plain, if plain.starts_with('0') { 8 } else { 10 }),
    };
    let real = plain.trim_end_matches('j');
    Cow::Owned(match (integer, real.parse::<f64>()) {
        (Ok(integer), _) => integer.to_string(),
        (_, Ok(float)) if plain.contains(['.', 'e', 'j']) => {
            format!("{float:e}{}", &plain[real.len()..])
        }
        _ => plain.to_owned(),
    })
}
