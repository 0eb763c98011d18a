//! `--list` and `--sample`: solutions, one a line or drawn.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::{Duration, Instant};

use gridcount::Answer;
use gridcount::board::Places;
use gridcount::draw::{MAX_GALLERY_CELLS, Subject};
use gridcount::request::{Job, Report, plural};
use gridcount::run::{Observer, Search, Step};
use serde::Serializer as _;
use serde_json::{Serializer, json};

use super::args::PictureArgs;
use super::console::{Failure, Result};
use super::pictures;
use super::session::Session;

/// A slow list is flushed this often, so that its reader sees each solution soon.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);
/// The names of this many places are made ahead of a list.
const MAX_NAMED_AHEAD: u128 = 1 << 16;

pub struct Printer<'a> {
    session: &'a Session,
    args: &'a PictureArgs,
    job: &'a Job,
    board_name: String,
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
    pub fn new(
        session: &'a Session,
        args: &'a PictureArgs,
        job: &'a Job,
        board_name: String,
        ending: String,
    ) -> Self {
        let names = match &job.places {
            Places::Vertices(graph) => graph.names(),
            Places::Cells(lattice) => (0..lattice.board.area().min(MAX_NAMED_AHEAD) as usize)
                .map(|place| job.places.name(place))
                .collect(),
        };
        Self {
            session,
            args,
            job,
            board_name,
            out: BufWriter::with_capacity(1 << 16, io::stdout().lock()),
            printed: 0,
            gallery: Vec::new(),
            names,
            labels: Vec::new(),
            previous: Vec::new(),
            line: Vec::new(),
            ends: vec![0],
            ending,
        }
    }

    /// Prints a list or samples.
    pub fn run(mut self, answer: Answer, title: &str, mut report: Report) -> Result<()> {
        let started = Instant::now();
        let subject = match answer {
            Answer::Samples(samples) => {
                samples.iter().try_for_each(|solution| self.print(solution))?;
                format!("{} of {title}, seed {}", plural(samples.len(), "sample"), self.job.seed)
            }
            Answer::List(mut list) => {
                let mut flushed = started;
                let mut has_waited = false;
                loop {
                    match list.resume() {
                        Step::Found(solution) => {
                            if std::mem::take(&mut has_waited) {
                                self.session.progress.finish();
                            }
                            self.print(solution)?;
                        }
                        Step::Working if flushed.elapsed() > FLUSH_INTERVAL => {
                            self.out.flush().map_err(Failure::Output)?;
                            self.session.progress.status(&format!(
                                "searching, after {}",
                                plural(self.printed as usize, "solution")
                            ));
                            (flushed, has_waited) = (Instant::now(), true);
                        }
                        Step::Working => has_waited = true,
                        Step::Done => break format!("{} of {title}", self.printed),
                    }
                }
            }
            _ => unreachable!("{answer:?} has no solutions"),
        };
        if let Some(puzzle) = self.job.unsolved().filter(|_| self.printed == 0) {
            if self.args.show {
                self.show(&puzzle)?;
            }
            self.gallery.push(puzzle);
        }
        self.session.progress.finish();
        self.out.flush().map_err(Failure::Output)?;
        pictures::save(&self.job.places, &self.gallery, title, self.args)?;
        report.stats.seconds += started.elapsed().as_secs_f64();
        report.stats.visited = self.printed;
        self.session.account(&subject, &report);
        Ok(())
    }

    fn print(&mut self, solution: &[usize]) -> Result<()> {
        if self.printed == 0 {
            self.labels = self.job.labels(solution.len());
        }
        self.printed += 1;
        let subject = || self.job.subject(solution.to_vec());
        if self.args.svg.is_some() {
            self.gallery.push(subject());
            if self.gallery.len() * solution.len() > MAX_GALLERY_CELLS {
                // It is too large, and this says so before the list has gone on for ever.
                gridcount::draw::svg(&self.job.places, &self.gallery, "")?;
            }
        }
        if self.args.show {
            return self.show(&subject());
        }
        self.spell(solution);
        let written = if self.session.output.json {
            let word = |ends: &[usize]| String::from_utf8_lossy(&self.line[ends[0]..ends[1] - 1]);
            // A line may have millions of words, so they are not gathered first.
            let mut write = || {
                self.out.write_all(br#"{"solution":"#)?;
                Serializer::new(&mut self.out).collect_seq(self.ends.windows(2).map(word))?;
                writeln!(self.out, r#","name":{}}}"#, json!(self.board_name))
            };
            write()
        } else {
            let words = self.line.strip_suffix(b" ").unwrap_or_default();
            self.out.write_all(words).and_then(|()| self.out.write_all(self.ending.as_bytes()))
        };
        written.map_err(Failure::Output)
    }

    fn show(&mut self, subject: &Subject) -> Result<()> {
        let picture = pictures::show(&self.job.places, subject)?;
        picture
            .lines()
            .try_for_each(|line| write!(self.out, "{line}{}", self.ending))
            .map_err(Failure::Output)
    }

    /// Brings the line up to date. Neighbours in a list differ mostly near their ends.
    fn spell(&mut self, solution: &[usize]) {
        let same = self.previous.iter().zip(solution).take_while(|(a, b)| a == b).count();
        self.previous.truncate(same);
        self.ends.truncate(same + 1);
        self.line.truncate(self.ends[same]);
        for (position, &place) in solution.iter().enumerate().skip(same) {
            if let Some(label) = self.labels.get(position) {
                self.line.extend(label.bytes().chain(*b":"));
            }
            match self.names.get(place) {
                Some(name) => self.line.extend_from_slice(name.as_bytes()),
                None => self.line.extend(self.job.places.name(place).bytes()),
            }
            self.line.push(b' ');
            self.previous.push(place);
            self.ends.push(self.line.len());
        }
    }
}
