//! Splits a file into its definitions, without reading those again that were seen before.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::lexer::paired;
use super::scanner::Analysis;
use super::{CACHED_DEFINITIONS, Class, Engine, Lexer, Token, Tokens, joined, remembered};
use crate::profile::Shape;

/// This many of a definition's first bytes lead to the one that last started with them.
const KEY_BYTES: usize = 64;
const MAX_HEADER_TOKENS: usize = 300;
const MAX_NESTING: usize = 64;

/// What a definition's first tokens say.
#[derive(Clone, Debug)]
pub(crate) struct Header {
    pub shape: Shape,
    pub name: String,
    /// The type that it is a method of, where the header says so.
    pub owner: String,
    pub base: String,
    /// The type that a function gives.
    pub result: String,
    /// How many parameters it has.
    pub arity: usize,
    /// How many bytes it has, up to and with the brace of its body.
    pub len: usize,
}

/// A definition or a statement that is not split further. It is the same wherever it stands.
pub(crate) struct Leaf {
    header: Option<Arc<Header>>,
    is_test: bool,
    /// For each combination of the file's marks.
    pub(super) analyses: [OnceLock<Analysis>; 4],
}

/// A leaf, or a definition that holds others.
pub(crate) struct Item {
    pub range: Range<usize>,
    pub parent: Option<usize>,
    pub header: Option<Arc<Header>>,
    /// Whether it or an item around it has a test's attribute.
    pub is_test: bool,
    pub leaf: Option<Arc<Leaf>>,
}

impl Item {
    pub(crate) fn shape(&self) -> Option<Shape> {
        self.header.as_ref().map(|it| it.shape)
    }

    /// The items around it, from the inside out.
    pub(crate) fn parents<'a>(&self, all: &'a [Self]) -> impl Iterator<Item = &'a Self> + use<'a> {
        std::iter::successors(self.parent, |&at| all[at].parent).map(|at| &all[at])
    }
}

/// What a leaf's last token needs after it to be the last.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Nothing,
    AnotherItem,
    AnotherLine,
    Closer,
}

/// Where an item starts, with all else that decides how it is read.
#[derive(Clone, Copy)]
struct Start<'t> {
    text: &'t str,
    start: usize,
    is_in_class: bool,
    by_indentation: bool,
    may_open: bool,
}

impl Start<'_> {
    /// That of the item's first bytes, if the file has so many.
    fn digest(&self, len: usize) -> Option<u128> {
        let bytes = self.text.as_bytes().get(self.start..self.start + len)?;
        Some(xxh3_128_with_seed(bytes, self.is_in_class.into()))
    }
}

/// What was read from an item's first token on.
#[derive(Clone)]
struct Read {
    len: usize,
    digest: u128,
    last: Ending,
    found: Found,
}

#[derive(Clone)]
enum Found {
    Leaf(Arc<Leaf>),
    /// A header, whether it marks a test, and how many round brackets are open at its end.
    Opening(Arc<Header>, bool, usize),
}

/// What need not be read again.
pub(super) struct Outlines {
    /// Mining, rewrites and diffs each ask for the same version of a file.
    files: Cache<u128, Arc<[Item]>, ByItems>,
    leaves: Cache<u128, Arc<Leaf>>,
    /// The item that last started with these bytes.
    starts: Cache<u128, Read>,
}

#[derive(Clone)]
struct ByItems;

impl Weighter<u128, Arc<[Item]>> for ByItems {
    fn weight(&self, _: &u128, items: &Arc<[Item]>) -> u64 {
        items.len() as u64 + 4
    }
}

impl Outlines {
    pub(super) fn new() -> Self {
        Self {
            files: Cache::with_weighter(2000, CACHED_DEFINITIONS as u64, ByItems),
            leaves: Cache::new(CACHED_DEFINITIONS),
            starts: Cache::new(CACHED_DEFINITIONS),
        }
    }
}

impl Engine {
    /// The items of a file, each after the one around it.
    pub(crate) fn outline(&self, text: &str) -> Arc<[Item]> {
        remembered(&self.outlines.files, xxh3_128(text.as_bytes()), || {
            self.split(text, false).or_else(|| self.split(text, true)).unwrap_or_default().into()
        })
    }

    /// By brackets it gives `None` unless all of them match. By indentation it never does.
    fn split(&self, text: &str, by_indentation: bool) -> Option<Vec<Item>> {
        let (mut items, mut open) = (Vec::<Item>::new(), Vec::<(usize, usize)>::new());
        let (mut at, mut owed, mut is_all_test) = (0, 0_usize, false);
        while let Some(first) = Lexer::new(text, at, &self.profile.lexis).next() {
            let has_left = |item: &Item| {
                first.starts_line
                    && indentation(text, first.start) <= indentation(text, item.range.start)
            };
            let around = open.last().map(|it| &items[it.0]);
            if around
                .is_some_and(|it| if by_indentation { has_left(it) } else { first.text == "}" })
            {
                let (index, brackets) = open.pop()?;
                at = if first.text == "}" { first.end() } else { at };
                (items[index].range.end, owed) = (at, owed + brackets);
                continue;
            }
            if first.class == Class::Close || matches!(first.text, ";" | ",") {
                owed = if first.class == Class::Close && !by_indentation {
                    owed.checked_sub(1)?
                } else {
                    owed
                };
                at = first.end();
                continue;
            }
            let (parent, start) = (open.last().map(|it| it.0), first.start);
            let is_in_class = around.is_some_and(|it| it.shape() == Some(Shape::Class));
            let is_test = is_all_test || around.is_some_and(|it| it.is_test);
            let may_open = open.len() < MAX_NESTING;
            let read;
            (read, at) =
                self.recall(Start { text, start, is_in_class, by_indentation, may_open })?;
            match read.found {
                Found::Leaf(leaf) => {
                    match parent.filter(|_| leaf.is_test && text[start..].starts_with("#!")) {
                        Some(parent) => items[parent].is_test = true,
                        None => is_all_test |= leaf.is_test && text[start..].starts_with("#!"),
                    }
                    items.push(Item {
                        range: start..start + read.len,
                        parent,
                        header: leaf.header.clone(),
                        is_test: is_test || leaf.is_test,
                        leaf: Some(leaf),
                    });
                }
                Found::Opening(header, marks_test, brackets) => {
                    open.push((items.len(), brackets));
                    items.push(Item {
                        range: start..text.len(),
                        parent,
                        header: Some(header),
                        is_test: is_test || marks_test,
                        leaf: None,
                    });
                }
            }
        }
        (by_indentation || open.is_empty() && owed == 0).then_some(items)
    }

    /// The item that starts there, and where to look for the next one.
    fn recall(&self, from: Start<'_>) -> Option<(Read, usize)> {
        let Start { text, start, by_indentation, may_open, .. } = from;
        let key =
            from.digest(KEY_BYTES.min(text.len() - start)).filter(|_| may_open && !by_indentation);
        if let Some(known) = key.and_then(|key| self.outlines.starts.get(&key))
            && from.digest(known.len) == Some(known.digest)
            && let next = Lexer::new(text, start + known.len, &self.profile.lexis).next()
            && ends(known.last, next)
        {
            return Some((known, next.map_or(text.len(), |it| it.start)));
        }
        let read = self.read(from)?;
        if let Some(key) = key {
            self.outlines.starts.insert(key, read.clone());
        }
        let end = start + read.len;
        Some((read, end))
    }

    fn read(&self, from: Start<'_>) -> Option<Read> {
        let Start { text, start, is_in_class, by_indentation, may_open } = from;
        let lexis = &self.profile.lexis;
        let (mut tokens, mut open) = (Vec::<Token<'_>>::new(), Vec::new());
        let (mut lexer, mut last) = (Lexer::new(text, start, lexis).peekable(), Ending::Nothing);
        let (margin, mut has_body) =
            (if by_indentation { indentation(text, start) } else { 0 }, false);
        while let Some(token) = lexer.next() {
            tokens.push(token);
            match token.class {
                Class::Open => open.push(token.text),
                Class::Close
                    if !matches!(
                        (open.pop(), token.text),
                        (Some("("), ")") | (Some("["), "]") | (Some("{"), "}")
                    ) && !by_indentation =>
                {
                    return None;
                }
                _ => {}
            }
            if token.text == "{"
                && may_open
                && open.len() <= 2
                && !has_body
                && tokens.len() <= MAX_HEADER_TOKENS
            {
                has_body = open.len() == 1;
                let header = paired(tokens.clone());
                if let Some(found) = self.header(&header, is_in_class, true) {
                    let len = found.len;
                    let found = Found::Opening(found.into(), self.is_test(&header), open.len() - 1);
                    return Some(Read {
                        len,
                        digest: from.digest(len)?,
                        last: Ending::Nothing,
                        found,
                    });
                }
            }
            let next = lexer.peek().copied();
            last = match token.text {
                ";" => Ending::Nothing,
                "]" if tokens.text(0) == "#" && tokens.text(1) == "!" => Ending::Nothing,
                "}" => Ending::AnotherItem,
                _ if lexis.ends_at_lines && token.ends_value() && tokens.text(0) != "@" => {
                    Ending::AnotherLine
                }
                _ => Ending::Closer,
            };
            let is_over = match next.filter(|_| by_indentation) {
                None => open.is_empty() && ends(last, next),
                Some(next) if !next.starts_line || indentation(text, next.start) > margin => false,
                Some(next) if next.class == Class::Close => indentation(text, next.start) < margin,
                Some(next) => {
                    ends(last, Some(next))
                        || next.text != "{" && indentation(text, token.start) > margin
                }
            };
            if is_over {
                break;
            }
        }
        (open.is_empty() || by_indentation).then_some(())?;

        let len = tokens.bytes().len();
        let digest = from.digest(len)?;
        let leaf = remembered(&self.outlines.leaves, digest, || {
            let tokens = paired(tokens);
            let header = self.header(&tokens, is_in_class, false).map(Arc::new);
            Arc::new(Leaf { header, is_test: self.is_test(&tokens), analyses: Default::default() })
        });
        Some(Read { len, digest, last, found: Found::Leaf(leaf) })
    }

    /// In a class, the text that the patterns see starts with `member`.
    fn header(
        &self,
        tokens: &[Token<'_>],
        is_in_class: bool,
        holds_others: bool,
    ) -> Option<Header> {
        let body = tokens
            .find_top(&["{"])
            .filter(|_| !holds_others)
            .map_or(tokens.len(), |at| at + 1)
            .min(MAX_HEADER_TOKENS);
        let own = &tokens[after_attributes(tokens).min(body)..body];
        let text = [if is_in_class { "member " } else { "" }, &joined(own)].concat();
        let mut rules = self
            .profile
            .headers
            .iter()
            .zip(&self.headers)
            .filter(|(rule, _)| rule.0.holds_others() == holds_others);
        let (shape, groups) = rules.find_map(|(rule, pattern)| {
            Some((rule.0, pattern.groups(&text, ["name", "owner", "base", "result"])?))
        })?;
        let [name, owner, base, result] = groups.map(str::to_owned);
        let parameters = (0..own.len()).find(|&at| own[at].text == name && own.text(at + 1) == "(");
        let arity = parameters.map_or(0, |at| own.inside(at + 1).arguments().len());
        Some(Header { shape, name, owner, base, result, arity, len: tokens[..body].bytes().len() })
    }

    /// A macro that makes tests counts as one, so any attribute in it is looked at.
    fn is_test(&self, tokens: &[Token<'_>]) -> bool {
        let Some(pattern) = &self.test_attributes else { return false };
        let own = after_attributes(tokens);
        let marks_test = |at: usize| {
            let open = at + 1 + usize::from(tokens.text(at + 1) == "!");
            tokens.text(open) == "["
                && (at < own || tokens.text(open + 1) != "cfg")
                && pattern.is_match(&joined(tokens.inside(open)))
        };
        (0..tokens.len()).any(|at| tokens[at].text == "#" && marks_test(at))
    }
}

fn after_attributes(tokens: &[Token<'_>]) -> usize {
    let mut at = 0;
    loop {
        at = match (tokens.text(at), tokens.text(at + 1)) {
            ("#", "[") => tokens.after(at + 1),
            ("#", "!") => tokens.after(at + 2),
            ("@" | ".", name) if name != "interface" && tokens.is(at + 1, Class::Word) => {
                match tokens.text(at + 2) {
                    "(" => tokens.after(at + 2),
                    _ => at + 2,
                }
            }
            _ => return at,
        };
    }
}

fn ends(last: Ending, next: Option<Token<'_>>) -> bool {
    let Some(next) = next.filter(|it| it.class != Class::Close && last != Ending::Nothing) else {
        return true;
    };
    let goes_on =
        ["else", "catch", "finally", "from", "as", "extends", "implements", "instanceof", "in"]
            .contains(&next.text);
    let starts_item = next.class == Class::Word && !goes_on
        || matches!(next.text, "@" | "#")
        || next.text == "<" && last == Ending::AnotherItem;
    starts_item && (last == Ending::AnotherItem || last == Ending::AnotherLine && next.starts_line)
}

/// That of the line that holds a place. Only the start of a long line is searched.
fn indentation(text: &str, at: usize) -> usize {
    let near = &text.as_bytes()[at.saturating_sub(1000)..at];
    let line = &near[memchr::memrchr(b'\n', near).map_or(0, |it| it + 1)..];
    line.iter().take_while(|it| it.is_ascii_whitespace()).count()
}
