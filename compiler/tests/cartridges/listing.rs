//! A generated listing whose code and `DATA` each need several banks. A tune and a trap run throughout.

use std::fmt::Write;
use std::sync::LazyLock;

use crate::Trial;

const START: &str = r#"0 'msxc: speed max
1 DEFINT A-Z:ON INTERVAL=2 GOSUB 9:INTERVAL ON:PLAY "T255L32CDEFGAB":S=INP(45):GOTO 10
9 T=T+1:RETURN
"#;

static TRIAL: LazyLock<Trial> = LazyLock::new(|| {
    let (mut code, mut data) = (String::from(START), String::new());
    let (mut random, mut sum) = (fastrand::Rng::with_seed(2), 255);
    for line in 10..610 {
        let [mask, number, length] = [random.u16(..4096), random.u16(..4096), random.u16(..120)];
        let idling = if line % 50 == 0 { ":FOR W=1 TO 9:S=S+RND(1):NEXT" } else { "" };
        _ = writeln!(code, "{line} READ A,A$:S=((S XOR {mask})*3+A+LEN(A$)) AND 4095{idling}");
        _ = writeln!(data, "{} DATA {number},{}", line + 1000, "x".repeat(length.into()));
        sum = ((sum ^ mask) * 3 + number + length) & 4095;
    }
    let listing = format!("{code}900 PRINT \"SUM\";S;T>9:END\n{data}");
    let test = format!("wait until text \"SUM {sum} -1\"\nexpect heard \"C4 D4 E4 F4 G4 A4 B4\"");
    Trial::new("long.bas", &listing, test)
});

#[test]
fn runs_in_our_emulator() {
    assert!(TRIAL.builds.iter().all(|(_, build)| build.cartridge.budget.rom_used > 48 * 1024));
    TRIAL.passes_in_our_emulator();
}

#[test]
#[ignore = "needs openMSX"]
fn runs_in_openmsx() {
    TRIAL.passes_in_openmsx();
}

#[test]
#[ignore = "needs pasmo"]
fn reassembles_bank_by_bank() {
    TRIAL.reassembles();
}
