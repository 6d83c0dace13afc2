//! The text from a row's target on never changes its context.

use std::collections::HashSet;

use fastrand::Rng;
use repoquarry_context::{Resolver, TestFile};

use crate::project::{Project, describe};

/// `lib` and `conftest` import the test file, which offers a way round the prefix.
const PROJECT: &str = "\
== pkg/__init__.py
== pkg/sibling.py
def f1(): pass
== lib.py
from pkg.test_a import *
def f0(): return helper0()
def f1(): return C1()
def f2(): pass
class C0:
    def m(self): return f2()
class C1(C0):
    def m(self): pass
class C2(Test0): pass
== plugin.py
@fixture
def fix2(): pass
== conftest.py
import lib
from pkg.test_a import *
@fixture
def fix0(fix1): return lib.C0()
";

/// Each `$` becomes a digit from 0 to 2, and `~` the indentation.
const TOP_LEVEL: [&str; 17] = [
    "from lib import *",
    "import lib",
    "import sibling",
    "from sibling import f1",
    "from . import sibling",
    "from lib import f$ as f$, C$",
    "from pkg.test_a import helper$ as f$",
    "pytest_plugins = ['plugin']",
    "f$ = lib.C$()",
    "try:\n    from lib import f$\nexcept E:\n    f$ = None",
    "def helper$():\n    return lib.C$(helper$())",
    "@fixture\ndef fix$(fix$):\n    return lib.f$()",
    "@fixture(autouse=True, name='fix$')\ndef auto():\n    lib.f$()",
    "assert f$() == ¦lib.f$()",
    "with pytest.raises(¦lib.C$):\n    import lib as f$",
    "class Test$(lib.C$):\n    x = lib.C$()",
    "class Test$:\n    def setUp(self):\n        self.x = lib.C$()",
];
const HEADERS: [&str; 5] = [
    "~def test$(self, fix$):",
    "~def setUp(self):",
    "~@mark(lib.f$, pytest.approx(¦lib.f$))\n~@fixture\n~def fix$(self):",
    "~def helper$(a=lib.f$(pytest.approx(¦f$))):",
    "~def test$(self): x = lib.C$(); assert x.m() == ¦f$()\n~def test$(self):",
];
const STATEMENTS: [&str; 14] = [
    "x = lib.f$()",
    "self.x = C$()",
    "from lib import C$ as x",
    "assert helper$().m() == ¦f$()",
    "assert x.m() == fix$.m() == ¦x.m(); x = lib.C$()",
    "assert sibling.f1(lib.C2().x) == ¦pytest.approx(¦lib.f$())",
    "self.assertEqual(\n~    self.x.m(),  # f$\n~    ¦self.helper$())",
    "with pytest.raises(¦lib.C$) as x:\n~    f$()",
    "def f$(x):\n~    assert x.m() == ¦lib.f$",
    "s = f'{lib.f$()} {pytest.approx(¦lib.f$)}'",
    "x = '''\ndef helper$(): lib.f$()\n'''",
    // These are broken.
    "x = lib.f$(",
    "x = f'{'",
    "1\n<<<<<<< ours\n~lib.f$()",
];
const DAMAGE: [&str; 9] =
    ["", "'''", "\"", ")", "'}'", ":\n", "\n>>>>>>> theirs\n", "\n            x\n", " = 1\n"];

fn random_test_file(rng: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(3..12) {
        let top_level = rng.choice(TOP_LEVEL).unwrap();
        text += &format!("{top_level}\n");
        let margin = if top_level.starts_with("class") { "    " } else { "" };
        for _ in 0..rng.usize(..3) {
            text += &format!("{}\n", rng.choice(HEADERS).unwrap()).replace('~', margin);
            for _ in 0..rng.usize(1..5) {
                let statement = format!("~{}\n", rng.choice(STATEMENTS).unwrap());
                text += &statement.replace('~', &format!("{margin}    "));
            }
        }
    }
    text.chars().map(|c| if c == '$' { rng.char('0'..='2') } else { c }).collect()
}

#[test]
fn a_context_depends_only_on_the_prefix_and_the_other_files() {
    let (mut rows, mut distinct) = (0, HashSet::new());
    let mut resolver = Resolver::default();
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let text = format!("import lib\n{}assert ¦1", random_test_file(&mut rng));
        let project = Project::parse(&format!("{PROJECT}== pkg/test_a.py\n{text}"));
        let original = &project.files[&project.test_path];
        // All rows at once with the real text, against each row alone with other endings.
        for (context, &prefix_len) in project.contexts().iter().zip(&project.prefix_lens) {
            let other_ending = rng.choice(DAMAGE).unwrap().to_owned() + &random_test_file(&mut rng);
            for ending in ["", &other_ending.replace('¦', "")] {
                let text = format!("{}{ending}", &original[..prefix_len]);
                let mut files = project.files.clone();
                files.insert(project.test_path.clone(), text.clone());
                let test =
                    TestFile { text: &text, prefix_lens: vec![prefix_len], ..project.test_file() };
                let Ok(found) = resolver.resolve(&mut files, [test]);
                assert_eq!(&found.files[0][0], context, "seed {seed}:\n{}", &text[..prefix_len]);
            }
            assert!(context.iter().all(|definition| *definition.path != project.test_path));
            distinct.insert(describe(context));
            rows += 1;
        }
    }
    assert!(rows > 1_000 && distinct.len() > 200, "{rows} rows, {} contexts", distinct.len());
}
