//! Python source text to assertions and documented functions
