//! Why a command stopped, and the exit status that says so.

use repoquarry_text::{escape_message, without_credentials};

use crate::{interrupt, output};

pub(crate) const SUCCEEDED: u8 = 0;
pub(crate) const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Why a command stopped.
#[derive(Debug)]
pub enum Error {
    /// The flags cannot be read.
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

    /// The message, without credentials and safe to print.
    pub fn message(&self) -> String {
        let message = match self {
            Self::Arguments(error) => &error.to_string(),
            Self::Usage(message) | Self::Failed(message) | Self::Cancelled(message) => message,
            Self::NoEmbedFeature { .. } => {
                "this program was built without embeddings. In a checkout, either\n  \
                 install one that has them:  cargo install --path crates/cli --features embed\n  \
                 or run:                     cargo xtask build-dataset --embed ..."
            }
        };
        escape_message(&without_credentials(message.trim_end()))
    }

    /// Prints the message, and returns the exit status.
    pub(crate) fn report(&self) -> u8 {
        let (label, status) = match self {
            Self::Arguments(_) => ("", BAD_USAGE),
            Self::Usage(_) | Self::NoEmbedFeature { .. } => ("error: ", BAD_USAGE),
            Self::Failed(_) => ("error: ", FAILED),
            Self::Cancelled(_) => ("", INTERRUPTED),
        };
        output::tell(&format!("{label}{}", self.message()));
        if status == INTERRUPTED {
            interrupt::end_process();
        }
        status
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
            Dataset, DocstringsHaveNoSuites, NotBuilt, UnknownRepository,
        };
        let is_usage = matches!(
            error,
            Dataset(repoquarry_dataset::Error::NoTables { .. })
                | NotBuilt { .. }
                | DocstringsHaveNoSuites
                | UnknownRepository { .. }
        );
        Self::new(error, is_usage)
    }
}

impl From<repoquarry_export::Error> for Error {
    fn from(error: repoquarry_export::Error) -> Self {
        use repoquarry_export::Error::{Cancelled, InTheWay, NoTables, Setting, Tokenizer};
        match error {
            repoquarry_export::Error::Judge(error) => {
                match error.downcast::<repoquarry_pipeline::Error>() {
                    Ok(error) => (*error).into(),
                    Err(other) => Self::Failed(other.to_string()),
                }
            }
            Cancelled => Self::Cancelled(error.to_string()),
            Setting { .. } | NoTables { .. } | InTheWay { .. } | Tokenizer(_) => {
                Self::Usage(error.to_string())
            }
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl From<repoquarry_evaluate::Error> for Error {
    fn from(error: repoquarry_evaluate::Error) -> Self {
        use repoquarry_evaluate::Error::{Cancelled, Rows, Write};
        match error {
            Rows(error) => error.into(),
            Cancelled(_) => Self::Cancelled(error.to_string()),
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
