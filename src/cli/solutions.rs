//! `--list` and `--sample`: solutions, one a line or drawn.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use gridcount::board::Lattice;
use gridcount::draw::{MAX_GALLERY_CELLS, Subject};
use gridcount::run::{Stats, Step};
use serde_json::json;

use super::answer::summary;
use super::args::CountArgs;
use super::console::plural;
use super::failure::{Failure, Result};
use super::pictures;
use super::questions::{Posed, Site};
use super::session::Session;

/// A slow list is flushed this often, so that its reader sees each solution soon.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
/// The names of this many places are made ahead of a list.
const MAX_NAMED_AHEAD: usize = 1 << 16;

pub fn print(session: &Session, posed: &Posed, board: &Path, args: &CountArgs) -> Result<()> {
    let (options, started) = (&args.solutions, Instant::now());
    if args.modulus.is_some() || args.run.double_check || args.run.checkpoint.is_some() {
        let message =
            "a picture of a solution takes none of --mod, --double-check and --checkpoint";
        return Err(gridcount::Error::Input(message.into()).into());
    }
    session.require_processor()?;
    pictures::check_can_save(options)?;
    let mut printer = Printer::new(session, posed, board, args);
    let mut subject = summary(&posed.question.describe());
    let title = subject.clone();
    if let Some(count) = options.sample {
        let seed = options.seed.unwrap_or_else(super::count::fresh_seed);
        let samples = session.watched(|runner| posed.question.sample(count, seed, runner))?;
        samples.iter().try_for_each(|solution| printer.print(solution))?;
        subject =
            format!("{} of {subject}, seed {seed}", plural(printer.printed as usize, "sample"));
    } else {
        // A picture without --list is of one solution.
        let limit = options.limit.unwrap_or(if options.list { u64::MAX } else { 1 });
        let (mut search, mut flushed) = (posed.question.solutions()?, started);
        while printer.printed < limit {
            match search.resume() {
                Step::Found(solution) => printer.print(solution)?,
                Step::Working if flushed.elapsed() > FLUSH_INTERVAL => {
                    printer.out.flush().map_err(Failure::Output)?;
                    flushed = Instant::now();
                }
                Step::Working => {}
                Step::Done => break,
            }
        }
        subject = format!("{} of {subject}", printer.printed);
    }
    printer.out.flush().map_err(Failure::Output)?;
    pictures::save(posed.site.ground(), &printer.gallery, &title, options)?;
    let method = if options.sample.is_some() { "sampling" } else { "listing" };
    let stats = Stats {
        seconds: started.elapsed().as_secs_f64(),
        visited: printer.printed,
        ..Stats::default()
    };
    session.account(&subject, method, &stats);
    Ok(())
}

struct Printer<'a> {
    posed: &'a Posed,
    args: &'a CountArgs,
    /// The board's name, if solutions are printed as JSON.
    json_name: Option<String>,
    out: BufWriter<StdoutLock<'static>>,
    printed: u64,
    gallery: Vec<Subject>,
    names: Vec<String>,
    /// The letter for each position of a solution, if its pieces differ.
    labels: Vec<&'static str>,
    /// The last solution, its line, and where each of its places ends in that.
    previous: Vec<usize>,
    line: Vec<u8>,
    ends: Vec<usize>,
    /// What follows each line.
    ending: String,
}

impl<'a> Printer<'a> {
    fn new(session: &Session, posed: &'a Posed, board: &Path, args: &'a CountArgs) -> Self {
        let names = match &posed.site {
            Site::Graph(graph) => graph.names(),
            Site::Board(board) | Site::Box(Lattice { board, .. }) => (0..MAX_NAMED_AHEAD)
                .take_while(|&place| (place as u128) < board.area())
                .map(|place| posed.site.name(place))
                .collect(),
        };
        Self {
            posed,
            args,
            json_name: session.output.json.then(|| board.display().to_string()),
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            printed: 0,
            gallery: Vec::new(),
            names,
            labels: Vec::new(),
            previous: Vec::new(),
            line: Vec::new(),
            ends: vec![0],
            ending: if args.boards.len() > 1 {
                format!("\t{}\n", board.display())
            } else {
                "\n".into()
            },
        }
    }

    fn print(&mut self, solution: &[usize]) -> Result<()> {
        if self.printed == 0 {
            self.labels = self.posed.kind.labels(solution.len());
        }
        self.printed += 1;
        let subject = || self.posed.kind.subject(solution.to_vec());
        if self.args.solutions.svg.is_some() {
            self.gallery.push(subject());
            if self.gallery.len() * solution.len() > MAX_GALLERY_CELLS {
                // It is too large, and this says so before the list has gone on for ever.
                gridcount::draw::svg(self.posed.site.ground(), &self.gallery, "")?;
            }
        }
        let written = if self.args.solutions.show {
            let picture = pictures::show(self.posed.site.ground(), &subject())?;
            picture.lines().try_for_each(|line| write!(self.out, "{line}{}", self.ending))
        } else {
            self.spell(solution);
            if let Some(name) = &self.json_name {
                let word =
                    |ends: &[usize]| String::from_utf8_lossy(&self.line[ends[0]..ends[1] - 1]);
                let words: Vec<_> = self.ends.windows(2).map(word).collect();
                writeln!(self.out, "{}", json!({ "solution": words, "name": name }))
            } else {
                let words = self.line.strip_suffix(b" ").unwrap_or_default();
                self.out.write_all(words).and_then(|()| self.out.write_all(self.ending.as_bytes()))
            }
        };
        written.map_err(Failure::Output)
    }

    /// Brings the line up to date. Neighbours in a list differ mostly near their ends.
    fn spell(&mut self, solution: &[usize]) {
        let same = self.previous.iter().zip(solution).take_while(|(a, b)| a == b).count();
        self.previous.truncate(same);
        self.ends.truncate(same + 1);
        self.line.truncate(self.ends[same]);
        for (position, &place) in solution.iter().enumerate().skip(same) {
            if let Some(label) = self.labels.get(position) {
                self.line.extend(label.bytes().chain([b':']));
            }
            match self.names.get(place) {
                Some(name) => self.line.extend_from_slice(name.as_bytes()),
                None => self.line.extend(self.posed.site.name(place).bytes()),
            }
            self.line.push(b' ');
            self.previous.push(place);
            self.ends.push(self.line.len());
        }
    }
}
