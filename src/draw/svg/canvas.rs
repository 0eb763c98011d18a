//! SVG elements. Styles are attributes, which every converter and editor reads.

use std::fmt::{Display, Write};

use crate::draw::escape::xml;

/// Distances from the left and from the top.
pub type Xy = [f64; 2];

/// The side of a cell.
pub const CELL: f64 = 40.0;
pub const INK: &str = "#1c1f26";
pub const PAPER: &str = "#ffffff";
/// The width of a digit or an average letter in the widest common sans-serif, at size 1.
const LETTER_WIDTH: f64 = 0.64;

/// About how wide `text` is at `size`.
pub fn text_width(text: &str, size: f64) -> f64 {
    let width = |letter: char| if letter.is_ascii() { LETTER_WIDTH } else { 1.0 };
    text.chars().map(width).sum::<f64>() * size
}

/// A length with no more digits than can be seen.
pub fn short(length: f64) -> f64 {
    (length * 100.0).round() / 100.0
}

/// A point in path data.
pub fn pair([x, y]: Xy) -> String {
    format!("{} {}", short(x), short(y))
}

pub fn fill(colour: &str) -> String {
    format!(r#"fill="{colour}""#)
}

pub fn outlined(colour: &str, outline: &str, width: f64) -> String {
    format!(r#"fill="{colour}" stroke="{outline}" stroke-width="{width}""#)
}

pub fn stroke(colour: &str, width: f64) -> String {
    outlined("none", colour, width)
}

#[derive(Default)]
pub struct Canvas(pub String);

impl Canvas {
    pub fn push(&mut self, markup: impl Display) {
        writeln!(self.0, "{markup}").expect("a string takes any text");
    }

    pub fn group(&mut self, attributes: &str, content: impl FnOnce(&mut Self)) {
        self.push(format_args!("<g {attributes}>"));
        content(self);
        self.push("</g>");
    }

    pub fn shifted(&mut self, by: Xy, content: impl FnOnce(&mut Self)) {
        self.group(&format!(r#"transform="translate({})""#, pair(by)), content);
    }

    pub fn path(&mut self, data: &str, style: &str) {
        if !data.is_empty() {
            self.push(format_args!(r#"<path d="{data}" {style}/>"#));
        }
    }

    pub fn rectangle(&mut self, corner: Xy, size: Xy, style: &str) {
        let ([x, y], [width, height]) = (corner.map(short), size.map(short));
        self.push(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" {style}/>"#
        ));
    }

    pub fn square(&mut self, centre: Xy, side: f64, style: &str) {
        self.rectangle(centre.map(|along| along - side / 2.0), [side; 2], style);
    }

    pub fn disc(&mut self, centre: Xy, radius: f64, style: &str) {
        let [x, y] = centre.map(short);
        self.push(format_args!(r#"<circle cx="{x}" cy="{y}" r="{radius}" {style}/>"#));
    }

    /// Text about `centre`. The baseline is worked out here, as viewers disagree on how to centre.
    pub fn text(&mut self, centre: Xy, size: f64, style: &str, text: &str) {
        if text.is_empty() {
            return;
        }
        let [x, y, size] = [centre[0], centre[1] + 0.36 * size, size].map(short);
        let text = xml(text);
        self.push(format_args!(
            r#"<text x="{x}" y="{y}" font-size="{size}" {style}>{text}</text>"#
        ));
    }

    /// A copy of the definition `id`, with its origin `at`.
    pub fn copy(&mut self, id: &str, at: Xy, scale: f64) {
        let transform = format!("translate({}) scale({scale})", pair(at));
        self.push(format_args!(r##"<use xlink:href="#{id}" transform="{transform}"/>"##));
    }
}
