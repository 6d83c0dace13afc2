//! A row of any dataset, and the labels that follow from it.

use repoquarry_languages::AnyLanguage;
use repoquarry_smartcap::Caps;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::copyable::split_last_line;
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
        Labels {
            target_role: target_role
                .unwrap_or_else(|| self.language.recover(assertion_type, prefix, target).role),
            trivial: trivial.unwrap_or_else(|| caps.is_trivial(target)),
            copyable: copyable.unwrap_or_else(|| is_copyable(prefix, target)),
        }
    }

    /// A hash of the function's name, the prefix's last line and the target. One row *repeats*
    /// another when their keys are equal.
    pub fn repeat_key(&self) -> u64 {
        let texts = [self.test_function, split_last_line(self.prefix).1, self.target];
        texts.iter().fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash))
    }
}

impl Labels {
    /// Whether the row asks for an expected value or an exception that a model can neither guess,
    /// copy from the prefix, nor recall from training.
    pub fn is_hard(self, repeats_training_row: bool) -> bool {
        matches!(self.target_role, Role::Expected | Role::Exception)
            && !(self.trivial || self.copyable || repeats_training_row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ROW: Assertion = Assertion {
        language: AnyLanguage::ALL[0],
        repo_id: "o/n",
        commit_sha: "abc",
        test_file: "tests/test_a.py",
        position: Some((2, 4)),
        assertion_type: "assert",
        test_function: "t",
        prefix: "def t():\n    assert é == ",
        target: "3",
    };

    #[test]
    fn the_id_is_the_one_that_pythons_hashlib_gives() {
        assert_eq!(ROW.id().as_str(), "5dc09aa9e3606863338e");
    }

    #[test]
    fn rows_that_differ_have_different_ids() {
        let unplaced = Assertion { position: None, ..ROW };
        let rows = [
            ROW,
            unplaced,
            Assertion { prefix: "def u():\n    assert é == ", ..unplaced },
            Assertion { repo_id: "o/na", commit_sha: "bc", ..ROW },
            Assertion { position: Some((24, 0)), ..ROW },
            Assertion { prefix: "def t():\n    assert é == 1 == ", ..ROW },
        ];
        let ids = std::collections::BTreeSet::from_iter(rows.map(|row| row.id()));
        assert_eq!(ids.len(), rows.len());
    }

    #[test]
    fn each_weakness_keeps_a_row_from_being_hard() {
        let is_hard = |prefix, target, repeats| {
            Assertion { prefix, target, ..ROW }.labels(&Caps::default()).is_hard(repeats)
        };
        assert!(is_hard("assert f() == ", "[1, 2]", false));
        assert!(!is_hard("assert f() == ", "[1, 2]", true));
        assert!(!is_hard("assert f() == ", "[1]", false));
        assert!(!is_hard("assert f() in ", "[1, 2]", false));
        assert!(!is_hard("assert f() == [1, 2]\nassert f() == ", "[1, 2]", false));
    }
}
