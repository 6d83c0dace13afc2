//! Evaluates a chain such as `Parser().parse(x).tree`: which items it uses, and what it gives.
//!
//! The only types are the project's own classes. They are inferred from constructor calls,
//! annotations and `return` statements. Inference that enters another function or variable costs
//! one level of `depth`, and at depth 0 it gives up.

use std::rc::Rc;

use repoquarry_python::ItemKind;

use super::classes::Member;
use super::imports::Symbol;
use super::inference::Goal;
use super::{Analysis, ItemId, Scope, TEST_DEPTH};
use crate::syntax::{Assignment, Chain, Effect, Name, Step};

/// In an annotation such as `Optional[Parser]`, these give way to the type in their brackets. The
/// iterators are here because fixtures and context managers yield their values.
#[rustfmt::skip]
const WRAPPER_TYPES: [&str; 14] = [
    "Optional", "Union", "Annotated", "Final", "ClassVar", "Awaitable", "Iterator", "Generator",
    "AsyncIterator", "AsyncGenerator", "ContextManager", "AsyncContextManager", "Type", "type",
];

/// What an expression evaluates to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Value {
    #[default]
    Unknown,
    Module(Rc<str>),
    Class(ItemId),
    Instance(ItemId),
    /// A function. For a method, `receiver` is the class on which it was looked up.
    Function {
        item: ItemId,
        receiver: Option<ItemId>,
    },
    /// The result of `super()`: the class of `self`, and how many of its ancestry are passed over.
    Super(ItemId, usize),
}

impl Value {
    pub(super) fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Unknown { other() } else { self }
    }
}

impl Analysis<'_, '_> {
    /// Adds the items that `chain` uses to `uses`.
    pub(super) fn record_uses(&mut self, scope: &Scope, chain: &Chain, uses: &mut Vec<ItemId>) {
        // This needs the type of the whole chain, which is worth inferring only in a test.
        if let Some(name) = chain.special_method.filter(|_| scope.depth == TEST_DEPTH) {
            if let Value::Instance(class) =
                self.evaluate_steps(scope, &chain.root, &chain.steps, uses)
            {
                // `str` falls back on `__repr__`, `bool` on `__len__`, and `in` on `__iter__`.
                let fallback = [
                    ("__str__", "__repr__"),
                    ("__bool__", "__len__"),
                    ("__contains__", "__iter__"),
                ];
                let names = [name]
                    .into_iter()
                    .chain(fallback.iter().filter(|it| it.0 == name).map(|it| it.1));
                uses.extend(names.into_iter().find_map(|name| self.method(class, name)));
            }
            return;
        }
        // Calls after the last attribute name nothing, so their results need not be inferred.
        let last = chain.steps.iter().rposition(|step| matches!(step, Step::Attribute(_)));
        let (steps, rest) = chain.steps.split_at(last.map_or(0, |last| last + 1));
        if let Value::Instance(class) = self.evaluate_steps(scope, &chain.root, steps, uses)
            && let Some(step) = rest.first()
        {
            self.apply(Value::Instance(class), step, 0, uses);
        }
    }

    pub(super) fn evaluate(&mut self, scope: &Scope, chain: &Chain) -> Value {
        self.evaluate_steps(scope, &chain.root, &chain.steps, &mut Vec::new())
    }

    fn evaluate_steps(
        &mut self,
        scope: &Scope,
        root: &Name,
        mut steps: &[Step],
        uses: &mut Vec<ItemId>,
    ) -> Value {
        let mut value = if let ("self" | "cls", [Step::Attribute(name), rest @ ..]) =
            (&**root, steps)
            && let Some(value) = scope.attributes.get(name)
        {
            steps = rest;
            value.clone()
        } else if let Some(local) = scope.locals.get(root) {
            uses.extend(local.origin);
            local.value.clone()
        } else if let ("super", [Step::Call, rest @ ..], Some(class)) =
            (&**root, steps, scope.class)
        {
            steps = rest;
            let owner = self.ancestry(class).iter().position(|&it| Some(it) == scope.owner);
            owner.map_or(Value::Unknown, |at| Value::Super(class, at + 1))
        } else {
            let symbol = self.global(scope.file, root, scope.end);
            self.symbol_value(symbol, scope.depth, uses)
        };
        for step in steps {
            value = self.apply(value, step, scope.depth, uses);
        }
        value
    }

    pub(super) fn symbol_value(
        &mut self,
        symbol: Option<Symbol>,
        depth: u8,
        uses: &mut Vec<ItemId>,
    ) -> Value {
        match symbol {
            None => Value::Unknown,
            Some(Symbol::Module(stem)) => Value::Module(stem),
            Some(Symbol::Item(item)) => {
                uses.push(item);
                match self.kind(item) {
                    ItemKind::Class => Value::Class(item),
                    ItemKind::Function => Value::Function { item, receiver: None },
                    _ => self.variable_value(item, depth),
                }
            }
        }
    }

    fn apply(&mut self, value: Value, step: &Step, depth: u8, uses: &mut Vec<ItemId>) -> Value {
        match (value, step) {
            (Value::Module(stem), Step::Attribute(name)) => {
                let symbol = self.module_attribute(&stem, name);
                self.symbol_value(symbol, depth, uses)
            }
            (Value::Class(class) | Value::Instance(class), Step::Attribute(name)) => {
                self.attribute(class, 0, name, depth, uses)
            }
            (Value::Super(class, skip), Step::Attribute(name)) => {
                self.attribute(class, skip, name, depth, uses)
            }
            (Value::Class(class), Step::Call) => Value::Instance(class),
            (Value::Class(class), Step::Subscript) => Value::Class(class),
            (Value::Function { item, receiver }, Step::Call) => self.call(item, receiver, depth),
            (Value::Instance(class), Step::Call) => {
                self.call_method(class, "__call__", depth, uses)
            }
            (Value::Instance(class), Step::Subscript) => {
                self.call_method(class, "__getitem__", depth, uses)
            }
            _ => Value::Unknown,
        }
    }

    /// Reads an attribute of `class` or of its instance.  `skip` is 0 but after `super()`.
    fn attribute(
        &mut self,
        class: ItemId,
        skip: usize,
        name: &Name,
        depth: u8,
        uses: &mut Vec<ItemId>,
    ) -> Value {
        match self.member(class, skip, name, depth) {
            None => Value::Unknown,
            Some(Member::Method(item)) => {
                uses.push(item);
                let is_property = self.files[item.file]
                    .module
                    .decorators(item.index)
                    .any(|it| it.chain.last_name().ends_with("property"));
                if is_property {
                    self.call(item, Some(class), depth)
                } else {
                    Value::Function { item, receiver: Some(class) }
                }
            }
            Some(Member::Data { shown_in, value }) => {
                uses.push(shown_in);
                // An attribute such as `parser_class = Parser` stands for what it names.
                if let Value::Class(item) | Value::Function { item, .. } = value {
                    uses.push(item);
                }
                value
            }
        }
    }

    pub(super) fn call_method(
        &mut self,
        class: ItemId,
        name: &'static str,
        depth: u8,
        uses: &mut Vec<ItemId>,
    ) -> Value {
        let Some(item) = self.method(class, name) else { return Value::Unknown };
        uses.push(item);
        self.call(item, Some(class), depth)
    }

    /// The value that a function returns or yields.
    pub(super) fn call(&mut self, function: ItemId, receiver: Option<ItemId>, depth: u8) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return Value::Unknown };
        match (self.infer(function, Goal::Return, depth), receiver) {
            // A method that returns `self` gives an instance of the subclass it was called on.
            (Value::Instance(class), Some(receiver)) if Some(class) == self.class_of(function) => {
                Value::Instance(receiver)
            }
            (value, _) => value,
        }
    }

    /// The value of a name that is assigned at the top level of a module or in a class.
    pub(super) fn variable_value(&mut self, item: ItemId, depth: u8) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return Value::Unknown };
        if let Some(value) = self.results(item.file).variables.get(&(item, depth)) {
            return value.clone();
        }
        let (module, scope) = (self.module(item.file), self.statement_scope(item, depth));
        let value = match module.header(item.index).last().map(|statement| &statement.effect) {
            Some(Effect::Assign(assignment)) if !assignment.targets.is_empty() => {
                self.assigned_value(&scope, assignment)
            }
            _ => Value::Unknown,
        };
        self.results(item.file).variables.insert((item, depth), value.clone());
        value
    }

    pub(super) fn assigned_value(&mut self, scope: &Scope, assignment: &Assignment) -> Value {
        let value = assignment.value.as_ref().map(|chain| self.evaluate(scope, chain));
        value.unwrap_or_default().or_else(|| self.annotated_value(scope, &assignment.annotation))
    }

    /// An instance of the first class of the project that an annotation names.
    pub(super) fn annotated_value(&mut self, scope: &Scope, annotation: &[Chain]) -> Value {
        for chain in annotation.iter().filter(|it| !WRAPPER_TYPES.contains(&it.last_name())) {
            match (self.evaluate(scope, chain), scope.class) {
                (Value::Class(class), _) => return Value::Instance(class),
                (_, Some(class)) if chain.last_name() == "Self" => return Value::Instance(class),
                // The value of `list[Parser]` is not a `Parser`.
                _ if chain.steps.last() == Some(&Step::Subscript) => break,
                _ => {}
            }
        }
        Value::Unknown
    }
}
