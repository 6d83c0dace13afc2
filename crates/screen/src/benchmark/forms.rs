//! Takes a text out of the forms in which tables hold it: a diff, or a list written into one cell.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Every line of a diff that starts like this is about the diff, and is no part of a file.
#[rustfmt::skip]
const DIFF_HEADERS: [&str; 12] = [
    "@@", "diff --git ", "index ", "--- ", "+++ ", "\\ No newline", "new file mode", "deleted file mode",
    "similarity index", "rename from", "rename to", "Binary files",
];

/// The text after a diff and the text before it, if it is one. Each has the length of the diff, with
/// spaces where the marks, the headers and the other side's lines stood.
pub(super) fn sides_of_diff(text: &str) -> Option<[String; 2]> {
    let has_header = text.lines().any(|line| line.starts_with("@@") || line.starts_with("+++ "));
    let is_marked =
        || text.lines().all(|line| line.is_empty() || line.starts_with([' ', '+', '-']));
    let is_diff = has_header || is_marked() && text.lines().any(|line| line.starts_with('+'));
    is_diff.then(|| {
        [('+', '-'), ('-', '+')].map(|(own, other)| {
            let mut side = String::with_capacity(text.len());
            for line in text.split_inclusive('\n') {
                let is_header = DIFF_HEADERS.iter().any(|header| line.starts_with(header));
                let blank = match is_header || line.starts_with(other) {
                    true => line.len(),
                    false => usize::from(line.starts_with(own)),
                };
                side.extend(std::iter::repeat_n(' ', blank));
                side.push_str(&line[blank..]);
            }
            side
        })
    })
}

/// The strings inside JSON or inside Python's way of printing a list, if the text starts like that.
pub(super) fn quoted_strings(text: &str) -> impl Iterator<Item = String> {
    static STRING: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#).expect("it is valid")
    });
    let list = if text.trim_start().starts_with(['[', '{', '(', '"']) { text } else { "" };
    STRING.find_iter(list).map(|it| unescape(&it.as_str()[1..it.len() - 1]))
}

fn unescape(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)(?:\\u[[:xdigit:]]{4}|\\x[[:xdigit:]]{2})+|\\.").expect("it is valid")
    });
    let meaning = |escape: &Captures<'_>| match &escape[0] {
        r"\n" | r"\r" => "\n".to_owned(),
        r"\t" => "\t".to_owned(),
        codes if codes.len() > 3 && codes.is_ascii() => {
            let units =
                codes.split('\\').filter_map(|it| u16::from_str_radix(it.get(1..)?, 16).ok());
            String::from_utf16_lossy(&Vec::from_iter(units))
        }
        other => other[1..].to_owned(),
    };
    ESCAPE.replace_all(text, meaning).into_owned()
}

/// Leaves out the comments that head thousands of unrelated files.
pub(super) fn without_notices(text: &str, comment: &str) -> String {
    static NOTICE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i-u)copyright|licen[sc]e|coding[:=]|#!").expect("it is valid")
    });
    let is_comment = |line: &&str| line.trim_start().starts_with(comment);
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let comments =
            rest.split_inclusive('\n').take_while(is_comment).map(str::len).sum::<usize>();
        let (part, after) = rest.split_at(comments.max(line.len()));
        if comments == 0 || !NOTICE.is_match(part) {
            kept.push_str(part);
        }
        rest = after;
    }
    kept
}
