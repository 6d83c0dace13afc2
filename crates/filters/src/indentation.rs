//! Removes a docstring's indentation in the two ways that the dataset publishes: all of it for the
//! column `docstring`, and only the shared part for `docstring_indented`.

/// Step 9: removes the white space around each line of `docstring`, and around the whole.
pub fn unindent(docstring: &str) -> String {
    let lines = docstring.trim_matches(is_space).split('\n');
    lines.map(|line| line.trim_matches(is_space)).collect::<Vec<_>>().join("\n")
}

/// Removes the indentation that the lines of `docstring` share, as Python's `inspect.cleandoc`
/// does.
pub fn cleandoc(docstring: &str) -> String {
    let expanded = expand_tabs(docstring);
    let (first, rest) = expanded.split_once('\n').unwrap_or((&expanded, ""));
    let indents = rest.split('\n').filter_map(|line| line.chars().position(|c| !is_space(c)));
    let margin = indents.min().unwrap_or(0);
    let mut cleaned = String::with_capacity(expanded.len());
    cleaned.push_str(first.trim_start_matches(is_space));
    for line in rest.split('\n') {
        cleaned.push('\n');
        cleaned.push_str(line.char_indices().nth(margin).map_or("", |(start, _)| &line[start..]));
    }
    cleaned.trim_matches('\n').to_owned()
}

/// Matches Python's `str.isspace`, which unlike Rust's also accepts the four ASCII separators.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}

/// Matches Python's `str.expandtabs`.
fn expand_tabs(text: &str) -> String {
    let mut expanded = String::with_capacity(text.len());
    let mut pieces = text.split('\t').peekable();
    while let Some(piece) = pieces.next() {
        expanded.push_str(piece);
        if pieces.peek().is_some() {
            // A piece starts at a tab stop, so only its own last line decides the column.
            let column = piece.chars().rev().take_while(|c| !matches!(c, '\n' | '\r')).count();
            expanded.extend(std::iter::repeat_n(' ', 8 - column % 8));
        }
    }
    expanded
}
