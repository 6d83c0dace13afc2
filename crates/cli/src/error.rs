//! Why a command stopped, and the exit status that says so.

use std::process::ExitCode;

use repoquarry_audit::terminal::escape_message;

use crate::text::without_credentials;
use crate::{interrupt, output};

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

#[derive(Debug)]
pub(crate) enum Error {
    Arguments(clap::Error),
    /// The request is at fault.
    Usage(String),
    /// The data or the machine is at fault.
    Failed(String),
    /// The user pressed Ctrl-C.
    Cancelled(String),
    /// The build needs embeddings, which this binary lacks.
    NoEmbedFeature {
        /// Whether a pipe was read to learn this, so that another process would find it empty.
        input_is_spent: bool,
    },
}

impl Error {
    fn new(error: impl ToString, is_usage: bool) -> Self {
        if is_usage { Self::Usage(error.to_string()) } else { Self::Failed(error.to_string()) }
    }

    /// Prints the message, and returns the exit status.
    pub(crate) fn report(&self) -> ExitCode {
        let (message, status) = match self {
            Self::Arguments(error) => (error.to_string(), BAD_USAGE),
            Self::Usage(message) => (format!("error: {message}"), BAD_USAGE),
            Self::Failed(message) => (format!("error: {message}"), FAILED),
            Self::Cancelled(message) => (message.clone(), INTERRUPTED),
            Self::NoEmbedFeature { .. } => (
                "error: this program was built without embeddings. In a checkout, either\n  \
                 install one that has them:  cargo install --path crates/cli --features embed\n  \
                 or run:                     cargo xtask build-dataset --embed ..."
                    .to_owned(),
                BAD_USAGE,
            ),
        };
        output::tell(&escape_message(&without_credentials(message.trim_end())));
        if status == INTERRUPTED {
            interrupt::end_process();
        }
        ExitCode::from(status)
    }
}

impl From<repoquarry_pipeline::Error> for Error {
    fn from(error: repoquarry_pipeline::Error) -> Self {
        match error {
            repoquarry_pipeline::Error::Cancelled => Self::Cancelled(error.to_string()),
            _ => Self::new(&error, error.is_usage()),
        }
    }
}

impl From<repoquarry_audit::Error> for Error {
    fn from(error: repoquarry_audit::Error) -> Self {
        use repoquarry_audit::Error::{
            DocstringsHaveNoSuites, NoTables, NotBuilt, UnknownRepository,
        };
        let is_usage = matches!(
            error,
            NoTables { .. } | NotBuilt { .. } | DocstringsHaveNoSuites | UnknownRepository { .. }
        );
        Self::new(error, is_usage)
    }
}

impl From<repoquarry_export::Error> for Error {
    fn from(error: repoquarry_export::Error) -> Self {
        use repoquarry_export::Error::{
            Cancelled, InTheWay, NoTables, NotAssertions, Setting, Tokenizer,
        };
        match error {
            Cancelled => Self::Cancelled(error.to_string()),
            Setting { .. }
            | NoTables { .. }
            | NotAssertions { .. }
            | InTheWay { .. }
            | Tokenizer(_) => Self::Usage(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<repoquarry_evaluate::Error> for Error {
    fn from(error: repoquarry_evaluate::Error) -> Self {
        use repoquarry_evaluate::Error::{Cancelled, Rows, Write};
        match error {
            Rows(error) => error.into(),
            Cancelled => Self::Cancelled(error.to_string()),
            Write { .. } => Self::Failed(error.to_string()),
            _ => Self::Usage(error.to_string()),
        }
    }
}

/// For `smartcap`, where a table that cannot be used is a wrong argument.
impl From<repoquarry_dataset::Error> for Error {
    fn from(error: repoquarry_dataset::Error) -> Self {
        use repoquarry_dataset::Error::{Spill, Write};
        Self::new(&error, !matches!(error, Write { .. } | Spill { .. }))
    }
}
