//! The public API of `repoquarry-splits` in release 0.1.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use repoquarry_splits::{Chronology, CrossRepoSplit, Error, InRepoSplit, Member, Shares, assign};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::AutoTraits;

signatures! {
    Chronology::new: fn(usize, Shares) -> Chronology;
    Chronology::split_of: fn(&Chronology, usize) -> InRepoSplit;
    Chronology::anchor: fn(&Chronology) -> Option<usize>;
    CrossRepoSplit::ALL: [CrossRepoSplit; 3];
    InRepoSplit::ALL: [InRepoSplit; 3];
    Member::new: fn(&str, Vec<String>, u64) -> Member;
    Shares::new: fn(f64, f64, f64) -> Result<Shares, Error>;
    assign: fn(&[Member], Shares, u64) -> Result<Vec<CrossRepoSplit>, Error>;
}

structs! {
    Member { id: String, roots: Vec<String>, rows: u64, pinned: Option<CrossRepoSplit>,
        recorded: Option<CrossRepoSplit> } ..;
}

enums! {
    CrossRepoSplit { Train, Val, Test };
    Error {
        Shares { train: f64, val: f64, test: f64 },
        UnknownSplit { name: String, allowed: String },
        ConflictingPins { first: String, first_split: CrossRepoSplit, second: String,
            second_split: CrossRepoSplit },
        JoinedFamilies { first: String, first_split: CrossRepoSplit, second: String,
            second_split: CrossRepoSplit, family: Vec<String> },
    } ..;
    InRepoSplit { Train, Val, Test };
}

implements! {
    Chronology: Copy, Debug, Eq, AutoTraits;
    CrossRepoSplit: Copy, Debug, Default, DeserializeOwned, Display, FromStr<Err = Error>, Hash,
        Ord, Serialize, AutoTraits;
    Error: Clone, PartialEq, std::error::Error, AutoTraits;
    InRepoSplit: Copy, Debug, Default, DeserializeOwned, Display, FromStr<Err = Error>, Hash, Ord,
        Serialize, AutoTraits;
    Member: Clone, Debug, Eq, AutoTraits;
    Shares: Copy, Debug, Default, DeserializeOwned, Display, Eq, Hash, Serialize, AutoTraits;
}

const fn cross_repo_split_name(this: CrossRepoSplit) -> &'static str {
    CrossRepoSplit::name(this)
}

const fn in_repo_split_name(this: InRepoSplit) -> &'static str {
    InRepoSplit::name(this)
}
