//! Finds the parts of a model's text: special tokens, reasoning, and Markdown's code.

use repoquarry_language::special_token_len;
use repoquarry_languages::AnyLanguage;

/// The labels of blocks that say how to run a test, or what it printed.
const NOT_CODE: [&str; 6] = ["bash", "console", "output", "sh", "shell", "zsh"];

/// A tag with one of these in its name, in any case, opens or closes reasoning.
const REASONING: [&str; 4] = ["think", "thought", "reasoning", "channel"];

/// The text without the special tokens around it. Its own white space stays.
pub(crate) fn without_special_tokens(mut text: &str) -> &str {
    while let Some(length) = special_token_len(text.trim_start()) {
        text = &text.trim_start()[length..];
    }
    while let end = text.trim_end()
        && let Some(start) = end.ends_with(['>', ']']).then(|| end.rfind(['<', '['])).flatten()
        && special_token_len(&end[start..]) == Some(end.len() - start)
    {
        text = &end[..start];
    }
    text
}

/// Whether the text opens with a plain tag such as `<div>`, which may be code.
pub(crate) fn opens_with_tag(text: &str) -> bool {
    let text = text.trim_start();
    special_token_len(text).is_some_and(|length| {
        let name = &text[1..length - 1];
        name != "s"
            && !is_about_reasoning(name)
            && name.bytes().all(|it| it.is_ascii_alphanumeric())
    })
}

/// Where the tokens start that can be nothing but a model's own, unlike `<name>` or `</b>`.
pub(crate) fn end_tokens(text: &str) -> impl Iterator<Item = usize> {
    let is_own = |token: &str| token.contains(['|', '｜']) || token == "</s>";
    special_tokens(text).filter(move |it| is_own(it.1)).map(|it| it.0)
}

/// Each special token, with where it starts.
fn special_tokens(text: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    let starts = text.match_indices(['<', '[']);
    starts.filter_map(|(at, _)| Some((at, &text[at..at + special_token_len(&text[at..])?])))
}

fn is_about_reasoning(token: &str) -> bool {
    REASONING.iter().any(|name| token.to_lowercase().contains(name))
}

/// Whether the text opens with a tag for reasoning, after any other special tokens.
pub(crate) fn opens_with_reasoning(text: &str) -> bool {
    let start = text.len() - text.trim_start().len();
    let opening = &text
        [..text.len().min(without_special_tokens(text).as_ptr().addr() - text.as_ptr().addr())];
    special_tokens(opening).any(|(_, token)| is_about_reasoning(token))
        || text[start..].starts_with("[THINK]")
}

/// What follows the reasoning, which is nothing if that never ends. A template may have opened it.
pub(crate) fn after_reasoning(text: &str) -> &str {
    // `<channel|>` closes what `<|channel>` opens, and `final<|message|>` follows an analysis.
    let ends = |&(at, token): &(usize, &str)| {
        is_about_reasoning(token)
            && (token.contains('/') || !token.starts_with("<|") && token.ends_with("|>"))
            || token.contains("message") && text[..at].ends_with("final")
    };
    match special_tokens(text).rfind(ends) {
        Some((at, token)) => &text[at + token.len()..],
        None if opens_with_reasoning(text) => "",
        None => text,
    }
}

/// The code of each fenced block that is not a shell's or a program's output. One that is never closed
/// runs to the end.
pub(crate) fn blocks(text: &str) -> Vec<&str> {
    let (mut found, mut open, mut end) = (Vec::new(), None::<(usize, &str, usize)>, 0);
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let closing = line.trim_end().len() - line.trim_end().trim_end_matches('`').len();
        match open {
            // A line of code may hold backticks in a string, but does not end in them.
            Some((length, label, code)) if closing >= length => {
                found.push((label, &text[code..start + line.trim_end().len() - closing]));
                open = None;
            }
            None if let Some(at) = line.find("```") => {
                let rest = line[at..].trim_start_matches('`');
                match rest.split_once("```") {
                    Some((code, _)) => {
                        let labelled = code.split_once(' ').filter(|it| is_language(it.0));
                        found.push(labelled.unwrap_or(("", code)));
                    }
                    None => open = Some((line.len() - at - rest.len(), rest.trim(), end)),
                }
            }
            _ => {}
        }
    }
    found.extend(
        open.map(|(_, label, code)| (label, &text[code..])).filter(|it| !it.1.trim().is_empty()),
    );
    found.into_iter().filter(|it| !NOT_CODE.contains(&it.0)).map(|it| it.1).collect()
}

fn is_language(label: &str) -> bool {
    AnyLanguage::all()
        .iter()
        .any(|it| it.key() == label || it.conventions().extensions.contains(&label))
}

/// Each piece of code between single backticks, with the one that is likeliest to be the answer last.
pub(crate) fn inline_code(text: &str) -> Vec<&str> {
    let parts = Vec::from_iter(text.split('`'));
    let is_the_answer = |[before, _, after]: &[&str; 3]| {
        let before = before.trim_end_matches([' ', '*', ':']).to_lowercase();
        before.ends_with("answer")
            || before.ends_with("answer is")
            || before.is_empty() && after.starts_with('\n')
    };
    let mut found =
        Vec::from_iter(parts.array_windows().step_by(2).filter(|it| !it[1].trim().is_empty()));
    found.sort_by_key(|it| is_the_answer(it));
    found.into_iter().map(|it| it[1]).collect()
}
