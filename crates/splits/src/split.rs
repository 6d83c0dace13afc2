//! The two sets of splits, and their names in a dataset.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::Error;

/// Defines an enum of `Train` and further splits, each with its name in a dataset.
macro_rules! split {
    ($(#[$doc:meta])* $split:ident, $allowed:literal, $($variant:ident = $name:literal),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize)]
        pub enum $split {
            /// `train`
            #[default]
            #[serde(rename = "train")]
            Train,
            $(#[doc = concat!("`", $name, "`")] #[serde(rename = $name)] $variant,)+
        }

        impl $split {
            /// Every split, in order.
            pub const ALL: [Self; 1 + [$($name),+].len()] = [Self::Train, $(Self::$variant),+];

            /// The split's name, as it is written in a dataset.
            pub const fn name(self) -> &'static str {
                ["train", $($name),+][self as usize]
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
                let unknown =
                    || Error::UnknownSplit { name: name.to_owned(), allowed: $allowed.to_owned() };
                Self::ALL.into_iter().find(|split| split.name() == name).ok_or_else(unknown)
            }
        }
    };
}

split! {
    /// The split of one commit, decided by its place in its repository's history.
    InRepoSplit, "train, val or test", Val = "val", Test = "test"
}

split! {
    /// The split of a whole repository. `cr` in the names stands for "cross-repository". `ood_test`
    /// is for repositories that began after a cut-off, so that no older model has seen them.
    CrossRepoSplit, "train, cr_val, cr_test or ood_test",
    Val = "cr_val", Test = "cr_test", Ood = "ood_test"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parsing_and_serde_agree_with_the_names() {
        assert_eq!(InRepoSplit::ALL.map(InRepoSplit::name), ["train", "val", "test"]);
        let names = ["train", "cr_val", "cr_test", "ood_test"];
        for (split, name) in CrossRepoSplit::ALL.into_iter().zip(names) {
            assert_eq!(name.parse(), Ok(split));
            assert_eq!(serde_json::to_value(split).unwrap(), name);
        }
        let error = "val".parse::<CrossRepoSplit>().unwrap_err();
        assert_eq!(
            error.to_string(),
            "`val` is not a split: use train, cr_val, cr_test or ood_test"
        );
    }
}
