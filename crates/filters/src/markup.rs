//! Detects HTML tags and URLs in a docstring.

/// Without a `/` or an attribute, only these are tags. Any other name is likely a placeholder.
const BARE_TAGS: [&str; 10] = ["br", "hr", "p", "li", "ul", "ol", "pre", "tt", "td", "tr"];

/// Step 7: whether `docstring` has `http://`, `https://`, `www.` or an HTML tag: a closing or
/// self-closing one, one with an attribute, or a bare `<br>`, `<p>` or the like. `<name>` and
/// `List<int>` are not tags.
pub fn has_markup(docstring: &str) -> bool {
    ["http://", "https://", "www."].iter().any(|start| docstring.contains(start))
        || docstring
            .split('<')
            .skip(1)
            .filter_map(|rest| rest.split_once('>'))
            .any(|it| is_tag(it.0))
}

/// Whether the text between a `<` and a `>` makes them a tag.
fn is_tag(inside: &str) -> bool {
    if let Some(closed) = inside.strip_prefix('/') {
        return split_name(closed).is_some_and(|(_, rest)| rest.trim().is_empty());
    }
    let Some((name, rest)) = split_name(inside) else { return false };
    match rest.trim() {
        "" => BARE_TAGS.iter().any(|tag| tag.eq_ignore_ascii_case(name)),
        "/" => true,
        _ => rest.starts_with(char::is_whitespace) && starts_with_attribute(rest),
    }
}

/// Whether the text starts like `href="…"` or `open id=…`.
fn starts_with_attribute(text: &str) -> bool {
    let Some((names, value)) = text.split_once('=') else { return false };
    let is_name = |word| split_name(word).is_some_and(|(_, rest)| rest.is_empty());
    // In `a <b and c = 1 or d> e` the spaces show that `=` is an operator.
    let is_bound = !names.ends_with(' ') || value.trim_start().starts_with(['"', '\'']);
    is_bound && !value.starts_with('=') && names.split_whitespace().all(is_name)
}

/// Splits off the name of an element or an attribute.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "-:_".contains(c));
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        .then(|| text.split_at(text.len() - rest.len()))
}
