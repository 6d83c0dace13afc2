//! The recipe, lock file, cached task graph and executors of a repoquarry build
