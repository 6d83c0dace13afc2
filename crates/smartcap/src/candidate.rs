//! What sampling needs to know of a row.

/// A row that can be sampled.
pub trait Candidate {
    /// The path of its test file.
    fn file(&self) -> &str;
    /// The name of its test function; empty outside one.
    fn function(&self) -> &str;
    /// The text that a model has to complete.
    fn target(&self) -> &str;
}

impl<R: Candidate + ?Sized> Candidate for &R {
    fn file(&self) -> &str {
        R::file(self)
    }

    fn function(&self) -> &str {
        R::function(self)
    }

    fn target(&self) -> &str {
        R::target(self)
    }
}

/// File, function and target.
#[cfg(test)]
impl Candidate for [String; 3] {
    fn file(&self) -> &str {
        &self[0]
    }

    fn function(&self) -> &str {
        &self[1]
    }

    fn target(&self) -> &str {
        &self[2]
    }
}
