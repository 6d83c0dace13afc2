//! Lists the items that a definition uses, and the items that prepare a test.

use std::rc::Rc;

use foldhash::HashSet;
use repoquarry_python::ItemKind;

use super::classes::SET_UP_METHODS;
use super::values::Value;
use super::{Analysis, ItemId, TEST_DEPTH, TEST_FILE};

/// How many functions deep types are inferred in the code under test. Each level parses more files.
const LIBRARY_DEPTH: u8 = 1;
/// One expansion looks into at most this many helpers and fixtures.
const MAX_EXPANSIONS: usize = 64;

impl Analysis<'_, '_> {
    /// The items that a definition uses, in source order and without repeats. For a class these
    /// are its constructor and its bases. A method also uses its class.
    pub(crate) fn uses_of(&mut self, item: ItemId) -> Rc<[ItemId]> {
        if let Some(uses) = self.results_of(item).uses.get(&item) {
            return Rc::clone(uses);
        }
        let is_test_code = item.file == TEST_FILE || self.is_fixture(item);
        let depth = if is_test_code { TEST_DEPTH } else { LIBRARY_DEPTH };
        let mut uses = Vec::new();
        if self.kind(item) == ItemKind::Function {
            if !is_test_code {
                uses.extend(self.class_of(item));
            }
            self.record_function_uses(item, depth, &mut uses);
            if let Value::Instance(class) = self.call(item, None, depth) {
                uses.push(class);
            }
            if self.is_fixture(item) {
                uses.extend(self.requested_fixtures(item));
            }
        } else {
            if self.kind(item) == ItemKind::Class {
                uses.extend(self.method(item, "__init__"));
            }
            let scope = self.statement_scope(item, depth);
            for statement in self.module(item.file).header(item.index) {
                self.record_statement_uses(&scope, statement, &mut uses);
            }
        }
        let mut seen: HashSet<_> = [item].into_iter().collect();
        let uses: Rc<[_]> = uses.into_iter().filter(|&used| seen.insert(used)).collect();
        self.results_of(item).uses.insert(item, Rc::clone(&uses));
        uses
    }

    /// Replaces each item of the test file with the items that it uses, because the prefix already
    /// shows the test file. With `expands_fixtures`, a fixture is followed by its uses too.
    pub(crate) fn expand(&mut self, mut items: Vec<ItemId>, expands_fixtures: bool) -> Vec<ItemId> {
        let (mut expanded, mut seen, mut expansions) = (Vec::new(), HashSet::default(), 0);
        items.reverse();
        while let Some(item) = items.pop() {
            if !seen.insert(item) {
                continue;
            }
            if item.file != TEST_FILE {
                expanded.push(item);
            }
            let expands = item.file == TEST_FILE || expands_fixtures && self.is_fixture(item);
            if expands && expansions < MAX_EXPANSIONS {
                expansions += 1;
                items.extend(self.uses_of(item).iter().rev());
            }
        }
        expanded
    }

    /// The items that run before a test, with what they use: its fixtures, the set-up methods of
    /// its class, and the fixtures that apply to every test.
    pub(crate) fn set_up(&mut self, test: ItemId) -> Vec<ItemId> {
        let mut items = self.requested_fixtures(test);
        if let Some(class) = self.class_of(test) {
            for name in SET_UP_METHODS {
                if let Some(method) = self.method(class, name) {
                    items.push(method);
                    items.extend(self.uses_of(method).iter());
                }
            }
        }
        items.extend(self.autouse_fixtures());
        self.expand(items, true)
    }
}
