//! Where each variable and array lives, and in what form.

use std::collections::BTreeSet;

use msxc_ir::{Global, GlobalId, Module, Table, Type};

use crate::expr::{ArrayId, Op, VariableId};
use crate::graph::{Action, Array, Graph, NodeId, Variable};
use crate::range::Range;
use crate::syntax::ast::Kind;

pub const NUMBER_SIZE: u32 = 8;
pub const SINGLE_SIZE: u32 = 4;
const DESCRIPTOR_SIZE: u32 = 3;

/// An array of uncertain size gets room for the most that it may need, up to this many bytes.
const MOST_ROUNDED_UP: u32 = 1024;
/// Arrays past this total go on the heap, which may then start below 16 KB of RAM.
const MOST_FIXED: u32 = 11_000;
const LEAST_HEAP: u32 = 512;
/// More than the interpreter has, so the program is meant to run out.
const LARGEST_HEAP: u32 = 28_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Integer {
        ty: Type,
        signed: bool,
    },
    /// Either of the runtime's two forms, in so many bytes.
    Number(u32),
    Text,
}

impl Form {
    fn of(variable: &Variable, is_element: bool) -> Self {
        let Variable { kind, range, pinned, .. } = *variable;
        match kind {
            Kind::Text => Self::Text,
            _ if range.is_word() => Self::Integer { ty: range.ty(), signed: range.low < 0.0 },
            Kind::Single if is_element || pinned => Self::Number(SINGLE_SIZE),
            _ => Self::Number(NUMBER_SIZE),
        }
    }

    pub fn size(self) -> u32 {
        match self {
            Self::Integer { ty, .. } => ty.size().into(),
            Self::Number(size) => size,
            Self::Text => DESCRIPTOR_SIZE,
        }
    }

    fn global(self, name: &str, count: u32) -> Global {
        match self {
            Self::Integer { ty, .. } => Global::ram(name, ty, count),
            _ => Global::ram(name, Type::Byte, count * self.size()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Home {
    pub form: Form,
    /// For an array on the heap, the word that points at it.
    pub global: GlobalId,
    pub is_on_heap: bool,
    /// The program can see its bytes, so a number must be in the interpreter's form.
    pub pinned: bool,
    /// The words that stand in for the small elements, and the flag that says some are not small.
    pub mirror: Option<[GlobalId; 2]>,
}

pub struct Homes {
    pub variables: Table<VariableId, Option<Home>>,
    pub arrays: Table<ArrayId, Option<Home>>,
    /// What `CLEAR` zeroes.
    pub cleared: Vec<GlobalId>,
    pub heap_needed: i32,
}

impl Homes {
    /// Gives a home to whatever the nodes use.
    pub fn allot(graph: &Graph, nodes: &[NodeId], module: &mut Module) -> Self {
        let (mut variables, mut arrays) = (BTreeSet::new(), BTreeSet::new());
        let mut erased = BTreeSet::new();
        for part in nodes.iter().map(|&id| &graph.nodes[id].action).flat_map(Action::parts) {
            match part.op {
                Op::Variable(id) => variables.insert(id),
                Op::Element(id) => arrays.insert(id),
                Op::Erase(id) => erased.insert(id),
                _ => continue,
            };
        }
        variables.extend(arrays.iter().filter_map(|&id| graph.arrays[id].escaped));
        let mut homes = Self {
            variables: Table::filled(None, graph.variables.len()),
            arrays: Table::filled(None, graph.arrays.len()),
            cleared: Vec::new(),
            heap_needed: LEAST_HEAP as i32,
        };
        for id in variables {
            let variable = &graph.variables[id];
            let form = Form::of(variable, false);
            let global = module.globals.push(form.global(&symbol(&variable.name), 1));
            homes.cleared.extend((!variable.lasting).then_some(global));
            let home =
                Home { form, global, is_on_heap: false, pinned: variable.pinned, mirror: None };
            homes.variables[id] = Some(home);
        }
        let mut room = MOST_FIXED;
        for id in arrays {
            let home = homes.array(&graph.arrays[id], erased.contains(&id), &mut room, module);
            homes.arrays[id] = Some(home);
        }
        homes
    }

    fn array(
        &mut self,
        array: &Array,
        is_erased: bool,
        room: &mut u32,
        module: &mut Module,
    ) -> Home {
        let (name, pinned) = (&symbol(&array.elements.name), array.elements.pinned);
        let form = Form::of(&array.elements, true);
        let length = array.length.join(Range::whole(1, 1)).high as u32;
        let size = length.saturating_mul(form.size());
        let is_certain = array.length.low >= array.length.high && !is_erased;
        let must_be_fixed = !array.is_declared || array.escaped.is_some();
        let is_on_heap = !must_be_fixed && (size > *room || !is_certain && size > MOST_ROUNDED_UP);
        match is_on_heap {
            true if is_certain && size <= LARGEST_HEAP => self.heap_needed += size as i32,
            true => {}
            false => *room = room.saturating_sub(size),
        }
        let mut add = |global| {
            let id = module.globals.push(global);
            self.cleared.push(id);
            id
        };
        let global = add(if is_on_heap {
            Global::ram(name, Type::Word, 1)
        } else {
            form.global(name, length)
        });
        let flag = array.escaped.and_then(|flag| self.variables[flag]);
        let flag = flag.filter(|_| matches!(form, Form::Number(_)));
        let words = || Global::ram(format!("{name}_words"), Type::Word, length);
        let mirror = flag.map(|flag| [add(words()), flag.global]);
        Home { form, global, is_on_heap, pinned, mirror }
    }
}

/// A name as the assembly shows it: `A%(,)` is `A_integer_array2`.
fn symbol(name: &str) -> String {
    const SPELLINGS: [(&str, &str); 8] = [
        ("#", ""),
        ("%", "_integer"),
        ("!", "_single"),
        ("$", "_string"),
        ("()", "_array"),
        ("(,)", "_array2"),
        ("(,,)", "_array3"),
        (" ", "_"),
    ];
    SPELLINGS.iter().fold(name.into(), |name, (sign, word)| name.replace(sign, word))
}
