//! Capped round-robin sampling of training rows, reproducible on every platform
