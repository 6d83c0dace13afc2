//! The two sets of splits, and their names in a dataset.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// Defines an enum of `Train`, `Val` and `Test`, given the names of the last two.
macro_rules! split {
    ($(#[$doc:meta])* $split:ident, $val:literal, $test:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub enum $split {
            /// `train`
            #[default]
            #[serde(rename = "train")]
            Train,
            #[doc = concat!("`", $val, "`")]
            #[serde(rename = $val)]
            Val,
            #[doc = concat!("`", $test, "`")]
            #[serde(rename = $test)]
            Test,
        }

        impl $split {
            /// Every split, in order.
            pub const ALL: [Self; 3] = [Self::Train, Self::Val, Self::Test];

            /// The split's name, as it is written in a dataset.
            pub const fn name(self) -> &'static str {
                match self {
                    Self::Train => "train",
                    Self::Val => $val,
                    Self::Test => $test,
                }
            }
        }

        impl fmt::Display for $split {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl FromStr for $split {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self, Error> {
                Self::ALL.into_iter().find(|split| split.name() == name).ok_or_else(|| {
                    let allowed = concat!("train, ", $val, " or ", $test).to_owned();
                    Error::UnknownSplit { name: name.to_owned(), allowed }
                })
            }
        }
    };
}

split! {
    /// The split of one commit, decided by its place in its repository's history.
    InRepoSplit, "val", "test"
}

split! {
    /// The split of a whole repository. `cr` in the names stands for "cross-repository".
    CrossRepoSplit, "cr_val", "cr_test"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_and_serde_agree_with_the_names() {
        assert_eq!(InRepoSplit::ALL.map(InRepoSplit::name), ["train", "val", "test"]);
        for (split, name) in CrossRepoSplit::ALL.into_iter().zip(["train", "cr_val", "cr_test"]) {
            assert_eq!(name.parse(), Ok(split));
            assert_eq!(serde_json::to_value(split).unwrap(), name);
        }
        let error = "val".parse::<CrossRepoSplit>().unwrap_err();
        assert_eq!(error.to_string(), "`val` is not a split: use train, cr_val or cr_test");
    }
}
