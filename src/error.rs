//! The ways a count can fail.

use crate::Part;

/// Why a count has no answer. A message names an option as its field, in backticks, and a front
/// end puts its own spelling in that place.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board, a file or an option's value is wrong.
    #[error("{0}")]
    Input(String),
    /// Two parts of a request do not go together.
    #[error("{0} does not take {1}")]
    Conflict(Part, Part),
    /// A part of a request needs one of some others.
    #[error("{} goes only with {}", .0, Vec::from_iter(.1.iter().map(Part::to_string)).join(" or "))]
    Needs(Part, &'static [Part]),
    /// A path is to start and end on the vertex of this name, which only a cycle does.
    #[error("the start and the end are both {0}; for closed paths, use `cycles`")]
    SameEnds(String),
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
    /// What a refusal says is needed, and the advice that follows its first semicolon.
    pub(crate) fn need_and_advice(&self) -> [String; 2] {
        let message = self.to_string();
        let (need, advice) = message.split_once("; ").unwrap_or((&message, ""));
        [need.into(), advice.into()]
    }

    /// The same message, with `subject` named first.
    #[must_use]
    pub fn about(self, subject: &str) -> Self {
        let message = format!("{subject}: {self}");
        match self {
            Self::Input(_) | Self::Conflict(..) | Self::Needs(..) | Self::SameEnds(_) => {
                Self::Input(message)
            }
            Self::TooLarge(_) => Self::TooLarge(message),
            Self::Failed(_) => Self::Failed(message),
            Self::Interrupted => self,
        }
    }
}

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;
