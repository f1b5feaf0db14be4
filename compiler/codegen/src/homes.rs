//! Lets a value that a global holds anyway use that global as its place in memory.
//!
//! Its load then waits until it is needed, and it is never spilt a second time.

use msxc_ir::{GlobalId, Module, Storage, Table};
use rustc_hash::FxHashMap;

use crate::ranges::{Occupancy, Position, Ranges};
use crate::steps::{Action, Cell, Graph, Spot, Spots, Step, Touch};

#[derive(Clone, Copy)]
pub struct Home {
    pub spot: Spot,
    /// The value came from there, so it is never newer in a register.
    pub is_source: bool,
}

pub type Homes = Table<Cell, Option<Home>>;

struct Finder<'a> {
    module: &'a Module,
    ranges: &'a Ranges,
    /// Under `None`, the writes that may hit any global.
    writes: FxHashMap<Option<GlobalId>, Vec<Position>>,
    definitions: Table<Cell, u32>,
    tenants: FxHashMap<Spot, Occupancy>,
    homes: Homes,
}

pub fn find(module: &Module, graph: &mut Graph, ranges: &Ranges) -> Homes {
    let mut finder = Finder {
        module,
        ranges,
        writes: FxHashMap::default(),
        definitions: Table::filled(0, graph.cells()),
        tenants: FxHashMap::default(),
        homes: Table::filled(None, graph.cells()),
    };
    graph.parameters.iter().for_each(|&(_, cell)| finder.definitions[cell] += 1);
    for (id, node) in graph.nodes.iter() {
        for (step, position) in node.steps.iter().zip((ranges.starts[id] + 1..).step_by(2)) {
            step.defines().iter().for_each(|&cell| finder.definitions[cell] += 1);
            if let Touch::Writes(global) = step.touch {
                finder.writes.entry(global).or_default().push(position);
            }
        }
    }
    finder.writes.values_mut().for_each(|positions| positions.sort_unstable());
    for step in graph.nodes.values_mut().flat_map(|node| &mut node.steps) {
        if let (&Action::Load(spot), Touch::Reads(Some(global))) = (&step.action, step.touch)
            && finder.settle(&step.outputs, spot, global, None, &mut graph.spots)
        {
            step.action = Action::Adopt;
        }
    }
    for (id, node) in graph.nodes.iter_mut() {
        for at in 0..node.steps.len() {
            let (step, position) = (&node.steps[at], ranges.starts[id] + 2 * at as Position + 1);
            let cells: Vec<Cell> = step.uses().collect();
            if let (&Action::Store(spot), Touch::Writes(Some(global))) = (&step.action, step.touch)
                && cells.len() == step.inputs.len()
                && is_fresh(&cells, global, &node.steps[..at])
                && finder.settle(&cells, spot, global, Some(position), &mut graph.spots)
            {
                node.steps[at].action = Action::Flush;
            }
        }
    }
    finder.homes
}

/// Whether `earlier` defines the cells after it has last touched the global.
fn is_fresh(cells: &[Cell], global: GlobalId, earlier: &[Step]) -> bool {
    let mut missing = cells.len();
    for step in earlier.iter().rev() {
        missing -= step.defines().iter().filter(|cell| cells.contains(cell)).count().min(missing);
        match step.touch {
            _ if missing == 0 => return true,
            Touch::Reads(touched) | Touch::Writes(touched)
                if touched.is_none_or(|g| g == global) =>
            {
                break;
            }
            _ => {}
        }
    }
    false
}

impl Finder<'_> {
    /// Homes the cells at `spot` if nothing but the store at `own_store` writes there meanwhile.
    fn settle(
        &mut self,
        cells: &[Cell],
        spot: Spot,
        global: GlobalId,
        own_store: Option<Position>,
        spots: &mut Spots,
    ) -> bool {
        let alive =
            cells[0].local().cells().into_iter().filter(|&c| !self.ranges.lives[c].is_empty());
        if self.module.globals[global].volatile || !alive.eq(cells.iter().copied()) {
            return false;
        }
        let is_rom = matches!(self.module.globals[global].storage, Storage::Rom(_));
        let places: Vec<_> =
            (0..).zip(cells).map(|(lane, &cell)| (cell, spots.plus(spot, lane))).collect();
        let fits = |&(cell, spot): &(Cell, Spot)| {
            let life = &self.ranges.lives[cell];
            let writes = [Some(global), None].into_iter().filter_map(|key| self.writes.get(&key));
            let mut crossed = writes.flat_map(|positions| life.crossed(positions));
            self.definitions[cell] == 1
                && self.homes[cell].is_none()
                && (is_rom || crossed.all(|position| Some(position) == own_store))
                && (own_store.is_none()
                    || self.tenants.get(&spot).is_none_or(|others| !others.overlaps(life)))
        };
        if !places.iter().all(fits) {
            return false;
        }
        for (cell, spot) in places {
            self.homes[cell] = Some(Home { spot, is_source: own_store.is_none() });
            self.tenants.entry(spot).or_default().add(&self.ranges.lives[cell]);
        }
        true
    }
}
