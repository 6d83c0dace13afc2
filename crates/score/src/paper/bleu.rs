//! BLEU up to 4-grams, with one added above and below each precision.

use foldhash::{HashMap, HashMapExt};

use super::characters::{is_digit, is_space, is_word};

/// Up to this many tokens, a search through the answer is quicker than a hash table.
const FEW_TOKENS: usize = 32;

/// The score of two trimmed texts.
pub(super) fn score(guess: &str, answer: &str) -> f64 {
    if guess.is_empty() || answer.is_empty() {
        return 0.0;
    }
    if guess == answer {
        return 1.0;
    }
    let (ours, theirs) = (tokens(guess), tokens(answer));
    let precision = |n: usize| {
        let total = ours.windows(n).len().max(1);
        (1 + shared(&ours, &theirs, n)) as f64 / (1 + total) as f64
    };
    let product: f64 = (1..=4).map(precision).product();
    // Square roots, unlike `powf`, give the same bits on every platform.
    (ours.len() as f64 / theirs.len() as f64).min(1.0) * product.sqrt().sqrt()
}

/// How many of our n-grams are among theirs, each of which counts once.
pub(crate) fn shared<'a>(ours: &'a [&'a str], theirs: &'a [&'a str], n: usize) -> usize {
    if theirs.len() <= FEW_TOKENS {
        let mut taken = [false; FEW_TOKENS];
        let take = |gram: &&[&str]| {
            let mut free = theirs.windows(n).zip(&mut taken).filter(|(_, taken)| !**taken);
            free.find(|(other, _)| other == gram).map(|(_, taken)| *taken = true).is_some()
        };
        return ours.windows(n).filter(take).count();
    }
    let mut left: HashMap<&[&str], usize> = HashMap::with_capacity(theirs.len());
    theirs.windows(n).for_each(|gram| *left.entry(gram).or_default() += 1);
    let take = |gram: &&'a [&'a str]| {
        left.get_mut(gram).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    };
    ours.windows(n).filter(take).count()
}

/// Names, numbers, strings and single characters, as the paper's regular expression finds them.
fn tokens(text: &str) -> Vec<&str> {
    let mut tokens = Vec::with_capacity(16);
    // For each quote, the text that was left where a string failed to close. Any string that opens
    // before that point fails there too, and reading each would take quadratic time.
    let mut failed_at = [usize::MAX; 2];
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let tail = &rest[first.len_utf8()..];
        let after = match first {
            'A'..='Z' | 'a'..='z' | '_' => tail.trim_start_matches(is_word),
            '"' | '\'' => {
                let failed_at = &mut failed_at[usize::from(first == '"')];
                match (rest.len() <= *failed_at).then(|| after_string(tail, first as u8)) {
                    Some(Ok(after)) => after,
                    Some(Err(left)) => {
                        *failed_at = left;
                        tail
                    }
                    None => tail,
                }
            }
            _ if is_digit(first) => after_radix_number(rest).unwrap_or_else(|| after_decimal(rest)),
            _ => tail,
        };
        if !is_space(first) {
            tokens.push(&rest[..rest.len() - after.len()]);
        }
        rest = after;
    }
    tokens
}

fn after_radix_number(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('0')?.strip_prefix(['B', 'O', 'X', 'b', 'o', 'x'])?;
    let after =
        digits.trim_start_matches(|c: char| is_digit(c) || c.is_ascii_hexdigit() || c == '_');
    (after.len() < digits.len()).then_some(after)
}

fn after_decimal(text: &str) -> &str {
    let is_spaced_digit = |c| is_digit(c) || c == '_';
    let text = text.trim_start_matches(is_spaced_digit);
    let text = text.strip_prefix('.').unwrap_or(text).trim_start_matches(is_digit);
    text.strip_prefix(['E', 'e']).unwrap_or(text).trim_start_matches(is_spaced_digit)
}

/// What follows the closing quote, or else how many bytes were left when the string broke off.
fn after_string(text: &str, quote: u8) -> Result<&str, usize> {
    let mut rest = text.as_bytes();
    loop {
        rest = match rest {
            [] | [b'\\'] | [b'\\', b'\n', ..] => return Err(rest.len()),
            [byte, after @ ..] if *byte == quote => return Ok(&text[text.len() - after.len()..]),
            [b'\\', _, after @ ..] | [_, after @ ..] => after,
        };
    }
}
