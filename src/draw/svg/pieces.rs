//! The shapes of the pieces, each about the centre of a cell.

use super::canvas::{Canvas, INK, PAPER, Xy, outlined, stroke};
use crate::draw::scene::Figure;
use crate::pieces::Piece;

const FOOT: &str = "M-11 15v-2.5q0-2 2-2h18q2 0 2 2v2.5z";
const CROWN: &str = "M-8 10.5L-13.5-7L-6.5 2L-7-11L-2.3 .5L0-13L2.3 .5L7-11L6.5 2L13.5-7L8 10.5z";
const PEARLS: [Xy; 5] = [[-13.5, -8.0], [-7.0, -12.0], [0.0, -13.6], [7.0, -12.0], [13.5, -8.0]];
const CROWN_BANDS: &str = "M-7.5 6.7h15M-7.5 10.5h15";
const TOWER: &str =
    "M-7.5 10.5L-6-4L-9.5-7V-14h4.2v3.4h3.2V-14h4.2v3.4h3.2V-14h4.2V-7L6-4L7.5 10.5z";
const TOWER_BANDS: &str = "M-5.3-4.5h10.6M-7 10.5h14";
const ROBE: &str =
    "M-8 10.5C-17-1-10-9-1.5-3V-9.5h-3.5v-3h3.5V-16h3v3.5h3.5v3h-3.5V-3C10-9 17-1 8 10.5z";
const ROBE_BANDS: &str = "M0-2v8M-9 6.7h18M-7.5 10.5h15";
const MITRE: &str = "M-5.5 10.5L-4.5 5.5C-11 0-7-7 0-12C7-7 11 0 4.5 5.5L5.5 10.5z";
const MITRE_BANDS: &str = "M0-6v7M-3-2.5h6M-4 5.8h8M-5 10.5h10";
const HORSE: &str =
    "M-7 10.5C-7 4-1 3 0-2.5L-5 0L-9 2.5L-12.5-1L-6.5-10L-5.5-15L-1.5-11.5C8-11 11-2 9.5 10.5z";
const HORSE_BANDS: &str = "M-5.2-6.3l1-.9M2-8.8C6.5-6 7.5 0 7 7M-6.5 10.5h15";

pub fn id(figure: Figure) -> &'static str {
    match figure {
        Figure::Plain(piece) => ["king", "queen", "rook", "bishop", "knight"][piece as usize],
        Figure::BlackQueen => "queen",
        Figure::WhiteQueen => "white-queen",
    }
}

/// Defines every figure under its [`id`].
pub fn define(canvas: &mut Canvas) {
    for figure in Piece::ALL.map(Figure::Plain).into_iter().chain([Figure::WhiteQueen]) {
        let (colour, trim) = if figure == Figure::WhiteQueen { (PAPER, INK) } else { (INK, PAPER) };
        let (body, pearls, bands): (_, &[Xy], _) = match figure {
            Figure::Plain(Piece::King) => (ROBE, &[], ROBE_BANDS),
            Figure::Plain(Piece::Rook) => (TOWER, &[], TOWER_BANDS),
            Figure::Plain(Piece::Bishop) => (MITRE, &[[0.0, -13.6]], MITRE_BANDS),
            Figure::Plain(Piece::Knight) => (HORSE, &[], HORSE_BANDS),
            _ => (CROWN, &PEARLS, CROWN_BANDS),
        };
        let style = outlined(colour, INK, 1.3);
        canvas.group(&format!(r#"id="{}""#, id(figure)), |canvas| {
            canvas.path(&format!("{body}{FOOT}"), &style);
            pearls.iter().for_each(|&pearl| canvas.disc(pearl, 1.9, &style));
            canvas.path(bands, &stroke(trim, 1.0));
        });
    }
}
