//! The ways a count can fail.

/// Why a count has no answer.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The board, a file or an option is wrong.
    #[error("{0}")]
    Input(String),
    /// The job is past a stated limit or the memory budget.
    #[error("{0}")]
    TooLarge(String),
    /// A check or a write failed, or the thing asked for does not exist.
    #[error("{0}")]
    Failed(String),
    /// The count was cancelled.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The same error, with `subject` named first.
    #[must_use]
    pub fn about(mut self, subject: &str) -> Self {
        if let Self::Input(message) | Self::TooLarge(message) | Self::Failed(message) = &mut self {
            *message = format!("{subject}: {message}");
        }
        self
    }
}

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;
