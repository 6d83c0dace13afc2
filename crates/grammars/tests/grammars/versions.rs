//! What stays the same from one version of a file to another.

use crate::language;

fn wrapped(name: &str, statement: &str) -> String {
    match name {
        "java" => format!("class A {{ void a() {{ {statement}; }} }}"),
        "go" => format!("func TestA(t *testing.T) {{\n{statement}\n}}"),
        "rust" => format!("fn a() {{ {statement}; }}"),
        _ => statement.to_owned(),
    }
}

#[test]
fn frameworks_make_the_same_claims() {
    for (name, same, other) in [
        (
            "javascript",
            &[
                "expect(f(1)).toBe('a')",
                "assert.strictEqual(f(1), \"a\", 'why')",
                "f(1).should.equal('a')",
                "t.is('a', f(1))",
            ][..],
            "expect(f(1)).not.toBe('a')",
        ),
        (
            "javascript",
            &["expect(a).toHaveLength(2)", "assert.equal(a.length, 2)"],
            "assert.equal(a, 2)",
        ),
        (
            "javascript",
            &["expect(a).toBeUndefined()", "assert.equal(a, undefined)"],
            "assert.equal(a, 0)",
        ),
        (
            "java",
            &[
                "assertEquals(\"why\", 3, f())",
                "assertThat(f()).isEqualTo(3)",
                "assertThat(f(), is(3))",
                "assertTrue(f() == 3)",
            ],
            "assertEquals(4, f())",
        ),
        (
            "java",
            &[
                "assertFalse(a.contains(b))",
                "assertThat(a).doesNotContain(b)",
                "assertThat(a.contains(b)).isFalse()",
            ],
            "assertThat(b).doesNotContain(a)",
        ),
        (
            "go",
            &["if got := f(); got != 3 {\nt.Fail()\n}", "require.Equalf(t, 3, f(), \"why\")"],
            "assert.NotEqual(t, 3, f())",
        ),
        (
            "go",
            &["if err != nil {\nt.Fatal(err)\n}", "assert.NoError(t, err)"],
            "assert.Error(t, err)",
        ),
        ("rust", &["assert!(m::f() == 3)", "assert_eq!(3, f(), \"why\")"], "assert_ne!(f(), 3)"),
    ] {
        let claim = |statement: &&str| {
            let text = wrapped(name, statement);
            language(name)
                .claims(&[], &[(&text, &language(name).scanner().scan(&text).assertions[0])])[0]
                .digest
        };
        same.iter().for_each(|it| assert_eq!(claim(it), claim(&same[0]), "{it}"));
        assert_ne!(claim(&other), claim(&same[0]), "{other}");
    }
}

#[test]
fn an_import_decides_the_order_of_operands() {
    for (name, import, statement) in [
        ("java", "import static org.testng.Assert.assertEquals;\n", "assertEquals(a, b)"),
        ("go", "import \"gotest.tools/v3/assert\"\n", "assert.Equal(t, a, b)"),
    ] {
        let target = |import: &str| {
            language(name)
                .scanner()
                .scan(&(import.to_owned() + &wrapped(name, statement)))
                .assertions[0]
                .target()
                .to_owned()
        };
        assert_eq!(["", import].map(target), ["a", "b"]);
    }
}

#[test]
fn a_bracket_too_many_or_too_few_costs_one_test() {
    for (name, [start, test, end]) in [
        (
            "javascript",
            [
                "describe('all', () => {\n",
                "  it('N', () => {\n    X\n    expect(f()).toBe(N);\n  });\n",
                "});\n",
            ],
        ),
        (
            "java",
            [
                "class A {\n",
                "  @Test\n  void tN() {\n    X\n    assertEquals(N, f());\n  }\n",
                "}\n",
            ],
        ),
        (
            "go",
            ["package a\n", "func TestN(t *testing.T) {\n\tX\n\tassert.Equal(t, N, f())\n}\n", ""],
        ),
        (
            "rust",
            [
                "mod tests {\n",
                "    #[test]\n    fn tN() {\n        X\n        assert_eq!(f(), N);\n    }\n",
                "}\n",
            ],
        ),
    ] {
        let scan = |damage: &str| {
            let tests = ["1", "2", "3"]
                .map(|it| test.replace('N', it).replace('X', if it == "2" { damage } else { "" }));
            language(name).scanner().scan(&[start, &tests.concat(), end].concat())
        };
        let whole = scan("").assertions;
        for damage in ["{", "}", "(", ")", "g(["] {
            let found = scan(damage);
            let identities = Vec::from_iter(found.assertions.iter().map(|it| it.identity));
            assert_eq!(
                (identities, found.problems.len()),
                (vec![whole[0].identity, whole[2].identity], 1),
                "{name} {damage}"
            );
        }
    }
}

#[test]
fn rusts_tests_give_rows_and_are_no_part_of_its_code() {
    let code = "pub fn half(n: u8) -> u8 {\n    assert_eq!(n % 2, 0);\n    n / 2\n}\n#[cfg(not(test))]\nuse a::b;\n";
    let tests = "\n// Halves.\n#[tokio::test]\nasync fn one() { assert_eq!(half(2), 1); }\n\n#[cfg(all(unix, test))]\nmod tests {\n    fn check() { assert!(two()); }\n}\n";
    let (rust, file) = (language("rust"), [code, tests].concat());
    let found = rust.scanner().scan_among_code(&file).assertions;
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| (it.function(), it.target()))),
        [("one", "1"), ("check", "two()")]
    );
    assert_eq!(str::from_utf8(&rust.production_part(file.as_bytes())), Ok(code));
}

#[test]
fn generated_and_minified_files_give_nothing() {
    for file in
        ["// Code generated by a tool. DO NOT EDIT.\npackage a\n".to_owned(), "a();".repeat(2000)]
    {
        assert!(
            language("go").decode(file.as_bytes()).is_err()
                && language("go").production_part(file.as_bytes()).is_empty()
        );
    }
}
