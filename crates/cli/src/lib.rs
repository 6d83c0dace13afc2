//! Turns Python git repositories into training datasets for code models
