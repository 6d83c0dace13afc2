//! A row of any dataset, and the labels that follow from it.

use repoquarry_language::{Answer, Place};
use repoquarry_languages::AnyLanguage;
use repoquarry_smartcap::{Caps, Difficulty};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Role, RowId, is_copyable};

/// The columns of a row that its id and labels are worked out from.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Assertion<'a> {
    /// The repository's name.
    pub repo_id: &'a str,
    /// The commit's id.
    pub commit_sha: &'a str,
    /// The file's path in the repository.
    pub test_file: &'a str,
    /// `lineno` and `col_offset`, if the table has them.
    pub position: Option<(i64, i64)>,
    /// `assert`, or the name of the call.
    pub assertion_type: &'a str,
    /// The outermost enclosing function.
    pub test_function: &'a str,
    /// The text before the target.
    pub prefix: &'a str,
    /// The text to complete.
    pub target: &'a str,
    /// The row's `suffix`, if its table has that column.
    pub suffix: Option<Option<&'a str>>,
    /// The place that a prediction fills, if the table has it.
    pub place: Option<Place>,
    /// The language of the file.
    pub language: AnyLanguage,
}

/// The labels that decide whether a row is hard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labels {
    /// What the target is to its assertion.
    pub target_role: Role,
    /// Whether the target is too short to learn from, by the smart cap's rule.
    pub trivial: bool,
    /// Whether the completed line stands earlier in the prefix.
    pub copyable: bool,
    /// Whether it is hard by all that the row alone shows.
    may_be_hard: bool,
}

impl Assertion<'_> {
    /// The row's id. Users store ids with their predictions, so this rule must never change.
    pub fn id(&self) -> RowId {
        let Self { repo_id, commit_sha, test_file, assertion_type, prefix, target, .. } = *self;
        let digest = |line: &str, column: &str, prefix: &str| {
            RowId::of(&[
                repo_id,
                commit_sha,
                test_file,
                line,
                column,
                assertion_type,
                prefix,
                target,
            ])
        };
        match self.position {
            // Chained calls start at one position. The prefix's length tells them apart, and costs
            // much less than its text would.
            Some((line, column)) => {
                digest(&line.to_string(), &column.to_string(), &prefix.len().to_string())
            }
            None => digest("", "", prefix),
        }
    }

    /// Works out the row's labels. This searches the whole prefix, so for many rows of one file
    /// [`copyable_in_file`](crate::copyable_in_file) is faster.
    pub fn labels(&self, caps: &Caps) -> Labels {
        self.complete_labels(caps, None, None, None)
    }

    /// Keeps the labels that a table has for this row, and works out those that it lacks.
    pub fn complete_labels(
        &self,
        caps: &Caps,
        target_role: Option<Role>,
        trivial: Option<bool>,
        copyable: Option<bool>,
    ) -> Labels {
        let Self { assertion_type, prefix, target, .. } = *self;
        let target_role = target_role
            .unwrap_or_else(|| self.language.recover(assertion_type, prefix, target).role);
        let trivial = trivial.unwrap_or_else(|| caps.is_trivial(target));
        let copyable = copyable.unwrap_or_else(|| is_copyable(prefix, target));
        let may_be_hard =
            !trivial && !copyable && self.asks_fairly(target_role) && !self.is_as_above();
        Labels { target_role, trivial, copyable, may_be_hard }
    }

    /// Whether the row shows what is checked, and asks for an exception or a value that takes thought.
    fn asks_fairly(&self, role: Role) -> bool {
        use Difficulty::{BoolLiteral, NoneLiteral, Variable};
        match (role, self.suffix) {
            // In a table without suffixes, an exception is taken to come before the code that raises it.
            (Role::Exception, Some(None)) => true,
            (Role::Expected, None | Some(None)) => {
                let difficulty = self.language.difficulty(self.assertion_type, self.target);
                !matches!(difficulty, BoolLiteral | NoneLiteral | Variable)
            }
            _ => false,
        }
    }

    /// Whether the target of the nearest assertion above is a right answer.
    fn is_as_above(&self) -> bool {
        let Self { language, assertion_type, prefix, target, .. } = *self;
        language.target_above(assertion_type, prefix).is_some_and(|above| {
            let place = self
                .place
                .unwrap_or_else(|| language.recover(assertion_type, prefix, target).place);
            above == target
                || language.matches(Answer { place, text: &above }, Answer { place, text: target })
        })
    }

    /// A hash of the function's name and the assertion's claim, however that is spelt or laid out.
    /// One row *repeats* another when their keys are equal.
    pub fn repeat_key(&self) -> u64 {
        let suffix = self.suffix.flatten().unwrap_or_default();
        let claim =
            self.language.stored_claim(self.assertion_type, self.prefix, self.target, suffix);
        xxh3_64_with_seed(self.test_function.as_bytes(), claim)
    }

    /// A hash of the assertion's type and its target, whatever the target's layout and quotes.
    pub fn target_key(&self) -> u64 {
        xxh3_64_with_seed(self.assertion_type.as_bytes(), self.language.target_digest(self.target))
    }
}

impl Labels {
    /// Whether a model that is shown only the prefix sees what is checked, and can neither guess the
    /// expected value, nor copy it, nor recall it. Training gives a row away if the row repeats a
    /// training row, or if its target is the commonest of its type there.
    pub fn is_hard(self, training_gives_it_away: bool) -> bool {
        self.may_be_hard && !training_gives_it_away
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row() -> Assertion<'static> {
        Assertion {
            repo_id: "o/n",
            commit_sha: "abc",
            test_file: "tests/test_a.py",
            position: Some((2, 4)),
            assertion_type: "assert",
            test_function: "t",
            prefix: "def t():\n    assert é == ",
            target: "3",
            suffix: Some(None),
            ..Default::default()
        }
    }

    #[test]
    fn the_id_is_the_one_that_pythons_hashlib_gives() {
        assert_eq!(row().id().as_str(), "5dc09aa9e3606863338e");
    }

    #[test]
    fn rows_that_differ_have_different_ids() {
        let unplaced = Assertion { position: None, ..row() };
        let rows = [
            row(),
            unplaced,
            Assertion { prefix: "def u():\n    assert é == ", ..unplaced },
            Assertion { repo_id: "o/na", commit_sha: "bc", ..row() },
            Assertion { position: Some((24, 0)), ..row() },
            Assertion { prefix: "def t():\n    assert é == 1 == ", ..row() },
        ];
        let ids = std::collections::BTreeSet::from_iter(rows.map(|row| row.id()));
        assert_eq!(ids.len(), rows.len());
    }

    #[test]
    fn each_weakness_keeps_a_row_from_being_hard() {
        let is_hard = |prefix, target, repeats| {
            Assertion { prefix, target, ..row() }.labels(&Caps::default()).is_hard(repeats)
        };
        assert!(is_hard("assert f() == ", "[1, 2]", false));
        assert!(!is_hard("assert f() == ", "[1, 2]", true));
        assert!(!is_hard("assert f() == ", "[1]", false));
        assert!(!is_hard("assert f() in ", "[1, 2]", false));
        assert!(!is_hard("assert f() == [1, 2]\nassert 1\nassert f() == ", "[1, 2]", false));
        assert!(!is_hard("assert g() == [1,2]\nassert f() == ", "[1, 2]", false));
        for target in ["True", "False", "None", "result"] {
            assert!(!is_hard("assert f() is ", target, false), "{target}");
        }
    }

    #[test]
    fn an_exception_is_hard_only_if_no_code_is_hidden_after_it() {
        let (assertion_type, prefix, target) = ("pytest.raises", "pytest.raises(", "KeyError)");
        let is_hard = [Some(None), Some(Some("): f()")), None].map(|suffix| {
            Assertion { assertion_type, prefix, target, suffix, ..row() }
                .labels(&Caps::default())
                .is_hard(false)
        });
        assert_eq!(is_hard, [true, false, false]);
    }

    #[test]
    fn a_repeat_has_the_same_function_name_and_claim() {
        let key = |test_function, assertion_type, prefix, target| {
            Assertion { test_function, assertion_type, prefix, target, ..row() }.repeat_key()
        };
        let first = key("t", "assert", "assert f(1) == ", "'a'");
        assert_eq!(key("t", "self.assertEqual", "self.assertEqual(\n  f(1),\n  ", "\"a\")"), first);
        assert_ne!(key("u", "assert", "assert f(1) == ", "'a'"), first);
        assert_ne!(
            key("t", "assert", "assert f(\n2\n) == ", "'a'"),
            key("t", "assert", "assert f(\n1\n) == ", "'a'")
        );
    }
}
