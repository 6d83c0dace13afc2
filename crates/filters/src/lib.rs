//! The filters that make code and Google-style docstring pairs
