//! Every form in which a listing is saved or pasted gives the same cartridge.

use msxc::Options;

use crate::compile;

const CLEAN: &str = r#"10 DEFINT I:READ N,W$
20 FOR I=1 TO N STEP 2:S=S+I*1.5+&H10+300
30 IF I>2 THEN PRINT W$;I ELSE GOSUB 60
40 NEXT:PRINT "Olá, ação! ñ";S;1.2345678901 ' a remark
50 OUT 47,0:END
60 PRINT LEFT$("first",3):RETURN
70 DATA 5,Word
"#;

/// Changes the code, and leaves strings, remarks and `DATA` as they are.
fn recoded(change: fn(&str) -> String) -> String {
    let line = |line: &str| {
        let (code, text) =
            line.split_at(line.find('\'').or(line.find(" 5,")).unwrap_or(line.len()));
        let pieces = code.split('"').zip([true, false].into_iter().cycle());
        let pieces =
            pieces.map(|(piece, is_code)| if is_code { change(piece) } else { piece.into() });
        format!("{}{text}\n", pieces.collect::<Vec<String>>().join("\""))
    };
    CLEAN.lines().map(line).collect()
}

fn in_msx_characters() -> Vec<u8> {
    let byte = |letter| match letter {
        'á' => 0xA0,
        'ç' => 0x87,
        'ã' => 0xB1,
        'ñ' => 0xA4,
        _ => letter as u8,
    };
    CLEAN.chars().map(byte).collect()
}

#[test]
fn all_forms_of_a_listing_give_the_same_rom() {
    let forms: &[(&str, Vec<u8>)] = &[
        ("tokenised", include_bytes!("tokenised.bas").into()),
        ("MSX characters", in_msx_characters()),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("Ctrl-Z and padding", [CLEAN.as_bytes(), b"\x1a\0\xe5\xe5"].concat()),
        ("BOM", format!("\u{feff}{CLEAN}").into()),
        ("no final newline", CLEAN.trim_end().into()),
        ("blank lines and indents", CLEAN.replace('\n', "\n\n \t").into()),
        ("trailing spaces", CLEAN.replace('\n', "  \n").into()),
        ("lower case", recoded(str::to_lowercase).into()),
        ("crunched", recoded(|code| code.replace(' ', "")).into()),
        ("tabs", recoded(|code| code.replace(' ', "\t")).into()),
        ("question marks", CLEAN.replace("PRINT", "?").into()),
        ("out of order", CLEAN.lines().rev().collect::<Vec<_>>().join("\n").into()),
        ("patched", format!("20 STOP\n25 BEEP\n{CLEAN}25\n").into()),
        ("non-breaking spaces", CLEAN.replace(' ', "\u{a0}").into()),
        ("curly quotes", CLEAN.replace("\"first\"", "“first”").replace('\'', "’").into()),
        ("combining accents", CLEAN.replace('á', "a\u{301}").into()),
    ];
    let rom =
        |file: &[u8]| compile(file, &[], &Options::default()).map(|build| build.cartridge.rom);
    let clean = rom(CLEAN.as_bytes()).unwrap();
    for (name, file) in forms {
        assert!(rom(file).unwrap() == clean, "{name}");
    }
    assert!(rom(CLEAN.replace("Word", "word").as_bytes()).unwrap() != clean);
}
