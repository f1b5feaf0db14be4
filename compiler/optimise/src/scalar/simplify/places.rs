//! Puts places in one form, so that equal ones look equal.

use msxc_ir::{Binary, GlobalId, Op, Operand, Place, Storage, Type, Unary, Video};

use super::Simplifier;
use crate::analysis::ranges::contents::initial_element;

impl Simplifier<'_> {
    /// `ty` is what is loaded or stored there; a block transfer has none.
    pub(super) fn place(&mut self, place: Place, ty: Option<Type>) -> Place {
        match place {
            Place::Element { global, index, offset } => self.element(global, index, offset),
            Place::Pointer { address, within } => {
                self.pointed_element(address, within, ty).unwrap_or(place)
            }
        }
    }

    fn element(&mut self, global: GlobalId, index: Operand, offset: i16) -> Place {
        if let Some(index) = index.as_constant() {
            let index = index.wrapping_add_signed(offset);
            return Place::element(
                global,
                u8::try_from(index).map_or(Operand::Word(index), Operand::Byte),
            );
        }
        if let Some(byte) = self.definitions.unary(index, Unary::ZeroExtend) {
            return Place::Element { global, index: byte, offset };
        }
        match self.definitions.with_constant(index, Binary::Add) {
            Some((rest, added)) if self.type_of(index) == Type::Word => {
                self.element(global, rest, offset.wrapping_add(added as i16))
            }
            _ => Place::Element { global, index, offset },
        }
    }

    fn pointed_element(
        &mut self,
        address: Operand,
        within: Option<GlobalId>,
        ty: Option<Type>,
    ) -> Option<Place> {
        let (index, base) =
            self.definitions.binary(address, Binary::Add).unwrap_or((Operand::Word(0), address));
        let Operand::Address(id, offset) = base else { return None };
        let global = &self.symbols.globals[id];
        let size = global.element.size() as i16;
        let is_inside = match index {
            Operand::Word(0) => ty.is_some() && (0..global.size() as i32).contains(&offset.into()),
            _ => within == Some(id) && size == 1,
        };
        let fits = ty.is_none_or(|ty| ty == global.element) && offset % size == 0;
        (is_inside && fits).then(|| self.element(id, index, offset / size))
    }

    pub(super) fn block_transfer(&mut self, op: &mut Op) {
        match op {
            Op::Copy { to, from, .. } => {
                (*to, *from) = (self.place(*to, None), self.place(*from, None))
            }
            Op::Fill { to: place, .. }
            | Op::Video(
                Video::ReadBlock { to: place, .. } | Video::WriteBlock { from: place, .. },
            ) => {
                *place = self.place(*place, None);
            }
            _ => {}
        }
    }

    pub(super) fn constant_at(&self, place: Place) -> Option<Operand> {
        let Place::Element { global, index, .. } = place else { return None };
        let global = &self.symbols.globals[global];
        matches!(global.storage, Storage::Rom(_))
            .then(|| initial_element(global, index.as_constant()?.into()))?
    }
}
