//! What a docstring is judged by.

/// The header of a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature<'a> {
    /// The function's name.
    pub name: &'a str,
    /// The names of its parameters, without the one that a method is called on.
    pub parameters: Vec<&'a str>,
    /// Where the header ends.
    pub end: usize,
}

/// The sections of a docstring in Google's style.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sections<'a> {
    /// The names under its heading for arguments, if it has that heading.
    pub arguments: Option<Vec<&'a str>>,
    /// Whether it has a heading for what is returned or yielded.
    pub has_result: bool,
}
