//! Constants for the runtime's estimates. `runtime/asm/number/estimate` describes their form.

const SIZE_BITS: i32 = 24;
const MOST_EXPONENT: i32 = 48;
const NOUGHT: [u8; 8] = [0, -24i8 as u8, 0, 1, 0, 0, 0, 0];
const LOST: [u8; 8] = [1, 0, 0, 1, 0, 0, 0, 0];

pub fn estimate_bytes(value: f64) -> [u8; 8] {
    let exponent = (-MOST_EXPONENT..=MOST_EXPONENT).find(|&power| value.abs() < 2f64.powi(power));
    match exponent {
        None => LOST,
        Some(exponent) if exponent == -MOST_EXPONENT => NOUGHT,
        Some(exponent) => {
            let size = (value.abs() * 2f64.powi(SIZE_BITS - exponent)) as u32;
            let [low, middle, high, _] = size.to_le_bytes();
            [0, exponent as u8, u8::from(value < 0.0) << 7, 1, 0, low, middle, high]
        }
    }
}
