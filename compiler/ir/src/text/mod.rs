//! The IR as text, for dumps and tests. Spans and notes are left out.
//!
//! ```text
//! ram @scores: word[4] = 05 00        ; also `rom` and `runtime`; flags go before the `=`
//! routine @beep(byte) -> () novideo
//! function @main() -> () exported
//! b0:
//!     v0: byte = in 45b
//!     jump b1(v0)
//! b1(v1: byte):
//!     v2: word = load @scores[v1 + 1]
//!     store *v2 in @scores, 7w        ; `&@scores + 2` is an address
//!     branch not below v1, 3b, b2, b1(0b)
//! b2: cold
//!     return ()
//! ```

mod parse;
mod print;

pub use parse::parse;

use crate::{Binary, Effect, Inlining, Mark, Narrowed, Test, Type, Unary};

/// The words of the text form, which serve printing and parsing alike.
trait Spelt: Copy + PartialEq + 'static {
    const WORDS: &[(&str, Self)];

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, meaning)| *meaning == self).map_or("", |(word, _)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::WORDS.iter().find(|(spelling, _)| *spelling == word).map(|(_, meaning)| *meaning)
    }
}

macro_rules! spell {
    ($($ty:ty { $($word:literal $variant:ident),* })*) => {$(
        impl Spelt for $ty {
            const WORDS: &[(&str, Self)] = &[$(($word, Self::$variant)),*];
        }
    )*};
}

spell! {
    Type { "byte" Byte, "word" Word }
    Binary {
        "add" Add, "sub" Subtract, "mul" Multiply, "div" Divide, "rem" Remainder,
        "sdiv" DivideSigned, "srem" RemainderSigned, "and" And, "or" Or, "xor" Xor,
        "shl" ShiftLeft, "shr" ShiftRight, "sshr" ShiftRightSigned
    }
    Unary { "zext" ZeroExtend, "sext" SignExtend, "low" Low, "high" High }
    Test {
        "equal" Equal, "below" Below, "less" Less, "add_overflows" AddOverflows,
        "sub_overflows" SubtractOverflows, "mul_overflows" MultiplyOverflows,
        "add_carries" AddCarries, "mul_carries" MultiplyCarries
    }
    Mark { "tick_end" TickEnd, "loading" Loading, "drawing" Drawing }
    Effect { "pure" Pure, "novideo" NoVideo }
    Inlining { "inline" Always, "noinline" Never }
    Narrowed { "narrowed" Unsigned, "narrowed_signed" Signed }
}
