//! Terminators, and the copies that hand a block its parameters.

use msxc_ir::{Condition, Edge, Op, Operand, Terminator, Test, Type};
use msxc_z80::{Alu, Instruction, Operand as Z80Operand, Reg8, Reg16};

use super::condition::Answer;
use super::uses::tested_operation;
use super::{Lowering, exact, lines};
use crate::steps::{Action, Byte, Cell, Exit, Node, NodeId, as_number};

/// With more cases than this, a switch goes through a table.
const MOST_COMPARISONS: usize = 4;

/// A loop that is left with this chance, or somewhat less, makes many turns.
const LONG_LOOP_EXIT: f32 = 0.025;

/// A node, and the chance of going there.
type Way = (NodeId, f32);

impl Lowering<'_> {
    pub(super) fn lower_terminator(&mut self, terminator: &Terminator) {
        match terminator {
            Terminator::Jump(edge) => {
                self.pass_arguments(edge);
                self.leave(Exit::Jump, &[(NodeId(edge.to.0), 1.0)]);
            }
            Terminator::Branch(..) | Terminator::Switch(..) => self.with_ways(terminator),
            Terminator::Return(results) => {
                let exit = self.return_results(results);
                self.leave(exit, &[]);
            }
            Terminator::Unreachable => self.leave(Exit::Stop, &[]),
        }
    }

    fn leave(&mut self, exit: Exit, ways: &[Way]) {
        let total: f32 = ways.iter().map(|way| way.1).sum();
        let node = &mut self.graph.nodes[self.node];
        node.successors = ways.iter().map(|&(to, chance)| (to, chance / total)).collect();
        (node.exit, node.span) = (exit, self.span);
    }

    fn new_node(&mut self, chance: f32) -> NodeId {
        let frequency = self.frequencies.blocks[self.block] * chance;
        self.graph.nodes.push(Node { frequency, ..Node::default() })
    }

    /// An edge with arguments gets a node of its own for the copies.
    fn with_ways(&mut self, terminator: &Terminator) {
        let edges = terminator.edges();
        let chances = self.frequencies.edges[self.block].iter();
        let ways: Vec<Way> = (edges.iter().zip(chances))
            .map(|(edge, &chance)| match edge.arguments.len() {
                0 => (NodeId(edge.to.0), chance),
                _ => (self.new_node(chance), chance),
            })
            .collect();
        match *terminator {
            Terminator::Branch(condition, _) => self.branch(condition, ways[0], ways[1]),
            Terminator::Switch(index, _) => self.switch(index, &ways),
            _ => {}
        }
        for (edge, way) in edges.iter().zip(ways).filter(|(edge, _)| !edge.arguments.is_empty()) {
            self.node = way.0;
            self.lower_terminator(&Terminator::Jump(edge.clone()));
        }
    }

    fn fork(&mut self, answer: Answer, yes: Way, no: Way) {
        match answer {
            Answer::Known(holds) => self.leave(Exit::Jump, &[if holds { yes } else { no }]),
            Answer::Flag(flag) => self.leave(Exit::Branch(flag), &[yes, no]),
        }
    }

    /// Takes `way` on a yes, and goes on in a new node that is reached by `chance` of the block.
    fn divert(&mut self, answer: Answer, way: Way, chance: f32) {
        let onward = self.new_node(chance);
        self.fork(answer, way, (onward, chance));
        self.node = onward;
    }

    fn branch(&mut self, condition: Condition, yes: Way, no: Way) {
        if condition.negated {
            return self.branch(!condition, no, yes);
        }
        if let Some(flag) = self.flag_from_call(condition) {
            return self.fork(Answer::Flag(flag), yes, no);
        }
        if condition.test == Test::Equal
            && self.is_hot()
            && self.deferred(condition.left).is_none()
            && self.deferred(condition.right).is_none()
        {
            // Words seldom agree in their low bytes, so the high ones are seldom worth a look.
            let (left, right) = (self.bytes(condition.left), self.bytes(condition.right));
            if let Some([low, high]) = Self::open_pairs(&left, &right).as_deref()
                && as_number(&right) != Some(0)
            {
                let differs = !self.equal(&low[..1], &low[1..]);
                self.divert(differs, no, yes.1);
                let same = self.equal(&high[..1], &high[1..]);
                return self.fork(same, (yes.0, 0.8), (no.0, 0.2));
            }
        }
        if condition.test == Test::Below && self.is_hot() && self.by_high_bytes(condition, yes, no)
        {
            return;
        }
        let answer = self.ask(condition);
        let operator = tested_operation(condition.test);
        let sum = operator.map(|operator| Op::Binary(operator, condition.left, condition.right));
        let waiting = self.function.blocks[self.block].instructions.iter();
        for instruction in waiting.filter(|instruction| Some(&instruction.op) == sum.as_ref()) {
            self.word(instruction.results[0].into());
        }
        self.fork(answer, yes, no);
    }

    /// Ends a long loop over words, whose high bytes settle all but its last turns.
    fn by_high_bytes(&mut self, condition: Condition, yes: Way, no: Way) -> bool {
        let is_word = |operand: Operand| {
            operand.as_value().is_some() && self.function.type_of(operand) == Type::Word
        };
        if yes.1.min(no.1) > LONG_LOOP_EXIT
            || yes.1.min(no.1) < LONG_LOOP_EXIT / 8.0
            || !is_word(condition.left)
            || !is_word(condition.right)
        {
            return false;
        }
        let (left, right) = (self.word(condition.left), self.word(condition.right));
        if left[1].as_cell().and(right[1].as_cell()).is_none() {
            return false;
        }
        let (lower, higher, usual) =
            if yes.1 > no.1 { (left, right, yes) } else { (right, left, no) };
        let is_far = self.below(&lower[1..], &higher[1..]);
        self.divert(is_far, (usual.0, 0.85), 0.15);
        let answer = self.below(&left, &right);
        self.fork(answer, yes, no);
        true
    }

    fn switch(&mut self, index: Operand, ways: &[Way]) {
        let (index, (&default, cases)) = (self.bytes(index), ways.split_last().expect("an edge"));
        let cases = &cases[..cases.len().min(1 << (8 * index.len()))];
        let number = |number: usize| Byte::word(number as u16)[..index.len()].to_vec();
        let mut remaining = 1.0;
        if cases.len() <= MOST_COMPARISONS {
            for (case, &way) in cases.iter().enumerate() {
                remaining = f32::max(remaining - way.1, default.1);
                let is_it = self.equal(&index, &number(case));
                self.divert(is_it, way, remaining);
            }
            return self.leave(Exit::Jump, &[default]);
        }
        if cases.len() < 1 << (8 * index.len()) {
            let is_outside = !self.below(&index, &number(cases.len()));
            self.divert(is_outside, default, f32::max(remaining - default.1, default.1));
        }
        let (table, at_hl) = (self.fresh_label(), Z80Operand::At(Reg16::Hl));
        let lookup = lines![
            Instruction::Alu16(Alu::Add, Reg16::Hl, Reg16::Hl),
            Instruction::ld(Reg16::De, table.clone()),
            Instruction::Alu16(Alu::Add, Reg16::Hl, Reg16::De),
            Instruction::Ld(Reg8::A.into(), at_hl.clone()),
            Instruction::Inc(Reg16::Hl.into()),
            Instruction::Ld(Reg8::H.into(), at_hl),
            Instruction::ld(Reg8::L, Reg8::A),
        ];
        let high = if cases.len() > 256 { index[1] } else { Byte::ZERO };
        let (hl, target) = ([Reg8::L, Reg8::H], self.fresh());
        self.push(exact(&hl, &hl, lookup), &[index[0], high], &target);
        self.push(exact(&hl, &[], Vec::new()), &target.map(Byte::Cell), &[]);
        self.leave(Exit::Table(table), cases);
    }

    /// Copies as if all at once: a parameter is overwritten only after its last reader.
    fn pass_arguments(&mut self, edge: &Edge) {
        let parameters = &self.function.blocks[edge.to].parameters;
        let mut copies: Vec<(Vec<Cell>, Vec<Byte>)> = Vec::new();
        for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
            let (to, from) = (self.bytes(parameter.into()), self.bytes(argument));
            if to != from {
                copies.push((to.iter().filter_map(|byte| byte.as_cell()).collect(), from));
            }
        }
        // Constants go last, so that they do not hold registers while the rest are moved.
        copies.sort_by_key(|(_, from)| from.iter().all(|byte| byte.as_cell().is_none()));
        while !copies.is_empty() {
            let is_read = |at: usize| {
                let others = copies.iter().enumerate().filter(|&(other, _)| other != at);
                let mut read = others.flat_map(|(_, (_, from))| from).filter_map(|b| b.as_cell());
                read.any(|cell| copies[at].0.contains(&cell))
            };
            match (0..copies.len()).find(|&at| !is_read(at)) {
                Some(at) => {
                    let (to, from) = copies.remove(at);
                    self.push(Action::Copy, &from, &to);
                }
                None => self.break_cycle(&mut copies),
            }
        }
    }

    fn break_cycle(&mut self, copies: &mut [(Vec<Cell>, Vec<Byte>)]) {
        let held: Vec<Byte> = copies[0].0.iter().copied().map(Byte::Cell).collect();
        let spare = self.fresh();
        self.push(Action::Copy, &held, &spare[..held.len()]);
        for byte in copies.iter_mut().flat_map(|(_, from)| from) {
            if let Some(lane) = held.iter().position(|each| each == byte) {
                *byte = Byte::Cell(spare[lane]);
            }
        }
    }
}
