//! The stages that take a vector through a half, compiled for each class when it is first needed.

use std::sync::Arc;

use super::crossing::{Crossing, Port};
use super::half::{Half, Line};
use super::memo::Memo;
use super::patterns::Place;
use super::seam::Seam;
use crate::paths::transfer::circuit::{Circuit, Term};
use crate::paths::transfer::cut::{Class, Cut, LEFT, RIGHT};
use crate::paths::transfer::layout::Layout;
use crate::paths::transfer::rule::{self, NONE, Strand};
use crate::paths::transfer::side::{Pattern, Side};

/// A line of more cells is crossed in two stages. That copies its vector once more, but a program
/// for all of a longer line would outgrow the counters.
pub const WHOLE_LINE_CELLS: usize = 8;

/// Makes the stages of one kind of device.
pub trait Coder {
    type Stage;

    fn stage(&self, crossing: &Crossing) -> Self::Stage;

    /// Whether the right quarter less `level` hooks, with so many states in and out, may be one stage.
    fn is_small(&self, half: &Half, level: usize, states: [usize; 2]) -> bool;

    /// That stage, unless the circuit adds too many bits to a counter.
    fn flat(&self, circuit: &Circuit, growth_bits: u32, output: &Port) -> Option<Self::Stage>;
}

/// A column of the left quarter. Its last stage has an output for each of `strands`, which it
/// sends across the seam.
pub struct Column<S> {
    pub stages: Vec<S>,
    pub strands: Vec<Strand>,
}

impl<S> Column<S> {
    pub fn last(&self) -> &S {
        &self.stages[self.stages.len() - 1]
    }

    /// The output that sends `strand`.
    pub fn port(&self, strand: Strand) -> usize {
        let port = self.strands.iter().position(|&own| own == strand);
        port.expect("a pattern that matters has states")
    }
}

/// A hook and all inside it: the `column`, then an `inner` quarter on each of its outputs, then
/// the `row` on theirs. A small quarter is all in its column.
pub struct Quarter<S> {
    pub column: Vec<S>,
    pub inner: Vec<Arc<Self>>,
    pub row: Vec<S>,
    /// The whole quarter, if it is small.
    flat: Option<Circuit>,
}

impl<S> Quarter<S> {
    /// The stage whose only output is the quarter's.
    pub fn last(&self) -> &S {
        self.row.last().unwrap_or(&self.column[0])
    }
}

/// Compiles the halves of one seam.
pub struct Compiler<C: Coder> {
    pub seam: Arc<Seam>,
    pub coder: C,
    sides: Memo<u32, Arc<Side>>,
    layouts: Memo<Cut, Arc<Layout>>,
    copies: Memo<Place, Arc<Column<C::Stage>>>,
    columns: Memo<Place, Arc<Column<C::Stage>>>,
    /// By the column of the outermost hook.
    quarters: Memo<Place, Option<Arc<Quarter<C::Stage>>>>,
}

impl<C: Coder> Compiler<C> {
    pub fn new(seam: Arc<Seam>, coder: C) -> Self {
        Self {
            seam,
            coder,
            sides: Memo::default(),
            layouts: Memo::default(),
            copies: Memo::default(),
            columns: Memo::default(),
            quarters: Memo::default(),
        }
    }

    /// A column of no cells, which only copies the vector before `place`.
    pub fn copy(&self, place: Place) -> Arc<Column<C::Stage>> {
        self.copies.get(&place, || {
            let (half, ports) = (self.half(place), [self.input(place)]);
            let line = &half.columns[place.col];
            let stage = |carried| {
                let whole = crossing(half, line, &ports, &ports);
                self.coder.stage(&Crossing { rules: &line.rules[..1], carried, ..whole })
            };
            let stages = if line.rules.len() <= WHOLE_LINE_CELLS + 1 {
                vec![stage(None)]
            } else {
                vec![stage(Some(RIGHT)), stage(Some(LEFT))]
            };
            Arc::new(Column { stages, strands: vec![NONE] })
        })
    }

    /// A column of the left quarter.
    pub fn column(&self, place: Place) -> Arc<Column<C::Stage>> {
        self.columns.get(&place, || {
            let (half, input) = (self.half(place), [self.input(place)]);
            let (strands, outputs): (Vec<_>, Vec<_>) = rule::strands(1, place.class.walks)
                .map(|strand| (strand, self.branch(place, strand)))
                .filter(|(_, port)| !port.layout.blocks.is_empty())
                .unzip();
            let line = &half.columns[place.col];
            let stages = self.stages(&crossing(half, line, &input, &outputs), line, place, true);
            Arc::new(Column { stages, strands })
        })
    }

    /// The right quarter of each half for the x of this class, unless one gives only zero.
    pub fn right_quarters(&self, class: Class) -> Option<Vec<Arc<Quarter<C::Stage>>>> {
        let quarter = |half| self.quarter(Place { half, col: self.seam.left(), class });
        self.seam.right_halves(class).map(quarter).collect()
    }

    /// The hook at `place` and all inside it, unless that maps every vector to zero.
    fn quarter(&self, place: Place) -> Option<Arc<Quarter<C::Stage>>> {
        self.quarters.get(&place, || self.compile_quarter(place).map(Arc::new))
    }

    fn compile_quarter(&self, place: Place) -> Option<Quarter<C::Stage>> {
        let (half, level) = (self.half(place), place.col - self.seam.left());
        let (column_line, row_line) = (&half.columns[place.col], &half.rows[level]);
        let (input, output) = ([self.input(place)], [self.port(place, row_line, &row_line.cut, 0)]);
        let states = [&input, &output].map(|[port]| port.layout.states() as usize);
        if states.contains(&0) {
            return None;
        }
        let flat = |circuit: Circuit, stage| {
            (!circuit.is_zero()).then(|| Quarter {
                column: vec![stage],
                inner: Vec::new(),
                row: Vec::new(),
                flat: Some(circuit),
            })
        };
        if level == half.hooks() {
            // No cell is left, so the two cuts are one, with no edges.
            let circuit = Circuit::identity(states[0]);
            let stage = self.coder.flat(&circuit, 0, &output[0]).expect("it adds nothing");
            return flat(circuit, stage);
        }

        let (mut inner, mut inner_inputs, mut inner_outputs) = (Vec::new(), Vec::new(), Vec::new());
        for corner in rule::strands(2, place.class.walks) {
            let next = self.after(place, corner);
            let Some(quarter) = self.quarter(next) else { continue };
            let line = &half.rows[level + 1];
            inner.push(quarter);
            inner_inputs.push(self.branch(place, corner));
            inner_outputs
                .push(Port { branch: corner.into(), ..self.port(next, line, &line.cut, 1) });
        }
        if inner.is_empty() {
            return None;
        }
        let column = crossing(half, column_line, &input, &inner_inputs);
        let row = Crossing {
            odd_blue: place.class.twist & 1 == 1,
            ..crossing(half, row_line, &inner_outputs, &output)
        };

        let circuits: Option<Vec<&Circuit>> =
            inner.iter().map(|inner| inner.flat.as_ref()).collect();
        if let Some(circuits) = circuits.filter(|_| self.coder.is_small(half, level, states)) {
            let (circuit, growth_bits) =
                chained(&column.circuit(), &circuits, &row.circuit()).simplified();
            if let Some(stage) = self.coder.flat(&circuit, growth_bits, &output[0]) {
                return flat(circuit, stage);
            }
        }
        Some(Quarter {
            column: self.stages(&column, column_line, place, true),
            inner,
            row: self.stages(&row, row_line, place, false),
            flat: None,
        })
    }

    fn half(&self, place: Place) -> &Half {
        &self.seam.halves[place.half]
    }

    /// The next column, once that at `place` has ended holding `strand`.
    fn after(&self, place: Place, strand: Strand) -> Place {
        let class = place.class.followed_by(strand, place.col.min(self.seam.left()));
        Place { col: place.col + 1, class, ..place }
    }

    fn port(&self, place: Place, line: &Line, cut: &Cut, first: usize) -> Port {
        let cut = self.half(place).beside(cut, place.class);
        let side = |edges| self.sides.get(&edges, || Arc::new(Side::new(edges, cut.walks)));
        let layout = self.layouts.get(&cut, || Arc::new(Layout::new(&cut, cut.edges.map(side), 1)));
        Port { layout, positions: [first, first + line.middle], branch: 0 }
    }

    /// The vector before the column at `place`.
    pub fn input(&self, place: Place) -> Port {
        let line = &self.half(place).columns[place.col];
        self.port(place, line, &line.cut, 1)
    }

    /// The output of the column at `place` where it ends holding `strand`.
    fn branch(&self, place: Place, strand: Strand) -> Port {
        let last = self.half(place).columns[place.col].rules.len() - 1;
        Port {
            branch: Pattern::from(strand) << (2 * last),
            ..self.input(self.after(place, strand))
        }
    }

    /// `whole` as one stage, or as two that meet just past the line's middle cell.
    fn stages(
        &self,
        whole: &Crossing,
        line: &Line,
        place: Place,
        is_column: bool,
    ) -> Vec<C::Stage> {
        if line.rules.len() <= WHOLE_LINE_CELLS + 1 {
            return vec![self.coder.stage(whole)];
        }
        // A column's first cell comes after a wall.
        let halfway = [self.port(place, line, &line.halfway, is_column.into())];
        let start = halfway[0].positions[1];
        let first = Crossing {
            rules: &line.rules[..=start],
            outputs: &halfway,
            carried: Some(RIGHT),
            ..*whole
        };
        let second = Crossing {
            rules: &line.rules[start..],
            start,
            inputs: &halfway,
            carried: Some(LEFT),
            ..*whole
        };
        [first, second].iter().map(|crossing| self.coder.stage(crossing)).collect()
    }
}

fn crossing<'a>(
    half: &Half,
    line: &'a Line,
    inputs: &'a [Port],
    outputs: &'a [Port],
) -> Crossing<'a> {
    let free = half.problem.free;
    Crossing { rules: &line.rules, start: 0, free, odd_blue: false, inputs, outputs, carried: None }
}

/// `first`, then each of `middle` on its share of the outputs, then `last` on all of theirs.
fn chained(first: &Circuit, middle: &[&Circuit], last: &Circuit) -> Circuit {
    let (mut circuit, inputs) = Circuit::with_inputs(first.zero as usize);
    let mut shares: &[Term] = &circuit.apply(first, &inputs);
    let mut results = Vec::new();
    for inner in middle {
        let share = shares.split_off(..inner.zero as usize).expect("each has a share");
        results.extend(circuit.apply(inner, share));
    }
    let outputs = circuit.apply(last, &results);
    circuit.with_outputs(&outputs)
}
