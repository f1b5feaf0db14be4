//! Each statement against the interpreter's time for it. `--nocapture` shows the table.

use msxc_emu::Config;

use crate::player::Player;
use crate::statements::{OPERANDS, cycles, listing, rows};
use crate::{at_full_speed, compile};

const LEAST_RATIO: f64 = 3.0;
/// With the screen on, the VDP takes a byte every 29 cycles, and this writes 12 KB.
const LIMITED_BY_THE_VDP: (&str, &str, u64) = ("CLS", "2", 12 * 1024 * 29);
/// How much longer than the VDP needs that may take, interrupts included.
const VDP_MARGIN: f64 = 1.08;
/// The statements that need no code.
const IDLE: [&str; 4] = ["REM", "GOTO", "GOSUB", "ON 2 GOSUB"];

#[test]
fn every_statement_beats_the_interpreter() {
    let rows: Vec<_> = rows().collect();
    let ours = OPERANDS.map(|operands| {
        let build = compile(listing(&rows, operands).as_bytes(), &[], &at_full_speed()).unwrap();
        let mut player = Player::new(&Config::default(), &build.cartridge);
        player.finish(None).unwrap();
        cycles(&player.marks)
    });
    let (mut slow, mut unmeasured) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let ratio =
            |kind: usize| row[2 + kind].parse::<f64>().unwrap() / ours[kind][index].max(1) as f64;
        let figures = [0, 1, 2].map(|kind| format!("{:8} {:7.1}x", ours[kind][index], ratio(kind)));
        println!("{}  {}", figures.concat(), row[0]);
        let (statement, screen, least) = LIMITED_BY_THE_VDP;
        let is_quick = |kind: usize| match row[..2] == [statement, screen] {
            true => ours[kind][index] as f64 <= least as f64 * VDP_MARGIN,
            false => ratio(kind) >= LEAST_RATIO,
        };
        slow.extend((!(0..3).all(is_quick)).then_some(row[0]));
        let is_idle = IDLE.iter().any(|start| row[0].starts_with(start));
        unmeasured.extend((!is_idle && ours.iter().any(|all| all[index] == 0)).then_some(row[0]));
    }
    assert_eq!(unmeasured, [""; 0]);
    assert_eq!(slow, [""; 0]);
}
