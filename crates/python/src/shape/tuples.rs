//! Writes the shapes of tuples and of `*a`, for which tree-sitter's tree differs from CPython's.

use super::{Ancestor, CLOSE, STAR, TUPLE, Walk};
use crate::kind::Kind;
use crate::tree::Node;

impl Walk<'_, '_> {
    /// The kind that a node has in CPython's tree, where `()` as a target and `[a]` as a `case`
    /// pattern equal tuples.
    pub(super) fn effective_kind(&self, node: Node<'_>, kind: Kind) -> Kind {
        match kind {
            Kind::Group if node.first_child().is_none() => Kind::Tuple,
            Kind::ListPattern if self.ancestors.iter().any(|it| it.kind == Kind::Case) => {
                Kind::Tuple
            }
            _ => kind,
        }
    }

    /// Writes the `*` of `*a.b` before the whole of `a.b`, although the grammar may bind it to `a`.
    /// Returns where the rest of the node's shape starts.
    pub(super) fn write_star(&mut self, node: Node<'_>, kind: Kind) -> usize {
        use Kind::{Attribute, Call, Comparison, Operation, Splat, Subscript};
        if matches!(kind, Attribute | Call | Comparison | Operation | Splat | Subscript)
            && let at = node.byte_range().start
            && self.source.as_bytes().get(at) == Some(&b'*')
            && self.latest_star.replace(at) != Some(at)
        {
            // `a[*b]` is `a[*b,]`.
            if self.parent() == Subscript {
                self.latest_start = self.written.len();
                self.delimit_tuple(Kind::Comma);
            }
            self.written.push(STAR);
        }
        self.written.len()
    }

    /// Opens or closes a tuple for which the grammar makes no node, as in `a[1, 2]`.
    pub(super) fn delimit_tuple(&mut self, next: Kind) {
        let can_hold_tuple = |it: &&mut Ancestor<'_>| {
            matches!(it.kind, Kind::TupleHolder | Kind::Group | Kind::Case | Kind::Subscript)
        };
        let Some(holder) = self.ancestors.last_mut().filter(can_hold_tuple) else { return };
        match (next, holder.is_open) {
            (Kind::Comma, false) => {
                self.written.insert(self.latest_start.min(self.written.len()), TUPLE)
            }
            (Kind::SquareClose | Kind::Colon | Kind::Guard, true) => self.written.push(CLOSE),
            _ => return,
        }
        holder.is_open ^= true;
    }
}
