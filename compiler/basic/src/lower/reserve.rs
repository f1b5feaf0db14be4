//! The RAM that a listing uses by address, which the cartridge's own data must keep out of.

use std::ops::RangeInclusive;

use msxc_source::Span;

use crate::expr::{Expr, Op};
use crate::graph::{Action, Graph, NodeId};
use crate::range::Range;

/// From where a 32 KB machine's RAM starts to where the BIOS's work area does.
const FREE_RAM: Range = Range::whole(0x8000, 0xF37F);
/// Of a `POKE` whose address is known to climb from somewhere, but not how far.
const LEAST_RUN: usize = 256;

pub fn reserved(graph: &Graph, nodes: &[NodeId]) -> Vec<(RangeInclusive<u16>, Span)> {
    let uses_memory = |part: &Expr| match part.op {
        Op::Call(routine, _) => routine.starts_with("usr_"),
        Op::Load { to_video, .. } => !to_video,
        _ => matches!(part.op, Op::Peek | Op::Poke),
    };
    let mut reserved = Vec::new();
    if !nodes.iter().flat_map(|&id| graph.nodes[id].action.parts()).any(uses_memory) {
        return reserved;
    }
    for node in nodes.iter().map(|&id| &graph.nodes[id]) {
        let Action::Do(Expr { op, args, .. }) = &node.action else { continue };
        let Some(start) = args.first().and_then(|address| addresses(graph, address)) else {
            continue;
        };
        let used = match *op {
            Op::Poke => start,
            Op::Reserve => Range { high: FREE_RAM.high, ..start },
            Op::Load { blob, to_video: false } => {
                start.plus(Range::whole(0, graph.blobs[blob].1.len() as i32 - 1))
            }
            _ => continue,
        };
        let used = used.meet(FREE_RAM);
        if !used.is_empty() {
            reserved.push((used.low as u16..=used.high as u16, node.span));
        }
    }
    reserved
}

/// `None` if it could be anywhere, as when it comes from `VARPTR` or `PEEK`.
fn addresses(graph: &Graph, address: &Expr) -> Option<Range> {
    let mut written = address;
    while matches!(written.op, Op::ToAddress | Op::ToInteger) {
        written = &written.args[0];
    }
    let Range { low, high, .. } =
        written.range.meet(Range::ADDRESS.before_truncation()).stepped(f64::trunc);
    let low_address = low.rem_euclid(65536.0);
    if low <= -32768.0 || low > high || low_address < FREE_RAM.low {
        return (low == high).then_some(Range { low: low_address, high: low_address, whole: true });
    }
    // A loader stops when its DATA does, and packs at most a byte into two characters.
    let is_bounded = low_address + (high - low) < 65535.0;
    let loadable = graph.data.texts().map(|text| (text.len() / 2).max(1)).sum::<usize>();
    let length = if is_bounded { high - low } else { loadable.max(LEAST_RUN) as f64 };
    Some(Range { low: low_address, high: low_address + length, whole: true })
}
