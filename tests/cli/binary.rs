//! Runs the binary.

use std::ffi::OsStr;
use std::process::{Command, Output};

/// The binary, with the words of `line` and then `more` as arguments.
pub fn command(line: &str, more: &[&dyn AsRef<OsStr>]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridcount"));
    command.args(line.split_whitespace()).args(more);
    // Tests must neither read nor write the user's saved work.
    command.env("XDG_STATE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// What a run printed, and its exit status.
#[derive(Debug)]
pub struct Reply {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Reply {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), out, err }
    }
}

pub fn run(line: &str, more: &[&dyn AsRef<OsStr>]) -> Reply {
    command(line, more).output().unwrap().into()
}

impl Reply {
    /// The standard output of a run that succeeded, without the last line break.
    #[track_caller]
    pub fn text(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out.trim_end()
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, message: &str) {
        assert!(
            self.status == Some(status) && self.out.is_empty() && self.err.contains(message),
            "{self:?}"
        );
    }
}
