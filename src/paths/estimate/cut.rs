//! The edges across the cut before a cell, and how they are connected behind it.

use super::floor::Site;

/// The number of neighbouring positions that make a [pattern](super::patterns).
pub const WINDOW: usize = 5;
/// Unused bits below the first position, so that a window may hang over the edge of the board.
pub const MARGIN: usize = WINDOW - 1;
/// The bits from here up hold the number of free ends still to place, two bits for each colour.
const ENDS_SHIFT: usize = 60;
const POSITIONS: u64 = (1 << ENDS_SHIFT) - 1;
/// The last window stops short of those bits.
pub const MOST_POSITIONS: usize = ENDS_SHIFT - 2 * MARGIN;
/// The number of values of [`Cut::ends_left`].
pub const ENDS_LEFT: usize = 16;

/// What an edge leads back to: an edge further right, an edge further left, or an end of the path.
pub const OPENS: u64 = 1;
pub const CLOSES: u64 = 2;
const TO_END: u64 = 3;

/// Two bit planes of those symbols, by [position](Site::position).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cut {
    low: u64,
    high: u64,
}

/// One way across a cell.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub cut: Cut,
    /// Whether the edges down and to the right are used.
    pub exits: [bool; 2],
    /// Whether a free end lies on the cell.
    pub is_end: bool,
    /// The bit of an edge elsewhere whose symbol changed.
    pub relabelled: Option<usize>,
}

impl Crossing {
    /// Visits the ways to go on, when strands with these symbols enter a cell with no edge yet.
    #[inline(always)]
    fn meet(self, site: Site, is_cycle: bool, [a, b]: [u64; 2], visit: &mut impl FnMut(Self)) {
        let bit = site.position + MARGIN;
        match (a, b) {
            (0, 0) => {
                if site.exits == [true; 2] {
                    let cut = self.cut.with(bit, OPENS).with(bit + 1, CLOSES);
                    visit(Self { cut, exits: [true; 2], ..self });
                }
            }
            (0, _) | (_, 0) => {
                if site.exits[0] {
                    visit(Self { cut: self.cut.with(bit, a | b), exits: [true, false], ..self });
                }
                if site.exits[1] {
                    visit(Self {
                        cut: self.cut.with(bit + 1, a | b),
                        exits: [false, true],
                        ..self
                    });
                }
            }
            (CLOSES, OPENS) => visit(self),
            (OPENS, CLOSES) | (TO_END, TO_END) => {
                if site.is_last && is_cycle == (a == OPENS) {
                    visit(self);
                }
            }
            // The far end of one strand now leads where the other strand did.
            _ => {
                let partner = self.cut.partner(bit, a.min(b));
                let cut = self.cut.with(partner, a.max(b));
                visit(Self { cut, relabelled: Some(partner), ..self });
            }
        }
    }
}

impl Cut {
    pub fn start(free: [u8; 2]) -> Self {
        Self { low: u64::from(free[0] + 4 * free[1]) << ENDS_SHIFT, high: 0 }
    }

    /// The free ends still to place: the black ones, and four times the white.
    #[inline(always)]
    pub fn ends_left(self) -> usize {
        (self.low >> ENDS_SHIFT) as usize
    }

    /// A bit for each edge in use.
    #[inline(always)]
    pub fn edges(self) -> u64 {
        (self.low | self.high) & POSITIONS
    }

    /// The number of edges that enter the cell at `position`.
    #[inline(always)]
    pub fn entering(self, position: usize) -> u32 {
        let edges = self.edges() >> (position + MARGIN);
        (edges & 1) as u32 + (edges >> 1 & 1) as u32
    }

    /// The low plane of the window that starts at `bit`, and above it the high plane.
    #[inline(always)]
    pub fn window(self, bit: usize) -> usize {
        const MASK: u64 = (1 << WINDOW) - 1;
        (self.low >> bit & MASK | (self.high >> bit & MASK) << WINDOW) as usize
    }

    /// The cut with every position moved up.
    #[inline(always)]
    pub fn shifted(self, by: usize) -> Self {
        Self { low: self.low & !POSITIONS | (self.low & POSITIONS) << by, high: self.high << by }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        (self.low ^ self.high.wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    /// Visits every way across `site`.
    #[inline(always)]
    pub fn cross(self, site: Site, is_cycle: bool, mut visit: impl FnMut(Crossing)) {
        let bit = site.position + MARGIN;
        let (left, up) = (self.symbol(bit), self.symbol(bit + 1));
        let cut = self.with(bit, 0).with(bit + 1, 0);
        let blank = Crossing { cut, exits: [false; 2], is_end: false, relabelled: None };
        // An end is a strand that enters the cell from nowhere.
        let has_room = left == 0 || up == 0;
        match site.degree {
            0 => visit(blank),
            1 if !has_room => {}
            1 => blank.meet(site, is_cycle, [left | up, TO_END], &mut visit),
            _ => blank.meet(site, is_cycle, [left, up], &mut visit),
        }
        if let Some(colour) = site.end_colour
            && self.ends_left() >> (2 * colour) & 3 > 0
            && has_room
        {
            let cut = Self { low: cut.low - (1 << (ENDS_SHIFT + 2 * colour)), ..cut };
            let ended = Crossing { cut, is_end: true, ..blank };
            ended.meet(site, is_cycle, [left | up, TO_END], &mut visit);
        }
    }

    #[inline(always)]
    fn symbol(self, bit: usize) -> u64 {
        self.low >> bit & 1 | (self.high >> bit & 1) << 1
    }

    #[inline(always)]
    fn with(self, bit: usize, symbol: u64) -> Self {
        let set = |plane: u64, value: u64| plane & !(1 << bit) | value << bit;
        Self { low: set(self.low, symbol & 1), high: set(self.high, symbol >> 1) }
    }

    /// The bit of the first unmatched bracket that matches a `bracket` at `bit`.
    #[inline(always)]
    fn partner(self, bit: usize, bracket: u64) -> usize {
        let (brackets, rightward) = ((self.low ^ self.high) & POSITIONS, bracket == OPENS);
        let mut ahead = brackets & if rightward { !0 << bit } else { !(!0 << bit) };
        let mut depth = 1;
        loop {
            let next = if rightward { ahead.trailing_zeros() } else { ahead.ilog2() } as usize;
            depth += if self.symbol(next) == bracket { 1 } else { -1 };
            if depth == 0 {
                return next;
            }
            ahead ^= 1 << next;
        }
    }
}
