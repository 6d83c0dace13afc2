//! The ratio of Python's `difflib.SequenceMatcher`: the longest common block, then the same on
//! each side of it.

use std::ops::Range;

/// From this length on, difflib starts no block at a character that fills over 1% of the answer.
const AUTOJUNK_LENGTH: usize = 200;
const ASCII: usize = 128;
const NOWHERE: usize = usize::MAX;

pub(super) fn ratio(guess: &str, answer: &str) -> f64 {
    if guess == answer {
        return 1.0;
    }
    if guess.is_ascii() && answer.is_ascii() {
        return Matcher::new(guess.as_bytes(), answer.as_bytes(), ASCII).ratio();
    }
    let mut alphabet: Vec<char> = answer.chars().collect();
    alphabet.sort_unstable();
    alphabet.dedup();
    // The characters that the answer lacks share the last symbol.
    let symbol = |character| alphabet.binary_search(&character).unwrap_or(alphabet.len());
    let [guess, answer] = [guess, answer].map(|text| text.chars().map(symbol).collect::<Vec<_>>());
    Matcher::new(&guess, &answer, alphabet.len() + 1).ratio()
}

struct Matcher<'a, Symbol> {
    guess: &'a [Symbol],
    answer: &'a [Symbol],
    /// The last place of each symbol in the answer, unless it is too common.
    last_place: Vec<usize>,
    places: Vec<Place>,
    /// Counts the symbols of the guess as they are looked up, so that `places` is never cleared.
    step: usize,
}

/// One place in the answer.
#[derive(Clone, Copy)]
struct Place {
    /// The place before it that has the same symbol.
    earlier: usize,
    /// The length of the common block that ended here at `step`.
    length: usize,
    step: usize,
}

impl<'a, Symbol: Copy + Eq + Into<usize>> Matcher<'a, Symbol> {
    fn new(guess: &'a [Symbol], answer: &'a [Symbol], symbols: usize) -> Self {
        let mut last_place = vec![NOWHERE; symbols];
        let link = |(place, symbol): (usize, &Symbol)| {
            let earlier = std::mem::replace(&mut last_place[(*symbol).into()], place);
            Place { earlier, length: 0, step: 0 }
        };
        let places = answer.iter().enumerate().map(link).collect();
        if answer.len() >= AUTOJUNK_LENGTH {
            let mut counts = vec![0; symbols];
            for symbol in answer.iter().map(|symbol| (*symbol).into()) {
                counts[symbol] += 1;
                if counts[symbol] > answer.len() / 100 + 1 {
                    last_place[symbol] = NOWHERE;
                }
            }
        }
        Self { guess, answer, last_place, places, step: 0 }
    }

    fn ratio(mut self) -> f64 {
        let mut matched = 0;
        let mut pending = vec![(0..self.guess.len(), 0..self.answer.len())];
        while let Some((ours, theirs)) = pending.pop() {
            let (our_start, their_start, length) = self.longest_block(&ours, &theirs);
            if length > 0 {
                matched += length;
                let left = (ours.start..our_start, theirs.start..their_start);
                let right = (our_start + length..ours.end, their_start + length..theirs.end);
                let sides = [left, right].into_iter();
                pending
                    .extend(sides.filter(|(ours, theirs)| !ours.is_empty() && !theirs.is_empty()));
            }
        }
        2.0 * matched as f64 / (self.guess.len() + self.answer.len()) as f64
    }

    /// Its start in each text, and its length. Of equal ones it is the first in the guess, and then
    /// the first in the answer.
    fn longest_block(
        &mut self,
        ours: &Range<usize>,
        theirs: &Range<usize>,
    ) -> (usize, usize, usize) {
        let (mut our_end, mut their_end, mut longest) = (ours.start, theirs.start, 0);
        self.step += 1;
        for at in ours.clone() {
            self.step += 1;
            let mut place = self.last_place[self.guess[at].into()];
            // Going down, the place before still holds what the last step left there.
            while place != NOWHERE && place >= theirs.start {
                if place < theirs.end {
                    let before = place.checked_sub(1).map(|before| self.places[before]);
                    let before = before.filter(|before| before.step + 1 == self.step);
                    let length = before.map_or(0, |before| before.length) + 1;
                    (self.places[place].length, self.places[place].step) = (length, self.step);
                    if length > longest || (length == longest && our_end == at + 1) {
                        (our_end, their_end, longest) = (at + 1, place + 1, length);
                    }
                }
                place = self.places[place].earlier;
            }
            if longest == theirs.len() {
                break;
            }
        }
        // The block then grows over the common symbols on both sides.
        let (our_start, their_start) = (our_end - longest, their_end - longest);
        let before = (self.guess[ours.start..our_start].iter().rev())
            .zip(self.answer[theirs.start..their_start].iter().rev());
        let after = self.guess[our_end..ours.end].iter().zip(&self.answer[their_end..theirs.end]);
        let before = before.take_while(|(ours, theirs)| ours == theirs).count();
        let after = after.take_while(|(ours, theirs)| ours == theirs).count();
        (our_start - before, their_start - before, before + longest + after)
    }
}
