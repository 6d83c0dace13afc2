//! Chooses the row that a dataset's card shows: the first that is short, typical and free of secrets.

use repoquarry_dataset::{DocstringRow, Example, QnaRow};
use repoquarry_screen::find_credentials;

const MAX_BYTES: usize = 600;

pub(super) fn of_assertion(row: &QnaRow) -> Option<Example> {
    let is_typical = row.trivial == Some(false) && row.target_role?.name() == "expected";
    let prefix = Some(&*row.prefix).filter(|_| is_typical)?;
    let tail = &prefix[prefix.ceil_char_boundary(prefix.len().saturating_sub(MAX_BYTES))..];
    let header = tail
        .rfind(&[row.language.conventions().function_keyword, &row.test_function, "("].concat())?;
    let input = &tail[tail[..header].rfind('\n').map_or(0, |at| at + 1)..];
    // What gives a secret away may stand anywhere in the file.
    find_credentials(row.prefix.source()).next().is_none().then_some(())?;
    example(format!("{}, {}", row.repo_id, row.test_file), input, &row.target, false)
}

pub(super) fn of_pair(row: &DocstringRow) -> Option<Example> {
    let origin = row.repo_id.clone().unwrap_or_else(|| row.source.clone());
    example(origin, &row.code, &row.docstring_indented, true)
}

fn example(origin: String, input: &str, target: &str, is_docstring: bool) -> Option<Example> {
    // A reader could take markup in the example for part of the card.
    let is_plain = |text: &str| !text.contains(['<', '`']) && !text.contains("](");
    let fits = |text: &str| {
        text.len() <= MAX_BYTES && is_plain(text) && find_credentials(text).next().is_none()
    };
    let mut example = (fits(input) && fits(target)).then(Example::default)?;
    (example.input, example.target) = (input.to_owned(), target.to_owned());
    (example.origin, example.is_docstring) = (origin, is_docstring);
    Some(example)
}
