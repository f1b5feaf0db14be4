//! The engine takes shortcuts where it knows enough about a kind: lanes, quick steps, crowds.
//! A random game must play like its twin, in which code that never runs hides that knowledge.
//! `MSXC_TWINS=0..500` makes a long run of it.

use fastrand::Rng;

use crate::games::{PRELUDE, map, played, translated};
use crate::seeds::seeds;

const DICE: &str = "
var seed: word = 1
fn next { seed = word(seed * 77 + 13); seed >> 8 }
";

fn pick(dice: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[dice.usize(..choices.len())]
}

/// A kind's declaration, and a statement that spawns one.
fn kind(dice: &mut Rng, name: &str, is_twin: bool) -> (String, String) {
    let most = [4, 6, 7, 8, 11, 16, 34][dice.usize(..7)];
    // Room to spare changes nothing but whether it is a crowd.
    let size = if most < 8 && dice.bool() && !is_twin { 8 } else { most };
    let hit_box = pick(dice, &["", "", "box 2, 1, 3, 5", "box 0, 0, 16, 8", "box -4, 0, 8, 16"]);
    let bounds = pick(dice, &["inside world\nbouncy", "inside world", "ghost", "lifetime 40"]);
    let speed = pick(dice, &["next() % 5 - 2", "next() % 17 - 8", "(next() & 3) * 0.75", "-3"]);
    let speeds = match dice.u8(..5) {
        0 => String::new(),
        1 | 2 => format!("with {}: {speed}", pick(dice, &["vx", "vy"])),
        _ => format!("with vx: {speed}, vy: {speed}"),
    };
    let tick = pick(dice, &["", "", "", "if not try_move(0, slot % 5 - 2) { tell(slot) }"]);
    let disguise = if is_twin { "if port_in(45) == 0 { x = -50; y = -50 }" } else { "" };
    let far = pick(dice, &["", " + (next() & 1) * (world_width - 256)"]);
    (
        format!(
            "actor {name}[{size}] {{\nlook dot\n{hit_box}\n{bounds}\nevery tick {{\n{tick}\n{disguise}\n}}\n}}\n"
        ),
        format!(
            "if count({name}) < {most} {{ spawn {name} at 40 + next() / 2{far}, 16 + next() / 2 {speeds} }}"
        ),
    )
}

fn game(seed: u64, is_twin: bool) -> String {
    let dice = &mut Rng::with_seed(seed);
    let [(cat, new_cat), (dog, new_dog)] = ["cat", "dog"].map(|name| kind(dice, name, is_twin));
    let columns = if dice.bool() { 32 } else { 64 };
    let map = map(dice, columns, 40);
    let rule = pick(dice, &["when cat touches", "while cat touches", "while cat overlaps"]);
    let effect = match dice.u8(..8) {
        0 => format!("remove dog\n{new_dog}"),
        1 => "cat.y = 16 + next() / 2".into(),
        _ => pick(dice, &["", "remove cat", "remove dog", "remove cat; remove dog"]).into(),
    };
    format!(
        "{PRELUDE}{DICE}{cat}{dog}{map}
        {rule} dog {{ tell(ticks); tell(cat.slot); tell(dog.slot)\n{effect} }}
        scene start {{
            show room
            repeat 12 {{
                repeat 1 + (next() & 7) {{ {new_cat}\n{new_dog} }}
                wait 1 + (next() & 15)
                for each in cat {{ tell(each.x); tell(each.y); tell(each.bump_x) }}
                for each in dog {{ tell(each.x); tell(each.y); tell(each.bump_y) }}
            }}
            port_out(47, 0)
        }}"
    )
}

#[test]
fn games_play_like_their_twins() {
    for seed in seeds("MSXC_TWINS", 12) {
        let [own, twin] = [false, true].map(|is_twin| {
            let mut module = translated(&game(seed, is_twin));
            msxc_optimise::optimise(&mut module, &mut |_, _| {});
            played(module)
        });
        assert!(own == twin, "seed {seed}\n{}", game(seed, false));
    }
}
