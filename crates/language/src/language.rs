//! The one trait behind which all knowledge of a language stands.

use std::borrow::Cow;
use std::ops::Range;

use repoquarry_smartcap::Difficulty;

use crate::{
    Answer, Assertion, Claim, DecodeError, Documented, Place, Reading, Resolver, Scanner, Sections,
    Signature,
};

/// The facts about a language that are plain data.
#[derive(Debug)]
pub struct Conventions {
    /// Its name in messages.
    pub name: &'static str,
    /// The extensions of its source files, without the dot. Case does not count.
    pub extensions: &'static [&'static str],
    /// The names of the files that say how a project is laid out. Its resolver can read these too.
    pub project_files: &'static [&'static str],
    /// What starts a comment that runs to the end of the line.
    pub comment: &'static str,
    /// What stands just before a function's name in its header.
    pub function_keyword: &'static str,
    /// A regular expression for one whole import statement, from the start of its line.
    pub import_statement: &'static str,
    /// The keywords and built-in functions that can stand before a `(`, in lower case and sorted.
    pub fixed_names: &'static [&'static str],
    /// Texts that clearly start a new statement, at which a model may stop. The best come first.
    pub stops: &'static [&'static str],
    /// Whether an expression may be a tag such as `<p>`, which looks like a model's special token.
    pub has_tags: bool,
    /// Raise this when the scanner's results change. It is part of the cache's keys.
    pub scanner_version: u32,
    /// Raise this when the resolver's results change.
    pub resolver_version: u32,
}

impl Conventions {
    /// What the languages with C's comments have in common. Each gives its own name and files.
    pub const LIKE_C: Self = Self {
        name: "",
        extensions: &[],
        project_files: &[],
        comment: "//",
        function_keyword: "function ",
        import_statement: r"(import|use) [^;\n]*;?",
        fixed_names: &["catch", "for", "if", "return", "switch", "while"],
        stops: &[],
        has_tags: false,
        scanner_version: 2,
        resolver_version: 1,
    };
}

/// What a file gives. It can be both a test and production code, or neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FileRole {
    /// Its assertions give rows.
    pub is_test: bool,
    /// Its changes appear in diffs.
    pub is_production: bool,
}

/// A programming language whose tests give rows.
pub trait Language: Sync {
    /// Its plain facts.
    fn conventions(&self) -> &'static Conventions;

    /// Whether a path, of a file of any kind, is where this language keeps tests.
    fn is_test_path(&self, path: &str) -> bool;

    /// Whether one of its files is vendored or generated, to judge by its path.
    fn is_foreign_path(&self, _path: &str) -> bool {
        false
    }

    /// Whether a file outside the test paths holds tests, as the published Code2LoRA run judged it.
    fn looks_like_test(&self, _source: &str) -> bool {
        false
    }

    /// The role of one of its files. A language whose tests stand among the code overrides this.
    fn classify(&self, is_test_path: bool) -> FileRole {
        FileRole { is_test: is_test_path, is_production: !is_test_path }
    }

    /// What diffs and embeddings may show of a file. A file that has both roles loses its tests.
    fn production_part<'a>(&self, file: &'a [u8]) -> Cow<'a, [u8]> {
        file.into()
    }

    /// A file's text, without a byte order mark and with every line end a `\n`.
    fn decode<'a>(&self, file: &'a [u8]) -> Result<Cow<'a, str>, DecodeError>;

    /// Makes what finds its assertions.
    fn scanner(&self) -> Box<dyn Scanner>;

    /// Makes what finds the context of its rows.
    fn resolver(&self) -> Option<Box<dyn Resolver>> {
        None
    }

    /// The functions of a file that have a docstring.
    fn documented_functions<'a>(&self, _source: &'a str) -> Vec<Documented<'a>> {
        Vec::new()
    }

    /// For each offset, the outermost function around it or, outside any, the statement there.
    fn definitions_around(&self, source: &str, offsets: &[usize]) -> Vec<Option<Range<usize>>>;

    /// The last `max_lines` of what the test at an offset depends on, and of the test up to there.
    /// It is `None` outside any function.
    fn structured_prefix(&self, source: &str, offset: usize, max_lines: usize) -> Option<String>;

    /// The claims of the assertions that one commit removes or adds, each with its file's text.
    /// `files` are all the versions of test files that the commit touches.
    fn claims<'a>(
        &self,
        _files: &[&'a str],
        assertions: &[(&'a str, &Assertion)],
    ) -> Vec<Claim<'a>> {
        let of_shape = |digest| Claim { digest, pattern: digest, names: Vec::new() };
        assertions.iter().map(|(_, it)| of_shape(it.form.shape as u64)).collect()
    }

    /// Whether an assertion that a commit adds to a test says, in another framework and in other terms,
    /// some of what one that it removes from that test said. Each comes with its file's text.
    fn is_ported(&self, _removed: (&str, &Assertion), _added: (&str, &Assertion)) -> bool {
        false
    }

    /// The names of the variables and parameters that some code binds.
    fn variables<'a>(&self, _code: &'a str) -> Vec<&'a str> {
        Vec::new()
    }

    /// At least those of a file's [`variables`](Self::variables) that are among `names`.
    fn variables_among<'a>(&self, file: &'a str, _names: &[&str]) -> Vec<&'a str> {
        self.variables(file)
    }

    /// The digest of a stored row's claim. `suffix` is empty if the row has none.
    fn stored_claim(&self, assertion_type: &str, prefix: &str, target: &str, suffix: &str) -> u64;

    /// A digest of a target that does not depend on its layout or its quotes.
    fn target_digest(&self, target: &str) -> u64;

    /// The kind of expression that a target is.
    fn difficulty(&self, assertion_type: &str, target: &str) -> Difficulty;

    /// What the scanner would have said of a row that was stored without it. It is a guess where
    /// the prefix does not end inside such an assertion.
    fn recover(&self, assertion_type: &str, prefix: &str, target: &str) -> Reading;

    /// Every way to read the end of a prefix, likeliest first. A comment can give rise to a second.
    /// `verify` holds a row's role and slot to these, if there are any.
    fn readings<'a>(
        &self,
        _assertion_type: &'a str,
        _prefix: &'a str,
        _target: &'a str,
    ) -> Box<dyn Iterator<Item = Reading> + 'a> {
        Box::new(std::iter::empty())
    }

    /// The target of the last assertion that stands whole in `prefix`, as a prediction for the
    /// assertion of this type that the prefix ends in.
    fn target_above(&self, _assertion_type: &str, _prefix: &str) -> Option<String> {
        None
    }

    /// Whether a prediction, read up to where the target would end, has the target's syntax.
    fn matches(&self, prediction: Answer<'_>, target: Answer<'_>) -> bool;

    /// A prediction up to where the target would end, written as a target is.
    fn cut(&self, _prediction: Answer<'_>) -> Option<String> {
        None
    }

    /// The type of value that an answer is, such as `string`, or `None` if its syntax is broken.
    fn type_of(&self, _answer: Answer<'_>) -> Option<&'static str> {
        Some("expression")
    }

    /// The *lead* of the assertion that `prefix` ends in: its text up to the target.
    fn lead<'a>(&self, _assertion_type: &str, _prefix: &'a str) -> Option<&'a str> {
        None
    }

    /// A digest of a lead that does not depend on its layout.
    fn lead_digest(&self, _lead: &str) -> u64 {
        0
    }

    /// Whether a text opens with prose, which no continuation of a prefix does.
    fn opens_with_prose(&self, _text: &str) -> bool {
        false
    }

    /// Whether a text opens with a whole assertion, which no continuation of a prefix does.
    fn opens_with_assertion(&self, _text: &str) -> bool {
        false
    }

    /// What the code of a reply puts in the gap, written as a target is. The code may be that alone,
    /// or say the assertion again whose lead has the digest `lead`.
    fn answer_in(&self, code: &str, _place: Place, _lead: Option<u64>) -> Option<String> {
        Some(code.to_owned())
    }

    /// The header of the function that `code` is.
    fn signature<'a>(&self, _code: &'a str) -> Option<Signature<'a>> {
        None
    }

    /// The sections of a docstring.
    fn sections<'a>(&self, _docstring: &'a str) -> Sections<'a> {
        Sections::default()
    }
}
