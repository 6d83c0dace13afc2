//! Mines repositories that are made from code, with the `git` command as the oracle.

mod clones;
mod context;
mod damage;
mod diffs;
mod fixture;
mod histories;
mod limits;
mod novelty;
mod random;
mod resume;
