//! What a global holds at boot.

use msxc_ir::{Global, Operand, Type};

use super::range::Range;

/// Nothing if the element lies outside the global or is known only to the linker.
pub fn initial_element(global: &Global, index: u32) -> Option<Operand> {
    let contents = global.contents().filter(|_| index < global.length)?;
    let size = usize::from(global.element.size());
    let start = index as usize * size;
    let byte = |at: usize| contents.bytes.get(at).copied().unwrap_or(0);
    let word = u16::from_le_bytes([byte(start), byte(start + 1)]);
    match contents.addresses.iter().find(|(at, _)| (start..start + size + 1).contains(&(at + 1))) {
        None => Some(Operand::constant(global.element, word.into())),
        Some(&(at, target)) => (at == start && global.element == Type::Word)
            .then_some(Operand::Address(target, word as i16)),
    }
}

pub fn initial_range(global: &Global, elements: std::ops::Range<u32>) -> Range {
    let ty = global.element;
    let Some(contents) =
        global.contents().filter(|c| c.addresses.is_empty() && !elements.is_empty())
    else {
        return Range::full(ty);
    };
    // One element stands for all those past the given bytes.
    let end = elements.end.min(contents.bytes.len() as u32 + 1).max(elements.start + 1);
    let numbers =
        (elements.start..end).filter_map(|index| initial_element(global, index)?.as_constant());
    numbers.fold(Range::empty(ty), |all, bits| all.join(Range::constant(ty, bits)))
}
