//! Projects on which a naive resolver loops, fails or picks the wrong definition.

use crate::project::{Project, check};

#[test]
fn cycles_end() {
    check(
        "\
== a.py
from b import *
from b import ghost, B
class A(B):
    def f(self): return self.f().g()
X = Y
def ping(): return pong()
== b.py
from a import *
from a import ghost, A
class B(A):
    def g(self): pass
Y = X
def pong(): return ping()
== test_a.py
from a import *
assert ghost.x == nowhere.y == ¦1
assert A().g() == ¦1
assert X.x == ¦1
assert ping().x == ¦1",
        &["", "a.py:A b.py:B.g B", "a.py:X b.py:Y", "a.py:ping b.py:pong"],
    );
}

#[test]
fn a_dense_web_of_star_imports_and_a_long_chain_end() {
    let stars: String = (0..60).map(|n| format!("from m{n} import *\n")).collect();
    let web: String = (0..60).map(|n| format!("== m{n}.py\n{stars}")).collect();
    check(&format!("{web}== test_a.py\nfrom m0 import *\nassert missing == ¦1"), &[""]);

    for (length, expected) in [(20, "m20.py:f"), (5_000, "")] {
        let chain: String =
            (0..length).map(|n| format!("== m{n}.py\nfrom m{} import f\n", n + 1)).collect();
        let test = "== test_a.py\nfrom m0 import f\nassert f() == ¦1";
        check(&format!("{chain}== m{length}.py\ndef f(): pass\n{test}"), &[expected]);
    }
}

#[test]
fn a_fallback_counts_only_when_the_first_choice_is_not_in_the_project() {
    check(
        "\
== fast.py
def dump(): pass
== slow.py
def dump(): pass
def load(): pass
== compat.py
try:
    from fast import dump
except ImportError:
    from slow import dump
try: from _speedups import load
except ImportError: from slow import load
== test_a.py
import compat
assert compat.dump() == ¦1
assert compat.load() == ¦1",
        &["fast.py:dump", "slow.py:load"],
    );
}

#[test]
fn the_last_definition_of_a_name_wins() {
    let texts = |library: &str| {
        let text = format!("== lib.py\n{library}\n== test_a.py\nimport lib\nassert lib.f() == ¦1");
        let context = &Project::parse(&text).contexts()[0];
        context.iter().map(|definition| definition.text.to_string()).collect::<Vec<_>>()
    };
    assert_eq!(texts("def f(): 1\ndef f(): 2"), ["def f(): 2"]);
    assert_eq!(texts("@overload\ndef f(a): ...\ndef f(*a): 2"), ["def f(*a): 2"]);
    assert_eq!(texts("def f(): 1\nf = cache(f)"), ["f = cache(f)", "def f(): 1"]);
    assert_eq!(texts("if a:\n def f(): 1\nelse:\n from os import f"), [" def f(): 1"]);
    assert_eq!(texts("def f(): 1\nfrom os import f"), [""; 0]);
}

#[test]
fn python_2_works_with_its_implicit_relative_imports() {
    check(
        "\
== old/__init__.py
from core import run
== old/core.py
import util
def run((a, b), c=0777L):
\ttry: print >>out, `a`, ur'x'
\texcept Error, e: exec code in util.SCOPE
== old/util.py
SCOPE = {}
== test_a.py
import old
def test():
\tprint 'running'
\tassert old.run() <> ¦1",
        &["old/core.py:run old/util.py:SCOPE"],
    );
}

#[test]
fn a_syntax_error_spares_the_other_definitions() {
    for error in ["x = (1,", "x = 'a", "x = '''a", "x = )", "1\n<<<<<<< a\n=======\n>>>>>>> b"] {
        let broken = format!("def broken():\n    {error}\n\n");
        // A string that is never closed does swallow the rest of the test file.
        let in_test = if error.contains("'''") { "" } else { &broken };
        let test = format!("import lib\n{in_test}def test():\n    assert lib.a(lib.b) == ¦1");
        let library = format!("def a(): pass\n{broken}def b(): pass");
        check(&format!("== lib.py\n{library}\n== test_a.py\n{test}"), &["lib.py:a b"]);
    }
}

#[test]
fn a_namespace_package_can_span_several_projects() {
    check(
        "\
== one/src/corp/billing/__init__.py
def charge(): pass
== two/src/corp/mail.py
def send(): pass
== one/tests/test_a.py
import corp.billing
from corp import mail
assert corp.billing.charge(mail.send) == ¦1",
        &["one/src/corp/billing/__init__.py:charge two/src/corp/mail.py:send"],
    );
}

#[test]
fn among_several_packages_the_nearest_wins() {
    check(
        "\
== packages/a/src/util/__init__.py
def f(): pass
== packages/b/src/util/__init__.py
def f(): pass
== packages/c/shared/__init__.py
def g(): pass
== packages/b/tests/util/data.txt
== packages/b/tests/test_a.py
import util, shared
assert util.f(shared.g) == ¦1",
        &["packages/b/src/util/__init__.py:f packages/c/shared/__init__.py:g"],
    );
}

#[test]
fn a_huge_generated_module_gives_short_definitions() {
    let table = format!("TABLE = [\n{}]\n", "    (1, 2),\n".repeat(50_000));
    let blob = format!("BLOB = '{}'\n", "é".repeat(200_000));
    let deep = format!("DEEP = {}a{}\n", "f(".repeat(50_000), ").b".repeat(50_000));
    let methods: String =
        (0..20_000).map(|n| format!("    def m{n}(self):\n        pass\n")).collect();
    let test = "from big import *\nassert (Api().m19999(), TABLE, BLOB) == ¦1\nassert DEEP.x == ¦1";
    let text = format!("== big.py\n{table}{blob}{deep}class Api:\n{methods}== test_a.py\n{test}");
    let contexts = Project::parse(&text).contexts();
    let definitions: Vec<_> = contexts.iter().flat_map(|context| context.iter()).collect();
    let names: Vec<_> = definitions.iter().map(|definition| &definition.name).collect();
    assert_eq!(names, ["Api", "Api.m19999", "TABLE", "BLOB", "DEEP"]);
    assert!(definitions.iter().all(|definition| definition.text.len() <= 6_000));
    assert!(definitions[2].text.ends_with("    (1, 2),\n    ...\n]"));
}
