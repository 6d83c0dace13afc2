use crate::project::check;

const PACKAGE: &str = "\
== src/pkg/__init__.py
from .core import parse as read
from .extra import *
from . import sub
== src/pkg/core.py
def parse(): pass
== src/pkg/extra.py
LIMIT = 3
== src/pkg/sub/__init__.py
== src/pkg/sub/deep.py
from ..core import parse
";

#[test]
fn every_form_of_import_is_followed() {
    for (import, expression) in [
        ("import pkg", "pkg.read()"),
        ("import os, pkg as p", "p.core.parse()"),
        ("import pkg.sub.deep", "pkg.sub.deep.parse()"),
        ("import pkg.core as core", "core.parse()"),
        ("from pkg import read", "read()"),
        ("from pkg import (\n    sub,  # why\n    core as c,\n)", "c.parse()"),
        ("from pkg import sub", "sub.deep.parse()"),
        ("from pkg import *", "read()"),
        ("from pkg.sub.deep import parse as p", "f'{p():>9}'"),
        ("from ..src.pkg.core import parse", "parse"),
        ("if new: from pkg import read", "[read(x) for x in y]"),
    ] {
        let assertion = format!("assert {expression} == ¦1");
        for test in [
            format!("{import}\ndef test():\n    {assertion}"),
            format!("def test():\n    {import}\n    {assertion}"),
            format!("{import}\n{assertion}"),
        ] {
            // Python 3 allows `*` only at the top level.
            if !test.contains("    from pkg import *") {
                check(&format!("{PACKAGE}== tests/test_a.py\n{test}"), &["src/pkg/core.py:parse"]);
            }
        }
    }
}

#[test]
fn a_constant_comes_through_a_star_in_a_package() {
    let test = "== test_a.py\nimport pkg\ndef test():\n    assert pkg.LIMIT == ¦3";
    check(&format!("{PACKAGE}{test}"), &["src/pkg/extra.py:LIMIT"]);
}

#[test]
fn names_that_only_look_like_uses_give_nothing() {
    for body in [
        "def test(read):\n    assert read == ¦1",
        "def test():\n    read = 1\n    assert read == ¦1",
        "def test():\n    for a, read in b:\n        assert read == ¦1",
        "def test():\n    assert f(read=1).read('read') == ¦1  # read",
        "from json import read\ndef test():\n    assert read() == ¦1",
        "def read(): pass\ndef test():\n    assert read() == ¦1",
    ] {
        check(&format!("{PACKAGE}== test_a.py\nfrom pkg import read\n{body}"), &[""]);
    }
}

#[test]
fn a_module_of_the_package_does_not_hide_the_standard_library() {
    check(
        "\
== app/__init__.py
== app/json.py
def dumps(): pass
== app/util.py
def tidy(): pass
== app/core.py
import json
from .util import tidy
def save(): return json.dumps(tidy())
== test_a.py
from app.core import save
assert save() == ¦1",
        &["app/core.py:save app/util.py:tidy"],
    );
}
