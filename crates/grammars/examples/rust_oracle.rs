//! Prints the target of each assertion in some files as PATH:START:END, with syn. The places count bytes.

use proc_macro2::Span;
use syn::parse::ParseStream;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Macro, Pat, Token};

struct Oracle<'a> {
    path: &'a str,
    is_in_test: bool,
}

fn is_literal(expression: &Expr) -> bool {
    match expression {
        Expr::Lit(_) => true,
        Expr::Path(it) => it.path.is_ident("None"),
        Expr::Unary(it) => is_literal(&it.expr),
        Expr::Reference(it) => is_literal(&it.expr),
        Expr::Array(it) => it.elems.iter().all(is_literal),
        Expr::Tuple(it) => it.elems.iter().all(is_literal),
        Expr::Macro(it) if it.mac.path.is_ident("vec") => {
            syn::parse_str(&format!("[{}]", it.mac.tokens)).is_ok_and(|it| is_literal(&it))
        }
        _ => false,
    }
}

fn target(name: &str, input: ParseStream<'_>) -> syn::Result<Span> {
    let first: Expr = input.parse()?;
    let span = match (name, input.parse::<Option<Token![,]>>()?) {
        ("assert", _) => first.span(),
        ("assert_matches", _) => Pat::parse_multi(input)?.span(),
        _ => input.parse().map(|second: Expr| {
            if is_literal(&first) && !is_literal(&second) { first.span() } else { second.span() }
        })?,
    };
    input.parse::<proc_macro2::TokenStream>().map(|_| span)
}

impl Oracle<'_> {
    fn within(&mut self, attributes: &[Attribute], visit: impl FnOnce(&mut Self)) {
        let marks_test = |it: &Attribute| match it.meta.require_list() {
            Ok(list) if it.path().is_ident("cfg") => {
                ["test", "all (test"].iter().any(|start| list.tokens.to_string().starts_with(start))
            }
            _ => it.path().segments.last().is_some_and(|it| it.ident == "test"),
        };
        let was_in_test = self.is_in_test;
        self.is_in_test |= attributes.iter().any(marks_test);
        visit(self);
        self.is_in_test = was_in_test;
    }
}

impl Visit<'_> for Oracle<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        self.within(&item.attrs, |it| visit::visit_item_mod(it, item));
    }

    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.within(&item.attrs, |it| visit::visit_item_fn(it, item));
    }

    fn visit_macro(&mut self, call: &Macro) {
        let name = call.path.segments.last().map(|it| it.ident.to_string()).unwrap_or_default();
        if self.is_in_test
            && matches!(&*name, "assert" | "assert_eq" | "assert_ne" | "assert_matches")
            && let Ok(span) = call.parse_body_with(|input: ParseStream<'_>| target(&name, input))
        {
            println!("{}:{}:{}", self.path, span.byte_range().start, span.byte_range().end);
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in &Vec::from_iter(std::env::args().skip(1)) {
        let is_in_test = path.contains("tests/") || path.ends_with("tests.rs");
        Oracle { path, is_in_test }.visit_file(&syn::parse_file(&std::fs::read_to_string(path)?)?);
    }
    Ok(())
}
