//! ZX0 compression, which is slow enough to be remembered between builds.

use std::hash::{DefaultHasher, Hash, Hasher};

use msxc_source::Files;

/// Up to here, compressing is quicker than asking for an earlier result.
const QUICK_BYTES: usize = 256;

/// `plain` in ZX0's format 2, if that is shorter. The cartridge then needs an unpacker as well.
pub fn compress(files: &dyn Files, plain: &[u8]) -> Option<Vec<u8>> {
    let work = || zx0::Compressor::new().quick_mode(true).compress(plain).output;
    let packed = match plain.len() {
        0 => return None,
        1..=QUICK_BYTES => work(),
        _ => {
            let mut hasher = DefaultHasher::new();
            plain.hash(&mut hasher);
            let key = hasher.finish();
            let recalled = files.recall(key).filter(|packed| unpacks_to(packed, plain).is_some());
            recalled.unwrap_or_else(|| {
                let packed = work();
                files.remember(key, &packed);
                packed
            })
        }
    };
    (packed.len() < plain.len()).then_some(packed)
}

/// ZX0 interleaves whole bytes with bits, which come eight at a time when they run out.
struct Stream<'a> {
    bytes: std::slice::Iter<'a, u8>,
    bits: Vec<bool>,
}

impl Stream<'_> {
    fn bit(&mut self) -> Option<bool> {
        if self.bits.is_empty() {
            let byte = self.bytes.next()?;
            self.bits.extend((0..8).map(|at| byte >> at & 1 == 1));
        }
        self.bits.pop()
    }

    /// An interlaced Elias gamma code.
    fn number(&mut self, inverted: bool) -> Option<usize> {
        let mut number = 1usize;
        while !self.bit()? {
            number = number.checked_mul(2)? + usize::from(self.bit()? != inverted);
        }
        Some(number)
    }
}

/// Checks a remembered result, so that a damaged one cannot reach a cartridge.
fn unpacks_to(packed: &[u8], plain: &[u8]) -> Option<()> {
    const END: usize = 256;
    let mut stream = Stream { bytes: packed.iter(), bits: Vec::new() };
    let (mut done, mut offset) = (0usize, 1);
    let (mut is_new_offset, mut after_literals) = (false, false);
    loop {
        if is_new_offset {
            let high = stream.number(true).filter(|&high| high <= END)?;
            if high == END {
                return (done == plain.len() && stream.bytes.len() == 0).then_some(());
            }
            let low = stream.bytes.next()?;
            offset = high * 128 - usize::from(low >> 1);
            stream.bits.push(low & 1 == 1);
        }
        let length = stream.number(false)?.checked_add(is_new_offset.into())?;
        let expected = plain[done..].get(..length)?;
        after_literals = !is_new_offset && !after_literals;
        let matches = if after_literals {
            stream.bytes.by_ref().take(length).eq(expected)
        } else {
            plain[done.checked_sub(offset)?..].starts_with(expected)
        };
        matches.then_some(())?;
        done += length;
        is_new_offset = stream.bit()?;
    }
}
