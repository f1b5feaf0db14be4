//! Puts arrays that are used one after the other on neighbouring pages, so that `inc h` or `dec h`
//! goes from one to the next.

use std::collections::{BTreeMap, BTreeSet};

use msxc_z80::{Expr, Symbol, UnaryOp};

use super::known;
use crate::code::Blocks;

/// A run of pages must be free all together, which gets harder as it grows.
const LONGEST_RUN: usize = 12;

#[derive(Default)]
pub struct Pages {
    /// Each from its lowest page up.
    pub runs: Vec<Vec<Symbol>>,
    above: BTreeMap<Symbol, Symbol>,
}

fn page_owner(byte: &Expr) -> Option<&Symbol> {
    if let Expr::Unary(UnaryOp::High, array) = byte { array.as_symbol() } else { None }
}

impl Pages {
    /// `arrays` are the variables that start a page and stay within it.
    pub fn choose(functions: &mut [Blocks], arrays: &BTreeSet<Symbol>) -> Self {
        let mut traffic: BTreeMap<[Symbol; 2], f32> = BTreeMap::new();
        let array = |byte: &Expr| page_owner(byte).filter(|&owner| arrays.contains(owner)).cloned();
        for blocks in functions.iter_mut().filter(|_| arrays.len() > 1) {
            known::each_load(blocks, |load| {
                if let Some((from, to)) =
                    load.step().and_then(|(old, new)| array(old).zip(array(&new)))
                {
                    let pair = if from < to { [from, to] } else { [to, from] };
                    *traffic.entry(pair).or_default() += load.frequency;
                }
            });
        }
        let mut pairs: Vec<_> = traffic.into_iter().collect();
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut runs: Vec<_> = arrays.iter().map(|array| vec![array.clone()]).collect();
        pairs.iter().for_each(|([a, b], _)| join(&mut runs, a, b));
        runs.retain(|run| run.len() > 1);
        let neighbours = runs.iter().flat_map(|run| run.windows(2));
        Self { above: neighbours.map(|pair| (pair[0].clone(), pair[1].clone())).collect(), runs }
    }

    /// Whether these are the numbers of a page and of the one after it.
    pub fn follows(&self, low: &Expr, high: &Expr) -> bool {
        page_owner(high)
            .is_some_and(|high| page_owner(low).and_then(|low| self.above.get(low)) == Some(high))
    }
}

/// Makes neighbours of the two, if each is at the end of a run of its own.
fn join(runs: &mut [Vec<Symbol>], a: &Symbol, b: &Symbol) {
    let ending_in =
        |end| runs.iter().position(|run| [run.first(), run.last()].contains(&Some(end)));
    let Some((lower, upper)) = ending_in(a).zip(ending_in(b)) else { return };
    let Ok([lower, upper]) = runs.get_disjoint_mut([lower, upper]) else { return };
    if lower.len() + upper.len() <= LONGEST_RUN {
        if lower.last() != Some(a) {
            lower.reverse();
        }
        if upper.first() != Some(b) {
            upper.reverse();
        }
        lower.append(upper);
    }
}
