//! The states between two steps, and their saved form.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

use super::bits::Bits;
use super::page::{Page, Sizes};
use super::pool::Pool;
use crate::Result;
use crate::run::binary::{read_list, read_number, write_list, write_number};

/// The pages of some whole groups of states.
#[derive(Default)]
pub struct Bucket {
    pub pages: Vec<Page>,
}

impl Bucket {
    /// Its size if all its pages are as large as the first, as they nearly always are.
    pub fn bytes(&self) -> usize {
        self.pages.len() * self.pages.first().map_or(0, Page::bytes)
    }
}

/// States with their counts, in buckets by the groups of the next step.
pub struct Layer {
    pub steps_done: usize,
    pub states: usize,
    pub buckets: Vec<Bucket>,
}

impl Layer {
    /// One way to be in `shape` with a zero detail.
    pub fn root<Shape: Bits>(shape: Shape, pool: &Pool) -> Result<Self> {
        let sizes = Sizes { detail: 0, count: 1 };
        let mut page = pool.take_one(sizes.least_page_bytes::<Shape>())?;
        page.append(shape, &[0u64], sizes, |_, count| count[0] = 1);
        Ok(Self { steps_done: 0, states: 1, buckets: vec![Bucket { pages: vec![page] }] })
    }

    pub fn bytes(&self) -> usize {
        self.buckets.iter().map(Bucket::bytes).sum()
    }

    /// What `key` makes of the shape and detail of each state, and its count.
    pub fn counts<Shape: Bits, Key>(&self, key: fn(Shape, u128) -> Key) -> Vec<(Key, BigUint)> {
        let pages = self.buckets.iter().flat_map(|bucket| &bucket.pages);
        let mut counts = Vec::with_capacity(self.states);
        for record in pages.flat_map(Page::records) {
            counts.extend(record.entries::<u128>().map(|(detail, count)| {
                (key(record.shape, detail), BigUint::from_bytes_le(&count[..record.sizes.count]))
            }));
        }
        counts
    }

    pub fn write(&self, file: &mut dyn Write) -> io::Result<()> {
        write_number(file, self.steps_done)?;
        write_number(file, self.states)?;
        write_list(file, &self.buckets, |bucket, file| {
            write_list(file, &bucket.pages, |page, file| {
                write_number(file, page.0.len())?;
                file.write_all(&page.0)
            })
        })
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(file: &mut dyn Read, pool: &Pool) -> io::Result<Self> {
        let read_page = |file: &mut dyn Read| {
            let bytes = read_number(file)?;
            let mut page = pool.take_one(bytes).map_err(io::Error::other)?;
            page.0.resize(bytes, 0);
            file.read_exact(&mut page.0).map(|()| page)
        };
        Ok(Self {
            steps_done: read_number(file)?,
            states: read_number(file)?,
            buckets: read_list(file, |file| Ok(Bucket { pages: read_list(file, read_page)? }))?,
        })
    }
}
