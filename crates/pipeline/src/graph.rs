//! Shows a plan as a graph, with the reason that each step would run. Nothing is run.

use repoquarry_dataset::Manifest;

use crate::describe;
use crate::environment::Environment;
use crate::lock::Lock;
use crate::plan::{Plan, SourcePlan};
use crate::setup::{MODEL, TOKENIZER, Tool};
use crate::source::Fetch;
use crate::split::{Splits, drawn};
use crate::tasks::{Kind, License, Mine, Need};
use crate::write::Group;

/// The tasks of a build. Each node comes after those that it needs.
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
    /// Its name, such as `mine pallets/click`.
    pub name: String,
    /// The indices of the nodes whose results it reads.
    pub needs: Vec<usize>,
    /// Why it would run. There is no reason when its result is at hand.
    pub reason: Option<String>,
}

impl Graph {
    pub(crate) fn of(
        environment: &Environment<'_>,
        plan: &Plan,
        splits: &Splits,
        lock: &Lock,
    ) -> Self {
        let mut drawing = Drawing::default();
        drawing.tokenizer = drawing.add_tool(TOKENIZER, plan.setup.tokenizer.as_ref());
        drawing.model = drawing.add_tool(MODEL, plan.setup.model.as_ref());
        plan.sources.iter().for_each(|planned| drawing.add_source(environment, planned));

        let assignment = plan.setup.settings.needs_histories().then(|| {
            let is_new = |id: &String| environment.old_lock.split_of(id) != lock.split_of(id);
            let reason = "the lock file does not have these splits";
            let reason = drawn(plan, splits).keys().any(is_new).then(|| reason.to_owned());
            let mined = drawing.tasks_of(&[&Mine]);
            drawing.add("assign splits", mined.clone(), drawing.follows(&mined).or(reason))
        });

        let (mut reused, mut described) = (Vec::new(), drawing.tasks_of(&[&License]));
        for group in Group::all(&plan.setup.settings) {
            let mut needs = drawing.tasks_of(group.reads());
            let find = || group.find_written(environment, &group.inputs(plan, splits));
            let found = drawing.follows(&needs).map_or_else(find, Err);
            let reason = found.as_ref().err().cloned();
            needs.extend(assignment);
            described.push(drawing.add(group.name(), needs, reason));
            reused.extend(found.map(|written| (group, written)));
        }

        let manifest = || describe::manifest(environment.config, plan, splits, reused);
        let reason = drawing.follows(&described).or_else(|| why_describe(environment, &manifest()));
        drawing.add("describe", described, reason);
        Self { nodes: drawing.nodes }
    }
}

fn why_describe(environment: &Environment<'_>, manifest: &Manifest) -> Option<String> {
    let is_current = repoquarry_publish::is_described(&environment.config.out, manifest);
    (!is_current).then(|| "the manifest, card or report is out of date".to_owned())
}

/// A graph that is being put together. Each `usize` is the index of a node.
#[derive(Default)]
struct Drawing {
    nodes: Vec<Node>,
    /// The download of the tokenizer, if one is needed.
    tokenizer: Option<usize>,
    /// The download of the model, if one is needed.
    model: Option<usize>,
    /// The tasks of all sources, each with the name of its kind.
    tasks: Vec<(&'static str, usize)>,
}

impl Drawing {
    fn add(&mut self, name: impl Into<String>, needs: Vec<usize>, reason: Option<String>) -> usize {
        self.nodes.push(Node { name: name.into(), needs, reason });
        self.nodes.len() - 1
    }

    fn add_fetch(&mut self, subject: &str, fetch: Fetch) -> Option<usize> {
        let reason = match fetch {
            Fetch::None => return None,
            Fetch::Cached => None,
            Fetch::Needed(reason) => Some(reason.to_owned()),
        };
        Some(self.add(format!("fetch {subject}"), Vec::new(), reason))
    }

    fn add_tool(&mut self, subject: &str, tool: Option<&Tool>) -> Option<usize> {
        tool.filter(|tool| tool.is_unfetched).and_then(|_| self.add_fetch(subject, Fetch::MISSING))
    }

    fn add_source(&mut self, environment: &Environment<'_>, planned: &SourcePlan) {
        let fetch = self.add_fetch(&planned.source.name(), planned.source.fetch());
        let first_task = self.tasks.len();
        for task in &planned.tasks {
            let node_of = |need: &Need| match need {
                Need::Source => fetch,
                Need::Tokenizer => self.tokenizer,
                Need::Model => self.model,
                Need::Task(kind) => {
                    let mut siblings = self.tasks[first_task..].iter();
                    siblings.find(|(name, _)| *name == kind.name()).map(|&(_, node)| node)
                }
            };
            let needs = task.kind.needs().iter().filter_map(node_of).collect();
            let name = planned.name_of(task);
            let reason = match fetch.filter(|_| planned.source.is_stand_in()) {
                Some(fetch) => self.follows(&[fetch]),
                None => task
                    .result
                    .is_none()
                    .then(|| environment.cache.why_missing(&name, &task.inputs)),
            };
            let node = self.add(name, needs, reason);
            self.tasks.push((task.kind.name(), node));
        }
    }

    fn tasks_of(&self, kinds: &[&dyn Kind]) -> Vec<usize> {
        let is_wanted = |name| kinds.iter().any(|kind| kind.name() == name);
        self.tasks.iter().filter(|(name, _)| is_wanted(*name)).map(|&(_, node)| node).collect()
    }

    /// Says which of these nodes would run, as the reason for a later node to run too.
    fn follows(&self, needs: &[usize]) -> Option<String> {
        let mut running = needs.iter().map(|&it| &self.nodes[it]).filter(|it| it.reason.is_some());
        let first = &running.next()?.name;
        Some(match running.count() {
            0 => format!("it follows {first}"),
            others => format!("it follows {first} and {others} more"),
        })
    }
}
