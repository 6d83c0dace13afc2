//! All that the engine knows of one language.

use regex::bytes::{Regex, RegexBuilder};
use repoquarry_language::Conventions;

use crate::context::Project;
use crate::engine::{Lexis, Site, Token};

/// One language. Its patterns are matched against tokens with one space between them.
pub(crate) struct Profile {
    pub conventions: Conventions,
    /// A definition is sound if one of these grammars accepts it.
    pub grammars: &'static [fn() -> tree_sitter::Language],
    pub lexis: Lexis,
    pub test_paths: &'static str,
    /// The paths of vendored and generated files.
    pub foreign_paths: &'static str,
    /// Where tests stand among the code, the attributes that mark them.
    pub test_attributes: Option<&'static str>,
    /// The headers of definitions, with the groups `name` and perhaps `owner`, `base` and `result`.
    /// The first that matches counts.
    pub headers: &'static [(Shape, &'static str)],
    /// The chains of calls whose first argument is a test's title.
    pub titles: Option<&'static str>,
    /// Texts that show which of two frameworks with the same names a file uses.
    pub marks: [&'static [&'static str]; 2],
    /// The first that matches a chain counts.
    pub forms: &'static [Form],
    /// Finds an assertion that is no chain of calls, at the start of some tokens.
    pub other_form: Option<Finder>,
    /// Whether a module is a folder of files that do not pass on what they import.
    pub has_packages: bool,
    /// The names that a statement imports. It is given how many modules are around it.
    pub imports: fn(&str, usize) -> Vec<Import>,
    /// The files that may define a name, given the importing file and the module as that names it.
    pub locate: fn(&mut Project<'_>, &str, &str, &str) -> Vec<String>,
}

type Finder = for<'t> fn(&'t [Token<'t>]) -> Option<Site<'t>>;

/// What a definition is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// It holds its methods.
    Class,
    /// It holds methods of a type that is defined elsewhere.
    Methods,
    Module,
    /// A group of tests with a title.
    Titled,
    Function,
    /// A type without its methods.
    Type,
    Constant,
}

impl Shape {
    pub(crate) fn holds_others(self) -> bool {
        matches!(self, Self::Class | Self::Methods | Self::Module | Self::Titled)
    }
}

/// One way to write an assertion.
pub(crate) struct Form {
    /// A pattern for a whole chain without its arguments, such as `expect().not.toBe()`. Its group
    /// `kind` starts the row's `assertion_type`.
    pub chain: &'static str,
    /// The number of the mark that the file must have.
    pub mark: Option<u8>,
    pub operands: Operands,
}

impl Form {
    pub(crate) const fn new(chain: &'static str, operands: Operands) -> Self {
        Self { chain, mark: None, operands }
    }

    pub(crate) const fn if_marked(self, mark: u8) -> Self {
        Self { mark: Some(mark), ..self }
    }
}

/// Where a form has its operands.
#[derive(Clone, Copy)]
pub(crate) enum Operands {
    /// Among the last call's arguments, by the first of these lists that fits. `a` is the checked value,
    /// `b` the expected one, `c` a condition, and `h` a Hamcrest matcher. `m` must look like a message, `n` like a
    /// tolerance, and `t` like Go's handle of a test. `_` is any argument, and `*` any more.
    Arguments(&'static str),
    /// The call of this name holds the checked value, and the last matcher holds the expected one.
    Fluent(&'static str),
}

/// A name that a file takes from a module.
#[derive(Clone, Debug)]
pub(crate) struct Import {
    /// Its name in the file, or `*` for all that the place holds.
    pub name: String,
    /// The module. It is empty for the file itself.
    pub module: String,
    /// The way from the module to what is imported.
    pub members: Vec<String>,
}

impl Import {
    pub(crate) fn new(name: &str, module: &str, members: &[&str]) -> Self {
        Self {
            name: name.to_owned(),
            module: module.to_owned(),
            members: members.iter().map(|&it| it.to_owned()).collect(),
        }
    }
}

/// A regular expression over ASCII, which compiles much sooner than one over Unicode. In it, `\w` is
/// any character of a name.
pub(crate) struct Pattern(Regex);

impl Pattern {
    pub(crate) fn new(text: &str) -> Self {
        let regex = RegexBuilder::new(&text.replace(r"\w", r"[0-9A-Za-z_$\x80-\xff]"))
            .unicode(false)
            .build();
        Self(regex.expect("the samples compile every pattern"))
    }

    pub(crate) fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }

    /// The named groups of the first match. One that took no part is empty.
    pub(crate) fn groups<'a, const N: usize>(
        &self,
        text: &'a str,
        names: [&str; N],
    ) -> Option<[&'a str; N]> {
        self.all_groups(text, names).next()
    }

    pub(crate) fn all_groups<'a, const N: usize>(
        &self,
        text: &'a str,
        names: [&str; N],
    ) -> impl Iterator<Item = [&'a str; N]> {
        // Finding that there is no match is much quicker without groups.
        let all = self
            .is_match(text)
            .then(|| self.0.captures_iter(text.as_bytes()))
            .into_iter()
            .flatten();
        all.map(move |found| {
            names.map(|name| {
                found.name(name).and_then(|it| text.get(it.range())).unwrap_or_default()
            })
        })
    }
}
