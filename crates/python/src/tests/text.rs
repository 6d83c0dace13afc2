use super::{rows, scan};
use crate::reference::literal_value;
use crate::{DecodeError, Fault, Scanner, decode, structured_prefix};

#[test]
fn saved_variants_decode_to_the_clean_text() {
    for bytes in [
        &b"\xEF\xBB\xBF# coding: latin-1\r\ns = '\xC3\xA9'\r\n"[..],
        b"# coding: latin-1\rs = '\xE9'\r",
        b"# coding: latin-1\ns = '\xE9'\n",
    ] {
        assert_eq!(decode(bytes).unwrap(), "# coding: latin-1\ns = 'é'\n");
    }
    assert_eq!(decode(b"#!x\n# -*- coding=KOI8_R -*-\n\xC1").unwrap().chars().last(), Some('а'));
    assert_eq!(decode(b"x\n# coding: latin-1\n\xE9"), Err(DecodeError::Invalid("utf-8".into())));
    assert_eq!(decode(b"# coding: rot13"), Err(DecodeError::UnknownEncoding("rot13".into())));
}

#[test]
fn saved_variants_give_the_same_rows() {
    let clean = "# coding: utf-8\ndef t():\n    s = 'é'; assert s == '''é\n'''\n";
    let latin = clean.replace("utf-8", "latin").chars().map(|c| c as u8).collect();
    let texts =
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}")];
    assert_eq!(scan(clean).assertions[0].column, 14);
    for bytes in texts.map(String::into_bytes).into_iter().chain([latin]) {
        assert_eq!(scan(&decode(&bytes).unwrap()), scan(clean));
    }
}

#[test]
fn places_are_counted_as_cpython_counts_them() {
    let source =
        "\x0C\n# a\u{2028}b\nt = '''\n'''\ns = \"é\"; assert s == \"é\"\nf(1,\n  assert_x(2))";
    let found = scan(source).assertions;
    assert_eq!(found.iter().map(|a| (a.line(), a.column)).collect::<Vec<_>>(), [(5, 10), (7, 2)]);
    assert!(source[..found[0].target_start()].ends_with("assert s == "));
}

#[test]
fn look_alikes_at_the_margin_leave_their_function_whole() {
    for text in ["s = '''\ndef g():\nassert a\n'''", "s = 1\n# def g(): assert a", "s = [1,\n2]"] {
        let source = format!("class T:\n def a():\n  {text}\n  assert x\n def b():\n  assert y\n");
        assert_eq!(rows(&source), ["a|assert|assert |x", "b|assert|assert |y"], "{text}");
    }
}

#[test]
fn assertions_keep_their_identities_through_a_conflict() {
    let file = |line| format!("def a():\n assert 1\n{line}\ndef b():\n assert 3\n");
    let (scanner, clean) = (Scanner::default(), file(" assert 2"));
    let before = scanner.scan(&clean).assertions;
    let during = scanner.scan(&file("<<<<<<< ours\n assert 2\n=======\n assert 4\n>>>>>>> theirs"));
    assert_eq!((during.assertions.len(), during.problems.len()), (1, 1));
    assert_eq!(during.assertions[0].identity, before[2].identity);
    assert_eq!(scanner.scan(&clean).assertions, before);
}

#[test]
fn escapes_are_evaluated() {
    let value = |text| literal_value(text).unwrap();
    assert_eq!(value(r#"'\x41\101\u00e9\N{BULLET}\q\ud800\''"#), "AAé•\\q\\ud800'");
    assert_eq!(value("\"\"\"a\\\nb\"\"\""), "ab");
    assert_eq!(value(r"r'\n'"), r"\n");
    assert_eq!(value(r"b'\u0041'"), r"\u0041");
}

#[test]
fn statements_past_a_limit_are_reported_and_cost_only_their_function() {
    let deep = format!("{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let long = format!("[{}]", "1,".repeat(600_000));
    for (value, fault) in [(deep, Fault::TooDeep), (long, Fault::TooMuchWork)] {
        let source = format!("def a():\n  assert x == {value}\ndef b():\n  assert y\n");
        assert_eq!(rows(&source), ["b|assert|assert |y"]);
        assert_eq!(
            scan(&source).problems.iter().map(|p| (p.line, p.fault)).collect::<Vec<_>>(),
            [(2, fault)]
        );
    }
    assert_eq!(rows(&format!("assert {}1", "1 + ".repeat(50_000))).len(), 1);
}

#[test]
fn the_structured_prefix_keeps_what_the_test_depends_on() {
    let source = "\
'''Doc.'''
import os
try:
    import a
except ImportError:
    a = None
N = 1
print(N)
def test_other():
    assert 0
@pytest.fixture
def test_db():
    return 1
class TestOther:
    def test_x(self): pass
class TestIt(Base):
    size = 2
    def test_before(self): pass
    @mark
    def test_it(self):
        assert f() == 3
    def setUp(self):
        self.x = 1
def late(): pass
";
    let start = source.find("3\n").unwrap();
    let expected = "\
import os

try:
    import a
except ImportError:
    a = None
N = 1

@pytest.fixture
def test_db():
    return 1

class TestIt(Base):
    size = 2

    def setUp(self):
        self.x = 1

    @mark
    def test_it(self):
        assert f() == ";
    assert_eq!(structured_prefix(source, start, 600).unwrap(), expected);
    let last = structured_prefix(source, start, 2).unwrap();
    assert_eq!(last, "    def test_it(self):\n        assert f() == ");
    assert_eq!(structured_prefix("assert x", 7, 600), None);
}
