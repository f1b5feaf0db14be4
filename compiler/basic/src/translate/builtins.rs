//! The built-in functions.

use super::{Attempt, Translator, Typed, cost};
use crate::expr::{Expr, Op, VariableId, call};
use crate::fault::Fault;
use crate::range::Range;
use crate::runtime::{self, Gives};
use crate::syntax::ast::{self, Kind, Point, Reference};
use crate::syntax::keyword::Keyword as K;

pub(super) const VRAM_SIZE: i32 = 0x4000;

fn integer(expr: Expr) -> Typed {
    Typed { expr, kind: Kind::Integer }
}

fn double(expr: Expr) -> Typed {
    Typed { expr, kind: Kind::Double }
}

fn string<const N: usize>(routine: &'static str, arguments: [Expr; N]) -> Typed {
    Typed { expr: call(routine, Gives::Text, arguments), kind: Kind::Text }
}

/// A string made of what a routine leaves in a buffer.
pub(super) fn buffered<const N: usize>(routine: &'static str, arguments: [Expr; N]) -> Typed {
    string("string_from_bytes", [call(routine, Gives::Bytes, arguments)])
}

impl Translator<'_> {
    pub(super) fn builtin(&mut self, keyword: K, arguments: &[ast::Expr]) -> Attempt<Typed> {
        self.cost += cost::function(keyword);
        Ok(match (keyword, arguments) {
            (K::Time, []) => double(runtime::TIME.into()),
            (K::Csrlin, []) => integer(Expr::from(runtime::CURSOR_ROW).plus(-1)),
            (K::Err, []) => integer(runtime::ERROR_CODE.into()),
            (K::Erl, []) => double(runtime::ERROR_LINE.into()),
            (K::Inkey, []) => string("inkey_text", []),
            (_, [argument]) => self.unary_builtin(keyword, argument)?,
            (K::Left | K::Right, [text, length]) => {
                let routine = if keyword == K::Left { "string_left" } else { "string_right" };
                string(routine, [self.text(text)?.descriptor(), self.byte(length)?])
            }
            (K::Mid, [text, start, length @ ..]) => {
                let (text, start) = (self.text(text)?.descriptor(), self.byte(start)?);
                string("string_mid", [text, start, self.byte_or(length.first(), 255)?])
            }
            (K::String, [count, character]) => {
                let count = self.byte(count)?;
                let count = self.settled(count);
                let character = match self.value(character)? {
                    Typed { expr, kind: Kind::Text } => {
                        call("string_asc", Gives::BYTE, [expr.descriptor()])
                    }
                    code => self.truncated(code, Op::ToInteger)?.below(256),
                };
                string("string_repeat", [character, count])
            }
            (K::Instr, [start @ .., text, sought]) => {
                let start = self.byte_or(start.first(), 1)?;
                let (text, sought) =
                    (self.text(text)?.descriptor(), self.text(sought)?.descriptor());
                integer(call("string_find", Gives::BYTE, [text, sought, start]))
            }
            _ => return Err(Fault::Syntax),
        })
    }

    fn unary_builtin(&mut self, keyword: K, argument: &ast::Expr) -> Attempt<Typed> {
        let device = |translator: &mut Self, routine, range| {
            Ok(integer(call(routine, Gives::Integer(range), [translator.byte(argument)?])))
        };
        Ok(match keyword {
            K::Stick => device(self, "basic_stick", Range::whole(0, 8))?,
            K::Strig => device(self, "basic_strig", Range::TRUTH)?,
            K::Pad => device(self, "basic_pad", Range::whole(-1, 255))?,
            K::Pdl => device(self, "basic_pdl", Range::BYTE)?,
            K::Vdp => device(self, "basic_vdp", Range::BYTE)?,
            K::Base => device(self, "basic_base", Range::whole(0, VRAM_SIZE - 1))?,
            K::Play => device(self, "play_status", Range::TRUTH)?,
            K::Peek => integer(Op::Peek.of([self.address(argument)?])),
            K::Vpeek => integer(Op::Vpeek.of([self.integer(argument)?.below(VRAM_SIZE)])),
            K::Inp => integer(Op::Inp.of([self.address(argument)?])),
            K::Pos => integer(Expr::from(runtime::CURSOR_COLUMN).plus(-1)),
            K::Fre => integer(call("heap_free", Gives::Integer(Range::NATURAL), [])),
            K::Len => integer(Op::Length.of([self.text(argument)?])),
            K::Asc => integer(call("string_asc", Gives::BYTE, [self.text(argument)?.descriptor()])),
            K::Val => {
                double(call("string_value", Gives::NUMBER, [self.text(argument)?.descriptor()]))
            }
            K::Chr => string("string_chr", [self.byte(argument)?]),
            K::Space => string("string_repeat", [i32::from(b' ').into(), self.byte(argument)?]),
            K::Hex => string("string_hex", [self.address(argument)?]),
            K::Oct => string("string_oct", [self.address(argument)?]),
            K::Bin => string("string_bin", [self.address(argument)?]),
            K::Input => string("input_keys", [self.byte(argument)?]),
            K::Str => buffered("number_text", [self.number(argument)?.expr.by_address()]),
            K::Sprite => buffered("sprite_pattern", [self.byte(argument)?]),
            K::Cint => integer(self.integer(argument)?),
            _ => mathematical(keyword, self.number(argument)?)?,
        })
    }

    pub(super) fn pixel(&mut self, at: &Point) -> Attempt<Typed> {
        self.cost += cost::POINT;
        let colour = Gives::Integer(Range::whole(-1, 15));
        Ok(integer(call("basic_point", colour, self.coordinates(at)?)))
    }

    pub(super) fn varptr(&mut self, reference: &Reference) -> Attempt<Typed> {
        let target = self.target(reference)?.expr;
        let variable = match target.op {
            Op::Element(array) => &mut self.graph.arrays[array].elements,
            _ => &mut self.graph.variables[target.variable().ok_or(Fault::Syntax)?],
        };
        variable.pinned = true;
        Ok(integer(Op::AddressOf.of([target])))
    }

    /// Whether a `DEF USR` has run, and its address.
    fn usr_variables(&mut self, index: u8) -> [VariableId; 2] {
        ["defined", "address"].map(|what| self.lasting(format!("USR{index} {what}")))
    }

    pub(super) fn define_usr(&mut self, index: u8, address: &ast::Expr) -> Attempt {
        let (address, [defined, variable]) = (self.address(address)?, self.usr_variables(index));
        self.set(variable, address);
        self.set(defined, 1);
        Ok(())
    }

    pub(super) fn usr(&mut self, index: u8, argument: &ast::Expr) -> Attempt<Typed> {
        self.cost += cost::USR;
        let [defined, address] = self.usr_variables(index);
        self.require(defined.into(), Fault::IllegalFunctionCall);
        let Typed { expr, kind } = self.value(argument)?;
        let expr = match kind {
            Kind::Text => return Ok(string("usr_text", [expr.descriptor(), address.into()])),
            Kind::Integer => {
                call("usr_integer", Gives::NUMBER, [Op::ToInteger.of([expr]), address.into()])
            }
            Kind::Single | Kind::Double => {
                let size = if kind == Kind::Single { 4 } else { 8 };
                call("usr_decimal", Gives::NUMBER, [expr.by_address(), address.into(), size.into()])
            }
        };
        Ok(Typed { expr, kind })
    }
}

fn mathematical(keyword: K, Typed { expr, kind }: Typed) -> Attempt<Typed> {
    let (routine, range) = match keyword {
        K::Sgn => return Ok(integer(Op::Sign.of([expr]))),
        K::Abs => return Ok(Typed { expr: Op::Abs.of([expr]), kind }),
        K::Int => return Ok(Typed { expr: Op::Floor.of([expr]), kind }),
        K::Fix => return Ok(Typed { expr: Op::Fix.of([expr]), kind }),
        K::Csng => return Ok(Typed { expr: Op::Single.of([expr]), kind: Kind::Single }),
        K::Cdbl => return Ok(double(expr)),
        K::Rnd => ("number_rnd", Range::RANDOM),
        K::Sqr => ("number_sqr", Range::real(0.0, 4e31)),
        K::Sin => ("number_sin", Range::real(-1.0, 1.0).blurred(1e-11)),
        K::Cos => ("number_cos", Range::real(-1.0, 1.0).blurred(1e-11)),
        K::Tan => ("number_tan", Range::ANY),
        K::Atn => ("number_atn", Range::real(-1.571, 1.571)),
        K::Log => ("number_log", Range::real(-150.0, 150.0)),
        K::Exp => ("number_exp", Range::real(0.0, f64::INFINITY)),
        _ => return Err(Fault::Syntax),
    };
    Ok(double(call(routine, Gives::Number(range), [expr.by_address()])))
}
