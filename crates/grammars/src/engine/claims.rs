//! What an assertion claims, whichever framework says it.

use repoquarry_language::Claim;
use xxhash_rust::xxh3::xxh3_64;

use super::checks::Check;
use super::digest::mix;
use super::{Chain, Class, Engine, Site, Token, Tokens};

type Run<'t> = &'t [Token<'t>];

/// Ways to ask for a property of a value, which other frameworks have in a matcher.
#[rustfmt::skip]
const ASPECTS: [(&str, &[&str]); 12] = [
    ("", &[".", "class"]),
    ("", &[".", "intValue", "(", ")"]),
    ("", &[".", "longValue", "(", ")"]),
    ("calls", &[".", "mock", ".", "calls", ".", "length"]),
    ("calls", &[".", "mock", ".", "callCount", "(", ")"]),
    ("calls", &[".", "callCount"]),
    ("length", &[".", "length"]),
    ("length", &[".", "length", "(", ")"]),
    ("length", &[".", "size", "(", ")"]),
    ("length", &[".", "len", "(", ")"]),
    ("message", &[".", "getMessage", "(", ")"]),
    ("cause", &[".", "getCause", "(", ")"]),
];

/// A check in its plainest form.
struct Plain<'t> {
    check: Check,
    operands: Vec<Run<'t>>,
    aspects: Vec<&'static str>,
    /// An operand that the check's own name stands for, such as `null`.
    constant: &'static str,
}

/// What the `assertion_type`s of one framework have in common.
pub(super) fn framework(kind: &str) -> &str {
    match kind.split_once('.').map_or(kind, |it| it.0) {
        "require" | "assert" => "assert",
        "if" | "reflect" | "cmp" => "if",
        "assertWithMessage" | "assert_" | "assertThatThrownBy" => "assertThat",
        name if kind.contains('.') || name == "assertThat" => name,
        _ => "",
    }
}

impl Engine {
    /// Whether each value in a target stands in an older assertion, or is implied by its having no argument.
    pub(super) fn says_no_more(&self, target: &str, older: &str, had_no_argument: bool) -> bool {
        let (tokens, known, text) =
            (self.tokens(target), self.tokens(older), older.replace('\\', ""));
        let is_known = |(at, token): (usize, &Token<'_>)| match token.class {
            Class::Text => {
                let content = token.text.replace('\\', "");
                let content = content.trim_matches(['"', '\'', '`', '/']);
                known.iter().any(|it| {
                    it.class == Class::Text && it.text.get(1..it.text.len() - 1) == Some(content)
                }) || content.len() > 3 && text.contains(content)
            }
            Class::Word
                if tokens.text(at + 1) == ":"
                    || matches!(token.text, "new" | "class")
                    || tokens.text(at + 1) == "(" && at > 0 =>
            {
                true
            }
            Class::Word | Class::Number => {
                known.iter().any(|it| it.text == token.text)
                    || had_no_argument && matches!(token.text, "true" | "false" | "0" | "1")
            }
            _ => true,
        };
        tokens.iter().any(|it| matches!(it.class, Class::Word | Class::Number | Class::Text))
            && tokens.iter().enumerate().all(is_known)
    }
    /// `modules` are names that do not count in front of another.
    pub(super) fn claim<'t>(
        &self,
        site: &Site<'_>,
        text: &'t str,
        modules: &[String],
    ) -> Claim<'t> {
        let Plain { check, operands, mut aspects, constant } = Plain::of(site);
        let (mut ignored, mut names) = (Vec::new(), Vec::new());
        for (operand, at) in operands.iter().flat_map(|it| (0..it.len()).map(move |at| (it, at))) {
            let (word, next) = (operand[at], operand.text(at + 1));
            if word.class != Class::Word || operand.text(at.wrapping_sub(1)) == "." {
            } else if next == "::" && word.text.starts_with(char::is_lowercase)
                || next == "." && modules.iter().any(|it| it == word.text)
            {
                ignored.extend([word.start, operand[at + 1].start]);
            } else if !matches!(next, "(" | "!" | ":" | "::")
                && !word.text.starts_with(char::is_uppercase)
                && word.text != "new"
                && !operand[at..=at].is_literal()
            {
                names.push(word);
            }
        }
        aspects.retain(|it| !it.is_empty());
        aspects.sort_unstable();
        let seed = xxh3_64(format!("{check:?}{aspects:?}{constant}").as_bytes());
        let digest = |ignored: &mut Vec<usize>| {
            ignored.sort_unstable();
            let each = operands.iter().map(|it| {
                self.digest_of_kept(it, &|token| ignored.binary_search(&token.start).is_err(), 0)
            });
            if check.name == "equal" {
                each.fold(seed, u64::wrapping_add)
            } else {
                each.fold(seed, mix)
            }
        };
        let whole = digest(&mut ignored);
        ignored.extend(names.iter().map(|it| it.start));
        Claim {
            digest: whole,
            pattern: digest(&mut ignored),
            names: names.iter().map(|it| &text[it.start..it.end()]).collect(),
        }
    }
}

impl<'t> Plain<'t> {
    fn of(site: &Site<'t>) -> Self {
        // Further arguments are a message or a tolerance, unless they are more of the same.
        let takes_many =
            ["called", "contain", "keys", "property"].iter().any(|it| site.check.name.contains(it))
                && site.kind.contains('.');
        let expected = site.expected.iter().take(if takes_many { usize::MAX } else { 1 });
        let operands = Vec::from_iter([&site.actual].into_iter().chain(expected).copied());
        let mut plain =
            Self { check: site.check.clone(), operands, aspects: Vec::new(), constant: "" };
        if plain.operands.len() == 1 && plain.check.name == "equal" {
            plain.check.name = "true".to_owned();
        }
        for step in &site.steps {
            plain.aspects.extend(
                ["message", "cause", "length"]
                    .into_iter()
                    .find(|it| step.name.to_lowercase().contains(it)),
            );
            plain.operands.extend(step.call.filter(|it| !it.is_empty()));
        }
        for _ in 0..4 {
            plain.simplify();
        }
        plain
    }

    fn turn_into(&mut self, name: &str, is_opposite: bool) {
        self.check =
            Check { name: name.to_owned(), is_negated: self.check.is_negated ^ is_opposite };
    }

    fn simplify(&mut self) {
        let constant = |it: &Run<'_>| {
            it.len() == 1
                && matches!(it[0].text, "true" | "false" | "null" | "nil" | "undefined" | "0")
        };
        let name = &*self.check.name.clone();
        match (name, self.operands.len()) {
            ("true", 1) => self.open_condition(),
            ("match", 2)
                if self.operands[1].len() == 1
                    && self.operands[1][0].text.starts_with(['"', '\'']) =>
            {
                self.turn_into("contain", false)
            }
            ("false", 1) => self.turn_into("true", true),
            ("null" | "undefined" | "defined" | "error", 1) => {
                self.constant = "null";
                let is_opposite = matches!(name, "defined" | "error");
                self.turn_into("equal", is_opposite);
            }
            ("empty" | "called", 1) => {
                let is_called = self.check.name == "called";
                self.aspects.push(if is_called { "calls" } else { "length" });
                self.constant = "0";
                self.turn_into("equal", is_called);
            }
            ("length" | "calls" | "message", 2) => {
                self.aspects.extend(
                    ["length", "calls", "message"].into_iter().find(|it| *it == self.check.name),
                );
                self.turn_into("equal", false);
            }
            ("greater", 2)
                if self.operands[1].len() == 1
                    && self.operands[1][0].text == "0"
                    && self.take_aspects() =>
            {
                self.turn_into("equal", true)
            }
            ("equal", 2) if let Some(at) = self.operands.iter().rposition(constant) => {
                match self.operands.remove(at)[0].text {
                    text @ ("true" | "false") => self.turn_into("true", text == "false"),
                    text => self.constant = if text == "0" { "0" } else { "null" },
                }
            }
            _ => {}
        }
        if !matches!(&*self.check.name, "true" | "greater") {
            self.take_aspects();
        }
    }

    /// Says whether it found any.
    fn take_aspects(&mut self) -> bool {
        let before = self.aspects.len();
        for operand in &mut self.operands {
            let ends_in = |end: &[&str]| {
                operand.len() > end.len()
                    && operand[operand.len() - end.len()..]
                        .iter()
                        .map(|it| it.text)
                        .eq(end.iter().copied())
            };
            if let Some((aspect, end)) = ASPECTS.iter().find(|it| ends_in(it.1)) {
                self.aspects.push(aspect);
                *operand = &operand[..operand.len() - end.len()];
            } else if operand.text(0) == "len"
                && operand.text(1) == "("
                && operand.after(1) == operand.len()
            {
                self.aspects.push("length");
                *operand = operand.inside(1);
            }
        }
        self.aspects.len() > before
    }

    /// Turns a condition such as `a == b` or `a.contains(b)` into the check that it makes.
    fn open_condition(&mut self) {
        let (condition, mut chain) = (self.operands[0], Chain::default());
        let (spelling, operands) = match condition.find_top(&[
            "==",
            "===",
            "!=",
            "!==",
            "instanceof",
            ">=",
            "<=",
            ">",
            "<",
        ]) {
            _ if condition.find_top(&["&&", "||"]).is_some() => return,
            Some(at) if condition.after_generics(at).is_none() => {
                (condition[at].text, vec![&condition[..at], &condition[at + 1..]])
            }
            _ if condition.text(0) == "!" => ("false", vec![&condition[1..]]),
            _ if chain.read(condition, 0) && chain.tokens.len() == condition.len() => {
                let Some((link, call)) =
                    chain.links.last().and_then(|it| Some((it, it.call?))).filter(|it| it.0.at > 0)
                else {
                    return;
                };
                if !pattern!("(?i)^(equals?|deepequal|contains(key)?|includes|is_?empty|(starts|ends)_?with|has(prefix|suffix)|matches)$").is_match(link.name) {
                    return;
                }
                // With two arguments, what stands before is a package.
                let (receiver, arguments) = (&condition[..link.at - 1], call.arguments());
                (
                    link.name,
                    if arguments.len() == 2 {
                        arguments
                    } else {
                        [vec![receiver], arguments].concat()
                    },
                )
            }
            _ => return,
        };
        let check = Check::of(spelling);
        self.turn_into(&check.name, check.is_negated);
        self.operands = operands;
    }
}
