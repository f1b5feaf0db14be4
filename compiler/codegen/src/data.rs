//! Lays out the globals so that the busiest arrays are the cheapest to index.

use std::collections::BTreeSet;

use msxc_ir::{Contents, FunctionId, Global, GlobalId, Module, Op, Operand, Place, Storage};
use msxc_ir::{Table, Type};
use msxc_z80::{Expr, Kind, Line, Section, Symbol};

use crate::cost::is_hot;
use crate::debug::GlobalLayout;
use crate::frequency::Frequencies;
use crate::names::Names;

pub const PAGE: u32 = 256;
/// Keeping an array inside a page can waste nearly its size, so only small ones ask for it.
const LARGEST_IN_PAGE: u32 = 128;
/// A ROM table must be this busy to be worth the gap that aligning it leaves.
const BUSY_TABLE: f32 = 2000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Paging {
    Anywhere,
    /// An element's address is the low byte of the start plus the index.
    InPage,
    /// It starts a page, so an index's low byte is that of the element's address.
    Aligned,
}

pub struct Placement {
    pub layout: GlobalLayout,
    pub paging: Paging,
    used: bool,
}

#[derive(Clone, Default)]
struct Use {
    used: bool,
    /// How often it is indexed in a way that paging speeds up.
    heat: f32,
    /// Something depends on its words lying low byte, high byte.
    seen_as_bytes: bool,
}

fn survey(module: &Module, frequencies: &Table<FunctionId, Frequencies>) -> Table<GlobalId, Use> {
    let mut uses: Table<GlobalId, Use> = (module.globals.values())
        .map(|global| Use { used: global.exported, heat: 0.0, seen_as_bytes: global.exported })
        .collect();
    module.notes.watched_globals().for_each(|global| uses[global].used = true);
    let mut pointed_at = Vec::new();
    for (id, function) in module.functions.iter() {
        for (block, &frequency) in function.blocks.values().zip(frequencies[id].blocks.values()) {
            block.each_operand(|operand| {
                if let Operand::Address(global, _) = operand {
                    pointed_at.push(global);
                }
            });
            for op in block.instructions.iter().map(|instruction| &instruction.op) {
                for place in op.place_read().into_iter().chain(op.place_written()) {
                    let Place::Element { global, index, .. } = place else { continue };

                    uses[global].used = true;
                    uses[global].seen_as_bytes |= !matches!(op, Op::Load(_) | Op::Store(..));
                    if index.as_constant().is_none() {
                        uses[global].heat += frequency;
                    }
                }
            }
        }
    }
    let holds_addresses =
        |global: &Global| global.contents().is_some_and(|c| !c.addresses.is_empty());
    let tables =
        module.globals.iter().filter(|&(id, global)| uses[id].used && holds_addresses(global));
    pointed_at.extend(tables.map(|(id, _)| id));
    while let Some(global) = pointed_at.pop() {
        if !std::mem::replace(&mut uses[global].seen_as_bytes, true) || !uses[global].used {
            let contents = module.globals[global].contents();
            pointed_at
                .extend(contents.iter().flat_map(|c| &c.addresses).map(|&(_, target)| target));
        }
        uses[global].used = true;
    }
    uses
}

/// `spare_ram` is how many bytes the gaps before aligned arrays may take.
pub fn place(
    module: &Module,
    frequencies: &Table<FunctionId, Frequencies>,
    names: &mut Names,
    mut spare_ram: u32,
) -> Table<GlobalId, Placement> {
    let uses = survey(module, frequencies);
    let mut placements: Table<GlobalId, Placement> = (module.globals.iter())
        .map(|(id, global)| {
            let is_named = global.exported || global.storage == Storage::Runtime;
            let symbol =
                if is_named { global.name.as_str().into() } else { names.fresh(&global.name) };
            let Global { element, length, narrowed, .. } = *global;
            let layout = GlobalLayout { symbol, high_bytes: None, element, length, narrowed };
            Placement { layout, paging: Paging::Anywhere, used: uses[id].used }
        })
        .collect();
    let mut busiest: Vec<_> = uses.ids().filter(|&id| is_hot(uses[id].heat)).collect();
    busiest.sort_by(|&a, &b| uses[b].heat.total_cmp(&uses[a].heat));
    for id in busiest {
        let global = &module.globals[id];
        let is_words = global.element == Type::Word;
        if is_words && (uses[id].seen_as_bytes || global.length > PAGE) {
            continue;
        }
        let planes = u32::from(global.element.size());
        let mut afford =
            |gap: u32| spare_ram.checked_sub(gap * planes).map(|left| spare_ram = left);
        let gap = global.length.next_multiple_of(PAGE) - global.length;
        placements[id].paging = match global.storage {
            Storage::Ram(_) if afford(gap).is_some() => Paging::Aligned,
            Storage::Rom(_) if uses[id].heat >= BUSY_TABLE && global.length > LARGEST_IN_PAGE => {
                Paging::Aligned
            }
            _ if global.length > LARGEST_IN_PAGE => continue,
            Storage::Ram(_) if afford(global.length / 4).is_some() => Paging::InPage,
            Storage::Rom(_) => Paging::InPage,
            _ => continue,
        };
        placements[id].layout.high_bytes =
            is_words.then(|| names.fresh(&format!("{}_high", global.name)));
    }
    placements
}

impl Placement {
    pub fn layout_if_used(&self) -> Option<GlobalLayout> {
        self.used.then(|| self.layout.clone())
    }
}

/// The arrays in RAM that have a page each.
pub fn whole_pages(module: &Module, placements: &Table<GlobalId, Placement>) -> BTreeSet<Symbol> {
    let qualifies = |(global, placement): &(&Global, &Placement)| {
        matches!(global.storage, Storage::Ram(_))
            && placement.paging == Paging::Aligned
            && global.length <= PAGE
    };
    let layouts = module
        .globals
        .values()
        .zip(placements.values())
        .filter(qualifies)
        .map(|(_, it)| &it.layout);
    layouts.flat_map(|layout| layout.high_bytes.iter().chain([&layout.symbol])).cloned().collect()
}

pub fn sections(module: &Module, placements: &Table<GlobalId, Placement>) -> Vec<Section> {
    let mut sections = Vec::new();
    for (id, global) in module.globals.iter().filter(|&(id, _)| placements[id].used) {
        let Some(contents) = global.contents() else { continue };
        let Placement { layout, paging, .. } = &placements[id];
        let mut add = |symbol: &Symbol, contents: &Contents, size: u32| {
            let in_rom = matches!(global.storage, Storage::Rom(_));
            let kind = if in_rom { Kind::Data } else { Kind::Variable };
            let mut section = Section::new(symbol.clone(), kind, lines(contents, size, placements));
            section.align = if *paging == Paging::Aligned { PAGE as u16 } else { 1 };
            section.within_page = *paging == Paging::InPage;
            section.far = global.far;
            sections.push(section);
        };
        match &layout.high_bytes {
            None => add(&layout.symbol, contents, global.size()),
            Some(high_bytes) => {
                for (plane, symbol) in [&layout.symbol, high_bytes].into_iter().enumerate() {
                    let bytes: Vec<_> =
                        contents.bytes.iter().copied().skip(plane).step_by(2).collect();
                    add(symbol, &bytes.into(), global.length);
                }
            }
        }
    }
    sections
}

fn lines(contents: &Contents, size: u32, placements: &Table<GlobalId, Placement>) -> Vec<Line> {
    let mut bytes = contents.bytes.clone();
    bytes.resize(size as usize, 0);
    let mut addresses = contents.addresses.clone();
    addresses.sort_unstable();
    let mut lines = Vec::new();
    let mut done = 0;
    for (at, target) in addresses {
        lines.extend((done < at).then(|| Line::Raw(bytes[done..at].to_vec())));
        let offset = i16::from_le_bytes([bytes[at], bytes[at + 1]]);
        let address = Expr::from(placements[target].layout.symbol.clone()) + i32::from(offset);
        lines.push(Line::Words(vec![address]));
        done = at + 2;
    }
    match &bytes[done..] {
        [] => {}
        rest if rest.iter().all(|&byte| byte == 0) => {
            lines.push(Line::Space { size: (rest.len() as i32).into(), fill: 0 });
        }
        rest => lines.push(Line::Raw(rest.to_vec())),
    }
    lines
}
