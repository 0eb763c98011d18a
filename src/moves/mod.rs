//! The fewest queen moves.
