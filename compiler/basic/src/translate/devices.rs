//! The statements that drive the screen, the sound chip and the machine.

use super::builtins::VRAM_SIZE;
use super::{Attempt, Translator, Typed};
use crate::expr::{Expr, Op, VariableId, call};
use crate::fault::Fault;
use crate::graph::Action;
use crate::runtime::{self, Gives};
use crate::syntax::NEEDS_MSX2;
use crate::syntax::ast::{self, Arguments, Kind, Point, Relation, Shape};
use crate::syntax::keyword::Keyword as K;

const PPI_PORT_C: i32 = 0xAA;
const PPI_CONTROL: i32 = 0xAB;
const MOTOR_BIT: i32 = 4;

fn given(arguments: &Arguments, index: usize) -> Option<&ast::Expr> {
    arguments.get(index)?.as_ref()
}

/// Names a use of a larger machine that can be told from the arguments as written.
fn needs_msx2(keyword: K, arguments: &Arguments) -> Option<String> {
    let Some(ast::Expr::Number(first, _)) = given(arguments, 0) else {
        return (keyword == K::Screen && arguments.len() > 5)
            .then(|| "SCREEN with interlace".into());
    };
    match (keyword, first.as_integer()?) {
        (K::Screen, mode @ 4..=12) => Some(format!("SCREEN {mode}")),
        (K::Width, width @ 41..=80) => Some(format!("WIDTH {width}")),
        (K::Vdp, register @ 9..=47) => Some(format!("VDP({register})")),
        _ => None,
    }
}

impl Translator<'_> {
    pub(super) fn command(&mut self, keyword: K, arguments: &Arguments) -> Attempt {
        if let Some(what) = needs_msx2(keyword, arguments) {
            self.refuse(&what, NEEDS_MSX2);
        }
        let all: Vec<_> = arguments.iter().flatten().collect();
        match (keyword, &all[..]) {
            (K::End | K::New, _) => self.halt("basic_end", []),
            (K::Stop, _) => self.halt("basic_stop", []),
            (K::Cls, _) => self.run_routine("basic_cls", []),
            (K::Beep, _) => self.run_routine("beep", []),
            (K::Troff, _) => {}
            (K::Motor, _) => {
                let bits = Op::Xor.of([Op::Inp.of([PPI_PORT_C.into()]), (1 << MOTOR_BIT).into()]);
                self.act(Action::Do(Op::Out.of([PPI_PORT_C.into(), bits])));
            }
            (K::Close, []) => self.run_routine("file_close_all", []),
            (K::Close, files) => {
                files.iter().try_for_each(|file| self.with_byte("file_close", file))?
            }
            (K::Clear, sizes) => {
                if let Some(limit) = sizes.get(1) {
                    let limit = self.address(limit)?;
                    self.act(Action::Do(Op::Reserve.of([limit])));
                }
                self.clear();
            }
            (K::Files, [count]) => {
                self.with_byte("file_limit", count)?;
                self.clear();
            }
            (K::Error, [code]) => {
                let code = Op::Subtract.of([self.byte(code)?, 1.into()]).below(255).plus(1);
                self.halt("basic_error", [code]);
            }
            (K::Width, [width]) => self.with_byte("basic_width", width)?,
            (K::Time, [value]) => {
                let value = self.address(value)?;
                self.set(runtime::TIME, value);
            }
            (K::Draw, [text]) => {
                let text = self.text(text)?.bytes();
                self.run_routine("basic_draw", [text]);
            }
            (K::Play, voices) => self.play(voices)?,
            (K::Wait, [port, mask, flip @ ..]) => self.wait(port, mask, flip.first().copied())?,
            (K::Locate, _) => self.locate(arguments)?,
            (K::Screen, _) => self.screen(arguments)?,
            (K::Color, _) => {
                let ink = self.byte_or(given(arguments, 0), runtime::FOREGROUND)?;
                let paper = self.byte_or(given(arguments, 1), runtime::BACKGROUND)?;
                let border = self.byte_or(given(arguments, 2), runtime::BORDER)?;
                self.run_routine("basic_color", [ink, paper, border]);
            }
            (_, [place, value]) => {
                let effect = self.put(keyword, place, value)?;
                self.act(Action::Do(effect));
            }
            _ => return Err(Fault::Syntax),
        }
        Ok(())
    }

    /// The commands that put a value in a numbered place.
    fn put(&mut self, keyword: K, place: &ast::Expr, value: &ast::Expr) -> Attempt<Expr> {
        let (routine, arguments) = match keyword {
            K::Poke => return Ok(Op::Poke.of([self.address(place)?, self.byte(value)?])),
            K::Out => return Ok(Op::Out.of([self.address(place)?, self.byte(value)?])),
            K::Vpoke => {
                return Ok(Op::Vpoke.of([self.integer(place)?.below(VRAM_SIZE), self.byte(value)?]));
            }
            K::Sound => ("psg_sound", [self.byte(place)?, self.byte(value)?]),
            K::Vdp => ("basic_set_vdp", [self.byte(place)?, self.byte(value)?]),
            K::Base => ("basic_set_base", [self.byte(place)?, self.integer(value)?]),
            K::Key => ("key_define", [self.byte(place)?, self.text(value)?.bytes()]),
            K::Sprite => ("sprite_define", [self.byte(place)?, self.text(value)?.bytes()]),
            _ => return Err(Fault::Syntax),
        };
        Ok(call(routine, Gives::Nothing, arguments))
    }

    fn with_byte(&mut self, routine: &'static str, argument: &ast::Expr) -> Attempt {
        let argument = self.byte(argument)?;
        self.run_routine(routine, [argument]);
        Ok(())
    }

    pub(super) fn switch(&mut self, device: K, switch: K) {
        match (device, switch) {
            (K::Key, K::On) => self.run_routine("key_row_on", []),
            (K::Key, K::Off) => self.run_routine("key_row_off", []),
            (K::Key, _) => self.run_routine("key_list", []),
            _ => {
                let command = MOTOR_BIT * 2 + i32::from(switch == K::Off);
                self.act(Action::Do(Op::Out.of([PPI_CONTROL.into(), command.into()])));
            }
        }
    }

    fn wait(&mut self, port: &ast::Expr, mask: &ast::Expr, flip: Option<&ast::Expr>) -> Attempt {
        let operands = [self.address(port)?, self.byte(mask)?, self.byte_or(flip, 0)?];
        let [port, mask, flip] = operands.map(|operand| self.settled(operand));
        let bits = Op::And.of([Op::Xor.of([Op::Inp.of([port]), flip]), mask]);
        self.jump_if(bits.is(Relation::EQUAL, 0), self.open);
        Ok(())
    }

    fn play(&mut self, voices: &[&ast::Expr]) -> Attempt {
        let mut texts = Vec::new();
        for voice in voices {
            // Making one voice's string could move another's.
            let expr = self.text(voice)?;
            let stays_put =
                voices.len() == 1 || !expr.parts().any(|part| matches!(part.op, Op::Call(..)));
            texts.push(if stays_put {
                expr
            } else {
                self.keep("PLAY", Typed { expr, kind: Kind::Text }).expr
            });
        }
        for (voice, text) in (0..).zip(texts) {
            self.run_routine("play_voice", [Expr::from(voice), text.bytes()]);
        }
        self.run_routine("play_start", []);
        Ok(())
    }

    fn locate(&mut self, arguments: &Arguments) -> Attempt {
        match (given(arguments, 0), given(arguments, 1)) {
            (Some(column), Some(row)) => {
                let position = [self.byte(column)?, self.byte(row)?];
                self.run_routine("basic_locate", position);
            }
            (Some(column), None) => self.with_byte("locate_column", column)?,
            (None, Some(row)) => self.with_byte("locate_row", row)?,
            (None, None) => {}
        }
        given(arguments, 2).map_or(Ok(()), |shown| self.with_byte("locate_cursor", shown))
    }

    /// The screen mode, or 0 if that is not known, and the sprites' size.
    pub(super) fn screen_set_up(&mut self) -> [VariableId; 2] {
        ["screen mode", "sprite size"].map(|name| self.lasting(name.into()))
    }

    /// The tape's speed and the printer's type, which come last, mean nothing to a cartridge.
    fn screen(&mut self, arguments: &Arguments) -> Attempt {
        let routines = ["basic_screen", "sprite_size"].into_iter().zip(self.screen_set_up());
        for (index, (routine, variable)) in routines.enumerate() {
            if let Some(argument) = given(arguments, index) {
                let value = self.byte(argument)?;
                let value = self.settled(value);
                self.run_routine(routine, [value.clone()]);
                self.set(variable, value);
            }
        }
        given(arguments, 2).map_or(Ok(()), |clicks| self.with_byte("key_click", clicks))
    }

    pub(super) fn coordinates(&mut self, point: &Point) -> Attempt<[Expr; 2]> {
        let [x, y] = [self.integer(&point.x)?, self.integer(&point.y)?];
        let moved = |by: Expr, from: &'static runtime::System| Op::Wrap.of([by.plus(from)]);
        Ok(if point.relative {
            [moved(x, runtime::GRAPHICS_X), moved(y, runtime::GRAPHICS_Y)]
        } else {
            [x, y]
        })
    }

    pub(super) fn plot(&mut self, keyword: K, at: &Point, arguments: &Arguments) -> Attempt {
        let [x, y] = self.coordinates(at)?;
        match keyword {
            K::Circle => {
                let radius = self.integer(given(arguments, 0).ok_or(Fault::Syntax)?)?;
                let colour = self.byte_or(given(arguments, 1), runtime::FOREGROUND)?;
                for (index, routine) in (2..).zip(["circle_start", "circle_end", "circle_aspect"]) {
                    if let Some(value) = given(arguments, index) {
                        let value = self.number(value)?.expr.by_address();
                        self.run_routine(routine, [value]);
                    }
                }
                self.run_routine("basic_circle", [x, y, radius, colour]);
            }
            K::Paint => {
                let [x, y] = [x, y].map(|coordinate| self.settled(coordinate));
                let colour = self.byte_or(given(arguments, 0), runtime::FOREGROUND)?;
                let colour = self.settled(colour);
                let border = self.byte_or(given(arguments, 1), colour.clone())?;
                self.run_routine("basic_paint", [x, y, colour, border]);
            }
            _ => {
                let default =
                    if keyword == K::Pset { runtime::FOREGROUND } else { runtime::BACKGROUND };
                let colour = self.byte_or(given(arguments, 0), default)?;
                self.run_routine("basic_pset", [x, y, colour]);
            }
        }
        Ok(())
    }

    pub(super) fn draw_line(
        &mut self,
        from: Option<&Point>,
        to: &Point,
        colour: Option<&ast::Expr>,
        shape: Shape,
    ) -> Attempt {
        if let Some(from) = from {
            let from = self.coordinates(from)?;
            self.run_routine("graphics_move", from);
        }
        let [x, y] = self.coordinates(to)?;
        let colour = self.byte_or(colour, runtime::FOREGROUND)?;
        let routine = match shape {
            Shape::Line => "basic_line_to",
            Shape::Outline => "basic_box_to",
            Shape::Filled => "basic_fill_to",
        };
        self.run_routine(routine, [x, y, colour]);
        Ok(())
    }

    pub(super) fn put_sprite(
        &mut self,
        plane: &ast::Expr,
        position: Option<&Point>,
        looks: &Arguments,
    ) -> Attempt {
        let plane = self.byte(plane)?;
        let plane = self.settled(plane);
        let position = position.map(|point| self.coordinates(point)).transpose()?;
        if let (Some([x, y]), [Some(colour), Some(pattern)]) = (&position, &looks[..]) {
            let (colour, pattern) = (self.byte(colour)?, self.byte(pattern)?);
            let [mode, size] = self.screen_set_up().map(Expr::from);
            let arguments = [plane, x.clone(), y.clone(), colour, pattern, mode, size];
            self.run_routine("put_sprite", arguments);
            return Ok(());
        }
        if let Some([x, y]) = position {
            self.run_routine("sprite_move", [plane.clone(), x, y]);
        }
        for (routine, look) in ["sprite_colour", "sprite_shape"].into_iter().zip(looks) {
            if let Some(look) = look {
                let look = self.byte(look)?;
                self.run_routine(routine, [plane.clone(), look]);
            }
        }
        Ok(())
    }
}
