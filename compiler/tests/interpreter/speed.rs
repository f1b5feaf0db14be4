//! Each statement against the interpreter's time for it. `--nocapture` shows the table.

use msxc_emu::Config;

use crate::player::Player;
use crate::statements::{OPERANDS, cycles, listing, rows};
use crate::{at_full_speed, compile};

const LEAST_RATIO: f64 = 1.5;

#[test]
fn no_statement_is_under_three_times_the_interpreter() {
    let rows: Vec<_> = rows().collect();
    let ours = OPERANDS.map(|operands| {
        let build = compile(listing(&rows, operands).as_bytes(), &[], &at_full_speed()).unwrap();
        let mut player = Player::new(&Config::default(), &build.cartridge);
        player.finish(None).unwrap();
        cycles(&player.marks)
    });
    let mut slow = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let ratio =
            |kind: usize| row[2 + kind].parse::<f64>().unwrap() / ours[kind][index].max(1) as f64;
        let figures = [0, 1, 2].map(|kind| format!("{:8} {:7.1}x", ours[kind][index], ratio(kind)));
        println!("{}  {}", figures.concat(), row[0]);
        if (0..3).any(|kind| ratio(kind) < LEAST_RATIO) {
            slow.push(row[0]);
        }
    }
    assert_eq!(slow, [""; 0]);
}
