//! Git remotes, and their bare copies in the cache.

mod bundle;
mod helper;
mod mirror;
mod remote;
mod transfer;

pub use bundle::unbundle;
pub use mirror::Mirror;
pub use remote::Remote;
