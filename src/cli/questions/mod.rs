//! Makes a question of a board and a command's options. No option or mark is ignored.

mod posed;

use gridcount::board::{Board, Cell, Drawing, Graph, Lattice, Origin};
use gridcount::paths::{Cycles, Method, Numbered, Paths, Space};
use gridcount::pieces::Rooks;
use gridcount::queens::Queens;
use gridcount::run::Solvable;
use gridcount::{BigUint, Error, Result};

pub use self::posed::{Kind, Posed, Site};
use super::args::{CyclesArgs, EndArgs, QueensArgs, RooksArgs, SolutionArgs, StepArgs};
use super::boards::Input;

/// What paths and cycles run on.
#[derive(Clone)]
enum Course {
    Board(Board),
    Graph(Graph),
}

impl Course {
    fn new(steps: &StepArgs, input: Input) -> Result<Self> {
        match input {
            Input::Graph(_) if steps.moves.is_some() || steps.wrap.is_some() => Err(Error::Input(
                "--moves and --wrap are for boards; a list of edges gives every step".into(),
            )),
            Input::Graph(graph) => Ok(Self::Graph(graph)),
            Input::Drawing(Drawing { board, layers, .. }) => {
                let lattice = Lattice {
                    board,
                    layers,
                    moves: steps.moves.unwrap_or_default(),
                    wrap: steps.wrap,
                };
                if lattice.is_plain() {
                    Ok(Self::Board(lattice.board))
                } else {
                    Graph::of(lattice).map(Self::Graph)
                }
            }
        }
    }

    fn into_site(self) -> Site {
        match self {
            Self::Board(board) => Site::Board(board),
            Self::Graph(graph) => Site::Graph(graph),
        }
    }
}

/// All that a question about paths takes besides its board.
#[derive(Clone, Copy)]
pub struct PathOptions<'a> {
    pub steps: &'a StepArgs,
    pub ends: &'a EndArgs,
    pub unique: bool,
    pub by_start: bool,
    pub method: Method,
    pub modulus: Option<&'a BigUint>,
}

pub fn paths(options: PathOptions, input: Input) -> Result<Posed> {
    let marks = input.drawing().cloned();
    marks.iter().try_for_each(|drawing| refuse_queens("paths", drawing))?;
    let course = Course::new(options.steps, input)?;
    let question = match course.clone() {
        Course::Board(board) => {
            paths_on(options, board, marks, |_, cell| cell, |_, name| name.parse())
        }
        Course::Graph(graph) => {
            let vertex = |graph: &Graph, cell| match graph.origin() {
                Origin::Lattice(lattice) => lattice.board.rank(cell),
                Origin::List { .. } => unreachable!("a list of edges has no marked cells"),
            };
            paths_on(options, graph, marks, vertex, Graph::vertex)
        }
    }?;
    Ok(Posed { question, site: course.into_site(), kind: Kind::Path })
}

fn paths_on<S: Space + 'static>(
    PathOptions { ends, unique, by_start, method, modulus, .. }: PathOptions,
    board: S,
    marks: Option<Drawing>,
    at: impl Fn(&S, Cell) -> S::Vertex,
    named: impl Fn(&S, &str) -> Result<S::Vertex>,
) -> Result<Box<dyn Solvable>> {
    let end = |option, name: &Option<String>, mark: fn(&Drawing) -> Option<Cell>| match name {
        Some(name) => {
            named(&board, name).map(Some).map_err(|error| error.about(&format!("{option} {name}")))
        }
        None => Ok(marks.as_ref().and_then(mark).map(|cell| at(&board, cell))),
    };
    let (start, end) = (
        end("--start", &ends.start, |drawing| drawing.start)?,
        end("--end", &ends.end, |drawing| drawing.end)?,
    );
    let (undirected, modulus) = (ends.undirected, modulus.cloned());
    let Some(Drawing { board: cells, clues: Some(clues), .. }) = marks else {
        return Ok(Box::new(Paths {
            board,
            start,
            end,
            undirected,
            unique,
            by_start,
            method,
            modulus,
        }));
    };
    if undirected || unique || by_start || !matches!(method, Method::Auto | Method::Dfs) {
        return Err(Error::Input("--format numbered takes none of --undirected, --unique and --by-start, and no --method but dfs".into()));
    }
    let mut clues: Vec<_> =
        clues.into_iter().map(|(cell, step)| (at(&board, cell), step)).collect();
    for (vertex, step) in [(start, 1), (end, cells.open_count() as usize)] {
        clues.retain(|clue| vertex.is_none() || clue.1 != step);
        clues.extend(vertex.map(|vertex| (vertex, step)));
    }
    Ok(Box::new(Numbered { board, clues, modulus }))
}

pub fn cycles(args: &CyclesArgs, input: Input) -> Result<Posed> {
    if let Some(drawing) = input.drawing() {
        refuse_ends("cycles", drawing)?;
        refuse_queens("cycles", drawing)?;
    }
    let (unique, method, modulus) = (args.unique, args.method, args.count.modulus.clone());
    let course = Course::new(&args.steps, input)?;
    let question: Box<dyn Solvable> = match course.clone() {
        Course::Board(board) => Box::new(Cycles { board, unique, method, modulus }),
        Course::Graph(board) => Box::new(Cycles { board, unique, method, modulus }),
    };
    Ok(Posed { question, site: course.into_site(), kind: Kind::Cycle })
}

/// Refuses a method that a list would not use.
pub fn check_method_is_used(method: Method, args: &SolutionArgs, by_start: bool) -> Result<()> {
    let lists = args.sample.is_none() && !by_start && (args.shows_some() || args.limit.is_some());
    if lists && !matches!(method, Method::Auto | Method::Dfs) {
        return Err(Error::Input(
            "solutions are listed by search, so the only --method for that is dfs".into(),
        ));
    }
    Ok(())
}

pub fn queens(args: &QueensArgs, input: Input) -> Result<Posed> {
    let Drawing { board, queens: placed, .. } = chessboard("queens", input)?;
    let (unique, colours, modulus) = (args.unique, args.colors, args.count.modulus.clone());
    let (site, kind) = (
        Site::Board(board.clone()),
        if colours == 2 { Kind::TwoColourQueens } else { Kind::Queens },
    );
    Ok(Posed { question: Box::new(Queens { board, placed, unique, colours, modulus }), site, kind })
}

pub fn rooks(args: &RooksArgs, input: Input) -> Result<Posed> {
    let drawing = chessboard("rooks", input)?;
    refuse_queens("rooks", &drawing)?;
    let (through_holes, count, modulus) =
        (args.through_holes, args.rooks, args.count.modulus.clone());
    let site = Site::Board(drawing.board.clone());
    Ok(Posed {
        question: Box::new(Rooks { board: drawing.board, through_holes, count, modulus }),
        site,
        kind: Kind::Rooks,
    })
}

/// A flat board without a start or an end.
fn chessboard(command: &str, input: Input) -> Result<Drawing> {
    match input {
        Input::Drawing(drawing) if drawing.layers.is_none() => {
            refuse_ends(command, &drawing).map(|()| drawing)
        }
        _ => Err(Error::Input(format!(
            "`{command}` takes a flat board, not a 3D box or a list of edges"
        ))),
    }
}

pub fn refuse_ends(command: &str, drawing: &Drawing) -> Result<()> {
    if drawing.clues.is_some() {
        return Err(Error::Input(format!("--format numbered is for `paths`, not `{command}`")));
    }
    refuse(command, "a start", drawing.start)?;
    refuse(command, "an end", drawing.end)
}

fn refuse_queens(command: &str, drawing: &Drawing) -> Result<()> {
    refuse(command, "a queen (Q)", drawing.queens.first().copied())
}

fn refuse(command: &str, mark: &str, cell: Option<Cell>) -> Result<()> {
    cell.map_or(Ok(()), |cell| {
        Err(Error::Input(format!(
            "cell {cell} is marked as {mark}, which `{command}` does not take"
        )))
    })
}
