//! Functions as graphs of blocks.

use msxc_source::Span;

use crate::{BlockId, Condition, Instruction, Operand, Table, Type, Value};

/// A jump, with a value for each of the target's parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub to: BlockId,
    pub arguments: Vec<Operand>,
}

impl From<BlockId> for Edge {
    fn from(to: BlockId) -> Self {
        Self { to, arguments: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge if the condition holds, else the second.
    Branch(Condition, [Edge; 2]),
    /// Takes the edge at an unsigned index, or the last edge if there is no such.
    Switch(Operand, Vec<Edge>),
    Return(Vec<Operand>),
    /// Control never gets here, as after a call that does not return.
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_ref(edge),
            Self::Branch(_, edges) => edges,
            Self::Switch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Self::Jump(edge) => std::slice::from_mut(edge),
            Self::Branch(_, edges) => edges,
            Self::Switch(_, edges) => edges,
            Self::Return(_) | Self::Unreachable => &mut [],
        }
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.edges().iter().map(|edge| edge.to)
    }

    /// Visits the edges' arguments too.
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        match self {
            Self::Branch(test, _) => [test.left, test.right].into_iter().for_each(&mut visit),
            Self::Switch(index, _) => visit(*index),
            Self::Return(results) => results.iter().copied().for_each(&mut visit),
            Self::Jump(_) | Self::Unreachable => {}
        }
        self.edges().iter().flat_map(|edge| &edge.arguments).copied().for_each(visit);
    }

    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        match self {
            Self::Branch(test, _) => {
                [&mut test.left, &mut test.right].into_iter().for_each(&mut visit);
            }
            Self::Switch(index, _) => visit(index),
            Self::Return(results) => results.iter_mut().for_each(&mut visit),
            Self::Jump(_) | Self::Unreachable => {}
        }
        self.edges_mut().iter_mut().flat_map(|edge| &mut edge.arguments).for_each(visit);
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub parameters: Vec<Value>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    pub terminator_span: Span,
    /// Hardly ever entered. What only cold blocks lead to is compiled for size and kept out of the way.
    pub cold: bool,
    /// The less usual way of a branch, but still one whose speed counts.
    pub seldom: bool,
    /// If it heads a loop, how many turns the optimiser expects that to make.
    pub turns: Option<u16>,
}

impl Block {
    pub fn each_operand(&self, mut visit: impl FnMut(Operand)) {
        self.instructions.iter().for_each(|i| i.op.each_operand(&mut visit));
        self.terminator.each_operand(visit);
    }

    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        self.instructions.iter_mut().for_each(|i| i.op.each_operand_mut(&mut visit));
        self.terminator.each_operand_mut(visit);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    WhereItPays,
    Always,
    Never,
}

/// No function calls itself, directly or through others, so locals have fixed addresses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// The entry block's parameters are the function's, and no edge leads to it.
    pub blocks: Table<BlockId, Block>,
    pub types: Table<Value, Type>,
    pub results: Vec<Type>,
    /// Entered from assembly by its exact name, with no arguments, as `main` is.
    pub exported: bool,
    pub inlining: Inlining,
}

impl Function {
    pub const ENTRY: BlockId = BlockId(0);

    pub fn new(name: impl Into<String>, parameters: &[Type], results: &[Type]) -> Self {
        let types: Table<Value, Type> = parameters.iter().copied().collect();
        let entry = Block { parameters: types.ids().collect(), ..Block::default() };
        let name = name.into();
        Self {
            exported: name == "main",
            name,
            span: Span::NONE,
            blocks: [entry].into_iter().collect(),
            types,
            results: results.to_vec(),
            inlining: Inlining::default(),
        }
    }

    pub fn parameters(&self) -> &[Value] {
        &self.blocks[Self::ENTRY].parameters
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.types[value],
            Operand::Byte(_) => Type::Byte,
            Operand::Word(_) | Operand::Address(..) => Type::Word,
        }
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.values().flat_map(|block| &block.instructions)
    }

    /// Drops the blocks that control cannot reach; the rest keep their order but not their ids.
    pub fn remove_unreachable_blocks(&mut self) {
        let order = crate::flow::reverse_postorder(self);
        if order.len() == self.blocks.len() {
            return;
        }
        let mut renamed = Table::<BlockId, Option<BlockId>>::filled(None, self.blocks.len());
        order.into_iter().for_each(|block| renamed[block] = Some(block));
        renamed.values_mut().flatten().zip(0..).for_each(|(id, number)| *id = BlockId(number));
        self.blocks.retain(|block| renamed[block].is_some());
        for edge in self.blocks.values_mut().flat_map(|block| block.terminator.edges_mut()) {
            edge.to = renamed[edge.to].expect("a reached block leads to it");
        }
    }
}
