//! Free addresses, handed out first fit.

use std::ops::Range;

use msxc_z80::Section;

pub const PAGE: u32 = 256;

/// What a section asks of its address.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub size: u32,
    pub align: u32,
    /// It must not span a multiple of this.
    pub boundary: Option<u32>,
    address: Option<u32>,
}

impl Demand {
    pub fn of(section: &Section) -> Self {
        Self {
            size: section.size(),
            align: section.align.max(1).into(),
            boundary: section.within_page.then_some(PAGE),
            address: section.address.map(u32::from),
        }
    }

    pub fn anywhere(size: u32) -> Self {
        Self { size, align: 1, boundary: None, address: None }
    }

    pub fn pages(count: u32) -> Self {
        Self { align: PAGE, ..Self::anywhere(count * PAGE) }
    }

    /// The fussiest sort first, so that the others fill the gaps they leave.
    pub fn order(self) -> impl Ord {
        let fussy_size = if self.align > 1 || self.boundary.is_some() { self.size } else { 0 };
        std::cmp::Reverse((self.address.is_some(), self.align, fussy_size))
    }

    fn allows(self, start: u32, free: &Range<u32>) -> bool {
        let crosses = self.boundary.is_some_and(|boundary| start % boundary + self.size > boundary);
        free.start <= start && start + self.size <= free.end && !crosses
    }

    fn lowest_in(self, free: &Range<u32>) -> Option<u32> {
        let after = |step: u32| free.start.next_multiple_of(step).next_multiple_of(self.align);
        let starts = match self.address {
            Some(address) => [Some(address), None],
            None => [Some(after(1)), self.boundary.map(after)],
        };
        starts.into_iter().flatten().find(|&start| self.allows(start, free))
    }

    fn highest_in(self, free: &Range<u32>) -> Option<u32> {
        let before = |step: u32| (free.end / step * step).checked_sub(self.size);
        let starts = [before(1), self.boundary.and_then(before)].into_iter().flatten();
        starts.map(|start| start / self.align * self.align).find(|&start| self.allows(start, free))
    }
}

/// Disjoint ranges in rising order.
#[derive(Clone, Debug)]
pub struct Space(Vec<Range<u32>>);

impl Space {
    pub fn new(range: Range<u32>) -> Self {
        Self(Vec::from([range]))
    }

    pub fn largest(&self) -> Range<u32> {
        self.0.iter().max_by_key(|range| range.len()).cloned().unwrap_or_default()
    }

    pub fn remove(&mut self, taken: Range<u32>) {
        let first = self.0.partition_point(|range| range.end <= taken.start);
        let after = self.0.partition_point(|range| range.start < taken.end);
        if first < after && !taken.is_empty() {
            let rest = [self.0[first].start..taken.start, taken.end..self.0[after - 1].end];
            self.0.splice(first..after, rest.into_iter().filter(|range| !range.is_empty()));
        }
    }

    pub fn take_lowest(&mut self, demand: Demand) -> Option<u32> {
        let start = self.0.iter().find_map(|free| demand.lowest_in(free))?;
        self.remove(start..start + demand.size);
        Some(start)
    }

    pub fn take_highest(&mut self, demand: Demand) -> Option<u32> {
        let start = self.0.iter().rev().find_map(|free| demand.highest_in(free))?;
        self.remove(start..start + demand.size);
        Some(start)
    }
}
