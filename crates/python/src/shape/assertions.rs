//! Hashes the part of a shape that each assertion spans, with and without its target.

use std::ops::Range;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_128;

use super::{TOKEN, Walk};
use crate::forms::Form;
use crate::lexer::starts_with_statement;
use crate::pieces::next_token;
use crate::tree::Node;

/// What a logical line alone says about an assertion. It is cached with the line, and so holds
/// nothing about the enclosing function or the position in the file.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct LineAssertion {
    /// This and `target_start` count bytes from the start of the line.
    pub start: usize,
    pub target_start: usize,
    /// Whether it is a context manager in the header of a `with`.
    pub is_context: bool,
    pub takes_callable: bool,
    pub form: Arc<repoquarry_language::Form>,
}

/// An assertion whose children are being visited. Its offsets point into `Walk::written`.
pub(super) struct OpenAssertion<'tree> {
    pub node: Node<'tree>,
    pub form: Form<'tree>,
    pub start: usize,
    pub target: [usize; 2],
    pub subject_end: usize,
}

impl Walk<'_, '_> {
    /// Records the end of the target or the subject, if the node `id` is one of them.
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
        let first_token =
            next_token(self.source, node.byte_range().start + star..self.source.len());
        let text = form.target_text(self.source);
        let line = self.source.as_bytes().get(self.offset..).unwrap_or_default();
        let in_header = self.shapes.header.is_none() && self.assertions.is_empty();
        let Range { start: from, end: to } = form.target_bytes;
        // Most lines have one, and the cache keeps them.
        self.shapes.assertions.reserve_exact(usize::from(self.shapes.assertions.is_empty()));
        self.shapes.assertions.push(LineAssertion {
            is_context: in_header && starts_with_statement(line),
            takes_callable: form.takes_callable,
            start: first_token.saturating_sub(self.offset),
            target_start: form.target_bytes.start.saturating_sub(self.offset),
            form: Arc::new(repoquarry_language::Form {
                kind: form.kind(),
                is_paper_form: form.is_paper_form,
                reading: form.reading(self.source, &text),
                target: text,
                lengths: [
                    from.saturating_sub(first_token),
                    to - from,
                    node.byte_range().end.saturating_sub(to),
                ],
                shape: xxh3_128(part(start, subject_end)),
                frame: xxh3_128(&frame),
            }),
        });
        // Replace the shape with its digest, so that nested assertions are not hashed again at
        // every level.
        let whole = xxh3_128(&self.written[start..]);
        self.written.truncate(start);
        self.written.extend(whole.to_le_bytes());
    }
}
