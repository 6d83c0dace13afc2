//! Reads the kind of check and its operands from any framework's spelling of an assertion.

use crate::calls::{Call, EXPECTED_KEYWORDS};
use crate::lexemes::{Class, Lexeme, Lexer, outermost};

type Tokens<'t, 'a> = &'t [Lexeme<'a>];

/// What stands before `equal` in the comparisons whose further arguments are messages or tolerances.
const COMPARISONS: [&str; 13] = [
    "",
    "all",
    "almost",
    "approx",
    "array",
    "arrayalmost",
    "dict",
    "frame",
    "list",
    "multiline",
    "sequence",
    "set",
    "tuple",
];

pub(super) struct Check<'a> {
    /// An operator, or else the name of the call in lower case without `assert` and underscores.
    pub kind: String,
    pub is_negated: bool,
    pub operands: Vec<Vec<Lexeme<'a>>>,
    /// The code that a `with` expects to raise or warn.
    pub block: Option<Vec<Lexeme<'a>>>,
}

impl<'a> Check<'a> {
    /// `tokens` start with the assertion. They may lack its last brackets, or go on after it.
    pub(super) fn of(tokens: Tokens<'_, 'a>, block: Tokens<'_, 'a>) -> Self {
        if let [Lexeme { text: "assert", .. }, rest @ ..] = tokens {
            let count = |class| rest.iter().filter(|it| it.class == class).count();
            let unclosed = count(Class::Open).saturating_sub(count(Class::Close));
            return Self::of_test(separated(&rest[unclosed..]).first().unwrap_or(&rest), false);
        }
        let mut brackets = outermost(tokens).filter(|&at| tokens[at].class != Class::Word);
        let end = brackets.find(|&at| !matches!(tokens[at].text, "." | "(" | ")" | "[" | "]"));
        let tokens = &tokens[..end.unwrap_or(tokens.len())];
        let opens_call = |&at: &usize| at > 0 && tokens[at].text == "(";
        let is_assertion = |&at: &usize| {
            Call::of("self", tokens[at - 1].text)
                .or(Call::of("pytest", tokens[at - 1].text))
                .is_some()
        };
        let Some(open) = outermost(tokens).filter(opens_call).filter(is_assertion).last() else {
            return Self::new("", false, &[tokens]);
        };
        let inside = &tokens[open..];
        let close = outermost(inside).nth(1).unwrap_or(inside.len());
        Self::of_call(&tokens[..open - 1], tokens[open - 1].text, &inside[1..close], block)
    }

    pub(super) fn is_symmetric(&self) -> bool {
        matches!(&*self.kind, "==" | "is" | "countequal")
    }

    fn new(kind: &str, is_negated: bool, operands: &[Tokens<'_, 'a>]) -> Self {
        let operands = operands.iter().map(|it| it.to_vec()).collect();
        Self { kind: kind.to_owned(), is_negated, operands, block: None }
    }

    fn of_test(mut test: Tokens<'_, 'a>, mut is_negated: bool) -> Self {
        // As deep as Python allows brackets.
        for _ in 0..200 {
            if outermost(test).any(|at| matches!(test[at].text, "and" | "or" | "if" | "lambda")) {
                return Self::new("true", is_negated, &[test]);
            }
            (test, is_negated) = match test {
                [Lexeme { text: "not", .. }, rest @ ..] => (rest, !is_negated),
                [Lexeme { text: "(", .. }, inner @ .., _] if outermost(test).count() == 2 => {
                    (inner, is_negated)
                }
                _ => break,
            };
        }
        let operators = Vec::from_iter(outermost(test).filter(|&at| test[at].compares()));
        let (left, operator, right) = match operators[..] {
            [at] => (&test[..at], test[at].text, &test[at + 1..]),
            [at, next] if next == at + 1 => {
                is_negated = !is_negated;
                (&test[..at], if test[at].text == "is" { "is" } else { "in" }, &test[next + 1..])
            }
            _ => match compared_as_close(test) {
                Some([left, right]) => (left, "==", right),
                None => return Self::new("true", is_negated, &[test]),
            },
        };
        match operator {
            "!=" | "<>" => Self::new("==", !is_negated, &[left, right]),
            ">" | ">=" => Self::new(&operator.replace('>', "<"), is_negated, &[right, left]),
            _ => Self::new(operator, is_negated, &[left, right]),
        }
    }

    fn of_call(
        owner: Tokens<'_, 'a>,
        name: &str,
        inside: Tokens<'_, 'a>,
        block: Tokens<'_, 'a>,
    ) -> Self {
        let (keywords, mut given): (Vec<_>, Vec<_>) =
            separated(inside).into_iter().partition(|it| {
                matches!(it, [_, Lexeme { text: "=", .. }, ..] | [Lexeme { text: "**", .. }, ..])
            });
        let keyword =
            |names: &[&str]| keywords.iter().find(|it| names.contains(&it[0].text))?.get(2..);
        if given.len() == 1 {
            given.extend(keyword(&EXPECTED_KEYWORDS).or(keyword(&["match", "expected_regex"])));
        }
        let name = name.trim_start_matches("assert").replace('_', "").to_ascii_lowercase();
        let (is_negated, kind) = (name.contains("not"), name.replacen("not", "", 1));
        let compared = ["equal", "equals", "close"].iter().find_map(|end| kind.strip_suffix(end));
        let word = |text| Vec::from_iter(Lexer::new(text));
        let check = |kind, operands: &[Tokens<'_, 'a>]| Self::new(kind, is_negated, operands);
        match (&*kind, &given[..]) {
            ("" | "true", &[test, ..]) => Self::of_test(test, false),
            ("false", &[test, ..]) => Self::of_test(test, true),
            ("isnone", &[value, ..]) => check("is", &[value, &word("None")]),
            ("is" | "in", &[left, right, ..]) => check(&kind, &[left, right]),
            ("less", &[small, large, ..]) | ("greater", &[large, small, ..]) => {
                check("<", &[small, large])
            }
            ("lessequal", &[small, large, ..]) | ("greaterequal", &[large, small, ..]) => {
                check("<=", &[small, large])
            }
            ("countequal" | "itemsequal", &[left, right, ..]) => {
                check("countequal", &[left, right])
            }
            ("regex" | "regexpmatches", &[text, pattern, ..]) => check("regex", &[text, pattern]),
            ("isinstance", &[value, class, ..]) => {
                check("true", &[&call(&word("isinstance"), &[value, class])])
            }
            ("len", &[value, length, ..]) => check("==", &[&call(&word("len"), &[value]), length]),
            ("approx", &[value, ..]) => check("approx", &[value]),
            (_, &[left, right, ref more @ ..])
                if compared.is_some_and(|it| more.is_empty() || COMPARISONS.contains(&it)) =>
            {
                check("==", &[left, right])
            }
            (_, [_, ..]) if kind.starts_with("raise") || kind.starts_with("warns") => {
                let has_pattern = kind.len() > "raises".len()
                    || keyword(&["match"]).is_some() && given.len() == 2;
                let (expected, called) =
                    given.split_at(given.len().min(1 + usize::from(has_pattern)));
                let mut raises = check(&kind[..4], expected);
                match called {
                    [] => raises.block = Some(block.to_vec()),
                    [[Lexeme { text: "lambda", .. }, _, body @ ..]] => {
                        raises.operands.push(body.to_vec())
                    }
                    [function, arguments @ ..] => raises.operands.push(call(function, arguments)),
                }
                raises
            }
            // What a mock's method checks is the mock.
            _ if ["called", "awaited", "any", "has"].iter().any(|it| kind.starts_with(it)) => {
                check(&kind, &[&[owner], &given[..]].concat())
            }
            _ => check(&kind, &given),
        }
    }
}

/// The parts between the outermost commas.
fn separated<'t, 'a>(tokens: Tokens<'t, 'a>) -> Vec<Tokens<'t, 'a>> {
    let ends = outermost(tokens).filter(|&at| tokens[at].class == Class::Comma);
    let mut start = 0;
    let parts =
        ends.chain([tokens.len()]).map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
    parts.filter(|part| !part.is_empty()).collect()
}

/// The tokens of a call of `function`.
fn call<'a>(function: Tokens<'_, 'a>, arguments: &[Tokens<'_, 'a>]) -> Vec<Lexeme<'a>> {
    let marks = Vec::from_iter(Lexer::new("(,)"));
    [function, &marks[..1], &arguments.join(&marks[1]), &marks[2..]].concat()
}

/// The two values in `isclose(a, b, …)` or `allclose(a, b, …)`, of any module.
fn compared_as_close<'t, 'a>(test: Tokens<'t, 'a>) -> Option<[Tokens<'t, 'a>; 2]> {
    let call = match test {
        [_, Lexeme { text: ".", .. }, call @ ..] | call => call,
    };
    let [Lexeme { text: "isclose" | "allclose", .. }, _, inside @ .., _] = call else {
        return None;
    };
    separated(inside).first_chunk().copied().filter(|_| outermost(call).count() == 3)
}
