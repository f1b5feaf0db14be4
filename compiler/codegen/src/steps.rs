//! A function as the Z80 will see it: steps on single bytes, with registers yet to be chosen.

use msxc_ir::{FaultId, GlobalId, Mark, Table, Test};
use msxc_source::Span;
use msxc_z80::{Alu, Condition, Expr, Instruction, Line, Reg8, RegSet, Shift, Symbol};
use rustc_hash::FxHashMap;

msxc_ir::ids! {
    /// One byte of a local. Cells `2n` and `2n + 1` are the low and high byte of local `n`.
    Cell,
    Local,
    NodeId,
    /// An address that the linker will fix.
    Spot,
}

impl Cell {
    pub fn local(self) -> Local {
        Local(self.0 / 2)
    }

    /// 0 for a low byte, 1 for a high one.
    pub fn lane(self) -> usize {
        self.0 as usize % 2
    }

    pub fn partner(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl Local {
    pub fn cells(self) -> [Cell; 2] {
        [Cell(self.0 * 2), Cell(self.0 * 2 + 1)]
    }
}

impl Spot {
    const SLOT: u32 = 1 << 29;

    /// The cell's place in its function's frame.
    pub fn slot_of(cell: Cell) -> Self {
        Self(Self::SLOT | cell.0)
    }

    pub fn as_slot(self) -> Option<Cell> {
        (self.0 & Self::SLOT != 0).then_some(Cell(self.0 & !Self::SLOT))
    }

    pub fn word(self) -> Word {
        [Byte::Low(self), Byte::High(self)]
    }
}

#[derive(Default)]
pub struct Spots {
    addresses: Table<Spot, Expr>,
    known: FxHashMap<Expr, Spot>,
}

impl Spots {
    pub fn spot(&mut self, address: Expr) -> Spot {
        *self
            .known
            .entry(address)
            .or_insert_with_key(|address| self.addresses.push(address.clone()))
    }

    pub fn plus(&mut self, spot: Spot, offset: i32) -> Spot {
        self.spot(self.addresses[spot].clone() + offset)
    }

    pub fn address(&self, spot: Spot) -> &Expr {
        &self.addresses[spot]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Byte {
    Cell(Cell),
    Constant(u8),
    Low(Spot),
    High(Spot),
}

/// Low byte first.
pub type Word = [Byte; 2];

impl Byte {
    pub const ZERO: Self = Self::Constant(0);

    pub fn word(number: u16) -> Word {
        number.to_le_bytes().map(Self::Constant)
    }

    pub fn as_cell(self) -> Option<Cell> {
        if let Self::Cell(cell) = self { Some(cell) } else { None }
    }
}

pub fn as_number(bytes: &[Byte]) -> Option<u16> {
    bytes.iter().rev().try_fold(0, |high, byte| match *byte {
        Byte::Constant(low) => Some(high << 8 | u16::from(low)),
        _ => None,
    })
}

/// What a piece of code does with the video chip, for spacing its accesses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum VideoUse {
    #[default]
    None,
    /// Writes the first byte of an address.
    Address,
    /// Writes the second byte of a read address, which starts a fetch.
    Fetch,
    Read,
    Write,
    /// A write between two frames.
    Rush,
    /// A call, which may end with an access.
    Unknown,
}

/// Code with its registers already decided.
#[derive(Clone, Debug, Default)]
pub struct Exact {
    pub inputs: Vec<Reg8>,
    pub outputs: Vec<Reg8>,
    pub lines: Vec<Line>,
    /// Everything that it may change, outputs included.
    pub writes: RegSet,
    pub reads_flags: bool,
    /// It matters even if its results do not.
    pub has_effect: bool,
    pub video: VideoUse,
}

impl Exact {
    /// Works out what the lines write, so they must call nothing.
    pub fn new(inputs: &[Reg8], outputs: &[Reg8], lines: Vec<Line>) -> Self {
        let (inputs, outputs) = (inputs.to_vec(), outputs.to_vec());
        let mut exact = Self { inputs, outputs, lines, ..Self::default() };
        for effects in exact.instructions().map(Instruction::effects).collect::<Vec<_>>() {
            exact.writes |= effects.writes;
            exact.has_effect |= effects.external || effects.writes_memory;
        }
        exact
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.lines.iter().filter_map(|line| match line {
            Line::Instruction(instruction) => Some(instruction),
            _ => None,
        })
    }
}

/// A check whose operands are the step's inputs, bar those that are left in memory.
#[derive(Clone, Debug)]
pub struct Observation {
    pub test: Test,
    pub negated: bool,
    pub fault: FaultId,
    /// For each operand byte, whether it is given as the two bytes of its address.
    pub pointed: Vec<bool>,
}

/// In the comments, inputs and outputs are listed in order. Words go low byte first.
#[derive(Clone, Debug)]
pub enum Action {
    /// One or two bytes to as many cells, at once.
    Copy,
    /// One or two cells from a fixed address.
    Load(Spot),
    Store(Spot),
    /// The outputs are in their homes already.
    Adopt,
    /// Makes sure that the inputs are in their homes.
    Flush,
    /// Address to byte.
    LoadPointed,
    /// Byte and address.
    StorePointed,
    /// Adds 1 or -1 to the byte at an address.
    BumpPointed(i8),
    /// Left and right, to a result unless only the flags are wanted.
    Alu(Alu),
    /// Left and the address of right.
    AluPointed(Alu),
    /// Sets the zero flag if two bytes are equal.
    Equal,
    /// Sets the zero and sign flags from a byte.
    Test,
    /// Sets the zero flag if a bit is clear.
    Bit(u8),
    /// Adds a small number to a byte, or to a word.
    Bump(i8),
    Shift(Shift),
    /// Two words to their sum; only the carry flag is set.
    AddWords,
    /// Two words to their sum or difference by `adc` or `sbc`, with every flag set.
    FlaggedWords(Alu),
    Exact(Box<Exact>),
    Observe(Box<Observation>),
    Mark(Mark),
}

/// The program's memory that a step may touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    Nothing,
    /// `None` is any global.
    Reads(Option<GlobalId>),
    Writes(Option<GlobalId>),
}

#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub inputs: Vec<Byte>,
    pub outputs: Vec<Cell>,
    pub touch: Touch,
    /// If not 0, this step is another way of doing that many steps after it.
    pub replaces: usize,
    pub span: Span,
}

impl Step {
    /// The cells that it keeps alive.
    pub fn uses(&self) -> impl Iterator<Item = Cell> {
        let observes = matches!(self.action, Action::Observe(_));
        self.inputs.iter().filter(move |_| !observes).filter_map(|byte| byte.as_cell())
    }

    /// A replacement defines nothing beyond what the steps after it do.
    pub fn defines(&self) -> &[Cell] {
        if self.replaces == 0 { &self.outputs } else { &[] }
    }

    /// Whether it needs the flags of the step before.
    pub fn reads_flags(&self) -> bool {
        match &self.action {
            Action::Alu(operator) | Action::AluPointed(operator) => {
                matches!(operator, Alu::Adc | Alu::Sbc)
            }
            Action::Shift(shift) => matches!(shift, Shift::Rl | Shift::Rr),
            Action::Exact(exact) => exact.reads_flags,
            _ => false,
        }
    }

    pub fn has_effect(&self) -> bool {
        match &self.action {
            Action::Exact(exact) => exact.has_effect,
            Action::Observe(_) | Action::Mark(_) => true,
            _ => matches!(self.touch, Touch::Writes(_)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Exit {
    Jump,
    /// To the first successor if the flags meet the condition, else to the second.
    Branch(Condition),
    /// To the address in `hl`, which came from a table of the successors under this label.
    Table(Symbol),
    /// With results in these registers.
    Return(RegSet),
    #[default]
    Stop,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// Each with the chance of going there.
    pub successors: Vec<(NodeId, f32)>,
    pub frequency: f32,
    pub span: Span,
}

pub struct Graph {
    /// The first is the entry.
    pub nodes: Table<NodeId, Node>,
    pub locals: usize,
    pub spots: Spots,
    /// What the registers hold on entry.
    pub parameters: Vec<(Reg8, Cell)>,
}

impl Graph {
    pub const ENTRY: NodeId = NodeId(0);

    pub fn cells(&self) -> usize {
        self.locals * 2
    }

    pub fn reverse_postorder(&self) -> Vec<NodeId> {
        let successors = |id: NodeId| self.nodes[id].successors.iter().rev().map(|&(to, _)| to);
        let mut order = msxc_ir::flow::postorder(self.nodes.len(), [Self::ENTRY], successors);
        order.reverse();
        order
    }

    /// One entry for each edge.
    pub fn predecessors(&self) -> Table<NodeId, Vec<NodeId>> {
        let mut predecessors = Table::filled(Vec::new(), self.nodes.len());
        for (id, node) in self.nodes.iter() {
            node.successors.iter().for_each(|&(to, _)| predecessors[to].push(id));
        }
        predecessors
    }
}
