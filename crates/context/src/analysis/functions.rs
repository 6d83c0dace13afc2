//! Walks through the statements of a function in order, and tracks what its local names hold.
//!
//! Control flow is ignored: the latest assignment to a name wins, whatever branch it is in.

use foldhash::HashMap;

use super::imports::Symbol;
use super::values::Value;
use super::{Analysis, FileId, ItemId};
use crate::syntax::{Chain, Effect, Name, Statement, Step, Target};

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
    /// The class in whose body the statement stands. `super()` searches the ancestors after it.
    pub(super) owner: Option<ItemId>,
    /// How many more functions or variables inference may enter.
    pub(super) depth: u8,
    pub(super) locals: HashMap<Name, Local>,
    /// The values that the function has assigned to attributes of `self`.
    pub(super) attributes: HashMap<Name, Value>,
    /// What the outermost decorator of the next definition makes of it.
    decorated: Option<Value>,
}

#[derive(Clone)]
pub(super) struct Local {
    pub value: Value,
    /// The fixture or imported item that the name stands for. Naming the local uses that item.
    pub origin: Option<ItemId>,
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
            class: item
                .receiver
                .map(|(file, index)| ItemId::new(file, index))
                .or(self.class_of(item)),
            owner: self.class_of(item),
            depth,
            locals: HashMap::default(),
            attributes: HashMap::default(),
            decorated: None,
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
        for statement in module.header(function.index) {
            self.record_statement_uses(&scope, statement, uses);
            match &statement.effect {
                Effect::Decorator(_) => {}
                Effect::Function(_) => {
                    self.bind_parameters(&mut scope, function, is_test, |_| true)
                }
                // This is the body of a function that is written on one line.
                _ => self.apply_effect(&mut scope, statement, uses),
            }
        }
        scope
    }

    /// Binds those parameters of `function` that are `wanted`.
    pub(super) fn bind_parameters(
        &mut self,
        scope: &mut Scope,
        function: ItemId,
        is_test: bool,
        wanted: impl Fn(&Name) -> bool,
    ) {
        let module = self.module(function.file);
        let takes_fixtures = is_test || self.is_fixture(function);
        let parameters = module.signature(function.index).into_iter().flat_map(|it| &it.parameters);
        let mut locals = Vec::new();
        for (name, annotation) in parameters.filter(|(name, _)| wanted(name)) {
            let local = match (name.as_str(), scope.class) {
                ("self", Some(class)) => Local { value: Value::Instance(class), origin: None },
                ("cls", Some(class)) => Local { value: Value::Class(class), origin: None },
                _ => {
                    let origin = if takes_fixtures { self.fixture(function, name) } else { None };
                    let value = self.annotated_value(scope, annotation).or_else(|| {
                        origin.map_or(Value::Unknown, |it| self.call(it, None, scope.depth))
                    });
                    Local { value, origin }
                }
            };
            locals.push((name.clone(), local));
        }
        scope.locals.extend(locals);
    }

    /// Adds the items that a function uses to `uses`.
    pub(super) fn record_function_uses(
        &mut self,
        function: ItemId,
        depth: u8,
        uses: &mut Vec<ItemId>,
    ) {
        let mut scope = self.enter_function(function, depth, false, uses);
        for line in self.module(function.file).body(function.index) {
            line.statements.iter().for_each(|statement| self.execute(&mut scope, statement, uses));
        }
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
        uses: &mut Vec<ItemId>,
    ) {
        self.record_statement_uses(scope, statement, uses);
        self.apply_effect(scope, statement, uses);
    }

    /// Binds the names of a statement. A `with` also adds the method `__enter__` to `uses`.
    pub(super) fn apply_effect(
        &mut self,
        scope: &mut Scope,
        statement: &Statement,
        uses: &mut Vec<ItemId>,
    ) {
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
