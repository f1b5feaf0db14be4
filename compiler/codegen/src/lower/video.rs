//! Ports, and the video chip's VRAM behind two of them.

use msxc_ir::{Operand, Video};
use msxc_z80::{Alu, Condition as Flag, Instruction, Line, Plain, Port, Reg8};

use super::{Label, Lowering, lines};
use crate::steps::{Action, Byte, Exact, Touch, VideoUse, Word, as_number};

const DATA_PORT: u8 = 0x98;
const CONTROL_PORT: u8 = 0x99;
/// Set in an address to say that it is for writing.
const WRITING: u16 = 0x4000;

fn out_a(port: u8) -> Instruction {
    Instruction::Out(Port::Fixed(port.into()), Reg8::A)
}

fn port_access(inputs: &[Reg8], outputs: &[Reg8], lines: Vec<Line>, video: VideoUse) -> Action {
    Action::Exact(Box::new(Exact { video, ..Exact::new(inputs, outputs, lines) }))
}

fn use_of(port: Byte, data: VideoUse) -> VideoUse {
    match port {
        Byte::Constant(DATA_PORT) => data,
        Byte::Constant(CONTROL_PORT) => VideoUse::Address,
        _ => VideoUse::None,
    }
}

impl Lowering<'_> {
    pub(super) fn input(&mut self, port: Operand) -> Byte {
        let (port, a) = (self.byte(port), Reg8::A);
        let (registers, inputs, place) = match port {
            Byte::Constant(number) => (&[][..], &[][..], Port::Fixed(number.into())),
            _ => (&[Reg8::C][..], &[port][..], Port::C),
        };
        let lines = lines![Instruction::In(a, place)];
        self.produce(port_access(registers, &[a], lines, use_of(port, VideoUse::Read)), inputs)
    }

    pub(super) fn output(&mut self, port: Operand, byte: Operand) {
        let inputs = [self.byte(byte), self.byte(port)];
        let (used, instruction) = match inputs[1] {
            Byte::Constant(number) => (1, out_a(number)),
            _ => (2, Instruction::Out(Port::C, Reg8::A)),
        };
        let registers = &[Reg8::A, Reg8::C][..used];
        self.push(
            port_access(registers, &[], lines![instruction], use_of(inputs[1], VideoUse::Write)),
            &inputs[..used],
            &[],
        );
    }

    pub(super) fn halt(&mut self) {
        self.push(port_access(&[], &[], lines![Plain::Halt], VideoUse::None), &[], &[]);
    }

    pub(super) fn video(&mut self, video: Video) -> Option<Byte> {
        match video {
            Video::Read => return Some(self.input(Operand::Byte(DATA_PORT))),
            Video::Write(byte) => self.output(Operand::Byte(DATA_PORT), byte),
            Video::Rush(byte) => {
                let (byte, lines) = (self.byte(byte), lines![out_a(DATA_PORT)]);
                self.push(port_access(&[Reg8::A], &[], lines, VideoUse::Rush), &[byte], &[]);
            }
            Video::SeekRead(address) => self.seek(address, false),
            Video::SeekWrite(address) => self.seek(address, true),
            Video::ReadBlock { to, count } => {
                let (start, count) = (self.address_of(to, 0), self.word(count));
                self.transfer(Plain::Ini, start, count, Touch::Writes(to.global()));
            }
            Video::WriteBlock { from, count } => {
                let (start, count) = (self.address_of(from, 0), self.word(count));
                self.transfer(Plain::Outi, start, count, Touch::Reads(from.global()));
            }
        }
        None
    }

    fn seek(&mut self, operand: Operand, writing: bool) {
        let mut address = self.word(operand);
        if !self.is_hot() {
            self.call_helper(if writing { "vram_seek_write" } else { "vram_seek_read" }, &address);
            return;
        }
        // An address that is a sum with a constant can have the flag added in that constant.
        if writing
            && self.uses.is_used_once(operand)
            && let Some(&(root, by)) = self.nearby.roots.get(&address)
            && (by as i16).unsigned_abs() > u8::MAX.into()
        {
            address = self.sum(root, Byte::word(by.wrapping_add(WRITING)));
        } else if writing {
            address[1] = self.alu(Alu::Or, address[1], Byte::word(WRITING)[1]);
        }
        // The handler reads the status, which would reset the pair; `ei` waits one instruction.
        let second = if writing { VideoUse::None } else { VideoUse::Fetch };
        let halves = [(Plain::Di, VideoUse::Address), (Plain::Ei, second)];
        for (byte, (interrupts, video)) in address.into_iter().zip(halves) {
            let lines = lines![interrupts, out_a(CONTROL_PORT)];
            self.push(port_access(&[Reg8::A], &[], lines, video), &[byte], &[]);
        }
    }

    fn transfer(&mut self, instruction: Plain, start: Word, count: Word, touch: Touch) {
        if count[1] != Byte::ZERO && as_number(&count) != Some(256) {
            let routine = if instruction == Plain::Ini { "vram_receive" } else { "vram_send" };
            self.call_helper(routine, &[start, count].concat());
            return;
        }
        let again = Label(self.fresh_label());
        let lines = lines![&again, instruction, Instruction::Jp(Some(Flag::Nz), again.target())];
        let action =
            port_access(&[Reg8::L, Reg8::H, Reg8::B, Reg8::C], &[], lines, VideoUse::Write);
        self.push_touching(
            touch,
            action,
            &[start[0], start[1], count[0], Byte::Constant(DATA_PORT)],
            &[],
        );
    }
}
