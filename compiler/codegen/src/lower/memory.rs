//! Loads, stores and block moves, by the addressing that each global's placement allows.

use msxc_ir::{Binary, GlobalId, Op, Operand, Place, Type};
use msxc_z80::{Alu, Expr, Instruction, Plain, Reg8};

use super::{Lowering, exact, lines};
use crate::data::{PAGE, Paging};
use crate::steps::{Action, Byte, Cell, Spot, Touch, Word, as_number};

/// Up to this many bytes are filled or copied one by one.
const SHORT_BLOCK: u16 = 4;
const LONGEST_UNROLLED_COPY: u16 = 32;

impl Lowering<'_> {
    pub(super) fn address_in(&mut self, global: GlobalId, offset: i32) -> Spot {
        self.address_in_plane(global, 0, offset)
    }

    fn address_in_plane(&mut self, global: GlobalId, plane: u16, offset: i32) -> Spot {
        let layout = &self.program.placements[global].layout;
        let high_bytes = layout.high_bytes.as_ref().filter(|_| plane == 1);
        self.graph.spots.spot(Expr::from(high_bytes.unwrap_or(&layout.symbol).clone()) + offset)
    }

    /// The address of the place's low byte (`lane` 0) or high byte.
    pub(super) fn address_of(&mut self, place: Place, lane: u16) -> Word {
        let operand = self.word(place.operand());
        let Place::Element { global, offset, .. } = place else {
            return self.offset(operand, lane);
        };
        let placement = &self.program.placements[global];
        let (plane, stride, extra) = match placement.layout.high_bytes {
            Some(_) => (lane, 1, 0),
            None => (0, i32::from(placement.layout.element.size()), i32::from(lane)),
        };
        let distance = i32::from(offset) * stride + extra;
        if let Some(index) = as_number(&operand) {
            let distance = (i32::from(index) * stride + distance) as u16;
            return self.address_in_plane(global, plane, distance.into()).word();
        }
        let start = self.address_in_plane(global, plane, 0);
        let fits = placement.layout.length <= PAGE || operand[1] == Byte::ZERO && offset == 0;
        let low = match placement.paging {
            Paging::Aligned if fits => Byte::Constant(offset as u8),
            Paging::InPage => Byte::Low(self.graph.spots.plus(start, distance)),
            _ => return self.unpaged(global, plane, place.operand(), stride, distance),
        };
        [self.shared_sum(operand[0], low), Byte::High(start)]
    }

    /// Builds on an earlier element's address: in this block, the very same in the block that leads
    /// here, or in any before if that spares keeping the index.
    fn unpaged(
        &mut self,
        global: GlobalId,
        plane: u16,
        index: Operand,
        stride: i32,
        distance: i32,
    ) -> Word {
        let word = self.word(index);
        if let Some(&(first, at, block)) = self.elements.get(&(word, global))
            && (block == self.block
                || at == distance && self.flow.predecessors[self.block][..] == [block]
                || self.uses.only_indexes(index, global) && self.flow.dominates(block, self.block))
        {
            return self.offset(first, (distance - at) as u16);
        }
        let start = self.address_in_plane(global, plane, distance);
        let address = if self.program.placements[global].paging == Paging::Aligned && distance == 0
        {
            [word[0], self.shared_sum(word[1], Byte::High(start))]
        } else {
            let scaled = self.shift_left(word, u8::from(stride == 2));
            self.sum(scaled, start.word())
        };
        self.elements.insert((word, global), (address, distance, self.block));
        address
    }

    fn as_spot(&mut self, address: Word) -> Option<Spot> {
        match address {
            [Byte::Low(spot), Byte::High(same)] if spot == same => Some(spot),
            _ => as_number(&address).map(|number| self.graph.spots.spot(number.into())),
        }
    }

    /// The fixed address at which the whole of a place lies, low byte first.
    fn fixed(&mut self, place: Place) -> Option<Spot> {
        let is_split = |global| self.program.placements[global].layout.high_bytes.is_some();
        if place.operand().as_value().is_some() || place.global().is_some_and(is_split) {
            return None;
        }
        let address = self.address_of(place, 0);
        self.as_spot(address)
    }

    pub(super) fn load(&mut self, place: Place, ty: Type) -> Word {
        let (cells, touch) = (self.fresh(), Touch::Reads(place.global()));
        match self.fixed(place) {
            Some(spot) => {
                self.push_touching(touch, Action::Load(spot), &[], &cells[..ty.size().into()])
            }
            None => (0..ty.size())
                .for_each(|lane| self.load_byte(place, lane, cells[usize::from(lane)])),
        }
        cells.map(Byte::Cell)
    }

    fn load_byte(&mut self, place: Place, lane: u16, cell: Cell) {
        let (address, touch) = (self.address_of(place, lane), Touch::Reads(place.global()));
        match self.as_spot(address) {
            Some(spot) => self.push_touching(touch, Action::Load(spot), &[], &[cell]),
            None => self.push_touching(touch, Action::LoadPointed, &address, &[cell]),
        }
    }

    /// An operation whose right operand is the byte at `place`.
    pub(super) fn alu_pointed(&mut self, alu: Alu, left: Byte, place: Place, outputs: &[Cell]) {
        let [low, high] = self.address_of(place, 0);
        let (touch, [loaded, _], at) =
            (Touch::Reads(place.global()), self.fresh(), self.steps().len());
        self.either(Action::AluPointed(alu), &[left, low, high], outputs, |this| {
            this.push_touching(touch, Action::LoadPointed, &[low, high], &[loaded]);
            this.push(Action::Alu(alu), &[left, Byte::Cell(loaded)], outputs);
        });
        self.steps()[at].touch = touch;
    }

    pub(super) fn store(&mut self, place: Place, operand: Operand) {
        let touch = Touch::Writes(place.global());
        if let Some(&Op::Binary(
            operator @ (Binary::Add | Binary::Subtract),
            old,
            Operand::Byte(by),
        )) = self.deferred(operand)
            && self.deferred_load(old) == Some(place)
        {
            let by = if operator == Binary::Add { by as i8 } else { -(by as i8) };
            let address = self.address_of(place, 0);
            return self.push_touching(touch, Action::BumpPointed(by), &address, &[]);
        }
        let bytes = self.bytes(operand);
        match self.fixed(place) {
            Some(spot) => self.push_touching(touch, Action::Store(spot), &bytes, &[]),
            None => (0..).zip(bytes).for_each(|(lane, byte)| {
                let address = self.address_of(place, lane);
                self.store_at(address, byte, touch);
            }),
        }
    }

    fn store_at(&mut self, address: Word, byte: Byte, touch: Touch) {
        match self.as_spot(address) {
            Some(spot) => self.push_touching(touch, Action::Store(spot), &[byte], &[]),
            None => self.push_touching(
                touch,
                Action::StorePointed,
                &[byte, address[0], address[1]],
                &[],
            ),
        }
    }

    pub(super) fn fill(&mut self, to: Place, byte: Operand, count: Operand) {
        let (start, byte, count) = (self.address_of(to, 0), self.byte(byte), self.word(count));
        let Some(count @ ..=SHORT_BLOCK) = as_number(&count) else {
            self.call_helper("memory_fill", &[start[0], start[1], count[0], count[1], byte]);
            return;
        };
        for distance in 0..count {
            let address = self.offset(start, distance);
            self.store_at(address, byte, Touch::Writes(to.global()));
        }
    }

    pub(super) fn copy_block(&mut self, to: Place, from: Place, count: Operand) {
        let inputs = [self.address_of(from, 0), self.address_of(to, 0), self.word(count)].concat();
        let registers = [Reg8::L, Reg8::H, Reg8::E, Reg8::D, Reg8::C, Reg8::B];
        let (lines, used) = match as_number(&inputs[4..]) {
            Some(count)
                if count <= SHORT_BLOCK || count <= LONGEST_UNROLLED_COPY && self.is_very_hot() =>
            {
                (vec![Instruction::from(Plain::Ldi).into(); count.into()], 4)
            }
            Some(16..) | None if self.is_hot() => {
                self.call_helper("memory_copy", &inputs);
                return;
            }
            _ => (lines![Plain::Ldir], 6),
        };
        let action = exact(&registers[..used], &[], lines);
        self.push_touching(Touch::Writes(to.global()), action, &inputs[..used], &[]);
    }
}
