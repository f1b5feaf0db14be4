//! Lays out RAM from the top down: variables, then the stack, then the heap.

use std::ops::Range;

use msxc_source::Diagnostic;
use msxc_z80::{Expr, Instruction, Kind, Line, Plain, Reg16, Section, Symbol};
use rustc_hash::FxHashMap;

use crate::select::{Part, Selection};
use crate::shape::{FAR_READ, FAR_SEEK, RAM_END, Shape};
use crate::space::{Demand, PAGE, Space};
use crate::{Program, overflow, stack};

pub const START_OF_16_KB: u32 = 0xC000;
const START_OF_32_KB: u32 = 0x8000;
/// Unless the constant `heap_needed` says otherwise.
const LEAST_HEAP: u32 = 512;
/// The size of the code that copies one run of first values.
const COPY_SIZE: u32 = 11;
const LARGEST_NEAR_RUN: usize = 64;

#[derive(Clone, Debug)]
pub struct Ram {
    pub variables: Vec<(u16, Part)>,
    pub start: u32,
    pub stack_bound: u32,
    pub stack: Range<u32>,
    pub heap: Range<u32>,
}

/// Also defines the variables' labels, and adds the code that gives them their first values.
pub fn allocate(
    selection: &mut Selection,
    program: &Program,
    shape: Shape,
) -> Result<Ram, Diagnostic> {
    let is_in_page_2 = |address: u16| (START_OF_32_KB..START_OF_16_KB).contains(&address.into());
    let mut hidden = program.reserved.iter().filter(|(range, _)| is_in_page_2(*range.start()));
    if let Some((range, span)) = hidden.next().filter(|_| shape.uses_page_2()) {
        let message =
            format!("this needs RAM at {:04X}h, where the cartridge's ROM is", range.start());
        let hint = "a cartridge of over 16 KB leaves RAM only from C000h up";
        return Err(Diagnostic::error(*span, message).hint(hint));
    }
    let mut variables = std::mem::take(&mut selection.variables);
    variables.sort_by_cached_key(|part| {
        let (section, demand) = (&part.section, Demand::of(&part.section));
        // Nothing longer than a page fits between the small arrays that each start one.
        let can_wait = section.address.is_none() && demand.size <= PAGE;
        (can_wait, demand.order(), first_values(section).is_empty())
    });
    let stack = stack::bound(&selection.rom, shape);
    let heap = heap_needed(selection);
    let starts = [START_OF_16_KB, START_OF_32_KB];
    let starts = &starts[..if shape.uses_page_2() { 1 } else { 2 }];
    let ram = starts.iter().find_map(|&start| arrange(&variables, program, start, stack, heap));
    let ram =
        ram.ok_or_else(|| overflow::ram(&variables, program.reserved, starts, stack, heap))?;

    let movable = ram.variables.iter().filter(|(_, part)| part.section.address.is_none());
    let lowest = movable.map(|&(address, _)| u32::from(address)).min().unwrap_or(RAM_END);
    for (name, value) in [
        ("variables_start", lowest),
        ("variables_end", RAM_END),
        ("stack_top", ram.stack.end),
        ("stack_limit", ram.stack.start),
        ("heap_start", ram.heap.start),
        ("heap_end", ram.heap.end),
    ] {
        selection.symbols.define(name.into(), value as i32);
    }
    for (address, part) in &ram.variables {
        selection.symbols.define_labels(&part.section, *address);
    }
    initialise(&ram.variables, &mut selection.rom, shape);
    Ok(ram)
}

fn heap_needed(selection: &Selection) -> u32 {
    if !["heap_start", "heap_end"].iter().any(|name| selection.referenced.contains(*name)) {
        return 0;
    }
    let asked = selection.symbols.evaluate(&"heap_needed".into(), 0);
    asked.map_or(LEAST_HEAP, |size| size.max(1) as u32)
}

fn arrange(
    variables: &[Part],
    program: &Program,
    start: u32,
    stack_bound: u32,
    heap_needed: u32,
) -> Option<Ram> {
    let mut space = Space::new(start..RAM_END);
    for (range, _) in program.reserved {
        space.remove(u32::from(*range.start())..u32::from(*range.end()) + 1);
    }
    let mut placed = Vec::new();
    let mut promised: FxHashMap<&Symbol, u32> = FxHashMap::default();
    for part in variables {
        let (name, demand) = (&part.section.name, Demand::of(&part.section));
        let run =
            program.page_runs.iter().find(|run| run.contains(name) && !promised.contains_key(name));
        if let Some(run) = run {
            let first = space.clone().take_highest(Demand::pages(run.len() as u32))?;
            for (member, start) in run.iter().zip((first..).step_by(PAGE as usize)) {
                let size =
                    variables.iter().find(|part| part.section.name == *member)?.section.size();
                space.remove(start..start + size);
                promised.insert(member, start);
            }
        }
        let address = match part.section.address.map(u32::from).or(promised.get(name).copied()) {
            Some(address) => address,
            None => space.take_highest(demand)?,
        };
        space.remove(address..address + demand.size);
        placed.push((address as u16, part.clone()));
    }
    placed.sort_by_key(|&(address, _)| address);
    // Without a heap the stack may as well have all that is left.
    let stack_size = if heap_needed == 0 { space.largest().len() as u32 } else { 0 };
    let stack_size = stack_size.max(stack_bound);
    let stack_start = space.take_highest(Demand::anywhere(stack_size))?;
    let stack = stack_start..stack_start + stack_size;
    let heap = if heap_needed == 0 { stack_start..stack_start } else { space.largest() };
    (heap.len() as u32 >= heap_needed).then_some(Ram {
        variables: placed,
        start,
        stack_bound,
        stack,
        heap,
    })
}

/// A variable's contents without the zeros at their end, which boot has cleared already.
fn first_values(variable: &Section) -> Vec<Line> {
    let mut lines: Vec<_> = variable.lines.iter().filter(|line| line.size() > 0).cloned().collect();
    while let Some(last) = lines.last_mut().filter(|_| variable.address.is_none()) {
        if let Line::Raw(bytes) = last {
            bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1));
        }
        if last.size() > 0 && !matches!(last, Line::Space { fill: 0, .. }) {
            break;
        }
        lines.pop();
    }
    if lines.iter().all(|line| matches!(line, Line::Space { fill: 0, .. })) {
        lines.clear();
    }
    lines
}

/// Copies runs of first values where the runtime has `hooks first_values`.
fn initialise(variables: &[(u16, Part)], rom: &mut Vec<Part>, shape: Shape) {
    let mut runs: Vec<(Range<u32>, Section)> = Vec::new();
    for (address, Part { section: variable, .. }) in variables {
        let lines = first_values(variable);
        let start = u32::from(*address);
        let end = start + lines.iter().map(Line::size).sum::<u32>();
        match runs.last_mut() {
            _ if lines.is_empty() => {}
            Some((run, data))
                if end <= RAM_END && (run.end..run.end + COPY_SIZE).contains(&start) =>
            {
                let gap = Line::Space { size: ((start - run.end) as i32).into(), fill: 0 };
                data.lines.extend((start > run.end).then_some(gap).into_iter().chain(lines));
                run.end = end;
            }
            _ => {
                let name = format!("{}.first_values", variable.name.as_str());
                runs.push((start..end, Section::new(name, Kind::Data, lines)));
            }
        }
    }
    for (run, data) in &mut runs {
        data.far = shape.mapper.is_some() && run.len() > LARGEST_NEAR_RUN;
    }
    let copies = runs.iter().flat_map(|(run, data)| copy(data, run));
    let marker = Line::Hooks("first_values".into());
    for Part { section, .. } in rom.iter_mut() {
        if let Some(index) = section.lines.iter().position(|line| *line == marker) {
            section.lines.splice(index..index, copies.clone().map(Line::from));
        }
    }
    rom.extend(runs.into_iter().map(|(_, section)| Part { section, is_compiled: true }));
}

fn copy(data: &Section, to: &Range<u32>) -> Vec<Instruction> {
    let call = |name| Instruction::Call(None, Expr::symbol(name));
    let mut code = vec![Instruction::ld(Reg16::Hl, data.name.clone())];
    if data.far {
        code.extend([Instruction::ld(Reg16::De, 0), call(FAR_SEEK)]);
    }
    code.extend([
        Instruction::ld(Reg16::De, to.start as i32),
        Instruction::ld(Reg16::Bc, to.len() as i32),
        if data.far { call(FAR_READ) } else { Plain::Ldir.into() },
    ]);
    code
}
