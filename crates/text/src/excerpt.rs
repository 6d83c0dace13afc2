//! Cuts long texts down to the part that is worth showing.

/// The first `max_bytes` bytes of `text`, followed by `…` if that is not all of it.
pub fn start_of(text: &str, max_bytes: usize) -> String {
    let kept = &text[..text.floor_char_boundary(max_bytes)];
    if kept.len() == text.len() { kept.to_owned() } else { format!("{kept}…") }
}

/// The last `max_bytes` bytes of `text`, after a `…` if that is not all of it.
pub fn end_of(text: &str, max_bytes: usize) -> String {
    let kept = &text[text.ceil_char_boundary(text.len().saturating_sub(max_bytes))..];
    if kept.len() == text.len() { kept.to_owned() } else { format!("…{kept}") }
}

/// The last line of `text`, which may be empty, and up to `above` lines before it.
pub fn last_lines(text: &str, above: usize) -> &str {
    let line_break = memchr::memrchr_iter(b'\n', text.as_bytes()).nth(above);
    &text[line_break.map_or(0, |at| at + 1)..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters_and_lines() {
        assert_eq!([start_of("ééé", 3), end_of("ééé", 3), end_of("é", 2)], ["é…", "…é", "é"]);
        assert_eq!([0, 1, 9].map(|above| last_lines("a\nb\nc", above)), ["c", "b\nc", "a\nb\nc"]);
        assert_eq!(last_lines("a\n", 0), "");
    }
}
