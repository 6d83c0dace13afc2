//! What a target is to its assertion.

use crate::literal::is_literal;
use crate::tokens::{Token, tokens};
use crate::unfinished::Unfinished;

/// The methods of mocks take the arguments that a call is expected to have had.
const MOCK_METHODS: [&str; 4] = ["assert_called", "assert_awaited", "assert_any_", "assert_has_"];

/// What a target is to its assertion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Role {
    /// The value that the code under test should give.
    Expected,
    /// The exception or warning that it should raise.
    Exception,
    /// What a value is looked for in, as in `assert "a" in names`.
    Container,
    /// A whole condition, as in `self.assertTrue(path.exists())`.
    Condition,
    /// The value under test, because the operands are swapped, as in `assertEqual(3, f(x))`.
    Actual,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] =
        &[Self::Expected, Self::Exception, Self::Container, Self::Condition, Self::Actual];

    /// Its name in the `target_role` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Expected => "expected",
            Self::Exception => "exception",
            Self::Container => "container",
            Self::Condition => "condition",
            Self::Actual => "actual",
        }
    }

    /// The role that has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.name() == name)
    }

    /// The role of a row's target. Only the prefix's last assertion is read.
    pub fn of(assertion_type: &str, prefix: &str, target: &str) -> Self {
        let name = assertion_type.strip_prefix("self.").unwrap_or(assertion_type);
        let role = match name {
            "pytest.raises" | "pytest.warns" => Some(Self::Exception),
            _ if starts_with_any(name, &["assertRaises", "assertWarns"]) => Some(Self::Exception),
            "assertIn" | "assertNotIn" => Some(Self::Container),
            "assertTrue" | "assertFalse" | "assertIsNone" | "assertIsNotNone" => {
                Some(Self::Condition)
            }
            "pytest.approx" => Some(Self::Expected),
            "assert" => Unfinished::at_end_of(prefix, |word| word == name)
                .map(|statement| in_statement(&statement.tokens, target)),
            "assert_*" => Unfinished::at_end_of(prefix, |word| word.starts_with("assert_"))
                .map(|call| in_call(&call, target)),
            _ => Unfinished::at_end_of(prefix, |word| word == name)
                .map(|call| in_call(&call, target)),
        };
        role.unwrap_or_else(|| match prefix.trim_end() {
            code if code.ends_with(" in") => Self::Container,
            code if code.ends_with('(') => Self::Condition,
            _ => Self::Expected,
        })
    }
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

fn in_statement(before: &[Token], target: &str) -> Role {
    let left = match before {
        [.., Token::Text("in")] => return Role::Container,
        [left @ .., Token::Text("is"), Token::Text("not")] => left,
        [left @ .., operator] if operator.is_comparison() => left,
        _ => return Role::Condition,
    };
    // In `a < b == c`, the target is compared with `b`.
    let chained = outside_brackets(left).filter(|&at| left[at].is_comparison()).last();
    compared_with(&left[chained.map_or(0, |at| at + 1)..], target)
}

fn in_call(call: &Unfinished, target: &str) -> Role {
    let before = call.tokens.as_slice();
    if starts_with_any(call.name, &MOCK_METHODS) {
        return Role::Expected;
    }
    let mut commas = outside_brackets(before).filter(|&at| before[at] == Token::Text(","));
    let Some(first_comma) = commas.next() else {
        let raises = starts_with_any(call.name, &["assert_raises", "assert_warns"]);
        return if raises { Role::Exception } else { Role::Condition };
    };
    // A target that is given by keyword is the second operand, whatever stands between.
    if commas.next().is_none() || before.ends_with(&[Token::Text("=")]) {
        compared_with(&before[..first_comma], target.strip_suffix(')').unwrap_or(target))
    } else {
        Role::Expected
    }
}

/// The role of the second of two things that are compared.
fn compared_with(first: &[Token], target: &str) -> Role {
    let is_swapped = is_literal(first.iter().copied()) && !is_literal(tokens(target));
    if is_swapped { Role::Actual } else { Role::Expected }
}

/// The positions of the tokens that no bracket encloses.
fn outside_brackets(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (0..tokens.len()).filter(move |&at| {
        depth += tokens[at].nesting();
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The assertion type, the code with `|` before its target, and the role.
    const CASES: &[(&str, &str, &str)] = &[
        ("assert", "assert f(x) == |3", "expected"),
        ("assert", "assert 3 == |4", "expected"),
        ("assert", "assert 3 == |f(x)", "actual"),
        ("assert", "assert None is not |x", "actual"),
        ("assert", "assert f(a < b) < 3 <= |x", "actual"),
        ("assert", "assert 1 < x <= |y", "expected"),
        ("assert", "assert 1 << 2 == |y", "expected"),
        ("assert", "assert (  # assert it's in\n    [1,\n 2]\n    == |x", "actual"),
        ("assert", "assert '''\nassert a\n''' \\\n  == |x", "actual"),
        ("assert", "assert 'assert' not in |x", "container"),
        ("assert", "assert 1L <> |x", "actual"),
        ("assert", "assert |x in y or z", "condition"),
        ("assert", "if a == b: assert (\n|x", "condition"),
        ("self.assertEqual", "self.assertEqual(f(1, 2), |3)", "expected"),
        ("self.assertEqual", "self.assertEqual(\n  'assertEqual(',  # a, b\n  |f(x))", "actual"),
        ("self.assertEqual", "self.assertEqual(3, msg='a', second=|x)", "actual"),
        ("self.assertEqual", "self.assertEqual(3, |(1, 2))", "expected"),
        ("self.assertLogs", "with self.assertLogs(|'name')", "condition"),
        ("self.assertIsNone", "self.assertIsNone(|x)", "condition"),
        ("self.assertNotIn", "self.assertNotIn(1, |x)", "container"),
        ("self.assertRaisesRegex", "self.assertRaisesRegex(|E, 'a')", "exception"),
        ("pytest.warns", "with pytest.warns(|W)", "exception"),
        ("pytest.approx", "assert x == pytest.approx(|y)", "expected"),
        ("assert_*", "assert_raises(|E)", "exception"),
        ("assert_*", "assert_raises(E, |f)", "expected"),
        ("assert_*", "assert_valid(|frame)", "condition"),
        ("assert_*", "mock.assert_called_with(|x)", "expected"),
        ("assert_*", "mock.assert_any_call(1, |x)", "expected"),
        ("assert_*", "assert_same([m.assert_called_with(1)] and 1, |x)", "expected"),
        ("assert_*", "m.assert_called_with(1).assert_same([1], |x)", "actual"),
        ("assert_*", "assert_same(1, 2, |x)", "expected"),
        ("self.assertLogs", "(self.assertLogs)(|x)", "condition"),
    ];

    #[test]
    fn each_form_has_its_role_whatever_stands_above() {
        for above in ["", "assert 1 in x\nself.assertEqual(1, x)\n'''\nassert_a(\n'''\n# it's\n"] {
            for (assertion_type, code, wanted) in CASES {
                let (prefix, target) = code.split_once('|').unwrap();
                let role = Role::of(assertion_type, &[above, prefix].concat(), target);
                assert_eq!(Some(role), Role::from_name(wanted), "{code}");
            }
        }
    }

    #[test]
    fn any_text_before_a_whole_assertion_leaves_its_role_alone() {
        let pieces = ["assert", "assert_a(", " ", "'", "'''", "\\", "(", ")", "é", "#", "1e", "\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let noise: String =
                (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (assertion_type, code, wanted) = CASES[random.usize(..CASES.len())];
            // Broken code has no right role, but must not cause a panic.
            Role::of(assertion_type, &noise, &noise);
            let (prefix, target) = code.split_once('|').unwrap();
            let role = Role::of(assertion_type, &format!("{noise}\n{prefix}"), target);
            assert_eq!(role.name(), wanted, "{noise}\n{code}");
        }
    }
}
