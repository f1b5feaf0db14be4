//! Gives the sections of ROM their addresses.

use msxc_source::Diagnostic;

use crate::Location;
use crate::overflow;
use crate::select::Part;
use crate::shape::{ROM_START, Shape};
use crate::space::{Demand, Space};

/// Keeps the sections in their order where that fits, since it reads best.
fn pack(parts: &[Part], space: &Space) -> Option<Vec<u32>> {
    let demands: Vec<_> = parts.iter().map(|part| Demand::of(&part.section)).collect();
    [false, true].into_iter().find_map(|largest_first| {
        let mut order: Vec<_> = (0..parts.len()).collect();
        order.sort_by_key(|&index| {
            let size = if largest_first { demands[index].size } else { 0 };
            (demands[index].order(), std::cmp::Reverse(size))
        });
        let (mut space, mut addresses) = (space.clone(), vec![0; parts.len()]);
        for index in order {
            addresses[index] = space.take_lowest(demands[index])?;
        }
        Some(addresses)
    })
}

pub fn place(parts: Vec<Part>, shape: Shape) -> Result<Vec<(Location, Part)>, Diagnostic> {
    let addresses = pack(&parts, &Space::new(ROM_START..ROM_START + shape.fixed))
        .ok_or_else(|| overflow::rom(&parts, shape))?;
    let locate = |address: u32| Location { address: address as u16, offset: address - ROM_START };
    Ok(addresses.into_iter().map(locate).zip(parts).collect())
}
