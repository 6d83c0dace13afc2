//! Reads JSON Lines in blocks, whose lines are parsed on all cores.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use rayon::prelude::*;
use repoquarry_imports::MAX_ROW_BYTES;

use super::table::PATH_REMEDY;
use super::{BATCH_BYTES, Visit, has_ending, json_object};
use crate::error::{Error, Place, Result};

pub(super) fn for_each_batch(path: &Path, visit: Visit<'_>) -> Result<()> {
    let at = |line| Place::of(path, Some(line));
    let unreadable = |cause| Error::predictions(Place::of(path, None), cause, PATH_REMEDY);
    let file = File::open(path).map_err(unreadable)?;
    let mut input: Box<dyn BufRead> = match has_ending(path, &[".gz"]) {
        true => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        false => Box::new(BufReader::new(file)),
    };
    let (mut block, mut number) = (Vec::new(), 0);
    loop {
        block.clear();
        let read = (&mut input).take(BATCH_BYTES as u64).read_to_end(&mut block);
        read.and_then(|_| (&mut input).take(MAX_ROW_BYTES + 1).read_until(b'\n', &mut block))
            .map_err(|cause| {
                Error::predictions(at(number + 1), cause, "write or copy the file again")
            })?;
        if block.is_empty() {
            return Ok(());
        }
        let (mut lines, mut start) = (Vec::new(), 0);
        let body = block.strip_suffix(b"\n").unwrap_or(&block);
        for end in memchr::memchr_iter(b'\n', body).chain([body.len()]) {
            number += 1;
            if (end - start) as u64 > MAX_ROW_BYTES {
                let cause = format!("the line is over the limit of {} MiB", MAX_ROW_BYTES >> 20);
                return Err(Error::predictions(at(number), cause, "write one object on each line"));
            }
            lines.extend((start < end).then(|| (number, &body[start..end])));
            start = end + 1;
        }
        let parsed: Vec<_> =
            lines.par_iter().map(|&(number, line)| json_object::parse(line, number)).collect();
        let predictions = parsed.into_iter().zip(&lines).filter_map(|(parsed, (number, _))| {
            parsed
                .map_err(|(cause, remedy)| Error::predictions(at(*number), cause, remedy))
                .transpose()
        });
        visit(&predictions.collect::<Result<Vec<_>>>()?)?;
    }
}
