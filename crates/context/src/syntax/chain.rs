//! Finds the chains in an expression.
//!
//! A *chain* is a name followed by attributes, calls and subscripts, such as `app.run(x).output`.
//! What stands inside its brackets forms chains of its own, so `x` is a second chain there.

use repoquarry_python::{Token, tokens};

use super::Name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chain {
    pub root: Name,
    pub steps: Vec<Step>,
    /// The method of its value that the operator or the built-in function around it calls.
    pub special_method: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Attribute(Name),
    Call,
    Subscript,
}

impl Chain {
    /// The last name before any call or subscript: `fixture` for `pytest.fixture(scope="x")`.
    pub(crate) fn last_name(&self) -> &str {
        let names = self.steps.iter().map_while(|step| match step {
            Step::Attribute(name) => Some(name),
            _ => None,
        });
        names.last().unwrap_or(&self.root)
    }
}

/// The chains of `tokens` in the order of their starts, including those in f-strings.
pub(super) fn chains(tokens: &[Token<'_>]) -> Vec<Chain> {
    let mut found = chains_outside_strings(tokens);
    for token in tokens {
        if let Token::String { body, is_formatted: true } = token {
            let fields =
                body.split('{').skip(1).filter_map(|rest| rest.split(['}', '!', ':']).next());
            found.extend(fields.flat_map(chains_of_text));
        }
    }
    found
}

/// The chains of a type annotation, which may be written as a string.
pub(super) fn annotation_chains(tokens: &[Token<'_>]) -> Vec<Chain> {
    let mut found = chains_outside_strings(tokens);
    for token in tokens {
        if let Token::String { body, .. } = token {
            found.extend(chains_of_text(body));
        }
    }
    found
}

/// The chain that an expression starts with. Its value is taken for that of the whole expression.
pub(super) fn leading_chain(tokens: &[Token<'_>]) -> Option<Chain> {
    let is_skipped =
        |token: &Token<'_>| matches!(token, Token::Keyword("await") | Token::Punctuation("("));
    let tokens = &tokens[tokens.iter().position(|token| !is_skipped(token))?..];
    let Token::Name(root) = tokens[0] else { return None };
    let (mut steps, mut rest) = (Vec::new(), &tokens[1..]);
    loop {
        if let [Token::Punctuation("."), Token::Name(name), after @ ..] = rest {
            steps.push(Step::Attribute((*name).into()));
            rest = after;
        } else if let Some((_, after)) = super::bracketed(rest) {
            steps.push(if rest[0] == Token::Punctuation("(") {
                Step::Call
            } else {
                Step::Subscript
            });
            rest = after;
        } else {
            return Some(Chain { root: root.into(), steps, special_method: None });
        }
    }
}

fn chains_of_text(code: &str) -> Vec<Chain> {
    chains_outside_strings(&tokens(code).take(super::statement::MAX_TOKENS).collect::<Vec<_>>())
}

fn chains_outside_strings(tokens: &[Token<'_>]) -> Vec<Chain> {
    let mut found: Vec<Chain> = Vec::new();
    // The index of the chain that the next token can continue.
    let mut current: Option<usize> = None;
    // For each open bracket, the chain that goes on after it closes.
    let mut suspended = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        if let (Some(chain), Token::Punctuation(operator)) = (current, token) {
            found[chain].special_method =
                method_of_operator(operator).or(found[chain].special_method);
        }
        let follows_dot = index > 0 && tokens[index - 1] == Token::Punctuation(".");
        let mut extend = |step| current.inspect(|&chain| found[chain].steps.push(step));
        current = match token {
            Token::Name(name) if follows_dot => extend(Step::Attribute(name.into())),
            // This name is a keyword argument or is being assigned, so it is not a use.
            Token::Name(_) if tokens.get(index + 1) == Some(&Token::Punctuation("=")) => None,
            Token::Name(name) => {
                let special_method = method_called_after(&tokens[..index]);
                found.push(Chain { root: name.into(), steps: Vec::new(), special_method });
                Some(found.len() - 1)
            }
            Token::Punctuation(".") => current,
            Token::Punctuation(bracket @ ("(" | "[" | "{")) => {
                suspended.push(extend(if bracket == "(" { Step::Call } else { Step::Subscript }));
                None
            }
            Token::Punctuation(")" | "]" | "}") => suspended.pop().flatten(),
            _ => None,
        };
    }
    found
}

/// The special method that an operator calls on its left operand.
fn method_of_operator(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "==" | "!=" => "__eq__",
        "<" => "__lt__",
        "<=" => "__le__",
        ">" => "__gt__",
        ">=" => "__ge__",
        "+" => "__add__",
        "-" => "__sub__",
        "*" => "__mul__",
        "/" => "__truediv__",
        "//" => "__floordiv__",
        "%" => "__mod__",
        "**" => "__pow__",
        "@" => "__matmul__",
        "&" => "__and__",
        "|" => "__or__",
        "^" => "__xor__",
        _ => return None,
    })
}

/// The special method that is called on the value which follows these tokens.
fn method_called_after(before: &[Token<'_>]) -> Option<&'static str> {
    Some(match before {
        [.., Token::Keyword("for"), _, Token::Keyword("in")] => "__iter__",
        [.., Token::Keyword("in")] => "__contains__",
        [.., Token::Name(function), Token::Punctuation("(")] => match *function {
            "len" => "__len__",
            "str" | "print" => "__str__",
            "repr" => "__repr__",
            "format" => "__format__",
            "bytes" => "__bytes__",
            "int" => "__int__",
            "float" => "__float__",
            "abs" => "__abs__",
            "round" => "__round__",
            "hash" => "__hash__",
            "next" => "__next__",
            "reversed" => "__reversed__",
            "bool" | "assertTrue" | "assertFalse" => "__bool__",
            "assertEqual" | "assertNotEqual" => "__eq__",
            "iter" | "list" | "tuple" | "set" | "sorted" | "sum" | "min" | "max" | "enumerate" => {
                "__iter__"
            }
            _ => return None,
        },
        _ => return None,
    })
}
