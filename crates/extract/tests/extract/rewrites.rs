//! Under `strict`, an assertion that only says again what its commit removes gives no row.

use repoquarry_extract::RuleSet;

use crate::fixture::{Fixture, mine, put, remove, settings, targets};

/// A file with these lines at its top, and a test with these statements. `;` parts them.
fn file(top: &str, name: &str, body: &str) -> String {
    format!("{top}\ndef {name}(self):\n    {}\n", body.replace("; ", "\n    "))
}

/// The targets of a second commit, which moves the test to another file, and its rewrites.
fn later(before: &str, after: &str) -> (String, u64) {
    let history =
        [vec![put("tests/a.py", before)], vec![remove("tests/a.py"), put("test/b.py", after)]];
    let (kept, end) = mine(&Fixture::with(&history).path, &settings(RuleSet::Strict)).unwrap();
    let later = kept.get(1).map(targets).unwrap_or_default();
    (
        Vec::from_iter(later.split(' ').filter_map(|it| it.rsplit('>').next())).join(" "),
        end.rewrites(),
    )
}

#[test]
fn within_one_test() {
    let cases = [
        ("self.assertEqual(f(), 1)", "assert f() == 1; assert g() == 2", "2", 1),
        ("self.assertEqual(1, f())", "self.assertEqual(f(), 1, 'why')", "", 1),
        ("self.assertAlmostEqual(f(), 1.5)", "assert f() == pytest.approx(1.5)", "", 2),
        ("self.assertRaises(E, f, 1)", "with pytest.raises(E):;     f(1)", "", 1),
        ("p = f(); assert p.x == 1", "cost = f(); assert 1 == cost.x", "", 1),
        // Each removed assertion accounts for one at most.
        ("self.assertEqual(f(), 1)", "assert f() == 1; g(); assert f() == 1", "1", 1),
        ("self.assertEqual(f(), 1)", "self.assertEqual(f(), 1); assert f() == 1", "1", 0),
        // Another value, another variable and another class are other claims.
        ("assert f() == Level.LOW", "assert f() == Level.HIGH", "Level.HIGH", 0),
        ("a = b = 1; assert f() == a", "a = b = 1; assert f() == b", "b", 0),
        ("assert f() == Cat", "assert f() == Dog", "Dog", 0),
        ("a = b = 1; assert f(a, b) == 1", "a = b = 1; assert f(b, a) == 1", "1", 0),
    ];
    for (before, after, targets, rewrites) in cases {
        let found = later(&file("", "test_a", before), &file("", "test_a", after));
        assert_eq!(found, (targets.to_owned(), rewrites), "{after}");
    }
}

#[test]
fn across_tests_and_imports() {
    let before = file("import shop.prices", "test_a", "assert shop.prices.f() == shop.Money(1)");
    let after = file("from shop import f, Money", "test_b", "assert f() == Money(1)");
    assert_eq!(later(&before, &after), (String::new(), 1));
}

#[test]
fn a_test_that_was_only_renamed_accounts_for_its_own_assertions() {
    let test = |name, setup| file("", name, &format!("{setup}; assert status == 200"));
    let after = test("test_new", "post()") + &test("test_renamed", "get()");
    assert_eq!(later(&test("test_a", "get()"), &after), ("200".to_owned(), 0));
}
