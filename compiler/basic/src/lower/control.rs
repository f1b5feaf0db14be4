//! Jumps, calls and returns.

use std::collections::BTreeMap;

use msxc_ir::{Binary, BlockId, Callee, Id, Inlining, Operand, Place, Type, Variable};
use msxc_source::{Diagnostic, Span};
use rustc_hash::FxHashMap;

use super::Lowerer;
use super::places::Cell;
use super::storage::{Form, Home};
use crate::calls::Function;
use crate::expr::VariableId;
use crate::fault::Fault;
use crate::flow::{Exit, SubroutineId};
use crate::graph::{Action, NodeId};

/// A word on the run-time stack has the call's number in these low bits, and above them one more
/// than the number of the trap that is being served.
const CALL_BITS: i32 = 11;

/// The function that is being written.
#[derive(Default)]
pub struct Body {
    blocks: FxHashMap<NodeId, BlockId>,
    /// Nodes that have a block but no code yet, with the line known to be noted there.
    pending: Vec<(NodeId, Option<u16>)>,
    pub failures: FxHashMap<(Fault, u16), BlockId>,
    /// It runs within a statement of another function's, which is to blame for its errors.
    pub keeps_line: bool,
    /// If it is a subroutine.
    function: Option<Function>,
    /// One more than the number of the trap that it serves.
    trap: Option<Variable>,
    /// Where each call on the run-time stack goes on, by the exit taken.
    calls: Vec<BTreeMap<Exit, BlockId>>,
    /// The block that finds the caller for each exit, and the word that it is given.
    returns: BTreeMap<Exit, (BlockId, Variable)>,
}

impl<'a> Lowerer<'a> {
    pub(super) fn subroutine(&mut self, id: SubroutineId, function: Function) {
        let subroutine = &self.graph.subroutines[id];
        let results: &[Type] = if function.exits.len() > 1 { &[Type::Byte] } else { &[] };
        self.start_function(&subroutine.name, &[], results);
        self.node = &self.graph.nodes[subroutine.entry];
        self.code.function.span = self.node.span;
        if function.marks_stack {
            self.note_line();
            self.run("control_push", &[Operand::Word(0)]);
        }
        self.body.function = Some(function);
        self.body.trap = subroutine.serves_traps.then(|| self.code.variable(Type::Byte));
        self.go_to(subroutine.entry);
        self.lower_pending();
        let written = self.finish_function();
        self.functions.extend(self.body.function.take().map(|function| (id, (written, function))));
    }

    /// An error unwinds the Z80's stack and enters the program afresh, at `recovery`.
    pub(super) fn program(&mut self, recovery: Option<NodeId>) -> Result<(), Diagnostic> {
        match recovery {
            Some(recovery) => {
                self.start_function("program", &[Type::Byte], &[]);
                self.code.function.inlining = Inlining::Never;
                let block = self.block(recovery);
                self.code.jump_if(self.code.nonzero(self.code.parameter(0)), block);
            }
            None => self.start_function("main", &[], &[]),
        }
        self.run("basic_start", &[]);
        self.restore(0);
        self.go_to(self.graph.start());
        self.lower_pending();
        self.find_callers()?;
        let program = Callee::Function(self.finish_function());
        for (recovers, name) in
            (0..).zip(["main", "basic_error_handler"]).filter(|_| recovery.is_some())
        {
            self.start_function(name, &[], &[]);
            self.code.function.exported = true;
            self.code.call(program, &[Operand::Byte(recovers)], &[]);
            self.code.ret(&[]);
            self.finish_function();
        }
        Ok(())
    }

    fn block(&mut self, id: NodeId) -> BlockId {
        *self.body.blocks.entry(id).or_insert_with(|| {
            self.body.pending.push((id, self.line_noted.filter(|_| self.entrances[id] == 1)));
            self.code.block()
        })
    }

    pub(super) fn go_to(&mut self, id: NodeId) {
        let block = self.block(id);
        self.code.jump(block);
    }

    /// Where to go when a guess is wrong.
    pub(super) fn fallback(&mut self) -> BlockId {
        let original = self.node.fallback.expect("a node that guesses has a fallback");
        self.aside(|lowerer| {
            lowerer.line_noted = None;
            lowerer.go_to(original);
        })
    }

    pub(super) fn lower_pending(&mut self) {
        while let Some((mut id, line_noted)) = self.body.pending.pop() {
            self.code.switch_to(self.body.blocks[&id]);
            self.line_noted = line_noted;
            while let Some(next) = self.lower_node(id) {
                if self.entrances[next] > 1 {
                    self.go_to(next);
                    break;
                }
                id = next;
            }
        }
    }

    /// Gives the next node if the code falls through to it.
    fn lower_node(&mut self, id: NodeId) -> Option<NodeId> {
        let node = &self.graph.nodes[id];
        (self.node, self.code.span, self.strings_begun) = (node, node.span, false);
        match &node.action {
            Action::Skip => {}
            Action::Assign(target, value) => self.assign(target, value),
            Action::Do(expr) => self.perform(expr),
            Action::Clear => {
                drop(self.clear.map(|id| self.code.call(Callee::Function(id), &[], &[])))
            }
            Action::Branch(expr) => {
                let condition = self.condition(expr);
                let [no, yes] = [1, 0].map(|edge| self.block(node.next[edge]));
                self.code.branch(condition, yes, no);
            }
            Action::Switch(expr) => {
                let index = self.integer(expr, expr.range.join(crate::range::Range::BYTE).ty());
                self.switch(index, &node.next);
            }
            Action::Gosub { callee, exits, held } => return self.gosub(*callee, exits, held),
            Action::Return { exit, from } => self.leave(*exit, from),
            Action::Dispatch => self.dispatch(&node.next),
            Action::Leave => self.code.ret(&[]),
        }
        self.code.current().and(node.next.first().copied())
    }

    fn switch(&mut self, index: Operand, targets: &[NodeId]) {
        let blocks: Vec<_> = targets.iter().map(|&id| self.block(id)).collect();
        self.switch_to_blocks(index, &blocks);
    }

    fn switch_to_blocks(&mut self, index: Operand, blocks: &[BlockId]) {
        match blocks {
            [] => self.code.unreachable(),
            [only] => self.code.jump(*only),
            [cases @ .., default] => self.code.switch(index, cases, *default),
        }
    }

    fn gosub(
        &mut self,
        callee: SubroutineId,
        exits: &[Exit],
        held: &[VariableId],
    ) -> Option<NodeId> {
        let disturbed =
            held.iter().filter(|id| self.changes.by_subroutine[callee].contains(id.index()));
        let saved: Vec<_> = disturbed.filter_map(|&id| self.homes.variables[id]).collect();
        let saved: Vec<_> = saved.into_iter().flat_map(|home| self.words_of(home)).collect();
        for &(place, ty) in &saved {
            let value = self.code.load(ty, place);
            let word = self.code.convert(value, Type::Word, false);
            self.note_line();
            self.run("control_push", &[word]);
        }
        let onward = |lowerer: &mut Self, next| {
            for &(place, ty) in saved.iter().rev() {
                let word = lowerer.ask("control_pop", &[]);
                let value = lowerer.code.convert(word, ty, false);
                lowerer.code.store(place, value);
            }
            lowerer.go_to(next);
        };
        let mut continuations = BTreeMap::new();
        let mut taken = None;
        if let Some((id, function)) = self.functions.get(&callee) {
            let results = self.module.functions[*id].results.clone();
            let index = self.code.call(Callee::Function(*id), &[], &results).pop();
            taken = Some((index.unwrap_or(Operand::Byte(0)), function.exits.clone()));
        } else {
            self.note_line();
            self.run("control_push", &[Operand::Word(self.body.calls.len() as u16)]);
            self.go_to(self.graph.subroutines[callee].entry);
        }
        self.line_noted = None;
        if let (Some((_, all)), [], &[next]) = (&taken, &saved[..], &self.node.next[..])
            && all.len() == 1
        {
            return Some(next);
        }
        let after_call = self.code.current();
        for (&exit, &next) in exits.iter().zip(&self.node.next) {
            let block = self.code.block();
            continuations.insert(exit, block);
            self.code.switch_to(block);
            onward(self, next);
        }
        match taken.zip(after_call) {
            Some(((index, all), block)) => {
                self.code.switch_to(block);
                let never = self.code.block();
                let blocks: Vec<_> =
                    all.iter().map(|exit| *continuations.get(exit).unwrap_or(&never)).collect();
                self.switch_to_blocks(index, &blocks);
            }
            None => self.body.calls.push(continuations),
        }
        None
    }

    fn words_of(&mut self, home: Home) -> Vec<(Place, Type)> {
        let cell = Cell::of_variable(home);
        match home.form {
            Form::Integer { ty, .. } => vec![(self.place_in(cell, 0), ty)],
            form => (0..form.size() as i16)
                .step_by(2)
                .map(|at| (self.place_in(cell, at), Type::Word))
                .collect(),
        }
    }

    fn leave(&mut self, exit: Exit, from: &[SubroutineId]) {
        if let Some(Function { exits, marks_stack }) = &self.body.function {
            let index = exits.iter().position(|&known| known == exit).filter(|_| exits.len() > 1);
            if *marks_stack {
                self.run("control_pop", &[]);
            }
            if let Some(trap) = self.body.trap {
                let trap = self.code.get(trap);
                self.release_trap(trap);
            }
            let results: Vec<_> =
                index.map(|index| Operand::Byte(index as u8)).into_iter().collect();
            return self.code.ret(&results);
        }
        if from.iter().all(|id| *id == SubroutineId::MAIN || self.functions.contains_key(id)) {
            return self.fail(Operand::Byte(Fault::ReturnWithoutGosub as u8));
        }
        self.note_line();
        let word = self.ask("control_pop", &[]);
        let new = || (self.code.block(), self.code.variable(Type::Word));
        let (block, variable) = *self.body.returns.entry(exit).or_insert_with(new);
        self.code.set(variable, word);
        self.code.jump(block);
    }

    /// `trap` is one more than its number, or 0 for none.
    fn release_trap(&mut self, trap: Operand) {
        let after = self.code.block();
        self.code.jump_if(!self.code.nonzero(trap), after);
        let number = self.code.binary_with(Binary::Subtract, trap, 1);
        self.run("trap_return", &[number]);
        self.code.fall_into(after);
    }

    fn dispatch(&mut self, handlers: &[NodeId]) {
        let results = self.run("trap_take", &[]);
        let none = self.block(handlers[0]);
        self.code.jump_if(!self.code.nonzero(results[0]), none);
        let trap = self.code.binary_with(Binary::Add, results[1], 1);
        if let Some(variable) = self.body.trap {
            self.code.set(variable, trap);
        } else {
            let call = self.ask("control_pop", &[]);
            let trap = self.code.convert(trap, Type::Word, false);
            let trap = self.code.binary_with(Binary::ShiftLeft, trap, CALL_BITS);
            let word = self.code.binary(Binary::Or, call, trap);
            self.run("control_push", &[word]);
        }
        self.switch(results[0], handlers);
    }

    /// Writes the jumps from each `RETURN` on the run-time stack back to its callers.
    fn find_callers(&mut self) -> Result<(), Diagnostic> {
        let is_stacked =
            |id| self.graph.subroutines[id].serves_traps && !self.functions.contains_key(&id);
        let has_traps = self.graph.subroutines.ids().any(is_stacked);
        let calls = std::mem::take(&mut self.body.calls);
        if has_traps && calls.len() > 1 << CALL_BITS {
            let message =
                format!("traps can interrupt this program in over {} places", 1 << CALL_BITS);
            return Err(Diagnostic::error(Span::NONE, message)
                .hint("turn them off where they are not needed"));
        }
        for (exit, (block, variable)) in std::mem::take(&mut self.body.returns) {
            self.code.switch_to(block);
            let mut call = self.code.get(variable);
            if has_traps {
                let trap = self.code.binary_with(Binary::ShiftRight, call, CALL_BITS);
                let trap = self.code.convert(trap, Type::Byte, false);
                self.release_trap(trap);
                call = self.code.binary_with(Binary::And, call, (1 << CALL_BITS) - 1);
            }
            let known: Vec<_> = calls.iter().map(|call| call.get(&exit).copied()).collect();
            let count = known.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
            let last = known[..count].last().copied().flatten();
            let blocks: Vec<_> = known[..count].iter().filter_map(|block| block.or(last)).collect();
            let index =
                self.code.convert(call, if count <= 256 { Type::Byte } else { Type::Word }, false);
            self.switch_to_blocks(index, &blocks);
        }
        Ok(())
    }
}
