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

/// The result of anything in this crate that can fail.
pub type Result<T> = std::result::Result<T, Error>;
