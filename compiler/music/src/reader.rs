//! A place in a binary file, from which reading past the end is an error.

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let taken = self.bytes.get(self.at..).and_then(<[u8]>::first_chunk).ok_or_else(|| {
            Error::new(format!(
                "the file is cut short or damaged: it has {} bytes, and needs one at {}",
                self.bytes.len(),
                self.at.max(self.bytes.len())
            ))
        })?;
        self.at += N;
        Ok(*taken)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.take().map(u8::from_le_bytes)
    }

    pub fn word(&mut self) -> Result<u16> {
        self.take().map(u16::from_le_bytes)
    }

    pub fn long(&mut self) -> Result<usize> {
        Ok(u32::from_le_bytes(self.take()?) as usize)
    }
}
