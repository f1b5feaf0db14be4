//! Hands numbers and strings to routines, and takes their results, errors and printing.

use fastrand::Rng;
use msxc_decimal::Decimal;

use crate::rig::{Rig, Setup};

const STAND_INS: &str = "
variable left 8
variable right 16
variable variables 48
variable line 256
variable printed 256
variable printed_length 1
data literal_text
        db 'LITERAL'
data literal
        db 7
        dw literal_text
routine basic_error in(e) noreturn
        jr basic_error
routine illegal_function_call noreturn
        ld e,5
        jp basic_error
routine print_char in(a)
        push hl
        push bc
        ld hl,printed_length
        ld c,(hl)
        inc (hl)
        ld b,0
        ld hl,printed
        add hl,bc
        ld (hl),a
        pop bc
        pop hl
        ret
routine print_spaces in(a)
        sub 1
        ret c
        push af
        ld a,' '
        call print_char
        pop af
        jr print_spaces
routine print_text in(hl, b)
        inc b
        dec b
        ret z
.next:  ld a,(hl)
        call print_char
        inc hl
        djnz .next
        ld de,0
        ret
";

/// The code of a BASIC error.
pub type Failure = u8;

fn boot() -> Rig {
    let ours = msxc_runtime::ASSEMBLY
        .iter()
        .filter(|(file, _)| file.contains("number/") || file.contains("string/"));
    let signatures = ours.flat_map(|(file, text)| msxc_z80::signatures(file, text).unwrap());
    let names: Vec<_> = signatures.map(|signature| signature.name).collect();
    let keep: Vec<_> = names.iter().map(|name| name.as_str()).collect();
    Setup { keep: &keep, assembly: STAND_INS, ..Setup::default() }.boot()
}

pub struct Bench {
    pub rig: Rig,
    /// Of the last call that returned.
    pub cycles: u64,
}

impl Bench {
    pub fn new() -> Self {
        Self { rig: boot(), cycles: 0 }
    }

    pub fn call(&mut self, routine: &str, arguments: &[u16]) -> Result<Vec<u16>, Failure> {
        let outcome = self.rig.call_unless(routine, arguments, &["basic_error"]);
        let outcome = outcome.map_err(|registers| registers.de as u8)?;
        self.cycles = outcome.cycles;
        Ok(outcome.results)
    }

    /// The first result.
    pub fn word(&mut self, routine: &str, arguments: &[u16]) -> Result<u16, Failure> {
        Ok(self.call(routine, arguments)?[0])
    }

    pub fn put(&mut self, cell: &str, value: Decimal) -> u16 {
        self.rig.write(cell, &value.to_bytes())
    }

    /// Reads a number, which must be well formed.
    pub fn number_at(&self, address: u16) -> Decimal {
        let length = if self.rig.machine.peek(address) == 0 { 3 } else { 8 };
        let mut bytes = [0; 8];
        bytes[..length].copy_from_slice(&self.rig.machine.peek_bytes(address, length));
        let value = Decimal::from_bytes(bytes);
        assert!(bytes[0] == 0 || bytes == value.to_bcd(), "malformed number {bytes:02X?}");
        value
    }

    pub fn number(&mut self, routine: &str, arguments: &[u16]) -> Result<Decimal, Failure> {
        let address = self.word(routine, arguments)?;
        Ok(self.number_at(address))
    }

    pub fn apply(&mut self, routine: &str, operands: &[Decimal]) -> Result<Decimal, Failure> {
        let cells = ["left", "right"].iter().zip(operands);
        let addresses: Vec<_> = cells.map(|(cell, &value)| self.put(cell, value)).collect();
        self.number(routine, &addresses)
    }

    pub fn string_at(&self, descriptor: u16) -> Vec<u8> {
        let machine = &self.rig.machine;
        machine.peek_bytes(machine.peek_word(descriptor + 1), machine.peek(descriptor).into())
    }

    pub fn temporary(&mut self, text: &[u8]) -> u16 {
        let line = self.rig.write("line", text);
        self.word("string_from_bytes", &[line, text.len() as u16]).unwrap()
    }

    pub fn take_printed(&mut self) -> String {
        let length = self.rig.read("printed_length", 1)[0];
        self.rig.write("printed_length", &[0]);
        String::from_utf8(self.rig.read("printed", length.into())).unwrap()
    }
}

pub fn number(text: &str) -> Decimal {
    Decimal::read(text.as_bytes()).unwrap().value
}

pub fn any_text(random: &mut Rng, alphabet: &str, length: usize) -> String {
    (0..length).filter_map(|_| random.choice(alphabet.bytes())).map(char::from).collect()
}

/// Small, short, long and extreme numbers, rich in the digits that carry and tie.
pub fn any_number(random: &mut Rng) -> Decimal {
    const EDGES: [i32; 12] = [0, 1, -1, 10, 100, 255, 256, 32767, -32768, 32768, 65535, 65536];
    match random.u8(..10) {
        0 => EDGES[random.usize(..EDGES.len())].into(),
        1 => random.i32(-200..200).into(),
        2 => (random.i32(-32768..32768) >> random.u8(..8)).into(),
        _ => {
            let alphabet =
                *random.choice(&["0123456789", "0123456789", "09", "0459", "9"]).unwrap();
            let length = *random.choice(&[0, 1, 2, 3, 6, 12, 13, 13, 13]).unwrap();
            let first = random.u8(1..10);
            let rest = any_text(random, alphabet, length);
            let reach = *random.choice(&[1, 1, 3, 6, 6, 16, 63]).unwrap();
            let sign = if random.bool() { "-" } else { "" };
            number(&format!("{sign}.{first}{rest}E{}", random.i32(-reach..=reach)))
        }
    }
}
