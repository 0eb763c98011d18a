//! Lays an answer out as text or JSON. The layout follows from the problem's description, so
//! merged shards print just as a whole run does.

use gridcount::BigUint;
use gridcount::board::{Lattice, Origin};
use gridcount::run::joined;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::console::plural;

/// The counts by start on a board or a box: layers of rows, with nothing for a hole.
type Layers = Vec<Vec<Vec<Option<String>>>>;

pub enum Answer {
    Count(String),
    Polynomial(Vec<String>),
    ByCell { layers: Layers, is_box: bool },
    ByVertex(Vec<(String, String)>),
}

impl Answer {
    pub fn new(problem: &Value, counts: &[BigUint]) -> Self {
        let mut counts = counts.iter().map(BigUint::to_string);
        match (problem["by_start"] == true).then(|| Origin::deserialize(problem).ok()).flatten() {
            Some(Origin::Lattice(lattice)) => Self::ByCell {
                layers: laid_out(&lattice, counts),
                is_box: lattice.layers.is_some(),
            },
            Some(Origin::List { vertices, .. }) => {
                Self::ByVertex(vertices.into_iter().zip(counts).collect())
            }
            None if problem["polynomial"] == true => Self::Polynomial(counts.collect()),
            None => Self::Count(counts.next().unwrap_or_default()),
        }
    }

    pub fn lines(self) -> Vec<String> {
        match self {
            Self::Count(count) => vec![count],
            Self::Polynomial(counts) => {
                counts.iter().enumerate().map(|(k, count)| format!("{k} {count}")).collect()
            }
            Self::ByVertex(counts) => {
                counts.iter().map(|(name, count)| format!("{name} {count}")).collect()
            }
            Self::ByCell { layers, .. } => {
                let line = |row: &Vec<Option<String>>| {
                    row.iter()
                        .map(|cell| cell.as_deref().unwrap_or("#"))
                        .collect::<Vec<_>>()
                        .join(" ")
                };
                let pictures: Vec<Vec<String>> =
                    layers.iter().map(|rows| rows.iter().map(line).collect()).collect();
                pictures.join(&String::new())
            }
        }
    }

    pub fn json(self) -> Value {
        match self {
            Self::Count(count) => json!({ "count": count }),
            Self::Polynomial(counts) => json!({ "counts": counts }),
            Self::ByVertex(counts) => {
                json!({ "counts": counts.into_iter().map(|(name, count)| (name, count.into())).collect::<Map<_, _>>() })
            }
            Self::ByCell { layers, is_box: true } => json!({ "counts": layers }),
            Self::ByCell { layers, is_box: false } => json!({ "counts": layers.concat() }),
        }
    }
}

fn laid_out(lattice: &Lattice, mut counts: impl Iterator<Item = String>) -> Layers {
    let [layers, rows, cols] = lattice.sides();
    let mut cell =
        |point| lattice.board.is_open(lattice.cell(point)).then(|| counts.next()).flatten();
    (0..layers)
        .map(|layer| {
            (0..rows).map(|row| (0..cols).map(|col| cell([layer, row, col])).collect()).collect()
        })
        .collect()
}

/// A problem's description with its modulus.
pub fn with_modulus(problem: &Value, modulus: Option<&BigUint>) -> Value {
    joined([problem.clone(), json!({ "mod": modulus.map(BigUint::to_string) })])
}

/// What was counted, in words.
pub fn summary(problem: &Value) -> String {
    let either = |key: &str, yes, no| {
        problem[key].as_bool().map(|flag| if flag { yes } else { no }).unwrap_or_default()
    };
    let text = |key: &str, before: &str| {
        problem[key].as_str().map(|text| format!("{before}{text}")).unwrap_or_default()
    };
    let placed = problem["placed"].as_array().map_or(0, Vec::len);
    [
        either("directed", "directed ", "undirected ").into(),
        either("max_weight", "the heaviest ", "").into(),
        problem["rooks"].as_u64().map(|rooks| format!("{rooks} ")).unwrap_or_default(),
        text("command", ""),
        text("pieces", " "),
        if problem["colors"] == 2 { " of two colours".into() } else { String::new() },
        Origin::deserialize(problem).map(|origin| format!(" on {origin}")).unwrap_or_default(),
        text("start", " from "),
        text("end", " to "),
        if placed > 0 { format!(", {placed} placed") } else { String::new() },
        either("by_start", ", by start", "").into(),
        either("unique", ", up to symmetry", "").into(),
        match problem["board"]["picture"] {
            Value::Null => String::new(),
            _ => {
                either("holes_stop_attacks", ", holes stop attacks", ", holes do not stop attacks")
                    .into()
            }
        },
        problem["clues"]
            .as_array()
            .map(|clues| format!(", with {}", plural(clues.len(), "clue")))
            .unwrap_or_default(),
        problem["limit"].as_u64().map(|limit| format!(", up to {limit}")).unwrap_or_default(),
        text("mod", ", modulo "),
    ]
    .concat()
}
