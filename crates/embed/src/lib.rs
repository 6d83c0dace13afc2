#![doc = include_str!("../README.md")]

mod backend;
mod batch;
mod error;
mod inference;
mod kernels;
mod model;
mod network;
mod pieces;
mod pooling;
#[cfg(test)]
mod tests;
mod weights;
mod windows;

pub use backend::{BACKEND, precision};
pub use error::Error;
pub use model::Model;
pub use pooling::pool_repository;
pub use windows::Windows;
