//! `--show` and `--svg`.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use gridcount::Error;
use gridcount::board::Places;
use gridcount::draw::{Subject, svg, text};

use super::args::{OutputArgs, PictureArgs};
use super::console::{Result, refuse};

/// `subject` for the terminal, in colour unless that is unwanted.
pub fn show(places: &Places, subject: &Subject) -> Result<String> {
    let is_set =
        |name| std::env::var_os(name).is_some_and(|value| !value.is_empty() && value != "0");
    let colour = !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || io::stdout().is_terminal());
    Ok(text(places, subject, colour)?)
}

/// Fails now, and not after a long count, if a picture has nowhere to go.
pub fn check(args: &PictureArgs, output: OutputArgs) -> Result<()> {
    if args.show && output.json {
        return refuse("--show and --json both need standard output; use --svg");
    }
    Ok(args.svg.as_deref().map_or(Ok(()), check_destination)?)
}

/// Writes the `--svg` file, if one is asked for.
pub fn save(places: &Places, subjects: &[Subject], title: &str, args: &PictureArgs) -> Result<()> {
    let Some(path) = &args.svg else { return Ok(()) };
    Ok(write_svg(path, &svg(places, subjects, title)?)?)
}

/// Writes a picture to a file, unless that holds something else.
pub fn write_svg(path: &Path, picture: &str) -> gridcount::Result<()> {
    // The file may have changed during the count.
    check_destination(path)?;
    fs::write(path, picture).map_err(|error| cannot_write(path, error))
}

/// A slip in the arguments must not cost the user a board, or any other file but an old picture.
pub fn check_destination(path: &Path) -> gridcount::Result<()> {
    if path.parent().is_some_and(|folder| !folder.is_empty() && !folder.is_dir()) {
        return Err(cannot_write(path, "no such folder"));
    }
    let mut start = Vec::new();
    if path.is_file() {
        let read = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
        read.map_err(|error| cannot_write(path, error))?;
    }
    let (text, ..) = encoding_rs::UTF_8.decode(&start);
    // Declarations and comments may come before the root element.
    let root = text.split('<').skip(1).find(|tag| !tag.starts_with(['?', '!']));
    let name =
        root.and_then(|tag| tag.split(|c: char| c.is_whitespace() || "/>".contains(c)).next());
    if start.is_empty() || (text.trim_start().starts_with('<') && name == Some("svg")) {
        return Ok(());
    }
    Err(Error::Input(format!(
        "`svg` would replace {}, which is not an SVG; name another file",
        path.display()
    )))
}

fn cannot_write(path: &Path, why: impl Display) -> Error {
    Error::Failed(format!("cannot write {}: {why}", path.display()))
}
