//! Walks through the statements of a function in order, and tracks what its local names hold.
//!
//! Control flow is ignored: the latest assignment to a name wins, whatever branch it is in.

use std::rc::Rc;

use foldhash::HashMap;

use super::imports::Symbol;
use super::values::Value;
use super::{Analysis, FileId, ItemId};
use crate::syntax::{Chain, Effect, Name, Signature, Statement, Step, Target};

/// How many functions deep the types in a test are inferred.
pub(crate) const TEST_DEPTH: u8 = 3;

/// The names that a statement can see.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(super) file: FileId,
    /// Only the items of the file before this one are visible.
    pub(super) end: usize,
    /// The class of `self`.
    pub(super) class: Option<ItemId>,
    /// How many more functions or variables inference may enter.
    pub(super) depth: u8,
    pub(super) locals: HashMap<Name, Local>,
    /// The values that the function has assigned to attributes of `self`.
    pub(super) attributes: HashMap<Name, Value>,
    /// What the outermost decorator of the next definition makes of it.
    decorated: Option<Value>,
    returns: Value,
}

#[derive(Clone)]
pub(super) struct Local {
    pub value: Value,
    /// The fixture or imported item that the name stands for. Naming the local uses that item.
    pub origin: Option<ItemId>,
}

/// The result of walking through a whole function.
pub(super) struct Summary {
    pub uses: Vec<ItemId>,
    pub returns: Value,
    pub attributes: HashMap<Name, Value>,
}

impl Scope {
    fn bind(&mut self, target: &Target, value: Value) {
        match target {
            Target::Name(name) => {
                self.locals.insert(name.clone(), Local { value, origin: None });
            }
            Target::OwnAttribute(name) => {
                self.attributes.insert(name.clone(), value);
            }
        }
    }
}

impl Analysis<'_, '_> {
    /// The scope of a function before its parameters are bound. It sees the whole module.
    pub(super) fn function_scope(&self, function: ItemId, depth: u8) -> Scope {
        Scope { end: self.end_of(function.file), ..self.statement_scope(function, depth) }
    }

    /// The scope of a statement outside any function. It sees only the items above it.
    pub(crate) fn statement_scope(&self, item: ItemId, depth: u8) -> Scope {
        Scope {
            file: item.file,
            end: item.index,
            class: self.class_of(item),
            depth,
            locals: HashMap::default(),
            attributes: HashMap::default(),
            decorated: None,
            returns: Value::Unknown,
        }
    }

    /// Walks through the decorators and the header of a function. Returns the scope of its body.
    /// In a test or a fixture, the parameters stand for fixtures.
    pub(crate) fn enter_function(
        &mut self,
        function: ItemId,
        depth: u8,
        is_test: bool,
        uses: &mut Vec<ItemId>,
    ) -> Scope {
        let (module, mut scope) =
            (self.module(function.file), self.function_scope(function, depth));
        let takes_fixtures = is_test || module.fixture_decorator(function.index).is_some();
        for statement in module.header(function.index) {
            match &statement.effect {
                Effect::Decorator(_) => self.record_statement_uses(&scope, statement, uses),
                Effect::Function(signature) => {
                    self.record_statement_uses(&scope, statement, uses);
                    self.bind_parameters(&mut scope, signature, takes_fixtures.then_some(function));
                }
                // The body of a function that is written on one line.
                _ => self.execute(&mut scope, statement, false, uses),
            }
        }
        scope
    }

    /// `requester` is the function itself, if its parameters stand for fixtures.
    fn bind_parameters(
        &mut self,
        scope: &mut Scope,
        signature: &Signature,
        requester: Option<ItemId>,
    ) {
        let mut parameters = Vec::with_capacity(signature.parameters.len());
        for (name, annotation) in &signature.parameters {
            let local = match (name.as_str(), scope.class) {
                ("self", Some(class)) => Local { value: Value::Instance(class), origin: None },
                ("cls", Some(class)) => Local { value: Value::Class(class), origin: None },
                _ => {
                    let origin = requester.and_then(|function| self.fixture(function, name));
                    let value = self.annotated_value(scope, annotation).or_else(|| {
                        origin.map_or(Value::Unknown, |it| self.call(it, None, scope.depth))
                    });
                    Local { value, origin }
                }
            };
            parameters.push((name.clone(), local));
        }
        scope.locals.extend(parameters);
    }

    pub(super) fn summary(&mut self, function: ItemId, depth: u8) -> Rc<Summary> {
        if let Some(summary) = self.results(function.file).summaries.get(&(function, depth)) {
            return Rc::clone(summary);
        }
        let mut uses = Vec::new();
        let mut scope = self.enter_function(function, depth, false, &mut uses);
        for line in self.module(function.file).body(function.index) {
            for statement in &line.statements {
                self.execute(&mut scope, statement, line.is_nested, &mut uses);
            }
        }
        let summary =
            Rc::new(Summary { uses, returns: scope.returns, attributes: scope.attributes });
        self.results(function.file).summaries.insert((function, depth), Rc::clone(&summary));
        summary
    }

    pub(crate) fn record_statement_uses(
        &mut self,
        scope: &Scope,
        statement: &Statement,
        uses: &mut Vec<ItemId>,
    ) {
        statement.chains.iter().for_each(|chain| self.record_uses(scope, chain, uses));
    }

    /// Adds the uses of a statement to `uses`, and applies its effect to `scope`.
    pub(crate) fn execute(
        &mut self,
        scope: &mut Scope,
        statement: &Statement,
        is_nested: bool,
        uses: &mut Vec<ItemId>,
    ) {
        self.record_statement_uses(scope, statement, uses);
        match &statement.effect {
            Effect::Import(imports) => {
                for (name, import) in imports.iter().filter_map(|it| Some((it.bound_name()?, it))) {
                    let symbol = self.import(scope.file, import);
                    let origin =
                        if let Some(Symbol::Item(item)) = symbol { Some(item) } else { None };
                    let value = self.symbol_value(symbol, scope.depth, &mut Vec::new());
                    scope.locals.insert(name.clone(), Local { value, origin });
                }
            }
            Effect::Assign(assignment) => {
                let value = self.assigned_value(scope, assignment);
                assignment.targets.iter().for_each(|target| scope.bind(target, value.clone()));
                assignment.unpacked.iter().for_each(|target| scope.bind(target, Value::Unknown));
            }
            Effect::With(items) => {
                for (target, manager) in items {
                    let value = manager.as_ref().map(|manager| self.entered(scope, manager, uses));
                    scope.bind(target, value.unwrap_or_default());
                }
            }
            Effect::Return(chain) if !is_nested && scope.returns == Value::Unknown => {
                scope.returns = self.evaluate(scope, chain);
            }
            Effect::Decorator(decorator) if scope.decorated.is_none() => {
                scope.decorated = Some(self.decorated(scope, &decorator.chain));
            }
            Effect::Function(signature) => {
                let value = scope.decorated.take().unwrap_or_default();
                scope.bind(&Target::Name(signature.name.clone()), value);
                // A nested function shares this scope, so its parameters must not replace locals.
                for (name, annotation) in &signature.parameters {
                    if !scope.locals.contains_key(name) {
                        let value = self.annotated_value(scope, annotation);
                        scope.bind(&Target::Name(name.clone()), value);
                    }
                }
            }
            // A local class is not in the outline, so its first base in the project stands for it.
            Effect::Class { name, bases } => {
                let mut bases = bases.iter().map(|base| self.evaluate(scope, base));
                let base = bases.find(|base| matches!(base, Value::Class(_)));
                scope.decorated = None;
                scope.bind(&Target::Name(name.clone()), base.unwrap_or_default());
            }
            _ => {}
        }
    }

    /// The value after `as` in a `with` statement.
    fn entered(&mut self, scope: &Scope, manager: &Chain, uses: &mut Vec<ItemId>) -> Value {
        match self.evaluate(scope, manager) {
            Value::Instance(class) => self
                .call_method(class, "__enter__", scope.depth, uses)
                .or_else(|| Value::Instance(class)),
            value => value,
        }
    }

    /// The object that a decorator such as `@command()` turns a function into.
    fn decorated(&mut self, scope: &Scope, decorator: &Chain) -> Value {
        let value = match self.evaluate(scope, decorator) {
            Value::Function { item, receiver } => self.call(item, receiver, scope.depth),
            Value::Class(class) => Value::Instance(class),
            value if decorator.steps.last() == Some(&Step::Call) => value,
            _ => Value::Unknown,
        };
        if matches!(value, Value::Instance(_)) { value } else { Value::Unknown }
    }
}
