use repoquarry_context::Kind;

use crate::project::{Project, check};

const LIBRARY: &str = "\
== lib.py
class Base:
    def close(self): pass
class Result(Base):
    @property
    def text(self): return 'a'
    @text.setter
    def text(self, value): pass
class Runner:
    def __init__(self): self.last = Result()
    def __enter__(self): return self
    def __getitem__(self, key): return Result()
    def run(self) -> 'Optional[Result]': pass
    def history(self) -> list[Result]: pass
def make():
    def inner(): return Runner()
    result = Result()
    return result
def command(): return Result()
SHARED = Result()
Alias = Result
class Special(Alias): pass
";

#[test]
fn a_method_is_found_however_its_object_was_made() {
    for lines in [
        "x = Result()",
        "x = Special()",
        "x = await make()",
        "x = SHARED",
        "x: Result = unknown()",
        "x = Runner().run()",
        "x = Runner().last",
        "x = Runner()['key']",
        "with a as b, Runner() as r: x = r.run()",
        "try: pass\n    except Result as x: pass",
        "@command()\n    def x(): pass",
        "class Local(Result): pass\n    x = Local()",
        "self.x = make()\n    x = self.x",
    ] {
        let test =
            format!("from lib import *\ndef test():\n    {lines}\n    assert x.close() == ¦1");
        let context = &Project::parse(&format!("{LIBRARY}== test_a.py\n{test}")).contexts()[0];
        assert_eq!((&*context[0].name, context[0].kind), ("Base.close", Kind::Method), "{lines}");
    }
}

#[test]
fn a_list_of_objects_is_not_such_an_object() {
    let test = "import lib\nassert lib.Runner().history().close() == ¦1";
    let context = &Project::parse(&format!("{LIBRARY}== test_a.py\n{test}")).contexts()[0];
    assert_eq!(context[1].name, "Runner.history");
    assert!(context.iter().all(|definition| definition.name != "Base.close"));
}

#[test]
fn a_property_is_its_getter_and_a_class_is_an_outline() {
    let test = "from lib import Result\nassert Result().text == ¦1";
    let context = &Project::parse(&format!("{LIBRARY}== test_a.py\n{test}")).contexts()[0];
    assert!(context[0].text.starts_with("class Result(Base):\n    @property\n"));
    assert_eq!(&*context[1].text, "    @property\n    def text(self): return 'a'");
}

#[test]
fn a_test_class_inherits_helpers_and_set_up_from_another_file() {
    check(
        "\
== lib.py
class Db:
    def get(self): pass
== tests/base.py
from lib import Db
class Case:
    def setUp(self):
        self.db = Db()
    def verify(self): pass
== tests/test_a.py
from base import Case
class TestDb(Case):
    def test(self):
        self.verify()
        self.assertEqual(self.db.get(), ¦1)",
        &["tests/base.py:Case.setUp lib.py:Db.get tests/base.py:Case.verify Case lib.py:Db"],
    );
}

#[test]
fn a_shared_base_is_searched_after_all_its_subclasses() {
    check(
        "\
== lib.py
class A:
    def f(self): pass
class B(A): pass
class C(A):
    def f(self): super().f()
class D(B, C): pass
== test_a.py
from lib import D
assert D().f() == ¦1",
        &["lib.py:D C.f B C A.f"],
    );
}

#[test]
fn a_randomly_damaged_file_gives_only_its_own_lines() {
    let damage =
        ["'", "'''", "#", "\n", "\\\n", "\\", "(", ")", ":", ";", " ", "é", "f'{", "@", "."];
    let test = "from lib import *\nassert (make().text, Runner().run(), SHARED, Special) == ¦1";
    let (mut rng, mut definitions) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..1_000 {
        let mut project = Project::parse(&format!("{LIBRARY}== test_a.py\n{test}"));
        let library = project.files.get_mut("lib.py").unwrap();
        for _ in 0..rng.usize(1..6) {
            let at = library.floor_char_boundary(rng.usize(..library.len()));
            library.insert_str(at, rng.choice(damage).unwrap());
        }
        let library = &project.files["lib.py"];
        for definition in project.contexts()[0].iter() {
            let is_real = |line: &str| library.contains(line.trim_end_matches(" ..."));
            assert!(definition.text.lines().all(is_real), "{}\n\n{library}", definition.text);
            definitions += 1;
        }
    }
    assert!(definitions > 5_000, "{definitions}");
}

const FIXTURES: &str = "\
== lib.py
class Client:
    def get(self): pass
== plugins.py
@pytest.fixture(name='clock')
def make_clock(): pass
== conftest.py
import lib
pytest_plugins = ['plugins']
@pytest.fixture
def client():
    yield lib.Client()
@fixture
def database(): pass
def not_a_fixture(): pass
== tests/conftest.py
@pytest.fixture(scope='module')
def client(client, database):
    return client
== other/conftest.py
@pytest.fixture(autouse=True)
def reset(): pass
";

#[test]
fn fixtures_are_found_as_pytest_finds_them() {
    let case = |path, test, expected| check(&format!("{FIXTURES}== {path}\n{test}"), &[expected]);
    case(
        "tests/test_a.py",
        "def test(client):\n    assert client.get() == ¦1",
        "tests/conftest.py:client lib.py:Client.get conftest.py:client lib.py:Client conftest.py:database",
    );
    case("test_a.py", "def test(clock, not_a_fixture):\n    assert ¦1", "plugins.py:make_clock");
    for names in ["'x, client'", "['client', 'x']"] {
        let mark = format!("@pytest.mark.parametrize({names}, [('clock', 1)])");
        let test = format!("{mark}\ndef test(client, clock):\n    assert ¦1");
        check(&format!("{FIXTURES}== test_a.py\n{test}"), &["plugins.py:make_clock"]);
    }
    case("other/test_a.py", "def test():\n    assert ¦1", "other/conftest.py:reset");
    case(
        "test_a.py",
        "@pytest.mark.usefixtures('database')\ndef test():\n    assert ¦1",
        "conftest.py:database",
    );
    case(
        "test_a.py",
        "@fixture\ndef client(clock): pass\ndef test(client):\n    assert ¦1",
        "plugins.py:make_clock",
    );
}
