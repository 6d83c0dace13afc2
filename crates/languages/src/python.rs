//! Python, as `repoquarry-python` and `repoquarry-context` read it.

use std::borrow::Cow;
use std::ops::Range;

use repoquarry_language::{
    Answer, Assertion, Claim, Conventions, DecodeError, Documented, Language, Place, Reading,
    Resolver, Scanner, Sections, Signature,
};
use repoquarry_python as python;
use repoquarry_smartcap::Difficulty;

static CONVENTIONS: Conventions = Conventions {
    name: "Python",
    extensions: &["py"],
    project_files: &repoquarry_context::PROJECT_FILES,
    comment: "#",
    function_keyword: "def ",
    import_statement: r"(from [\w.]+ +)?import +(\([\w\s,]*\)|([\w.*]+( as \w+)?(, *)?)+) *(#.*|;|\r?$)",
    fixed_names: FIXED_NAMES,
    stops: &[
        "\n    assert ",
        "\n        self.assert",
        "\ndef ",
        "\n    def ",
        "\n        assert ",
        "\nassert ",
        "\nclass ",
    ],
    has_tags: false,
    scanner_version: 2,
    resolver_version: 4,
};

#[rustfmt::skip]
const FIXED_NAMES: &[&str] = &[
    "abs", "all", "and", "any", "assert", "bin", "bool", "chr", "del", "dict", "divmod", "elif",
    "else", "enumerate", "except", "filter", "float", "for", "if", "in", "int", "is", "isinstance",
    "lambda", "len", "list", "map", "max", "min", "not", "or", "ord", "pow", "print", "raise",
    "range", "return", "reversed", "round", "set", "sorted", "str", "sum", "tuple", "type",
    "while", "with", "yield", "zip",
];

pub(crate) struct Python;

impl Language for Python {
    fn conventions(&self) -> &'static Conventions {
        &CONVENTIONS
    }

    fn is_test_path(&self, path: &str) -> bool {
        python::is_test_path(path)
    }

    fn looks_like_test(&self, source: &str) -> bool {
        python::looks_like_test(source)
    }

    fn decode<'a>(&self, file: &'a [u8]) -> Result<Cow<'a, str>, DecodeError> {
        python::decode(file)
    }

    fn scanner(&self) -> Box<dyn Scanner> {
        Box::new(python::Scanner::default())
    }

    fn resolver(&self) -> Option<Box<dyn Resolver>> {
        Some(Box::new(repoquarry_context::Resolver::default()))
    }

    fn documented_functions<'a>(&self, source: &'a str) -> Vec<Documented<'a>> {
        python::documented_functions(source)
    }

    fn definitions_around(&self, source: &str, offsets: &[usize]) -> Vec<Option<Range<usize>>> {
        let outline = python::Outline::new(source.to_owned());
        let around = |&offset: &usize| {
            let item = outline.item_before(offset)?;
            let last = item.header_lines().chain(item.body_lines()).next_back()?;
            Some(item.header_lines().next()?.start..last.start + last.text.len())
        };
        offsets.iter().map(around).collect()
    }

    fn structured_prefix(&self, source: &str, offset: usize, max_lines: usize) -> Option<String> {
        python::structured_prefix(source, offset, max_lines)
    }

    fn claims<'a>(
        &self,
        files: &[&'a str],
        assertions: &[(&'a str, &Assertion)],
    ) -> Vec<Claim<'a>> {
        python::claims(files, assertions)
    }

    fn variables<'a>(&self, code: &'a str) -> Vec<&'a str> {
        python::variables(code)
    }

    fn variables_among<'a>(&self, file: &'a str, names: &[&str]) -> Vec<&'a str> {
        python::variables_among(file, names)
    }

    fn stored_claim(&self, assertion_type: &str, prefix: &str, target: &str, suffix: &str) -> u64 {
        python::stored_claim(assertion_type, prefix, target, suffix)
    }

    fn target_digest(&self, target: &str) -> u64 {
        python::target_digest(target)
    }

    fn difficulty(&self, assertion_type: &str, target: &str) -> Difficulty {
        python::difficulty(assertion_type, target)
    }

    fn recover(&self, assertion_type: &str, prefix: &str, target: &str) -> Reading {
        python::recover(assertion_type, prefix, target)
    }

    fn readings<'a>(
        &self,
        assertion_type: &'a str,
        prefix: &'a str,
        target: &'a str,
    ) -> Box<dyn Iterator<Item = Reading> + 'a> {
        Box::new(python::readings(assertion_type, prefix, target))
    }

    fn target_above(&self, assertion_type: &str, prefix: &str) -> Option<String> {
        python::target_above(assertion_type, prefix)
    }

    fn matches(&self, prediction: Answer<'_>, target: Answer<'_>) -> bool {
        python::matches(prediction, target)
    }

    fn type_of(&self, answer: Answer<'_>) -> Option<&'static str> {
        python::type_of(answer)
    }

    fn lead<'a>(&self, assertion_type: &str, prefix: &'a str) -> Option<&'a str> {
        python::lead(assertion_type, prefix)
    }

    fn lead_digest(&self, lead: &str) -> u64 {
        python::lead_digest(lead)
    }

    fn opens_with_prose(&self, text: &str) -> bool {
        python::opens_with_prose(text)
    }

    fn opens_with_assertion(&self, text: &str) -> bool {
        python::opens_with_assertion(text)
    }

    fn cut(&self, prediction: Answer<'_>) -> Option<String> {
        python::cut(prediction)
    }

    fn answer_in(&self, code: &str, place: Place, lead: Option<u64>) -> Option<String> {
        python::answer_in(code, place, lead)
    }

    fn signature<'a>(&self, code: &'a str) -> Option<Signature<'a>> {
        python::signature(code)
    }

    fn sections<'a>(&self, docstring: &'a str) -> Sections<'a> {
        python::sections(docstring)
    }
}
