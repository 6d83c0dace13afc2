//! Resolves the context of rows in small projects that are held in memory.

mod hard_cases;
mod imports;
mod leakage;
mod objects;
mod order;
mod project;
mod reads;
mod what_runs;
