//! Finds the lines that differ between each version of a file and the one before it.
//!
//! The algorithm compares *tokens*, which are numbers that equal lines share. It needs both files
//! whole, because it ignores lines that are frequent anywhere. Hashing every line would take most
//! of the time, so a version copies the tokens of each stretch that the one before it has too.

use gix_imara_diff::{Algorithm, Diff, Hunk, IndentHeuristic, IndentLevel, Interner, Token};
use memchr::memchr;
use repoquarry_text::common_start;

use super::lines::{Lines, bounds_of};

const TAB_WIDTH: u8 = 8;
/// A file with more lines than this probably has few different ones, so no more room is reserved.
const RESERVED_LINES: usize = 1 << 16;

#[derive(Default)]
struct Version<'a> {
    data: &'a [u8],
    bounds: Vec<usize>,
    tokens: Vec<Token>,
}

/// It is quickest when it is given the versions of one file from new to old.
pub(super) struct Comparer<'a> {
    lines: Interner<&'a [u8]>,
    old: Version<'a>,
    new: Version<'a>,
    /// For each token, a line that has it in the version that is copied from.
    places: Vec<u32>,
    diff: Diff,
}

impl<'a> Comparer<'a> {
    pub(super) fn new() -> Self {
        let (old, new, places, diff) = Default::default();
        Self { lines: Interner::new(0), old, new, places, diff }
    }

    /// The lines of the old and of the new version, and where they differ.
    pub(super) fn compare(&mut self, [old, new]: [&'a [u8]; 2]) -> ([Lines<'_>; 2], Vec<Hunk>) {
        let hunks = if old.is_empty() || new.is_empty() {
            [self.old, self.new] = [old, new].map(Version::without_tokens);
            vec![Hunk { before: 0..self.old.lines().len(), after: 0..self.new.lines().len() }]
        } else {
            if self.old.tokens.is_empty() {
                self.start_with(new);
            } else if !std::ptr::eq(self.old.data, new) {
                self.step_to(new);
            }
            self.step_to(old);
            self.hunks()
        };
        ([self.old.lines(), self.new.lines()], hunks)
    }

    fn hunks(&mut self) -> Vec<Hunk> {
        let Self { lines, old, new, diff, .. } = self;
        diff.compute_with(Algorithm::Myers, &old.tokens, &new.tokens, lines.num_tokens());
        let indent = |token| IndentLevel::for_ascii_line(lines[token].iter().copied(), TAB_WIDTH);
        diff.postprocess_with(&old.tokens, &new.tokens, IndentHeuristic::new(indent));
        diff.hunks().collect()
    }

    fn start_with(&mut self, data: &'a [u8]) {
        self.old = Version::without_tokens(data);
        let Version { bounds, tokens, .. } = &mut self.old;
        self.lines.reserve(bounds.len().min(RESERVED_LINES));
        // The algorithm's table of counts grows at each higher token, so the highest come first.
        tokens.extend(bounds.windows(2).rev().map(|it| self.lines.intern(&data[it[0]..it[1]])));
        tokens.reverse();
    }

    /// Makes `data` the old version, and what was the old version the new one.
    fn step_to(&mut self, data: &'a [u8]) {
        std::mem::swap(&mut self.old, &mut self.new);
        let Self { lines, old: made, new: base, places, .. } = self;
        places.resize(lines.num_tokens() as usize, 0);
        (0..).zip(&base.tokens).for_each(|(line, token)| places[token.0 as usize] = line);
        made.data = data;
        made.tokens.clear();
        made.tokens.reserve(base.tokens.len());
        made.bounds.clear();
        made.bounds.reserve(base.bounds.len());
        made.bounds.push(0);
        let mut at = made.copy_equal_lines(base, 0, 0);
        while at < data.len() {
            let end = memchr(b'\n', &data[at..]).map_or(data.len(), |gap| at + gap + 1);
            let token = lines.intern(&data[at..end]);
            made.tokens.push(token);
            made.bounds.push(end);
            // A wrong guess costs only time, because the bytes are compared.
            let guess = places.get(token.0 as usize);
            at = guess.map_or(end, |&line| made.copy_equal_lines(base, line as usize + 1, end));
        }
    }
}

impl<'a> Version<'a> {
    fn without_tokens(data: &'a [u8]) -> Self {
        Self { data, bounds: bounds_of(data), tokens: Vec::new() }
    }

    fn lines(&self) -> Lines<'_> {
        Lines { data: self.data, bounds: &self.bounds }
    }

    /// Takes the lines of `base` from number `first` on, as far as they stand here from the byte `at`
    /// on. Returns where they end.
    fn copy_equal_lines(&mut self, base: &Self, first: usize, at: usize) -> usize {
        let Some((&start, ends)) = base.bounds.get(first..).and_then(<[_]>::split_first) else {
            return at;
        };
        let equal = common_start(&base.data[start..], &self.data[at..]);
        // A last line without a line break may go on here, so the last line is never copied.
        let is_copied = |&end: &usize| end <= start + equal && end < base.data.len();
        if !ends.first().is_some_and(is_copied) {
            return at;
        }
        let ends = &ends[..ends.partition_point(is_copied)];
        self.tokens.extend_from_slice(&base.tokens[first..][..ends.len()]);
        self.bounds.extend(ends.iter().map(|end| end - start + at));
        ends[ends.len() - 1] - start + at
    }
}

#[cfg(test)]
mod tests {
    use gix_imara_diff::InternedInput;

    use super::*;

    #[test]
    fn the_hunks_are_those_of_comparing_every_line() {
        let parts = ["\n", "\n", "a\n", "a", "  b\n", "def function():\n", "        return 1\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..4000 {
            let mut text = |most| {
                String::from_iter((0..random.usize(..most)).flat_map(|_| random.choice(parts)))
            };
            let kept = [2, 30, 30].map(&mut text);
            let mut version =
                |kept: &[String]| String::from_iter(kept.iter().map(|it| text(6) + it));
            let versions = [3, 3, 3, 1, 0, 3, 3].map(|count| version(&kept[..count]));
            let mut comparer = Comparer::new();
            for [old, new] in [[1, 0], [2, 1], [3, 2], [4, 3], [5, 4], [6, 5], [2, 0]] {
                let [old, new] = [old, new].map(|it| versions[it].as_str());
                let (lines, hunks) = comparer.compare([old, new].map(str::as_bytes));
                for (lines, text) in lines.into_iter().zip([old, new]) {
                    let wanted = text.split_inclusive('\n').map(str::as_bytes);
                    assert!(lines.get(0..lines.len()).eq(wanted));
                }
                let input = InternedInput::new(old, new);
                let mut whole = Diff::compute(Algorithm::Myers, &input);
                whole.postprocess_lines(&input);
                if old != new {
                    assert_eq!(hunks, Vec::from_iter(whole.hunks()), "{old:?} {new:?}");
                }
            }
        }
    }
}
