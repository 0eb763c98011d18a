//! Makes a question of a board and a command's options. No mark on the board is ignored.

use gridcount::board::{Board, Cell, Drawing, Graph, Lattice, Origin};
use gridcount::paths::{Cycles, Method, Paths, Space};
use gridcount::pieces::Rooks;
use gridcount::queens::Queens;
use gridcount::run::Question;
use gridcount::{BigUint, Error, Result};

use super::args::{CyclesArgs, EndArgs, QueensArgs, RooksArgs, StepArgs};
use super::boards::Input;

/// All that a question about paths takes besides its board.
#[derive(Clone, Copy)]
pub struct PathOptions<'a> {
    pub steps: &'a StepArgs,
    pub ends: &'a EndArgs,
    pub by_start: bool,
    pub method: Method,
    pub modulus: Option<&'a BigUint>,
}

pub fn paths(options: PathOptions, input: Input) -> Result<Box<dyn Question>> {
    let marks = input.drawing().map_or([None; 2], |drawing| [drawing.start, drawing.end]);
    input.drawing().map(|drawing| refuse_queens("paths", drawing)).transpose()?;
    match ground(options.steps, input)? {
        Ground::Plain(board) => paths_on(options, board, marks, |_, name| name.parse()),
        Ground::Graph(graph) => {
            let Origin::Lattice(lattice) = graph.origin() else {
                return paths_on(options, graph, [None; 2], Graph::vertex);
            };
            let marks = marks.map(|mark| mark.map(|cell| lattice.board.rank(cell)));
            paths_on(options, graph, marks, Graph::vertex)
        }
    }
}

fn paths_on<S: Space + 'static>(
    PathOptions { ends, by_start, method, modulus, .. }: PathOptions,
    board: S,
    [start, end]: [Option<S::Vertex>; 2],
    vertex: impl Fn(&S, &str) -> Result<S::Vertex>,
) -> Result<Box<dyn Question>> {
    let given = |option, name: &Option<String>| {
        let vertex =
            |name| vertex(&board, name).map_err(|error| error.about(&format!("{option} {name}")));
        name.as_deref().map(vertex).transpose()
    };
    let (start, end) =
        (given("--start", &ends.start)?.or(start), given("--end", &ends.end)?.or(end));
    let (undirected, modulus) = (ends.undirected, modulus.cloned());
    Ok(Box::new(Paths { board, start, end, undirected, by_start, method, modulus }))
}

pub fn cycles(args: &CyclesArgs, input: Input) -> Result<Box<dyn Question>> {
    if let Some(drawing) = input.drawing() {
        refuse_ends("cycles", drawing)?;
        refuse_queens("cycles", drawing)?;
    }
    let (method, modulus) = (args.method, args.count.modulus.clone());
    Ok(match ground(&args.steps, input)? {
        Ground::Plain(board) => Box::new(Cycles { board, method, modulus }),
        Ground::Graph(board) => Box::new(Cycles { board, method, modulus }),
    })
}

pub fn queens(args: &QueensArgs, input: Input) -> Result<Box<dyn Question>> {
    let Drawing { board, queens: placed, .. } = chessboard("queens", input)?;
    let (unique, colours, modulus) = (args.unique, args.colors, args.count.modulus.clone());
    Ok(Box::new(Queens { board, placed, unique, colours, modulus }))
}

pub fn rooks(args: &RooksArgs, input: Input) -> Result<Box<dyn Question>> {
    let drawing = chessboard("rooks", input)?;
    refuse_queens("rooks", &drawing)?;
    let (through_holes, count, modulus) =
        (args.through_holes, args.rooks, args.count.modulus.clone());
    Ok(Box::new(Rooks { board: drawing.board, through_holes, count, modulus }))
}

enum Ground {
    Plain(Board),
    Graph(Graph),
}

fn ground(steps: &StepArgs, input: Input) -> Result<Ground> {
    match input {
        Input::Graph(_) if steps.moves.is_some() || steps.wrap.is_some() => Err(Error::Input(
            "--moves and --wrap are for boards; a list of edges gives every step".into(),
        )),
        Input::Graph(graph) => Ok(Ground::Graph(graph)),
        Input::Drawing(Drawing { board, layers, .. }) => {
            let lattice =
                Lattice { board, layers, moves: steps.moves.unwrap_or_default(), wrap: steps.wrap };
            if lattice.is_plain() {
                Ok(Ground::Plain(lattice.board))
            } else {
                Graph::of(lattice).map(Ground::Graph)
            }
        }
    }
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

fn refuse_ends(command: &str, drawing: &Drawing) -> Result<()> {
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
