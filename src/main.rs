//! The `gridcount` command.

fn main() {}
