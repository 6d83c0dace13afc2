//! Writes the shape of string literals. That is their value, so quotes and escapes do not count.

use std::ops::Range;

use crate::literal::Literal;

/// Writes a run of adjacent literals, and the text around the fields of formatted ones.
#[derive(Default)]
pub(super) struct Strings<'a> {
    /// Bit 0 is set if any of the adjacent literals is bytes, and bit 1 if any is an f-string.
    pub flags: u8,
    /// The formatted literals that are open, each with the part of its body not yet written.
    open: Vec<(Literal<'a>, Range<usize>)>,
}

impl<'a> Strings<'a> {
    /// Starts a literal. A plain one is written whole. For an f-string this returns true, and the
    /// caller must visit its fields and then call `close`.
    pub(super) fn enter(&mut self, text: &'a str, start: usize, written: &mut Vec<u8>) -> bool {
        let backticks = Literal { is_raw: true, body: text, ..Literal::default() };
        let literal = Literal::parse(text).unwrap_or(backticks);
        self.flags |= u8::from(literal.is_bytes) | u8::from(literal.is_formatted) << 1;
        if literal.is_formatted {
            let prefix = text.find(['"', '\'']).unwrap_or_default();
            let body = start + (prefix + text.len() - literal.body.len()) / 2;
            self.open.push((literal, body..body + literal.body.len()));
        } else {
            write_value(literal, written);
        }
        literal.is_formatted
    }

    /// Starts a format specification, which mixes text and fields as an f-string does.
    pub(super) fn enter_specification(&mut self, range: Range<usize>) {
        self.open.push((self.open.last().map(|open| open.0).unwrap_or_default(), range));
    }

    /// Writes the text before a replacement field. It is cut from the source, because tree-sitter
    /// counts backslashes at the end of a raw literal as part of its closing quote.
    pub(super) fn write_until_field(
        &mut self,
        source: &str,
        field: Range<usize>,
        written: &mut Vec<u8>,
    ) {
        let Some((literal, rest)) = self.open.last_mut() else { return };
        let text = source.get(rest.start..field.start.min(rest.end)).unwrap_or_default();
        rest.start = field.end;
        if text.contains(['{', '}']) {
            let body = &text.replace("{{", "{").replace("}}", "}");
            write_value(Literal { body, ..*literal }, written);
        } else {
            write_value(Literal { body: text, ..*literal }, written);
        }
    }

    /// Writes the text after the last field.
    pub(super) fn close(&mut self, source: &str, written: &mut Vec<u8>) {
        self.write_until_field(source, source.len()..source.len(), written);
        self.open.pop();
        // A literal inside one of the fields may have reset the flags.
        self.flags = 2;
    }
}

fn write_value(literal: Literal<'_>, written: &mut Vec<u8>) {
    let (value, start) = (literal.value(), written.len());
    written.extend_from_slice(value.as_bytes());
    // An escape for half of a surrogate pair is not evaluated, so make its case uniform.
    for (at, _) in value.match_indices('\\') {
        if let [_, b'u', b'd' | b'D', ..] = value.as_bytes()[at..] {
            written[start + at..].iter_mut().take(6).for_each(u8::make_ascii_lowercase);
        }
    }
}
