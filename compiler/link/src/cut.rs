//! Cuts a function that is larger than a bank, where the fewest loops are split.

use std::ops::Range;

use msxc_z80::{Expr, Flow, Instruction, Line, Section, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::stubs::{Crossing, Owners, Piece, STUB_SIZE};

/// For the jump to the next piece, and for short jumps that grow when a cut passes through them.
const SLACK: u32 = 400;
/// How many lines on either side an expression with `$` may be counting on.
const REACH_OF_HERE: usize = 64;

/// `None` if a table and the code that reads it are too far apart to share a bank.
pub fn cut(function: Section, room: u32, owners: &Owners) -> Option<Vec<Piece>> {
    let name = function.name.clone();
    let stubs = owners.exits(&function, &name).len() as u32 * STUB_SIZE;
    if function.size() + stubs + padding(&function) <= room {
        return Some(vec![Piece { section: function, function: name, is_cut: false }]);
    }
    let harm = harm_of_cuts(&function);
    let header = Section { lines: Vec::new(), ..function.clone() };
    let name_of = |index: usize| match index {
        0 => name.clone(),
        _ => format!("{}.part_{}", name.as_str(), index + 1).into(),
    };
    let (mut pieces, mut start) = (Vec::new(), 0);
    while start < function.lines.len() {
        let reach = start + fitting_lines(&function, start, room - SLACK, owners);
        let end = match reach == function.lines.len() {
            true => reach,
            false => best_cut(&harm, start + 1..reach + 1)?,
        };
        let lines = function.lines[start..end].to_vec();
        let mut section = Section { name: name_of(pieces.len()), lines, ..header.clone() };
        let last = section.lines.last().and_then(Line::as_instruction);
        let stops =
            last.is_some_and(|last| matches!(last.effects().flow, Flow::Jump | Flow::Return));
        if end < function.lines.len() && !stops {
            section.push(Instruction::Jp(None, name_of(pieces.len() + 1).into()));
        }
        pieces.push(Piece { section, function: name.clone(), is_cut: true });
        start = end;
    }
    Some(pieces)
}

/// The most that its demands on its address can waste.
pub fn padding(section: &Section) -> u32 {
    u32::from(section.align) - 1 + if section.within_page { section.size() } else { 0 }
}

/// How many lines from `start` on fit in `room` with their stubs.
fn fitting_lines(function: &Section, start: usize, room: u32, owners: &Owners) -> usize {
    let (mut labels, mut exits) = (FxHashSet::default(), FxHashSet::default());
    let mut size = padding(function);
    let mut count = 0;
    for line in &function.lines[start..] {
        if let Line::Label(label) = line {
            labels.insert(label);
            exits.remove(&(label, Crossing::Jump));
        }
        owners.crossings(line, &function.name, |(label, crossing)| {
            if crossing == Crossing::Call || !labels.contains(label) {
                exits.insert((label, crossing));
            }
        });
        size += line.size();
        if size + exits.len() as u32 * STUB_SIZE > room {
            break;
        }
        count += 1;
    }
    count
}

/// The latest of the least harmful cuts in the last quarter, or failing that anywhere.
fn best_cut(harm: &[Option<u64>], choices: Range<usize>) -> Option<usize> {
    let late = choices.end - choices.len() / 4..choices.end;
    [late, choices].into_iter().find_map(|choices| {
        let allowed = choices.rev().filter_map(|index| Some((harm[index]?, index)));
        allowed.min_by_key(|&(harm, _)| harm).map(|(_, index)| index)
    })
}

fn is_data(line: &Line) -> bool {
    line.size() > 0 && line.as_instruction().is_none()
}

/// For a cut before each line: `None` where there must be none. Short loops count the most.
fn harm_of_cuts(function: &Section) -> Vec<Option<u64>> {
    const TIGHTEST_LOOP: i64 = 1 << 20;
    let lines = &function.lines;
    let labels: FxHashMap<&Symbol, usize> = lines
        .iter()
        .enumerate()
        .filter_map(|(index, line)| Some((line.as_label()?, index)))
        .collect();
    // Both hold differences from the line before.
    let (mut loops, mut ties) = (vec![0; lines.len() + 1], vec![0; lines.len() + 1]);
    let span = |steps: &mut [i64], first: usize, last: usize, amount: i64| {
        steps[first + 1] += amount;
        steps[last.min(lines.len() - 1) + 1] -= amount;
    };
    for (index, line) in lines.iter().enumerate() {
        let is_branch = line.as_instruction().is_some_and(|it| it.target().is_some());
        line.for_each_expression(|value| {
            value.for_each_leaf(&mut |leaf| match leaf.as_symbol().and_then(|it| labels.get(it)) {
                Some(&label) if is_branch && label < index => {
                    span(&mut loops, label, index, TIGHTEST_LOOP / (index - label) as i64);
                }
                Some(&label) if !is_branch && let Some(last) = end_of_table(lines, label) => {
                    span(&mut ties, label.min(index), last.max(index), 1);
                }
                None if *leaf == Expr::Here => {
                    span(&mut ties, index.saturating_sub(REACH_OF_HERE), index + REACH_OF_HERE, 1);
                }
                _ => {}
            });
        });
    }
    let (mut harm, mut tied) = (0, 0);
    let each = (0..lines.len()).map(|index| {
        (harm, tied) = (harm + loops[index], tied + ties[index]);
        // Labels and notes stay with what follows them.
        let follows_bytes = index > 0 && lines[index - 1].size() > 0;
        (tied == 0 && follows_bytes && !is_data(&lines[index])).then_some(harm as u64)
    });
    each.collect()
}

/// The last line of the data that follows a label, if data does.
fn end_of_table(lines: &[Line], label: usize) -> Option<usize> {
    let before_code = lines[label..].iter().take_while(|line| line.as_instruction().is_none());
    (label..).zip(before_code).filter(|(_, line)| is_data(line)).map(|(index, _)| index).last()
}
