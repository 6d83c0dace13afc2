//! Checks that the `context_ids` of each assertion join to the table of definitions.

use repoquarry_dataset::{StoredAssertion, TableFile};

use super::findings::{Findings, Rule};
use crate::Result;
use crate::context::Definitions;

const MOST_DEFINITIONS: usize = 32;

pub(super) fn check(
    definitions: Option<&mut Definitions>,
    file: &TableFile,
    row: &StoredAssertion,
    findings: &mut Findings,
) -> Result<()> {
    let mut require = |holds: bool, fault: &dyn Fn() -> String| {
        findings.require(Rule::Context, holds, || format!("{}: {row} {}", file.name, fault()));
    };
    let (ids, definitions) = match (&row.context_ids, definitions) {
        (Some(ids), Some(definitions)) => (ids, definitions),
        (None, None) => return Ok(()),
        (ids, _) => {
            let lacking =
                if ids.is_some() { "the table of definitions" } else { "its context_ids" };
            require(false, &|| format!("is in a dataset with context, but lacks {lacking}"));
            return Ok(());
        }
    };
    let known = definitions.sizes(row.commit.repo_id)?;
    for id in known.repeated.drain(..) {
        require(false, &|| format!("is of a repository whose definition {id} stands twice"));
    }
    require(ids.len() <= MOST_DEFINITIONS, &|| format!("has {} definitions", ids.len()));
    for (position, &id) in ids.iter().enumerate() {
        let unknown = || format!("names {id}, which is not a definition of its repository");
        require(known.bytes.contains_key(id), &unknown);
        require(!ids[..position].contains(&id), &|| format!("names the definition {id} twice"));
    }
    Ok(())
}
