//! The public functions, on datasets that are generated and then damaged.

mod browser;
mod figures;
mod fixture;
mod foreign;
mod labels;
mod planted;
mod samples;
