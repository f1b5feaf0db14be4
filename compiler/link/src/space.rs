//! Free addresses, handed out first fit.

use std::ops::Range;

use msxc_z80::Section;

const PAGE: u32 = 256;

/// What a section asks of its address.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub size: u32,
    align: u32,
    within_page: bool,
    address: Option<u32>,
}

impl Demand {
    pub fn of(section: &Section) -> Self {
        Self {
            size: section.size(),
            align: section.align.max(1).into(),
            within_page: section.within_page,
            address: section.address.map(u32::from),
        }
    }

    pub fn anywhere(size: u32) -> Self {
        Self { size, align: 1, within_page: false, address: None }
    }

    /// The fussiest sort first, so that the others fill the gaps they leave.
    pub fn order(self) -> impl Ord {
        let fussy_size = if self.align > 1 || self.within_page { self.size } else { 0 };
        std::cmp::Reverse((self.address.is_some(), self.align, fussy_size))
    }

    fn allows(self, start: u32) -> bool {
        let crosses = start % PAGE + self.size > PAGE;
        start.is_multiple_of(self.align) && !(self.within_page && crosses)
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
        let start = self.starts(demand).next()?;
        self.remove(start..start + demand.size);
        Some(start)
    }

    pub fn take_highest(&mut self, demand: Demand) -> Option<u32> {
        let start = self.starts(demand).next_back()?;
        self.remove(start..start + demand.size);
        Some(start)
    }

    fn starts(&self, demand: Demand) -> impl DoubleEndedIterator<Item = u32> {
        let (least, most) = demand.address.map_or((0, u32::MAX), |address| (address, address));
        let roomy = self.0.iter().filter(move |range| range.len() as u32 >= demand.size);
        roomy
            .flat_map(move |range| range.start.max(least)..=(range.end - demand.size).min(most))
            .filter(move |&start| demand.allows(start))
    }
}
