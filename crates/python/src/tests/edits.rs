//! A scanner that has seen earlier versions agrees with parsing each version whole.

use fastrand::Rng;

use crate::Scanner;
use crate::reference::{Summary, summarise, whole_file};

/// Valid statements; `~` is the indentation, `$` a number.
const STATEMENTS: [&str; 15] = [
    "~run(\"\"\"\ndef test_fake():\n    assert $\n\"\"\")",
    "~assert f($) == $",
    "~assert x",
    "~self.assertEqual(\n~    f($),  # def\n~    [$,\n~     'a'])",
    "~s = '''\ndef test_fake():\n    assert $\n'''",
    "~s = \"assert # \\\" $\"; assert s",
    "# assert $\n~y = $",
    "~if x:\n~  assert a in b\n~elif y: assert c\n~else:\n~\tpass",
    "~try:\n~    f()\n~except E as e:\n~    assert e.n == $\n~finally:\n~    pass",
    "~with pytest.raises(E, match=r'\\'$'):\n~    f()",
    "~@wraps(f)\n~def inner():\n~    m.assert_called_with($)",
    "~assert x == \\\n~    $",
    "~assert s == f'{d['k']!r:>{$}}'",
    "~match x:\n~    case $:\n~        assert y",
    "~class Local:\n~    assert $",
];

const ERRORS: [&str; 12] = [
    "~x = (1,",
    "~x = 1)",
    "~x = = 1",
    "~s = 'open",
    "~s = \"\"\"open",
    "~if x\n~    assert 1",
    "~x = 1\n~      assert 2",
    "~if x:\n~assert 3",
    "~x = 1\n~else:\n~    assert 4",
    "stray text\n~assert 5",
    "<<<<<<< HEAD\n~assert 6\n=======\n~assert 7\n>>>>>>> other",
    "~assert",
];

#[derive(Clone)]
struct Function {
    name: usize,
    is_method: bool,
    decorator: &'static str,
    body: Vec<String>,
    error: Option<&'static str>,
}

fn statement(rng: &mut Rng) -> String {
    rng.choice(STATEMENTS).unwrap().replace('$', &rng.u8(..4).to_string())
}

fn edit(functions: &mut Vec<Function>, rng: &mut Rng, name: usize) {
    if functions.len() < 3 || rng.u8(..8) == 0 {
        let body = vec![statement(rng), "~assert z".to_owned()];
        let function = Function { name, is_method: rng.bool(), decorator: "", body, error: None };
        return functions.insert(rng.usize(..=functions.len()), function);
    }
    functions.iter_mut().for_each(|function| function.error = None);
    let function = rng.choice(functions.iter_mut()).unwrap();
    match rng.u8(..6) {
        0 => function.is_method = !function.is_method,
        1 => function.decorator = rng.choice(["", "~@a\n", "~@b(\n~pytest.approx(1))\n"]).unwrap(),
        2 | 3 => function.error = rng.choice(ERRORS),
        _ => function.body.insert(rng.usize(..=function.body.len()), statement(rng)),
    }
}

/// With `mended`, a broken function's place is held by one without assertions.
fn render(functions: &[Function], unit: &str, mended: bool) -> String {
    let mut text = String::from("import pytest\nassert ready\n");
    let mut in_class = false;
    for function in functions {
        if function.is_method && !in_class {
            text += "class Test:\n";
        }
        in_class = function.is_method;
        let outer = unit.repeat(usize::from(in_class));
        let (mut decorator, mut body) = (function.decorator, function.body.clone());
        match function.error {
            Some(_) if mended => (decorator, body) = ("", vec!["~pass".to_owned()]),
            Some(error) => body.insert(1, error.to_owned()),
            None => {}
        }
        text += &format!("{decorator}~def test_{}(self):\n", function.name).replace('~', &outer);
        text += &(body.join("\n") + "\n\n").replace('~', &(outer + unit));
    }
    text
}

#[test]
fn reused_parses_equal_whole_file_parses() {
    let without_places = |rows: Vec<Summary>| -> Vec<_> {
        rows.into_iter().map(|row| (row.1, row.2, row.3, row.5, row.6, row.7)).collect()
    };
    let mut broken_versions = 0;
    for seed in 0..40 {
        let (mut rng, scanner, mut functions) = (Rng::with_seed(seed), Scanner::default(), vec![]);
        for version in 0..25 {
            edit(&mut functions, &mut rng, version);
            let unit = rng.choice(["    ", "    ", "  ", "\t"]).unwrap();
            let text = render(&functions, unit, false);
            let scan = scanner.scan(&text);
            assert_eq!(scan, Scanner::default().scan(&text), "seed {seed}:\n{text}");

            let found = summarise(&scan.assertions);
            let expected = whole_file(&render(&functions, unit, true)).expect(&text);
            if functions.iter().any(|function| function.error.is_some()) {
                broken_versions += 1;
                assert!(!scan.problems.is_empty(), "seed {seed}:\n{text}");
                assert_eq!(without_places(found), without_places(expected), "seed {seed}:\n{text}");
            } else {
                assert_eq!((found, scan.problems), (expected, vec![]), "seed {seed}:\n{text}");
            }
        }
    }
    assert!(broken_versions > 100);
}
