//! Infers what a function returns, or what it assigns to an attribute of `self`.
//!
//! Only the statements that lead to that value are evaluated. The others could name any number of
//! modules, which would all have to be read and parsed.

use super::values::Value;
use super::{Analysis, ItemId};
use crate::module::Module;
use crate::syntax::{Chain, Effect, Name, Statement, Step, Target};

/// At most this many variables are traced back from one value.
const MAX_TRACED_NAMES: usize = 32;

/// The value to infer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Goal {
    Return,
    OwnAttribute(Name),
}

impl Analysis<'_, '_> {
    pub(super) fn infer(&mut self, function: ItemId, goal: Goal, depth: u8) -> Value {
        let key = (function, goal, depth);
        if let Some(value) = self.results_of(function).inferences.get(&key) {
            return value.clone();
        }
        let value = self.infer_uncached(function, &key.1, depth);
        self.results_of(function).inferences.insert(key, value.clone());
        value
    }

    fn infer_uncached(&mut self, function: ItemId, goal: &Goal, depth: u8) -> Value {
        let (module, mut scope) =
            (self.module(function.file), self.function_scope(function, depth));
        if let (Goal::Return, Some(signature)) = (goal, module.signature(function.index)) {
            let annotated = self.annotated_value(&scope, &signature.returns);
            if annotated != Value::Unknown {
                return annotated;
            }
        }
        let slice = Slice::new(&module, function.index, goal);
        self.bind_parameters(&mut scope, function, false, |name| slice.needs_name(name));
        for statement in slice.statements.iter().rev() {
            match &statement.effect {
                Effect::Return(chain) => match self.evaluate(&scope, chain) {
                    Value::Unknown => {}
                    value => return value,
                },
                _ => self.apply_effect(&mut scope, statement, &mut Vec::new()),
            }
        }
        match goal {
            Goal::Return => Value::Unknown,
            Goal::OwnAttribute(name) => scope.attributes.remove(name).unwrap_or_default(),
        }
    }
}

/// The statements of a function that can affect one value, and the names that they read.
struct Slice<'a> {
    /// The last statement comes first.
    statements: Vec<&'a Statement>,
    needed: Vec<Target>,
}

impl<'a> Slice<'a> {
    fn new(module: &'a Module, function: usize, goal: &Goal) -> Self {
        let mut slice = Self { statements: Vec::new(), needed: Vec::new() };
        if let Goal::OwnAttribute(name) = goal {
            slice.needed.push(Target::OwnAttribute(name.clone()));
        }
        let mut is_decorating = false;
        for statement in module.own_statements(function).rev() {
            let mut read = Vec::new();
            let matters = match &statement.effect {
                Effect::Return(chain) => {
                    read.push(chain);
                    *goal == Goal::Return
                }
                Effect::Assign(it) => {
                    read.extend(it.value.iter().chain(&it.annotation));
                    it.targets.iter().chain(&it.unpacked).any(|it| slice.needed.contains(it))
                }
                Effect::With(items) => {
                    read.extend(items.iter().flat_map(|(_, manager)| manager));
                    items.iter().any(|(target, _)| slice.needed.contains(target))
                }
                Effect::Import(imports) => {
                    imports.iter().filter_map(|it| it.bound_name()).any(|it| slice.needs_name(it))
                }
                Effect::Function(signature) => slice.needs_name(&signature.name),
                Effect::Class { name, bases } => {
                    read.extend(bases);
                    slice.needs_name(name)
                }
                Effect::Decorator(decorator) => {
                    read.push(&decorator.chain);
                    is_decorating
                }
                Effect::None => false,
            };
            // A decorator matters if the statement below it does.
            is_decorating = matters;
            if matters {
                slice.statements.push(statement);
                read.into_iter().for_each(|chain| slice.need(chain));
            }
        }
        slice
    }

    fn needs_name(&self, name: &Name) -> bool {
        self.needed.iter().any(|target| matches!(target, Target::Name(needed) if needed == name))
    }

    fn need(&mut self, chain: &Chain) {
        let attribute = match (chain.root.as_str(), chain.steps.first()) {
            ("self" | "cls", Some(Step::Attribute(name))) => {
                Some(Target::OwnAttribute(name.clone()))
            }
            _ => None,
        };
        for target in [Target::Name(chain.root.clone())].into_iter().chain(attribute) {
            if self.needed.len() < MAX_TRACED_NAMES && !self.needed.contains(&target) {
                self.needed.push(target);
            }
        }
    }
}
