//! Finds the phrases that streams of commands repeat, to be kept once and called.
//!
//! Pairs that recur are replaced by a new symbol, over and over (Re-Pair). The pairs that then
//! save bytes become phrases, and the others are written out in place.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use crate::commands::{Command, is_wait};

/// The return addresses that a voice of the engine can keep.
const DEEPEST_CALL: usize = 3;
const CALL_BYTES: usize = 3;
const RETURN_BYTES: usize = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(usize);

enum Meaning<'a> {
    Command(&'a Command),
    /// Both are earlier symbols.
    Pair(Symbol, Symbol),
}

pub enum Item<'a> {
    Command(&'a Command),
    Call(Symbol),
}

pub struct Phrased<'a> {
    pub streams: Vec<Vec<Item<'a>>>,
    pub phrases: BTreeMap<Symbol, Vec<Item<'a>>>,
}

pub fn find_phrases(streams: &[Vec<Command>]) -> Phrased<'_> {
    let (mut meanings, mut symbols) = (Vec::new(), HashMap::new());
    let mut symbol = |command| {
        *symbols.entry(command).or_insert_with(|| {
            meanings.push(Meaning::Command(command));
            Symbol(meanings.len() - 1)
        })
    };
    let mut streams: Vec<Vec<Symbol>> =
        streams.iter().map(|stream| stream.iter().map(&mut symbol).collect()).collect();
    while pair_up(&mut streams, &mut meanings) {}

    let is_phrase = choose_phrases(&streams, &meanings);
    let write_out = |symbols: &[Symbol]| {
        let (mut pending, mut items) = (symbols.iter().rev().copied().collect::<Vec<_>>(), vec![]);
        while let Some(symbol) = pending.pop() {
            match meanings[symbol.0] {
                Meaning::Command(command) => items.push(Item::Command(command)),
                Meaning::Pair(..) if is_phrase[symbol.0] => items.push(Item::Call(symbol)),
                Meaning::Pair(first, second) => pending.extend([second, first]),
            }
        }
        items
    };
    let phrases = meanings.iter().enumerate().filter_map(|(at, meaning)| match *meaning {
        Meaning::Pair(a, b) if is_phrase[at] => Some((Symbol(at), write_out(&[a, b]))),
        _ => None,
    });
    Phrased {
        phrases: phrases.collect(),
        streams: streams.iter().map(|stream| write_out(stream)).collect(),
    }
}

/// Replaces the commonest pairs, as many at once as cannot overlap. False if none recurs.
fn pair_up(streams: &mut [Vec<Symbol>], meanings: &mut Vec<Meaning>) -> bool {
    let mut counts: HashMap<(Symbol, Symbol), usize> = HashMap::new();
    for pair in streams.iter().flat_map(|stream| stream.windows(2)) {
        *counts.entry((pair[0], pair[1])).or_default() += 1;
    }
    let enough = counts.values().max().map_or(0, |most| most * 2 / 3).max(2);
    let mut common: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= enough).collect();
    common.sort_by_key(|&(pair, count)| (Reverse(count), pair));

    let (mut firsts, mut seconds, mut chosen) = (HashSet::new(), HashSet::new(), HashMap::new());
    for ((first, second), _) in common {
        if !seconds.contains(&first) && !firsts.contains(&second) {
            firsts.insert(first);
            seconds.insert(second);
            chosen.insert((first, second), Symbol(meanings.len()));
            meanings.push(Meaning::Pair(first, second));
        }
    }
    for stream in streams {
        for symbol in std::mem::take(stream) {
            if let Some(last) = stream.last_mut()
                && let Some(&pair) = chosen.get(&(*last, symbol))
            {
                *last = pair;
            } else {
                stream.push(symbol);
            }
        }
    }
    !chosen.is_empty()
}

/// Which pairs to call. While calls nest too deeply, those of them that save least are given up.
fn choose_phrases(streams: &[Vec<Symbol>], meanings: &[Meaning]) -> Vec<bool> {
    let mut allowed = vec![true; meanings.len()];
    let mut is_phrase = vec![false; meanings.len()];
    for round in 0.. {
        // What a pair saves depends on its size, and so on which of its parts were calls.
        let worths = weigh(streams, meanings, &measure(meanings, &is_phrase), &allowed);
        is_phrase = worths.iter().map(|worth| worth.saving > 0).collect();
        let extents = measure(meanings, &is_phrase);
        let is_too_deep =
            |at: usize| worths[at].calls_above + extents[at].calls_below >= DEEPEST_CALL;
        let mut too_deep: Vec<_> =
            (0..meanings.len()).filter(|&at| is_phrase[at] && is_too_deep(at)).collect();
        if round == 0 {
            continue;
        } else if too_deep.is_empty() {
            break;
        }
        too_deep.sort_by_key(|&at| worths[at].saving);
        too_deep[..too_deep.len().div_ceil(6)].iter().for_each(|&at| allowed[at] = false);
    }
    is_phrase
}

/// A symbol written out.
#[derive(Clone, Copy)]
struct Extent {
    bytes: usize,
    calls_below: usize,
    /// Only what waits is called, which bounds the calls that one tick can make.
    waits: bool,
}

fn measure(meanings: &[Meaning], is_phrase: &[bool]) -> Vec<Extent> {
    let mut extents: Vec<Extent> = Vec::new();
    for meaning in meanings {
        let part = |Symbol(at)| match extents[at] {
            Extent { calls_below, .. } if is_phrase[at] => {
                Extent { bytes: CALL_BYTES, calls_below: calls_below + 1, waits: true }
            }
            in_place => in_place,
        };
        extents.push(match *meaning {
            Meaning::Command(command) => {
                Extent { bytes: command.len(), calls_below: 0, waits: is_wait(command) }
            }
            Meaning::Pair(first, second) => Extent {
                bytes: part(first).bytes + part(second).bytes,
                calls_below: part(first).calls_below.max(part(second).calls_below),
                waits: part(first).waits || part(second).waits,
            },
        });
    }
    extents
}

#[derive(Clone, Copy, Default)]
struct Worth {
    uses: usize,
    calls_above: usize,
    /// Bytes saved by making the symbol a phrase; 0 if it is to be written in place.
    saving: usize,
}

/// Weighs the symbols from the outermost in.
fn weigh(
    streams: &[Vec<Symbol>],
    meanings: &[Meaning],
    extents: &[Extent],
    allowed: &[bool],
) -> Vec<Worth> {
    let mut worths = vec![Worth::default(); meanings.len()];
    streams.iter().flatten().for_each(|symbol| worths[symbol.0].uses += 1);
    for (at, meaning) in meanings.iter().enumerate().rev() {
        let Meaning::Pair(first, second) = *meaning else { continue };
        let (Worth { uses, calls_above, .. }, bytes) = (worths[at], extents[at].bytes);
        if allowed[at] && extents[at].waits {
            worths[at].saving =
                (uses * bytes).saturating_sub(uses * CALL_BYTES + bytes + RETURN_BYTES);
        }
        let is_called = worths[at].saving > 0;
        for Symbol(part) in [first, second].into_iter().filter(|_| uses > 0) {
            let part = &mut worths[part];
            part.uses += if is_called { 1 } else { uses };
            part.calls_above = part.calls_above.max(calls_above + usize::from(is_called));
        }
    }
    worths
}
