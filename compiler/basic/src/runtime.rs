//! What the front end knows about the runtime, beyond the routines' own headers.

use msxc_ir::Type;

use crate::range::Range;

/// The result of a routine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gives {
    Nothing,
    /// In a byte or a word, signed if the range is.
    Integer(Range),
    /// By address.
    Number(Range),
    /// A temporary string.
    Text,
    /// An address and a length.
    Bytes,
}

impl Gives {
    pub const BYTE: Self = Self::Integer(Range::BYTE);
    pub const NUMBER: Self = Self::Number(Range::ANY);
}

/// A variable of the runtime's.
#[derive(Debug, PartialEq)]
pub struct System {
    pub name: &'static str,
    pub ty: Type,
    pub range: Range,
    /// The interrupt handler changes it.
    pub volatile: bool,
}

const fn byte(name: &'static str) -> System {
    System { name, ty: Type::Byte, range: Range::BYTE, volatile: false }
}

const fn word(name: &'static str, range: Range) -> System {
    System { name, ty: Type::Word, range, volatile: false }
}

pub const TIME: &System = &System { volatile: true, ..word("basic_time", Range::UNSIGNED) };
pub const TRAP_PENDING: &System = &System { volatile: true, ..byte("trap_pending") };
pub const LINE: &System = &word("basic_line", Range::UNSIGNED);
pub const FOREGROUND: &System = &byte("basic_foreground");
pub const BACKGROUND: &System = &byte("basic_background");
pub const BORDER: &System = &byte("basic_border");
pub const CURSOR_COLUMN: &System = &byte("cursor_column");
pub const CURSOR_ROW: &System = &byte("cursor_row");
pub const GRAPHICS_X: &System = &word("graphics_x", Range::INTEGER);
pub const GRAPHICS_Y: &System = &word("graphics_y", Range::INTEGER);
pub const ERROR_CODE: &System = &byte("basic_error_code");
pub const ERROR_LINE: &System = &word("error_line", Range::UNSIGNED);
pub const ERROR_TARGET: &System = &byte("error_target");
pub const ERROR_ACTIVE: &System = &byte("error_active");

/// The routines that a listing cannot tell were called, but for their result or error.
pub fn only_reads(routine: &str) -> bool {
    const READERS: &[&str] = &[
        "basic_stick",
        "basic_strig",
        "basic_pdl",
        "basic_point",
        "basic_vdp",
        "basic_base",
        "play_status",
        "sprite_pattern",
        "heap_free",
        "number_text",
        "integer_text",
        "number_sqr",
        "number_sin",
        "number_cos",
        "number_tan",
        "number_atn",
        "number_log",
        "number_exp",
        "string_concat",
        "string_left",
        "string_right",
        "string_mid",
        "string_chr",
        "string_repeat",
        "string_from_bytes",
        "string_hex",
        "string_oct",
        "string_bin",
        "string_asc",
        "string_value",
        "string_find",
        "number_atn_ratio",
        "string_byte",
        "string_is",
        "point_is",
    ];
    READERS.contains(&routine)
}

/// The routine that does the same to an estimate.
pub fn estimator(routine: &str) -> Option<&'static str> {
    Some(match routine {
        "number_sin" => "estimate_sin",
        "number_cos" => "estimate_cos",
        "number_tan" => "estimate_tan",
        "number_atn" | "number_atn_ratio" => "estimate_atn",
        "number_sqr" => "estimate_sqr",
        "number_exp" => "estimate_exp",
        "number_log" => "estimate_log",
        _ => return None,
    })
}

/// Whether a call can end in an error, and so needs the current line to be known.
pub fn may_fail(routine: &str, first_argument: Option<Range>) -> bool {
    let first_exceeds =
        |most| !first_argument.is_some_and(|range| range.within(Range::whole(0, most)));
    match routine {
        "basic_stick" => first_exceeds(2),
        "basic_strig" => first_exceeds(4),
        "play_status" => first_exceeds(3),
        "psg_sound" => first_exceeds(13),
        _ => !NEVER_FAIL.contains(&routine),
    }
}

const NEVER_FAIL: &[&str] = &[
    "print_text",
    "print_char",
    "print_newline",
    "print_comma",
    "print_tab",
    "print_spaces",
    "print_number_text",
    "number_text",
    "integer_text",
    "basic_cls",
    "basic_locate",
    "locate_column",
    "locate_row",
    "locate_cursor",
    "key_row_on",
    "key_row_off",
    "key_list",
    "file_deselect",
    "file_close_all",
    "basic_text_mode",
    "basic_screen_0",
    "basic_screen_1",
    "basic_screen_2",
    "basic_screen_3",
    "key_click",
    "graphics_move",
    "basic_point",
    "beep",
    "trap_handler",
    "trap_on",
    "trap_off",
    "trap_stop",
    "basic_end",
    "error_give_up",
    "heap_free",
    "number_sin",
    "number_cos",
    "number_atn",
    "number_rnd",
    "random_below",
    "loop_pop",
    "random_between",
    "point_is",
    "string_is",
    "print_string",
    "print_number",
    "print_integer",
    "pace_wait",
    "pace_charge",
    "macro_wanted",
    "macro_give_number",
    "macro_give_string",
];
