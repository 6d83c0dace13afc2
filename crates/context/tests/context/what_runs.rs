//! Where a name could mean several definitions, the context shows the one that Python or pytest runs.

use crate::project::{Project, check, describe};

fn test(head: &str, parameters: &str, value: &str) -> String {
    format!("== tests/test_a.py\n{head}\ndef test({parameters}):\n    assert {value} == ¦1")
}

fn fixture(header: &str) -> String {
    format!("@pytest.fixture\ndef {header}: pass\n")
}

#[test]
fn an_inherited_method_calls_the_overrides_of_its_object() {
    let fields = "== a.py\nclass Field:\n  def load(self): self.convert()\n  def convert(self): pass\n\
        class Mixin(Field):\n  def load(self): super().load()\nclass Other(Field):\n  def load(self): pass\n\
        class Number(Field):\n  def convert(self): pass\nclass Both(Mixin, Other): pass\ndef helper(): pass\n";
    let with =
        |head, value| format!("{fields}{}", test(&format!("from a import *\n{head}"), "", value));
    check(&with("", "Number().load()"), &["a.py:Number Field.load Field Number.convert"]);
    check(&with("", "Both().load()"), &["a.py:Both Mixin.load Mixin Other Other.load"]);
    let own = "class Own(Field):\n  def convert(self): helper()";
    check(&with(own, "Own().load()"), &["a.py:Field Field.load helper"]);
}

#[test]
fn a_branch_that_never_runs_defines_nothing() {
    let conditions = [
        ("sys.version_info >= (3,)", "1"),
        ("sys.version_info[:2] < (3, 8)", "2"),
        ("sys.version_info[0] == 3", "1"),
        ("not six.PY2", "1"),
        ("sys.platform != 'win32'", "1"),
        ("PY3 and debug", "2"),
    ];
    for (condition, value) in conditions {
        let module =
            format!("== a.py\nif {condition}:\n  X = 1\nelif other:\n  X = 3\nelse:\n  X = 2\n");
        let context = &Project::parse(&(module + &test("import a", "", "a.X"))).contexts()[0];
        assert_eq!(context[0].text.trim(), format!("X = {value}"), "{condition}");
    }
    let module = "== a.py\nif PY2:\n  def f(): pass\nelse:\n  from elsewhere import f\n";
    check(&format!("{module}{}", test("import a", "", "a.f()")), &[""]);
}

#[test]
fn a_star_takes_what_all_lists_and_overrides_what_stands_above_it() {
    let with = |all: &str, name: &str| {
        let files = format!(
            "== p/__init__.py\nf = _g = 0\nfrom .b import *\n== p/b.py\n{all}\nf = 1\n_g = 1\n"
        );
        describe(
            &Project::parse(&(files + &test("import p", "", &format!("p.{name}")))).contexts()[0],
        )
    };
    assert_eq!([with("", "f"), with("", "_g")], ["p/b.py:f", "p/__init__.py:f"]);
    assert_eq!(
        [with("__all__ = ['_g']", "f"), with("__all__ = ('_g',)", "_g")],
        ["p/__init__.py:f", "p/b.py:_g"]
    );
    assert_eq!(with("__all__ = []\n__all__ += more", "f"), "p/b.py:f");
}

#[test]
fn an_absolute_import_is_not_the_module_beside_the_importer() {
    let files = "== p/__init__.py\n== p/redis.py\ndef get(): pass\n== p/a.py\nimport redis\ndef f(): redis.get()\n";
    check(&format!("{files}{}", test("lazy from p.a import f", "", "f()")), &["p/a.py:f"]);
}

#[test]
fn declared_folders_and_plugins_are_used() {
    let declarations = [
        "pyproject.toml\n[tool.setuptools.package-dir]\nshop = 'code'\n[project.entry-points.pytest11]\ns = 'shop.a'",
        "setup.cfg\n[options]\npackage_dir =\n  shop = ./code\n[options.entry_points]\npytest11 =\n  s = shop.a",
        "setup.py\nsetup(package_dir={'shop': 'code'}, entry_points={'pytest11': ['s = shop.a']})",
    ];
    for declaration in declarations {
        let files = format!(
            "== {declaration}\n== code/__init__.py\nX = 1\n== code/a.py\n{}",
            fixture("port()")
        );
        check(
            &(files + &test("import shop", "port", "shop.X")),
            &["code/__init__.py:X code/a.py:port"],
        );
    }
}

#[test]
fn a_fixture_gets_the_fixtures_that_are_nearest_to_the_test() {
    let top = format!("== conftest.py\n{}{}", fixture("port()"), fixture("url(port)"));
    let with =
        |nearer: &str| format!("{top}== tests/conftest.py\n{nearer}{}", test("", "url", "url"));
    check(&with(&fixture("port()")), &["conftest.py:url tests/conftest.py:port"]);
    check(
        &with(&fixture("port(port)")),
        &["conftest.py:url tests/conftest.py:port conftest.py:port"],
    );
    let renamed = "from b import *\n== b.py\nfrom pytest import fixture as fx\n@fx(name='port')\ndef make(): pass\n";
    check(&with(renamed), &["conftest.py:url b.py:make"]);
}

#[test]
fn only_a_parameter_that_nothing_else_fills_is_a_fixture() {
    let cases = [
        ("@mock.patch('x')", "a, b", "conftest.py:b"),
        ("@patch.object(x, 'y', 1)\n@patch.dict(x, {})", "a, b", "conftest.py:a b"),
        ("@given(text())", "a, b", "conftest.py:a"),
        ("", "a, b=1", "conftest.py:a"),
        ("@pytest.mark.parametrize('a, b', x, indirect=['b'])", "a, b", "conftest.py:b"),
        (
            "pytestmark = [pytest.mark.usefixtures('b'), pytest.mark.parametrize('a', x)]",
            "a",
            "conftest.py:b",
        ),
    ];
    for (head, parameters, wanted) in cases {
        let files = format!("== conftest.py\n{}{}", fixture("a()"), fixture("b()"));
        check(&(files + &test(head, parameters, "0")), &[wanted]);
    }
}

#[test]
fn an_operator_or_a_built_in_function_uses_its_special_method() {
    let methods =
        ["len", "repr", "iter", "add", "eq"].map(|it| format!("  def __{it}__(self): pass\n"));
    let cases = [
        ("len(x)", "len"),
        ("str(x)", "repr"),
        ("(1 in x)", "iter"),
        ("x + 1", "add"),
        ("x", "eq"),
    ];
    for (value, method) in cases {
        let files = format!(
            "== a.py\nclass B:\n{}{}",
            methods.concat(),
            test("from a import B", "x: B", value)
        );
        check(&files, &[&format!("a.py:B.__{method}__ B")]);
    }
}

#[test]
fn the_same_definition_in_two_branches_counts_once() {
    let module = "== a.py\nif x:\n  class B: pass\n  c = B\nelse:\n  class B: pass\n";
    check(&format!("{module}{}", test("import a", "", "a.c, a.B")), &["a.py:c B"]);
}
