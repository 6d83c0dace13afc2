//! Finds the base classes of a class, and the members that it has or inherits.

use std::rc::Rc;

use repoquarry_python::ItemKind;

use super::imports::Symbol;
use super::inference::Goal;
use super::values::Value;
use super::{Analysis, ItemId};
use crate::syntax::{Chain, Effect, Name, Step};

/// Only this many of a class's ancestors are searched.
const MAX_ANCESTORS: usize = 32;
/// A base class is followed through at most this many assignments such as `Base = other.Base`.
const MAX_ALIASES: usize = 4;

/// The methods that run before the tests of a class, and so set attributes that the tests read.
#[rustfmt::skip]
pub(super) const SET_UP_METHODS: [&str; 8] = [
    "setUp", "asyncSetUp", "setup_method", "setup", "setUpClass", "setup_class", "setupClass",
    "setUpTestData",
];
const CONSTRUCTORS: [&str; 2] = ["__init__", "__post_init__"];

pub(super) enum Member {
    Method(ItemId),
    /// Any other attribute. `shown_in` is the class or method whose text shows how it is set.
    Data {
        shown_in: ItemId,
        value: Value,
    },
}

impl Analysis<'_, '_> {
    /// A class followed by its ancestors in the project, in the order in which Python searches
    /// them. A base that several classes share comes after all of them.
    pub(super) fn ancestry(&mut self, class: ItemId) -> Rc<[ItemId]> {
        if let Some(ancestry) = self.results(class.file).ancestries.get(&class) {
            return Rc::clone(ancestry);
        }
        let (mut ancestry, mut pending) = (Vec::new(), vec![class]);
        // The bound also ends a cycle of bases.
        for _ in 0..MAX_ANCESTORS {
            let Some(next) = pending.pop() else { break };
            ancestry.retain(|&earlier| earlier != next);
            ancestry.push(next);
            pending.extend(self.bases(next).into_iter().rev().filter(|&base| base != class));
        }
        let ancestry = Rc::from(ancestry);
        self.results(class.file).ancestries.insert(class, Rc::clone(&ancestry));
        ancestry
    }

    fn bases(&mut self, class: ItemId) -> Vec<ItemId> {
        let module = self.module(class.file);
        let bases = module.header(class.index).iter().flat_map(|it| match &it.effect {
            Effect::Class { bases, .. } => &bases[..],
            _ => &[],
        });
        bases.filter_map(|base| self.class_named(class, base, MAX_ALIASES)).collect()
    }

    /// The class that `chain` names where `place` stands. This infers no types, because inference
    /// needs the bases itself.
    fn class_named(&mut self, place: ItemId, chain: &Chain, aliases: usize) -> Option<ItemId> {
        let mut symbol = self.global(place.file, &chain.root, place.index)?;
        for step in &chain.steps {
            symbol = match (symbol, step) {
                (Symbol::Module(stem), Step::Attribute(name)) => {
                    self.module_attribute(&stem, name)?
                }
                (Symbol::Item(outer), Step::Attribute(name)) => {
                    Symbol::Item(self.own_member(outer, name)?)
                }
                (generic, Step::Subscript) => generic,
                _ => return None,
            };
        }
        let Symbol::Item(item) = symbol else { return None };
        if self.kind(item) == ItemKind::Class {
            return Some(item);
        }
        let module = self.module(item.file);
        let Effect::Assign(alias) = &module.header(item.index).last()?.effect else { return None };
        self.class_named(item, alias.value.as_ref()?, aliases.checked_sub(1)?)
    }

    /// The item that defines `name` in the body of `class` itself.
    pub(super) fn own_member(&self, class: ItemId, name: &str) -> Option<ItemId> {
        let members = self.files[class.file].module.members(class.index);
        let mut candidates = members.candidates(name, self.end_of(class.file));
        Some(ItemId::new(class.file, candidates.find(|binding| binding.import.is_none())?.item))
    }

    /// A method as it runs on an instance of `class`.
    pub(super) fn bound_to(&self, method: ItemId, class: ItemId) -> ItemId {
        let is_inherited = self.class_of(method) != Some(class);
        ItemId { receiver: is_inherited.then_some((class.file, class.index)), ..method }
    }

    /// The method that a class has or inherits under `name`.
    pub(super) fn method(&mut self, class: ItemId, name: &str) -> Option<ItemId> {
        let member = self.ancestry(class).iter().find_map(|&owner| self.own_member(owner, name));
        member.filter(|&it| self.kind(it) == ItemKind::Function).map(|it| self.bound_to(it, class))
    }

    /// Looks up an attribute in the ancestry of `class`, without its first `skip` classes.
    pub(super) fn member(
        &mut self,
        class: ItemId,
        skip: usize,
        name: &Name,
        depth: u8,
    ) -> Option<Member> {
        let ancestry = self.ancestry(class);
        let mut owners = ancestry.iter().copied().skip(skip);
        let declared = owners.clone().find_map(|it| Some((it, self.own_member(it, name)?)));
        let declared = match declared.map(|(owner, item)| (owner, item, self.kind(item))) {
            Some((_, item, ItemKind::Function)) => {
                return Some(Member::Method(self.bound_to(item, class)));
            }
            Some((_, item, ItemKind::Class)) => Some((item, Value::Class(item))),
            Some((owner, item, _)) => Some((owner, self.variable_value(item, depth))),
            None => None,
        };
        // A class often declares `parser = None` and sets the real value in a method.
        let (shown_in, value) = match declared {
            Some((_, Value::Unknown)) | None => owners
                .find_map(|it| self.instance_attribute(it, class, name, depth))
                .or(declared)?,
            Some(declared) => declared,
        };
        Some(Member::Data { shown_in, value })
    }

    /// The constructor or set-up method of `owner` that assigns `self.name`, and the value in an
    /// instance of `class`.
    fn instance_attribute(
        &mut self,
        owner: ItemId,
        class: ItemId,
        name: &Name,
        depth: u8,
    ) -> Option<(ItemId, Value)> {
        CONSTRUCTORS.iter().chain(&SET_UP_METHODS).find_map(|method| {
            let method = self.bound_to(self.own_member(owner, method)?, class);
            if !self.files[method.file].module.assigns_own_attribute(method.index, name) {
                return None;
            }
            let goal = Goal::OwnAttribute(name.clone());
            let value = depth.checked_sub(1).map(|depth| self.infer(method, goal, depth));
            Some((method, value.unwrap_or_default()))
        })
    }
}
