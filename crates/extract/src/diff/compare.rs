//! Finds the lines that differ between two versions of a file.
//!
//! The algorithm gets both files whole, because trimming their equal ends would change its result:
//! it ignores lines that are frequent anywhere in the file, and it can slide a hunk any distance.
//! But of a line at the ends it needs to know only whether it equals one in the middle.

use foldhash::HashMap;
use gix_imara_diff::{Algorithm, Diff, Hunk, IndentHeuristic, IndentLevel, Token};

use super::lines::{EqualEnds, Lines};

const TAB_WIDTH: u8 = 8;
const SKETCHES: usize = 4096;
/// A file with more lines than this probably has few different ones, so no more room is reserved.
const RESERVED_LINES: u32 = 1 << 16;

pub(super) fn compare(before: &Lines<'_>, after: &Lines<'_>, ends: EqualEnds) -> Vec<Hunk> {
    let (old, new, EqualEnds { head, tail }) = (before.len(), after.len(), ends);
    if old == 0 || new == 0 {
        return vec![Hunk { before: 0..old, after: 0..new }];
    }
    let mut tokens = Tokens::with_room(old.max(new) - head - tail, old);
    let middles = [before.get(head..old - tail), after.get(head..new - tail)];
    let middles = middles.map(|lines| Vec::from_iter(lines.map(|line| tokens.of_middle(line))));
    let ends = [before.get(0..head), before.get(old - tail..old)];
    let [head, tail] = ends.map(|lines| Vec::from_iter(lines.map(|line| tokens.of_end(line))));
    let [before, after] = middles.map(|middle| [&head[..], &middle, &tail].concat());

    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &before, &after, tokens.lines.len() as u32);
    let indent = |token: Token| {
        IndentLevel::for_ascii_line(tokens.lines[token.0 as usize].iter().copied(), TAB_WIDTH)
    };
    diff.postprocess_with(&before, &after, IndentHeuristic::new(indent));
    diff.hunks().collect()
}

/// Gives lines the numbers by which the algorithm compares them.
struct Tokens<'a> {
    /// The line of each token.
    lines: Vec<&'a [u8]>,
    in_middle: HashMap<&'a [u8], Token>,
    /// Which sketches the lines in the middle have. This spares hashing most lines at the ends.
    sketches: [bool; SKETCHES],
    /// The tokens of short lines at the ends. Millions of those must not get a token each.
    short: [Option<Token>; 256],
}

impl<'a> Tokens<'a> {
    fn with_room(in_middle: u32, in_all: u32) -> Self {
        let [in_middle, in_all] = [in_middle, in_all].map(|it| it.min(RESERVED_LINES) as usize);
        Self {
            lines: Vec::with_capacity(in_all + 64),
            in_middle: HashMap::with_capacity_and_hasher(in_middle, Default::default()),
            sketches: [false; SKETCHES],
            short: [None; 256],
        }
    }

    fn of_middle(&mut self, line: &'a [u8]) -> Token {
        self.sketches[sketch(line)] = true;
        *self.in_middle.entry(line).or_insert_with(|| add(&mut self.lines, line))
    }

    fn of_end(&mut self, line: &'a [u8]) -> Token {
        let known = self.sketches[sketch(line)].then(|| self.in_middle.get(line).copied());
        match (known.flatten(), line) {
            (Some(token), _) => token,
            (None, [first, b'\n'] | [first @ b'\n']) => {
                let token = &mut self.short[usize::from(*first)];
                *token.get_or_insert_with(|| add(&mut self.lines, line))
            }
            (None, _) => add(&mut self.lines, line),
        }
    }
}

fn add<'a>(lines: &mut Vec<&'a [u8]>, line: &'a [u8]) -> Token {
    lines.push(line);
    Token(lines.len() as u32 - 1)
}

/// A very cheap hash, of a line's length and its last few bytes.
fn sketch(line: &[u8]) -> usize {
    let end = line.last_chunk().map_or(0, |end| u64::from_le_bytes(*end));
    let mixed = (end ^ line.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed >> (u64::BITS - SKETCHES.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use gix_imara_diff::InternedInput;

    use super::*;

    #[test]
    fn the_hunks_are_those_of_comparing_every_line() {
        let parts = ["\n", "\n", "a\n", "a", "  b\n", "def function():\n", "        return 1\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [head, old, new, tail] = [30, 6, 6, 30].map(|most| {
                String::from_iter((0..random.usize(..most)).flat_map(|_| random.choice(parts)))
            });
            let [old, new] = [old, new].map(|middle| format!("{head}{middle}{tail}"));
            let before = Lines::new(old.as_bytes());
            let (after, ends) = before.edited(new.as_bytes());
            assert!(after.get(0..after.len()).eq(new.split_inclusive('\n').map(str::as_bytes)));

            let input = InternedInput::new(old.as_str(), new.as_str());
            let mut whole = Diff::compute(Algorithm::Myers, &input);
            whole.postprocess_lines(&input);
            if old != new {
                let whole = Vec::from_iter(whole.hunks());
                assert_eq!(compare(&before, &after, ends), whole, "{old:?} {new:?}");
            }
        }
    }
}
