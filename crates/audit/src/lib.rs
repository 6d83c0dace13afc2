//! Verification, statistics, leakage and the HTML report of a repoquarry dataset
