//! The AY-3-8910's registers: three sound channels and the joystick ports.

use crate::FaultKind;
use crate::sound::{ENVELOPE_SHAPE, MIXER, Sound};
use crate::synth::Synth;

const USED_BITS: [u8; 16] =
    [255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15, 255, 255];
const JOYSTICK_LINES: usize = 14;
const JOYSTICK_CONTROL: usize = 15;

#[derive(Clone, Default)]
pub(crate) struct Psg {
    pub sound: Sound,
    selected: usize,
    /// Present only while somebody listens, as it costs more than all the rest.
    pub synth: Option<Synth>,
}

impl Psg {
    pub fn select(&mut self, register: u8) {
        self.selected = usize::from(register & 15);
    }

    pub fn write(&mut self, value: u8, now: u64) -> Option<FaultKind> {
        if let Some(synth) = &mut self.synth {
            synth.advance(&self.sound, now);
            if self.selected == ENVELOPE_SHAPE {
                synth.restart_envelope();
            }
        }
        self.sound.0[self.selected] = value & USED_BITS[self.selected];
        (self.selected == MIXER && value >> 6 != 0b10)
            .then_some(FaultKind::UnsafePsgDirections(value))
    }

    pub fn read(&self, joysticks: [u8; 2]) -> u8 {
        if self.selected != JOYSTICK_LINES {
            return self.sound.0[self.selected];
        }
        let control = self.sound.0[JOYSTICK_CONTROL];
        let port = control >> 6 & 1;
        // A joystick's switches connect its lines to pin 8, so they only show while that is low.
        let pin_8_low = control & (0x10 << port) == 0;
        0xBF & !if pin_8_low { joysticks[usize::from(port)] } else { 0 }
    }
}
