//! Recognises the assertions in a syntax tree, and picks the target of each.

use std::ops::Range;

use repoquarry_language::{Part, Reading, Role};

use crate::calls::{Call, EXPECTED_KEYWORDS, RoleRule};
use crate::kind::Kind;
use crate::lexemes::Lexer;
use crate::quotes::{line_end, string_end};
use crate::reading::{guess, read};
use crate::tree::Node;

/// An assertion in a syntax tree.
pub(crate) struct Form<'tree> {
    call: Option<Call<'tree>>,
    /// Whether the `paper` rules count this form.
    pub is_paper_form: bool,
    /// Whether the function that should raise or warn follows the target.
    pub takes_callable: bool,
    /// The node whose syntax identifies the assertion: the call, or the statement's test without
    /// its message.
    pub subject: Node<'tree>,
    /// The first and last node of the target.
    pub target: [Node<'tree>; 2],
    pub target_bytes: Range<usize>,
    /// Where the text after `assert`, or after the call's opening bracket, starts.
    inside: usize,
}

impl<'tree> Form<'tree> {
    pub(crate) fn of_statement(statement: Node<'tree>) -> Option<Self> {
        let subject = statement.operands().next()?;
        let test = subject.unbracketed();
        let compares = test.kind() == Kind::Comparison;
        let target = if compares { test.operands().last()? } else { test };
        Some(Self {
            call: None,
            is_paper_form: true,
            takes_callable: false,
            subject,
            target: [target; 2],
            target_bytes: target.byte_range(),
            inside: subject.byte_range().start,
        })
    }

    pub(crate) fn of_call(subject: Node<'tree>, source: &'tree str) -> Option<Self> {
        let (owner, name) = callee(subject, source)?;
        let call = Call::of(owner.unwrap_or_default(), name)?;
        let list = subject.operands().last()?;
        let is_bare_generator = list.kind() == Kind::Generator;
        let all = if is_bare_generator { vec![list] } else { list.operands().collect() };
        let positional: Vec<_> =
            all.iter().copied().filter(|node| node.kind() != Kind::Keyword).collect();
        let target =
            call.target.select(&positional, expected_by_keyword(&all, source), *all.last()?)?;
        // In `f(x for x in y)` the generator's node includes the call's brackets.
        let bracket_width = usize::from(is_bare_generator);
        let target_bytes = target[0].byte_range().start + bracket_width
            ..target[1].byte_range().end - bracket_width;
        let (is_paper_form, inside) =
            (call.is_paper_form(positional.len()), list.byte_range().start + 1);
        let takes_callable = matches!(call.role, RoleRule::Always(Role::Exception))
            && positional.last()?.byte_range().start >= target_bytes.end;
        Some(Self {
            call: Some(call),
            is_paper_form,
            takes_callable,
            subject,
            target,
            target_bytes,
            inside,
        })
    }

    /// Its name in the column `assertion_type`.
    pub(crate) fn kind(&self) -> String {
        self.call.map_or_else(|| "assert".to_owned(), Call::kind)
    }

    /// The role and place of its target, whose text is given.
    pub(crate) fn reading(&self, source: &str, target: &str) -> Reading {
        let before = source.get(self.inside..self.target_bytes.start).unwrap_or_default();
        let found = read(self.call, &mut Lexer::new(before), target);
        found.unwrap_or_else(|| guess(self.call, Part::Operand, before))
    }

    /// The target joined into one line. Line breaks inside string literals stay.
    pub(crate) fn target_text(&self, source: &str) -> String {
        let mut target = join_lines(source.get(self.target_bytes.clone()).unwrap_or_default());
        if self.call.is_some() {
            target.push(')');
        }
        target
    }
}

/// For `owner.name(...)` or `name(...)`, the owner if it is a plain name, and the name.
fn callee<'a>(call: Node<'_>, source: &'a str) -> Option<(Option<&'a str>, &'a str)> {
    let identifier =
        |node: Node<'_>| source.get(node.byte_range()).filter(|_| node.kind() == Kind::Identifier);
    let function = call.first_child()?.unbracketed();
    if function.kind() != Kind::Attribute {
        return Some((None, identifier(function)?));
    }
    let name = identifier(function.operands().last()?)?;
    Some((identifier(function.first_child()?.unbracketed()), name))
}

/// The value of the keyword argument that stands for a comparison's second argument.
fn expected_by_keyword<'tree>(arguments: &[Node<'tree>], source: &str) -> Option<Node<'tree>> {
    arguments.iter().filter(|it| it.kind() == Kind::Keyword).find_map(|argument| {
        let name = source.get(argument.first_child()?.byte_range())?;
        argument.operands().last().filter(|_| EXPECTED_KEYWORDS.contains(&name))
    })
}

/// Removes comments, and replaces each line break between tokens with one space.
fn join_lines(code: &str) -> String {
    let bytes = code.as_bytes();
    let mut flat = String::with_capacity(code.len() + 1);
    let (mut copied, mut at) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        at = match byte {
            b'"' | b'\'' => string_end(bytes, at).unwrap_or(at + 1),
            b'#' | b'\\' | b'\n' => {
                let piece = code[copied..at].trim_ascii();
                if !piece.is_empty() {
                    flat.extend([piece, " "]);
                }
                copied = (line_end(bytes, at) + 1).min(bytes.len());
                copied
            }
            _ => at + 1,
        };
    }
    flat.push_str(code[copied..].trim_ascii());
    flat.truncate(flat.trim_ascii_end().len());
    flat
}
