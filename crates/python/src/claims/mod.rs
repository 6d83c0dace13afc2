//! What an assertion claims, however it is spelt. It works on tokens, so that it can also read the
//! unfinished assertion of a stored row.

mod check;
mod names;
mod operand;

use std::cell::LazyCell;

use memchr::{memchr_iter, memrchr};
use repoquarry_language::{Assertion, Claim};
use xxhash_rust::xxh3::xxh3_64;

use self::check::Check;
use self::names::Modules;
pub use self::names::{variables, variables_among};
use self::operand::{IsModule, Operand, mix};
use crate::lexemes::{Lexeme, Lexer};
use crate::unfinished::start_of_assertion;

/// Calls that are chained on one line hold each other, so only this much of each is read.
const MAX_BYTES: usize = 1 << 16;

/// The claim of each assertion, which comes with the text of its file. A name counts as a module
/// if any of `files` imports it.
pub fn claims<'a>(files: &[&'a str], assertions: &[(&'a str, &Assertion)]) -> Vec<Claim<'a>> {
    let modules = LazyCell::new(|| Modules::imported_by(files));
    let of = |&(source, assertion): &(&'a str, &Assertion)| {
        let span = assertion.span();
        if span.len() > MAX_BYTES {
            let digest = assertion.form.shape as u64;
            return Claim { digest, pattern: digest, names: Vec::new() };
        }
        let end = assertion.cut_suffix(source).map_or(span.end, |it| it.end.max(span.end));
        let after = code(&source[span.end..end]);
        let block =
            after.iter().position(|it| it.text == ":").map_or(&[][..], |at| &after[at + 1..]);
        claim(Check::of(&code(&source[span]), block), &|name, follows| modules.has(name, follows))
    };
    assertions.iter().map(of).collect()
}

/// The digest of the claim of the assertion that `prefix` ends in.
pub fn stored_claim(assertion_type: &str, prefix: &str, target: &str, suffix: &str) -> u64 {
    let last_line = || memrchr(b'\n', prefix.as_bytes()).map_or(0, |at| at + 1);
    let before = &prefix[start_of_assertion(assertion_type, prefix).unwrap_or_else(last_line)..];
    // A prefix can be long, and its imports stand above its definitions.
    let top = LazyCell::new(|| {
        let mut starts = memchr_iter(b'\n', prefix.as_bytes()).map(|at| at + 1);
        let end =
            starts.find(|&at| ["def ", "class "].iter().any(|it| prefix[at..].starts_with(it)));
        &prefix[..end.unwrap_or(prefix.len())]
    });
    let modules = LazyCell::new(|| Modules::imported_by(&[*top]));
    let is_module = |name: &str, follows| top.contains(name) && modules.has(name, follows);
    // A call's further arguments are in the suffix.
    let text = match target.strip_suffix(')').filter(|_| !suffix.is_empty()) {
        Some(arguments) => [before, arguments, suffix].concat(),
        None => [before, target].concat(),
    };
    claim(Check::of(&code(&text), &[]), &is_module).digest
}

/// A digest of a target that does not depend on its layout or its quotes.
pub fn target_digest(target: &str) -> u64 {
    let mut tokens = code(target);
    tokens.retain(|token| !matches!(token.text, "(" | ")" | ","));
    Operand::of(&tokens, &|_, _| false).digest
}

fn code(text: &str) -> Vec<Lexeme<'_>> {
    let mut tokens = Vec::with_capacity(32);
    tokens.extend(Lexer::new(text).filter(Lexeme::is_code));
    tokens
}

fn claim<'a>(check: Check<'a>, modules: IsModule<'_>) -> Claim<'a> {
    let mut operands = Vec::from_iter(check.operands.iter().map(|it| Operand::of(it, modules)));
    if check.is_symmetric() {
        operands.sort_by_key(|it| (it.pattern, it.digest));
    }
    let kind = xxh3_64(check.kind.as_bytes()) ^ u64::from(check.is_negated);
    let mut claim = Claim { digest: kind, pattern: kind, names: Vec::new() };
    let block = check.block.map(|it| Operand { digest: 0, ..Operand::of(&it, modules) });
    for operand in operands.into_iter().chain(block) {
        // A block is no operand. It only lets `assertRaises(E, f)` be recognised as a `with`.
        if operand.digest != 0 {
            claim.digest = mix(claim.digest, &operand.digest.to_le_bytes());
        }
        claim.pattern = mix(claim.pattern, &operand.pattern.to_le_bytes());
        claim.names.extend(operand.names);
    }
    claim
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Scanner;

    /// The digest of the first assertion, which mining and a stored row must agree on.
    fn digest(statement: &str) -> u64 {
        let source = "# A licence.\n".repeat(statement.len() * 10)
            + &format!("import shop.prices\nfrom a import b as np\ndef t():\n    {statement}\n");
        let assertion = &Scanner::default().scan(&source).assertions[0];
        let mined = claims(&[&source], &[(&source, assertion)])[0].digest;
        let suffix = assertion.cut_suffix(&source).map_or("", |range| &source[range]);
        let prefix = &source[..assertion.target_start];
        assert_eq!(
            stored_claim(&assertion.form.kind, prefix, assertion.target(), suffix),
            mined,
            "{statement}"
        );
        mined
    }

    #[test]
    fn each_group_makes_one_claim_of_its_own() {
        let groups: [&[&str]; 19] = [
            &[
                "assert price(2) == 12.5",
                "assert (\n (12.50) == shop.prices.price(2,)  # why\n), 'no'",
                "self.assertEqual(12.5, self.price(2), 'no')",
                "self.assertEqual(price(2), second=12.5)",
                "self.assertAlmostEqual(price(2), 12.5, 3)",
                "np.testing.assert_allclose(price(2), 12.5, atol=0.1)",
                "assert price(2) == pytest.approx(12.5, abs=0.1)",
                "self.assertTrue(price(2) == 12.5)",
                "assert np.isclose(price(2), 12.5, rtol=0.1)",
            ],
            &[
                "assert price(2) != 12.5",
                "self.assertFalse(price(2) == 12.5)",
                "assert_not_equal(12.5, price(2))",
            ],
            &["assert price(2) == 12.6"],
            &["assert cart.price(2) == 12.5"],
            &["assert a < b", "self.assertGreater(b, a)"],
            &["assert b < a"],
            &["assert a is not None", "self.assertIsNotNone(a)", "assert not a is None"],
            &["assert 'x' 'y' in a", "self.assertIn(u\"xy\", a)"],
            &["assert b'xy' in a"],
            &["assert a in 'xy'"],
            &["assert isinstance(a, B)", "self.assertIsInstance(a, B)"],
            &["assert len(a) == 2", "self.assertLen(a, 2)"],
            &["assert a == (1,)", "assert a == (pytest.approx(1, rel=f(2, 3)),)"],
            &["assert a == (1)"],
            &[
                "with pytest.raises(E, match='x'):\n        f()",
                "with self.assertRaisesRegexp(E, 'x'): g()",
            ],
            &["self.assertRaises(E, f, 1)", "pytest.raises(E, lambda: f(1))"],
            &["self.assertRaises(E, f, 2)"],
            &["m.send.assert_called_with(1)", "self.m.send.assert_called_with((1))"],
            &["m.close.assert_called_with(1)"],
        ];
        let mut seen = std::collections::BTreeSet::new();
        for group in groups {
            assert!(seen.insert(digest(group[0])), "{}", group[0]);
            group.iter().for_each(|it| assert_eq!(digest(it), digest(group[0]), "{it}"));
        }
    }

    #[test]
    fn any_stored_text_has_a_claim_that_spaces_do_not_change() {
        let pieces = [
            "assert ",
            "self.assertRaises(",
            "assertEqual(",
            "(",
            ")",
            "[",
            ",",
            "==",
            "not ",
            "a ",
            ". ",
            "= ",
            "'x' ",
            "lambda ",
            ": ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut text =
                || String::from_iter((0..random.usize(..7)).filter_map(|_| random.choice(pieces)));
            let (prefix, target) = (text(), text());
            for kind in ["assert", "self.assertRaises", "assert_*"] {
                let spaced = target.replace(',', " , ");
                assert_eq!(
                    stored_claim(kind, &prefix, &target, ""),
                    stored_claim(kind, &prefix, &spaced, "")
                );
            }
        }
    }

    #[test]
    fn variables_are_the_names_that_code_binds() {
        let code = "def t(a, *b, c: D = E):\n  f, (g, h.i) = j[k] = l(m=n)\n  for o, p in q:\n    with r as s: u = (v := w)\n";
        assert_eq!(variables(code).concat(), "abcfgiopusv");
        assert_eq!(variables_among(code, &["h", "l", "g", "s"]).concat(), "fgiusv");
    }
}
