//! Git remotes, and their bare copies in the cache.

mod helper;
mod mirror;
mod remote;
mod transfer;

pub use mirror::Mirror;
pub use remote::Remote;
