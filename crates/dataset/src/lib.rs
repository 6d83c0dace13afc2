//! The tables, manifest and card of a repoquarry dataset
