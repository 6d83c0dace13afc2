//! Splits source text into logical lines, as Python's tokenizer does, but without making tokens.
//!
//! A *physical line* ends at a `\n`. A *logical line* is a statement, or the header of a block such
//! as `if x:`. It spans several physical lines where a bracket, a string or a backslash continues
//! it. Blank lines and comments between statements belong to no logical line.

use memchr::{memchr_iter, memrchr};

use crate::problem::MAX_NESTING;
use crate::quotes::{is_triple, is_word_byte, line_end, plain_end, string_end};
use crate::{Fault, recovery};

/// One logical line. Its offsets count bytes from the start of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    /// Where its first token starts.
    pub start: usize,
    /// Where its last token ends; a comment may follow.
    pub end: usize,
    /// The number of the physical line that holds `start`, counted from 1.
    pub line_number: u32,
    /// Columns of indentation, with tab stops of eight.
    pub indent: usize,
    pub kind: LineKind,
    /// Whether it ends with `:`.
    pub opens_block: bool,
    /// A fault that the lexer saw, such as an unclosed bracket.
    pub fault: Option<Fault>,
}

/// The kind of a logical line, judged by its first word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Decorator,
    Def,
    Class,
    If,
    Elif,
    Else,
    Loop,
    Try,
    Except,
    Finally,
    Match,
    /// `case` is a keyword only inside a `match`, so `LineKind::of` never returns this.
    Case,
    Other,
}

impl LineKind {
    /// The kind of line that starts with this text.
    pub(crate) fn of(text: &[u8]) -> Self {
        // Most lines show by their first letters that they are of no special kind.
        if let [b's' | b'r', ..] | [b'a', b's', b's', ..] = text {
            return Self::Other;
        }
        match first_word(text) {
            b"def" => Self::Def,
            b"class" => Self::Class,
            b"if" => Self::If,
            b"elif" => Self::Elif,
            b"else" => Self::Else,
            b"for" | b"while" => Self::Loop,
            b"try" => Self::Try,
            b"except" => Self::Except,
            b"finally" => Self::Finally,
            b"match" if text.ends_with(b":") => Self::Match,
            b"async" => match first_word(after_word(text)) {
                b"def" => Self::Def,
                b"for" => Self::Loop,
                _ => Self::Other,
            },
            b"" if text.starts_with(b"@") => Self::Decorator,
            _ => Self::Other,
        }
    }

    /// Whether a function or class starts here.
    pub(crate) fn starts_definition(self) -> bool {
        matches!(self, Self::Decorator | Self::Def | Self::Class)
    }
}

impl Line {
    pub(crate) fn text<'a>(&self, source: &'a str) -> &'a str {
        &source[self.start..self.end]
    }

    /// Where its first physical line starts, indentation included.
    pub(crate) fn physical_start(&self, source: &str) -> usize {
        memrchr(b'\n', &source.as_bytes()[..self.start]).map_or(0, |at| at + 1)
    }

    /// The name that a `def` or `class` line defines.
    pub(crate) fn defined_name<'a>(&self, source: &'a str) -> &'a str {
        let mut rest = self.text(source).as_bytes();
        if first_word(rest) == b"async" {
            rest = after_word(rest);
        }
        rest = after_word(rest);
        let start = self.end - rest.len();
        &source[start..start + first_word(rest).len()]
    }
}

/// Whether the text starts a `with` or an `async with`.
pub(crate) fn starts_with_statement(text: &[u8]) -> bool {
    first_word(if first_word(text) == b"async" { after_word(text) } else { text }) == b"with"
}

pub(crate) fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().position(|&byte| !is_word_byte(byte)).unwrap_or(text.len())]
}

/// The text after the first word and the white space that follows it.
fn after_word(text: &[u8]) -> &[u8] {
    let rest = &text[first_word(text).len()..];
    let gap = rest.iter().take_while(|byte| byte.is_ascii_whitespace() || **byte == b'\\').count();
    &rest[gap..]
}

/// Measures the indentation that starts at `at`. Returns its width in columns, and its end.
pub(crate) fn indentation(text: &[u8], mut at: usize) -> (usize, usize) {
    let mut columns = 0;
    loop {
        while text.get(at..at + 4) == Some(b"    ") {
            (columns, at) = (columns + 4, at + 4);
        }
        columns = match text.get(at) {
            Some(b' ') => columns + 1,
            Some(b'\t') => columns / 8 * 8 + 8,
            Some(0x0C) => 0,
            _ => return (columns, at),
        };
        at += 1;
    }
}

/// The logical lines of a file whose line ends are `\n`. Valid code is split exactly as Python
/// splits it. In broken code the faulty lines are marked, and the others keep their structure.
pub(crate) fn logical_lines(source: &str) -> Vec<Line> {
    logical_lines_with(source, |lexer, lines| lexer.read_until(source.len(), lines)).0
}

/// Works like [`logical_lines`], but leaves it to `read` to take the lexer through the text.
/// Also returns whether those lines were dropped, and the text was read again.
pub(crate) fn logical_lines_with(
    source: &str,
    read: impl FnOnce(&mut Lexer<'_>, &mut Vec<Line>),
) -> (Vec<Line>, bool) {
    let mut lexer = Lexer::new(source, Pass::First);
    let mut lines = Vec::with_capacity(source.len() / 48);
    read(&mut lexer, &mut lines);
    if lexer.ended_inside_string {
        lines = Lexer::new(source, Pass::SeekUnclosedString).lines();
    }
    recovery::contain_faults(source, &mut lines);
    (lines, lexer.ended_inside_string)
}

/// The lines of a part of a file, or `None` if the part is broken or ends inside a line.
pub(crate) fn whole_logical_lines(part: &str) -> Option<Vec<Line>> {
    let lines = Lexer::new(part, Pass::First).lines();
    lines.iter().all(|line| line.fault.is_none()).then_some(lines)
}

/// Splits lines without the recovery that lets later text change earlier lines.
pub(crate) fn logical_lines_without_lookahead(source: &str) -> Vec<Line> {
    Lexer::new(source, Pass::WithoutLookahead).lines()
}

/// The physical lines that `lines` span, with their indentation and any final comment.
pub(crate) fn whole_lines<'a>(source: &'a str, lines: &[Line]) -> &'a str {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return "" };
    &source[first.physical_start(source)..line_end(source.as_bytes(), last.end)]
}

/// Finds the first byte that can change where a logical line ends. The lexer skips all others.
fn first_significant(text: &[u8]) -> Option<usize> {
    // Without `||` or a table, a processor tests a whole block at once.
    let is_significant = |byte: u8| {
        let is_any = |bytes: &[u8]| bytes.iter().fold(false, |any, it| any | (*it == byte));
        is_any(b"\n#\\\"'()[]{}")
    };
    let (blocks, rest) = text.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let mut marks = [0; 16];
        marks.iter_mut().zip(block).for_each(|(mark, &it)| *mark = u8::from(is_significant(it)));
        let marks = u128::from_le_bytes(marks);
        if marks != 0 {
            return Some(16 * index + marks.trailing_zeros() as usize / 8);
        }
    }
    Some(16 * blocks.len() + rest.iter().position(|&byte| is_significant(byte))?)
}

/// How the lexer treats strings.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    First,
    /// The first pass ended inside a triple-quoted string, so find the one that was left open.
    SeekUnclosedString,
    /// Read f-strings like other strings, because a broken field could reach any distance ahead.
    WithoutLookahead,
}

pub(crate) struct Lexer<'a> {
    text: &'a [u8],
    pub at: usize,
    pub line_number: u32,
    pass: Pass,
    /// Whether the text ended inside a triple-quoted string.
    ended_inside_string: bool,
}

impl<'a> Lexer<'a> {
    fn new(source: &'a str, pass: Pass) -> Self {
        Self { text: source.as_bytes(), at: 0, line_number: 1, pass, ended_inside_string: false }
    }

    fn lines(&mut self) -> Vec<Line> {
        let mut lines = Vec::with_capacity(self.text.len() / 48);
        self.read_until(self.text.len(), &mut lines);
        lines
    }

    /// Reads the lines that start before `end`. The last may reach past it.
    pub(crate) fn read_until(&mut self, end: usize, lines: &mut Vec<Line>) {
        // The indentation before a lone backslash counts for the line that it continues.
        let mut continued_indent = 0;
        while self.at < end {
            let (columns, start) = indentation(self.text, self.at);
            let indent =
                if continued_indent > 0 { std::mem::take(&mut continued_indent) } else { columns };
            self.at = start;
            match self.text.get(self.at..).unwrap_or_default() {
                [] | [b'\n', ..] => {}
                [b'#', ..] => self.at = line_end(self.text, self.at),
                [b'\\', b'\n', ..] => (continued_indent, self.at) = (indent, self.at + 1),
                _ => lines.push(self.line(indent)),
            }
            self.at += 1;
            self.line_number = self.line_number.wrapping_add(1);
        }
    }

    /// Reads one logical line, and stops on its `\n`.
    fn line(&mut self, indent: usize) -> Line {
        let (text, start, line_number) = (self.text, self.at, self.line_number);
        let (mut depth, mut fault, mut comment) = (0, None, None);
        loop {
            let Some(gap) = first_significant(&text[self.at..]) else {
                self.at = text.len();
                break;
            };
            self.at += gap;
            match text[self.at] {
                b'\n' if depth == 0 || self.statement_follows() => break,
                b'\n' => (self.line_number, comment) = (self.line_number.wrapping_add(1), None),
                b'#' => {
                    comment = Some(self.at);
                    self.at = line_end(text, self.at) - 1;
                }
                b'\\' if text.get(self.at + 1) == Some(&b'\n') => {
                    (self.at, self.line_number) = (self.at + 1, self.line_number.wrapping_add(1));
                }
                b'"' | b'\'' => {
                    if !self.skip_string(indent) {
                        fault = fault.or(Some(Fault::Syntax));
                        break;
                    }
                    continue;
                }
                b'(' | b'[' | b'{' => {
                    depth += 1;
                    if depth > MAX_NESTING {
                        fault = Some(Fault::TooDeep);
                    }
                }
                b')' | b']' | b'}' if depth > 0 => depth -= 1,
                _ => fault = fault.or(Some(Fault::Syntax)),
            }
            self.at += 1;
        }
        let mut code = text[start..comment.unwrap_or(self.at)].trim_ascii_end();
        // A backslash may continue a line into a blank one.
        while let (None, [rest @ .., b'\\']) = (fault, code) {
            code = rest.trim_ascii_end();
        }
        let fault = fault.or((depth > 0).then_some(Fault::Syntax));
        let opens_block = code.ends_with(b":");
        let (end, kind) = (start + code.len(), LineKind::of(code));
        Line { start, end, line_number, indent, kind, opens_block, fault }
    }

    /// Whether the next physical line starts with `def`, `class` or `assert`. These cannot stand
    /// inside brackets, so a bracket that is still open was never closed.
    fn statement_follows(&self) -> bool {
        let rest = &self.text[indentation(self.text, self.at + 1).1..];
        matches!(rest.first(), Some(b'a' | b'c' | b'd'))
            && (matches!(LineKind::of(rest), LineKind::Def | LineKind::Class)
                || first_word(rest) == b"assert")
    }

    /// Moves past the string that opens here, and says whether it was closed.
    fn skip_string(&mut self, indent: usize) -> bool {
        let open = self.at;
        let find_end = if self.pass == Pass::WithoutLookahead { plain_end } else { string_end };
        let mut end = find_end(self.text, open);
        if is_triple(self.text, open) {
            self.ended_inside_string |= end.is_err();
            if self.pass == Pass::SeekUnclosedString
                && let Some(cut) = recovery::unclosed_string_end(self.text, open, end, indent)
            {
                (end, self.pass) = (Err(cut), Pass::First);
            }
        }
        let (Ok(stop) | Err(stop)) = end;
        let breaks = memchr_iter(b'\n', &self.text[open..stop]).count();
        (self.at, self.line_number) = (stop, self.line_number.wrapping_add(breaks as u32));
        end.is_ok()
    }
}
