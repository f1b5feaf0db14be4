//! Turns runs of instructions that the program repeats, and seldom executes, into subroutines.

use std::collections::BinaryHeap;

use msxc_z80::{Instruction, Kind, Line, RegSet, Section, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::code::{Block, Code, Piece};
use crate::cost::cost;
use crate::names::inner;
use crate::steps::{Exact, VideoUse};

const LONGEST_RUN: usize = 40;
/// A later round finds the runs that hold calls made by an earlier one.
const ROUNDS: usize = 3;

/// A piece of code that may be moved. Those with the same instructions have the same `shape`.
#[derive(Clone, Copy)]
struct Token {
    shape: u32,
    bytes: u32,
    is_call: bool,
    block: usize,
    at: usize,
}

/// `None` stands where no run may go on.
type Text = Vec<Option<Token>>;

struct Repeat {
    length: usize,
    starts: Vec<usize>,
}

/// Gives the subroutines.
pub fn share(blocks: &mut [&mut Block]) -> Vec<Section> {
    let mut bodies: Vec<Block> = Vec::new();
    for _ in 0..ROUNDS {
        let known = bodies.len();
        let mut all: Vec<_> = blocks.iter_mut().map(|block| &mut **block).collect();
        all.extend(&mut bodies);
        let more = round(&mut all, known);
        if more.is_empty() {
            break;
        }
        bodies.extend(more);
    }
    bodies.into_iter().enumerate().map(|(number, body)| subroutine(number, &body)).collect()
}

fn label(number: usize) -> Symbol {
    inner("shared", number)
}

fn subroutine(number: usize, body: &Block) -> Section {
    let mut lines: Vec<Line> = body
        .code
        .iter()
        .flat_map(|code| code.piece.instructions())
        .cloned()
        .map(Line::from)
        .collect();
    match body.code.last().and_then(|code| code.piece.callee()) {
        Some(callee) => {
            *lines.last_mut().expect("a call") = Instruction::Jp(None, callee.clone()).into()
        }
        None => lines.push(Instruction::Ret(None).into()),
    }
    Section::new(label(number), Kind::Code, lines)
}

/// The stack, jumps, `ei` and the spacing of VRAM accesses depend on where an instruction is.
fn is_movable(piece: &Piece) -> bool {
    match piece {
        Piece::Instruction(instruction) => {
            let effects = instruction.effects();
            !effects.external && !effects.writes.contains(RegSet::SP)
        }
        Piece::Whole(exact) => {
            let is_straight = |line: &Line| match line.as_instruction() {
                Some(Instruction::Call(..)) => true,
                Some(other) => other.target().is_none(),
                None => false,
            };
            matches!(exact.video, VideoUse::None | VideoUse::Unknown)
                && exact.lines.iter().all(is_straight)
        }
        Piece::Note(..) => false,
    }
}

fn tokenise(blocks: &[&mut Block]) -> Text {
    let mut shapes: FxHashMap<SmallVec<[&Instruction; 2]>, (u32, u32)> = FxHashMap::default();
    let mut text = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        for (at, Code { piece, .. }) in block.code.iter().enumerate() {
            text.push(is_movable(piece).then(|| {
                let fresh = shapes.len() as u32;
                let size = || piece.instructions().map(Instruction::size).sum();
                let (shape, bytes) = *shapes
                    .entry(piece.instructions().collect())
                    .or_insert_with(|| (fresh, size()));
                Token { shape, bytes, is_call: piece.callee().is_some(), block: index, at }
            }));
        }
        text.push(None);
    }
    text
}

/// Every run that comes twice or more, found by splitting each group of starts by its next token.
fn repeats(text: &Text) -> Vec<Repeat> {
    let mut found = Vec::new();
    let mut pending = vec![Repeat { length: 0, starts: (0..text.len()).collect() }];
    let mut longer = Vec::new();
    while let Some(repeat) = pending.pop() {
        let next = |&start: &usize| Some((text.get(start + repeat.length)?.as_ref()?.shape, start));
        longer.clear();
        longer.extend(repeat.starts.iter().filter_map(next));
        longer.sort_unstable();
        let groups = longer.chunk_by(|a, b| a.0 == b.0);
        for group in groups.filter(|group| group.len() > 1 && repeat.length < LONGEST_RUN) {
            let starts = group.iter().map(|&(_, start)| start).collect();
            pending.push(Repeat { length: repeat.length + 1, starts });
        }
        found.extend((repeat.length > 0).then_some(repeat));
    }
    found
}

/// Keeps the starts that are still whole, apart and worth a call, and gives what they would save.
fn appraise(repeat: &mut Repeat, text: &Text, blocks: &[&mut Block]) -> f32 {
    let length = repeat.length;
    repeat.starts.retain(|&start| text[start..start + length].iter().all(Option::is_some));
    let Some(&first) = repeat.starts.first() else { return 0.0 };
    let run = text[first..first + length].iter().flatten();
    let bytes = run.clone().map(|token| token.bytes).sum::<u32>() as f32;
    let (call, ret) = (Instruction::Call(None, 0.into()), Instruction::Ret(None));
    // A last call becomes a jump, which takes as long as the return that it saves.
    let ends_in_call = run.last().is_some_and(|token| token.is_call);
    let cycles = if ends_in_call { 0 } else { call.cycles() } + ret.cycles();
    let mut saving = -cost(0.0, bytes + f32::from(!ends_in_call), 0.0);
    let (mut free_from, added) = (0, call.size() as f32 - bytes);
    repeat.starts.retain(|&start| {
        let frequency = text[start].map_or(0.0, |token| blocks[token.block].frequency);
        let gain = -cost(cycles as f32, added, frequency);
        let is_kept = gain > 0.0 && start >= free_from;
        if is_kept {
            (saving, free_from) = (saving + gain, start + length);
        }
        is_kept
    });
    saving
}

/// Takes the most rewarding runs first. Gives their bodies, which are numbered from `known`.
fn round(blocks: &mut [&mut Block], known: usize) -> Vec<Block> {
    let mut text = tokenise(blocks);
    let mut repeats = repeats(&text);
    let appraised = repeats.iter_mut().map(|repeat| appraise(repeat, &text, blocks)).zip(0usize..);
    let mut queue: BinaryHeap<_> = appraised
        .filter(|&(saving, _)| saving > 0.0)
        .map(|(saving, index)| (saving.to_bits(), index))
        .collect();
    let (mut bodies, mut cuts) = (Vec::new(), Vec::new());
    while let Some((promised, index)) = queue.pop() {
        let repeat = &mut repeats[index];
        let saving = appraise(repeat, &text, blocks);
        if saving.to_bits() != promised {
            queue.extend((saving > 0.0).then_some((saving.to_bits(), index)));
            continue;
        }
        let mut body = Block::default();
        for &start in &repeat.starts {
            let Token { block, at, .. } = text[start].expect("the run is whole");
            text[start..start + repeat.length].fill(None);
            body.code = blocks[block].code[at..at + repeat.length].to_vec();
            body.frequency += blocks[block].frequency;
            cuts.push((block, at, repeat.length, known + bodies.len()));
        }
        bodies.push(body);
    }
    cuts.sort_unstable();
    for (block, at, length, number) in cuts.into_iter().rev() {
        let code = &mut blocks[block].code;
        let call = call_in_place_of(&code[at..at + length], number);
        code.splice(at..at + length, [call]);
    }
    bodies
}

fn call_in_place_of(run: &[Code], number: usize) -> Code {
    let lines = vec![Instruction::Call(None, label(number).into()).into()];
    let writes = run.iter().fold(RegSet::NONE, |set, code| set | code.piece.writes());
    let exact = Exact { lines, writes, has_effect: true, ..Exact::default() };
    Code { piece: Piece::Whole(Box::new(exact)), span: run[0].span }
}

#[cfg(test)]
mod tests {
    use msxc_source::Span;

    use super::*;

    /// The blocks after sharing, and then the subroutines.
    fn shared(texts: &[(f32, &str)]) -> Vec<String> {
        let code = |line: &str| Code {
            piece: Piece::Instruction(line.parse().unwrap()),
            span: Span::NONE,
        };
        let block = |&(frequency, text): &(f32, &str)| Block {
            code: text.split(" / ").map(code).collect(),
            frequency,
            ..Block::default()
        };
        let mut blocks: Vec<_> = texts.iter().map(block).collect();
        let sections = share(&mut blocks.iter_mut().collect::<Vec<_>>());
        let join = |all: Vec<&Instruction>| {
            all.iter().map(ToString::to_string).collect::<Vec<_>>().join(" / ")
        };
        let blocks = blocks.iter().map(|block| {
            join(block.code.iter().flat_map(|code| code.piece.instructions()).collect())
        });
        blocks
            .chain(sections.iter().map(|section| join(section.instructions().collect())))
            .collect()
    }

    const RUN: &str = "ld hl,(x) / ld de,(y) / add hl,de / ld (x),hl";

    #[test]
    fn cold_repeats_are_shared_and_hot_ones_stay() {
        let found = shared(&[(1.0, &format!("inc a / {RUN}")), (500.0, RUN), (1.0, RUN)]);
        assert_eq!(found, ["inc a / call shared.0", RUN, "call shared.0", &format!("{RUN} / ret")]);
    }

    #[test]
    fn the_stack_and_ports_stay_where_they_are() {
        let text = "push hl / ld hl,(x) / pop de / ld (y),hl / ei / out (c),a / ld (w),a";
        assert_eq!(shared(&[(1.0, text); 3]), [text; 3]);
    }
}
