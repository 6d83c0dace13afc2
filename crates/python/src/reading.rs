//! Tells a target's role and place from the part of its assertion that stands before it.

use repoquarry_language::{Part, Place, Reading, Role};

use crate::calls::{Call, RoleRule};
use crate::lexemes::{Class, Lexeme, Lexer, outermost};

/// `before` reads from just after `assert`, or after the opening bracket of the `call`, up to the
/// target. The result is `None` if that text does not leave the assertion open.
pub(crate) fn read(
    call: Option<Call<'_>>,
    before: &mut Lexer<'_>,
    target: &str,
) -> Option<Reading> {
    // For each open bracket, how many tokens there are up to and including it.
    let (mut tokens, mut open, mut in_comment) = (Vec::with_capacity(32), Vec::new(), false);
    for token in before {
        in_comment = token.class == Class::Comment;
        match token.class {
            Class::Unclosed => return None,
            Class::LineBreak if call.is_none() && open.is_empty() => return None,
            Class::LineBreak | Class::Comment => continue,
            Class::Open => open.push(tokens.len() + 1),
            Class::Close => _ = open.pop()?,
            _ => {}
        }
        tokens.push(token);
    }
    match call {
        _ if in_comment => None,
        // A statement may have brackets around its whole test. A call's target is in no others.
        None => {
            let (role, part) = in_statement(&tokens[open.last().copied().unwrap_or(0)..], target);
            Some(Reading {
                role,
                place: Place { part, open_brackets: open.len().try_into().ok()? },
            })
        }
        Some(call) => open.is_empty().then(|| Reading {
            role: in_call(call, &tokens, target),
            place: call.target.part(tokens.is_empty()).into(),
        }),
    }
}

/// What is usual for a statement or a call whose start cannot be read.
pub(crate) fn guess(call: Option<Call<'_>>, part: Part, prefix: &str) -> Reading {
    let role = match (call.map(|call| call.role), prefix.trim_end()) {
        (Some(RoleRule::Always(role)), _) => role,
        (_, code) if code.ends_with(" in") => Role::Container,
        (_, code) if code.ends_with('(') => Role::Condition,
        _ => Role::Expected,
    };
    Reading { role, place: call.map_or(part, |call| call.target.part(false)).into() }
}

fn in_statement(before: &[Lexeme<'_>], target: &str) -> (Role, Part) {
    let left = match before {
        [.., Lexeme { text: "in", .. }] => return (Role::Container, Part::Operand),
        [left @ .., Lexeme { text: "is", .. }, Lexeme { text: "not", .. }] => left,
        [left @ .., operator] if operator.compares() => left,
        _ => return (Role::Condition, Part::Test),
    };
    // In `a < b == c`, the target is compared with `b`.
    let chained = outermost(left).filter(|&at| left[at].compares()).last();
    (compared_with(&left[chained.map_or(0, |at| at + 1)..], target), Part::Operand)
}

fn in_call(call: Call<'_>, before: &[Lexeme<'_>], target: &str) -> Role {
    let mut commas = outermost(before).filter(|&at| before[at].class == Class::Comma);
    let first = match call.role {
        RoleRule::Always(role) => return role,
        RoleRule::IfAlone(role) => match commas.next() {
            Some(comma) => &before[..comma],
            None => return role,
        },
    };
    // A target that is given by keyword is the second operand, whatever stands between.
    if commas.next().is_none() || matches!(before, [.., Lexeme { text: "=", .. }]) {
        compared_with(first, target.strip_suffix(')').unwrap_or(target))
    } else {
        Role::Expected
    }
}

/// The role of the second of two things that are compared.
fn compared_with(first: &[Lexeme<'_>], target: &str) -> Role {
    let is_swapped = is_expectation(first.iter().copied()) && !is_expectation(Lexer::new(target));
    if is_swapped { Role::Actual } else { Role::Expected }
}

/// Whether the tokens are a literal, or a variable whose name starts with `expected`.
fn is_expectation<'a>(tokens: impl Iterator<Item = Lexeme<'a>> + Clone) -> bool {
    let mut code = tokens.clone().filter(Lexeme::is_code).skip_while(|it| it.text == "(");
    let start = code.next().and_then(|first| first.text.get(.."expected".len()));
    start.is_some_and(|it| it.eq_ignore_ascii_case("expected")) && code.all(|it| it.text == ")")
        || is_literal(tokens)
}

/// Whether the tokens of a valid expression are what Python's `ast.literal_eval` takes.
pub(crate) fn is_literal<'a>(tokens: impl Iterator<Item = Lexeme<'a>>) -> bool {
    let mut tokens = tokens.filter(Lexeme::is_code);
    // After a value, a bracket starts a call or a subscript, and a sign is an addition.
    let mut after_value = false;
    while let Some(token) = tokens.next() {
        let is_allowed = match (token.class, token.text) {
            (Class::String, _) => !token.interpolates(),
            (Class::Number | Class::Close, _)
            | (_, "True" | "False" | "None" | "..." | "," | ":") => true,
            (Class::Open, _) => !after_value,
            (_, "set") => tokens.by_ref().take(2).map(|it| it.text).eq(["(", ")"]),
            // The only sum that is allowed is a complex number, such as `1 + 2j`.
            (_, "+" | "-") => tokens.next().is_some_and(|it| {
                it.class == Class::Number && (!after_value || it.text.ends_with(['j', 'J']))
            }),
            _ => false,
        };
        if !is_allowed {
            return false;
        }
        after_value = token.class != Class::Open && !matches!(token.text, "," | ":");
    }
    after_value
}
