//! How deep the stack can get, from a walk of every path through the code.

use msxc_z80::{Expr, Flow, Instruction, Kind, Line, Section, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::select::{HEADER, INTERRUPT, Part};
use crate::shape::Shape;

/// For code that we cannot see: the BIOS, or whatever `jp (hl)` reaches.
const UNSEEN_CODE: u32 = 64;
/// For loops that push and routines that call themselves, which the walk counts once.
const MARGIN: u32 = 32;
const RETURN_ADDRESS: u32 = 2;
/// The bank to go back to, and the address of the code that does it.
const BANKED_CALL: u32 = 4;
/// Calls nested deeper than this are given up as needing more than any RAM.
const DEEPEST_NESTING: usize = 500;

struct Walk<'a> {
    /// Each label's section, and the line that follows it.
    labels: FxHashMap<&'a Symbol, (&'a Section, usize)>,
    depths: FxHashMap<&'a Symbol, u32>,
    call_size: u32,
    nesting: usize,
}

pub fn bound(rom: &[Part], shape: Shape) -> u32 {
    let mut labels = FxHashMap::default();
    for Part { section, .. } in rom {
        labels.insert(&section.name, (section, 0));
        for (index, line) in section.lines.iter().enumerate() {
            if let Line::Label(name) = line {
                labels.insert(name, (section, index + 1));
            }
        }
    }
    let roots = [HEADER, INTERRUPT].map(Symbol::from);
    let call_size = RETURN_ADDRESS + shape.mapper.map_or(0, |_| BANKED_CALL);
    let mut walk = Walk { labels, depths: FxHashMap::default(), call_size, nesting: 0 };
    roots.iter().map(|root| walk.depth_from(root)).sum::<u32>() + RETURN_ADDRESS + MARGIN
}

impl<'a> Walk<'a> {
    fn depth_from(&mut self, label: &'a Symbol) -> u32 {
        if let Some(&depth) = self.depths.get(label) {
            return depth;
        }
        let Some(&(section, line)) = self.labels.get(label) else { return 0 };
        if self.nesting == DEEPEST_NESTING {
            return u16::MAX.into();
        }
        self.depths.insert(label, 0);
        self.nesting += 1;
        let depth = self.walk(section, line);
        self.nesting -= 1;
        self.depths.insert(label, depth);
        depth
    }

    fn walk(&mut self, section: &'a Section, first: usize) -> u32 {
        let mut deepest = 0;
        let mut seen = FxHashSet::default();
        let mut paths = vec![(first, 0_u32)];
        while let Some((index, mut depth)) = paths.pop() {
            let Some(line) = section.lines.get(index).filter(|_| seen.insert(index)) else {
                continue;
            };
            let instruction = line.as_instruction();
            let flow = instruction.map_or(Flow::Next, |instruction| instruction.effects().flow);
            match instruction {
                Some(Instruction::Push(_)) => depth += 2,
                Some(Instruction::Pop(_)) => depth = depth.saturating_sub(2),
                _ => {}
            }
            let mut beyond = 0;
            if instruction.is_some_and(|instruction| self.leaves_our_code(instruction)) {
                beyond = UNSEEN_CODE;
            }
            // Any address of code may end up being called, from a table or a register.
            line.for_each_expression(|value| {
                value.for_each_symbol(&mut |name| match self.labels.get(name) {
                    Some(&(owner, line)) if std::ptr::eq(owner, section) && flow != Flow::Call => {
                        paths.push((line, depth));
                    }
                    Some((owner, _)) => {
                        let is_code = owner.kind == Kind::Code;
                        let entering = if is_code { self.call_size } else { 0 };
                        beyond = beyond.max(entering + self.depth_from(name));
                    }
                    None => {}
                });
            });
            deepest = deepest.max(depth + beyond);
            let is_computed = instruction.and_then(Instruction::target).is_some_and(is_computed);
            if !matches!(flow, Flow::Jump | Flow::Return) || is_computed {
                paths.push((index + 1, depth));
            }
        }
        deepest
    }

    fn leaves_our_code(&self, instruction: &Instruction) -> bool {
        let is_unknown = |name: &Symbol| !self.labels.contains_key(name);
        matches!(instruction, Instruction::Rst(_) | Instruction::JpAt(_))
            || instruction.target().is_some_and(|target| {
                target.as_number().is_some() || target.as_symbol().is_some_and(is_unknown)
            })
    }
}

fn is_computed(target: &Expr) -> bool {
    target.as_symbol().is_none()
}
