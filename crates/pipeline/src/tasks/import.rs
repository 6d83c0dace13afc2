//! Judges every row of an imported file.

use rayon::prelude::*;
use repoquarry_dataset::sha256_file;
use repoquarry_filters::{Reason, Verdict};
use repoquarry_imports::{Row, Rows};

use super::docstrings::{Candidate, filter_inputs};
use super::kind::{Kind, Need, Summary, Workbench};
use crate::cache::{Inputs, Writer, libraries};
use crate::setup::Setup;
use crate::source::{ImportFile, Source};
use crate::stop::Stop;

const BYTES_AT_ONCE: usize = 4 << 20;
/// This is counted for each row beside its text, so that empty rows fill a batch too.
const ROW_BYTES: usize = 256;

/// Its records are a [`Candidate`] for each row.
#[derive(Debug)]
pub(crate) struct Import;

impl Kind for Import {
    fn name(&self) -> &'static str {
        "import"
    }

    fn needs(&self) -> &'static [Need] {
        &[Need::Source, Need::Tokenizer]
    }

    fn inputs(&self, setup: &Setup, source: &Source) -> Option<Inputs> {
        let Source::Import(file) = source else { return None };
        let inputs = filter_inputs(self, setup)?
            .with("table readers", libraries::TABLE_READERS)
            .with("file", &file.sha256)
            // The name's ending decides how the bytes are read.
            .with("name", &file.name)
            .with("columns", &file.columns);
        Some(inputs)
    }

    fn run(&self, bench: &Workbench<'_>, out: &mut Writer) -> Result<Summary, Stop> {
        let Source::Import(file) = bench.source else {
            unreachable!("only imports have this task")
        };
        judge_rows(bench, file, out)
    }
}

fn judge_rows(bench: &Workbench<'_>, file: &ImportFile, out: &mut Writer) -> Result<Summary, Stop> {
    let filter = bench.tools.filter(bench.setup)?;
    let judge_row = |mut row: Row| {
        // A comment may be what gives a secret away, and the filter removes comments.
        for text in [&mut row.code, &mut row.docstring].into_iter().flatten() {
            if bench.setup.settings.drop_credentials {
                let mut bytes = std::mem::take(text).into_bytes();
                repoquarry_screen::conceal_credentials(&mut bytes);
                *text = String::from_utf8(bytes).expect("only ASCII is overwritten, with ASCII");
            }
        }
        let is_python = row.is_python();
        let is_test = row.path.as_ref().is_some_and(|path| bench.rules.is_test(path));
        let verdict = match (&row.code, &row.docstring) {
            _ if !is_python => Verdict::rejected(Reason::OtherLanguage),
            (Some(code), Some(docstring)) => filter.judge(code, docstring, is_test),
            _ => Verdict::rejected(Reason::Empty),
        };
        let original = (row.code.unwrap_or_default(), row.docstring.unwrap_or_default());
        Candidate {
            verdict,
            original: bench.setup.settings.keep_rejected.then_some(original),
            repo_id: row.repo_id,
            commit_sha: row.commit_sha,
            path: row.path,
            function_name: row.function_name,
            lineno: row.lineno,
        }
    };
    let mut rows = repoquarry_imports::read(&file.path, &file.columns).map_err(Stop::because)?;
    let (mut batch, mut summary) = (next_batch(&mut rows)?, Summary::default());
    while !batch.is_empty() {
        summary.candidates += batch.len() as u64;
        bench.ensure_not_cancelled()?;
        let judge_batch = || batch.into_par_iter().map(judge_row).collect::<Vec<_>>();
        let (next, judged) = rayon::join(|| next_batch(&mut rows), judge_batch);
        judged.iter().try_for_each(|candidate| out.push(candidate))?;
        batch = next?;
    }
    // The result is cached under the digest that the file had when the build began.
    if !sha256_file(&file.path).is_ok_and(|digest| digest == file.sha256) {
        return Err(Stop::because(format!("{} changed during the build; run again", file.name)));
    }
    Ok(summary)
}

fn next_batch(rows: &mut Rows) -> Result<Vec<Row>, Stop> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BYTES_AT_ONCE
        && let Some(row) = rows.next()
    {
        let row = row.map_err(Stop::because)?;
        let Row { code, docstring, repo_id, commit_sha, path, function_name, language, .. } = &row;
        let texts = [code, docstring, repo_id, commit_sha, path, function_name, language]
            .into_iter()
            .flatten();
        bytes += ROW_BYTES + texts.map(String::len).sum::<usize>();
        batch.push(row);
    }
    Ok(batch)
}
