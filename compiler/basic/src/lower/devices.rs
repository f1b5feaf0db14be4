//! Memory, VRAM and ports.

use msxc_ir::{self as ir, Global, Operand, Type, Video};

use super::Lowerer;
use crate::expr::{BlobId, Expr, Op};
use crate::range::Range;

const VDP_PORTS: Range = Range::whole(0x98, 0x9B);

/// A routine's call and return leave the gap that the VDP needs between accesses.
fn may_be_video(port: &Expr) -> bool {
    !port.range.within(Range::BYTE) || !port.range.meet(VDP_PORTS).is_empty()
}

impl Lowerer<'_> {
    pub(super) fn sense(&mut self, op: &Op, address: &Expr) -> Operand {
        let place = self.integer(address, if *op == Op::Inp { Type::Byte } else { Type::Word });
        match op {
            Op::Peek => self.ask("memory_peek", &[place]),
            Op::Vpeek => self.code.read_vram(place),
            _ if may_be_video(address) => self.ask("port_read", &[place]),
            _ => self.code.value(ir::Op::In { port: place }, Type::Byte),
        }
    }

    pub(super) fn perform(&mut self, expr: &Expr) {
        match (&expr.op, &expr.args[..]) {
            (Op::Poke, [address, value]) => {
                let arguments =
                    [self.integer(address, Type::Word), self.integer(value, Type::Byte)];
                self.run("memory_poke", &arguments);
            }
            (Op::Vpoke, [address, values @ ..]) => {
                let address = self.integer(address, Type::Word);
                let bytes: Vec<_> =
                    values.iter().map(|value| self.integer(value, Type::Byte)).collect();
                let steps = [Video::SeekWrite(address)]
                    .into_iter()
                    .chain(bytes.into_iter().map(Video::Write));
                steps.for_each(|step| self.code.effect(ir::Op::Video(step)));
            }
            (Op::Out, [address, value]) => {
                let [port, byte] = [address, value].map(|each| self.integer(each, Type::Byte));
                match may_be_video(address) {
                    true => drop(self.run("port_write", &[port, byte])),
                    false => self.code.effect(ir::Op::Out { port, byte }),
                }
            }
            (&Op::Allocate(array), [length]) => self.allocate(array, length),
            (&Op::Erase(array), _) => self.erase(array),
            (&Op::Load { blob, to_video }, [address]) => self.load_file(blob, to_video, address),
            (&Op::Restore(line), _) => self.restore(line),
            (&Op::Estimate(verdict), [value]) => drop(self.verdict(verdict, value)),
            (Op::Reserve, [limit]) => self.discard(limit),
            _ => self.discard(expr),
        }
    }

    fn load_file(&mut self, blob: BlobId, to_video: bool, address: &Expr) {
        let (name, bytes) = &self.graph.blobs[blob];
        let file = self.global(&format!("{name} {}", blob.0), |name| Global {
            far: true,
            ..Global::rom(name, Type::Byte, bytes.clone())
        });
        let (to, count) = (self.integer(address, Type::Word), Operand::Word(bytes.len() as u16));
        self.run("far_seek", &[Operand::Address(file, 0), Operand::Word(0)]);
        self.run(if to_video { "file_to_video" } else { "far_read" }, &[to, count]);
    }
}
