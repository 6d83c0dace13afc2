//! Reads a model's answer up to where the target would end. Nothing here sees the target.

use std::collections::BTreeSet;

use repoquarry_language::{Answer, Part, Place, special_token_len};
use repoquarry_smartcap::Difficulty;

use super::lexer::paired;
use super::{Chain, Class, Engine, Lexer, Token, Tokens};

const MAX_LEAD_TOKENS: usize = 600;
/// Only these may stand beside another word in an expression.
#[rustfmt::skip]
const KEYWORDS: [&str; 26] = [
    "as", "async", "await", "chan", "class", "const", "dyn", "else", "extends", "func", "function", "if", "in",
    "instanceof", "keyof", "match", "move", "mut", "new", "ref", "return", "satisfies", "struct", "typeof", "unsafe", "void",
];

/// Type arguments and JSX look like special tokens, so here those must be plainly such.
fn ends_text(before: &str, rest: &str) -> bool {
    let token = special_token_len(rest).map_or("", |it| &rest[..it]);
    rest.starts_with("<|")
        || rest.starts_with("<｜")
        || token.contains(['|', '▁'])
        || token.contains('_')
            && !before.ends_with("::")
            && !pattern!(r"\b[A-Z]\w*[a-z]\w*$").is_match(before)
        || pattern!(r"^(</?(s|eos|pad|end_\w+|\w+:eos|EOT)>|\[/.*)$").is_match(token)
}

impl Engine {
    /// The tokens of the answer, unless it is empty or leaves a bracket open.
    pub(super) fn answer<'t>(&self, Answer { place, text }: Answer<'t>) -> Option<Vec<Token<'t>>> {
        let (mut depth, lexer) = (0_usize, Lexer::new(text, 0, &self.profile.lexis));
        let within = lexer.take_while(|it| {
            let is_out = depth == 0 && it.class == Class::Close;
            depth = (depth + usize::from(it.class == Class::Open))
                .saturating_sub(usize::from(it.class == Class::Close));
            !(is_out
                || matches!(it.text, "<" | "[")
                    && ends_text(
                        &text[text.floor_char_boundary(it.start.saturating_sub(64))..it.start],
                        &text[it.start..],
                    ))
        });
        let mut tokens = paired(within.collect());
        // A type's brace does not start the block of Go's `if`.
        let is_block = |at: usize| {
            tokens[at].text == "{"
                && !(matches!(tokens.text(0), "[" | "map") && tokens.is(at - 1, Class::Word))
        };
        let end = match place.part {
            Part::Operand => tokens.top().find(|&at| is_block(at) || tokens[at].text == ";"),
            Part::Test => tokens.find_top(&["!="]),
            _ => Some(tokens.expression_end()),
        };
        tokens.truncate(end.unwrap_or(tokens.len()));
        (!tokens.is_empty() && tokens.iter().all(|it| it.reach != u32::MAX)).then_some(tokens)
    }

    pub(super) fn difficulty(&self, tokens: &[Token<'_>]) -> Difficulty {
        let (mut chain, start) = (Chain::default(), usize::from(tokens.text(0) == "new"));
        match (tokens.len(), tokens.text(0)) {
            (1, "true" | "false") => Difficulty::BoolLiteral,
            (1, "null" | "nil" | "undefined" | "None") => Difficulty::NoneLiteral,
            (1, _) if tokens.is(0, Class::Word) => Difficulty::Variable,
            (1, _) if tokens.is(0, Class::Text) => Difficulty::StringLiteral,
            (1, _) | (2, "-" | "+") if tokens.is(tokens.len() - 1, Class::Number) => {
                Difficulty::NumericLiteral
            }
            (_, "[" | "{" | "(" | "vec" | "map") => Difficulty::Collection,
            _ if chain.read(tokens, start)
                && start + chain.tokens.len() == tokens.len()
                && chain.path.ends_with(')') =>
            {
                Difficulty::FuncCall
            }
            _ => Difficulty::ComplexExpr,
        }
    }

    /// Whether the first line has what no expression has, such as two plain words in a row.
    pub(super) fn opens_with_prose(&self, text: &str) -> bool {
        let is_plain = |it: &Token<'_>| {
            it.class == Class::Word && !KEYWORDS.contains(&it.text) && !it.text.starts_with('\'')
        };
        let line = text.trim_start().lines().next().unwrap_or_default();
        // A string may go on past the first line.
        let lexer = Lexer::new(text.trim_start(), 0, &self.profile.lexis);
        let tokens = paired(lexer.take_while(|it| it.start < line.len()).take(100).collect());
        let is_greeting = tokens.text(1) == ","
            && matches!(tokens.text(0), "Sure" | "Yes" | "Okay" | "Certainly" | "Well");
        let own =
            &tokens[..tokens.top().find(|&at| tokens[at].text == "<").unwrap_or(tokens.len())];
        let own = &own[..own.expression_end()];
        let is_odd = |at: usize| {
            is_plain(&own[at])
                && own.get(at + 1).is_some_and(|it| {
                    is_plain(it)
                        || it.class == Class::Number
                        || it.text.starts_with('`') && it.start > own[at].end()
                })
        };
        line.starts_with("```")
            || is_greeting
            || own.text(1) == ":" && own.is(0, Class::Word)
            || own.text(0) == "`" && line.ends_with('`')
            || own.top().any(is_odd)
            || own.top().last().is_some_and(|at| {
                own[at].text == ":" && at + 1 == own.len() && own.find_top(&["?"]).is_none()
            })
    }

    pub(super) fn opens_with_assertion(&self, text: &str) -> bool {
        let text = &text[..text.floor_char_boundary(2000)];
        let tokens = self.tokens(text);
        let own = &tokens[usize::from(tokens.text(0) == "await")..];
        let own = &own[..own
            .top()
            .find(|&at| own.is(at, Class::Close) || own[at].text == ",")
            .unwrap_or(own.len())];
        self.sites(own, 0, |_, _| {}).first().is_some_and(|it| it.whole[0].start == own[0].start)
    }

    pub(super) fn lead_digest(&self, lead: &str) -> u64 {
        self.tokens(lead).iter().fold(0, |digest, it| self.add_token(digest, it, false))
    }

    pub(super) fn answer_in(&self, code: &str, place: Place, lead: Option<u64>) -> Option<String> {
        let tokens = self.tokens(code);
        let sites = self.sites(&tokens, 0, |_, _| {});
        // A reply may leave out the block that makes an `if` an assertion.
        let branches = tokens.iter().filter(|it| it.text == "if").map(|it| it.start);
        let starts = BTreeSet::from_iter(sites.iter().map(|it| it.whole[0].start).chain(branches));
        let gap_after = |start: usize| {
            let own = tokens[tokens.partition_point(|it| it.start < start)..]
                .iter()
                .take(MAX_LEAD_TOKENS);
            let mut digests = own.scan(0, |digest, it| {
                *digest = self.add_token(*digest, it, false);
                Some((*digest, it.end()))
            });
            digests.find(|it| Some(it.0) == lead).map(|it| it.1)
        };
        let start = match (starts.into_iter().rev().find_map(gap_after), sites.last()) {
            (Some(gap), _) => gap,
            (None, Some(_)) if lead.is_some() => return None,
            (None, Some(site)) => site.target.first()?.start,
            (None, None) => tokens.first()?.start,
        };
        let text = Some(&code[start..]).filter(|it| !it.trim_start().starts_with("<FILL>"))?;
        Some(
            self.answer(Answer { place, text })
                .map_or(text.trim(), |it| &text[it.bytes()])
                .to_owned(),
        )
    }
}
