//! Gives the sections of ROM their addresses.

use crate::overflow;
use crate::select::{Part, START};
use crate::shape::Shape;
use crate::space::{Demand, Space};
use crate::{Error, Location};

/// Keeps the sections in their order where that fits, since it reads best.
fn pack(parts: &[Part], space: &Space) -> Option<Vec<u32>> {
    let demands: Vec<_> = parts.iter().map(|part| Demand::of(&part.section)).collect();
    [false, true].into_iter().find_map(|largest_first| {
        let mut order: Vec<_> = (0..parts.len()).collect();
        order.sort_by_key(|&index| {
            let size = if largest_first { demands[index].size } else { 0 };
            // The start-up code runs while only the first 8 KB are sure to be visible.
            let section = &parts[index].section;
            let rank = (section.address.is_none(), section.name.as_str() != START);
            (rank, demands[index].order(), std::cmp::Reverse(size))
        });
        let (mut space, mut addresses) = (space.clone(), vec![0; parts.len()]);
        for index in order {
            addresses[index] = space.take_lowest(demands[index])?;
        }
        Some(addresses)
    })
}

/// `None` if they do not fit the `size` bytes that start at `first`.
pub fn locate(parts: &[Part], first: Location, size: u32) -> Option<Vec<Location>> {
    let start = u32::from(first.address);
    let at =
        |address: u32| Location { address: address as u16, offset: first.offset + address - start };
    Some(pack(parts, &Space::new(start..start + size))?.into_iter().map(at).collect())
}

pub fn place_fixed(parts: Vec<Part>, shape: Shape) -> Result<Vec<(Location, Part)>, Box<Error>> {
    let locations = locate(&parts, shape.location(0), shape.fixed)
        .ok_or_else(|| overflow::fixed_rom(&parts, shape))?;
    Ok(locations.into_iter().zip(parts).collect())
}
