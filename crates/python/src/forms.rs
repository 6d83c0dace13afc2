//! Recognises the forms of assertion in a syntax tree, and picks the target of each.
//!
//! A form is an `assert` statement, or a call of `self.assertX`, `pytest.raises`, `pytest.warns`,
//! `pytest.approx` or `assert_x`. The target is the part that holds the expected value.

use std::ops::Range;

use crate::kind::Kind;
use crate::quotes::{line_end, string_end};
use crate::tree::Node;

/// The `self.assertX` methods that the `paper` rules count with one argument.
const PAPER_UNARY: [&str; 5] = ["True", "False", "IsNone", "IsNotNone", "Raises"];
/// The `self.assertX` methods that the `paper` rules count with two or more arguments.
#[rustfmt::skip]
const PAPER_BINARY: [&str; 26] = [
    "Equal", "NotEqual", "Is", "IsNot", "In", "NotIn", "IsInstance", "NotIsInstance", "RaisesRegex",
    "AlmostEqual", "NotAlmostEqual", "DictEqual", "ListEqual", "TupleEqual", "SetEqual",
    "SequenceEqual", "Regex", "NotRegex", "CountEqual", "Warns", "Logs", "MultiLineEqual",
    "Greater", "GreaterEqual", "Less", "LessEqual",
];

/// An assertion in a syntax tree.
pub(crate) struct Form<'tree> {
    pub kind: String,
    /// Whether the `paper` rules count this form.
    pub is_paper_form: bool,
    /// The node whose syntax identifies the assertion: the call, or the statement's test without
    /// its message.
    pub subject: Node<'tree>,
    /// The first and last node of the target.
    pub target: [Node<'tree>; 2],
    pub target_bytes: Range<usize>,
    is_call: bool,
}

impl<'tree> Form<'tree> {
    pub(crate) fn of_statement(statement: Node<'tree>) -> Option<Self> {
        let subject = statement.operands().next()?;
        let test = subject.unbracketed();
        let compares = test.kind() == Kind::Comparison;
        let target = if compares { test.operands().last()? } else { test };
        Some(Self {
            kind: "assert".to_owned(),
            is_paper_form: true,
            subject,
            target: [target; 2],
            target_bytes: target.byte_range(),
            is_call: false,
        })
    }

    pub(crate) fn of_call(call: Node<'tree>, source: &str) -> Option<Self> {
        let (owner, name) = callee(call, source)?;
        let method = name.strip_prefix("assert").filter(|rest| {
            owner == Some("self") && rest.starts_with(|c: char| c.is_ascii_uppercase())
        });
        let is_pytest = owner == Some("pytest") && matches!(name, "raises" | "warns" | "approx");
        let helper = name.strip_prefix("assert_").filter(|rest| !rest.is_empty());
        if method.is_none() && !is_pytest && helper.is_none() {
            return None;
        }

        let list = call.operands().last()?;
        let is_bare_generator = list.kind() == Kind::Generator;
        let all = if is_bare_generator { vec![list] } else { list.operands().collect() };
        let positional: Vec<_> =
            all.iter().copied().filter(|node| node.kind() != Kind::Keyword).collect();
        let (first, last) = (*positional.first()?, *positional.last()?);
        let second = positional.get(1).copied();
        let expected = second.or_else(|| expected_by_keyword(&all, source)).unwrap_or(first);

        let (kind, is_paper_form, target) = if let Some(method) = method {
            let is_paper_form = PAPER_UNARY.contains(&method)
                || positional.len() > 1 && PAPER_BINARY.contains(&method);
            let raised = method.strip_prefix("Raises").or(method.strip_prefix("Warns"));
            let target = match raised {
                Some(rest) if rest.starts_with("Regex") => [first, second.unwrap_or(first)],
                _ if raised.is_some() || PAPER_UNARY.contains(&method) => [first; 2],
                _ => [expected; 2],
            };
            (format!("self.{name}"), is_paper_form, target)
        } else if is_pytest {
            let end = if positional.len() == 1 { *all.last()? } else { first };
            (format!("pytest.{name}"), name != "warns", [first, end])
        } else {
            let target =
                if helper.is_some_and(target_is_second_argument) { expected } else { last };
            ("assert_*".to_owned(), true, [target; 2])
        };
        // In `f(x for x in y)` the generator's node includes the call's brackets.
        let bracket_width = usize::from(is_bare_generator);
        let target_bytes = target[0].byte_range().start + bracket_width
            ..target[1].byte_range().end - bracket_width;
        Some(Self { kind, is_paper_form, subject: call, target, target_bytes, is_call: true })
    }

    /// The target joined into one line. Line breaks inside string literals stay.
    pub(crate) fn target_text(&self, source: &str) -> String {
        let mut target = join_lines(source.get(self.target_bytes.clone()).unwrap_or_default());
        if self.is_call {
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
        let is_expected = matches!(name, "desired" | "second" | "expected");
        argument.operands().last().filter(|_| is_expected)
    })
}

/// Whether `assert_<name>` is one of NumPy's or nose's comparisons. Their expected value is the
/// second argument, and a tolerance or a message may follow it.
fn target_is_second_argument(name: &str) -> bool {
    let rest = name.strip_prefix("array_").unwrap_or(name);
    let rest =
        ["almost_", "approx_", "not_"].iter().find_map(|p| rest.strip_prefix(p)).unwrap_or(rest);
    matches!(rest, "equal" | "equals") || name == "allclose"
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
