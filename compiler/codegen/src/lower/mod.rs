//! Breaks a function's IR into steps on bytes.

mod arithmetic;
mod bytes;
mod call;
mod condition;
mod control;
mod divide;
mod memory;
mod multiply;
mod shift;
mod uses;
mod video;

use msxc_ir::flow::Flow;
use msxc_ir::{Binary, BlockId, Function, Instruction, Op, Operand, Place, Table, Type, Value};
use msxc_source::Span;
use msxc_z80::{Expr, Line, Reg8, Symbol};
use rustc_hash::FxHashMap;

use crate::Program;
use crate::cost::is_hot;
use crate::frequency::Frequencies;
use crate::names::inner;
use crate::steps::{Action, Byte, Cell, Exact, Graph, Local, Node, NodeId, Step, Touch, Word};
use uses::Uses;

/// `label` is the function's own, from which the labels inside it are made.
pub fn lower(
    program: &Program,
    function: &Function,
    frequencies: &Frequencies,
    label: &Symbol,
) -> Graph {
    let flow = Flow::of(function);
    let nodes = frequencies.blocks.values().map(|&frequency| Node { frequency, ..Node::default() });
    let graph =
        Graph { nodes: nodes.collect(), locals: 0, spots: Default::default(), parameters: vec![] };
    let mut lowering = Lowering {
        program,
        function,
        frequencies,
        label,
        uses: Uses::of(program.module, function, &flow),
        flow: &flow,
        graph,
        values: Table::filled(None, function.types.len()),
        computed: FxHashMap::default(),
        elements: FxHashMap::default(),
        nearby: Nearby::default(),
        block: Function::ENTRY,
        node: Graph::ENTRY,
        span: function.span,
        labels: 0,
    };
    for &parameter in function.blocks.values().flat_map(|block| &block.parameters) {
        let cells = lowering.fresh().map(Byte::Cell);
        lowering.define(parameter, &cells);
    }
    lowering.receive_parameters();
    flow.order.iter().for_each(|&block| lowering.lower_block(block));
    lowering.graph
}

/// What has been worked out in the current block, and so is cheap to build on.
#[derive(Default)]
struct Nearby {
    sums: FxHashMap<(Byte, Byte), Byte>,
    /// A word that is another plus a constant.
    roots: FxHashMap<Word, (Word, u16)>,
    /// The latest constant that was added to a word, and the sum.
    latest: FxHashMap<Word, (u16, Word)>,
}

struct Lowering<'a> {
    program: &'a Program<'a>,
    function: &'a Function,
    frequencies: &'a Frequencies,
    label: &'a Symbol,
    flow: &'a Flow,
    uses: Uses<'a>,
    graph: Graph,
    /// A byte's second half is zero.
    values: Table<Value, Option<Word>>,
    /// Results that came free with another operation, and the block that has them.
    computed: FxHashMap<(Binary, Operand, Operand), (Word, BlockId)>,
    /// An element's address, how far past the indexed element it is, and the block that has it.
    elements: FxHashMap<(Word, msxc_ir::GlobalId), (Word, i32, BlockId)>,
    nearby: Nearby,
    block: BlockId,
    node: NodeId,
    span: Span,
    labels: usize,
}

impl Lowering<'_> {
    fn lower_block(&mut self, id: BlockId) {
        (self.block, self.node, self.nearby) = (id, NodeId(id.0), Nearby::default());
        let block = &self.function.blocks[id];
        for instruction in &block.instructions {
            if instruction.span != Span::NONE {
                self.span = instruction.span;
            }
            if !instruction.results.first().is_some_and(|&result| self.uses.is_deferred(result)) {
                self.lower_instruction(instruction);
            }
        }
        if block.terminator_span != Span::NONE {
            self.span = block.terminator_span;
        }
        self.lower_terminator(&block.terminator);
    }

    fn lower_instruction(&mut self, instruction: &Instruction) {
        let results = &instruction.results;
        let result = match instruction.op {
            Op::Binary(operator, left, right) => self.binary(operator, left, right),
            Op::Unary(operator, operand) => self.unary(operator, operand),
            Op::Join(low, high) => [self.byte(low), self.byte(high)],
            Op::Compare(condition) => [self.truth(condition), Byte::ZERO],
            Op::Load(place) => self.load(place, self.function.types[results[0]]),
            Op::In { port } => [self.input(port), Byte::ZERO],
            Op::Video(video) => match self.video(video) {
                Some(byte) => [byte, Byte::ZERO],
                None => return,
            },
            Op::Call(callee, ref arguments) => return self.call(callee, arguments, results),
            Op::Store(place, operand) => return self.store(place, operand),
            Op::Fill { to, byte, count } => return self.fill(to, byte, count),
            Op::Copy { to, from, count } => return self.copy_block(to, from, count),
            Op::Out { port, byte } => return self.output(port, byte),
            Op::Halt => return self.halt(),
            Op::Check(condition, fault) => return self.observe(condition, fault),
            Op::Mark(mark) => return self.push(Action::Mark(mark), &[], &[]),
            Op::Assume(_) => return,
            Op::Get(_) | Op::Set(..) => unreachable!("SSA construction removes variables"),
        };
        self.define(results[0], &result);
    }

    fn define(&mut self, value: Value, bytes: &[Byte]) {
        let is_word = self.function.types[value] == Type::Word;
        self.values[value] = Some([bytes[0], if is_word { bytes[1] } else { Byte::ZERO }]);
    }

    /// The operand's bytes. A deferred instruction is lowered here, where it is needed.
    fn word(&mut self, operand: Operand) -> Word {
        match operand {
            Operand::Byte(byte) => Byte::word(byte.into()),
            Operand::Word(word) => Byte::word(word),
            Operand::Address(global, offset) => self.address_in(global, offset.into()).word(),
            Operand::Value(value) => {
                if let (None, Some(deferred)) = (self.values[value], self.uses.definition(value)) {
                    self.lower_instruction(deferred);
                }
                self.values[value].expect("a value is defined before it is used")
            }
        }
    }

    fn byte(&mut self, operand: Operand) -> Byte {
        self.word(operand)[0]
    }

    fn bytes(&mut self, operand: Operand) -> Vec<Byte> {
        self.word(operand)[..self.function.type_of(operand).size().into()].to_vec()
    }

    /// The operation behind an operand that has been left for its only user to lower.
    fn deferred(&self, operand: Operand) -> Option<&Op> {
        let value = operand.as_value().filter(|&value| self.values[value].is_none())?;
        self.uses.definition(value).map(|instruction| &instruction.op)
    }

    fn deferred_load(&self, operand: Operand) -> Option<Place> {
        if let Some(&Op::Load(place)) = self.deferred(operand) { Some(place) } else { None }
    }

    fn is_hot(&self) -> bool {
        is_hot(self.graph.nodes[self.node].frequency)
    }

    fn is_very_hot(&self) -> bool {
        is_hot(self.graph.nodes[self.node].frequency / 3.0)
    }

    fn fresh(&mut self) -> [Cell; 2] {
        self.graph.locals += 1;
        Local(self.graph.locals as u32 - 1).cells()
    }

    fn fresh_label(&mut self) -> Symbol {
        self.labels += 1;
        inner(self.label.as_str(), format_args!("s{}", self.labels))
    }

    fn steps(&mut self) -> &mut Vec<Step> {
        &mut self.graph.nodes[self.node].steps
    }

    fn push(&mut self, action: Action, inputs: &[Byte], outputs: &[Cell]) {
        self.push_touching(Touch::Nothing, action, inputs, outputs);
    }

    fn push_touching(&mut self, touch: Touch, action: Action, inputs: &[Byte], outputs: &[Cell]) {
        let (inputs, outputs, span) = (inputs.to_vec(), outputs.to_vec(), self.span);
        self.steps().push(Step { action, inputs, outputs, touch, replaces: 0, span });
    }

    /// A step with one byte for its result.
    fn produce(&mut self, action: Action, inputs: &[Byte]) -> Byte {
        let [cell, _] = self.fresh();
        self.push(action, inputs, &[cell]);
        Byte::Cell(cell)
    }

    /// Offers `action` as another way of doing the steps that `bytewise` writes.
    fn either(
        &mut self,
        action: Action,
        inputs: &[Byte],
        outputs: &[Cell],
        bytewise: impl FnOnce(&mut Self),
    ) {
        let at = self.steps().len();
        self.push(action, inputs, outputs);
        bytewise(self);
        self.steps()[at].replaces = self.steps().len() - at - 1;
    }
}

fn exact(inputs: &[Reg8], outputs: &[Reg8], lines: Vec<Line>) -> Action {
    Action::Exact(Box::new(Exact::new(inputs, outputs, lines)))
}

/// Makes a `Vec<Line>` of instructions, plain instructions and lines.
macro_rules! lines {
    ($($line:expr),* $(,)?) => { vec![$($crate::lower::IntoLine::into_line($line)),*] };
}
use lines;

trait IntoLine {
    fn into_line(self) -> Line;
}

impl<T: Into<msxc_z80::Instruction>> IntoLine for T {
    fn into_line(self) -> Line {
        Line::Instruction(self.into())
    }
}

/// A label among the lines of `lines!`.
struct Label(Symbol);

impl Label {
    fn target(&self) -> Expr {
        self.0.clone().into()
    }
}

impl IntoLine for &Label {
    fn into_line(self) -> Line {
        Line::Label(self.0.clone())
    }
}
