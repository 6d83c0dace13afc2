//! The text of a definition, within a size limit. It consists of the source's own lines, and `...`
//! marks each place where something is left out.

use std::borrow::Cow;

use super::OutlineItem;
use crate::docstrings::Docstring;
use crate::lexer::whole_lines;
use crate::outline::ItemKind;

/// When a definition is too long, its docstring is cut to a quarter of the limit.
const DOCSTRING_SHARE: usize = 4;
/// One attribute in the outline of a class gets at most an eighth of the limit.
const ATTRIBUTE_SHARE: usize = 8;

impl<'a> OutlineItem<'a> {
    /// Its source in whole lines, from its decorators on. A class is given as an outline: its
    /// header, docstring, attributes and method signatures.
    ///
    /// Text over `max_bytes` first loses the end of its docstring, and then its own end.
    pub fn text(self, max_bytes: usize) -> String {
        let with_docstring_limit = |docstring_bytes| match self.kind() {
            ItemKind::Class => Cow::Owned(self.class_outline(docstring_bytes, max_bytes)),
            _ => self.whole_text(docstring_bytes),
        };
        let mut text = with_docstring_limit(max_bytes);
        if text.len() > max_bytes {
            text = with_docstring_limit(max_bytes / DOCSTRING_SHARE);
        }
        shorten(&text, max_bytes).into_owned()
    }

    /// The index of the logical line that holds the docstring, unless that is the header.
    fn docstring_line(self) -> Option<usize> {
        let header = self.name().map(|_| self.item().header)?;
        let docstring = Docstring::of(&self.outline.source, &self.outline.lines, header)?;
        Some(docstring.line).filter(|&line| line > header)
    }

    fn whole_text(self, docstring_bytes: usize) -> Cow<'a, str> {
        let (source, lines, item) = (&*self.outline.source, &*self.outline.lines, self.item());
        let whole = whole_lines(source, &lines[item.lines.clone()]);
        let Some(index) = self.docstring_line() else { return Cow::Borrowed(whole) };
        let docstring = whole_lines(source, &lines[index..=index]);
        let end = whole_lines(source, &lines[item.lines.start..=index]).len();
        let (before, after) = (&whole[..end - docstring.len()], &whole[end..]);
        Cow::Owned([before, &shorten(docstring, docstring_bytes), after].concat())
    }

    /// Stops soon after `max_bytes`, so that a huge class costs little.
    fn class_outline(self, docstring_bytes: usize, max_bytes: usize) -> String {
        let (source, lines) = (&*self.outline.source, &*self.outline.lines);
        let header_lines = |item: Self| &lines[item.item().lines.start..=item.item().header];
        let docstring_line = self.docstring_line();
        let mut text = whole_lines(source, header_lines(self)).to_owned();
        for member in self.descendants() {
            if text.len() > max_bytes {
                break;
            }
            let header = whole_lines(source, header_lines(member));
            text.push('\n');
            if Some(member.item().header) == docstring_line {
                text += &shorten(header, docstring_bytes);
            } else if member.kind() == ItemKind::Function && member.header().opens_block {
                let start = header_lines(member)[0].physical_start(source);
                text.extend([&source[start..member.header().end], " ..."]);
            } else {
                text += &shorten(header, max_bytes / ATTRIBUTE_SHARE);
            }
        }
        text
    }
}

/// Replaces the end of `text` with `...`, so that it fits `max_bytes`. A short last line stays,
/// because it usually closes a string or a bracket.
fn shorten(text: &str, max_bytes: usize) -> Cow<'_, str> {
    const MARK: &str = "...";
    if text.len() <= max_bytes {
        return Cow::Borrowed(text);
    }
    let last_line = text.rfind('\n').map_or("", |at| &text[at..]);
    let closes = last_line.trim_start().starts_with([')', ']', '}', '"', '\'']);
    let closing = if closes && last_line.len() <= max_bytes / 8 { last_line } else { "" };
    let room = max_bytes.saturating_sub(MARK.len() + closing.len());
    let fits = &text[..text.floor_char_boundary(room)];
    // Keep the indentation of the line that is cut, and put the mark in place of its text.
    let kept = fits.rsplit_once('\n').map_or(fits, |(_, cut_line)| {
        &fits[..fits.len() - cut_line.trim_start_matches([' ', '\t']).len()]
    });
    Cow::Owned([kept, MARK, closing].concat())
}
