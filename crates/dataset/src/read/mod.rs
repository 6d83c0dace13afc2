//! Reads the typed rows and the suites of a dataset of any age, whichever program wrote it.

mod definitions;
mod file;
mod scan;
mod section;
mod stored;

pub use definitions::DefinitionReader;
pub use file::TableFile;
pub use scan::Detail;
pub use section::{Section, SuitePart};
pub use stored::{CommitKey, StoredAssertion, StoredCommit, StoredDocstring};
