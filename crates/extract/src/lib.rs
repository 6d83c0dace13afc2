//! A git repository to its new assertions, production diffs and files
