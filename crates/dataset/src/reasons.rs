//! Says in plain words what each reason in a manifest means.

/// Each reason, or the start of one, with its meaning.
#[rustfmt::skip]
const MEANINGS: [(&str, &str); 34] = [
    ("rewritten", "It only says again what an assertion that its commit removed had said."),
    ("trivial_target", "The target is too short to learn from, such as `1` or `True)`."),
    ("over_cap", "Its file or commit already gave as many training rows as the cap allows."),
    ("snapshot_outside_function", "A snapshot's training rows must be inside a test function."),
    ("snapshot_long_target", "The target is longer than a snapshot's training rows may be."),
    ("snapshot_over_cap", "Its test, file or repository already gave as many snapshot rows as the cap allows."),
    ("credential", "It holds what looks like a live token or private key."),
    ("contaminated_diff", "Its diff holds the text of an item of a benchmark, so those lines are masked."),
    ("contaminated", "It holds the text of an item of a benchmark."),
    ("other_language", "The imported row is not Python."),
    ("test_file", "The function is in a test file."),
    ("not_google_style", "The docstring lacks Google's `Args:` and `Returns:` sections."),
    ("duplicate_after_cleaning", "An earlier pair is the same once comments and indentation are gone."),
    ("duplicate", "An earlier row has the same code and docstring."),
    ("near_duplicate", "An earlier pair is nearly the same."),
    ("empty", "The code or the docstring is blank, or the function is only its docstring."),
    ("too_short", "The code or the docstring has too few characters."),
    ("too_long", "The code or the docstring has too many characters."),
    ("broken_code", "The code is not one valid function."),
    ("python2", "The code has syntax that only Python 2 accepts."),
    ("too_complex", "The code is nested too deeply, or is too large, to be checked."),
    ("stub", "The function does nothing."),
    ("not_english", "The docstring is in another language."),
    ("markup", "The docstring has an HTML tag or a URL."),
    ("too_few_tokens", "The docstring has too few tokens."),
    ("too_many_tokens", "The docstring has too many tokens."),
    ("definition skipped", "One test or statement could not be parsed at some commit. The rest of its file was read."),
    ("file skipped", "One version of a test file gave no rows. Its other versions were read."),
    ("left out of the diff", "A commit's diff lacks this file. The recipe's `limits` set the sizes."),
    ("bytes that are not UTF-8", "A changed file is in another encoding, so its diff has U+FFFD for those bytes."),
    ("left out of context", "A file that a test imports could not be read, so its definitions are missing."),
    ("no docstrings read", "A Python file could not be read, so it gave no docstring pairs."),
    ("not embedded", "A file is not part of its repository's embedding."),
    ("no licence read", "The clone is partial and lacks the licence file. Clone it again without `--filter`."),
];

/// What a reason for a drop or a skip means, as one or two sentences.
pub fn explain_reason(reason: &str) -> Option<&'static str> {
    MEANINGS.iter().find(|(start, _)| reason.starts_with(start)).map(|(_, meaning)| *meaning)
}
