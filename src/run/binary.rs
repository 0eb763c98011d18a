//! Numbers and lists in a saved state: 8 bytes, the lowest first, and a length before the items.

use std::io::{self, Read, Write};

pub fn write_number(file: &mut dyn Write, number: usize) -> io::Result<()> {
    file.write_all(&(number as u64).to_le_bytes())
}

pub fn read_number(file: &mut dyn Read) -> io::Result<usize> {
    let mut bytes = [0; 8];
    file.read_exact(&mut bytes)?;
    usize::try_from(u64::from_le_bytes(bytes)).map_err(io::Error::other)
}

/// Writes the number of `items`, and then each.
pub fn write_list<T>(
    file: &mut dyn Write,
    items: &[T],
    write: impl Fn(&T, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    write_number(file, items.len())?;
    items.iter().try_for_each(|item| write(item, file))
}

/// Reads what [`write_list`] wrote.
pub fn read_list<T>(
    file: &mut dyn Read,
    read: impl Fn(&mut dyn Read) -> io::Result<T>,
) -> io::Result<Vec<T>> {
    (0..read_number(file)?).map(|_| read(file)).collect()
}
