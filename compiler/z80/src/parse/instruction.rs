//! One instruction.

use std::str::FromStr;

use super::cursor::{Cursor, Parsed};
use crate::{Alu, BitOp, Condition, Expr, Instruction, Operand, Plain, Port, Reg8, Reg16, Shift};

impl FromStr for Instruction {
    type Err = String;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut cursor = Cursor::new(text, "");
        instruction(cursor.word(), &mut cursor)
    }
}

/// The rest of a line that starts with `mnemonic`.
pub fn instruction(mnemonic: &str, cursor: &mut Cursor) -> Parsed<Instruction> {
    let instruction = match mnemonic {
        "ld" => Instruction::Ld(operand(cursor)?, after_comma(cursor, operand)?),
        "push" => Instruction::Push(pair(cursor)?),
        "pop" => Instruction::Pop(pair(cursor)?),
        "inc" => Instruction::Inc(operand(cursor)?),
        "dec" => Instruction::Dec(operand(cursor)?),
        "jp" if cursor.eat("(") => {
            let through = pair(cursor)?;
            cursor.expect(")").map(|()| Instruction::JpAt(through))?
        }
        "jp" => Instruction::Jp(condition(cursor)?, cursor.expression()?),
        "jr" => Instruction::Jr(condition(cursor)?, cursor.expression()?),
        "call" => Instruction::Call(condition(cursor)?, cursor.expression()?),
        "djnz" => Instruction::Djnz(cursor.expression()?),
        "ret" => Instruction::Ret(cursor.word_as(Condition::from_name)),
        "rst" => Instruction::Rst(small_number(cursor)?),
        "im" => Plain::from_name(&format!("im {}", small_number(cursor)?))
            .ok_or("the modes are 0, 1 and 2")?
            .into(),
        "in" => Instruction::In(register(cursor)?, after_comma(cursor, port)?),
        "out" => Instruction::Out(port(cursor)?, after_comma(cursor, register)?),
        "ex" => match (operand(cursor)?, after_comma(cursor, pair)?) {
            (Operand::Word(Reg16::De), Reg16::Hl) => Plain::ExDeHl.into(),
            (Operand::Word(Reg16::Af), Reg16::Af) if cursor.eat("'") => Plain::ExAf.into(),
            (Operand::At(Reg16::Sp), with) => Instruction::ExSp(with),
            _ => return Err("the Z80 has no such exchange".into()),
        },
        _ if let Some(op) = Alu::from_name(mnemonic) => match operand(cursor)? {
            Operand::Word(to) => Instruction::Alu16(op, to, after_comma(cursor, pair)?),
            Operand::Byte(Reg8::A) if cursor.eat(",") => Instruction::Alu(op, operand(cursor)?),
            from => Instruction::Alu(op, from),
        },
        _ if let Some(op) = Shift::from_name(mnemonic) => Instruction::Shift(op, operand(cursor)?),
        _ if let Some(op) = BitOp::from_name(mnemonic) => {
            Instruction::Bit(op, cursor.expression()?, after_comma(cursor, operand)?)
        }
        "" => return Err(cursor.expected("an instruction")),
        _ => Plain::from_name(mnemonic)
            .ok_or_else(|| format!("`{mnemonic}` is not an instruction"))?
            .into(),
    };
    cursor.end()?;
    match instruction.is_valid() {
        true => Ok(instruction),
        false => Err(format!("the Z80 has no `{instruction}`")),
    }
}

fn after_comma<T>(cursor: &mut Cursor, part: fn(&mut Cursor) -> Parsed<T>) -> Parsed<T> {
    cursor.expect(",")?;
    part(cursor)
}

fn register(cursor: &mut Cursor) -> Parsed<Reg8> {
    cursor.word_as(Reg8::from_name).ok_or_else(|| cursor.expected("a register"))
}

fn pair(cursor: &mut Cursor) -> Parsed<Reg16> {
    cursor.word_as(Reg16::from_name).ok_or_else(|| cursor.expected("a register pair"))
}

fn small_number(cursor: &mut Cursor) -> Parsed<u8> {
    let value = cursor.expression()?;
    crate::table::byte(value.as_number().ok_or_else(|| format!("`{value}` must be a number"))?)
}

fn condition(cursor: &mut Cursor) -> Parsed<Option<Condition>> {
    let test = cursor.word_as(Condition::from_name);
    test.map(|test| cursor.expect(",").map(|()| test)).transpose()
}

fn port(cursor: &mut Cursor) -> Parsed<Port> {
    cursor.expect("(")?;
    let port = if cursor.eat("c") { Port::C } else { Port::Fixed(cursor.expression()?) };
    cursor.expect(")").map(|()| port)
}

fn operand(cursor: &mut Cursor) -> Parsed<Operand> {
    let direct = |word: &str| {
        Reg8::from_name(word).map(Operand::Byte).or(Reg16::from_name(word).map(Operand::Word))
    };
    if let Some(register) = cursor.word_as(direct) {
        return Ok(register);
    }
    let mut inside = *cursor;
    if inside.eat("(") {
        let memory = match inside.word_as(Reg16::from_name) {
            Some(index @ (Reg16::Ix | Reg16::Iy)) if inside.clone().eat(")") => {
                Operand::Indexed(index, Expr::Number(0))
            }
            Some(index @ (Reg16::Ix | Reg16::Iy)) => Operand::Indexed(index, inside.expression()?),
            Some(pointer) => Operand::At(pointer),
            None => Operand::Absolute(inside.expression()?),
        };
        inside.expect(")")?;
        // Otherwise the bracket only opened a longer expression.
        if inside.at_operand_end() {
            *cursor = inside;
            return Ok(memory);
        }
    }
    cursor.expression().map(Operand::Value)
}
