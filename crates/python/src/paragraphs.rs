//! Splits a file into logical lines without reading the parts that an earlier file had.
//!
//! A *paragraph* runs up to the next definition that has a blank line above it. Most paragraphs stay
//! the same from one version of a file to the next, and hashing one is much quicker than lexing it.

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use memchr::memchr_iter;
use memchr::memmem::Finder;
use xxhash_rust::xxh3::xxh3_128;

use crate::cache::Cache;
use crate::lexer::{Line, indentation, logical_lines_with, whole_logical_lines};
use crate::scanner::Function;

/// A longer paragraph seldom stays the same, and would take much of the cache's memory.
const MAX_BYTES: usize = 8 << 10;
const MAX_PARAGRAPHS: usize = 32_000;

/// The lines of a paragraph, counted from its start.
struct Paragraph {
    lines: Box<[Line]>,
    line_breaks: u32,
    /// The first function that was found in it, with the indices of its lines. Keeping that here spares
    /// a second look-up, most of which is waiting for memory.
    function: OnceLock<(Range<usize>, Function)>,
}

/// A file's logical lines, and the paragraphs that they came from, each with the index of its first.
pub(crate) struct Split {
    pub lines: Vec<Line>,
    paragraphs: Vec<(usize, Arc<Option<Paragraph>>)>,
}

impl Split {
    /// The function that has these lines, if they are in one paragraph that keeps no other.
    pub(crate) fn function(
        &self,
        lines: Range<usize>,
        read: impl FnOnce() -> Function,
    ) -> Option<&Function> {
        let later = self.paragraphs.partition_point(|it| it.0 <= lines.start);
        let (first, paragraph) = self.paragraphs[..later].last()?;
        let (paragraph, within) =
            (Option::as_ref(paragraph)?, lines.start - first..lines.end - first);
        paragraph.lines.get(within.clone())?;
        let (kept, function) = paragraph.function.get_or_init(|| (within.clone(), read()));
        (*kept == within).then_some(function)
    }
}

/// It holds `None` for a paragraph that cannot be read alone, such as one that ends inside a string.
#[derive(Default)]
pub(crate) struct Paragraphs(Cache<Option<Paragraph>, MAX_PARAGRAPHS>);

impl Paragraphs {
    pub(crate) fn split(&self, source: &str) -> Split {
        let mut paragraphs = Vec::with_capacity(source.len() / 256);
        let (lines, is_read_again) = logical_lines_with(source, |lexer, lines| {
            while let Some(rest) = source.get(lexer.at..).filter(|rest| !rest.is_empty()) {
                let (offset, lines_above) = (lexer.at, lexer.line_number.wrapping_sub(1));
                let text = &rest[..paragraph_length(rest.as_bytes())];
                let cached = (text.len() <= MAX_BYTES)
                    .then(|| self.0.get_or_compute(xxh3_128(text.as_bytes()), || read(text)));
                let Some(Some(paragraph)) = cached.as_deref() else {
                    lexer.read_until(offset + text.len(), lines);
                    continue;
                };
                let first = lines.len();
                lines.extend(paragraph.lines.iter().map(|line| Line {
                    start: line.start + offset,
                    end: line.end + offset,
                    line_number: line.line_number.wrapping_add(lines_above),
                    ..*line
                }));
                lexer.at += text.len();
                lexer.line_number = lexer.line_number.wrapping_add(paragraph.line_breaks);
                paragraphs.extend(cached.map(|it| (first, it)));
            }
        });
        Split { lines, paragraphs: if is_read_again { Vec::new() } else { paragraphs } }
    }
}

fn read(text: &str) -> Option<Paragraph> {
    let line_breaks = memchr_iter(b'\n', text.as_bytes()).count() as u32;
    Some(Paragraph {
        lines: whole_logical_lines(text)?.into(),
        line_breaks,
        function: OnceLock::new(),
    })
}

fn paragraph_length(text: &[u8]) -> usize {
    static BLANK_LINE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("\n\n"));
    let starts_definition = |at: &usize| {
        let line = &text[indentation(text, *at).1..];
        line.starts_with(b"def ") || line.starts_with(b"@") || line.starts_with(b"async def ")
    };
    let after_blanks = |at: usize| at + text[at..].iter().take_while(|&&it| it == b'\n').count();
    let mut at = 0;
    while let Some(gap) = BLANK_LINE.find(&text[at..]) {
        at = after_blanks(at + gap);
        if starts_definition(&at) {
            return at;
        }
    }
    text.len()
}
