//! `repoquarry._native`, which the Python package in `python/repoquarry` wraps. It converts values
//! and holds no rule of its own. `_native.pyi` there gives the Python types of each function.

mod background;
mod commands;
mod errors;
mod parts;
mod tables;
mod values;

/// The same allocator as the program's. Python's own objects keep theirs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::commands::{build, export, main, score, verify};
    #[pymodule_export]
    use crate::parts::{
        filter_docstrings, find_assertions, find_docstrings, metrics, smart_cap, split_commits,
        split_repositories,
    };
    #[pymodule_export]
    use crate::tables::{Batches, Table, tables};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
