//! Splits a long text into pieces that can be tokenised separately.
//!
//! A tokenizer needs many times its input's size in memory, so it is never given a long text whole.
//! The cuts fall between words, where they do not change the tokens.

/// A piece ends at the first word boundary after this many bytes.
const TARGET_PIECE_BYTES: usize = 16 << 10;
/// A piece with no word boundary ends here. The tokens at such a cut may differ from those of the
/// whole text.
const MAX_PIECE_BYTES: usize = 256 << 10;

/// The pieces of `text`, each with whether it is the last. An empty text has none.
pub(crate) fn pieces(mut text: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(piece_length(text));
        (!piece.is_empty()).then_some((piece, text.is_empty()))
    })
}

fn piece_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let limit = text.floor_char_boundary(MAX_PIECE_BYTES);
    (TARGET_PIECE_BYTES..limit).find(|&at| is_boundary(bytes[at - 1], bytes[at])).unwrap_or(limit)
}

/// Whether a cut between these two bytes leaves the tokens unchanged. WordPiece, byte-level BPE and
/// SentencePiece all start a new word at white space. Qwen's tokenizer joins a newline to the
/// punctuation before it, so there we cut only after a letter or digit.
fn is_boundary(before: u8, after: u8) -> bool {
    match after {
        b' ' => before.is_ascii_graphic(),
        b'\n' | b'\r' | b'\t' => before.is_ascii_alphanumeric(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_bounded_and_add_up_to_the_text() {
        for unit in ["word ", "語", " ", "):\n"] {
            let text = unit.repeat(MAX_PIECE_BYTES + 1);
            let (parts, last): (Vec<_>, Vec<_>) = pieces(&text).unzip();
            assert_eq!(parts.concat(), text);
            assert!(parts.iter().all(|part| part.len() <= MAX_PIECE_BYTES));
            assert_eq!(last.iter().position(|&last| last), Some(parts.len() - 1));
        }
        assert_eq!(pieces("").count(), 0);
    }

    #[test]
    fn a_cut_comes_before_the_whole_run_of_white_space() {
        let text = "if x:\n    y  = 1\n\n".repeat(10_000);
        for (piece, _) in pieces(&text).filter(|(_, last)| !last) {
            assert!(piece.len() < TARGET_PIECE_BYTES + 20);
            assert!(!piece.ends_with([' ', '\n', ':']));
        }
    }
}
