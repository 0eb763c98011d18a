//! Lays an answer out as text or JSON. The layout follows from the problem's description, so
//! merged shards print just as a whole run does.

use gridcount::BigUint;
use gridcount::board::Board;
use serde_json::{Value, json};

pub struct Answer<'a> {
    pub problem: &'a Value,
    pub counts: &'a [BigUint],
}

impl Answer<'_> {
    pub fn lines(&self) -> Vec<String> {
        let Some(rows) = self.by_cell() else {
            return self.counts.iter().map(BigUint::to_string).collect();
        };
        let line = |row: Vec<Option<String>>| {
            row.iter().map(|cell| cell.as_deref().unwrap_or("#")).collect::<Vec<_>>().join(" ")
        };
        rows.into_iter().map(line).collect()
    }

    pub fn json(&self) -> Value {
        match self.by_cell() {
            Some(rows) => json!({ "counts": rows }),
            None => json!({ "count": self.counts.iter().sum::<BigUint>().to_string() }),
        }
    }

    /// The rows of a count by start, with nothing for a hole.
    fn by_cell(&self) -> Option<Vec<Vec<Option<String>>>> {
        let board = board(self.problem).filter(|_| self.problem["by_start"] == true)?;
        let mut counts = self.counts.iter().map(BigUint::to_string);
        let cells: Vec<_> = board
            .cells()
            .map(|cell| board.is_open(cell).then(|| counts.next()).flatten())
            .collect();
        Some(cells.chunks(board.cols()).map(<[_]>::to_vec).collect())
    }
}

fn board(problem: &Value) -> Option<Board> {
    serde::Deserialize::deserialize(&problem["board"]).ok()
}

/// A problem's description with its modulus.
pub fn with_modulus(problem: &Value, modulus: Option<&BigUint>) -> Value {
    joined([problem.clone(), json!({ "mod": modulus.map(BigUint::to_string) })])
}

/// What was counted, in words.
pub fn summary(problem: &Value) -> String {
    let board = board(problem).map(|board| board.to_string()).unwrap_or_default();
    let direction = if problem["directed"] == true { "directed" } else { "undirected" };
    let mut words =
        format!("{direction} {} on {board}", problem["command"].as_str().unwrap_or_default());
    for (key, preposition) in [("start", "from"), ("end", "to")] {
        words.extend(problem[key].as_str().map(|cell| format!(" {preposition} {cell}")));
    }
    words.extend((problem["by_start"] == true).then_some(", by start"));
    words.extend(problem["mod"].as_str().map(|modulus| format!(", modulo {modulus}")));
    words
}

/// The fields of all of `objects`.
pub fn joined(objects: impl IntoIterator<Item = Value>) -> Value {
    let fields = objects
        .into_iter()
        .filter_map(|object| if let Value::Object(fields) = object { Some(fields) } else { None });
    Value::Object(fields.flatten().collect())
}
