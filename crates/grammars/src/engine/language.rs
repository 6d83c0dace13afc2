//! A profile as a [`Language`].

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use repoquarry_language::{
    Answer, Assertion, Claim, Conventions, DecodeError, FileRole, Language, Part, Place, Reading,
    Resolver, Role, Scan, Scanner,
};
use repoquarry_smartcap::Difficulty;

use super::claims::framework;
use super::{Class, Engine, Item, Tokens, joined};
use crate::context::ContextFinder;
use crate::profile::{Pattern, Profile};

/// A file with longer lines than this, on average, is minified.
const MINIFIED_LINE_BYTES: usize = 500;

/// One language. Its engine is made when a file of it is first read.
#[derive(Clone, Copy)]
pub(crate) struct Grammar {
    pub profile: &'static Profile,
    pub engine: &'static LazyLock<Engine>,
}

impl Scanner for Grammar {
    fn scan(&self, source: &str) -> Scan {
        self.engine.scan(source, true)
    }

    fn scan_among_code(&self, source: &str) -> Scan {
        self.engine.scan(source, false)
    }
}

/// Paths are judged without an engine, since a build looks at those of languages that it does not read.
fn matches_path(pattern: &'static str, path: &str) -> bool {
    static PATTERNS: LazyLock<Mutex<HashMap<&str, &Pattern>>> = LazyLock::new(Mutex::default);
    let mut all = PATTERNS.lock().unwrap_or_else(PoisonError::into_inner);
    let compiled =
        *all.entry(pattern).or_insert_with(|| Box::leak(Box::new(Pattern::new(pattern))));
    drop(all);
    compiled.is_match(path)
}

fn is_generated(file: &[u8]) -> bool {
    let start = &file[..file.len().min(1500)];
    const NOTICE: &str =
        r"(?m)^[ \t]*(//|/?\*).*(@generated|(?i:generated).*(DO NOT|[Dd]o not) (EDIT|edit|modify))";
    // The word alone is much quicker to search for.
    ["enerated", "ENERATED"].iter().any(|it| memchr::memmem::find(start, it.as_bytes()).is_some())
        && pattern!(NOTICE).is_match(&String::from_utf8_lossy(start))
        || file.len() > 10 * MINIFIED_LINE_BYTES
            && file.len() / MINIFIED_LINE_BYTES > memchr::memchr_iter(b'\n', file).count()
}

fn leaf_at(items: &[Item], offset: usize) -> Option<&Item> {
    items[..items.partition_point(|it| it.range.start <= offset)]
        .last()
        .filter(|it| it.leaf.is_some() && offset <= it.range.end)
}

/// A range with the comments above it and the rest of its last line, where it has its lines to itself.
fn with_its_lines(text: &str, range: Range<usize>) -> Range<usize> {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |it| it + 1);
    let mut start = line_start(range.start);
    if !text[start..range.start].trim().is_empty() {
        return range;
    }
    while let Some(above) = start.checked_sub(1).map(line_start)
        && let line = text[above..start].trim()
        && (line.is_empty() || line.starts_with("//") && !line.starts_with("//!"))
    {
        start = above;
    }
    let rest = text[range.end..]
        .split_inclusive('\n')
        .next()
        .filter(|it| it.trim().is_empty() || it.trim().starts_with("//"));
    start..range.end + rest.map_or(0, str::len)
}

/// The text without some ranges, which are in order.
fn without(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> String {
    let (mut kept, mut at) = (String::new(), 0);
    for range in ranges {
        kept += &text[at..range.start.max(at)];
        at = range.end.max(at);
    }
    kept + &text[at..]
}

impl Language for Grammar {
    fn conventions(&self) -> &'static Conventions {
        &self.profile.conventions
    }

    fn is_test_path(&self, path: &str) -> bool {
        matches_path(self.profile.test_paths, path)
    }

    fn is_foreign_path(&self, path: &str) -> bool {
        matches_path(self.profile.foreign_paths, path)
    }

    fn classify(&self, is_test_path: bool) -> FileRole {
        FileRole {
            is_test: is_test_path || self.profile.test_attributes.is_some(),
            is_production: !is_test_path,
        }
    }

    fn production_part<'a>(&self, file: &'a [u8]) -> Cow<'a, [u8]> {
        if is_generated(file) {
            return Cow::Borrowed(&[]);
        } else if !self.engine.may_have_tests(file) {
            return file.into();
        }
        let text = str::from_utf8(file).map_or_else(|_| String::from_utf8_lossy(file), Cow::from);
        let items = self.engine.outline(&text);
        let outermost =
            items.iter().filter(|it| it.is_test && it.parent.is_none_or(|at| !items[at].is_test));
        without(&text, outermost.map(|it| with_its_lines(&text, it.range.clone())))
            .into_bytes()
            .into()
    }

    fn decode<'a>(&self, file: &'a [u8]) -> Result<Cow<'a, str>, DecodeError> {
        let text = str::from_utf8(file).map_err(|_| DecodeError::Invalid("utf-8".to_owned()))?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text: Cow<'_, str> = match memchr::memchr(b'\r', file) {
            Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
            None => text.into(),
        };
        if is_generated(text.as_bytes()) { Err(DecodeError::Generated) } else { Ok(text) }
    }

    fn scanner(&self) -> Box<dyn Scanner> {
        Box::new(*self)
    }

    fn resolver(&self) -> Option<Box<dyn Resolver>> {
        Some(Box::new(ContextFinder::new(*self)))
    }

    fn definitions_around(&self, source: &str, offsets: &[usize]) -> Vec<Option<Range<usize>>> {
        let items = self.engine.outline(source);
        offsets.iter().map(|&offset| Some(leaf_at(&items, offset)?.range.clone())).collect()
    }

    /// It leaves out the earlier definitions that assert, which are other tests.
    fn structured_prefix(&self, source: &str, offset: usize, max_lines: usize) -> Option<String> {
        let (items, marks) = (self.engine.outline(source), self.engine.marks(source));
        let own = leaf_at(&items, offset)?.range.start;
        let asserts = |it: &&Item| {
            self.engine
                .analysis(source, it, &items, marks)
                .is_some_and(|it| !it.as_ref().is_ok_and(Vec::is_empty))
        };
        let tests = items
            .iter()
            .take_while(|it| it.range.start < own)
            .filter(|it| it.is_test || self.profile.test_attributes.is_none());
        let prefix = &source[..offset];
        let kept = without(
            prefix,
            tests.filter(asserts).map(|it| with_its_lines(prefix, it.range.clone())),
        );
        let start =
            kept.rmatch_indices('\n').nth(max_lines.saturating_sub(1)).map_or(0, |it| it.0 + 1);
        Some(kept[start..].to_owned())
    }

    fn claims<'a>(
        &self,
        files: &[&'a str],
        assertions: &[(&'a str, &Assertion)],
    ) -> Vec<Claim<'a>> {
        let imports =
            files.iter().flat_map(|file| self.engine.imports(file, &self.engine.outline(file)));
        let mut modules = Vec::from_iter(
            imports
                .filter(|(_, it)| it.members.is_empty() && !it.module.is_empty())
                .map(|(_, it)| it.name),
        );
        modules.sort_unstable();
        modules.dedup();
        let mut marks = ("", 0);
        let claim = |&(source, assertion): &(&'a str, &Assertion)| {
            if !std::ptr::eq(marks.0, source) {
                marks = (source, self.engine.marks(source));
            }
            let text = &source[assertion.span()];
            let (tokens, digest) = (self.engine.tokens(text), assertion.form.shape as u64);
            let sites = self.engine.sites(&tokens, marks.1, |_, _| {});
            sites.first().map_or(Claim { digest, pattern: digest, names: Vec::new() }, |it| {
                self.engine.claim(it, text, &modules)
            })
        };
        assertions.iter().map(claim).collect()
    }

    fn is_ported(
        &self,
        (source, removed): (&str, &Assertion),
        (_, added): (&str, &Assertion),
    ) -> bool {
        framework(&removed.form.kind) != framework(&added.form.kind)
            && self.engine.says_no_more(
                added.target(),
                &source[removed.span()],
                removed.target().is_empty(),
            )
    }

    fn variables<'a>(&self, code: &'a str) -> Vec<&'a str> {
        let tokens = self.engine.tokens(code);
        let is_bound = |&at: &usize| {
            let (before, next) = (tokens.text(at.wrapping_sub(1)), tokens.text(at + 1));
            let is_declared = matches!(before, "let" | "const" | "var" | "mut" | "for")
                || before.starts_with(char::is_uppercase);
            tokens.is(at, Class::Word)
                && before != "."
                && (is_declared
                    || matches!(next, "=" | ":=" | "=>" | "->")
                    || next == "," && tokens.text(at + 3) == ":=")
        };
        (0..tokens.len()).filter(is_bound).map(|at| tokens[at].text).collect()
    }

    fn stored_claim(&self, _: &str, prefix: &str, target: &str, suffix: &str) -> u64 {
        let claim = self.engine.with_site([prefix, target, suffix], |site, text, _| {
            self.engine.claim(site, text, &[]).digest
        });
        claim.unwrap_or_else(|| {
            self.target_digest(
                &[prefix.rsplit('\n').next().unwrap_or_default(), target, suffix].concat(),
            )
        })
    }

    fn target_digest(&self, target: &str) -> u64 {
        self.engine.digest(&self.engine.tokens(target))
    }

    fn difficulty(&self, _: &str, target: &str) -> Difficulty {
        self.engine.difficulty(&self.engine.tokens(target))
    }

    fn recover(&self, _: &str, prefix: &str, target: &str) -> Reading {
        let target = if target.is_empty() { "1" } else { target };
        let found =
            self.engine.with_site([prefix, target, ""], |site, _, _| (site.role, site.part));
        let (role, part) = found.unwrap_or((Role::Expected, Part::Value));
        Reading { role, place: part.into() }
    }

    fn target_above(&self, _: &str, prefix: &str) -> Option<String> {
        self.engine.target_above(prefix)
    }

    fn matches(&self, prediction: Answer<'_>, target: Answer<'_>) -> bool {
        let text = &prediction.text.replace("\r\n", "\n");
        self.engine
            .answer(Answer { text, ..prediction })
            .is_some_and(|it| self.engine.digest(&it) == self.target_digest(target.text))
    }

    fn cut(&self, prediction: Answer<'_>) -> Option<String> {
        Some(prediction.text[self.engine.answer(prediction)?.bytes()].to_owned())
    }

    fn type_of(&self, answer: Answer<'_>) -> Option<&'static str> {
        let tokens = self.engine.answer(answer).filter(|it| {
            it.last().is_some_and(|it| it.ends_value() || matches!(it.text, "?" | "!" | ">" | ".."))
        })?;
        Some(self.engine.difficulty(&tokens).name())
    }

    fn lead<'a>(&self, _: &str, prefix: &'a str) -> Option<&'a str> {
        self.engine.lead(prefix)
    }

    fn lead_digest(&self, lead: &str) -> u64 {
        self.engine.lead_digest(lead)
    }

    fn opens_with_prose(&self, text: &str) -> bool {
        self.engine.opens_with_prose(text)
    }

    fn opens_with_assertion(&self, text: &str) -> bool {
        self.engine.opens_with_assertion(text)
    }

    fn answer_in(&self, code: &str, place: Place, lead: Option<u64>) -> Option<String> {
        self.engine.answer_in(code, place, lead)
    }
}

impl Engine {
    /// What a file imports, each with the item that does so.
    pub(crate) fn imports(
        &self,
        text: &str,
        items: &[Item],
    ) -> Vec<(usize, crate::profile::Import)> {
        let may_import = |text: &str| {
            text.len() < 8000
                && pattern!(
                    r"^(#\[.*\]\s*)*(import|export|package|use|pub|mod|const|let|var|module)\b"
                )
                .is_match(text)
        };
        let of_item = |(at, item): (usize, &Item)| {
            let own = &text[item.range.start
                ..item
                    .header
                    .as_ref()
                    .filter(|_| item.leaf.is_none())
                    .map_or(item.range.end, |it| item.range.start + it.len)];
            let is_function =
                item.shape() == Some(crate::profile::Shape::Function) && !own.contains("require(");
            let modules = item
                .parents(items)
                .filter(|it| it.shape() == Some(crate::profile::Shape::Module))
                .count();
            let found = (!is_function && (may_import(own) || own.starts_with("exports")))
                .then(|| (self.profile.imports)(&joined(&self.tokens(own)), modules));
            found.into_iter().flatten().map(move |it| (at, it))
        };
        items.iter().enumerate().flat_map(of_item).collect()
    }
}
