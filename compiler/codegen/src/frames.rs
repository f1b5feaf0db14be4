//! Gives spilt locals fixed addresses. Functions that are never active together share them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use msxc_ir::{FunctionId, Module, Table};
use msxc_z80::{Kind, Line, Section, Symbol};

use crate::names::inner;
use crate::ranges::Ranges;
use crate::steps::Local;

pub fn slot_label(function: &str, local: Local) -> Symbol {
    inner(function, format_args!("v{}", local.0))
}

#[derive(Clone, Default)]
pub struct Frame {
    slots: Vec<(u16, Symbol)>,
    size: u16,
}

impl Frame {
    /// Locals whose lives are apart share a slot.
    pub fn pack(function: &str, spilt: &Table<Local, bool>, ranges: &Ranges) -> Self {
        let mut locals: Vec<_> = (spilt.ids().filter(|&local| spilt[local]))
            .filter_map(|local| {
                let [low, high] = local.cells().map(|cell| ranges.lives[cell].hull());
                let is_word = high.is_some();
                let life = low
                    .into_iter()
                    .chain(high)
                    .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
                Some((life.start, life.end, is_word, local))
            })
            .collect();
        locals.sort_unstable();
        let mut frame = Self::default();
        let mut free_at = [BinaryHeap::new(), BinaryHeap::new()];
        for (start, end, is_word, local) in locals {
            let slots = &mut free_at[usize::from(is_word)];
            let offset = match slots.peek() {
                Some(&Reverse((free, offset))) if free < start => {
                    slots.pop().map_or(offset, |_| offset)
                }
                _ => {
                    frame.size += 1 + u16::from(is_word);
                    frame.size - 1 - u16::from(is_word)
                }
            };
            slots.push(Reverse((end, offset)));
            frame.slots.push((offset, slot_label(function, local)));
        }
        frame
    }
}

/// Assembly may call an exported function while any other is active, so what each such leads
/// to is kept apart from what only `main` leads to.
pub fn section(
    module: &Module,
    callees_first: &[FunctionId],
    frames: Table<FunctionId, Frame>,
) -> Option<Section> {
    let is_guest =
        |id: FunctionId| module.functions[id].exported && module.functions[id].name != "main";
    let mut region: Table<FunctionId, Option<FunctionId>> =
        module.functions.ids().map(|id| is_guest(id).then_some(id)).collect();
    for &id in callees_first.iter().rev() {
        module.callees(id).for_each(|callee| region[callee] = region[callee].or(region[id]));
    }
    let mut ends = Table::<FunctionId, u16>::filled(0, module.functions.len());
    let mut slots = Vec::new();
    let mut size = 0;
    for current in callees_first.iter().copied().filter(|&id| is_guest(id)).map(Some).chain([None])
    {
        let floor = size;
        for &id in callees_first.iter().filter(|&&id| region[id] == current) {
            let start = module.callees(id).map(|callee| ends[callee]).fold(floor, u16::max);
            ends[id] = start + frames[id].size;
            size = size.max(ends[id]);
            slots.extend(
                frames[id].slots.iter().map(|(offset, label)| (start + offset, label.clone())),
            );
        }
    }
    slots.sort();
    let gap = |bytes: u16| (bytes > 0).then(|| Line::Space { size: bytes.into(), fill: 0 });
    let mut lines = Vec::new();
    let mut done = 0;
    for (offset, label) in slots {
        lines.extend(gap(offset - std::mem::replace(&mut done, offset)));
        lines.push(Line::Label(label));
    }
    // One byte more, since a byte may be loaded as the low half of a word.
    (size > 0).then(|| {
        Section::new(
            "compiled_locals",
            Kind::Variable,
            lines.into_iter().chain(gap(size + 1 - done)).collect(),
        )
    })
}
