//! Builds the structured prefix that snapshot rows use.
//!
//! An ordinary prefix is all of a file's text before a target. A structured prefix keeps only the
//! parts that a test can depend on, and so leaves out the other tests.

use crate::lexer::{Line, first_word, logical_lines};
use crate::outline::{Item, ItemKind, outline};
use crate::quotes::{is_word_byte, line_end};

#[rustfmt::skip]
const SET_UP_METHODS: [&str; 9] = [
    "setUp", "setUpClass", "asyncSetUp", "setUpTestData", "setup", "setup_class", "setup_method",
    "setupClass", "__init__",
];

/// The structured prefix of the target at byte `target_start`, or `None` when the target is in no
/// function. It has, in order, the imports, assignments, helpers and fixtures above the test, the
/// header, attributes and set-up methods of the test's classes, and the test from its decorators to
/// the target. Only the last `max_lines` lines are kept.
pub fn structured_prefix(source: &str, target_start: usize, max_lines: usize) -> Option<String> {
    let lines = logical_lines(source);
    let file = File { source, items: outline(&lines), lines };
    let test = file.items.iter().position(|item| {
        let (first, last) = (&file.lines[item.lines.start], &file.lines[item.lines.end - 1]);
        item.kind == ItemKind::Function && (first.start..last.end).contains(&target_start)
    })?;
    // The classes and blocks around the test, outermost first, and then the test itself.
    let mut chain: Vec<usize> =
        std::iter::successors(Some(test), |&item| file.items[item].parent).collect();
    chain.reverse();

    let mut prefix = String::new();
    for &next in &chain {
        let parent = file.items[next].parent;
        let in_class = parent.is_some_and(|parent| file.items[parent].kind == ItemKind::Class);
        for (index, item) in file.items.iter().enumerate() {
            let is_in_reach = index < next || in_class && index > next && file.is_set_up(item);
            if item.parent == parent && is_in_reach && file.belongs_in_prefix(index) {
                let last = file.lines[item.lines.end - 1].end;
                file.append(&mut prefix, item, line_end(source.as_bytes(), last))?;
                prefix.push('\n');
            }
        }
        let item = &file.items[next];
        if next == test {
            file.append(&mut prefix, item, target_start)?;
        } else {
            file.append(&mut prefix, item, file.lines[item.header].end)?;
            prefix.push('\n');
        }
    }
    let cut = prefix.rmatch_indices('\n').nth(max_lines.max(1) - 1).map_or(0, |(at, _)| at + 1);
    Some(prefix.split_off(cut))
}

struct File<'a> {
    source: &'a str,
    lines: Vec<Line>,
    items: Vec<Item>,
}

impl File<'_> {
    /// Adds the item's text up to `end`, after a blank line where the source has a gap.
    fn append(&self, prefix: &mut String, item: &Item, end: usize) -> Option<()> {
        let start = self.lines[item.lines.start].physical_start(self.source);
        let is_spaced = item.kind != ItemKind::Simple || self.source[..start].ends_with("\n\n");
        if is_spaced && !prefix.is_empty() && !prefix.ends_with(":\n") && !self.is_clause(item) {
            prefix.push('\n');
        }
        prefix.push_str(self.source.get(start..end)?);
        Some(())
    }

    fn first_word(&self, item: &Item) -> &[u8] {
        first_word(self.lines[item.header].text(self.source).as_bytes())
    }

    /// Whether the item continues an `if` or a `try`, so that no blank line should come before it.
    fn is_clause(&self, item: &Item) -> bool {
        matches!(self.first_word(item), b"elif" | b"else" | b"except" | b"finally")
    }

    fn name(&self, item: &Item) -> &str {
        self.lines[item.header].defined_name(self.source)
    }

    fn is_fixture(&self, item: &Item) -> bool {
        let decorators = &self.lines[item.lines.start..item.header];
        let mut names =
            decorators.iter().filter_map(|line| line.text(self.source).split('(').next());
        names.any(|name| name.ends_with("fixture"))
    }

    fn is_test(&self, item: &Item) -> bool {
        item.kind == ItemKind::Function
            && self.name(item).get(..4).is_some_and(|start| start.eq_ignore_ascii_case("test"))
            && !self.is_fixture(item)
    }

    /// Whether a member of a class runs before its tests, wherever it stands.
    fn is_set_up(&self, item: &Item) -> bool {
        match item.kind {
            ItemKind::Function => {
                SET_UP_METHODS.contains(&self.name(item)) || self.is_fixture(item)
            }
            kind => kind == ItemKind::Simple,
        }
    }

    /// Whether an item belongs in the prefix: an import, an assignment, or anything with a body
    /// that holds no test.
    fn belongs_in_prefix(&self, index: usize) -> bool {
        let item = &self.items[index];
        let line = &self.lines[item.header];
        if line.fault.is_some() {
            return false;
        }
        if item.kind == ItemKind::Simple {
            return matches!(self.first_word(item), b"import" | b"from")
                || is_assignment(line.text(self.source));
        }
        let mut inside = self.items[index..].iter().take_while(|it| it.header < item.lines.end);
        !inside.any(|inner| self.is_test(inner))
    }
}

/// Whether the line starts with names, attributes or subscripts that are given a value or a type.
fn is_assignment(line: &str) -> bool {
    let mut depth = 0;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth -= 1,
            _ if depth > 0 => {}
            b' ' if line[..at].ends_with("assert") => return false,
            b'=' | b':' => return !line[at + 1..].starts_with('='),
            _ if is_word_byte(byte) || b" \t.,*+-|".contains(&byte) => {}
            _ => return false,
        }
    }
    false
}
