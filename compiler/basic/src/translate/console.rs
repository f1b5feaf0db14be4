//! `PRINT`, `INPUT` and files.

use msxc_source::Diagnostic;

use super::builtins::{VRAM_SIZE, buffered};
use super::{Attempt, Translator, Typed, cost};
use crate::expr::{Expr, Op, call};
use crate::fault::Fault;
use crate::graph::Action;
use crate::range::Range;
use crate::runtime::Gives;
use crate::syntax::NEEDS_FILES;
use crate::syntax::ast::{self, Destination, Kind, PrintItem, Reference};

/// The first byte of a file that `BSAVE` wrote.
const BINARY_MARK: u8 = 0xFE;

impl Translator<'_> {
    pub(super) fn print(&mut self, file: Option<&ast::Expr>, items: &[PrintItem]) -> Attempt {
        if let Some(file) = file {
            let number = self.byte(file)?;
            self.run_routine("file_select", [number]);
        }
        let mut formatted = false;
        for item in items {
            match item {
                PrintItem::Value(value) => self.print_value(value, formatted)?,
                PrintItem::Comma if !formatted => self.run_routine("print_comma", []),
                PrintItem::Comma | PrintItem::Semicolon => {}
                _ if formatted => return Err(Fault::Syntax),
                PrintItem::Tab(count) | PrintItem::Spaces(count) => {
                    let is_tab = matches!(item, PrintItem::Tab(_));
                    let count = self.byte(count)?;
                    self.run_routine(if is_tab { "print_tab" } else { "print_spaces" }, [count]);
                }
                PrintItem::Using(format) => {
                    let format = self.text(format)?;
                    self.run_routine("using_begin", [format.descriptor()]);
                    (formatted, self.keeps_strings) = (true, true);
                }
            }
        }
        if formatted {
            self.run_routine("using_end", []);
        }
        if matches!(items.last(), None | Some(PrintItem::Value(_))) {
            self.run_routine("print_newline", []);
        }
        if file.is_some() {
            self.run_routine("file_deselect", []);
        }
        Ok(())
    }

    fn print_value(&mut self, value: &ast::Expr, formatted: bool) -> Attempt {
        let Typed { expr, kind } = self.value(value)?;
        let (routine, argument, cost) = match (kind, formatted) {
            (Kind::Text, false) => ("print_string", expr.descriptor(), cost::PRINTED_TEXT),
            (Kind::Text, true) => ("using_string", expr.descriptor(), cost::PRINTED_NUMBER),
            (_, false) => ("print_number", expr.by_address(), cost::PRINTED_NUMBER),
            (_, true) => ("using_number", expr.by_address(), cost::FORMATTED),
        };
        self.cost += cost;
        self.run_routine(routine, [argument]);
        Ok(())
    }

    fn prompt(&mut self, prompt: Option<&[u8]>) -> Attempt {
        self.run_routine("basic_text_mode", []);
        let [mode, _] = self.screen_set_up();
        self.set(mode, 0);
        prompt.map_or(Ok(()), |text| self.print_value(&ast::Expr::Text(text.into()), false))
    }

    pub(super) fn input(&mut self, prompt: Option<&[u8]>, targets: &[Reference]) -> Attempt {
        let (again, after) = (self.open, self.node());
        self.prompt(prompt)?;
        self.run_routine("input_begin", []);
        for target in targets {
            let target = self.target(target)?;
            let is_text = target.kind == Kind::Text;
            let (routine, value) = match is_text {
                true => ("input_next_text", call("input_text", Gives::Text, [])),
                false => ("input_next_number", call("input_number", Gives::NUMBER, [])),
            };
            let onward = self.node();
            let outcome = call(routine, Gives::Integer(Range::whole(0, 2)), []);
            self.close(Action::Switch(outcome), vec![onward, after, again]);
            self.open = onward;
            self.store(
                target,
                Typed { expr: value, kind: if is_text { Kind::Text } else { Kind::Double } },
            )?;
        }
        self.run_routine("input_end", []);
        self.jump(after);
        self.open = after;
        Ok(())
    }

    pub(super) fn line_input(&mut self, prompt: Option<&[u8]>, target: &Reference) -> Attempt {
        self.prompt(prompt)?;
        let target = self.target(target)?;
        self.store(target, buffered("input_line", []))
    }

    pub(super) fn open_file(&mut self, name: &ast::Expr, mode: u8, file: &ast::Expr) -> Attempt {
        let is_screen =
            |name: &[u8]| matches!(name.to_ascii_uppercase().get(..4), Some(b"GRP:" | b"CRT:"));
        if matches!(name, ast::Expr::Text(name) if !is_screen(name)) || mode == 1 {
            self.refuse("OPEN of anything but GRP: or CRT:", NEEDS_FILES);
        }
        let arguments = [self.text(name)?.bytes(), self.byte(file)?, i32::from(mode).into()];
        self.run_routine("file_open", arguments);
        Ok(())
    }

    pub(super) fn bload(
        &mut self,
        name: &ast::Expr,
        destination: Destination,
        offset: Option<&ast::Expr>,
    ) -> Attempt {
        let ast::Expr::Text(name) = name else {
            self.refuse(
                "BLOAD of a computed name",
                "the file must be known when the cartridge is built",
            );
            return Ok(());
        };
        let (name, [start, end, run], bytes) = match self.binary_file(name) {
            Ok(file) => file,
            Err(error) => {
                self.report(error);
                return Err(Fault::IllegalFunctionCall);
            }
        };
        let offset = offset.map_or(Ok(0.into()), |offset| self.integer_address(offset))?;
        let moved = |address: u16| {
            Op::ToAddress.of([Op::Wrap.of([offset.clone().plus(i32::from(address))])])
        };
        let to_video = destination == Destination::Video;
        let length = (usize::from(end.wrapping_sub(start)) + 1).min(bytes.len());
        let length = if to_video { length.min(VRAM_SIZE as usize) } else { length };
        let contents = (name, bytes[..length].to_vec());
        let known = self.graph.blobs.ids().find(|&blob| self.graph.blobs[blob] == contents);
        let blob = known.unwrap_or_else(|| self.graph.blobs.push(contents));
        self.act(Action::Do(Op::Load { blob, to_video }.of([moved(start)])));
        if destination == Destination::MemoryAndRun {
            self.act(Action::Do(call("usr_integer", Gives::NUMBER, [0.into(), moved(run)])));
        }
        Ok(())
    }

    fn integer_address(&mut self, expr: &ast::Expr) -> Attempt<Expr> {
        let address = self.address(expr)?;
        Ok(self.settled(address))
    }

    /// A file beside the listing: its name, its start, end and run addresses, and its bytes.
    fn binary_file(&self, name: &[u8]) -> Result<(String, [u16; 3], Vec<u8>), Diagnostic> {
        let error = |message: String| Diagnostic::error(self.here().span, message);
        let name = name.rsplit(|&byte| byte == b':').next().unwrap_or(name);
        let wanted: String =
            name.trim_ascii().iter().map(|&byte| crate::syntax::charset::show(byte)).collect();
        let mut neighbours = self.files.neighbours();
        neighbours.sort_by_key(|known| (*known != wanted, known.clone()));
        let Some(name) = neighbours.iter().find(|known| known.eq_ignore_ascii_case(&wanted)) else {
            let hint = match msxc_source::closest(&wanted, neighbours.iter().map(String::as_str)) {
                Some(near) => format!("did you mean {near}?"),
                None => {
                    "BLOAD's file is built into the cartridge, so put it beside the listing".into()
                }
            };
            return Err(error(format!("there is no file {wanted:?} beside the listing")).hint(hint));
        };
        let file =
            self.files.read(name).map_err(|why| error(format!("cannot read {name}: {why}")))?;
        match file.split_first_chunk::<7>() {
            Some((header @ [BINARY_MARK, ..], bytes @ [_, ..])) => {
                let addresses =
                    [1, 3, 5].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
                Ok((name.clone(), addresses, bytes.to_vec()))
            }
            _ => Err(error(format!("{name} was not written by BSAVE"))
                .hint("it must start with the byte FE and its start, end and run addresses")),
        }
    }
}
