//! The listing as one sequence of steps, with pauses where time is felt and traps may spring.

use std::collections::{BTreeMap, BTreeSet};

use msxc_ir::{Id, Table, ids};
use msxc_source::Span;

use crate::syntax::ast::{Resume, Statement};
use crate::syntax::keyword::Keyword as K;
use crate::syntax::{Line, Part, Token};

ids!(StepId);

impl StepId {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Statement(&'a Part),
    /// Waits for the pace clock if what follows is `felt`, and then serves a sprung trap.
    Pause {
        felt: bool,
    },
    /// Running off the last line.
    End,
    /// The subroutine that a pause calls, which jumps to a sprung trap's handler.
    Dispatch,
}

pub struct Step<'a> {
    pub task: Task<'a>,
    pub line: u16,
    pub span: Span,
    /// Where a false `IF` goes on, and where an `ELSE` that is run into does.
    pub otherwise: StepId,
    /// Where `RESUME` and `RESUME NEXT` go after an error here.
    pub resumes: [StepId; 2],
    pub paced: bool,
}

impl<'a> Step<'a> {
    pub fn statement(&self) -> Option<&'a Statement> {
        match self.task {
            Task::Statement(part) => Some(&part.statement),
            _ => None,
        }
    }
}

pub struct Steps<'a> {
    pub all: Table<StepId, Step<'a>>,
    pub lines: BTreeMap<u16, StepId>,
    pub dispatch: StepId,
    /// The lines that handle traps, each with a bit for every trap that it is named for.
    pub trap_handlers: BTreeMap<StepId, u32>,
    pub error_handlers: Vec<StepId>,
    /// The names that some `DIM` or `ERASE` mentions.
    pub declared_arrays: BTreeSet<[u8; 2]>,
    /// The program has a `RESUME` that goes back to where the error was.
    pub resumable: bool,
}

impl<'a> Steps<'a> {
    pub fn of(lines: &'a [Line], paced: bool) -> Self {
        let mut steps = Self {
            all: Table::default(),
            lines: BTreeMap::new(),
            dispatch: StepId::default(),
            trap_handlers: BTreeMap::new(),
            error_handlers: Vec::new(),
            declared_arrays: BTreeSet::new(),
            resumable: false,
        };
        let mut turbo = false;
        for line in lines {
            steps.add_line(line, paced, &mut turbo);
        }
        let last = lines.last().map_or(0, |line| line.number);
        steps.push(Task::End, last, Span::NONE, false);
        steps.dispatch = steps.push(Task::Dispatch, last, Span::NONE, false);
        lines.iter().flat_map(|line| &line.parts).for_each(|part| steps.note(&part.statement));
        steps
    }

    pub fn statements(&self) -> impl Iterator<Item = &'a Statement> {
        self.all.values().filter_map(Step::statement)
    }

    fn push(&mut self, task: Task<'a>, line: u16, span: Span, paced: bool) -> StepId {
        let id = StepId::new(self.all.len());
        self.all.push(Step { task, line, span, otherwise: id, resumes: [id; 2], paced })
    }

    fn add_line(&mut self, line: &'a Line, paced: bool, turbo: &mut bool) {
        let start = StepId::new(self.all.len());
        self.lines.insert(line.number, start);
        let mut leaders = vec![start];
        let (mut open, mut to_end) = (Vec::new(), Vec::new());
        for part in &line.parts {
            if let Statement::Turbo(on) = part.statement {
                *turbo = on;
            }
            if part.leads {
                leaders.push(StepId::new(self.all.len()));
            }
            let paced = paced && !*turbo;
            let felt = paced && is_felt(part);
            if felt || may_wait_for_trap(&part.statement, line.number) {
                self.push(Task::Pause { felt }, line.number, part.span, paced);
            }
            let id = self.push(Task::Statement(part), line.number, part.span, paced);
            match part.statement {
                Statement::If(_) => open.push(id),
                Statement::Else => {
                    to_end.push(id);
                    open.pop().into_iter().for_each(|test| self.all[test].otherwise = id.next());
                }
                _ => {}
            }
        }
        let end = StepId::new(self.all.len());
        open.into_iter().chain(to_end).for_each(|id| self.all[id].otherwise = end);
        leaders.push(end);
        for pair in leaders.windows(2) {
            (pair[0].0..pair[1].0).for_each(|id| self.all[StepId(id)].resumes = [pair[0], pair[1]]);
        }
    }

    fn note(&mut self, statement: &Statement) {
        match statement {
            Statement::OnTrap { trap, lines, .. } => {
                for (number, line) in trap.numbers().zip(lines) {
                    if let Some(&handler) = line.and_then(|line| self.lines.get(&line)) {
                        *self.trap_handlers.entry(handler).or_default() |= 1 << number;
                    }
                }
            }
            Statement::OnError(line @ 1..) => {
                let handler = self.lines.get(line).filter(|h| !self.error_handlers.contains(h));
                self.error_handlers.extend(handler);
            }
            Statement::Dim(all) => self.declared_arrays.extend(all.iter().map(|a| a.name.letters)),
            Statement::Erase(all) => self.declared_arrays.extend(all.iter().map(|a| a.letters)),
            Statement::Resume(Resume::Again | Resume::Next) => self.resumable = true,
            _ => {}
        }
    }
}

/// Every loop passes one of these, as does code that shuts a trap soon after opening it.
fn may_wait_for_trap(statement: &Statement, line: u16) -> bool {
    match statement {
        Statement::Next(_) | Statement::Resume(_) | Statement::Return(Some(_)) => true,
        Statement::SwitchTrap { switch, .. } => *switch != K::On,
        Statement::Goto(_) | Statement::On { calls: false, .. } => {
            statement.lines().iter().any(|&target| target <= line)
        }
        _ => false,
    }
}

/// Whether a player could tell when the statement runs.
fn is_felt(part: &Part) -> bool {
    // The keyboard's rows and the clock.
    let is_live_address = |token: &Token| match token {
        Token::Number(value, _) => {
            matches!(value.to_address(), Ok(0xFBDA..=0xFBEF | 0xFC9E..=0xFC9F))
        }
        _ => false,
    };
    let senses = |token: &Token| match token {
        Token::Keyword(K::Peek) => part.tokens.iter().any(is_live_address),
        Token::Keyword(keyword) => [
            K::Stick,
            K::Inkey,
            K::Input,
            K::Time,
            K::Inp,
            K::Pad,
            K::Pdl,
            K::Play,
            K::Sound,
            K::Beep,
            K::Out,
            K::Wait,
        ]
        .contains(keyword),
        _ => false,
    };
    match &part.statement {
        Statement::Print { file: None, .. } | Statement::PutSprite { .. } => true,
        Statement::Command(K::Color | K::Vdp, _) => true,
        Statement::SwitchTrap { .. } | Statement::OnTrap { .. } | Statement::Open { .. } => false,
        Statement::DefFn(_) => false,
        _ => part.tokens.iter().any(|token| senses(token) || *token == Token::Keyword(K::Strig)),
    }
}
