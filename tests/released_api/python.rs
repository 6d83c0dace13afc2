//! The public API of `repoquarry-python` in release 0.1.

use std::borrow::Cow;
use std::fmt::Debug;

use repoquarry_python::{
    Assertion, DecodeError, Documented, Fault, Problem, Scan, Scanner, StripError, Stripped,
    decode, documented_functions, has_body, strip, structured_prefix,
};

use crate::AutoTraits;

signatures! {
    Assertion::line: fn(&Assertion) -> u32;
    Assertion::column: fn(&Assertion) -> u32;
    Assertion::kind: fn(&Assertion) -> &str;
    Assertion::function: fn(&Assertion) -> &str;
    Assertion::target_start: fn(&Assertion) -> usize;
    Assertion::target: fn(&Assertion) -> &str;
    Assertion::is_paper_form: fn(&Assertion) -> bool;
    Assertion::identity: fn(&Assertion) -> u128;
    Assertion::frame: fn(&Assertion) -> u128;
    Assertion::function_body: fn(&Assertion) -> Option<u128>;
    Scanner::scan: fn(&Scanner, &str) -> Scan;
    decode: fn(&[u8]) -> Result<Cow<'_, str>, DecodeError>;
    documented_functions: fn(&str) -> Vec<Documented<'_>>;
    has_body: fn(&str) -> bool;
    strip: fn(&str) -> Result<Stripped, StripError>;
    structured_prefix: fn(&str, usize, usize) -> Option<String>;
}

structs! {
    Documented<'_> { name: &str, line: u32, code: &str, docstring: String } ..;
    Problem { line: u32, fault: Fault } ..;
    Scan { assertions: Vec<Assertion>, problems: Vec<Problem> } ..;
    Stripped { code: String, has_body: bool, is_stub: bool } ..;
}

enums! {
    DecodeError { UnknownEncoding(String), Invalid(String) } ..;
    Fault { Syntax, TooDeep, TooMuchWork } ..;
    StripError { Syntax, Python2, NotOneFunction, TooComplex } ..;
}

implements! {
    Assertion: Clone, Debug, Eq, AutoTraits;
    DecodeError: Clone, Eq, std::error::Error, AutoTraits;
    Documented<'_>: Clone, Debug, Eq, AutoTraits;
    Fault: Copy, Eq, std::error::Error, AutoTraits;
    Problem: Copy, Debug, Eq, AutoTraits;
    Scan: Clone, Debug, Default, Eq, AutoTraits;
    Scanner: Default, AutoTraits;
    StripError: Copy, Eq, From<Fault>, std::error::Error, AutoTraits;
    Stripped: Clone, Debug, Eq, AutoTraits;
}
