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

impl Graph {
    pub(crate) fn add(
        &mut self,
        name: impl Into<String>,
        needs: Vec<usize>,
        reason: Option<String>,
    ) -> usize {
        self.nodes.push(Node { name: name.into(), needs, reason });
        self.nodes.len() - 1
    }

    /// The reason to run that comes from others running.
    pub(crate) fn after(&self, needs: &[usize]) -> Option<String> {
        let mut running = needs.iter().map(|&it| &self.nodes[it]).filter(|it| it.reason.is_some());
        let first = &running.next()?.name;
        Some(match running.count() {
            0 => format!("it follows {first}"),
            others => format!("it follows {first} and {others} more"),
        })
    }
}
