use repoquarry_context::{MAX_CONTEXT_BYTES, MAX_DEFINITIONS};

use crate::project::{Project, check};

#[test]
fn the_own_line_comes_first_then_the_lines_above_then_set_up_then_what_those_use() {
    check(
        "\
== lib.py
def a(): deep()
def b(): pass
def c(): pass
def d(): pass
def e(): pass
def prepare(): pass
def deep(): deeper()
def deeper(): pass
== test_a.py
from lib import *
def helper(): return b()
class Test:
    def setUp(self): prepare()
    def test(self):
        a()
        helper()
        assert c(d()) == ¦e()
        assert a() == ¦1
    def test_other(self):
        assert ¦a()",
        &["lib.py:c d b a prepare deep", "lib.py:a c d e b prepare deep", "lib.py:prepare"],
    );
}

#[test]
fn a_context_keeps_the_most_useful_definitions_that_fit() {
    for (body_lines, expected) in [(1, MAX_DEFINITIONS), (450, 5)] {
        let body = "    x = 1\n".repeat(body_lines);
        let library: String = (0..100).map(|n| format!("def f{n}():\n{body}")).collect();
        let calls: String = (0..100).map(|n| format!("    f{n}()\n")).collect();
        let test = format!("from lib import *\ndef test():\n{calls}    assert ¦1");
        let project = Project::parse(&format!("== lib.py\n{library}== test_a.py\n{test}"));
        let context = &project.contexts()[0];
        let names: Vec<_> = context.iter().map(|definition| definition.name.clone()).collect();
        assert_eq!(
            names,
            (0..100).rev().take(expected).map(|n| format!("f{n}")).collect::<Vec<_>>()
        );
        assert!(context.iter().map(|it| it.text.len()).sum::<usize>() < MAX_CONTEXT_BYTES);
    }
}

#[test]
fn an_id_changes_with_the_definition_and_not_with_its_surroundings() {
    let id = |library: &str, repo_id| {
        let text = format!("== lib.py\n{library}\n== test_a.py\nimport lib\nassert lib.f() == ¦1");
        Project::parse(&text).contexts()[0][0].id(repo_id)
    };
    let original = id("def f(): return 1", "o/n");
    assert_eq!(id("import os\ndef f(): return 1\nX = 1", "o/n"), original);
    assert_ne!(id("def f(): return 2", "o/n"), original);
    assert_ne!(id("def f(): return 1", "o/fork"), original);
}
