//! The definitions that a test uses.

use std::collections::BTreeMap;

use repoquarry_language::{Entry, Files, Language, ReadError, TestFile};

use crate::language;

struct Memory(BTreeMap<String, String>);

impl Files for Memory {
    type Error = ReadError;

    fn entry(&mut self, path: &str) -> Result<Option<Entry>, ReadError> {
        Ok(Files::entry(&mut self.0, path)?)
    }

    fn subfolders(&mut self, folder: &str) -> Result<Vec<String>, ReadError> {
        Ok(self.0.subfolders(folder)?)
    }

    fn files(&mut self, folder: &str) -> Result<Vec<String>, ReadError> {
        Ok(self.0.files(folder)?)
    }

    fn read(&mut self, path: &str) -> Result<Option<Vec<u8>>, ReadError> {
        Ok(self.0.read(path)?)
    }
}

/// The context of the row at `⟦`, as `file:name`.
pub(crate) fn names(
    language: &dyn Language,
    files: &[(&str, &str)],
    path: &str,
    test: &str,
) -> String {
    let mut files =
        Memory(files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect());
    let test =
        TestFile {
            path, text: &test.replace('⟦', ""), prefix_lens: vec![test.find('⟦').unwrap()]
        };
    let context =
        &language.resolver().unwrap().resolve(&mut files, vec![test]).unwrap().files[0][0];
    Vec::from_iter(
        context.iter().map(|it| format!("{}:{}", it.path.rsplit('/').next().unwrap(), it.name)),
    )
    .join(" ")
}

#[test]
fn javascript_follows_imports_and_re_exports() {
    let files = [
        ("package.json", r#"{"name": "shop", "main": "dist/index.js"}"#),
        ("src/index.ts", "export * from './cart.js';\nexport { price as cost } from './price';"),
        (
            "src/cart.ts",
            "export class Cart {\n  add(a) { return this; }\n  total() { return 1; }\n}",
        ),
        ("src/price.js", "function price() {}\nfunction unused() {}\nmodule.exports = { price };"),
    ];
    let test = "import { Cart, cost } from 'shop';\nlet cart;\nbeforeEach(() => { cart = new Cart(); });\n\
                it('a', () => {\n  const total = [].total();\n  expect(cart.add(cost()).total()).toBe(⟦unused());\n});";
    assert_eq!(
        names(language("typescript"), &files, "test/a.test.ts", test),
        "price.js:price cart.ts:Cart.total cart.ts:Cart.add cart.ts:Cart"
    );
}

#[test]
fn java_tells_overloads_apart_or_shows_none() {
    let files = [
        (
            "src/main/java/shop/Cart.java",
            "package shop;\nclass Cart extends Base { void add(int a) {} void add(String a) {} static Cart of(int a) {} static Cart of() {} }",
        ),
        ("src/main/java/shop/Base.java", "package shop;\nclass Base { int total() { return 1; } }"),
    ];
    let test = "package shop;\nclass CartTest { void a() { var cart = Cart.of(); cart.add(1); assertThat(cart.total()).isEqualTo(⟦1); } }";
    assert_eq!(
        names(language("java"), &files, "src/test/java/shop/CartTest.java", test),
        "Base.java:Base.total Cart.java:Cart Cart.java:Cart.of"
    );
}

#[test]
fn go_follows_packages_and_results() {
    let files = [
        ("go.mod", "module example.org/shop/v2\n"),
        (
            "cart/new.go",
            "package cart\nfunc New() (*Cart, error) {}\ntype Cart struct {}\nfunc Tax() {}",
        ),
        ("cart/total.go", "package cart\nfunc (c *Cart) Total() int {}\nfunc Tax() {}"),
    ];
    let test = "package cart_test\nimport \"example.org/shop/v2/cart\"\nfunc TestA(t *testing.T) {\n\tc, err := cart.New()\n\tcart.Tax()\n\tif c.Total() != ⟦1 {}\n}";
    assert_eq!(
        names(language("go"), &files, "cart/a_test.go", test),
        "total.go:Cart.Total new.go:Cart new.go:New"
    );
}

#[test]
fn rust_shows_neither_tests_nor_what_follows_the_target() {
    let files = [
        ("Cargo.toml", "[package]\nname = \"my-shop\""),
        (
            "src/lib.rs",
            "mod cart;\npub use cart::{Cart, self as carts};\n#[cfg(test)]\npub fn helper() {}",
        ),
        (
            "src/cart.rs",
            "pub struct Cart;\nimpl Cart { pub fn new() -> Option<Self> {} pub fn total(&self) {} }",
        ),
    ];
    let test = "use my_shop::*;\n#[test]\nfn a() { helper(); let cart = Cart::new().unwrap(); assert_eq!(cart.total(), ⟦1); }";
    assert_eq!(
        names(language("rust"), &files, "tests/a.rs", test),
        "cart.rs:Cart.total cart.rs:Cart cart.rs:Cart.new"
    );
    let inline = "fn above() {}\n#[cfg(test)]\nmod tests { use super::*; fn own() {} fn a() { assert_eq!(above(own(), below()), ⟦1); } }\nfn below() {}";
    assert_eq!(names(language("rust"), &files, "src/other.rs", inline), "other.rs:above");
}
