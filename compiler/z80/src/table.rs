//! The one table of encodings, MSX cycles and effects. An MSX adds a wait to each opcode fetch.
//!
//! It is inlined into each question about an instruction, which then works out only its own answer.

use crate::Operand::{Absolute, At, Byte, Indexed, Value, Word};
use crate::{
    Alu, BitOp, Condition, Effects, Expr, Flow, Instruction, Operand, Plain, Port, Reg8, Reg16,
    RegSet, Shift,
};

const BITS: u8 = 0xCB;
const EXTENDED: u8 = 0xED;
const FETCH_CYCLES: u32 = 5;
const MEMORY_FIELD: u8 = 6;
const ALL_BUT_CARRY: RegSet = RegSet(RegSet::FLAGS.0 & !RegSet::CARRY.0);
const CARRIES: RegSet = RegSet(RegSet::CARRY.0 | RegSet::HALF_CARRY.0 | RegSet::SUBTRACT.0);

#[derive(Clone, Copy)]
enum Immediate<'a> {
    Byte(&'a Expr),
    Word(&'a Expr),
    Relative(&'a Expr),
}

/// One row of the table.
#[derive(Clone, Copy, Default)]
struct Form<'a> {
    index: Option<u8>,
    group: Option<u8>,
    opcode: u8,
    bit: Option<&'a Expr>,
    displacement: Option<&'a Expr>,
    immediate: Option<Immediate<'a>>,
    cycles: u32,
    cycles_saved_when_not_taken: u32,
    effects: Effects,
}

/// Cycles exclude an index prefix, which `indexed_by` adds.
#[inline]
fn form<'a>(opcode: u8, cycles: u32) -> Form<'a> {
    Form { opcode, cycles, ..Form::default() }
}

#[inline]
fn extended<'a>(opcode: u8, cycles: u32) -> Form<'a> {
    Form { group: Some(EXTENDED), ..form(opcode, cycles) }
}

impl<'a> Form<'a> {
    fn reads(mut self, registers: impl Into<RegSet>) -> Self {
        self.effects.reads |= registers;
        self
    }

    fn writes(mut self, registers: impl Into<RegSet>) -> Self {
        self.effects.writes |= registers;
        self
    }

    fn updates(self, registers: impl Into<RegSet> + Copy) -> Self {
        self.reads(registers).writes(registers)
    }

    #[inline]
    fn loads(mut self) -> Self {
        self.effects.reads_memory = true;
        self
    }

    #[inline]
    fn stores(mut self) -> Self {
        self.effects.writes_memory = true;
        self
    }

    #[inline]
    fn external(mut self) -> Self {
        self.effects.external = true;
        self
    }

    #[inline]
    fn flow(mut self, flow: Flow) -> Self {
        self.effects.flow = flow;
        self
    }

    #[inline]
    fn untaken(self, cycles: u32) -> Self {
        Self { cycles_saved_when_not_taken: self.cycles - cycles, ..self }
    }

    #[inline]
    fn with(self, immediate: Immediate<'a>) -> Self {
        Self { immediate: Some(immediate), ..self }
    }

    #[inline]
    fn indexed_by(self, register: Reg16) -> Self {
        let index = match register {
            Reg16::Ix => 0xDD,
            Reg16::Iy => 0xFD,
            _ => return self,
        };
        let prefix_cycles = if self.index.is_none() { FETCH_CYCLES } else { 0 };
        Self { index: Some(index), cycles: self.cycles + prefix_cycles, ..self }
    }

    /// Adds the prefix and displacement that reach a byte operand.
    #[inline(always)]
    fn addressing(self, operand: &'a Operand) -> Self {
        match operand {
            Byte(Reg8::Ixh | Reg8::Ixl) => self.indexed_by(Reg16::Ix),
            Byte(Reg8::Iyh | Reg8::Iyl) => self.indexed_by(Reg16::Iy),
            At(pair) => self.reads(*pair),
            Indexed(pair, displacement) => {
                // The address is added while a byte that follows the displacement is read.
                let overlap = match (self.group, self.immediate) {
                    (Some(_), _) => 5,
                    (_, Some(_)) => 3,
                    _ => 0,
                };
                let cycles = self.cycles + 8 - overlap;
                Self { displacement: Some(displacement), cycles, ..self }
                    .indexed_by(*pair)
                    .reads(*pair)
            }
            _ => self,
        }
    }

    #[inline]
    fn source(self, operand: &Operand) -> Self {
        if let Byte(register) = operand { self.reads(*register) } else { self.loads() }
    }

    #[inline]
    fn destination(self, operand: &Operand) -> Self {
        if let Byte(register) = operand { self.writes(*register) } else { self.stores() }
    }

    #[inline]
    fn size(&self) -> u32 {
        let immediate = match self.immediate {
            None => 0,
            Some(Immediate::Word(_)) => 2,
            Some(_) => 1,
        };
        let extras = [self.index.is_some(), self.group.is_some(), self.displacement.is_some()];
        1 + immediate + extras.into_iter().map(u32::from).sum::<u32>()
    }
}

/// The three bits that name a byte operand.
#[inline]
fn field(operand: &Operand) -> Option<u8> {
    Some(match operand {
        Byte(Reg8::B) => 0,
        Byte(Reg8::C) => 1,
        Byte(Reg8::D) => 2,
        Byte(Reg8::E) => 3,
        Byte(Reg8::H | Reg8::Ixh | Reg8::Iyh) => 4,
        Byte(Reg8::L | Reg8::Ixl | Reg8::Iyl) => 5,
        At(Reg16::Hl) | Indexed(Reg16::Ix | Reg16::Iy, _) => MEMORY_FIELD,
        Byte(Reg8::A) => 7,
        _ => return None,
    })
}

/// The field of an operand in the groups that cannot reach half an index register.
#[inline]
fn grouped_field(operand: &Operand) -> Option<u8> {
    let is_half = matches!(operand, Byte(Reg8::Ixh | Reg8::Ixl | Reg8::Iyh | Reg8::Iyl));
    field(operand).filter(|_| !is_half)
}

/// Bits 5 and 4, where the last code means `last`.
#[inline]
fn pair_field(pair: Reg16, last: Reg16) -> Option<u8> {
    match pair {
        Reg16::Bc => Some(0x00),
        Reg16::De => Some(0x10),
        Reg16::Hl | Reg16::Ix | Reg16::Iy => Some(0x20),
        _ => (pair == last).then_some(0x30),
    }
}

#[inline]
fn is_pointer(pair: Reg16) -> bool {
    matches!(pair, Reg16::Hl | Reg16::Ix | Reg16::Iy)
}

#[inline]
fn by_place(field: u8, in_register: u32, in_memory: u32) -> u32 {
    if field == MEMORY_FIELD { in_memory } else { in_register }
}

#[inline(always)]
fn load<'a>(to: &'a Operand, from: &'a Operand) -> Option<Form<'a>> {
    use Reg8::{A, I, R};
    Some(match (to, from) {
        (Byte(A), At(pair @ (Reg16::Bc | Reg16::De))) => {
            form(0x0A | pair_field(*pair, Reg16::Sp)?, 8).reads(*pair).loads().writes(A)
        }
        (At(pair @ (Reg16::Bc | Reg16::De)), Byte(A)) => {
            form(0x02 | pair_field(*pair, Reg16::Sp)?, 8).reads(*pair).reads(A).stores()
        }
        (Byte(A), Absolute(at)) => form(0x3A, 14).with(Immediate::Word(at)).loads().writes(A),
        (Absolute(at), Byte(A)) => form(0x32, 14).with(Immediate::Word(at)).reads(A).stores(),
        (Byte(A), Byte(special @ (I | R))) => {
            let opcode = if *special == I { 0x57 } else { 0x5F };
            extended(opcode, 11).reads(*special).writes(ALL_BUT_CARRY | A).external()
        }
        (Byte(special @ (I | R)), Byte(A)) => {
            let opcode = if *special == I { 0x47 } else { 0x4F };
            extended(opcode, 11).reads(A).writes(*special).external()
        }
        (Word(_), _) | (_, Word(_)) => return load_word(to, from),
        (_, Value(value)) => form(0x06 | field(to)? << 3, by_place(field(to)?, 8, 11))
            .with(Immediate::Byte(value))
            .addressing(to)
            .destination(to),
        _ => return copy_byte(to, from),
    })
}

#[inline(always)]
fn copy_byte<'a>(to: &'a Operand, from: &'a Operand) -> Option<Form<'a>> {
    let (to_field, from_field) = (field(to)?, field(from)?);
    let (to_prefix, from_prefix) =
        (form(0, 0).addressing(to).index, form(0, 0).addressing(from).index);
    let exists = match (to_field, from_field) {
        (MEMORY_FIELD, MEMORY_FIELD) => false,
        (MEMORY_FIELD, _) => from_prefix.is_none(),
        (_, MEMORY_FIELD) => to_prefix.is_none(),
        (4 | 5, 4 | 5) => to_prefix == from_prefix,
        _ => true,
    };
    let cycles = by_place(to_field, by_place(from_field, 5, 8), 8);
    let copy = form(0x40 | to_field << 3 | from_field, cycles);
    exists.then_some(copy.addressing(to).addressing(from).source(from).destination(to))
}

#[inline(always)]
fn load_word<'a>(to: &'a Operand, from: &'a Operand) -> Option<Form<'a>> {
    let absolute = |pair, direction: u8, at| {
        let access = match is_pointer(pair) {
            true => form(0x22 | direction, 17).indexed_by(pair),
            false => extended(0x43 | direction | pair_field(pair, Reg16::Sp)?, 22),
        };
        Some(access.with(Immediate::Word(at)))
    };
    Some(match (to, from) {
        (&Word(pair), Value(value)) => form(0x01 | pair_field(pair, Reg16::Sp)?, 11)
            .with(Immediate::Word(value))
            .indexed_by(pair)
            .writes(pair),
        (&Word(pair), Absolute(at)) => absolute(pair, 8, at)?.loads().writes(pair),
        (Absolute(at), &Word(pair)) => absolute(pair, 0, at)?.reads(pair).stores(),
        (Word(Reg16::Sp), &Word(pair)) if is_pointer(pair) => {
            form(0xF9, 7).indexed_by(pair).reads(pair).writes(RegSet::SP)
        }
        _ => return None,
    })
}

#[inline(always)]
fn alu(op: Alu, operand: &Operand) -> Option<Form<'_>> {
    let code = (op as u8) << 3;
    let mut row = match operand {
        Value(value) => form(0xC6 | code, 8).with(Immediate::Byte(value)),
        _ => form(0x80 | code | field(operand)?, by_place(field(operand)?, 5, 8))
            .addressing(operand)
            .source(operand),
    }
    .reads(Reg8::A)
    .writes(if op == Alu::Cp { RegSet::FLAGS } else { RegSet::AF });
    if *operand == Byte(Reg8::A) && matches!(op, Alu::Xor | Alu::Sub | Alu::Sbc | Alu::Cp) {
        row.effects.reads = RegSet::NONE;
    }
    Some(if matches!(op, Alu::Adc | Alu::Sbc) { row.reads(RegSet::CARRY) } else { row })
}

#[inline(always)]
fn alu_word<'a>(op: Alu, to: Reg16, from: Reg16) -> Option<Form<'a>> {
    let field = pair_field(from, Reg16::Sp).filter(|_| from == to || !is_pointer(from))?;
    let with_carry = |opcode| extended(opcode | field, 17).reads(RegSet::CARRY);
    let row = match (op, to) {
        (Alu::Add, _) if is_pointer(to) => form(0x09 | field, 12).indexed_by(to).writes(CARRIES),
        (Alu::Adc, Reg16::Hl) => with_carry(0x4A).writes(RegSet::FLAGS),
        (Alu::Sbc, Reg16::Hl) => with_carry(0x42).writes(RegSet::FLAGS),
        _ => return None,
    };
    Some(row.updates(to).reads(from))
}

#[inline(always)]
fn step(operand: &Operand, down: u8) -> Option<Form<'_>> {
    Some(match *operand {
        Word(pair) => {
            form(0x03 | down << 3 | pair_field(pair, Reg16::Sp)?, 7).indexed_by(pair).updates(pair)
        }
        _ => form(0x04 | down | field(operand)? << 3, by_place(field(operand)?, 5, 12))
            .addressing(operand)
            .source(operand)
            .destination(operand)
            .writes(ALL_BUT_CARRY),
    })
}

#[inline(always)]
fn bits(opcode: u8, operand: &Operand, memory_cycles: u32) -> Option<Form<'_>> {
    let field = grouped_field(operand)?;
    let row = form(opcode | field, by_place(field, 10, memory_cycles));
    Some(Form { group: Some(BITS), ..row }.addressing(operand).source(operand))
}

#[inline(always)]
fn shift(op: Shift, operand: &Operand) -> Option<Form<'_>> {
    let code = if op == Shift::Srl { 7 } else { op as u8 };
    let row = bits(code << 3, operand, 17)?.destination(operand).writes(RegSet::FLAGS);
    Some(if matches!(op, Shift::Rl | Shift::Rr) { row.reads(RegSet::CARRY) } else { row })
}

#[inline(always)]
fn single_bit<'a>(op: BitOp, bit: &'a Expr, operand: &'a Operand) -> Option<Form<'a>> {
    let opcode = (op as u8 + 1) << 6;
    let row = match op {
        BitOp::Bit => bits(opcode, operand, 14)?.writes(ALL_BUT_CARRY),
        _ => bits(opcode, operand, 17)?.destination(operand),
    };
    Some(Form { bit: Some(bit), ..row })
}

fn conditional<'a>(opcode: u8, condition: Condition, cycles: u32) -> Form<'a> {
    form(opcode | (condition as u8) << 3, cycles).reads(condition)
}

#[inline(always)]
fn control(instruction: &Instruction) -> Option<Form<'_>> {
    use Instruction::{Call, Djnz, Jp, JpAt, Jr, Ret, Rst};
    let calling = |row: Form<'static>| row.updates(RegSet::SP).stores().flow(Flow::Call);
    Some(match *instruction {
        Jp(None, ref to) => form(0xC3, 11).with(Immediate::Word(to)).flow(Flow::Jump),
        Jr(None, ref to) => form(0x18, 13).with(Immediate::Relative(to)).flow(Flow::Jump),
        Jr(Some(test), ref to) if test.is_relative() => {
            conditional(0x20, test, 13).untaken(8).with(Immediate::Relative(to)).flow(Flow::Branch)
        }
        Jp(Some(test), ref to) | Jr(Some(test), ref to) => {
            conditional(0xC2, test, 11).with(Immediate::Word(to)).flow(Flow::Branch)
        }
        Djnz(ref to) => form(0x10, 14)
            .untaken(9)
            .with(Immediate::Relative(to))
            .updates(Reg8::B)
            .writes(ALL_BUT_CARRY)
            .flow(Flow::Branch),
        JpAt(pair) if is_pointer(pair) => {
            form(0xE9, 5).indexed_by(pair).reads(pair).flow(Flow::Jump)
        }
        Call(None, ref to) => calling(form(0xCD, 18)).with(Immediate::Word(to)),
        Call(Some(test), ref to) => {
            calling(conditional(0xC4, test, 18)).untaken(11).with(Immediate::Word(to))
        }
        Rst(address) if address & !0x38 == 0 => calling(form(0xC7 | address, 12)),
        Ret(None) => returning(form(0xC9, 11)),
        Ret(Some(test)) => {
            returning(conditional(0xC0, test, 12)).untaken(6).flow(Flow::ReturnOrNext)
        }
        _ => return None,
    })
}

fn returning(row: Form) -> Form {
    row.updates(RegSet::SP).loads().flow(Flow::Return)
}

#[inline(always)]
fn plain<'a>(plain: Plain) -> Form<'a> {
    let rotate = |opcode| form(opcode, 5).updates(Reg8::A).writes(CARRIES);
    let digits = |opcode| {
        extended(opcode, 20).updates(Reg8::A).reads(RegSet::HL).writes(ALL_BUT_CARRY).loads()
    };
    match plain {
        Plain::Nop => form(0x00, 5),
        Plain::Halt => form(0x76, 5).external(),
        Plain::Di => form(0xF3, 5).external(),
        Plain::Ei => form(0xFB, 5).external(),
        Plain::Daa => form(0x27, 5).reads(CARRIES | Reg8::A).writes(RegSet::AF - RegSet::SUBTRACT),
        Plain::Cpl => form(0x2F, 5).updates(Reg8::A).writes(CARRIES - RegSet::CARRY),
        Plain::Neg => extended(0x44, 10).reads(Reg8::A).writes(RegSet::AF),
        Plain::Scf => form(0x37, 5).writes(CARRIES),
        Plain::Ccf => form(0x3F, 5).reads(RegSet::CARRY).writes(CARRIES),
        Plain::Rlca => rotate(0x07),
        Plain::Rrca => rotate(0x0F),
        Plain::Rla => rotate(0x17).reads(RegSet::CARRY),
        Plain::Rra => rotate(0x1F).reads(RegSet::CARRY),
        Plain::Rld => digits(0x6F).stores(),
        Plain::Rrd => digits(0x67).stores(),
        Plain::Exx => form(0xD9, 5).updates(RegSet::BC | RegSet::DE | RegSet::HL | RegSet::SHADOW),
        Plain::ExDeHl => form(0xEB, 5).updates(RegSet::DE | RegSet::HL),
        Plain::ExAf => form(0x08, 5).updates(RegSet::AF | RegSet::SHADOW),
        Plain::Reti => returning(extended(0x4D, 16)).external(),
        Plain::Retn => returning(extended(0x45, 16)).external(),
        Plain::Im0 => extended(0x46, 10).external(),
        Plain::Im1 => extended(0x56, 10).external(),
        Plain::Im2 => extended(0x5E, 10).external(),
        _ => block(plain as u8 - Plain::Ldi as u8),
    }
}

/// The sixteen block instructions, numbered as `Plain` lists them.
fn block<'a>(number: u8) -> Form<'a> {
    let (family, variant) = (number / 4, number % 4);
    let cycles = if variant < 2 { 18 } else { 23 };
    let row = extended(0xA0 | variant << 3 | family, cycles).untaken(18).updates(RegSet::HL);
    let transfer = row.updates(Reg8::B).reads(Reg8::C).writes(RegSet::FLAGS).external();
    match family {
        0 => row
            .updates(RegSet::BC | RegSet::DE)
            .writes(RegSet::HALF_CARRY | RegSet::PARITY | RegSet::SUBTRACT)
            .loads()
            .stores(),
        1 => row.updates(RegSet::BC).reads(Reg8::A).writes(ALL_BUT_CARRY).loads(),
        2 => transfer.stores(),
        _ => transfer.loads(),
    }
}

#[inline(always)]
fn describe(instruction: &Instruction) -> Option<Form<'_>> {
    let stack = |opcode, pair, cycles| {
        let field = pair_field(pair, Reg16::Af)?;
        Some(form(opcode | field, cycles).indexed_by(pair).updates(RegSet::SP))
    };
    let through_c = |opcode, register| {
        let field = grouped_field(&Byte(register))?;
        Some(extended(opcode | field << 3, 14).reads(Reg8::C).external())
    };
    Some(match *instruction {
        Instruction::Ld(ref to, ref from) => load(to, from)?,
        Instruction::Push(pair) => stack(0xC5, pair, 12)?.reads(pair).stores(),
        Instruction::Pop(pair) => stack(0xC1, pair, 11)?.writes(pair).loads(),
        Instruction::Alu(op, ref operand) => alu(op, operand)?,
        Instruction::Alu16(op, to, from) => alu_word(op, to, from)?,
        Instruction::Inc(ref operand) => step(operand, 0)?,
        Instruction::Dec(ref operand) => step(operand, 1)?,
        Instruction::Shift(op, ref operand) => shift(op, operand)?,
        Instruction::Bit(op, ref bit, ref operand) => single_bit(op, bit, operand)?,
        Instruction::In(Reg8::A, Port::Fixed(ref port)) => {
            form(0xDB, 12).with(Immediate::Byte(port)).writes(Reg8::A).external()
        }
        Instruction::Out(Port::Fixed(ref port), Reg8::A) => {
            form(0xD3, 12).with(Immediate::Byte(port)).reads(Reg8::A).external()
        }
        Instruction::In(to, Port::C) => through_c(0x40, to)?.writes(ALL_BUT_CARRY | to),
        Instruction::Out(Port::C, from) => through_c(0x41, from)?.reads(from),
        Instruction::ExSp(pair) if is_pointer(pair) => {
            form(0xE3, 20).indexed_by(pair).updates(pair).reads(RegSet::SP).loads().stores()
        }
        Instruction::Plain(op) => plain(op),
        _ => control(instruction)?,
    })
}

/// `value`, if it lies in `range`.
pub(crate) fn within(value: i32, range: std::ops::RangeInclusive<i32>) -> Result<i32, String> {
    match range.contains(&value) {
        true => Ok(value),
        false => Err(format!("{value} is outside {} to {}", range.start(), range.end())),
    }
}

pub(crate) fn byte(value: i32) -> Result<u8, String> {
    within(value, -0x100..=0xFF).map(|value| value as u8)
}

/// Address arithmetic wraps, as the Z80's does.
pub(crate) fn word(value: i32) -> [u8; 2] {
    (value as u16).to_le_bytes()
}

impl Instruction {
    /// Whether the Z80 has it. The methods below give zero or nothing for one that it lacks.
    pub fn is_valid(&self) -> bool {
        self.size() > 0
    }

    pub fn size(&self) -> u32 {
        self.cycles_and_size().1
    }

    /// When the branch is taken or the block instruction repeats.
    pub fn cycles(&self) -> u32 {
        self.cycles_and_size().0
    }

    #[inline(always)]
    pub fn cycles_and_size(&self) -> (u32, u32) {
        describe(self).map_or((0, 0), |row| (row.cycles, row.size()))
    }

    pub fn cycles_not_taken(&self) -> u32 {
        describe(self).map_or(0, |row| row.cycles - row.cycles_saved_when_not_taken)
    }

    pub fn effects(&self) -> Effects {
        describe(self).map(|row| row.effects).unwrap_or_default()
    }

    /// Appends the bytes of this instruction as it stands at `address`.
    pub fn encode(
        &self,
        address: u16,
        value_of: &impl Fn(&Expr) -> Result<i32, String>,
        bytes: &mut Vec<u8>,
    ) -> Result<(), String> {
        let row = describe(self).ok_or("the Z80 has no such instruction")?;
        let bit = row.bit.map_or(Ok(0), |bit| within(value_of(bit)?, 0..=7))?;
        let opcode = Some(row.opcode | (bit as u8) << 3);
        let displacement = row.displacement.map(|by| within(value_of(by)?, -128..=127));
        let displacement = displacement.transpose()?.map(|by| by as u8);
        let order = match row.group {
            Some(_) => [row.index, row.group, displacement, opcode],
            None => [row.index, opcode, displacement, None],
        };
        bytes.extend(order.into_iter().flatten());
        match row.immediate {
            None => {}
            Some(Immediate::Byte(value)) => bytes.push(byte(value_of(value)?)?),
            Some(Immediate::Word(value)) => bytes.extend(word(value_of(value)?)),
            Some(Immediate::Relative(to)) => {
                bytes.push(within(value_of(to)? - i32::from(address) - 2, -128..=127)? as u8);
            }
        }
        Ok(())
    }
}
