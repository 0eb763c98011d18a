//! Why a command stops early, and the exit status for each reason.

use std::io;

use gridcount::Error;

use super::{console, signals};

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    Count(Error),
    /// Standard output cannot be written.
    Output(io::Error),
    /// The message has been printed, and this status remains.
    Reported(u8),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Count(error)
    }
}

impl Failure {
    /// Prints the message, and returns the exit status.
    pub fn report(self) -> u8 {
        let (message, status) = match self {
            Self::Reported(status) => return status,
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Output(error) => (format!("cannot write the result: {error}"), 1),
            Self::Count(Error::Failed(message)) => (message, 1),
            Self::Count(Error::Input(message)) => (message, 2),
            Self::Count(Error::TooLarge(message)) => (message, 3),
            Self::Count(error @ Error::Interrupted) => (error.to_string(), signals::exit_status()),
        };
        console::tell(format_args!("gridcount: {message}"));
        status
    }
}
