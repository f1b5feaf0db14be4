//! A running program, a frame at a time, with every check on.
//!
//! A game's frame is a tick. Any other program's is a sixtieth of a second, rounded up to the end
//! of a picture, so that a play means the same at 50 Hz.

use std::collections::BTreeSet;

use msxc_codegen::{Check, Note};
use msxc_emu::{FaultKind, Machine, Place, Rate};
use msxc_ir::{FaultId, Mark};
use msxc_source::{Diagnostic, Span};

use crate::ear::Ear;
use crate::program::Inspector;
use crate::script::Allowance;
use crate::{Console, Program};

const PATIENCE_SECONDS: u64 = 60;

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    pub diagnostic: Diagnostic,
    /// What a test may say to overlook it.
    pub allowance: Option<Allowance>,
}

/// The tick under way.
struct Tick {
    /// The picture that it began in. It is on time if the next one shows it.
    picture: u64,
    /// The machine's busy cycles at the end of the last tick that was drawn.
    busy_since: u64,
    may_be_late: bool,
    is_drawn: bool,
    /// What was running when its time was up.
    overran_in: Vec<Place>,
}

pub struct Session<'a, C> {
    pub console: C,
    pub program: &'a Program,
    pub(crate) ear: Ear,
    tick: Option<Tick>,
    first_picture: u64,
    frames: u64,
    screen_is_stale: bool,
    faults_seen: usize,
    failed_checks: BTreeSet<(Span, FaultId)>,
    has_dropped_a_frame: bool,
    problems: Vec<Problem>,
}

impl<'a, C: Console> Session<'a, C> {
    pub fn new(program: &'a Program, mut console: C) -> Self {
        let can_check = console.machine().is_some();
        for (place, note) in program.notes() {
            if matches!(note, Note::Mark(_)) || can_check && matches!(note, Note::Check(_)) {
                console.break_at(place);
            }
        }
        let picture = console.cycles() / console.rate().frame_cycles();
        Self {
            tick: program.counts_ticks().then(|| Tick {
                picture,
                busy_since: busy_cycles(&console),
                may_be_late: true,
                is_drawn: false,
                overran_in: Vec::new(),
            }),
            console,
            program,
            ear: Ear::default(),
            first_picture: picture,
            frames: 0,
            screen_is_stale: false,
            faults_seen: 0,
            failed_checks: BTreeSet::new(),
            has_dropped_a_frame: false,
            problems: Vec::new(),
        }
    }

    /// Frames finished since INIT. A play begins after the first.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The pictures that the console has finished.
    pub fn picture(&self) -> u64 {
        self.console.cycles() / self.console.rate().frame_cycles()
    }

    /// True after a tick that a 50 Hz machine did not draw.
    pub(crate) fn screen_is_stale(&self) -> bool {
        self.screen_is_stale
    }

    /// Whether a game has had a bad index, an overflow or a division by zero.
    pub fn has_failed_a_check(&self) -> bool {
        !self.failed_checks.is_empty()
    }

    /// What has gone wrong since the last call; a repeat of the same thing is left out.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.take_problems().into_iter().map(|problem| problem.diagnostic).collect()
    }

    /// What a test would have to allow for the problems not yet taken.
    pub fn allowances(&self) -> impl Iterator<Item = Allowance> {
        self.problems.iter().filter_map(|problem| problem.allowance)
    }

    pub(crate) fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    /// Plays one frame. Returns false, with a problem to say so, if a tick does not end.
    pub fn advance(&mut self) -> bool {
        let deadline = self.picture() + 60 * PATIENCE_SECONDS;
        while !self.proceed() {
            if self.picture() > deadline {
                let message = format!("a tick has not ended after {PATIENCE_SECONDS} seconds");
                let stuck = self.program.blame(&message, &backtrace(&self.console));
                self.report(stuck.hint("a loop that never ends must `wait`"), None);
                return false;
            }
        }
        true
    }

    /// Runs to the end of the frame and returns true, or to the end of the picture if that is sooner.
    pub fn proceed(&mut self) -> bool {
        let finished = self.is_frame_due() || self.run_picture() || self.is_frame_due();
        self.frames += u64::from(finished);
        self.collect_faults();
        finished
    }

    fn is_frame_due(&self) -> bool {
        let elapsed = (self.picture() - self.first_picture) * self.console.rate().frame_cycles();
        self.tick.is_none() && elapsed >= (self.frames + 1) * Rate::Hz60.frame_cycles()
    }

    /// Returns true if a tick ended first.
    fn run_picture(&mut self) -> bool {
        let picture = self.picture();
        while let Some(place) =
            self.console.run_until((picture + 1) * self.console.rate().frame_cycles())
        {
            if self.obey_notes(place) {
                return true;
            }
        }
        self.ear.listen(self.console.sound());
        if let Some(tick) = self.tick.as_mut().filter(|tick| picture == tick.picture) {
            tick.overran_in = backtrace(&self.console);
        }
        false
    }

    fn obey_notes(&mut self, place: Place) -> bool {
        let mut tick_ended = false;
        for note in self.program.notes_at(place) {
            match note {
                Note::Check(check) if self.fails(check) => {
                    let message = &self.program.debug.program.faults[check.fault];
                    if self.failed_checks.insert((check.span, check.fault)) {
                        let callers = backtrace(&self.console);
                        self.report(self.program.blame_at(check.span, message, &callers), None);
                    }
                }
                Note::Mark(Mark::Loading) => {
                    self.tick.iter_mut().for_each(|tick| tick.may_be_late = true)
                }
                Note::Mark(Mark::Drawing) => {
                    self.tick.iter_mut().for_each(|tick| tick.is_drawn = true)
                }
                Note::Mark(Mark::TickEnd) => {
                    self.end_tick();
                    tick_ended = true;
                }
                _ => {}
            }
        }
        tick_ended
    }

    fn fails(&self, check: &Check) -> bool {
        let inspector = Inspector::new(self.program, &self.console);
        self.console.machine().is_some() && check.fails(&inspector)
    }

    fn end_tick(&mut self) {
        let Some(tick) = self.tick.take() else { return };
        let (picture, busy) = (self.picture(), busy_cycles(&self.console));
        let is_late = tick.is_drawn && picture > tick.picture + 1;
        if is_late && !tick.may_be_late && !self.has_dropped_a_frame {
            self.report_dropped_frame(busy - tick.busy_since, &tick.overran_in);
        }
        self.screen_is_stale = !tick.is_drawn;
        let next = Tick {
            picture,
            busy_since: busy,
            may_be_late: false,
            is_drawn: false,
            overran_in: Vec::new(),
        };
        // An undrawn tick shares its frame with the next.
        self.tick = Some(if tick.is_drawn { next } else { tick });
    }

    fn report_dropped_frame(&mut self, cycles: u64, overran_in: &[Place]) {
        self.has_dropped_a_frame = true;
        let (tick, budget) = (self.frames, self.console.rate().frame_cycles());
        let who = match self.screen_is_stale {
            true => format!("ticks {} and {tick}, which share a frame at 50 Hz,", tick - 1),
            false => format!("tick {tick}"),
        };
        let took = if cycles > 0 { format!("{cycles} cycles") } else { "too long".to_owned() };
        let dropped = self.program.blame(&format!("dropped frame: {who} took {took}"), overran_in);
        let hint = format!(
            "a frame has {budget} cycles, which ran out here; `msxc profile` shows where they go"
        );
        self.report(dropped.hint(hint), Some(Allowance::DroppedFrames));
    }

    fn collect_faults(&mut self) {
        while let Some(fault) =
            self.console.machine().and_then(|machine| machine.faults().get(self.faults_seen))
        {
            self.faults_seen += 1;
            let backtrace = [&[fault.place], &fault.callers[..]].concat();
            let diagnostic =
                self.program.blame(&fault.kind.to_string(), &backtrace).hint(fault.kind.advice());
            let allowance = match fault.kind {
                FaultKind::UninitialisedRead(_) => Some(Allowance::UninitialisedReads),
                FaultKind::VramTooFast { .. } | FaultKind::AddressTooSoon { .. } => {
                    Some(Allowance::FastVram)
                }
                _ => None,
            };
            self.report(diagnostic, allowance);
        }
    }

    fn report(&mut self, diagnostic: Diagnostic, allowance: Option<Allowance>) {
        self.problems.push(Problem { diagnostic, allowance });
    }
}

/// The running instruction and its callers, as far as they are known.
fn backtrace(console: &impl Console) -> Vec<Place> {
    let of = |machine: &Machine| {
        [vec![machine.place(machine.registers().pc)], machine.callers()].concat()
    };
    console.machine().map(of).unwrap_or_default()
}

/// The cycles not spent in `halt`, or 0 where they are not known.
fn busy_cycles(console: &impl Console) -> u64 {
    console.machine().map_or(0, |machine| machine.cycles() - machine.idle_cycles())
}
