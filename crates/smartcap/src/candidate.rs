//! The trait through which sampling reads the caller's rows.

/// A row that can be sampled: one assertion in a test file, which a model is to complete.
pub trait Candidate {
    /// The path of the test file that holds the assertion.
    fn file(&self) -> &str;
    /// The name of the test function that holds the assertion, or `""` if it is outside a function.
    fn function(&self) -> &str;
    /// The end of the assertion, which a model has to predict.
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

/// In tests, a row is `[file, function, target]`.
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
