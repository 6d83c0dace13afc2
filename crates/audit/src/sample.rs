//! Rows drawn at random, in a form that people can read.

use std::collections::BTreeMap;

use repoquarry_dataset::{DefinitionRow, StoredAssertion, StoredDocstring};
use repoquarry_text::{escape_code, escape_line_keeping_tabs, last_lines};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const NAMED_DEFINITIONS: usize = 5;

/// One row, as the input that a model sees and the target that it must write.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sample {
    /// The suite of an assertion, or `docstrings`.
    pub group: &'static str,
    /// Its repository, when known.
    pub repo_id: Option<String>,
    /// Where the row is from, on one line.
    pub origin: String,
    /// The end of the prefix, or a function's code and a blank line.
    pub input: String,
    /// The target, or the docstring.
    pub target: String,
    /// The id of an assertion, if its table has labels.
    pub id: Option<String>,
    /// The `target_role` of an assertion, if its table has labels.
    pub target_role: Option<String>,
    /// The definitions that the test uses, most useful first, if the dataset has context.
    pub context: Vec<DefinitionRow>,
    /// How many lines of the prefix come before `input`.
    pub lines_above: usize,
}

impl Sample {
    pub(crate) fn of_assertion(
        group: &'static str,
        row: &StoredAssertion,
        context_lines: usize,
    ) -> Self {
        let commit = &row.commit;
        let sha = &commit.sha[..commit.sha.floor_char_boundary(10)];
        let origin = [
            commit.repo_id,
            &format!("commit {} ({sha})", commit.index),
            &place(row.test_file, row.position.map(|(line, _)| line)),
            row.test_function,
        ];
        let with_only_its_id = |id: &&str| {
            let mut definition = DefinitionRow::default();
            (definition.definition_id, definition.repo_id) = ((*id).into(), commit.repo_id.into());
            // The definition's row replaces this, unless the table lacks it.
            definition.name = format!("(missing definition {id})");
            definition
        };
        let input = last_lines(row.prefix, context_lines);
        let above = &row.prefix.as_bytes()[..row.prefix.len() - input.len()];
        Self {
            group,
            lines_above: memchr::memchr_iter(b'\n', above).count(),
            repo_id: Some(commit.repo_id.to_owned()),
            origin: join_known(origin),
            input: input.to_owned(),
            target: row.target.to_owned(),
            id: row.id.map(str::to_owned),
            target_role: row.target_role.map(str::to_owned),
            context: row.context_ids.iter().flatten().map(with_only_its_id).collect(),
        }
    }

    pub(crate) fn of_docstring(row: &StoredDocstring) -> Self {
        let place = row.path.map(|path| place(path, row.lineno));
        let origin = [
            Some(row.source.unwrap_or_default()),
            row.repo_id,
            place.as_deref(),
            row.function_name,
        ];
        Self {
            group: "docstrings",
            repo_id: row.repo_id.map(str::to_owned),
            origin: join_known(origin.map(Option::unwrap_or_default)),
            input: format!("{}\n\n", row.code.trim_end()),
            target: row.docstring.to_owned(),
            id: None,
            target_role: None,
            context: Vec::new(),
            lines_above: 0,
        }
    }

    /// A heading, then the input and the target between `⟦` and `⟧`, ending with a line break.
    /// Control characters in the row are written as escapes, so it is safe to print.
    pub fn render(&self, colour: bool) -> String {
        let [bold, marked, plain] =
            if colour { ["\x1b[1m", "\x1b[1;7m", "\x1b[0m"] } else { [""; 3] };
        // Pagers forget colours at the end of a line.
        let target = escape_code(&self.target).replace('\n', &format!("{plain}\n{marked}"));
        let id = self.id.as_ref().map_or_else(String::new, |id| format!("id {id}"));
        let heading =
            join_known([&self.origin, self.target_role.as_deref().unwrap_or_default(), &id]);
        format!(
            "{bold}[{}] {}{plain}\n{}{}⟦{marked}{target}{plain}⟧\n",
            self.group,
            escape_line_keeping_tabs(&heading),
            self.context_line(),
            escape_code(&self.input),
        )
    }

    /// The whole text of each definition in its context, under its path and name. It is safe to print.
    pub fn render_context(&self) -> String {
        let block = |DefinitionRow { path, name, text, .. }: &DefinitionRow| {
            let heading = escape_line_keeping_tabs(&format!("{path}: {name}"));
            format!("\n# {heading}\n{}\n", escape_code(text.trim_end()))
        };
        self.context.iter().map(block).collect()
    }

    /// Names the first few definitions. It is empty when there are none.
    fn context_line(&self) -> String {
        let names = self.context.iter().take(NAMED_DEFINITIONS).map(|it| it.name.as_str());
        let names = escape_line_keeping_tabs(&Vec::from_iter(names).join(", "));
        match self.context.len().saturating_sub(NAMED_DEFINITIONS) {
            _ if self.context.is_empty() => String::new(),
            0 => format!("context: {names}\n"),
            more => format!("context: {names} and {more} more\n"),
        }
    }
}

fn place(path: &str, line: Option<i64>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

/// Joins the parts that are not empty.
fn join_known<const N: usize>(parts: [&str; N]) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// Draws a uniform sample from a stream, by keeping the rows with the lowest hashes as their ranks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sampler<T> {
    size: usize,
    seed: u64,
    seen: u64,
    kept: BTreeMap<u64, T>,
}

impl<T> Sampler<T> {
    pub(crate) fn new(size: usize, seed: u64) -> Self {
        Self { size, seed, seen: 0, kept: BTreeMap::new() }
    }

    /// Offers the next row, ranked by its position. `sample` is called only if it is kept for now.
    pub(crate) fn offer(&mut self, sample: impl FnOnce() -> T) {
        self.seen += 1;
        self.offer_ranked(xxh3_64_with_seed(&self.seen.to_le_bytes(), self.seed), sample);
    }

    pub(crate) fn offer_ranked(&mut self, rank: u64, sample: impl FnOnce() -> T) {
        if self.kept.len() < self.size || self.kept.last_key_value().is_some_and(|it| rank < *it.0)
        {
            self.kept.entry(rank).or_insert_with(sample);
        }
        if self.kept.len() > self.size {
            self.kept.pop_last();
        }
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        other.kept.into_iter().for_each(|(rank, sample)| self.offer_ranked(rank, || sample));
    }

    pub(crate) fn kept_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.kept.values_mut()
    }

    pub(crate) fn finish(self) -> impl Iterator<Item = T> {
        self.kept.into_values()
    }
}
