//! A whole program: its functions, its memory and the runtime routines it calls.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use msxc_source::Span;

use crate::notes::Notes;
use crate::{Callee, Function, FunctionId, GlobalId, Op, RoutineId, Table, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Words are little-endian. Bytes past the end are zero.
    pub bytes: Vec<u8>,
    /// The linker adds the global's address to the word at each of these offsets.
    pub addresses: Vec<(usize, GlobalId)>,
}

impl From<Vec<u8>> for Contents {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, addresses: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// Given its contents at boot.
    Ram(Contents),
    Rom(Contents),
    /// The runtime's symbol of the same name. Any routine that is not pure may touch it.
    Runtime,
}

/// How the bytes of a global that was declared as words give the words back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Narrowed {
    Unsigned,
    Signed,
}

/// An array in memory; a scalar is an array of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Global {
    pub name: String,
    pub span: Span,
    pub element: Type,
    pub length: u32,
    pub storage: Storage,
    /// Assembly knows it by its exact name, so any routine that is not pure may touch it.
    pub exported: bool,
    /// The interrupt handler touches it, so every access happens as written.
    pub volatile: bool,
    /// ROM whose address only ever reaches routines that take far data, so it can be banked.
    pub far: bool,
    /// Set by the optimiser.
    pub narrowed: Option<Narrowed>,
}

impl Global {
    /// No global is placed within this many bytes of either end of the address space.
    pub const MARGIN: u16 = 3072;

    pub fn new(name: impl Into<String>, element: Type, length: u32, storage: Storage) -> Self {
        Self {
            name: name.into(),
            span: Span::NONE,
            element,
            length,
            storage,
            exported: false,
            volatile: false,
            far: false,
            narrowed: None,
        }
    }

    /// Zeroed RAM.
    pub fn ram(name: impl Into<String>, element: Type, length: u32) -> Self {
        Self::new(name, element, length, Storage::Ram(Contents::default()))
    }

    pub fn rom(name: impl Into<String>, element: Type, bytes: Vec<u8>) -> Self {
        let length = bytes.len() as u32 / u32::from(element.size());
        Self::new(name, element, length, Storage::Rom(bytes.into()))
    }

    pub fn size(&self) -> u32 {
        self.length * u32::from(self.element.size())
    }

    pub fn contents(&self) -> Option<&Contents> {
        match &self.storage {
            Storage::Ram(contents) | Storage::Rom(contents) => Some(contents),
            Storage::Runtime => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// The results depend on the arguments alone.
    Pure,
    /// As `Any`, but the video chip's address counter is left alone.
    NoVideo,
    /// May use any device, call exported functions, and touch the globals that are the
    /// runtime's, are exported or have their address taken.
    Any,
}

/// An assembly routine, as the IR sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    pub name: String,
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    pub effect: Effect,
    pub returns: bool,
}

/// Every routine of the runtime, by name.
pub type Routines = BTreeMap<String, Routine>;

/// The program starts at the function named `main`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Module {
    pub functions: Table<FunctionId, Function>,
    pub globals: Table<GlobalId, Global>,
    pub routines: Table<RoutineId, Routine>,
    /// Names that the runtime's assembly can use and test with `if`.
    pub constants: BTreeMap<String, i32>,
    /// RAM that the program reaches by address, which must stay free of our data.
    pub reserved: Vec<(RangeInclusive<u16>, Span)>,
    /// The program's own assembly, in the runtime's format.
    pub assembly: Vec<(String, Span)>,
    pub notes: Notes,
}

impl Module {
    /// The id of `routine`, which is added on first use.
    pub fn routine(&mut self, routine: &Routine) -> RoutineId {
        let known = self.routines.iter().find(|(_, known)| known.name == routine.name);
        known.map(|(id, _)| id).unwrap_or_else(|| self.routines.push(routine.clone()))
    }

    pub fn function_named(&self, name: &str) -> Option<FunctionId> {
        self.functions.iter().find(|(_, function)| function.name == name).map(|(id, _)| id)
    }

    pub fn results_of(&self, callee: Callee) -> &[Type] {
        match callee {
            Callee::Function(function) => &self.functions[function].results,
            Callee::Routine(routine) => &self.routines[routine].results,
        }
    }

    /// The functions that `caller` calls, once for each call.
    pub fn callees(&self, caller: FunctionId) -> impl Iterator<Item = FunctionId> {
        self.functions[caller].instructions().filter_map(|instruction| match instruction.op {
            Op::Call(Callee::Function(callee), _) => Some(callee),
            _ => None,
        })
    }

    /// The functions that exported ones lead to, each after all that it calls.
    pub fn callees_first(&self) -> Vec<FunctionId> {
        let roots = self.functions.iter().filter(|(_, function)| function.exported);
        crate::flow::postorder(self.functions.len(), roots.map(|(id, _)| id), |id| self.callees(id))
    }
}
