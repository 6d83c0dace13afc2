//! The digests of each assertion, from the part of a shape that it spans.

use std::sync::Arc;

use tree_sitter::Node;
use xxhash_rust::xxh3::xxh3_128;

use super::{TOKEN, Walk};
use crate::forms::Form;
use crate::pieces::next_token;

/// An assertion, apart from the function that it stands in.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Site {
    pub kind: String,
    pub in_paper: bool,
    /// Offsets from the start of the parsed line.
    pub start: usize,
    pub target_start: usize,
    pub target: String,
    pub shape: u128,
    /// The shape without the target.
    pub frame: u128,
}

/// An assertion that has been entered and not left, with places in `written`.
pub(super) struct OpenAssertion<'tree> {
    pub node: Node<'tree>,
    pub form: Form<'tree>,
    pub start: usize,
    pub target: [usize; 2],
    pub subject_end: usize,
}

impl Walk<'_, '_> {
    pub(super) fn mark_ends(&mut self, id: usize) {
        let Some(open) = self.assertions.last_mut() else { return };
        if open.form.target[1].id() == id {
            open.target[1] = self.written.len();
        }
        if open.form.subject.id() == id {
            open.subject_end = self.written.len();
        }
    }

    pub(super) fn close_assertion(&mut self, open: OpenAssertion<'_>) {
        let OpenAssertion { node, form, start, target, subject_end } = open;
        let part = |from: usize, to: usize| self.written.get(from..to).unwrap_or_default();
        let frame = [part(start, target[0]), &[TOKEN], part(target[1], subject_end)].concat();
        let star = usize::from(self.text(node).starts_with('*'));
        let first_token = next_token(self.source, node.start_byte() + star..self.source.len());
        self.shapes.sites.push(Arc::new(Site {
            start: first_token.saturating_sub(self.offset),
            target_start: form.target_bytes.start.saturating_sub(self.offset),
            target: form.target_text(self.source),
            shape: xxh3_128(part(start, subject_end)),
            frame: xxh3_128(&frame),
            in_paper: form.in_paper,
            kind: form.kind,
        }));
        // Its digest stands for it, so that a chain of assertions is not read again and again.
        let whole = xxh3_128(&self.written[start..]);
        self.written.truncate(start);
        self.written.extend(whole.to_le_bytes());
    }
}
