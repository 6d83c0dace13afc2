//! Asks the language's grammar whether a definition has a syntax error.
//!
//! Parsing is the slow part of mining, and tests repeat a few kinds of statement. So a definition is
//! first reduced to its *skeleton*: names and literals become one spelling, and each statement that
//! parses on its own gives way to a stand-in. Each distinct skeleton is parsed once. If the skeleton
//! fails, the real text decides, so no sound definition is refused.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser};
use xxhash_rust::xxh3::xxh3_128;

use super::{Class, Engine, Token, Tokens, remembered};

const STAND_IN: &str = "a.b()";

impl Engine {
    pub(super) fn is_sound(&self, text: &str, tokens: &[Token<'_>], is_in_class: bool) -> bool {
        let [before, after] = if is_in_class { ["class A {\n", "\n}"] } else { ["", "\n"] };
        let mut skeleton = before.to_owned();
        self.add_skeleton(tokens, &mut skeleton);
        self.skeleton_parses(&(skeleton + after)) || self.parses(&[before, text, after].concat())
    }

    fn add_skeleton(&self, tokens: &[Token<'_>], skeleton: &mut String) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            if token.starts_line {
                skeleton.push('\n');
            } else if at > 0 && tokens[at - 1].end() < token.start {
                skeleton.push(' ');
            }
            skeleton.push_str(spelling(tokens, at));
            if token.text == "{" {
                let block = tokens.inside(at);
                self.add_block(block, skeleton);
                at += block.len();
            }
            at += 1;
        }
    }

    fn add_block(&self, mut rest: &[Token<'_>], skeleton: &mut String) {
        let (ends_at_lines, mut follows_stand_in) = (self.profile.lexis.ends_at_lines, false);
        while !rest.is_empty() {
            let (statement, start);
            (statement, rest) = rest.split_at(statement_len(rest, ends_at_lines));
            start = skeleton.len();
            skeleton.push(' ');
            self.add_skeleton(statement, skeleton);
            let is_known = may_stand_alone(statement, ends_at_lines)
                && self.skeleton_parses(&skeleton[start..]);
            if is_known {
                skeleton.truncate(start);
            }
            if is_known && !follows_stand_in {
                let has_semicolon = !ends_at_lines || statement.text(statement.len() - 1) == ";";
                skeleton.extend(["\n", STAND_IN, if has_semicolon { ";" } else { "" }]);
            }
            follows_stand_in = is_known;
        }
    }

    fn skeleton_parses(&self, skeleton: &str) -> bool {
        let digest = xxh3_128(skeleton.as_bytes());
        remembered(&self.skeletons, digest, || self.parses(&[skeleton, "\n"].concat()))
    }

    fn parses(&self, text: &str) -> bool {
        thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));
        PARSER.with_borrow_mut(|parser| {
            self.profile.grammars.iter().any(|grammar| {
                // Recovering from an error is slow, and would tell nothing more.
                let mut stop = |state: &ParseState| match state.has_error() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                };
                let options = ParseOptions::new().progress_callback(&mut stop);
                let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
                parser.set_language(&grammar()).is_ok()
                    && parser
                        .parse_with_options(&mut read, None, Some(options))
                        .is_some_and(|it| !it.root_node().has_error())
            })
        })
    }
}

/// A word that could be a keyword stays as it is.
fn spelling<'t>(tokens: &[Token<'t>], at: usize) -> &'t str {
    let token = tokens[at];
    let is_name = || {
        tokens.text(at.wrapping_sub(1)) == "."
            || tokens.text(at + 1) != "!" && token.text.bytes().any(|it| !it.is_ascii_lowercase())
    };
    match (token.class, token.text.as_bytes()) {
        (Class::Word, [first, _, ..]) if *first != b'$' && is_name() => "a",
        (Class::Number, _) => "1",
        (Class::Text, [b'"', ..]) => "\"\"",
        (Class::Text, [b'\'', ..]) => "'a'",
        _ => token.text,
    }
}

/// It may cut a statement short, which only costs time.
fn statement_len(tokens: &[Token<'_>], ends_at_lines: bool) -> usize {
    let is_end = |&end: &usize| {
        let starts_another = |next: &Token<'_>| {
            next.starts_line
                && next.class == Class::Word
                && !matches!(next.text, "else" | "catch" | "finally")
        };
        let last = &tokens[end - 1];
        last.text == ";"
            || (last.text == "}" || ends_at_lines && last.ends_value())
                && tokens.get(end).is_some_and(starts_another)
    };
    tokens.top().map(|at| tokens.after(at)).find(is_end).unwrap_or(tokens.len())
}

/// The fields of an object or a type would parse as labels, and must not be taken for statements.
fn may_stand_alone(statement: &[Token<'_>], ends_at_lines: bool) -> bool {
    let is_whole = match statement.text(statement.len() - 1) {
        ";" => true,
        _ if matches!(statement.text(0), "if" | "for" | "while" | "try") => true,
        "," => false,
        _ => ends_at_lines && statement.find_top(&["(", "=", ":="]).is_some(),
    };
    is_whole && statement.is(0, Class::Word) && !matches!(statement.text(1), ":" | "?")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_skeleton_hides_no_missing_or_stray_token() {
        let (mut random, mut broken) = (fastrand::Rng::with_seed(1), 0);
        for grammar in crate::languages::ALL {
            let (engine, name) = (&**grammar.engine, grammar.profile.conventions.name);
            let folder = format!("{}/src/languages", env!("CARGO_MANIFEST_DIR"));
            let sample = format!("{folder}/{}/sample.txt", name.to_lowercase());
            let marks = ["⟦exception: ", "⟦condition: ", "⟦actual: ", "⟦", "⟧", "«", "»"];
            let sample = std::fs::read_to_string(sample).unwrap();
            let sample = marks.iter().fold(sample, |text, it| text.replace(it, ""));
            for item in engine.outline(&sample).iter().filter(|it| it.leaf.is_some()) {
                let sound = &sample[item.range.clone()];
                let tokens = engine.tokens(sound);
                for _ in 0..tokens.len().min(100) {
                    let (mut text, token) = (sound.to_owned(), random.choice(&tokens).unwrap());
                    let stray = random.choice(["", "", " = ", " x x ", ",", ";", "(", "}"]);
                    text.replace_range(token.start..token.end(), stray.unwrap());
                    let parses = engine.parses(&format!("{text}\n"));
                    let is_sound = engine.is_sound(&text, &engine.tokens(&text), false);
                    assert_eq!(is_sound, parses, "{name}: {text}");
                    broken += usize::from(!parses);
                }
            }
        }
        assert!(broken > 500, "{broken}");
    }
}
