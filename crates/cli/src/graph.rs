//! The task graph as text, as DOT, and as the answer to `--dry-run`.

use repoquarry_pipeline::Graph;
use repoquarry_text::{counted, escape_line, number};

/// In text, a task that needs more than this many others names only the first of them.
const NEEDS_NAMED: usize = 4;

/// Each task comes after those that it needs.
pub(crate) struct Tasks(Vec<Task>);

struct Task {
    name: String,
    needs: Vec<usize>,
    reason: Option<String>,
}

impl Tasks {
    pub(crate) fn of(graph: &Graph) -> Self {
        let tasks = graph.nodes.iter().map(|node| Task {
            name: escape_line(&node.name),
            needs: node.needs.clone(),
            reason: node.reason.as_deref().map(escape_line),
        });
        Self(tasks.collect())
    }

    /// The tasks that would run.
    pub(crate) fn dry_run(&self) -> String {
        let line = |task: &Task| Some(format!("{}: {}\n", task.name, task.reason.as_ref()?));
        self.0.iter().filter_map(line).collect::<String>() + &self.totals()
    }

    /// Every task, with what it needs.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        for task in &self.0 {
            text += &match &task.reason {
                Some(reason) => format!("run     {}: {reason}\n", task.name),
                None => format!("cached  {}\n", task.name),
            };
            let named = task.needs.iter().take(NEEDS_NAMED).map(|&need| &*self.0[need].name);
            let named = named.collect::<Vec<_>>().join(", ");
            text += &match task.needs.len().saturating_sub(NEEDS_NAMED) {
                _ if named.is_empty() => continue,
                0 => format!("          needs {named}\n"),
                more => format!("          needs {named} and {} more\n", number(more as u64)),
            };
        }
        text + &self.totals()
    }

    /// For Graphviz. Tasks that would run are filled, and say why.
    pub(crate) fn dot(&self) -> String {
        let quoted =
            |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
        let mut dot = "digraph build {\n  rankdir=LR;\n  node [shape=box];\n".to_owned();
        for (index, task) in self.0.iter().enumerate() {
            let name = quoted(&task.name);
            dot += &match task.reason.as_deref().map(quoted) {
                Some(reason) => format!("  {index} [label=\"{name}\\n{reason}\", style=filled];\n"),
                None => format!("  {index} [label=\"{name}\"];\n"),
            };
            dot.extend(task.needs.iter().map(|need| format!("  {need} -> {index};\n")));
        }
        dot + "}\n"
    }

    fn totals(&self) -> String {
        let to_run = self.0.iter().filter(|task| task.reason.is_some()).count() as u64;
        let cached = number(self.0.len() as u64 - to_run);
        match to_run {
            0 => "Nothing would run: the dataset is up to date.\n".to_owned(),
            _ => format!("\n{} would run, {cached} cached.\n", counted(to_run, "task")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tasks(mined: usize) -> Tasks {
        let mine = |n| Task { name: format!("mine \"{n}\\"), needs: vec![], reason: None };
        let reason = Some("new seed".to_owned());
        let write = Task { name: "write".to_owned(), needs: (0..mined).collect(), reason };
        Tasks((0..mined).map(mine).chain([write]).collect())
    }

    #[test]
    fn a_dry_run_lists_only_what_would_run() {
        assert_eq!(tasks(2).dry_run(), "write: new seed\n\n1 task would run, 2 cached.\n");
    }

    #[test]
    fn text_cuts_long_lists_of_needs() {
        let text = tasks(5000).text();
        assert!(text.starts_with("cached  mine \"0\\\ncached  "));
        assert!(text.contains("mine \"3\\ and 4,996 more\n"));
    }

    #[test]
    fn names_stay_inside_their_quotes_in_dot() {
        let lines = [
            r#"  0 [label="mine \"0\\"];"#,
            r#"  1 [label="write\nnew seed", style=filled];"#,
            "  0 -> 1;",
            "}\n",
        ];
        assert!(tasks(1).dot().ends_with(&lines.join("\n")), "{}", tasks(1).dot());
    }
}
