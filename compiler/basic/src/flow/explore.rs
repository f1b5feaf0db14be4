//! Spreads facts from site to site until nothing new is learnt.

use fixedbitset::FixedBitSet;
use msxc_ir::{Id, Table};
use msxc_source::Diagnostic;
use rustc_hash::FxHashMap;

use super::frames::{Frame, only};
use super::{
    ERRORS, Exit, FOREGROUND, Facts, Flow, FrameId, Frames, Site, SiteId, StepId, Steps,
    Subroutine, SubroutineId, TRAPS, Task, Types, TypesId, resolve,
};
use crate::syntax::ast::{Expr, Kind, Name, Resume, Statement as S, Trap};
use crate::syntax::keyword::Keyword as K;

const DEFAULT_TYPES: Types = [Kind::Double; 26];
/// Real programs have two or three.
const MOST_TYPE_TABLES: usize = 32;
const MOST_STATEMENTS: usize = 20_000;
const MOST_SUBROUTINES: usize = 1000;
/// Counted in visits to a site. One weighs more if many loops may be the innermost there.
const MOST_WORK: usize = 20_000_000;

fn absorb(set: &mut FixedBitSet, more: &FixedBitSet) -> bool {
    let grows = !more.is_subset(set);
    set.union_with(more);
    grows
}

impl Facts {
    fn at_start(steps: &Steps) -> Self {
        // What an error handler turns on is not followed back to where it resumes.
        let armed = FOREGROUND | if steps.resumable { TRAPS } else { 0 };
        Self::on_entering(SubroutineId::MAIN, armed)
    }

    fn on_entering(subroutine: SubroutineId, armed: u32) -> Self {
        let (subroutines, innermost) = (only(subroutine.index()), only(FrameId::BOTTOM.index()));
        Self { subroutines, innermost, armed, armed_here: 0 }
    }

    fn absorb(&mut self, more: &Self) -> bool {
        let grows = more.armed & !self.armed != 0 || more.armed_here & !self.armed_here != 0;
        self.armed |= more.armed;
        self.armed_here |= more.armed_here;
        grows
            | absorb(&mut self.subroutines, &more.subroutines)
            | absorb(&mut self.innermost, &more.innermost)
    }

    fn arm(&mut self, bits: u32) {
        self.armed |= bits;
        self.armed_here |= bits;
    }
}

/// The traps that a statement such as `KEY(n) ON` may mean.
fn traps_meant(trap: Trap, index: Option<&Expr>) -> u32 {
    let is_meant = |number: &u8| match index {
        Some(Expr::Number(index, _)) => {
            index.to_i16() == Ok((number - trap.numbers().start + trap.first_index()).into())
        }
        _ => true,
    };
    trap.numbers().filter(is_meant).fold(0, |bits, number| bits | 1 << number)
}

impl<'a> Flow<'a> {
    pub fn explore(steps: &'a Steps<'a>) -> Result<Self, Diagnostic> {
        if let Some(step) =
            steps.all.values().filter(|step| step.statement().is_some()).nth(MOST_STATEMENTS)
        {
            let message = format!("a listing may have up to {MOST_STATEMENTS} statements");
            return Err(Diagnostic::error(step.span, message));
        }
        let mut work = 0;
        let mut flow = Self {
            steps,
            sites: Table::default(),
            types: [DEFAULT_TYPES].into_iter().collect(),
            subroutines: [Subroutine::default()].into_iter().collect(),
            frames: Frames::default(),
            definitions: Vec::new(),
            site_at: FxHashMap::default(),
            subroutine_at: FxHashMap::default(),
            pending: Vec::new(),
            changed: false,
        };
        flow.reach(StepId::default(), TypesId::default(), &Facts::at_start(steps));
        while !flow.pending.is_empty() {
            while let Some(site) = flow.pending.pop() {
                flow.visit(site);
                work += 1 + flow.loops_at(site).count_ones(..).pow(2) / 16;
                flow.check_limits(site, work)?;
            }
            // A loop's stack or a subroutine's exits have grown, which concerns other sites.
            if std::mem::take(&mut flow.changed) {
                flow.pending = flow.sites.ids().rev().collect();
            }
        }
        flow.stack_ambiguous_loops();
        Ok(flow)
    }

    fn check_limits(&self, site: SiteId, work: usize) -> Result<(), Diagnostic> {
        let (message, hint) = if self.types.len() > MOST_TYPE_TABLES {
            (
                format!("DEFINT and its kin combine in over {MOST_TYPE_TABLES} ways"),
                "put them at the program's start",
            )
        } else if self.subroutines.len() > MOST_SUBROUTINES + 1 {
            (
                format!("a listing may have up to {MOST_SUBROUTINES} subroutines"),
                "join some of them",
            )
        } else if work > MOST_WORK {
            ("the loops here are too tangled to follow".into(), "leave fewer FOR loops by a jump")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(self.steps.all[self.sites[site].step].span, message).hint(hint))
    }

    fn stack_ambiguous_loops(&mut self) {
        let mut ambiguous = FixedBitSet::new();
        for (id, site) in self.sites.iter() {
            if let Some(&S::Next(counter)) = self.steps.all[site.step].statement() {
                let found = self.loops_for_next(id, counter);
                found
                    .iter()
                    .filter(|_| found.len() > 1)
                    .for_each(|f| ambiguous.grow_and_insert(f.index()));
            }
        }
        self.frames.stack(&ambiguous);
    }

    pub fn loops_for_next(&self, site: SiteId, counter: Option<Name>) -> Vec<FrameId> {
        let types = &self.types[self.sites[site].types];
        self.frames.matching(self.loops_at(site), counter.map(|name| resolve(types, name)))
    }

    pub(super) fn table_after(&self, site: SiteId) -> Types {
        let mut types = self.types[self.sites[site].types];
        match self.steps.all[self.sites[site].step].statement() {
            Some(S::DefType(kind, ranges)) => {
                let letters = ranges.iter().cloned().flatten();
                letters.for_each(|letter| types[usize::from(letter - b'A')] = *kind);
            }
            Some(S::Run(_) | S::Command(K::Clear | K::Files, _)) => types = DEFAULT_TYPES,
            _ => {}
        }
        types
    }

    fn site_for(&mut self, step: StepId, types: TypesId) -> SiteId {
        let sites = &mut self.sites;
        let new = || sites.push(Site { step, types, facts: Facts::default() });
        *self.site_at.entry((step, types)).or_insert_with(new)
    }

    fn reach(&mut self, step: StepId, types: TypesId, facts: &Facts) {
        let site = self.site_for(step, types);
        if self.sites[site].facts.absorb(facts) {
            self.pending.push(site);
        }
    }

    fn reach_line(&mut self, line: u16, types: TypesId, facts: &Facts) {
        if let Some(&step) = self.steps.lines.get(&line) {
            self.reach(step, types, facts);
        }
    }

    fn visit(&mut self, site: SiteId) {
        let Site { step, types, ref facts } = self.sites[site];
        let (facts, steps) = (facts.clone(), self.steps);
        match steps.all[step].task {
            Task::Statement(part) => {
                if self.sites[site].catches_errors() {
                    let resumes = steps.all[step].resumes.iter().filter(|_| steps.resumable);
                    for &to in steps.error_handlers.iter().chain(resumes) {
                        self.reach(to, types, &facts);
                    }
                }
                self.visit_statement(site, &part.statement, facts);
            }
            Task::Pause { .. } => {
                if self.polls(site) {
                    self.call(site, steps.dispatch);
                }
                self.reach(step.next(), types, &facts);
            }
            Task::Dispatch => {
                self.leave(site, None);
                for (&handler, &traps) in
                    steps.trap_handlers.iter().filter(|h| h.1 & facts.armed != 0)
                {
                    // A trap is held while it is served; which one is known if there is one.
                    let sprung = traps & facts.armed;
                    let held = FOREGROUND | if sprung.is_power_of_two() { sprung } else { 0 };
                    self.reach(
                        handler,
                        types,
                        &Facts { armed: facts.armed & !held, ..facts.clone() },
                    );
                }
            }
            Task::End => {}
        }
    }

    fn visit_statement(&mut self, site: SiteId, statement: &S, mut facts: Facts) {
        let Site { step, mut types, .. } = self.sites[site];
        let steps = self.steps;
        let after = self.table_after(site);
        if after != self.types[types] {
            let known = self.types.ids().find(|&id| self.types[id] == after);
            types = known.unwrap_or_else(|| self.types.push(after));
        }
        match statement {
            S::If(_) => self.reach(steps.all[step].otherwise, types, &facts),
            S::Else => return self.reach(steps.all[step].otherwise, types, &facts),
            S::Goto(line) | S::Resume(Resume::Line(line)) => {
                return self.reach_line(*line, types, &facts);
            }
            S::On { calls: false, lines, .. } => {
                lines.iter().for_each(|&line| self.reach_line(line, types, &facts));
            }
            S::Gosub(_) | S::On { .. } => {
                let entries = statement.lines().into_iter().filter_map(|l| steps.lines.get(&l));
                entries.for_each(|&entry| self.call(site, entry));
                if matches!(statement, S::Gosub(_)) {
                    return;
                }
            }
            S::Return(None) => return self.leave(site, None),
            S::Return(Some(line)) => {
                return steps
                    .lines
                    .get(line)
                    .into_iter()
                    .for_each(|&to| self.leave(site, Some(to)));
            }
            S::For { counter, .. } => self.open_loop(site, *counter, &mut facts),
            S::DefFn(_) if !self.definitions.contains(&site) => self.definitions.push(site),
            S::Next(counter) => return self.close_loop(site, *counter, facts),
            S::Run(None) => return self.reach(StepId::default(), types, &Facts::at_start(steps)),
            S::Run(Some(line)) => return self.reach_line(*line, types, &Facts::at_start(steps)),
            S::Command(K::Clear | K::Files, _) => facts = Facts::at_start(steps),
            S::OnError(0) => facts.armed &= !ERRORS,
            S::OnError(_) => facts.arm(ERRORS),
            S::SwitchTrap { trap, index, switch } => match traps_meant(*trap, index.as_ref()) {
                traps if *switch == K::On => facts.arm(traps),
                traps if traps.is_power_of_two() && !steps.resumable => facts.armed &= !traps,
                _ => {}
            },
            S::Resume(_) | S::Fail(_) | S::Refused(..) => return,
            S::Command(K::End | K::Stop | K::New | K::Error, _) => return,
            _ => {}
        }
        self.reach(step.next(), types, &facts);
    }

    fn call(&mut self, site: SiteId, entry: StepId) {
        let Site { step, types, ref facts } = self.sites[site];
        let facts = facts.clone();
        let entry_site = self.site_for(entry, types);
        let subroutines = &mut self.subroutines;
        let new = || subroutines.push(Subroutine { entry: entry_site, exits: Vec::new() });
        let callee = *self.subroutine_at.entry(entry_site).or_insert_with(new);
        self.reach(entry, types, &Facts::on_entering(callee, facts.armed));
        for (exit, armed, armed_there) in self.subroutines[callee].exits.clone() {
            let kept = if entry == self.steps.dispatch { u32::MAX } else { armed };
            let mut after = Facts { armed: facts.armed & kept, ..facts.clone() };
            after.arm(armed & armed_there);
            self.reach(exit.to.unwrap_or(step.next()), exit.types, &after);
        }
    }

    fn leave(&mut self, site: SiteId, to: Option<StepId>) {
        let site = &self.sites[site];
        let exit = Exit { to, types: site.types };
        for subroutine in site.subroutines().filter(|&id| id != SubroutineId::MAIN) {
            let exits = &mut self.subroutines[subroutine].exits;
            let index = exits.iter().position(|known| known.0 == exit).unwrap_or(exits.len());
            let old = exits.get(index).copied();
            let (_, armed, armed_here) = old.unwrap_or((exit, 0, 0));
            let new = (exit, armed | site.facts.armed, armed_here | site.facts.armed_here);
            exits.resize(exits.len().max(index + 1), new);
            exits[index] = new;
            self.changed |= old != Some(new);
        }
    }

    fn open_loop(&mut self, site: SiteId, counter: Name, facts: &mut Facts) {
        let counter = resolve(&self.types[self.sites[site].types], counter);
        let body = self.sites[site].step.next();
        let known = self.frames.of_site(site);
        let new = Frame { site, body, counter: Some(counter), ..Frame::default() };
        let frame = known.unwrap_or_else(|| self.frames.0.push(new));
        let beneath = self.frames.beneath_new(&facts.innermost, frame);
        self.changed |= absorb(&mut self.frames.0[frame].beneath, &beneath);
        facts.innermost = only(frame.index());
    }

    fn close_loop(&mut self, site: SiteId, counter: Option<Name>, mut facts: Facts) {
        let Site { step, types, .. } = self.sites[site];
        for frame in self.loops_for_next(site, counter) {
            if frame != FrameId::BOTTOM {
                facts.innermost = only(frame.index());
                self.reach(self.frames.0[frame].body, types, &facts);
                facts.innermost = self.frames.0[frame].beneath.clone();
                self.reach(step.next(), types, &facts);
            }
        }
    }
}
