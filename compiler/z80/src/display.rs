//! Everything as pasmo reads it.

use std::fmt::{Display, Formatter, Result, Write};

use crate::{
    Alu, BinaryOp, BitOp, Condition, Expr, Instruction, Line, Operand, Plain, Port, Reg8, Reg16,
    Shift, Symbol, UnaryOp,
};

const OTHER_RESERVED_WORDS: &str = "call dec djnz ex im in inc jp jr ld out pop push ret rst sll \
    db defb defl defm defs defw ds dw else end endif endm endp equ exitm if incbin include irp \
    local macro org proc public rept defined eq ge gt high le low lt mod ne not nul shl shr";
const BYTES_A_LINE: usize = 16;

fn is_reserved(name: &str) -> bool {
    if name.len() > "include".len() {
        return false;
    }
    let name = &name.to_ascii_lowercase();
    Reg8::from_name(name).is_some()
        || Reg16::from_name(name).is_some()
        || Condition::from_name(name).is_some()
        || Alu::from_name(name).is_some()
        || Shift::from_name(name).is_some()
        || BitOp::from_name(name).is_some()
        || Plain::from_name(name).is_some()
        || OTHER_RESERVED_WORDS.split(' ').any(|word| word == name)
}

/// A byte that pasmo would not take becomes `?` and its code; a reserved word gains a final `?`.
impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for (index, byte) in self.as_str().bytes().enumerate() {
            match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => f.write_char(byte.into())?,
                b'0'..=b'9' | b'.' if index > 0 => f.write_char(byte.into())?,
                _ if index == 0 => write!(f, "@{byte:02X}")?,
                _ => write!(f, "?{byte:02X}")?,
            }
        }
        if is_reserved(self.as_str()) { f.write_char('?') } else { Ok(()) }
    }
}

impl BinaryOp {
    fn spelling(self) -> &'static str {
        match self {
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => " mod ",
            Self::ShiftLeft => " << ",
            Self::ShiftRight => " >> ",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Equal => " = ",
            Self::NotEqual => " != ",
            Self::Less => " < ",
            Self::LessOrEqual => " <= ",
            Self::Greater => " > ",
            Self::GreaterOrEqual => " >= ",
            Self::And => " & ",
            Self::Or => " | ",
            Self::Xor => " xor ",
            Self::Both => " && ",
            Self::Either => " || ",
        }
    }
}

/// Brackets all but the simplest, since pasmo's unary operators bind loosest.
struct Term<'a>(&'a Expr);

impl Display for Term<'_> {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self.0 {
            Expr::Number(0..) | Expr::Symbol(_) | Expr::Here => self.0.fmt(f),
            _ => write!(f, "({})", self.0),
        }
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Number(value @ -0x8000..0x1000) => write!(f, "{value}"),
            Self::Number(value) if (*value as u16) < 0xA000 => write!(f, "{:X}h", *value as u16),
            Self::Number(value) => write!(f, "0{:X}h", *value as u16),
            Self::Symbol(name) => name.fmt(f),
            Self::Here => f.write_char('$'),
            Self::Unary(op, operand) => {
                let spelling = match op {
                    UnaryOp::Negate => "-",
                    UnaryOp::Complement => "~",
                    UnaryOp::Not => "!",
                    UnaryOp::High => "high ",
                    UnaryOp::Low => "low ",
                };
                write!(f, "{spelling}{}", Term(operand))
            }
            Self::Binary(op, pair) => match self.split_offset() {
                (base, offset @ -0x8000..0) => write!(f, "{}-{}", Term(base), -offset),
                _ => write!(f, "{}{}{}", Term(&pair.0), op.spelling(), Term(&pair.1)),
            },
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Byte(register) => register.fmt(f),
            Self::Word(register) => register.fmt(f),
            // pasmo takes any leading bracket for an address.
            Self::Value(value) => match value.to_string() {
                text if text.starts_with('(') => write!(f, "0+{text}"),
                text => f.write_str(&text),
            },
            Self::At(pair) => write!(f, "({pair})"),
            Self::Indexed(pair, Expr::Number(by)) => write!(f, "({pair}{by:+})"),
            Self::Indexed(pair, by) => write!(f, "({pair}+{})", Term(by)),
            Self::Absolute(address) => write!(f, "({address})"),
        }
    }
}

impl Display for Port {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::C => f.write_str("(c)"),
            Self::Fixed(Expr::Number(port)) => write!(f, "(0{port:02X}h)"),
            Self::Fixed(port) => write!(f, "({port})"),
        }
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let mut branch = |name: &str, test: &Option<Condition>, to: &Expr| {
            let to = Operand::Value(to.clone());
            match test {
                Some(test) => write!(f, "{name} {test},{to}"),
                None => write!(f, "{name} {to}"),
            }
        };
        match self {
            Self::Jr(test, to) if test.is_none_or(Condition::is_relative) => branch("jr", test, to),
            Self::Jp(test, to) | Self::Jr(test, to) => branch("jp", test, to),
            Self::Call(test, to) => branch("call", test, to),
            Self::Djnz(to) => branch("djnz", &None, to),
            Self::Ld(to, from) => write!(f, "ld {to},{from}"),
            Self::Push(pair) => write!(f, "push {pair}"),
            Self::Pop(pair) => write!(f, "pop {pair}"),
            Self::Alu(op @ (Alu::Add | Alu::Adc | Alu::Sbc), from) => write!(f, "{op} a,{from}"),
            Self::Alu(op, from) => write!(f, "{op} {from}"),
            Self::Alu16(op, to, from) => write!(f, "{op} {to},{from}"),
            Self::Inc(operand) => write!(f, "inc {operand}"),
            Self::Dec(operand) => write!(f, "dec {operand}"),
            Self::Shift(op, operand) => write!(f, "{op} {operand}"),
            Self::Bit(op, bit, operand) => write!(f, "{op} {bit},{operand}"),
            Self::JpAt(pair) => write!(f, "jp ({pair})"),
            Self::Ret(Some(test)) => write!(f, "ret {test}"),
            Self::Ret(None) => f.write_str("ret"),
            Self::Rst(address) => write!(f, "rst {address:02X}h"),
            Self::In(to, port) => write!(f, "in {to},{port}"),
            Self::Out(port, from) => write!(f, "out {port},{from}"),
            Self::ExSp(pair) => write!(f, "ex (sp),{pair}"),
            Self::Plain(plain) => plain.fmt(f),
        }
    }
}

fn list(f: &mut Formatter, directive: &str, values: &[impl Display]) -> Result {
    for row in values.chunks(BYTES_A_LINE) {
        write!(f, "        {directive}")?;
        for (index, value) in row.iter().enumerate() {
            write!(f, "{}{value}", if index == 0 { ' ' } else { ',' })?;
        }
        f.write_char('\n')?;
    }
    Ok(())
}

/// Whole lines, each with its ending; nothing for what pasmo has no use for.
impl Display for Line {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Label(name) => writeln!(f, "{name}:"),
            Self::Instruction(instruction) => writeln!(f, "        {instruction}"),
            Self::Raw(bytes) => list(f, "db", bytes),
            Self::Bytes(values) => list(f, "db", values),
            Self::Words(values) => list(f, "dw", values),
            Self::Space { size, fill: 0 } => writeln!(f, "        ds {size}"),
            Self::Space { size, fill } => writeln!(f, "        ds {size},{fill}"),
            Self::Comment(text) => writeln!(f, "; {}", text.replace(char::is_control, " ")),
            Self::Note(_) | Self::Hooks(_) => Ok(()),
        }
    }
}
