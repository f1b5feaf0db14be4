//! A function as Z80 instructions, still in a graph of blocks.

use msxc_ir::Table;
use msxc_source::Span;
use msxc_z80::{Instruction, Line, RegSet};

use crate::debug::Note;
use crate::steps::{Exact, Exit, Graph, Node, NodeId};

#[derive(Clone, Debug)]
pub enum Piece {
    Instruction(Instruction),
    /// A call, a port access or a sequence with jumps of its own, which no pass looks inside.
    Whole(Box<Exact>),
    /// With the registers that it looks at.
    Note(Note, RegSet),
}

impl Piece {
    pub fn reads(&self) -> RegSet {
        match self {
            Self::Instruction(instruction) => instruction.effects().reads,
            Self::Whole(exact) => {
                let flags = if exact.reads_flags { RegSet::FLAGS } else { RegSet::NONE };
                exact.inputs.iter().fold(flags, |set, &register| set | register)
            }
            Self::Note(_, reads) => *reads,
        }
    }

    pub fn writes(&self) -> RegSet {
        match self {
            Self::Instruction(instruction) => instruction.effects().writes,
            Self::Whole(exact) => exact.writes,
            Self::Note(..) => RegSet::NONE,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        let (own, lines) = match self {
            Self::Instruction(instruction) => (Some(instruction), &[][..]),
            Self::Whole(exact) => (None, &exact.lines[..]),
            Self::Note(..) => (None, &[][..]),
        };
        own.into_iter().chain(lines.iter().filter_map(Line::as_instruction))
    }

    /// Where it goes, if it is nothing but a call.
    pub fn callee(&self) -> Option<&msxc_z80::Expr> {
        let Self::Whole(exact) = self else { return None };
        match &exact.lines[..] {
            [Line::Instruction(Instruction::Call(None, callee))] => Some(callee),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Code {
    pub piece: Piece,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub code: Vec<Code>,
    pub exit: Exit,
    pub successors: Vec<(NodeId, f32)>,
    pub frequency: f32,
    pub span: Span,
}

impl Block {
    pub fn for_node(node: &Node, code: Vec<Code>) -> Self {
        let (exit, successors) = (node.exit.clone(), node.successors.clone());
        Self { code, exit, successors, frequency: node.frequency, span: node.span }
    }

    /// What leaving the block needs, beyond what its successors do.
    pub fn exit_reads(&self) -> RegSet {
        match self.exit {
            Exit::Branch(condition) => condition.into(),
            Exit::Table(_) => RegSet::HL,
            Exit::Return(results) => results,
            Exit::Jump | Exit::Stop => RegSet::NONE,
        }
    }
}

pub type Blocks = Table<NodeId, Block>;

/// The reachable blocks, each after its successors, back edges aside.
pub fn postorder(blocks: &Blocks) -> Vec<NodeId> {
    let successors = |id: NodeId| blocks[id].successors.iter().rev().map(|&(to, _)| to);
    msxc_ir::flow::postorder(blocks.len(), [Graph::ENTRY], successors)
}
