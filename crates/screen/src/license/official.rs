//! SPDX's texts of the licences, each prepared for comparing only once however many files need it.

use std::sync::{LazyLock, OnceLock};

use foldhash::HashSet;
use spdx::text::LICENSE_TEXTS;

use super::pairs::Pairs;
use super::words::{Word, runs_of, words_of};

const PASSAGE_BYTES: usize = 150;
/// No longer run of words is compared.
pub(super) const MAX_RUN_WORDS: usize = 7;

pub(super) static OFFICIAL: LazyLock<Vec<Official>> = LazyLock::new(|| {
    let official = |&(id, text)| Official { id, text, ..Official::default() };
    LICENSE_TEXTS.iter().map(official).collect()
});

#[derive(Default)]
pub(super) struct Official {
    pub(super) id: &'static str,
    pub(super) text: &'static str,
    words: OnceLock<Vec<Word>>,
    passages: OnceLock<[Vec<Word>; 2]>,
    pairs: OnceLock<Pairs>,
    /// One for each length of run.
    runs: [OnceLock<HashSet<u64>>; MAX_RUN_WORDS],
}

impl Official {
    pub(super) fn of(id: &str) -> Option<&'static Self> {
        let name = spdx::license_id(id)?.name;
        OFFICIAL.iter().find(|it| it.id == name)
    }

    pub(super) fn words(&self) -> &[Word] {
        self.words.get_or_init(|| words_of(self.text))
    }

    /// The words that start its second and its last third.
    pub(super) fn passages(&self) -> &[Vec<Word>] {
        let passage = |third: usize| {
            let rest = &self.text[self.text.floor_char_boundary(self.text.len() * third / 3)..];
            words_of(&rest[..rest.floor_char_boundary(PASSAGE_BYTES)])
        };
        self.passages.get_or_init(|| [1, 2].map(passage))
    }

    pub(super) fn pairs(&self) -> &Pairs {
        self.pairs.get_or_init(|| Pairs::of(self.words()))
    }

    pub(super) fn has_word(&self, word: &Word) -> bool {
        runs_of([word], 1).any(|run| self.runs(1).contains(&run))
    }

    /// The hash of each of its runs of `length` words.
    pub(super) fn runs(&self, length: usize) -> &HashSet<u64> {
        self.runs[length - 1].get_or_init(|| runs_of(self.words(), length).collect())
    }
}
