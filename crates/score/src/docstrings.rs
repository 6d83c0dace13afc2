//! The metrics of a docstring that a model wrote.

use repoquarry_languages::AnyLanguage;
use serde::{Deserialize, Serialize};

use crate::markup::{after_reasoning, blocks, end_tokens, without_special_tokens};
use crate::paper::{is_space, is_word, shared};
use crate::reply::within_limit;

const QUOTES: [&str; 2] = ["\"\"\"", "'''"];

/// What one docstring is worth. The default is that of a missing one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DocstringScores {
    /// Whether it has the same words as the target.
    pub exact_match: bool,
    /// CodeXGLUE's smoothed BLEU-4, from 0 to 1.
    pub bleu: f64,
    /// The F-measure of ROUGE-L, as `rouge-score` computes it without a stemmer.
    pub rouge_l: f64,
    /// Whether it has a section for the arguments and one for the result.
    pub google_style: bool,
    /// Whether it names exactly the function's arguments, in any order.
    pub arguments_match: bool,
}

impl DocstringScores {
    /// Scores a model's raw text. `signature` is the function's name and parameters, as `add(a, b)`.
    pub fn of(prediction: &str, target: &str, signature: &str) -> Self {
        let text = docstring_in(prediction);
        if text.is_empty() {
            return Self::default();
        }
        let sections = AnyLanguage::default().sections(text);
        let google_style = sections.arguments.is_some() && sections.has_result;
        let (mut named, mut wanted) = (sections.arguments.unwrap_or_default(), parts(signature).1);
        named.retain(|name| !matches!(*name, "self" | "cls"));
        named.sort_unstable();
        wanted.sort_unstable();
        Self {
            exact_match: text.split_whitespace().eq(target.split_whitespace()),
            bleu: smoothed_bleu(&text.to_lowercase(), &target.to_lowercase()),
            rouge_l: rouge_l(&text.to_lowercase(), &target.to_lowercase()),
            google_style,
            arguments_match: named == wanted,
        }
    }
}

/// A baseline that needs no model: a template, filled in from a signature such as `add(a, b)`.
pub fn template_docstring(signature: &str) -> String {
    let (name, parameters) = parts(signature);
    let words = |name: &str| name.trim_matches('_').replace('_', " ");
    let entries =
        String::from_iter(parameters.iter().map(|it| format!("    {it}: The {}.\n", words(it))));
    format!("{}.\n\nArgs:\n{entries}\nReturns:\n    The result.", words(name))
}

fn parts(signature: &str) -> (&str, Vec<&str>) {
    let (name, list) = signature.split_once('(').unwrap_or((signature, ""));
    (name, list.split([',', ' ', ')']).filter(|it| !it.is_empty()).collect())
}

/// The docstring in a continuation or a reply, which may show it in quotes or in its function.
pub fn docstring_in(prediction: &str) -> &str {
    let text = without_special_tokens(after_reasoning(within_limit(prediction))).trim();
    let text = &text[..end_tokens(text).next().unwrap_or(text.len())];
    // What a continuation writes after its closing quotes is no part of it.
    if let Some(Err(docstring)) = at_quotes(text).filter(|it| {
        it.is_err_and(|it| !it.starts_with("```") && it.matches("```").count() % 2 == 0)
    }) {
        return docstring;
    }
    // A docstring may have an example in a block of its own, and a reply may go on with one.
    let all = blocks(text);
    let whole =
        all.iter().rfind(|it| QUOTES.iter().chain(&["Args:"]).any(|mark| it.contains(mark)));
    let text = whole.or(all.first().filter(|_| text.starts_with("```"))).unwrap_or(&text);
    at_quotes(text).map_or(text.trim(), |(Ok(it) | Err(it))| it)
}

/// What the first triple quotes open or, as `Err`, what they close.
fn at_quotes(text: &str) -> Option<Result<&str, &str>> {
    let all = QUOTES.iter().filter_map(|quotes| text.split_once(quotes).zip(Some(quotes)));
    let ((before, after), quotes) = all.min_by_key(|it| it.0.0.len())?;
    let sections = AnyLanguage::default().sections(before);
    let opens = sections.arguments.is_none()
        && !sections.has_result
        && (matches!(before.trim_end().chars().last(), None | Some(':'))
            || after.lines().next().is_some_and(|it| !it.trim().is_empty())
            || after.matches(quotes).count() % 2 == 1);
    Some(if opens {
        Ok(after.split(quotes).next().unwrap_or(after).trim())
    } else {
        Err(before.trim())
    })
}

fn smoothed_bleu(guess: &str, answer: &str) -> f64 {
    let (ours, theirs) = (words_and_marks(guess), words_and_marks(answer));
    let precision = |n: usize| {
        let smoothing = usize::from(n > 1);
        (smoothing + shared(&ours, &theirs, n)) as f64
            / (smoothing + ours.windows(n).len()).max(1) as f64
    };
    let brevity = (1.0 - (theirs.len() + 1) as f64 / (ours.len() + 1) as f64).min(0.0);
    (1..=4).map(precision).product::<f64>().sqrt().sqrt() * brevity.exp()
}

/// Each run of letters and digits is a token, and so is each other character but a space.
fn words_and_marks(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.len() - text.trim_start_matches(|it| it != '_' && is_word(it)).len();
        let token;
        (token, text) = text.split_at(word.max(first.len_utf8()));
        tokens.extend((!is_space(first)).then_some(token));
    }
    tokens
}

fn rouge_l(guess: &str, answer: &str) -> f64 {
    let [ours, theirs] = [guess, answer].map(|text| {
        Vec::from_iter(
            text.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty()),
        )
    });
    // The length of the longest common subsequence with each start of the answer.
    let mut lengths = vec![0_usize; theirs.len() + 1];
    for word in &ours {
        let mut diagonal = 0;
        for (at, other) in theirs.iter().enumerate() {
            let length =
                if word == other { diagonal + 1 } else { lengths[at].max(lengths[at + 1]) };
            diagonal = std::mem::replace(&mut lengths[at + 1], length);
        }
    }
    2.0 * lengths[theirs.len()] as f64 / (ours.len() + theirs.len()).max(1) as f64
}
