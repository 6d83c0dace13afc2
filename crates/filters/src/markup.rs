//! Detects HTML tags and URLs in a docstring.

/// Step 7: whether `docstring` has a tag (`</?[A-Za-z][^<>\n]*>`), `http://`, `https://` or `www.`.
pub fn has_markup(docstring: &str) -> bool {
    ["http://", "https://", "www."].iter().any(|start| docstring.contains(start))
        || docstring.split('<').skip(1).any(completes_tag)
}

/// Whether `text`, which runs from just after one `<` to the next, starts with the rest of a tag.
fn completes_tag(text: &str) -> bool {
    let name = text.strip_prefix('/').unwrap_or(text);
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().find(|byte| matches!(byte, b'>' | b'\n')) == Some(b'>')
}
