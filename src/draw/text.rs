//! Pictures for a terminal. Colour only repeats what the characters already say.

use num_bigint::BigUint;

use super::escape::printable;
use super::heat::{self, Scale};
use super::scene::{End, Figure, Route, Scene};
use super::stage::{Shape, Stage, cell_of};
use crate::board::Lattice;

/// By the sides that a line leaves through: 1 up, 2 left, 4 right and 8 down.
const LINES: [&str; 16] =
    ["•", "╹", "╸", "┛", "╺", "┗", "━", "┻", "╻", "┃", "┓", "┫", "┏", "┣", "┳", "╋"];
const RIGHT: usize = 4;
const SHADES: [&str; 4] = ["░░", "▒▒", "▓▓", "██"];
const NO_SHADE: &str = "··";
const COUNT_DIGITS: usize = 4;

/// An ANSI style, as the parameters of its escape sequence.
type Style = &'static str;
const PLAIN: Style = "";
const FAINT: Style = "2";
const BOLD: Style = "1";
const LINE: Style = "36";
const GREEN: Style = "1;32";
const RED: Style = "1;31";
const BLUE: Style = "1;34";
const YELLOW: Style = "1;33";
/// Light to dark on the 256-colour palette, and all legible on black and on white.
const SHADE_STYLES: [Style; 4] = ["38;5;185", "38;5;78", "38;5;38", "38;5;27"];

/// What one spot shows: `prefix` at its left, and `text` at its right.
#[derive(Clone, Default)]
struct Mark {
    prefix: &'static str,
    text: String,
    style: Style,
    joins_right: bool,
}

impl Mark {
    fn new(text: impl ToString, style: Style) -> Self {
        Self { text: text.to_string(), style, ..Self::default() }
    }

    fn width(&self) -> usize {
        self.prefix.chars().count() + self.text.chars().count()
    }
}

pub fn picture(stage: &Stage, scene: &Scene, colour: bool) -> String {
    let pen = Pen { colour };
    let mut lines = match (&stage.shape, scene) {
        (Shape::Network { names, .. }, Scene::Route(route)) => vec![pen.chain(names, route)],
        (Shape::Network { names, .. }, _) => pen.list(names, &marks(stage, scene)),
        (Shape::Cells(lattice), _) => pen.layers(lattice, &marks(stage, scene)),
    };
    match scene {
        Scene::Weighted { total, .. } => lines.push(format!("total weight {total}")),
        Scene::Heat { scale, .. } => lines.push(pen.legend(scale)),
        Scene::Route(_) | Scene::Pieces(_) => {}
    }
    lines.join("\n")
}

fn marks(stage: &Stage, scene: &Scene) -> Vec<Mark> {
    let mut marks = vec![Mark::new("#", BOLD); stage.spots()];
    stage.open.iter().for_each(|&spot| marks[spot] = Mark::new("·", FAINT));
    match scene {
        Scene::Route(route) => mark_route(&mut marks, route, exits(stage, route)),
        Scene::Pieces(pieces) => {
            pieces.iter().for_each(|&(spot, piece)| marks[spot] = piece_mark(piece));
        }
        Scene::Weighted { queens, weights, .. } => {
            for (spot, weight) in weights {
                marks[*spot] = Mark::new(format!("{weight} "), FAINT);
            }
            for &spot in queens {
                marks[spot] = Mark::new(format!("[{}]", marks[spot].text.trim_end()), YELLOW);
            }
        }
        Scene::Heat { counts, scale } => {
            counts.iter().for_each(|&(spot, count)| marks[spot] = heat_mark(scale, count));
        }
    }
    marks
}

fn piece_mark(figure: Figure) -> Mark {
    match figure {
        Figure::Plain(piece) => Mark::new(piece.letter(), YELLOW),
        Figure::BlackQueen => Mark::new("B", BLUE),
        Figure::WhiteQueen => Mark::new("W", YELLOW),
    }
}

fn heat_mark(scale: &Scale, count: &BigUint) -> Mark {
    let text = format!(" {}", heat::rounded(count, COUNT_DIGITS));
    let Some(level) = scale.level(count) else {
        return Mark { prefix: NO_SHADE, ..Mark::new(text, FAINT) };
    };
    let shade = ((level * SHADES.len() as f64) as usize).min(SHADES.len() - 1);
    Mark { prefix: SHADES[shade], ..Mark::new(text, SHADE_STYLES[shade]) }
}

/// The sides through which `route` leaves each cell, if it only steps between cells that share one.
fn exits(stage: &Stage, route: &Route) -> Option<Vec<usize>> {
    let Shape::Cells(lattice) = &stage.shape else { return None };
    let mut exits = vec![0; stage.spots()];
    for [from, to] in route.steps() {
        let (first, second) = (from.min(to), from.max(to));
        let [a, b] = [first, second].map(|spot| lattice.point(cell_of(lattice, spot)));
        let (leaving, entering) = match [0, 1, 2].map(|axis| a[axis].abs_diff(b[axis])) {
            [0, 0, 1] => (RIGHT, 2),
            [0, 1, 0] => (8, 1),
            _ => return None,
        };
        exits[first] |= leaving;
        exits[second] |= entering;
    }
    Some(exits)
}

/// Marks `route` with lines if it has `exits`, and otherwise with step numbers.
fn mark_route(marks: &mut [Mark], route: &Route, exits: Option<Vec<usize>>) {
    for (position, &spot) in route.spots.iter().enumerate() {
        let end = route.end_at(position);
        marks[spot] = match exits.as_ref().map(|exits| exits[spot]) {
            Some(sides) => Mark {
                joins_right: sides & RIGHT != 0,
                ..Mark::new(end.map_or(LINES[sides], End::letter), end.map_or(LINE, end_style))
            },
            None => Mark::new(
                format!("{}{}", end.map_or("", End::letter), position + 1),
                end.map_or(PLAIN, end_style),
            ),
        };
    }
}

fn end_style(end: End) -> Style {
    match end {
        End::Head => GREEN,
        End::Tail => RED,
    }
}

struct Pen {
    colour: bool,
}

impl Pen {
    fn styled(&self, text: &str, style: Style) -> String {
        if self.colour && style != PLAIN {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.into()
        }
    }

    fn padded(&self, mark: &Mark, width: usize) -> String {
        let padding = " ".repeat(width - mark.width());
        self.styled(&format!("{}{padding}{}", mark.prefix, mark.text), mark.style)
    }

    /// Each layer in a frame, side by side.
    fn layers(&self, lattice: &Lattice, marks: &[Mark]) -> Vec<String> {
        let [layers, rows, cols] = lattice.sides();
        let width = widest(marks);
        let across = |line: &dyn Fn(usize) -> String| {
            (0..layers).map(line).collect::<Vec<_>>().join(" ").trim_end().to_owned()
        };
        let inside = cols * (width + 1) + 1;
        let rule = |left, right| across(&|_| format!("{left}{}{right}", "─".repeat(inside)));
        let cell = |mark: &Mark| {
            let gap = if mark.joins_right { self.styled("━", LINE) } else { " ".into() };
            self.padded(mark, width) + &gap
        };
        let row = |row: usize| {
            across(&|layer| {
                let marks = &marks[(layer * rows + row) * cols..][..cols];
                format!("│ {}│", marks.iter().map(cell).collect::<String>())
            })
        };
        let heading = |_| across(&|layer| format!(" {layer:<inside$} "));
        let top = lattice.layers.map(heading).into_iter().chain([rule('┌', '┐')]);
        top.chain((0..rows).map(row)).chain([rule('└', '┘')]).collect()
    }

    /// A route as its vertices' names.
    fn chain(&self, names: &[String], route: &Route) -> String {
        let visited = route.spots.iter().chain(route.spots.first().filter(|_| route.is_closed));
        let name = |(position, &spot): (usize, &usize)| {
            self.styled(&printable(&names[spot]), route.end_at(position).map_or(PLAIN, end_style))
        };
        let link = self.styled(if route.is_closed { " ━ " } else { " → " }, LINE);
        visited.enumerate().map(name).collect::<Vec<_>>().join(&link)
    }

    /// A line for each vertex. Names come last, as their width on a terminal is unknown.
    fn list(&self, names: &[String], marks: &[Mark]) -> Vec<String> {
        let width = widest(marks);
        let line = |(name, mark): (&String, _)| {
            format!("{} │ {}", self.padded(mark, width), printable(name))
        };
        names.iter().zip(marks).map(line).collect()
    }

    fn legend(&self, scale: &Scale) -> String {
        let [least, most] = scale.end_labels();
        let shades = SHADES.iter().zip(SHADE_STYLES);
        let ramp: String = shades.map(|(shade, style)| self.styled(shade, style)).collect();
        let parts = [
            (scale.has_zero, format!("{NO_SHADE} 0")),
            (scale.most != BigUint::ZERO, format!("{least} {ramp} {most}")),
            (scale.is_logarithmic(), "log scale".into()),
        ];
        let shown = parts.into_iter().filter_map(|(is_shown, part)| is_shown.then_some(part));
        shown.collect::<Vec<_>>().join("   ")
    }
}

fn widest(marks: &[Mark]) -> usize {
    marks.iter().map(Mark::width).max().unwrap_or(0)
}
