//! Finds the assertions in a file, and parses only text that it has not seen before.
//!
//! A file is split into logical lines and outlined. Each function is then looked up, in its
//! paragraph or in a cache. In a function that is not there, each line is looked up in a second
//! cache, and only a line that is in neither is parsed: by the quick parser if it can, and
//! otherwise by tree-sitter.
//!
//! A *scope* is a digest of the name of a function together with the names of its classes.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use memchr::memmem::Finder;
use memchr::{memchr_iter, memrchr};
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::blocks::{Nesting, check_nesting};
use crate::cache::Cache;
use crate::lexer::{Line, LineKind};
use crate::outline::{Item, ItemKind, outline};
use crate::paragraphs::{Paragraphs, Split};
use crate::shape::{Shapes, shapes};
use crate::suffix::suffix_len;
use crate::syntax::{as_module, copy_tree, parse_line};
use crate::{Assertion, Fault, Problem, Scan, quick};

/// Every form of assertion holds one of these words.
static ASSERTION_WORDS: LazyLock<[Finder<'static>; 2]> =
    LazyLock::new(|| [Finder::new("assert"), Finder::new("pytest")]);

/// The assertions of a function, with lines and offsets counted from its start.
pub(crate) type Function = Result<Box<[Assertion]>, Problem>;

/// Finds assertions, and caches the functions and lines that it has parsed. Share one scanner
/// between the versions of a repository, and between threads. The cache never changes a result.
#[derive(Default)]
pub struct Scanner {
    paragraphs: Paragraphs,
    functions: Cache<Function>,
    lines: Cache<Result<Shapes, Fault>>,
}

/// What the items inside a class or block need to know about it.
#[derive(Clone, Copy)]
struct Parent {
    /// A digest of the names of the classes.
    scope: u128,
    is_match: bool,
}

impl repoquarry_language::Scanner for Scanner {
    fn scan(&self, source: &str) -> Scan {
        Self::scan(self, source)
    }
}

impl Scanner {
    /// Finds the assertions in text as [`decode`](crate::decode) gives it.
    pub fn scan(&self, source: &str) -> Scan {
        let mut scan = Scan::default();
        if !may_assert(source) {
            return scan;
        }
        let split = self.paragraphs.split(source);
        let items = outline(&split.lines);
        scan.assertions.reserve(split.lines.len() / 3);
        // One entry for each item. It is `None` if the item is broken or is inside a broken one.
        let mut parents: Vec<Option<Parent>> = Vec::with_capacity(items.len());
        let mut latest_was_broken = false;
        for item in &items {
            let module = Some(Parent { scope: 0, is_match: false });
            let Some(around) = item.parent.map_or(module, |parent| parents[parent]) else {
                parents.push(None);
                continue;
            };
            let header = &split.lines[item.header];
            let scope = match item.kind {
                ItemKind::Function | ItemKind::Class => {
                    nested_scope(around.scope, header.defined_name(source))
                }
                _ => around.scope,
            };
            let first = scan.assertions.len();
            let result = self.scan_item(source, &split, item, around, &mut scan.assertions);
            scan.assertions[first..].iter_mut().for_each(|assertion| assertion.scope = scope);
            if let Err(problem) = result {
                scan.assertions.truncate(first);
                // The lines of one broken statement are one problem.
                if !latest_was_broken || item.kind != ItemKind::Simple {
                    scan.problems.push(problem);
                }
            }
            latest_was_broken = result.is_err();
            // A class's name is known even when the rest of its header is broken.
            let scans_children = result.is_ok() || item.kind == ItemKind::Class && item.is_aligned;
            let is_match = item.kind == ItemKind::Block && header.kind == LineKind::Match;
            parents.push(scans_children.then_some(Parent { scope, is_match }));
        }
        assign_identities(&mut scan.assertions);
        scan
    }

    /// Adds the assertions of one function, or of one line outside any function, to `found`.
    fn scan_item(
        &self,
        source: &str,
        split: &Split,
        item: &Item,
        around: Parent,
        found: &mut Vec<Assertion>,
    ) -> Result<(), Problem> {
        let lines = &split.lines;
        if !item.is_aligned {
            return Err(Problem {
                line: lines[item.lines.start].line_number,
                fault: Fault::Syntax,
            });
        }
        if item.kind == ItemKind::Function {
            return self.scan_function(source, split, item, found);
        }
        for at in item.lines.start..=item.header {
            let line = &lines[at];
            first_fault(&[*line])?;
            // A block's header is always parsed, because it may be a misspelt `def`.
            if item.kind == ItemKind::Block || may_assert(line.text(source)) {
                let kind = if around.is_match { LineKind::Case } else { line.kind };
                self.scan_line(source, &lines[at..], kind, found, |_| ())?;
            }
        }
        Ok(())
    }

    fn scan_function(
        &self,
        source: &str,
        split: &Split,
        item: &Item,
        found: &mut Vec<Assertion>,
    ) -> Result<(), Problem> {
        let (lines, header) = (&split.lines[item.lines.clone()], item.header - item.lines.start);
        // Check this before the cache, because the markers of a merge conflict around a function
        // are not part of its text.
        first_fault(lines)?;
        let (start, line_number) = (lines[0].physical_start(source), lines[0].line_number);
        let text = &source[start..lines[lines.len() - 1].end];
        let read = || {
            if !may_assert(text) {
                return Ok(Box::default());
            }
            let mut assertions = self.parse_function(source, lines, header).map_err(|problem| {
                Problem { line: problem.line.wrapping_sub(line_number), ..problem }
            })?;
            for assertion in &mut assertions {
                assertion.line = assertion.line.wrapping_sub(line_number);
                assertion.target_start -= start;
            }
            Ok(assertions.into())
        };
        let cached;
        let function = match split.function(item.lines.clone(), read) {
            Some(function) => function,
            None => {
                cached = self.functions.get_or_compute(xxh3_128(text.as_bytes()), read);
                &*cached
            }
        };
        let assertions = function.as_deref().map_err(|problem| Problem {
            line: problem.line.wrapping_add(line_number),
            ..*problem
        })?;
        found.extend(assertions.iter().map(|assertion| Assertion {
            line: assertion.line.wrapping_add(line_number),
            target_start: assertion.target_start + start,
            ..assertion.clone()
        }));
        Ok(())
    }

    /// Finds the assertions of a function that is not in the cache, and the digest of its body.
    fn parse_function(
        &self,
        source: &str,
        lines: &[Line],
        header: usize,
    ) -> Result<Vec<Assertion>, Problem> {
        let (mut found, mut body) = (Vec::new(), Vec::new());
        for (at, Nesting { depth, kind }) in check_nesting(lines)?.into_iter().enumerate() {
            self.scan_line(source, &lines[at..], kind, &mut found, |shapes| {
                // Statements after a colon count as if they had lines of their own.
                let inner = depth + usize::from(shapes.header.is_some());
                let pieces = shapes.header.iter().map(|shape| (depth, shape));
                let pieces = pieces.chain(shapes.statements.iter().map(|shape| (inner, shape)));
                if kind != LineKind::Decorator || depth > 0 {
                    for (depth, shape) in pieces.filter(|(depth, _)| *depth > 0) {
                        body.extend(shape.wrapping_add(depth as u128).to_le_bytes());
                    }
                }
            })?;
        }
        let name: Arc<str> = lines[header].defined_name(source).into();
        let body = xxh3_128(&body);
        for assertion in &mut found {
            (assertion.function, assertion.body) = (Some(Arc::clone(&name)), Some(body));
        }
        Ok(found)
    }

    /// Adds the assertions of the first of `lines` to `found`, and shows its digests to `use_shapes`.
    fn scan_line(
        &self,
        source: &str,
        lines: &[Line],
        kind: LineKind,
        found: &mut Vec<Assertion>,
        use_shapes: impl FnOnce(&Shapes),
    ) -> Result<(), Problem> {
        let (line, text) = (&lines[0], lines[0].text(source));
        let digest = xxh3_128_with_seed(text.as_bytes(), kind as u64);
        let cached = self.lines.get_or_compute(digest, || {
            let (module, offset) = as_module(text, kind)?;
            let tree = match quick::parse(&module) {
                Some(tree) => tree,
                None => copy_tree(&parse_line(&module)?),
            };
            Ok(shapes(tree.root(), &module, offset))
        });
        let shapes =
            (*cached).as_ref().map_err(|&fault| Problem { line: line.line_number, fault })?;
        use_shapes(shapes);
        let (mut line_number, mut margin, mut counted) =
            (line.line_number, line.physical_start(source), line.start);
        for in_line in &shapes.assertions {
            let start = line.start + in_line.start;
            let between = &source.as_bytes()[counted..start];
            line_number = line_number.wrapping_add(memchr_iter(b'\n', between).count() as u32);
            margin = memrchr(b'\n', between).map_or(margin, |at| counted + at + 1);
            counted = start;
            found.push(Assertion {
                form: Arc::clone(&in_line.form),
                function: None,
                line: line_number,
                column: (start - margin) as u32,
                target_start: line.start + in_line.target_start,
                suffix_len: suffix_len(source, lines, in_line),
                scope: 0,
                identity: 0,
                body: None,
            });
        }
        Ok(())
    }
}

fn may_assert(text: &str) -> bool {
    ASSERTION_WORDS.iter().any(|clue| clue.find(text.as_bytes()).is_some())
}

fn first_fault(lines: &[Line]) -> Result<(), Problem> {
    let problem =
        lines.iter().find_map(|line| Some(Problem { line: line.line_number, fault: line.fault? }));
    problem.map_or(Ok(()), Err)
}

/// The scope of a definition called `name` inside `scope`.
pub(crate) fn nested_scope(scope: u128, name: &str) -> u128 {
    scope.rotate_left(1).wrapping_mul(3) ^ xxh3_128(name.as_bytes())
}

/// Gives each assertion its identity. Equal assertions in one scope are numbered to keep them
/// apart.
pub(crate) fn assign_identities(assertions: &mut [Assertion]) {
    let mut repeats: HashMap<u128, u128> = HashMap::default();
    repeats.reserve(assertions.len());
    for assertion in assertions {
        let key = assertion.scope ^ assertion.form.shape;
        let repeat = repeats.entry(key).or_default();
        assertion.identity = key.wrapping_add(*repeat);
        *repeat += 1;
    }
}
