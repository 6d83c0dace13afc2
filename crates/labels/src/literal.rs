//! Recognises the expressions that Python's `ast.literal_eval` takes.

use crate::tokens::Token::{self, Close, LineBreak, Number, Open, String, Text};

/// Whether the tokens of a valid expression are constants, or containers of nothing but constants.
pub(crate) fn is_literal<'a>(tokens: impl IntoIterator<Item = Token<'a>>) -> bool {
    let mut tokens = tokens.into_iter().filter(|&token| token != LineBreak);
    // After a value, a bracket starts a call or a subscript, and a sign is an addition.
    let mut after_value = false;
    while let Some(token) = tokens.next() {
        let is_allowed = match token {
            String { is_constant } => is_constant,
            Number { .. } | Text("True" | "False" | "None" | "..." | "," | ":") | Close => true,
            Open => !after_value,
            Text("set") => tokens.next() == Some(Open) && tokens.next() == Some(Close),
            // The only sum that is allowed is a complex number, such as `1 + 2j`.
            Text("+" | "-") => {
                matches!(tokens.next(), Some(Number { is_imaginary }) if is_imaginary || !after_value)
            }
            _ => false,
        };
        if !is_allowed {
            return false;
        }
        after_value = !matches!(token, Open | Text("," | ":"));
    }
    after_value
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tokens::tokens;

    #[test]
    fn literals_are_those_of_python() {
        let literals = [
            "-1",
            "1e-5",
            ".5",
            "1 - 2j",
            "'a' \"b\"",
            "rb'\\''",
            "'''a\n'b'''",
            "(None,)",
            "...",
            "set()",
            "[]",
            "{'a': [True, -2],  # why\n}",
            "((3))",
        ];
        for code in literals {
            assert!(is_literal(tokens(code)), "{code}");
        }
        let others = [
            "",
            "x",
            "-x",
            "--1",
            "1 + 2",
            "0xe+1",
            "f'a'",
            "'a' F'b'",
            "'a'.upper()",
            "[1][0]",
            "'%s' % 1",
            "set([1])",
            "[*a]",
            "{**a}",
            "[1] * 2",
            "not True",
            "'open",
        ];
        for code in others {
            assert!(!is_literal(tokens(code)), "{code}");
        }
    }
}
