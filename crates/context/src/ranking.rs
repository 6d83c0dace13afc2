//! Chooses and orders the definitions of each row.
//!
//! The *direct* definitions come first: those on the assertion's own line, then those on each line
//! above it in the test, then those of its fixtures and set-up. Any room that is left goes to the
//! definitions that the direct ones use.

use std::sync::Arc;

use repoquarry_python::{ItemKind, LogicalLine};

use crate::analysis::{Analysis, ItemId, Scope, TEST_DEPTH, TEST_FILE};
use crate::module::Module;
use crate::syntax::parse_line;
use crate::{Context, Definition};

/// A context has at most this many definitions.
pub const MAX_DEFINITIONS: usize = 32;
/// The texts of a context's definitions add up to fewer bytes than this.
pub const MAX_CONTEXT_BYTES: usize = 24_000;

/// Once less room than this is left, the search for more definitions stops.
const MIN_USEFUL_BYTES: usize = 500;
/// A test remembers this many of its latest uses, so a row costs the same in a test of any length.
const MAX_RECENT_USES: usize = 2 * MAX_DEFINITIONS;

/// Gives the contexts of a test file's rows, which must be asked for in source order.
pub(crate) struct Ranker<'a, 'p> {
    analysis: Analysis<'a, 'p>,
    module: Arc<Module>,
    test: Option<TestProgress>,
    /// The direct items of the previous row, and its context. Neighbouring rows often share both.
    previous: Option<(Vec<ItemId>, Context)>,
}

/// The walk through the test function of the previous row.
struct TestProgress {
    item: usize,
    scope: Scope,
    /// The number of lines of the body that have been walked.
    lines_done: usize,
    /// The uses of those lines, latest line first.
    recent_uses: Vec<ItemId>,
    set_up: Vec<ItemId>,
}

impl<'a, 'p> Ranker<'a, 'p> {
    pub(crate) fn new(analysis: Analysis<'a, 'p>, module: Arc<Module>) -> Self {
        Self { analysis, module, test: None, previous: None }
    }

    /// The context of the row whose prefix is `prefix_len` bytes long.
    pub(crate) fn context(&mut self, prefix_len: usize) -> Context {
        let direct = self.direct_items(prefix_len);
        if let Some((_, context)) = self.previous.as_ref().filter(|(items, _)| *items == direct) {
            return Arc::clone(context);
        }
        let mut selection = Selection { definitions: Vec::new(), room: MAX_CONTEXT_BYTES - 1 };
        for item in selection.extend(&mut self.analysis, &direct) {
            if !selection.is_full() {
                // A class of the test file may override what a method calls.
                let uses = self.analysis.uses_of(item).to_vec();
                let uses = self.analysis.expand(uses, false);
                selection.extend(&mut self.analysis, &uses);
            }
        }
        let context = Context::from(selection.definitions);
        self.previous = Some((direct, Arc::clone(&context)));
        context
    }

    fn direct_items(&mut self, prefix_len: usize) -> Vec<ItemId> {
        let module = Arc::clone(&self.module);
        let source = module.outline.source();
        let prefix = &source[..source.floor_char_boundary(prefix_len)];
        let Some(item) = module.outline.item_before(prefix.len()) else { return Vec::new() };
        let id = ItemId::new(TEST_FILE, item.index());

        let body = if item.kind() == ItemKind::Function { module.body(id.index) } else { &[] };
        let started = &body[..body.partition_point(|line| line.start < prefix.len())];
        let Some((own_line, earlier_lines)) = started.split_last() else {
            // The row is outside any function, in a decorator, or on the line of a `def`.
            let has_started = |line: &LogicalLine<'_>| line.start < prefix.len();
            let start = item.header_lines().rfind(has_started).map_or(0, |line| line.start);
            return self.uses_outside_body(id, &prefix[start..]);
        };

        let test = self.test.take().filter(|test| test.item == id.index);
        let mut test = test.unwrap_or_else(|| self.enter_test(id));
        for line in &earlier_lines[test.lines_done..] {
            let mut uses = Vec::new();
            for statement in &line.statements {
                self.analysis.execute(&mut test.scope, statement, &mut uses);
            }
            let mut uses = self.analysis.expand(uses, false);
            uses.truncate(MAX_RECENT_USES);
            test.recent_uses.retain(|earlier| !uses.contains(earlier));
            test.recent_uses.splice(..0, uses);
            test.recent_uses.truncate(MAX_RECENT_USES);
        }
        test.lines_done = earlier_lines.len();

        let mut items = self.uses_of_last_line(&test.scope, &prefix[own_line.start..]);
        items.extend(test.recent_uses.iter().chain(&test.set_up));
        self.test = Some(test);
        items
    }

    fn move_to(&mut self, item: ItemId) {
        self.analysis.set_horizon(item.index);
        // What a fixture or an inherited method uses can differ from one test to the next.
        self.previous = None;
    }

    fn enter_test(&mut self, test: ItemId) -> TestProgress {
        self.move_to(test);
        let mut uses = Vec::new();
        let scope = self.analysis.enter_function(test, TEST_DEPTH, true, &mut uses);
        let recent_uses = self.analysis.expand(uses, false);
        let set_up = self.analysis.set_up(test);
        TestProgress { item: test.index, scope, lines_done: 0, recent_uses, set_up }
    }

    fn uses_outside_body(&mut self, item: ItemId, line: &str) -> Vec<ItemId> {
        self.move_to(item);
        let scope = self.analysis.statement_scope(item, TEST_DEPTH);
        self.uses_of_last_line(&scope, line)
    }

    /// The uses of the assertion's own line, which is read again because only its start may count.
    fn uses_of_last_line(&mut self, scope: &Scope, line: &str) -> Vec<ItemId> {
        let (mut scope, mut uses) = (std::borrow::Cow::Borrowed(scope), Vec::new());
        let statements = parse_line(line);
        if let Some((last, earlier)) = statements.split_last() {
            for statement in earlier {
                self.analysis.execute(scope.to_mut(), statement, &mut uses);
            }
            let earlier_uses = std::mem::take(&mut uses);
            self.analysis.record_statement_uses(&scope, last, &mut uses);
            uses.extend(earlier_uses);
        }
        self.analysis.expand(uses, false)
    }
}

/// The definitions that are chosen for one row so far.
struct Selection {
    definitions: Vec<Arc<Definition>>,
    /// The bytes of text that may still be added.
    room: usize,
}

impl Selection {
    fn is_full(&self) -> bool {
        self.definitions.len() == MAX_DEFINITIONS || self.room < MIN_USEFUL_BYTES
    }

    /// Adds each candidate that is new and fits, and returns those that the selection now shows.
    /// Two branches of a module can hold the same definition, which counts once.
    fn extend(&mut self, analysis: &mut Analysis<'_, '_>, candidates: &[ItemId]) -> Vec<ItemId> {
        let mut shown = Vec::new();
        for &item in candidates {
            if self.is_full() {
                break;
            }
            let definition = analysis.definition(item);
            if self
                .definitions
                .iter()
                .any(|it| it.text.len() == definition.text.len() && *it == definition)
            {
                shown.push(item);
            } else if let Some(room) = self.room.checked_sub(definition.text.len()) {
                self.definitions.push(definition);
                self.room = room;
                shown.push(item);
            }
        }
        shown
    }
}
