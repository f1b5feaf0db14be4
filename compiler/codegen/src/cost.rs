//! The one exchange rate between speed and size.

/// How many cycles, spent once, a byte of ROM is worth.
const CYCLES_PER_BYTE: f32 = 24.0;

/// Code run this often is worth making longer to make it faster.
const HOT: f32 = 24.0;

pub fn cost(cycles: f32, bytes: f32, frequency: f32) -> f32 {
    cycles * frequency + bytes * CYCLES_PER_BYTE
}

pub fn is_hot(frequency: f32) -> bool {
    frequency >= HOT
}
