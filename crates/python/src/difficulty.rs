//! Classifies a target by the kind of expression that it is.

use repoquarry_smartcap::Difficulty;

use crate::lexemes::{Class, Lexeme, Lexer, outermost};

/// Classifies a target. That of a call ends with the call's closing bracket, which is ignored.
pub fn difficulty(assertion_type: &str, target: &str) -> Difficulty {
    let mut text = target.trim();
    if assertion_type != "assert" {
        text = text.strip_suffix(')').unwrap_or(text);
    }
    if text.starts_with(['[', '(', '{']) {
        return Difficulty::Collection;
    }
    let tokens = Vec::from_iter(Lexer::new(text).filter(Lexeme::is_code));
    let strings = tokens.iter().take_while(|token| token.class == Class::String).count();
    match &tokens[..] {
        [Lexeme { text: "True" | "False", .. }] => Difficulty::BoolLiteral,
        [Lexeme { text: "None", .. }] => Difficulty::NoneLiteral,
        [Lexeme { class: Class::Word, .. }] => Difficulty::Variable,
        [number] | [Lexeme { text: "+" | "-", .. }, number] if number.class == Class::Number => {
            Difficulty::NumericLiteral
        }
        [_, ..] if strings == tokens.len() => Difficulty::StringLiteral,
        [first, ..]
            if matches!(first.class, Class::Word | Class::String)
                && ends_in_call(&tokens[strings.max(1)..]) =>
        {
            Difficulty::FuncCall
        }
        _ => Difficulty::ComplexExpr,
    }
}

/// Whether the tokens are attributes, subscripts and calls, of which the last is a call.
fn ends_in_call(trailers: &[Lexeme<'_>]) -> bool {
    let (mut follows_dot, mut end) = (false, 0);
    let are_trailers = outermost(trailers).all(|at| {
        let token = trailers[at];
        end = at + 1;
        match std::mem::replace(&mut follows_dot, token.text == ".") {
            true => token.class == Class::Word,
            false => matches!(token.text, "." | "(" | "[" | ")" | "]"),
        }
    });
    are_trailers && matches!(trailers[..], [.., Lexeme { text: ")", .. }] if end == trailers.len())
}

#[cfg(test)]
mod tests {
    use repoquarry_smartcap::Difficulty::{self, *};

    use super::difficulty as of;

    #[test]
    fn statements_and_calls_give_the_same_difficulty() {
        let cases: [(Difficulty, &[&str]); 8] = [
            (BoolLiteral, &["True", "False"]),
            (NoneLiteral, &["None"]),
            (StringLiteral, &["''", "'a)'", r#"Rb"\"""#, "f'{x}' \"é\"", "'''a'b\nc'''"]),
            (NumericLiteral, &["0", "-1", "1_000", ".5", "1e-5", "0xFF", "2j", "10L"]),
            (Collection, &["[]", "(1, 2)", "{'a': 1}"]),
            (FuncCall, &["f()", "a.b[0].c(')', g(1))", "', '.join(x)", "f(1) .g()"]),
            (Variable, &["x", "_1", "inf", "été", "Nones", "rb"]),
            (
                ComplexExpr,
                &["a.b", "f(1) + g(2)", "f()[0]", "'a' + 'b'", "1 + 2", "not f()", "-x", "f('"],
            ),
        ];
        for (difficulty, targets) in cases {
            for target in targets {
                assert_eq!(of("assert", target), difficulty, "{target}");
                let closed = format!("{target})");
                assert_eq!(of("self.assertEqual", &closed), difficulty, "{closed}");
            }
        }
    }

    #[test]
    fn any_text_has_one_difficulty_in_both_forms() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "fré1._-'\"\\()[] ".chars().collect();
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(..9)).filter_map(|_| random.choice(&alphabet)).collect();
            let closed = format!("{text})");
            assert_eq!(of("assert", &text), of("assert_*", &closed));
        }
    }
}
