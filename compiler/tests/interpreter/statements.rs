//! Listings that time each statement of `statements.tsv`, on operands that no compiler can foresee.

use std::fmt::Write;

pub const TABLE: &str = include_str!("statements.tsv");
/// Each statement starts just after an interrupt. Its quickest round is one that swept up no strings.
const ROUNDS: usize = 3;

/// The start of a listing, and what sets its operands: integers, untyped whole numbers, and
/// fractions with long strings.
pub const OPERANDS: [(&str, &str); 3] = [
    ("DEFINT A-Z", WHOLE),
    ("REM", WHOLE),
    ("REM", "A=N/1.03:B=N/33.1:X=N/2.51:Y=N/2.83:A$=LEFT$(L$,INP(45)-135)"),
];
/// Each has a reading of its own, or what one's checks prove would settle tests of the others.
const WHOLE: &str = "A=N-155:B=INP(45)-248:X=A:Y=INP(45)-165:A$=LEFT$(L$,INP(45)-245)";

pub fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    TABLE.lines().filter(|line| !line.starts_with('#')).map(|line| line.split('\t').collect())
}

/// It times nothing, and then each of `rows`. It writes 1 and 2 to port 47 around each, and then
/// uses every digit of what they set, so that none is left out.
pub fn listing(rows: &[Vec<&str>], (start, operands): (&str, &str)) -> String {
    let mut text = format!(
        "1 CLEAR 2000:{start}\n2 A=0:B=0:C=0:X=0:Y=0:A$=\"\":C$=\"\":V1=0:V2=0:V3=0:V4=0:V5=0:V6=0:V7=0\n\
         3 V8=0:DIM D(9),E(9,9):DEF FNF(P)=P:OPEN \"GRP:\" AS #1:L$=\"ABCDEFGHIJ\"+STRING$(110,75)\n\
         4 FOR R%=1 TO {ROUNDS}\n"
    );
    let mut screen = "";
    for (line, row) in (10..).step_by(10).zip([vec!["", "0"]].iter().chain(rows)) {
        if std::mem::replace(&mut screen, row[1]) != screen {
            _ = writeln!(text, "{line} SCREEN {screen}");
        }
        let statement = row[0].replace('@', &(line + 3).to_string());
        _ = writeln!(text, "{} GOSUB 9000:OUT 47,1\n{} {statement}", line + 1, line + 2);
        _ = writeln!(text, "{} OUT 47,2:GOSUB 9080", line + 3);
    }
    text + &format!(
        "8000 NEXT:OUT 47,0:END\n9000 IF PLAY(0) THEN 9000\n\
         9010 N=INP(45):{operands}:V8=A:D(7)=B:E(7,7)=B:C$=A$:N=TIME\n9020 IF TIME=N THEN 9020\n\
         9060 RETURN\n9070 DATA 123\n\
         9080 OUT 46,LEN(STR$(C)+STR$(A)+STR$(X)+STR$(D(7)))+(C$>A$):RETURN\n"
    )
}

/// The cycles of each row, given the times of the writes of 1 and 2.
pub fn cycles(marks: &[u64]) -> Vec<u64> {
    let spans: Vec<_> = marks.chunks_exact(2).map(|pair| pair[1] - pair[0]).collect();
    let count = spans.len() / ROUNDS;
    let quickest = |row| spans.iter().skip(row).step_by(count).min().copied().unwrap_or(0);
    (1..count).map(|row| quickest(row).saturating_sub(quickest(0))).collect()
}
