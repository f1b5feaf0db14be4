//! Runs the IR: the oracle for every pass and for the Z80 code.

use crate::{
    Callee, Condition, FaultId, Function, FunctionId, GlobalId, Mark, Module, Op, Operand, Place,
    Routine, Table, Terminator, Type, Value, Video,
};

pub const VRAM_SIZE: usize = 0x4000;

/// What a program does that can be seen from outside, VRAM aside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    Out { port: u8, byte: u8 },
    Halt,
    Mark(Mark),
    Fault(FaultId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    /// A routine that does not return was called.
    Exited(String),
    OutOfSteps,
    /// The program broke a rule of the IR.
    Undefined(String),
}

/// The machine around the program.
pub trait Host {
    /// An empty port reads as all ones.
    fn input(&mut self, _port: u8) -> u8 {
        0xFF
    }

    fn routine(
        &mut self,
        routine: &Routine,
        _arguments: &[u16],
        _state: &mut State,
    ) -> Result<Vec<u16>, Stop> {
        Err(Stop::Exited(routine.name.clone()))
    }
}

/// A machine with nothing on its ports, where any routine ends the program.
pub struct Bare;

impl Host for Bare {}

pub struct State {
    pub memory: Vec<u8>,
    pub addresses: Table<GlobalId, u16>,
    pub vram: Vec<u8>,
    /// The video chip's address counter, and whether it was set for writing.
    pub video_address: Option<(usize, bool)>,
    pub events: Vec<Event>,
    pub steps_left: u64,
}

impl State {
    /// Lays the globals out one after another.
    pub fn new(module: &Module, steps: u64) -> Self {
        let starts = module.globals.values().scan(0x4000u16, |next, global| {
            Some(std::mem::replace(next, next.wrapping_add(global.size() as u16)))
        });
        Self::with_addresses(module, starts.collect(), steps)
    }

    pub fn with_addresses(module: &Module, addresses: Table<GlobalId, u16>, steps: u64) -> Self {
        let mut state = Self {
            memory: vec![0; 0x10000],
            addresses,
            vram: vec![0; VRAM_SIZE],
            video_address: None,
            events: Vec::new(),
            steps_left: steps,
        };
        for (id, global) in module.globals.iter() {
            let Some(contents) = global.contents() else { continue };
            let at = |state: &Self, offset: usize| state.addresses[id].wrapping_add(offset as u16);
            for (offset, &byte) in contents.bytes.iter().enumerate() {
                state.write(at(&state, offset), Type::Byte, byte.into());
            }
            for &(offset, target) in &contents.addresses {
                let word = state.read(at(&state, offset), Type::Word);
                let word = word.wrapping_add(state.addresses[target]);
                state.write(at(&state, offset), Type::Word, word);
            }
        }
        state
    }

    pub fn read(&self, address: u16, ty: Type) -> u16 {
        let byte = |offset| self.memory[usize::from(address.wrapping_add(offset))];
        u16::from_le_bytes([byte(0), byte(1)]) & ty.mask()
    }

    pub fn write(&mut self, address: u16, ty: Type, bits: u16) {
        for (offset, byte) in (0..ty.size()).zip(bits.to_le_bytes()) {
            self.memory[usize::from(address.wrapping_add(offset))] = byte;
        }
    }

    fn next_vram(&mut self, writing: bool) -> Result<&mut u8, Stop> {
        match self.video_address {
            Some((address, kind)) if kind == writing => {
                self.video_address = Some(((address + 1) % VRAM_SIZE, kind));
                Ok(&mut self.vram[address])
            }
            _ => undefined("VRAM is accessed without a seek of the same kind"),
        }
    }
}

fn undefined<T>(why: impl Into<String>) -> Result<T, Stop> {
    Err(Stop::Undefined(why.into()))
}

/// Runs `main`. The result is `Ok` if it returned.
pub fn run(module: &Module, state: &mut State, host: &mut dyn Host) -> Result<(), Stop> {
    let Some(main) = module.function_named("main") else { return undefined("there is no main") };
    call(module, main, &[], state, host).map(drop)
}

pub fn call(
    module: &Module,
    function: FunctionId,
    arguments: &[u16],
    state: &mut State,
    host: &mut dyn Host,
) -> Result<Vec<u16>, Stop> {
    let function = &module.functions[function];
    let values = Table::filled(0, function.types.len());
    Activation { module, function, values, state, host }.run(arguments.to_vec())
}

struct Activation<'a> {
    module: &'a Module,
    function: &'a Function,
    values: Table<Value, u16>,
    state: &'a mut State,
    host: &'a mut dyn Host,
}

impl Activation<'_> {
    fn run(&mut self, mut arguments: Vec<u16>) -> Result<Vec<u16>, Stop> {
        let mut block = &self.function.blocks[Function::ENTRY];
        loop {
            let steps = block.instructions.len() as u64 + 1;
            self.state.steps_left =
                self.state.steps_left.checked_sub(steps).ok_or(Stop::OutOfSteps)?;
            self.assign(&block.parameters, &arguments);
            for instruction in &block.instructions {
                self.execute(&instruction.op, &instruction.results)?;
            }
            let edge = match &block.terminator {
                Terminator::Jump(edge) => edge,
                Terminator::Branch(test, edges) => &edges[usize::from(!self.holds(*test))],
                Terminator::Switch(index, edges) => {
                    &edges[usize::from(self.get(*index)).min(edges.len() - 1)]
                }
                Terminator::Return(results) => return Ok(self.get_all(results)),
                Terminator::Unreachable => return undefined("`unreachable` is reached"),
            };
            arguments = self.get_all(&edge.arguments);
            block = &self.function.blocks[edge.to];
        }
    }

    fn assign(&mut self, values: &[Value], all_bits: &[u16]) {
        for (&value, &bits) in values.iter().zip(all_bits) {
            self.values[value] = bits & self.function.types[value].mask();
        }
    }

    fn get(&self, operand: Operand) -> u16 {
        match operand {
            Operand::Value(value) => self.values[value],
            Operand::Byte(byte) => byte.into(),
            Operand::Word(word) => word,
            Operand::Address(global, by) => self.state.addresses[global].wrapping_add_signed(by),
        }
    }

    fn get_all(&self, operands: &[Operand]) -> Vec<u16> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    fn holds(&self, test: Condition) -> bool {
        test.holds(self.function.type_of(test.left), self.get(test.left), self.get(test.right))
    }

    /// Where `place` is, provided that `size` bytes from there stay inside its global.
    fn address(&self, place: Place, size: u16) -> Result<u16, Stop> {
        if size == 0 {
            return undefined("a block is empty");
        }
        let operand = self.get(place.operand());
        let Some(id) = place.global() else { return Ok(operand) };
        let (global, start) = (&self.module.globals[id], self.state.addresses[id]);
        let distance = match place {
            Place::Element { offset, .. } => {
                u32::from(operand.wrapping_add_signed(offset)) * u32::from(global.element.size())
            }
            Place::Pointer { .. } => operand.wrapping_sub(start).into(),
        };
        if distance + u32::from(size) > global.size() {
            return undefined(format!("an access lies outside {}", global.name));
        }
        Ok(start.wrapping_add(distance as u16))
    }

    fn block(
        &self,
        at: Place,
        count: Operand,
    ) -> Result<impl Iterator<Item = usize> + use<>, Stop> {
        let start = self.address(at, self.get(count))?;
        Ok((0..self.get(count)).map(move |offset| start.wrapping_add(offset).into()))
    }

    fn execute(&mut self, op: &Op, results: &[Value]) -> Result<(), Stop> {
        let bits = match *op {
            Op::Binary(operator, a, b) => {
                operator.evaluate(self.function.type_of(a), self.get(a), self.get(b))
            }
            Op::Unary(operator, a) => operator.evaluate(self.get(a)),
            Op::Join(low, high) => self.get(high) << 8 | self.get(low),
            Op::Compare(condition) => self.holds(condition).into(),
            Op::Load(place) => {
                let ty = self.function.types[results[0]];
                self.state.read(self.address(place, ty.size())?, ty)
            }
            Op::In { port } => self.host.input(self.get(port) as u8).into(),
            Op::Video(Video::Read) => (*self.state.next_vram(false)?).into(),
            Op::Call(callee, ref arguments) => {
                let arguments = self.get_all(arguments);
                let returned = match callee {
                    Callee::Function(id) => {
                        call(self.module, id, &arguments, self.state, self.host)
                    }
                    Callee::Routine(id) => {
                        self.host.routine(&self.module.routines[id], &arguments, self.state)
                    }
                };
                self.assign(results, &returned?);
                return Ok(());
            }
            _ => return self.perform(op),
        };
        self.assign(results, &[bits]);
        Ok(())
    }

    /// The operations that have no result.
    fn perform(&mut self, op: &Op) -> Result<(), Stop> {
        match *op {
            Op::Store(place, a) => {
                let ty = self.function.type_of(a);
                self.state.write(self.address(place, ty.size())?, ty, self.get(a));
            }
            Op::Fill { to, byte, count } => {
                let byte = self.get(byte) as u8;
                self.block(to, count)?.for_each(|at| self.state.memory[at] = byte);
            }
            Op::Copy { to, from, count } => {
                for (to, from) in self.block(to, count)?.zip(self.block(from, count)?) {
                    self.state.memory[to] = self.state.memory[from];
                }
            }
            Op::Out { port, byte } => {
                let (port, byte) = (self.get(port) as u8, self.get(byte) as u8);
                self.state.events.push(Event::Out { port, byte });
            }
            Op::Video(video @ (Video::SeekRead(address) | Video::SeekWrite(address))) => {
                let address = usize::from(self.get(address));
                if address >= VRAM_SIZE {
                    return undefined("a seek lies outside VRAM");
                }
                self.state.video_address = Some((address, matches!(video, Video::SeekWrite(_))));
            }
            Op::Video(Video::Write(byte) | Video::Rush(byte)) => {
                *self.state.next_vram(true)? = self.get(byte) as u8
            }
            Op::Video(Video::ReadBlock { to, count }) => {
                for at in self.block(to, count)? {
                    self.state.memory[at] = *self.state.next_vram(false)?;
                }
            }
            Op::Video(Video::WriteBlock { from, count }) => {
                for at in self.block(from, count)? {
                    *self.state.next_vram(true)? = self.state.memory[at];
                }
            }
            Op::Halt => self.state.events.push(Event::Halt),
            Op::Mark(mark) => self.state.events.push(Event::Mark(mark)),
            Op::Check(condition, fault) => {
                self.state.events.extend(self.holds(condition).then_some(Event::Fault(fault)));
            }
            Op::Assume(condition) if self.holds(condition) => {}
            _ => return undefined(format!("{op:?} does not hold")),
        }
        Ok(())
    }
}
