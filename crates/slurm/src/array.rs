//! The description of a job array.

use std::ffi::OsString;
use std::path::Path;

/// A job array to submit. Each element runs `command`, followed by two more arguments: its own
/// index, from 0, and the number of elements.
#[derive(Debug)]
pub struct Array<'a> {
    pub(crate) name: &'a str,
    pub(crate) folder: &'a Path,
    pub(crate) command: Vec<OsString>,
    pub(crate) wanted_elements: usize,
}

impl<'a> Array<'a> {
    /// `name` is the job's name, made of lower-case letters, digits and `-`. The script and the logs
    /// go in `folder`, which must exist and be absolute. The array has `wanted_elements` elements,
    /// or as many as the cluster allows.
    pub fn new(
        name: &'a str,
        folder: &'a Path,
        command: Vec<OsString>,
        wanted_elements: usize,
    ) -> Self {
        Self { name, folder, command, wanted_elements }
    }
}
