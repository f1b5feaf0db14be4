//! The reserved words, and their codes in a tokenised file.

macro_rules! keywords {
    ($($name:ident $text:literal $code:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($name),* }

        const KEYWORDS: &[(Keyword, &str, u8)] = &[$((Keyword::$name, $text, $code)),*];
    };
}

// Codes under 80h are functions, which a file stores as FFh and then the code plus 80h.
keywords! {
    Left "LEFT$" 0x01  Right "RIGHT$" 0x02  Mid "MID$" 0x03  Sgn "SGN" 0x04  Int "INT" 0x05
    Abs "ABS" 0x06  Sqr "SQR" 0x07  Rnd "RND" 0x08  Sin "SIN" 0x09  Log "LOG" 0x0A
    Exp "EXP" 0x0B  Cos "COS" 0x0C  Tan "TAN" 0x0D  Atn "ATN" 0x0E  Fre "FRE" 0x0F
    Inp "INP" 0x10  Pos "POS" 0x11  Len "LEN" 0x12  Str "STR$" 0x13  Val "VAL" 0x14
    Asc "ASC" 0x15  Chr "CHR$" 0x16  Peek "PEEK" 0x17  Vpeek "VPEEK" 0x18  Space "SPACE$" 0x19
    Oct "OCT$" 0x1A  Hex "HEX$" 0x1B  Lpos "LPOS" 0x1C  Bin "BIN$" 0x1D  Cint "CINT" 0x1E
    Csng "CSNG" 0x1F  Cdbl "CDBL" 0x20  Fix "FIX" 0x21  Stick "STICK" 0x22  Strig "STRIG" 0x23
    Pdl "PDL" 0x24  Pad "PAD" 0x25  Dskf "DSKF" 0x26  Fpos "FPOS" 0x27  Cvi "CVI" 0x28
    Cvs "CVS" 0x29  Cvd "CVD" 0x2A  Eof "EOF" 0x2B  Loc "LOC" 0x2C  Lof "LOF" 0x2D
    Mki "MKI$" 0x2E  Mks "MKS$" 0x2F  Mkd "MKD$" 0x30
    End "END" 0x81  For "FOR" 0x82  Next "NEXT" 0x83  Data "DATA" 0x84  Input "INPUT" 0x85
    Dim "DIM" 0x86  Read "READ" 0x87  Let "LET" 0x88  Goto "GOTO" 0x89  Run "RUN" 0x8A
    If "IF" 0x8B  Restore "RESTORE" 0x8C  Gosub "GOSUB" 0x8D  Return "RETURN" 0x8E
    Rem "REM" 0x8F  Stop "STOP" 0x90  Print "PRINT" 0x91  Clear "CLEAR" 0x92  List "LIST" 0x93
    New "NEW" 0x94  On "ON" 0x95  Wait "WAIT" 0x96  Def "DEF" 0x97  Poke "POKE" 0x98
    Cont "CONT" 0x99  Csave "CSAVE" 0x9A  Cload "CLOAD" 0x9B  Out "OUT" 0x9C
    Lprint "LPRINT" 0x9D  Llist "LLIST" 0x9E  Cls "CLS" 0x9F  Width "WIDTH" 0xA0
    Else "ELSE" 0xA1  Tron "TRON" 0xA2  Troff "TROFF" 0xA3  Swap "SWAP" 0xA4  Erase "ERASE" 0xA5
    Error "ERROR" 0xA6  Resume "RESUME" 0xA7  Delete "DELETE" 0xA8  Auto "AUTO" 0xA9
    Renum "RENUM" 0xAA  Defstr "DEFSTR" 0xAB  Defint "DEFINT" 0xAC  Defsng "DEFSNG" 0xAD
    Defdbl "DEFDBL" 0xAE  Line "LINE" 0xAF  Open "OPEN" 0xB0  Field "FIELD" 0xB1  Get "GET" 0xB2
    Put "PUT" 0xB3  Close "CLOSE" 0xB4  Load "LOAD" 0xB5  Merge "MERGE" 0xB6  Files "FILES" 0xB7
    Lset "LSET" 0xB8  Rset "RSET" 0xB9  Save "SAVE" 0xBA  Lfiles "LFILES" 0xBB
    Circle "CIRCLE" 0xBC  Color "COLOR" 0xBD  Draw "DRAW" 0xBE  Paint "PAINT" 0xBF
    Beep "BEEP" 0xC0  Play "PLAY" 0xC1  Pset "PSET" 0xC2  Preset "PRESET" 0xC3
    Sound "SOUND" 0xC4  Screen "SCREEN" 0xC5  Vpoke "VPOKE" 0xC6  Sprite "SPRITE" 0xC7
    Vdp "VDP" 0xC8  Base "BASE" 0xC9  Call "CALL" 0xCA  Time "TIME" 0xCB  Key "KEY" 0xCC
    Max "MAX" 0xCD  Motor "MOTOR" 0xCE  Bload "BLOAD" 0xCF  Bsave "BSAVE" 0xD0
    Dsko "DSKO$" 0xD1  Set "SET" 0xD2  Name "NAME" 0xD3  Kill "KILL" 0xD4  Ipl "IPL" 0xD5
    Copy "COPY" 0xD6  Cmd "CMD" 0xD7  Locate "LOCATE" 0xD8  To "TO" 0xD9  Then "THEN" 0xDA
    Tab "TAB(" 0xDB  Step "STEP" 0xDC  Usr "USR" 0xDD  Fn "FN" 0xDE  Spc "SPC(" 0xDF
    Not "NOT" 0xE0  Erl "ERL" 0xE1  Err "ERR" 0xE2  String "STRING$" 0xE3  Using "USING" 0xE4
    Instr "INSTR" 0xE5  Varptr "VARPTR" 0xE7  Csrlin "CSRLIN" 0xE8  Attr "ATTR$" 0xE9
    Dski "DSKI$" 0xEA  Off "OFF" 0xEB  Inkey "INKEY$" 0xEC  Point "POINT" 0xED  And "AND" 0xF6
    Or "OR" 0xF7  Xor "XOR" 0xF8  Eqv "EQV" 0xF9  Imp "IMP" 0xFA  Mod "MOD" 0xFB
}

impl Keyword {
    pub fn text(self) -> &'static str {
        KEYWORDS[self as usize].1
    }

    pub fn all() -> impl Iterator<Item = Self> {
        KEYWORDS.iter().map(|entry| entry.0)
    }

    pub fn from_code(code: u8) -> Option<Self> {
        KEYWORDS.iter().find(|entry| entry.2 == code).map(|entry| entry.0)
    }

    /// The longest keyword that `text` starts with, and its length there.
    pub fn starting(text: &[u8]) -> Option<(Self, usize)> {
        let first = text.first().filter(|byte| byte.is_ascii_alphabetic())?.to_ascii_uppercase();
        let spellings = KEYWORDS.iter().map(|entry| (entry.0, entry.1.as_bytes()));
        spellings
            .chain([(Self::Goto, &b"GO TO"[..])])
            .filter(|(_, word)| word[0] == first)
            .filter(|(_, word)| {
                text.get(..word.len()).is_some_and(|t| t.eq_ignore_ascii_case(word))
            })
            .map(|(keyword, word)| (keyword, word.len()))
            .max_by_key(|&(_, length)| length)
    }
}
