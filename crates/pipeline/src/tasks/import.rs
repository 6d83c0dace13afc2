//! Judges every row of an imported file.

use rayon::prelude::*;
use repoquarry_dataset::sha256_file;
use repoquarry_filters::{Filter, Reason, Verdict};
use repoquarry_imports::{Row, Rows};

use super::{Candidate, ImportJob, Summary, Worker};
use crate::cache::Writer;
use crate::fault::Stop;

const BYTES_AT_ONCE: usize = 4 << 20;
/// Counted for each row beside its text, so that empty rows fill a batch too.
const ROW_BYTES: usize = 256;

pub(super) fn judge(
    worker: &Worker<'_>,
    filter: &Filter,
    job: &ImportJob,
    out: &mut Writer,
) -> Result<Summary, Stop> {
    let judge_row = |row: Row| {
        let is_python = row.is_python();
        let is_test = row.path.as_ref().is_some_and(|path| worker.rules.is_test(path));
        let verdict = match (&row.code, &row.docstring) {
            _ if !is_python => Verdict::rejected(Reason::OtherLanguage),
            (Some(code), Some(docstring)) => filter.judge(code, docstring, is_test),
            _ => Verdict::rejected(Reason::Empty),
        };
        let original = (row.code.unwrap_or_default(), row.docstring.unwrap_or_default());
        Candidate {
            verdict,
            original: worker.context.settings.keep_rejected.then_some(original),
            repo_id: row.repo_id,
            commit_sha: row.commit_sha,
            path: row.path,
            function_name: row.function_name,
            lineno: row.lineno,
        }
    };
    let mut rows = repoquarry_imports::read(&job.path, &job.columns).map_err(Stop::because)?;
    let mut batch = next_batch(&mut rows)?;
    while !batch.is_empty() {
        let judge_batch = || batch.into_par_iter().map(judge_row).collect::<Vec<_>>();
        let (next, judged) = rayon::join(|| next_batch(&mut rows), judge_batch);
        judged.iter().try_for_each(|candidate| out.push(candidate))?;
        batch = next?;
    }
    // The result is stored under the digest from the start of the build.
    if !sha256_file(&job.path).is_ok_and(|digest| digest == job.sha256) {
        return Err(Stop::because(format!("{} changed during the build; run again", job.name)));
    }
    Ok(Summary::default())
}

fn next_batch(rows: &mut Rows) -> Result<Vec<Row>, Stop> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BYTES_AT_ONCE
        && let Some(row) = rows.next()
    {
        let row = row.map_err(Stop::because)?;
        let texts = [&row.code, &row.docstring].into_iter().flatten();
        bytes += ROW_BYTES + texts.map(String::len).sum::<usize>();
        batch.push(row);
    }
    Ok(batch)
}
