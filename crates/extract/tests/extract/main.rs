//! Mines repositories that are made from code, with the `git` command as the oracle.

mod clones;
mod context;
mod damage;
mod diffs;
mod fixture;
mod histories;
mod languages;
mod limits;
mod novelty;
mod random;
mod resume;
mod rewrites;
