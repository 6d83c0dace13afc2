//! The tasks of a build, and which of them would run.

/// Each node comes after those that it needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Graph {
    /// Every task.
    pub nodes: Vec<Node>,
}

/// One task.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Node {
    /// Such as `mine pallets/click`.
    pub name: String,
    /// Indices of the nodes whose results it reads.
    pub needs: Vec<usize>,
    /// Why it would run; none when its result is at hand.
    pub reason: Option<String>,
}
