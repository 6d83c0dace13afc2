//! Streams code and docstring rows from Parquet, JSON Lines and CSV tables
