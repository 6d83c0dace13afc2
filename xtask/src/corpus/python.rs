//! Writes the Python files of a synthetic repository: test files and the modules that they test.

use fastrand::Rng;

const FILES_PER_FOLDER: usize = 25;
const NOUNS: [&str; 16] = [
    "account", "batch", "buffer", "channel", "column", "event", "header", "invoice", "layer",
    "message", "order", "packet", "record", "route", "session", "token",
];
const VERBS: [&str; 12] = [
    "build", "check", "convert", "decode", "encode", "filter", "load", "merge", "parse", "render",
    "resolve", "split",
];
/// Templates for assertions, where `@` stands for the expression under test and `$` for the target.
/// Each gives exactly one row under both rule sets.
const PYTEST_FORMS: [&str; 7] = [
    "assert @ == $",
    "assert @ == $",
    "assert @ != $, \"it must differ\"",
    "assert (\n        @\n        == $\n    )",
    "assert @ in $",
    "np.testing.assert_allclose(@, $)",
    "with pytest.raises(ValueError, match=str($)):\n        @",
];
const UNITTEST_FORMS: [&str; 5] = [
    "self.assertEqual(@, $)",
    "self.assertEqual(\n        @,\n        $,\n    )",
    "self.assertIn(@, $)",
    "self.assertTrue(@.accepts($))",
    "handler.assert_called_with(@, $)",
];

/// Invents names and values. Each name ends with a serial number, so that no row is dropped as a
/// duplicate.
pub(super) struct Author {
    random: Rng,
    serial: u64,
}

impl Author {
    pub(super) fn new(random: Rng) -> Self {
        Self { random, serial: 0 }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.random.usize(..words.len())]
    }

    fn serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    fn name(&mut self) -> String {
        format!("{}_{}_{}", self.pick(&VERBS), self.pick(&NOUNS), self.serial())
    }

    fn value(&mut self) -> String {
        let (noun, number) = (self.pick(&NOUNS), self.random.u32(..5000));
        match self.random.u8(..8) {
            0 => self.pick(&["None", "True", "False", "0", "[]"]).to_owned(),
            1 => number.to_string(),
            2 | 3 => format!("\"{noun} {number}\""),
            4 => format!("[{number}, {}, {}]", number / 3, number % 7),
            5 => format!("{{\"{noun}\": {number}, \"valid\": True}}"),
            6 => format!("core.{}({noun}={number})", self.pick(&VERBS)),
            _ => format!("expected.{noun}"),
        }
    }
}

pub(super) struct TestFile {
    pub(super) path: String,
    is_unittest: bool,
    imports: String,
    tests: Vec<Test>,
}

struct Test {
    opening: String,
    /// Each assertion, as its template with `@` filled in, and its target.
    assertions: Vec<(String, String)>,
}

impl TestFile {
    pub(super) fn new(index: usize, author: &mut Author) -> Self {
        let is_unittest = author.random.u8(..3) == 0;
        let imports = match is_unittest {
            true => "import unittest\n\nfrom project import core\n",
            false => "import numpy as np\nimport pytest\n\nfrom project import core\n",
        };
        let mut file =
            Self { path: String::new(), is_unittest, imports: imports.into(), tests: Vec::new() };
        file.rename(index, author);
        file
    }

    pub(super) fn len(&self) -> usize {
        self.tests.len()
    }

    pub(super) fn rename(&mut self, index: usize, author: &mut Author) {
        self.path = format!("tests/part{}/test_{}.py", index / FILES_PER_FOLDER, author.name());
    }

    pub(super) fn add_import(&mut self, author: &mut Author) {
        self.imports += &format!("from project import {}\n", author.name());
    }

    pub(super) fn add_test(&mut self, assertions: u64, author: &mut Author) {
        let (name, value) = (author.name(), author.value());
        let (parameters, forms) = match self.is_unittest {
            true => ("self", &UNITTEST_FORMS[..]),
            false => ("expected", &PYTEST_FORMS[..]),
        };
        let opening =
            format!("def test_{name}({parameters}):\n    result = core.{name}({value})\n");
        let assertions = (0..assertions).map(|index| {
            let subject = format!("result.{}({index})", author.pick(&NOUNS));
            (author.pick(forms).replace('@', &subject), author.value())
        });
        let test = Test { opening, assertions: assertions.collect() };
        self.tests.insert(author.random.usize(self.len() / 2..=self.len()), test);
    }

    pub(super) fn remove_a_test(&mut self, author: &mut Author) {
        self.tests.remove(author.random.usize(..self.len()));
    }

    pub(super) fn change_a_target(&mut self, author: &mut Author) {
        let index = author.random.usize(..self.len());
        let assertions = &mut self.tests[index].assertions;
        let index = author.random.usize(..assertions.len());
        assertions[index].1 = format!("\"{}\"", author.name());
    }

    pub(super) fn text(&self) -> String {
        let mut body = String::new();
        for test in &self.tests {
            body.extend(["\n", &test.opening]);
            for (form, target) in &test.assertions {
                let (before, after) = form.split_once('$').expect("every form has a target");
                body.extend(["    ", before, target, after, "\n"]);
            }
        }
        if !self.is_unittest {
            let fixture = "@pytest.fixture\ndef expected():\n    return core.defaults()\n";
            return format!("{}\n\n{fixture}{body}", self.imports);
        }
        let mut text = self.imports.clone()
            + "\n\nclass CoreTest(unittest.TestCase):\n    def setUp(self):\n        core.reset()\n";
        for line in body.split_inclusive('\n') {
            text.extend([if line == "\n" { "" } else { "    " }, line]);
        }
        text
    }
}

pub(super) struct Module {
    pub(super) path: String,
    functions: Vec<String>,
}

impl Module {
    pub(super) fn new(index: usize, author: &mut Author) -> Self {
        let path = format!("project/part{}/{}.py", index / FILES_PER_FOLDER, author.name());
        Self { path, functions: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.functions.len()
    }

    /// Adds a function with a Google-style docstring. With `replaces`, it takes the place of an
    /// existing one.
    pub(super) fn write_function(&mut self, replaces: bool, author: &mut Author) {
        let (name, verb, limit) = (author.name(), author.pick(&VERBS), author.random.u32(1..999));
        let (item, group) = (author.pick(&NOUNS), author.pick(&NOUNS));
        let function = format!(
            r#"

def {name}({item}s, limit={limit}):
    """Try to {verb} every {item} that belongs to the current {group}.

    Args:
        {item}s: The values to work on, in the order in which they arrived.
        limit: The largest size that is accepted, which is {limit} by default.

    Returns:
        A list with one result for each {item} that is within the limit.
    """
    # Those over the limit are left out.
    chosen = [each for each in {item}s if len(each.{group}) <= limit]
    return [core.{verb}(each) for each in chosen]
"#
        );
        let index = author.random.usize(..self.len() + usize::from(!replaces));
        self.functions.splice(index..index + usize::from(replaces), [function]);
    }

    pub(super) fn text(&self) -> String {
        "from project import core\n".to_owned() + &self.functions.concat()
    }
}
