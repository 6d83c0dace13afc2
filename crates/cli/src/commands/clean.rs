//! The command that says what the cache holds, and frees it.

use std::fmt;

use indicatif::DecimalBytes;
use repoquarry_pipeline::{Cleaning, Holding};
use repoquarry_text::write_table;

use crate::caller::Caller;
use crate::error::Error;
use crate::output::print;
use crate::progress::{self, Detail};
use crate::text::shown;

pub(super) fn clean(cleaning: &Cleaning) -> Result<(), Error> {
    let cleaned = progress::watch(Caller::Shell, Detail::Normal, |it| cleaning.run(it))?;
    let holdings = Vec::from_iter(cleaned.holdings.iter().filter(|holding| holding.held > 0));
    let total = |part: fn(&&Holding) -> u64| DecimalBytes(holdings.iter().map(part).sum());
    let (verb, heading) =
        if cleaning.dry_run { ("Would free", "to free") } else { ("Freed", "freed") };
    print(fmt::from_fn(|out| {
        if !holdings.is_empty() {
            let rows = holdings.iter().map(|&&Holding { name, held, freed, .. }| {
                let [held, freed, left] =
                    [held, freed, held - freed].map(|it| DecimalBytes(it).to_string());
                [name.to_owned(), held, freed, left]
            });
            write_table(out, ["In the cache", "size", heading, "left"], rows)?;
            writeln!(out)?;
        }
        let (freed, held) = (total(|it| it.freed), total(|it| it.held));
        writeln!(out, "{verb} {freed} of {held} in {}", shown(&cleaned.folder))
    }))
}
