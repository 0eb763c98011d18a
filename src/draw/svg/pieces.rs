//! The shapes of the pieces, each about the centre of a cell.

use super::canvas::{Canvas, INK, PAPER, Xy, outlined, stroke};
use crate::draw::scene::Piece;

const FOOT: &str = "M-11 15v-2.5q0-2 2-2h18q2 0 2 2v2.5z";
const CROWN: &str = "M-8 10.5L-13.5-7L-6.5 2L-7-11L-2.3 .5L0-13L2.3 .5L7-11L6.5 2L13.5-7L8 10.5z";
const PEARLS: [Xy; 5] = [[-13.5, -8.0], [-7.0, -12.0], [0.0, -13.6], [7.0, -12.0], [13.5, -8.0]];
const CROWN_BANDS: &str = "M-7.5 6.7h15M-7.5 10.5h15";
const TOWER: &str =
    "M-7.5 10.5L-6-4L-9.5-7V-14h4.2v3.4h3.2V-14h4.2v3.4h3.2V-14h4.2V-7L6-4L7.5 10.5z";
const TOWER_BANDS: &str = "M-5.3-4.5h10.6M-7 10.5h14";

pub fn id(piece: Piece) -> &'static str {
    match piece {
        Piece::Queen | Piece::BlackQueen => "queen",
        Piece::WhiteQueen => "white-queen",
        Piece::Rook => "rook",
    }
}

/// Defines every piece under its [`id`].
pub fn define(canvas: &mut Canvas) {
    for piece in [Piece::Queen, Piece::WhiteQueen, Piece::Rook] {
        let (colour, trim) = if piece == Piece::WhiteQueen { (PAPER, INK) } else { (INK, PAPER) };
        let (body, pearls, bands) = match piece {
            Piece::Rook => (TOWER, &[][..], TOWER_BANDS),
            _ => (CROWN, &PEARLS[..], CROWN_BANDS),
        };
        let style = outlined(colour, INK, 1.3);
        canvas.group(&format!(r#"id="{}""#, id(piece)), |canvas| {
            canvas.path(&format!("{body}{FOOT}"), &style);
            pearls.iter().for_each(|&pearl| canvas.disc(pearl, 1.9, &style));
            canvas.path(bands, &stroke(trim, 1.0));
        });
    }
}
