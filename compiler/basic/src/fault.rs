//! The interpreter's run-time errors that compiled code raises.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    NextWithoutFor = 1,
    Syntax = 2,
    ReturnWithoutGosub = 3,
    IllegalFunctionCall = 5,
    Overflow = 6,
    OutOfMemory = 7,
    UndefinedLine = 8,
    Subscript = 9,
    Redimensioned = 10,
    DivisionByZero = 11,
    TypeMismatch = 13,
    StringTooLong = 15,
    UndefinedFunction = 18,
    NoResume = 21,
    ResumeWithoutError = 22,
    MissingOperand = 24,
}
