//! Says what takes the room when there is not enough.

use std::ops::RangeInclusive;

use msxc_source::{Diagnostic, Span};

use crate::select::Part;
use crate::shape::{LARGEST_ROM, RAM_END, Shape};
use crate::{Error, Mapper};

const MOST_NAMED: usize = 6;

fn total<'a>(parts: impl Iterator<Item = &'a Part>) -> u64 {
    parts.map(|part| u64::from(part.section.size())).sum()
}

/// The largest of the program's own sections, and the runtime as a whole.
fn largest(parts: &[Part], others: &[(&str, u32)]) -> String {
    let own = parts.iter().filter(|part| part.is_compiled);
    let mut sizes: Vec<_> = own
        .map(|Part { section, .. }| {
            (format!("`{}`", section.name.as_str().trim_start_matches('_')), section.size().into())
        })
        .chain(others.iter().map(|&(name, size)| (name.to_owned(), size.into())))
        .collect();
    sizes.push(("the runtime".into(), total(parts.iter().filter(|part| !part.is_compiled))));
    sizes.retain(|&(_, size)| size > 0);
    sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    let named = sizes.iter().take(MOST_NAMED).map(|(name, size)| format!("{name} {size}"));
    format!("the largest, in bytes: {}", named.collect::<Vec<_>>().join(", "))
}

pub fn fixed_rom(parts: &[Part], shape: Shape) -> Box<Error> {
    let needed = total(parts.iter());
    let message = format!(
        "out of ROM: {needed} bytes cannot be put in banks, and there is room for {}",
        shape.fixed
    );
    let mut hint = largest(parts, &[]);
    if shape.mapper == Some(Mapper::Ascii16) {
        hint += "; the other mappers have room for 24576";
    }
    let diagnostic = Diagnostic::error(Span::NONE, message).hint(hint);
    let excess = needed.saturating_sub(shape.fixed.into()).min(LARGEST_ROM.into()) as u32;
    Box::new(Error { diagnostic, excess: Some(excess) })
}

pub fn whole_rom(parts: &[Part]) -> Diagnostic {
    let message = format!(
        "out of ROM: {} bytes and the gaps between them do not fit the largest cartridge, of 2 MB",
        total(parts.iter())
    );
    Diagnostic::error(Span::NONE, message).hint(largest(parts, &[]))
}

pub fn ram(
    variables: &[Part],
    reserved: &[(RangeInclusive<u16>, Span)],
    starts: &[u32],
    stack: u32,
    heap: u32,
) -> Diagnostic {
    let start = starts.iter().copied().min().unwrap_or(RAM_END);
    let movable: Vec<_> =
        variables.iter().filter(|part| part.section.address.is_none()).cloned().collect();
    let needed = total(movable.iter()) + u64::from(stack + heap);
    let is_reserved =
        |address: &u32| reserved.iter().any(|(range, _)| range.contains(&(*address as u16)));
    let free = (start..RAM_END).filter(|address| !is_reserved(address)).count() as u64;
    let message = match needed > free {
        true => format!("out of RAM: {needed} bytes are needed, and {free} are free"),
        false => format!("out of RAM: the {free} free bytes are too scattered to hold {needed}"),
    };
    let in_the_way = reserved.iter().filter(|(range, span)| {
        u32::from(*range.end()) >= start
            && u32::from(*range.start()) < RAM_END
            && *span != Span::NONE
    });
    let span = in_the_way.clone().next().map_or(Span::NONE, |&(_, span)| span);
    let hint = largest(&movable, &[("the stack", stack), ("the heap", heap)]);
    in_the_way.take(MOST_NAMED).fold(
        Diagnostic::error(span, message).hint(hint),
        |all, (range, span)| {
            all.label(*span, format!("this keeps {:04X}h to {:04X}h", range.start(), range.end()))
        },
    )
}
