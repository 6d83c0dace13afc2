//! The syntax tree of one logical line, which either of the two parsers can make.
//!
//! Its nodes have the names of tree-sitter's Python grammar. Those of [`Kind::Layout`] are left out.

use std::num::NonZeroU32;
use std::ops::Range;

use crate::kind::Kind;

/// What a node is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label<'a> {
    pub name: &'a str,
    pub kind: Kind,
    /// Keywords, operators and punctuation are not named.
    is_named: bool,
}

impl<'a> Label<'a> {
    #[inline]
    pub(crate) fn new(name: &'a str, is_named: bool) -> Self {
        Self { name, kind: Kind::of(name), is_named }
    }
}

/// A node's position in its tree, counted from 1.
type Link = Option<NonZeroU32>;

struct Entry<'a> {
    label: Label<'a>,
    bytes: Range<usize>,
    first_child: Link,
    next_sibling: Link,
}

/// Each node comes after its children, so the root is the last.
#[derive(Default)]
pub(crate) struct Tree<'a>(Vec<Entry<'a>>);

impl Tree<'_> {
    pub(crate) fn root(&self) -> Node<'_> {
        Node { entries: &self.0, index: self.0.len() - 1 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'tree> {
    entries: &'tree [Entry<'tree>],
    index: usize,
}

impl<'tree> Node<'tree> {
    /// A number that no other node of the tree has.
    pub(crate) fn id(self) -> usize {
        self.index
    }

    pub(crate) fn name(self) -> &'tree str {
        self.entry().label.name
    }

    pub(crate) fn kind(self) -> Kind {
        self.entry().label.kind
    }

    pub(crate) fn byte_range(self) -> Range<usize> {
        self.entry().bytes.clone()
    }

    pub(crate) fn first_child(self) -> Option<Self> {
        self.follow(self.entry().first_child)
    }

    pub(crate) fn next_sibling(self) -> Option<Self> {
        self.follow(self.entry().next_sibling)
    }

    /// The children that are not keywords, operators or punctuation.
    pub(crate) fn operands(self) -> impl Iterator<Item = Self> + Clone {
        let children = std::iter::successors(self.first_child(), |child| child.next_sibling());
        children.filter(|child| child.entry().label.is_named)
    }

    /// Looks through redundant brackets, and through a `*` that the grammar bound too tightly.
    pub(crate) fn unbracketed(mut self) -> Self {
        while matches!(self.kind(), Kind::Brackets | Kind::Splat)
            && let Some(inner) = self.operands().next()
        {
            self = inner;
        }
        self
    }

    fn entry(self) -> &'tree Entry<'tree> {
        &self.entries[self.index]
    }

    fn follow(self, link: Link) -> Option<Self> {
        Some(Self { index: link?.get() as usize - 1, ..self })
    }
}

/// Builds a tree from its leaves up.
#[derive(Default)]
pub(crate) struct Builder<'a> {
    tree: Tree<'a>,
    /// The indices of the nodes that have no parent yet.
    orphans: Vec<usize>,
}

/// The point in building at which a node's children begin.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl<'a> Builder<'a> {
    pub(crate) fn with_capacity(nodes: usize) -> Self {
        Self { tree: Tree(Vec::with_capacity(nodes)), orphans: Vec::with_capacity(16) }
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(self.orphans.len())
    }

    /// Adds a node whose children are the nodes added since `mark` that have no parent yet.
    pub(crate) fn close(&mut self, mark: Mark, label: Label<'a>, bytes: Range<usize>) {
        let mut first_child = None;
        for &child in self.orphans[mark.0..].iter().rev() {
            self.tree.0[child].next_sibling = first_child;
            first_child = NonZeroU32::new(child as u32 + 1);
        }
        self.orphans.truncate(mark.0);
        self.orphans.push(self.tree.0.len());
        self.tree.0.push(Entry { label, bytes, first_child, next_sibling: None });
    }

    /// The node that was added last.
    pub(crate) fn latest(&self) -> Node<'_> {
        self.tree.root()
    }

    pub(crate) fn finish(self) -> Tree<'a> {
        self.tree
    }
}
