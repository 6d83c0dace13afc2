//! Chronological and cross-repository dataset splits
