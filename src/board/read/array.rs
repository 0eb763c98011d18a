//! Finds the rows of a nested array.

use serde_json::value::RawValue;

use super::Source;
use super::table::{Cells, Table};
use crate::Result;

/// The rows of the array in `source`. Text before it, such as `grid =`, is a title.
pub fn find(source: &Source) -> Result<Table<'_>> {
    let text = &source.text;
    let Some(start) = text.find('[') else {
        return Err(source.error("no nested array, such as [[1,0],[0,2]], is in the file"));
    };
    let (title, array) = text.split_at(start);
    let arrays: Vec<&RawValue> = serde_json::from_str(array).map_err(|error| {
        let line =
            array.lines().nth(error.line().saturating_sub(1)).unwrap_or(&array[array.len()..]);
        let place = &line[line.floor_char_boundary(error.column().saturating_sub(1))..];
        source.error_at(place, "this is not a nested array, such as [[1,0],[0,2]]")
    })?;
    let mut rows = Vec::new();
    for row in arrays.iter().map(|row| row.get()) {
        let cells = row.strip_prefix('[').and_then(|row| row.strip_suffix(']'));
        rows.push(cells.ok_or_else(|| source.error_at(row, "each row must be an array"))?);
    }
    let titles = title.lines().filter(|line| !line.trim().is_empty()).collect();
    let table = Table { source, cells: Cells::Words, rows, titles };
    if table.rows.is_empty() || table.width() == 0 {
        return Err(source.error_at(array, "the array is empty"));
    }
    table.check_is_rectangle()?;
    Ok(table)
}
