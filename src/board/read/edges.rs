//! Graphs as lists of edges: plain, and DIMACS.

use std::collections::HashMap;

use super::Source;
use super::source::quoted;
use super::table::Cells;
use super::title::has_words;
use crate::Result;
use crate::board::Graph;

/// What the columns of an edge list are often headed.
const HEADINGS: [&str; 12] =
    ["source", "target", "from", "to", "src", "dst", "u", "v", "node1", "node2", "start", "end"];

/// A graph, and what its file held besides.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EdgeList {
    /// The graph.
    pub graph: Graph,
    /// The number of edges from a vertex to itself, which are dropped.
    pub loops: usize,
    /// The number of edges that were listed again, which are dropped.
    pub repeats: usize,
    /// The lines skipped above the list.
    pub titles: Vec<String>,
}

impl EdgeList {
    fn new(vertices: Vec<String>, edges: Vec<[usize; 2]>, titles: &[Line]) -> Result<Self> {
        let (listed, loops) = (edges.len(), edges.iter().filter(|[a, b]| a == b).count());
        let graph = Graph::from_edges(vertices, edges)?;
        let kept = graph.neighbours().iter().map(Vec::len).sum::<usize>() / 2;
        let titles = titles.iter().map(|line| line.words.join(" ")).collect();
        Ok(Self { graph, loops, repeats: listed - loops - kept, titles })
    }
}

struct Line<'a> {
    text: &'a str,
    /// At least one.
    words: Vec<&'a str>,
}

impl Source {
    /// The graph with an edge between the two names on each line. `#` starts a comment line.
    pub fn edges(&self) -> Result<EdgeList> {
        let lines = self.lines(|word| word.starts_with(['#', '%']))?;
        let mut titles = 0;
        while titles + 1 < lines.len() && self.is_heading(&lines[titles], &lines[titles + 1..])? {
            titles += 1;
        }
        let (mut numbers, mut names, mut edges) = (HashMap::new(), Vec::new(), Vec::new());
        for line in &lines[titles..] {
            let &[a, b] = &line.words[..] else {
                let place = line.words.get(2).unwrap_or(&line.words[0]);
                let message =
                    format!("a line is two vertex names, but this has {}", line.words.len());
                return Err(self.error_at(place, message));
            };
            edges.push([a, b].map(|name| {
                *numbers.entry(name).or_insert_with(|| {
                    names.push(name.to_owned());
                    names.len() - 1
                })
            }));
        }
        EdgeList::new(names, edges, &lines[..titles]).map_err(|error| error.about(&self.name))
    }

    /// The graph of a `p edge VERTICES EDGES` line and `e A B` lines. `c` starts a comment line.
    pub fn dimacs(&self) -> Result<EdgeList> {
        let lines = self.lines(|word| word.eq_ignore_ascii_case("c"))?;
        let is = |line: &Line, letter| line.words[0].eq_ignore_ascii_case(letter);
        let titles = lines[..lines.len() - 1]
            .iter()
            .take_while(|line| !is(line, "p") && has_words(line.text))
            .count();
        let header = &lines[titles];
        let numbers = |words: &[&str]| match words {
            [a, b] => a.parse::<usize>().ok().zip(b.parse::<usize>().ok()),
            _ => None,
        };
        let Some((vertices, stated)) =
            header.words.get(2..).filter(|_| is(header, "p")).and_then(numbers)
        else {
            return Err(
                self.error_at(header.words[0], "the graph must start with `p edge VERTICES EDGES`")
            );
        };
        Graph::check_size(vertices as u128).map_err(|error| error.about(&self.name))?;
        let edge = |line: &Line| match numbers(&line.words[1..]).filter(|_| is(line, "e")) {
            Some((a, b)) if a.min(b) > 0 && a.max(b) <= vertices => Ok([a - 1, b - 1]),
            _ => Err(self.error_at(
                line.words[0],
                format!("an edge is `e A B`, with vertices from 1 to {vertices}"),
            )),
        };
        let edges: Vec<_> = lines[titles + 1..].iter().map(edge).collect::<Result<_>>()?;
        let listed = edges.len();
        let list = EdgeList::new(
            (1..=vertices).map(|number| number.to_string()).collect(),
            edges,
            &lines[..titles],
        )?;
        // Files differ in whether they count an edge that they list both ways. A cut file fits neither.
        if stated != listed && stated != listed - list.loops - list.repeats {
            return Err(self.error_at(
                header.words[3],
                format!("this line promises {stated} edges, but {listed} follow"),
            ));
        }
        Ok(list)
    }

    /// The lines that are neither blank nor comments: at least one.
    fn lines(&self, is_comment: impl Fn(&str) -> bool) -> Result<Vec<Line<'_>>> {
        let lines =
            self.text.lines().map(|text| Line { text, words: Cells::Words.of(text).collect() });
        let lines: Vec<_> =
            lines.filter(|line| line.words.first().is_some_and(|word| !is_comment(word))).collect();
        if lines.is_empty() { Err(self.error("the file is empty")) } else { Ok(lines) }
    }

    /// Whether `line` is a title or column headings. Taken for an edge, those would split the graph
    /// and make the count 0, so a line that could be either is refused.
    fn is_heading(&self, line: &Line, below: &[Line]) -> Result<bool> {
        let names =
            || below.iter().filter(|line| line.words.len() == 2).flat_map(|line| &line.words);
        let is_name = |word: &&str| names().any(|name| name == word);
        let is_number = |word: &&str| word.parse::<u64>().is_ok();
        let has_digit = |word: &&str| word.contains(|c: char| c.is_ascii_digit());
        let doubt = |what| {
            let message = format!(
                "{} could be an edge or {what}; move an edge lower down, or start the line with #",
                quoted(line.text.trim())
            );
            Err(self.error_at(line.words[0], message))
        };
        let is_apart = !line.words.iter().any(is_name);
        let &[a, b] = &line.words[..] else {
            return Ok(has_words(line.text)
                && !line.words.iter().filter(|word| !is_number(word)).any(is_name));
        };
        let is_known = |word: &str| HEADINGS.contains(&word.to_lowercase().as_str());
        if is_apart && is_known(a) && is_known(b) {
            Ok(true)
        } else if is_apart && has_words(line.text) {
            if !has_digit(&a) && !has_digit(&b) && names().all(has_digit) {
                Ok(true)
            } else {
                doubt("a title")
            }
        } else if has_words(line.text) && names().all(is_number) {
            doubt("a title")
        } else if is_number(&a)
            && b.parse() == Ok(below.len())
            && !is_name(&b)
            && a.parse() == Ok(names().collect::<std::collections::HashSet<_>>().len())
        {
            doubt("the numbers of vertices and edges")
        } else {
            Ok(false)
        }
    }
}
