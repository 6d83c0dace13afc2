//! A test file gives many rows, so their prefixes share the file's text instead of copying it.

use std::ops::Deref;
use std::sync::Arc;

/// A file's text. Cloning it copies nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SharedText(Arc<String>);

impl SharedText {
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl From<String> for SharedText {
    fn from(text: String) -> Self {
        Self(Arc::new(text))
    }
}

impl From<Arc<String>> for SharedText {
    fn from(text: Arc<String>) -> Self {
        Self(text)
    }
}

impl Deref for SharedText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl AsRef<[u8]> for SharedText {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// The text before a target, held as a length within a [`SharedText`]. It dereferences to `str`.
#[derive(Clone, Default)]
pub struct Prefix {
    pub(crate) text: SharedText,
    len: usize,
}

impl Prefix {
    /// The first `len` bytes of `text`, rounded down to a whole character.
    pub fn new(text: SharedText, len: usize) -> Self {
        Self { len: text.floor_char_boundary(len), text }
    }

    /// The whole shared text, including what comes after the prefix.
    pub fn source(&self) -> &str {
        &self.text
    }
}

impl From<String> for Prefix {
    fn from(text: String) -> Self {
        Self { len: text.len(), text: text.into() }
    }
}

impl Deref for Prefix {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text[..self.len]
    }
}

impl PartialEq for Prefix {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Prefix {}

impl std::fmt::Debug for Prefix {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}
