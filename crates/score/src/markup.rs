//! Finds the parts of a model's text: special tokens, reasoning, and Markdown's code.

use repoquarry_language::special_token_len;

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

/// The code of the last fenced block. One that is never closed runs to the end.
pub(crate) fn last_block(text: &str) -> Option<&str> {
    let (mut last, mut open, mut end) = (None, None::<(usize, usize)>, 0);
    for line in text.split_inclusive('\n') {
        let start =
            std::mem::replace(&mut end, line.as_ptr().addr() - text.as_ptr().addr() + line.len());
        let fence = |text: &str| text.len() - text.trim_start_matches('`').len();
        let closing = line.trim_end().len() - line.trim_end().trim_end_matches('`').len();
        match open {
            // A line of code may hold backticks in a string, but does not end in them.
            Some((length, code)) if closing >= length => {
                (last, open) = (Some(&text[code..start + line.trim_end().len() - closing]), None);
            }
            None if let Some(at) = line.find("```") => {
                let (length, rest) = (fence(&line[at..]), line[at..].trim_start_matches('`'));
                match rest.find("```") {
                    Some(close) => last = Some(&rest[..close]),
                    None => open = Some((length, end)),
                }
            }
            _ => {}
        }
    }
    open.map(|(_, code)| &text[code..]).filter(|code| !code.trim().is_empty()).or(last)
}

/// The last code between single backticks.
pub(crate) fn last_inline_code(text: &str) -> Option<&str> {
    let closed = &text[..text.rfind('`')?];
    closed.split('`').skip(1).step_by(2).filter(|code| !code.trim().is_empty()).last()
}
