//! Finds the assertions of file after file, parsing only text that it has not seen.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use memchr::memmem::Finder;
use memchr::{memchr_iter, memrchr};
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use crate::assertion::Assertion;
use crate::blocks::{Place, places};
use crate::lexer::{Head, Line, logical_lines};
use crate::memo::Memo;
use crate::outline::{Item, ItemKind, outline};
use crate::problem::{Fault, Problem};
use crate::shape::{Shapes, shapes};
use crate::syntax::parse_line;

/// Every form of assertion holds one of these words.
static CLUES: LazyLock<[Finder<'static>; 2]> =
    LazyLock::new(|| [Finder::new("assert"), Finder::new("pytest")]);

/// What one file holds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scan {
    /// In the order of their starts.
    pub assertions: Vec<Assertion>,
    /// The definitions that may hold assertions and were left out.
    pub problems: Vec<Problem>,
}

/// Remembers the functions and lines that it has parsed, so share one between the versions of a
/// repository, and between threads. What it remembers never changes a result.
#[derive(Default)]
pub struct Scanner {
    /// With lines and offsets counted from the function's start.
    functions: Memo<Result<Vec<Assertion>, Problem>>,
    lines: Memo<Result<Shapes, Fault>>,
}

/// A class or block, as the items inside it see it.
#[derive(Clone, Copy)]
struct Enclosure {
    /// A digest of the names of the classes.
    scope: u128,
    is_match: bool,
}

impl Scanner {
    /// Finds the assertions in text as [`decode`](crate::decode) gives it.
    pub fn scan(&self, source: &str) -> Scan {
        let mut scan = Scan::default();
        if !may_assert(source) {
            return scan;
        }
        let lines = logical_lines(source);
        let items = outline(source, &lines);
        // None for an item that is broken, or inside a broken one.
        let mut enclosures: Vec<Option<Enclosure>> = Vec::with_capacity(items.len());
        let mut latest_was_broken = false;
        for item in &items {
            let module = Some(Enclosure { scope: 0, is_match: false });
            let Some(around) = item.parent.map_or(module, |parent| enclosures[parent]) else {
                enclosures.push(None);
                continue;
            };
            let header = &lines[item.header];
            let scope = match item.kind {
                ItemKind::Function | ItemKind::Class => {
                    named(around.scope, header.defined_name(source))
                }
                _ => around.scope,
            };
            let first = scan.assertions.len();
            let result = self.scan_item(source, &lines, item, around, &mut scan.assertions);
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
            let holds = result.is_ok() || item.kind == ItemKind::Class && item.is_aligned;
            let is_match = item.kind == ItemKind::Block && header.head(source) == Head::Match;
            enclosures.push(holds.then_some(Enclosure { scope, is_match }));
        }
        identify(&mut scan.assertions);
        scan
    }

    fn scan_item(
        &self,
        source: &str,
        lines: &[Line],
        item: &Item,
        around: Enclosure,
        found: &mut Vec<Assertion>,
    ) -> Result<(), Problem> {
        if !item.is_aligned {
            return Err(Problem { line: lines[item.lines.start].row, fault: Fault::Syntax });
        }
        if item.kind == ItemKind::Function {
            let header = item.header - item.lines.start;
            return self.scan_function(source, &lines[item.lines.clone()], header, found);
        }
        for line in &lines[item.lines.start..=item.header] {
            first_fault(&[*line])?;
            // A block's header is always checked: it may be a misspelt `def`.
            if item.kind == ItemKind::Block || may_assert(line.text(source)) {
                let head = if around.is_match { Head::Case } else { line.head(source) };
                self.scan_line(source, line, head, found, |_| ())?;
            }
        }
        Ok(())
    }

    fn scan_function(
        &self,
        source: &str,
        lines: &[Line],
        header: usize,
        found: &mut Vec<Assertion>,
    ) -> Result<(), Problem> {
        // Before the memo, because a conflict around a function is not in its text.
        first_fault(lines)?;
        let (start, row) = (lines[0].margin(source), lines[0].row);
        let text = &source[start..lines[lines.len() - 1].end];
        let known = self.functions.get_or(xxh3_128(text.as_bytes()), || {
            if !may_assert(text) {
                return Ok(Vec::new());
            }
            let mut assertions = self
                .parse_function(source, lines, header)
                .map_err(|problem| Problem { line: problem.line.wrapping_sub(row), ..problem })?;
            for assertion in &mut assertions {
                assertion.line = assertion.line.wrapping_sub(row);
                assertion.target_start -= start;
            }
            Ok(assertions)
        });
        let assertions = known
            .as_deref()
            .map_err(|problem| Problem { line: problem.line.wrapping_add(row), ..*problem })?;
        found.extend(assertions.iter().map(|assertion| Assertion {
            line: assertion.line.wrapping_add(row),
            target_start: assertion.target_start + start,
            ..assertion.clone()
        }));
        Ok(())
    }

    fn parse_function(
        &self,
        source: &str,
        lines: &[Line],
        header: usize,
    ) -> Result<Vec<Assertion>, Problem> {
        let (mut found, mut body) = (Vec::new(), Vec::new());
        for (line, Place { depth, head }) in lines.iter().zip(places(source, lines)?) {
            self.scan_line(source, line, head, &mut found, |shapes| {
                // Statements after a colon count as if they had lines of their own.
                let inner = depth + usize::from(shapes.header.is_some());
                let pieces = shapes.header.iter().map(|shape| (depth, shape));
                let pieces = pieces.chain(shapes.statements.iter().map(|shape| (inner, shape)));
                if head != Head::Decorator || depth > 0 {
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

    fn scan_line(
        &self,
        source: &str,
        line: &Line,
        head: Head,
        found: &mut Vec<Assertion>,
        use_shapes: impl FnOnce(&Shapes),
    ) -> Result<(), Problem> {
        let text = line.text(source);
        let known = self.lines.get_or(xxh3_128_with_seed(text.as_bytes(), head as u64), || {
            let parsed = parse_line(text, head)?;
            Ok(shapes(parsed.tree.root_node(), &parsed.module, parsed.offset))
        });
        let shapes = (*known).as_ref().map_err(|&fault| Problem { line: line.row, fault })?;
        use_shapes(shapes);
        let (mut row, mut margin, mut counted) = (line.row, line.margin(source), line.start);
        for site in &shapes.sites {
            let start = line.start + site.start;
            let between = &source.as_bytes()[counted..start];
            row = row.wrapping_add(memchr_iter(b'\n', between).count() as u32);
            margin = memrchr(b'\n', between).map_or(margin, |at| counted + at + 1);
            counted = start;
            found.push(Assertion {
                site: Arc::clone(site),
                function: None,
                line: row,
                column: (start - margin) as u32,
                target_start: line.start + site.target_start,
                scope: 0,
                identity: 0,
                body: None,
            });
        }
        Ok(())
    }
}

fn may_assert(text: &str) -> bool {
    CLUES.iter().any(|clue| clue.find(text.as_bytes()).is_some())
}

fn first_fault(lines: &[Line]) -> Result<(), Problem> {
    let problem =
        lines.iter().find_map(|line| Some(Problem { line: line.row, fault: line.fault? }));
    problem.map_or(Ok(()), Err)
}

/// The scope of a definition called `name` inside `scope`.
pub(crate) fn named(scope: u128, name: &str) -> u128 {
    scope.rotate_left(1).wrapping_mul(3) ^ xxh3_128(name.as_bytes())
}

/// Numbers the repeats of each assertion within its scope, and derives the identities.
pub(crate) fn identify(assertions: &mut [Assertion]) {
    let mut repeats: HashMap<u128, u128> = HashMap::default();
    repeats.reserve(assertions.len());
    for assertion in assertions {
        let key = assertion.scope ^ assertion.site.shape;
        let repeat = repeats.entry(key).or_default();
        assertion.identity = key.wrapping_add(*repeat);
        *repeat += 1;
    }
}
