use super::{DOCSTRING, function};
use crate::*;

fn reason(settings: &Settings, code: &str, docstring: &str) -> Option<Reason> {
    Filter::new(settings.clone(), None).judge(code, docstring, false).outcome.err()
}

#[test]
fn a_row_falls_at_its_first_failing_step() {
    let linked = format!("{DOCSTRING}See https://example.invalid for the rest.");
    let foreign = "把两个数相加。 www.example.invalid\nArgs:\n  a: 第一个数\nReturns:\n  两数之和";
    let long = "x".repeat(5000);
    for (body, docstring, expected) in [
        ("return a + b", DOCSTRING, None),
        ("pass", DOCSTRING, None),
        ("", "Adds two numbers together.", Some(Reason::NotGoogleStyle)),
        ("# nothing", "Args:\nReturns:", Some(Reason::Empty)),
        (&format!("# {long}"), DOCSTRING, Some(Reason::Empty)),
        (&long, "Args:\nReturns:", Some(Reason::TooShort)),
        (&format!("({long}"), DOCSTRING, Some(Reason::TooLong)),
        ("return (a +", foreign, Some(Reason::BrokenCode)),
        ("print a", foreign, Some(Reason::Python2)),
        ("return a", foreign, Some(Reason::NotEnglish)),
        ("return a", &linked, Some(Reason::Markup)),
    ] {
        let found = reason(&Settings::default(), &function(docstring, body), docstring);
        assert_eq!(found, expected, "{body:.40} with {docstring}");
    }
    assert_eq!(reason(&Settings::default(), " \n", DOCSTRING), Some(Reason::Empty));
    let lenient = Settings { english_only: false, drop_markup: false, ..Settings::default() };
    assert_eq!(reason(&lenient, &function(foreign, "return a"), foreign), None);
}

#[test]
fn tests_and_stubs_go_only_when_asked() {
    let strict = Settings { drop_tests: true, drop_stubs: true, ..Settings::default() };
    let stub = function(DOCSTRING, "raise NotImplementedError()");
    assert_eq!(reason(&strict, &stub, DOCSTRING), Some(Reason::Stub));
    assert_eq!(reason(&strict, &function(DOCSTRING, "return a"), DOCSTRING), None);
    let judge = |settings| Filter::new(settings, None).judge(&stub, DOCSTRING, true);
    assert_eq!(judge(strict), Verdict::rejected(Reason::TestFile));
    assert!(judge(Settings::default()).pair().is_some());
}

#[test]
fn lengths_are_inclusive_and_in_characters() {
    let check = |length| check_lengths(&"é".repeat(length), DOCSTRING, &Settings::default()).err();
    let expected = [Some(Reason::TooShort), None, None, Some(Reason::TooLong)];
    assert_eq!([19, 20, 5000, 5001].map(check), expected);
}

#[test]
fn sections() {
    let either = Settings { either_section: true, ..Settings::default() };
    let numpy = Settings { numpy_style: true, ..Settings::default() };
    for (docstring, expected) in [
        ("  Args: \n  Returns: x", [true, true, true]),
        ("Parameters:\n\tYields:", [true, true, true]),
        ("Arguments:\nReturn: x", [true, true, true]),
        ("Args: x\nReturns: y", [false, true, false]),
        ("Args:\nIt Returns: y", [false, true, false]),
        ("args:\nreturns:", [false, false, false]),
        ("Parameters\n----------\nx : int\n\nReturns\n-------\nint", [false, false, true]),
        ("Parameters\n\nReturns\n-------", [false, false, false]),
    ] {
        let found = [&Settings::default(), &either, &numpy].map(|it| has_sections(docstring, it));
        assert_eq!(found, expected, "{docstring}");
    }
}

#[test]
fn markup() {
    for kept in [
        "Mail a@b.c",
        "a < b > c",
        "<b\n>",
        "<1>",
        "</>",
        "x<y",
        "http:/x",
        "<name>=<n>",
        "List<int>",
        "a <b and c = d> e",
    ] {
        assert!(!has_markup(kept), "{kept}");
    }
    for dropped in [
        "<BR>",
        "<b/>",
        "<td nowrap width=3>",
        "a</p >",
        "a<b <i x='é'>",
        "http://x",
        "https://x",
        "www.x",
    ] {
        assert!(has_markup(dropped), "{dropped}");
    }
}

#[test]
fn both_forms_of_a_docstring() {
    let docstring = "\n  Sum.  \n\n  Args:\n\ta:\tb\n  ";
    assert_eq!(unindent(docstring), "Sum.\n\nArgs:\na:\tb");
    assert_eq!(cleandoc(docstring), "Sum.  \n\nArgs:\n      a:      b");
    assert_eq!(cleandoc(" One.\n\u{a0}Two.\n    "), "One.\nTwo.\n   ");
}

#[test]
fn line_endings_make_no_difference() {
    let filter = Filter::new(Settings::default(), None);
    let code = function(DOCSTRING, "return a");
    let judge = |end| filter.judge(&code.replace('\n', end), &DOCSTRING.replace('\n', end), false);
    assert!(judge("\n").pair().is_some());
    assert_eq!([judge("\r\n"), judge("\r")], [judge("\n"), judge("\n")]);
}

#[test]
fn verdicts_survive_storage() {
    let filter = Filter::new(Settings::default(), None);
    for body in ["return a", "print a"] {
        let verdict = filter.judge(&function(DOCSTRING, body), DOCSTRING, false);
        assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&verdict).unwrap()), Ok(verdict));
    }
}

#[test]
fn reasons_are_all_listed_and_stored_by_their_names() {
    let mut sorted = Reason::ALL.to_vec();
    sorted.sort();
    for (index, reason) in sorted.into_iter().enumerate() {
        assert_eq!(reason as usize, index);
        assert_eq!(serde_json::to_value(reason).unwrap(), reason.name());
    }
}

#[test]
fn contradictory_settings_are_refused() {
    let validate = |json| serde_json::from_str::<Settings>(json).unwrap().validate();
    assert!(validate(r#"{"min_tokens": 256}"#).is_ok());
    for (json, message) in [
        (r#"{"min_tokens": 257}"#, "min_tokens is 257, above max_tokens of 256"),
        (r#"{"max_chars": 5}"#, "min_chars is 20, above max_chars of 5"),
        (r#"{"near_duplicate_threshold": 85}"#, "near_duplicate_threshold is 85"),
    ] {
        assert!(validate(json).unwrap_err().to_string().starts_with(message));
    }
}

#[test]
fn token_bounds_are_inclusive_and_on_the_indented_docstring() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let by_character =
        r#"{"model": {"type": "BPE", "vocab": {"?": 0}, "merges": [], "unk_token": "?"}}"#;
    std::fs::write(&file, by_character).unwrap();
    let (docstring, count) = (super::DOCSTRING, super::DOCSTRING.len());
    let reason = |min_tokens, max_tokens| {
        let settings = Settings { min_tokens, max_tokens, ..Settings::default() };
        let filter = Filter::new(settings, Some(Tokenizer::load(&file).unwrap()));
        filter.judge(&super::function(docstring, "return a"), docstring, false).outcome.err()
    };
    assert_eq!(reason(count, count), None);
    assert_eq!(reason(count + 1, 999), Some(Reason::TooFewTokens));
    assert_eq!(reason(0, count - 1), Some(Reason::TooManyTokens));
}
