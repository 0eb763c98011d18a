//! Tells a title from a row with a stray character. Skipping a row would change the count, so a
//! line that could be either is a row.

use super::table::Cells;

/// Whether `line`, above a board `width` cells wide, is a title.
pub fn is_title(line: &str, width: usize) -> bool {
    has_words(line) && !resembles_row(line, width)
}

fn is_foreign_letter(c: char) -> bool {
    c.is_alphabetic() && !"sexq".contains(c.to_ascii_lowercase())
}

pub fn has_words(line: &str) -> bool {
    let is_word =
        |run: &str| run.contains(is_foreign_letter) && run.chars().any(|c| !run.starts_with(c));
    line.matches(is_foreign_letter).count() >= 2
        && line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

fn resembles_row(line: &str, width: usize) -> bool {
    let is_drawn = |c: char| matches!(c, '.' | '#' | '*');
    let is_cell = |cell: &&str| cell.chars().all(|c| is_drawn(c) || c.is_ascii_digit() || c == '-');
    let is_one_drawn_word = Cells::Words.of(line).count() == 1 && line.contains(is_drawn);
    [Cells::Characters, Cells::Words].into_iter().any(|cells| {
        let like_cells = cells.of(line).filter(is_cell).count();
        cells.of(line).count() == width && (is_one_drawn_word || 2 * like_cells > width)
    })
}
