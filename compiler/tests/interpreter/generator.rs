//! Seeded random listings that always end, and print all their variables when they do.
//!
//! Tame variables stay within a few hundred, so that they can be subscripts and operands of `AND`.
//! Wild ones overflow a word and turn fractional, which is what inference must notice.

use fastrand::Rng;

const TAME: &[&str] = &["A", "B", "C", "D%", "E%", "F!"];
const WILD: &[&str] = &["U", "V", "W", "X!", "Y#"];
const TEXTS: &[&str] = &["A$", "B$", "C$"];
const RELATIONS: &[&str] = &["=", "<>", "<", ">", "<=", ">="];
const EDGES: &[&str] = &[
    "127",
    "128",
    "255",
    "256",
    "1000",
    "16384",
    "32767",
    "32768",
    "65535",
    "65536",
    "100000",
    ".5",
    ".1",
    "1.5",
    ".25",
    "2.75",
    "1E-3",
    "3.14159",
    "1.23456789",
];
const SUBROUTINES: usize = 3;
const LINES_IN_A_SUBROUTINE: usize = 1000;

struct Generator {
    random: Rng,
    lines: Vec<String>,
    next_line: usize,
    /// The subroutine being written, 0 being the program. It may call only later ones.
    level: usize,
    /// Of the loops that are open.
    counters: Vec<String>,
}

/// With `handlers`, some listings have `ON ERROR`.
pub fn listing(seed: u64, handlers: bool) -> String {
    let random = Rng::with_seed(seed);
    let mut g = Generator { random, lines: vec![], next_line: 1, level: 0, counters: vec![] };
    let types = g.pick(&["", "", "", "DEFINT A-T:", "DEFINT I-T:", "DEFSNG A-Z:"]);
    let size = g.pick(&["15", "15", "INP(45)-240"]);
    g.line(format!("CLEAR 2000:{types}DIM P({size}),Q%(3,3),Z(15),S$(3)"));
    g.line("DEF FNA(A)=A*3-B:DEF FNU(U,V)=U/2+V:A=INP(45)-200:B=7:U=INP(45):A$=\"MSX\"".into());
    if handlers && g.random.u8(..4) == 0 {
        g.line("ON ERROR GOTO 9000".into());
    }
    // The interpreter cannot SWAP with a variable that was never set.
    g.line("V=0:C=0:W=0:B$=\"\":FOR I=0 TO 15:VPOKE 9000+I,I:NEXT".into());
    g.block(10);
    g.line(format!("PRINT {};{}", TAME.join(";"), WILD.join(";")));
    g.line("PRINT A$;\"/\";B$;\"/\";C$;\"/\";S$(0);S$(1);S$(2);S$(3);ER".into());
    g.line("FOR I=0 TO 15:PRINT P(I);Q%(I\\4,I MOD 4);Z(I);:NEXT".into());
    g.line("OUT 47,0:END".into());
    for level in 1..=SUBROUTINES {
        (g.level, g.next_line) = (level, level * LINES_IN_A_SUBROUTINE);
        g.block(3);
        g.line("RETURN".into());
    }
    g.lines.push("8000 DATA 3,-7,2.5,200,0,40000".into());
    g.lines.push("9000 ER=(ER*3+ERR+ERL) MOD 999:RESUME NEXT\n".into());
    g.lines.join("\n")
}

/// Statements that take the address of each variable and array, and of the program's counters.
pub fn addresses_taken() -> String {
    let others = ["I0", "J0", "I0%", "J0%", "P(0)", "Q%(0,0)", "Z(0)"];
    let all = TAME.iter().chain(WILD).chain(&others);
    all.map(|name| format!("AD=VARPTR({name})")).collect::<Vec<_>>().join(":")
}

impl Generator {
    fn pick(&mut self, among: &[&'static str]) -> &'static str {
        among[self.random.usize(..among.len())]
    }

    /// One of `patterns`, with each `{KIND}` in it replaced by an expression of that kind.
    fn fill(&mut self, patterns: &[&'static str], depth: u8) -> String {
        let mut pieces = self.pick(patterns).split(['{', '}']);
        let mut text = pieces.next().unwrap_or_default().to_owned();
        while let (Some(kind), Some(after)) = (pieces.next(), pieces.next()) {
            text = text + &self.expression(kind, depth) + after;
        }
        text
    }

    fn expression(&mut self, kind: &str, depth: u8) -> String {
        let is_leaf = depth == 0 || self.random.u8(..3) == 0;
        let patterns: &[_] = match (kind, is_leaf) {
            ("digit", _) => return self.random.u8(1..10).to_string(),
            ("byte", _) => return self.random.u8(..).to_string(),
            ("counter", _) => return self.random.choice(&self.counters).map_or("B", |c| c).into(),
            ("edge", _) => EDGES,
            ("relation", _) => RELATIONS,
            ("TAME", _) => TAME,
            ("WILD", _) => WILD,
            ("TEXT", _) => TEXTS,
            ("index", _) => &["{digit}", "{tame} AND 15", "ABS({tame}) MOD 16"],
            ("cell", _) => &["P({index})", "Q%({tame} AND 3,{counter} AND 3)"],
            ("tame", true) => &["{TAME}", "{TAME}", "{counter}", "{digit}", "{byte}", "-{digit}"],
            ("tame", false) => TAME_FORMS,
            ("wild", true) => &["{WILD}", "{WILD}", "{tame}", "{edge}"],
            ("wild", false) => WILD_FORMS,
            ("fraction", true) => &["{tame}", "{tame}/7", "{WILD}", "{edge}", "RND(1)"],
            ("fraction", false) => FRACTION_FORMS,
            ("text", true) => &["{TEXT}", "{TEXT}", "\"HELLO\"", "\"\"", "\"12.5\"", "\"L\""],
            ("text", false) => TEXT_FORMS,
            (_, true) => &["{tame}{relation}{tame}", "{wild}{relation}{wild}", "{tame}"],
            (_, false) => TEST_FORMS,
        };
        self.fill(patterns, depth.saturating_sub(1))
    }

    fn line(&mut self, text: String) -> usize {
        self.lines.push(format!("{} {text}", self.next_line));
        self.next_line += 1;
        self.next_line - 1
    }

    /// Short enough for three to share a line of the interpreter's.
    fn short(&mut self, patterns: &[&'static str]) -> String {
        let mut attempts = std::iter::repeat_with(|| self.fill(patterns, 3));
        attempts.find(|text| text.len() < 76).unwrap_or_default()
    }

    fn block(&mut self, most: usize) {
        for _ in 0..self.random.usize(most.div_ceil(2)..=most) {
            let [first, second] = [(); 2].map(|()| self.short(STATEMENTS));
            let test = self.short(&["{test}"]);
            let can_nest = self.counters.len() < 2 - self.level.min(1);
            match self.random.u8(..12) {
                0..4 if can_nest => self.repetition(),
                4 if self.level < SUBROUTINES => {
                    let line =
                        self.random.usize(self.level + 1..=SUBROUTINES) * LINES_IN_A_SUBROUTINE;
                    self.line(format!("{first}:GOSUB {line}"));
                }
                5 => _ = self.line(format!("IF {test} THEN {first} ELSE {second}")),
                6 => _ = self.line(format!("IF {test} THEN {first}:{second}")),
                7 => {
                    let (selector, at) = (self.short(&["{tame} AND 3"]), self.next_line);
                    self.line(format!("ON {selector} GOTO {},{}:{first}", at + 2, at + 1));
                    self.line(second);
                    self.line("REM".into());
                }
                8 if self.level > 0 => _ = self.line(format!("IF {test} THEN RETURN")),
                9 if !self.counters.is_empty() => self.estimates(&first),
                _ => _ = self.line(format!("{first}:{second}")),
            }
        }
    }

    /// Fractions in `G` and `H!`, of which mostly only whole parts and signs are used.
    fn estimates(&mut self, between: &str) {
        let [first, second, used, used_again] =
            [&["G={fraction}*SIN({fraction})"], DERIVED, VERDICTS, VERDICTS].map(|a| self.short(a));
        self.line(format!("{first}:{second}:{between}"));
        self.line(used);
        if self.random.bool() {
            self.line(used_again);
        } else {
            let at = self.next_line;
            self.line(format!("GOSUB {}:GOTO {}", at + 1, at + 3));
            self.line(used_again);
            self.line("RETURN".into());
            self.line("REM".into());
        }
    }

    fn repetition(&mut self) {
        let suffix = self.pick(&["", "", "%"]);
        let counter = format!("{}{}{suffix}", ["I", "J"][self.counters.len()], self.level);
        let is_goto = self.random.u8(..4) == 0;
        let range = if is_goto { "0".into() } else { self.short(RANGES) };
        let top = self.line(format!("{}{counter}={range}", if is_goto { "" } else { "FOR " })) + 1;
        self.counters.push(counter.clone());
        self.block(3);
        let test = self.short(&["{test}"]);
        self.counters.pop();
        if self.random.u8(..5) == 0 {
            self.line(format!("IF {test} THEN {}", self.next_line + 2));
        }
        let rounds = self.random.u8(2..9);
        self.line(match is_goto {
            true => format!("{counter}={counter}+1:IF {counter}<{rounds} THEN {top}"),
            false => format!("NEXT {counter}"),
        });
        self.line("REM".into());
    }
}

const RANGES: &[&str] = &[
    "0 TO {digit}",
    "1 TO {digit}",
    "{digit} TO 0 STEP -1",
    "1 TO ({tame} AND 7)",
    "250 TO 260 STEP 2",
    "-3 TO 4",
    "0 TO 255 STEP 51",
    "({tame} AND 7) TO 9 STEP ({tame} AND 3)+1",
    "0 TO 6 STEP 1.5",
    "1 TO ({tame} AND 15)/{digit}",
    "-4 TO SQR({tame} AND 15)-5",
    "130 TO -130 STEP -65",
];

const TAME_FORMS: &[&str] = &[
    "({tame}+{tame})\\2",
    "({tame}-{tame})\\2",
    "({tame} AND {byte})",
    "({tame} OR {digit})",
    "({tame} XOR {tame})",
    "(NOT {tame})",
    "({tame}*{digit} MOD 251)",
    "({tame}\\{digit})",
    "({tame} MOD {digit})",
    "ABS({tame})",
    "ASC(MID$({text}+\"123456789\",{digit},1))",
    "(ABS({tame})*77 MOD {digit})",
    "SGN({wild})",
    "({test})",
    "INT({tame}/{digit})",
    "FIX({tame}/4)",
    "CINT({tame}*.7)",
    "INT(RND(1)*{byte})",
    "INT(RND(1)*{digit}+{tame})",
    "{cell}",
    "LEN({text})",
    "INSTR({text},{text})",
    "ASC({text}+\"!\")",
    "(FNA({tame})\\4)",
    "INT({tame}/8)",
    "({tame}/2)",
    "((({tame} AND 7)+1) MOD 7)",
    "INT({tame}/(({tame}) OR 1))",
    "({tame}\\(({tame}) OR 1))",
];

const WILD_FORMS: &[&str] = &[
    "({wild}+{wild})",
    "({wild}-{wild})",
    "{wild}+{tame}",
    "{wild}*{tame}",
    "{tame}*{tame}*{tame}",
    "{wild}/{digit}",
    "({wild}+{tame})/2",
    "{wild}/(ABS({wild})+1)",
    "-({wild})",
    "ABS({wild})",
    "INT({wild})",
    "FIX({wild})",
    "CSNG({wild})",
    "INT({wild}/{digit})",
    "({tame})^2",
    "2^({index})",
    "Z({index})",
    "RND(1)*{tame}",
    "VAL({text})",
    "FNU({wild},{tame})",
    "{tame}*{edge}",
];

const FRACTION_FORMS: &[&str] = &[
    "SIN({fraction})",
    "COS({fraction})",
    "ATN({fraction})",
    "ATN({fraction}/1.7)",
    "TAN({fraction})",
    "EXP(COS({fraction})*3)",
    "LOG(ABS({fraction})+.3)",
    "SQR(ABS({fraction}))",
    "({fraction}-{fraction})",
    "-{fraction}*{fraction}",
    "({fraction})^2",
    "{fraction}/(ABS({fraction})+.1)",
];

const DERIVED: &[&str] = &[
    "H!=G*{fraction}",
    "G=G+{fraction}:H!=G/3",
    "H!=SQR(G*G+{edge})",
    "H!=INT(G)/7+G",
    "H!=ATN({fraction}/G)",
    "H!=SQR(G+{byte})",
    "H!=G*{cell}",
];

const VERDICTS: &[&str] = &[
    "{WILD}=INT(G)+FIX(H!*9)",
    "{TAME}=SGN(G-{fraction})",
    "IF G{relation}H! THEN {TAME}={tame}",
    "IF H!>{edge} THEN W=INT(G) ELSE G=1",
    "E%=99*COS(G+H!)",
    "P(7+7*SIN(H!))={tame}",
    "V=V+INT({fraction}*COS({fraction}))",
    "{WILD}=G",
];

const TEXT_FORMS: &[&str] = &[
    "RIGHT$({text}+{text},{index})",
    "LEFT$({text},{index})",
    "MID$({text},{digit},{index})",
    "MID$({text},{digit})",
    "CHR$(65+({index}))",
    "STR$({tame})",
    "HEX$({tame})",
    "S$({tame} AND 3)",
    "STRING$({index},\"*\")",
    "{TEXT}+\".\"",
];

const TEST_FORMS: &[&str] = &[
    "({test}) AND ({test})",
    "({test}) OR ({test})",
    "NOT ({test})",
    "{text}{relation}{text}",
    "{WILD}{relation}{edge}",
    "LEFT$({text},{index}){relation}\"M\"",
    "{TAME}{relation}{byte}",
    "RND(1)<.5",
    "U/2=INT(U/2)",
    "INT(A/3)<>A/3",
    "MID$({text},{digit},1){relation}\"L\"",
    "ABS({tame}-{tame})<{byte}",
    "ABS({WILD}-{tame})>{digit}",
];

const STATEMENTS: &[&str] = &[
    "{TAME}={tame}",
    "{TAME}={tame}",
    "{TAME}={tame}",
    "{cell}={tame}",
    "{cell}={tame}",
    "{WILD}={wild}",
    "{WILD}={wild}",
    "Z({index})={wild}",
    "U=U+{tame}",
    "V=V+{edge}",
    "W=W*2+1",
    "A=A+1",
    "B=B-1",
    "C=(C+{digit}) MOD 100",
    "{TEXT}=LEFT$({text},20)",
    "S$({tame} AND 3)=RIGHT$({text},9)",
    "{TEXT}=MID$(A$+B$,2,12)",
    "SWAP A,C",
    "B$=B$+{text}:B$=B$+B$:B$=RIGHT$(B$,9)",
    "S$(1)=S$(1)+CHR$(65+({index})):IF LEN(S$(1))>20 THEN S$(1)=\"\"",
    "SWAP U,V",
    "SWAP A$,B$",
    "SWAP P({index}),P({index})",
    "SWAP Z({index}),W",
    "C$=LEFT$(C$,9)+\"ab\":MID$(C$,2)={text}",
    "RESTORE:READ C,B,V",
    "P({index})=P({index})+{digit}",
    "Z({index})=Z({index})*{digit}+{counter}",
    "U=INT(U/{digit})*{tame}",
    "VPOKE 12000+B*32+A,{byte}:E%=VPEEK(12000+(B+1)*32+A-32)",
    "VPOKE 9000+({index}),{tame} AND 255:E%=VPEEK(9000+({index}))",
];
