//! SPDX's texts of the licences, each prepared for comparing only once however many files need it.

use std::sync::{LazyLock, OnceLock};

use spdx::detection::TextData;
use spdx::text::LICENSE_TEXTS;

use super::pairs::Pairs;
use super::words::words_of;

const PASSAGE_BYTES: usize = 150;

pub(super) static OFFICIAL: LazyLock<Vec<Official>> = LazyLock::new(|| {
    let official = |&(id, text)| Official { id, text, ..Official::default() };
    LICENSE_TEXTS.iter().map(official).collect()
});

#[derive(Default)]
pub(super) struct Official {
    pub(super) id: &'static str,
    pub(super) text: &'static str,
    words: OnceLock<Vec<String>>,
    passages: OnceLock<[Vec<String>; 2]>,
    pairs: OnceLock<Pairs>,
    data: OnceLock<TextData>,
}

impl Official {
    fn words(&self) -> &[String] {
        self.words.get_or_init(|| words_of(self.text))
    }

    /// The words that start its second and its last third.
    pub(super) fn passages(&self) -> &[Vec<String>] {
        let passage = |third: usize| {
            let rest = &self.text[self.text.floor_char_boundary(self.text.len() * third / 3)..];
            words_of(&rest[..rest.floor_char_boundary(PASSAGE_BYTES)])
        };
        self.passages.get_or_init(|| [1, 2].map(passage))
    }

    pub(super) fn pairs(&self) -> &Pairs {
        self.pairs.get_or_init(|| Pairs::of(self.words()))
    }

    pub(super) fn data(&self) -> &TextData {
        self.data.get_or_init(|| TextData::new(self.text))
    }
}

/// The words of SPDX's text of a licence.
pub(super) fn official_words(id: &str) -> &'static [String] {
    let name = spdx::license_id(id).map(|it| it.name);
    OFFICIAL.iter().find(|it| Some(it.id) == name).map_or(&[], Official::words)
}
