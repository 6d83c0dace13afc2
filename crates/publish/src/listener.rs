//! What the caller hears on the way.

/// Hears what the user should know, and can end a wait. `()` is a listener that ignores it all.
pub trait Listener {
    /// Hears something worth knowing, such as where an edited card was moved to.
    fn note(&self, _text: &str) {}

    /// Hears that the file system cannot lock files.
    fn warn(&self, _text: &str) {}

    /// Is asked several times a second, while another process holds a lock, whether to give up.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Listener for () {}
