//! Writes ordered blocks as lines, with their jumps, labels, source comments and notes.

use msxc_ir::Table;
use msxc_source::{FileId, Sources, Span};
use msxc_z80::{Condition, Expr, Instruction, Line, Operand, Plain, Reg8, Reg16, RegSet, Symbol};

use super::Finished;
use crate::code::{Block, Blocks, Code, Piece};
use crate::cost::cost;
use crate::debug::Note;
use crate::names::inner;
use crate::steps::{Exit, NodeId};

pub struct Listing<'a> {
    sources: &'a Sources,
    pub notes: Vec<Note>,
}

struct Writer<'a, 'b> {
    listing: &'a mut Listing<'b>,
    blocks: &'a Blocks,
    label: &'a Symbol,
    lines: Vec<Line>,
    is_target: Table<NodeId, bool>,
    source_line: Option<(FileId, usize)>,
}

impl<'a> Listing<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, notes: Vec::new() }
    }

    pub fn function(&mut self, function: &Finished, label: &Symbol) -> Vec<Line> {
        let Finished { blocks, order, live_out, may_jump_to_callees } = function;
        let is_target = Table::filled(false, blocks.len());
        let mut writer =
            Writer { listing: self, blocks, label, lines: vec![], is_target, source_line: None };
        let mut bodies = Vec::new();
        for (at, &id) in order.iter().enumerate() {
            writer.block(
                &blocks[id],
                order.get(at + 1).copied(),
                live_out[id],
                *may_jump_to_callees,
            );
            bodies.push(std::mem::take(&mut writer.lines));
        }
        let mut lines = Vec::new();
        let mut is_fallen_into = true;
        for (&id, body) in order.iter().zip(bodies) {
            // Every way into a bare return may have become a return of its own.
            if is_fallen_into || writer.is_target[id] || !is_bare_return(&blocks[id]) {
                lines.extend(writer.is_target[id].then(|| Line::Label(writer.label_of(id))));
                is_fallen_into = !body.last().is_some_and(never_falls_through);
                lines.extend(body);
            }
        }
        lines
    }
}

fn is_bare_return(block: &Block) -> bool {
    block.code.is_empty() && matches!(block.exit, Exit::Return(_))
}

fn never_falls_through(line: &Line) -> bool {
    matches!(
        line,
        Line::Instruction(
            Instruction::Jp(None, _) | Instruction::Jr(None, _) | Instruction::Ret(None)
        )
    )
}

impl Writer<'_, '_> {
    fn label_of(&self, id: NodeId) -> Symbol {
        inner(self.label.as_str(), id.0)
    }

    fn target(&mut self, id: NodeId) -> Expr {
        self.is_target[id] = true;
        self.label_of(id).into()
    }

    fn note(&mut self, note: Note) {
        self.lines.push(Line::Note(self.listing.notes.len() as u32));
        self.listing.notes.push(note);
    }

    fn source(&mut self, span: Span) {
        let Some(source) = self.listing.sources.get(span.file).filter(|_| span != Span::NONE)
        else {
            return;
        };
        let line = source.line_at(span.start);
        if self.source_line.replace((span.file, line)) != Some((span.file, line)) {
            self.lines.push(Line::Comment(format!(
                "{}:{line}: {}",
                source.name,
                source.line(line).trim()
            )));
            self.note(Note::Source(span));
        }
    }

    fn code(&mut self, code: &Code) {
        self.source(code.span);
        match &code.piece {
            Piece::Instruction(instruction) => self.lines.push(instruction.clone().into()),
            Piece::Whole(exact) => self.lines.extend(exact.lines.iter().cloned()),
            Piece::Note(note, _) => self.note(note.clone()),
        }
    }

    fn block(
        &mut self,
        block: &Block,
        next: Option<NodeId>,
        live_out: RegSet,
        may_jump_to_callees: bool,
    ) {
        let last = block.code.last().map(|code| &code.piece);
        let tail_callee =
            last.and_then(Piece::callee).filter(|_| may_jump_to_callees && self.returns(block));
        let counts_down =
            matches!(last, Some(Piece::Instruction(Instruction::Dec(Operand::Byte(Reg8::B)))));
        block.code.iter().for_each(|code| self.code(code));
        let written = self.lines.len();
        match (&block.exit, &block.successors[..]) {
            _ if let Some(callee) = tail_callee => {
                self.lines[written - 1] = Instruction::Jp(None, callee.clone()).into()
            }
            (Exit::Return(_), _) => self.lines.push(Instruction::Ret(None).into()),
            (Exit::Jump, &[(to, _)]) => self.jump_unless_next(to, next, block.frequency),
            (&Exit::Branch(condition), &[yes, no]) => {
                let is_turned = Some(yes.0) == next || Some(no.0) != next && no.1 > yes.1;
                let (condition, taken, other) =
                    if is_turned { (condition.inverse(), no, yes) } else { (condition, yes, no) };
                if counts_down
                    && condition == Condition::Nz
                    && !live_out.intersects(RegSet::FLAGS - RegSet::CARRY)
                {
                    self.lines[written - 1] = Instruction::Djnz(self.target(taken.0)).into();
                } else {
                    self.source(block.span);
                    self.jump(Some(condition), taken.0, taken.1, block.frequency);
                }
                self.jump_unless_next(other.0, next, block.frequency * other.1);
            }
            (Exit::Table(table), ways) => {
                let targets = ways.iter().map(|&(to, _)| self.target(to)).collect();
                self.lines.extend([
                    Instruction::JpAt(Reg16::Hl).into(),
                    Line::Label(table.clone()),
                    Line::Words(targets),
                ]);
            }
            _ => {}
        }
        // A note must not share its address with code that is reached some other way.
        if matches!(last, Some(Piece::Note(..))) && self.lines.len() == written {
            self.lines.push(Instruction::from(Plain::Nop).into());
        }
    }

    fn returns(&self, block: &Block) -> bool {
        match (&block.exit, &block.successors[..]) {
            (Exit::Jump, &[(to, _)]) => is_bare_return(&self.blocks[to]),
            (exit, _) => matches!(exit, Exit::Return(_)),
        }
    }

    fn jump_unless_next(&mut self, to: NodeId, next: Option<NodeId>, frequency: f32) {
        if Some(to) != next {
            self.jump(None, to, 1.0, frequency);
        }
    }

    fn jump(&mut self, condition: Option<Condition>, to: NodeId, chance: f32, frequency: f32) {
        if is_bare_return(&self.blocks[to]) {
            return self.lines.push(Instruction::Ret(condition).into());
        }
        let target = self.target(to);
        let price = |jump: &Instruction| {
            let cycles =
                jump.cycles() as f32 * chance + jump.cycles_not_taken() as f32 * (1.0 - chance);
            cost(cycles, jump.size() as f32, frequency)
        };
        let (far, near) =
            (Instruction::Jp(condition, target.clone()), Instruction::Jr(condition, target));
        let is_near = condition.is_none_or(Condition::is_relative) && price(&near) <= price(&far);
        self.lines.push(if is_near { near } else { far }.into());
    }
}
