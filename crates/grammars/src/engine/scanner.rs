//! Finds the assertions of a file. Each distinct definition is read and parsed once.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use repoquarry_language::{Assertion, Fault, Form, Place, Problem, Reading, Scan};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::digest::mix;
use super::{Class, Engine, Item, Site, Token, Tokens};
use crate::profile::Shape;

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 200;
const BETWEEN_TITLES: &str = " > ";

/// The assertions of a leaf, with places that count from its start.
pub(super) type Analysis = Result<Vec<Test>, Fault>;

/// Neighbouring assertions that have the same titles around them.
pub(super) struct Test {
    titles: Vec<String>,
    body: u64,
    /// Each with the start of its target, and the length of its suffix.
    forms: Vec<(Arc<Form>, usize, usize)>,
}

impl Engine {
    /// Outside a test's path, only the items that are marked as tests count.
    pub(super) fn scan(&self, source: &str, is_test_path: bool) -> Scan {
        let (mut scan, mut repeats) = (Scan::default(), HashMap::<u128, u64>::default());
        if !is_test_path && !self.may_have_tests(source.as_bytes()) {
            return scan;
        }
        let (items, marks) = (self.outline(source), self.marks(source));
        let mut lines = (0, 1);
        let mut line_at = |at: usize| {
            lines = (
                at,
                lines.1
                    + memchr::memchr_iter(b'\n', &source.as_bytes()[lines.0.min(at)..at]).count()
                        as u32,
            );
            lines.1
        };
        for item in items.iter().filter(|it| is_test_path || it.is_test) {
            let tests = match self.analysis(source, item, &items, marks) {
                Some(Ok(tests)) => tests,
                Some(&Err(fault)) => {
                    scan.problems.push(Problem { line: line_at(item.range.start), fault });
                    continue;
                }
                None => continue,
            };
            for Test { titles, body, forms } in tests {
                let (function, scope) = names(item, &items, titles);
                for (form, target_start, suffix_len) in forms {
                    let target_start = item.range.start + target_start;
                    let start = target_start - form.lengths[0];
                    let repeat =
                        repeats.entry(scope ^ form.shape).and_modify(|it| *it += 1).or_default();
                    scan.assertions.push(Assertion {
                        identity: xxh3_128_with_seed(&(scope ^ form.shape).to_le_bytes(), *repeat),
                        form: form.clone(),
                        function: function.clone(),
                        line: line_at(start),
                        column: (start
                            - memchr::memrchr(b'\n', &source.as_bytes()[..start])
                                .map_or(0, |it| it + 1)) as u32,
                        target_start,
                        suffix_len: *suffix_len,
                        scope,
                        body: function.as_ref().map(|_| u128::from(*body)),
                    });
                }
            }
        }
        scan
    }

    pub(super) fn may_have_tests(&self, file: &[u8]) -> bool {
        self.test_attributes.is_some() && memchr::memmem::find(file, b"test").is_some()
    }

    pub(super) fn analysis<'a>(
        &self,
        source: &str,
        item: &'a Item,
        all: &[Item],
        marks: u8,
    ) -> Option<&'a Analysis> {
        let is_in_class =
            item.parents(all).next().is_some_and(|it| it.shape() == Some(Shape::Class));
        Some(
            item.leaf.as_ref()?.analyses[usize::from(marks)]
                .get_or_init(|| self.analyse(&source[item.range.clone()], is_in_class, marks)),
        )
    }

    fn analyse(&self, text: &str, is_in_class: bool, marks: u8) -> Analysis {
        if text.len() > MAX_BYTES {
            return Err(Fault::TooMuchWork);
        }
        let tokens = self.tokens(text);
        let depths = tokens.iter().scan(0_usize, |depth, it| {
            *depth = (*depth + usize::from(it.class == Class::Open))
                .saturating_sub(usize::from(it.class == Class::Close));
            Some(*depth)
        });
        if depths.max() > Some(MAX_DEPTH) {
            return Err(Fault::TooDeep);
        }
        let mut titled: Vec<(Range<usize>, &str, &[Token<'_>])> = Vec::new();
        let mut sites = self.sites(&tokens, marks, |_, chain| {
            let is_titled = self.titles.as_ref().is_some_and(|it| it.is_match(&chain.path));
            if let Some(call) = chain
                .links
                .iter()
                .filter(|_| is_titled)
                .filter_map(|it| it.call)
                .rfind(|it| it.is(0, Class::Text))
            {
                titled.push((call.bytes(), unquoted(call[0].text), &call[call.expression_end()..]));
            }
        });
        // The body of a macro is no code yet.
        sites.retain(|it| {
            self.test_attributes.is_none()
                || !it
                    .whole
                    .iter()
                    .any(|token| token.class == Class::Word && token.text.starts_with('$'))
        });
        if !sites.is_empty() && !self.is_sound(text, &tokens, is_in_class) {
            return Err(Fault::Syntax);
        }

        let (mut tests, mut last) = (Vec::<Test>::new(), None);
        for site in sites {
            let around =
                Vec::from_iter(titled.iter().filter(|it| it.0.contains(&site.whole[0].start)));
            if last.replace(around.last().map(|it| it.0.start))
                != Some(around.last().map(|it| it.0.start))
            {
                let body = around.last().map_or_else(
                    || {
                        &tokens[tokens
                            .top()
                            .filter(|&at| tokens[at].text == "{")
                            .last()
                            .unwrap_or(0)..]
                    },
                    |it| it.2,
                );
                tests.push(Test {
                    titles: around.iter().map(|it| it.1.to_owned()).collect(),
                    body: self.digest(body),
                    forms: Vec::new(),
                });
            }
            if let Some(test) = tests.last_mut() {
                test.forms.push(self.form(site, text));
            }
        }
        Ok(tests)
    }

    fn form(&self, site: Site<'_>, text: &str) -> (Arc<Form>, usize, usize) {
        let whole = site.whole.bytes();
        let target =
            if site.target.is_empty() { whole.start..whole.start } else { site.target.bytes() };
        let frame = self.digest_of_kept(site.whole, &|it| !target.contains(&it.start), 0);
        let suffix_len = site.suffix_end(text).map_or(0, |end| end - target.end);
        let form = Form {
            is_paper_form: false,
            target: text[target.clone()].to_owned(),
            reading: Reading { role: site.role, place: Place::from(site.part) },
            lengths: [target.start - whole.start, target.len(), whole.end - target.end],
            shape: mix(frame, self.digest(site.target)).into(),
            frame: frame.into(),
            kind: site.kind,
        };
        (form.into(), target.start, suffix_len)
    }
}

fn unquoted(title: &str) -> &str {
    title.get(1..title.len().saturating_sub(1)).unwrap_or_default()
}

/// The column `test_function`, and a digest of that with the classes and modules around it.
fn names(item: &Item, all: &[Item], titles: &[String]) -> (Option<Arc<str>>, u128) {
    let (mut shown, mut scope) = (Vec::new(), 0);
    for header in [item].into_iter().chain(item.parents(all)).filter_map(|it| it.header.as_deref())
    {
        scope = mix(scope, xxh3_64(header.name.as_bytes()));
        match header.shape {
            Shape::Titled => shown.push(unquoted(&header.name)),
            Shape::Function => shown.push(&header.name),
            _ => {}
        }
    }
    shown.reverse();
    shown.extend(titles.iter().map(String::as_str));
    let name = shown.join(BETWEEN_TITLES);
    let scope = xxh3_128_with_seed(name.as_bytes(), scope);
    ((!name.is_empty()).then(|| name.into()), scope)
}
