//! Two boxes of any size and speed, from all sides, that pass through or bounce off each other.

use std::fmt::Write;

use crate::{for_each_seed, passes, pixels, speed, written};

const MIDDLE: i32 = 96;
const TICKS: i32 = 4;
const TRIALS: usize = 16;

#[derive(Clone, Copy)]
struct Mover {
    corner: [i32; 2],
    size: [i32; 2],
    speed: [i32; 2],
}

impl Mover {
    /// It gets near the middle half way through the trial.
    fn random(random: &mut fastrand::Rng, size: [i32; 2], fractional: bool) -> Self {
        let speed = [(); 2].map(|()| speed(random, 16, fractional));
        let corner = [0, 1]
            .map(|axis| MIDDLE - size[axis] / 2 + random.i32(-8..=8) - speed[axis] * TICKS / 512);
        Self { corner, size, speed }
    }

    fn mirrored(self, axis: usize) -> Self {
        let mut mirrored = self;
        mirrored.corner[axis] = 2 * MIDDLE - self.corner[axis] - self.size[axis];
        mirrored.speed[axis] = -self.speed[axis];
        mirrored
    }

    /// Its corner in 64ths of a pixel, 64 times a tick.
    fn path(self) -> Vec<[i32; 2]> {
        let (mut path, mut earned) = (vec![self.corner.map(|place| place * 64)], [0; 2]);
        for _ in 0..TICKS {
            let (from, by) = (
                path[path.len() - 1],
                [0, 1].map(|axis| pixels(self.speed[axis], &mut earned[axis])),
            );
            path.extend((1..=64).map(|part| [0, 1].map(|axis| from[axis] + by[axis] * part)));
        }
        path
    }

    /// How far into each other the two get at each moment, in 64ths of a pixel.
    fn depths(self, other: Self) -> Vec<i32> {
        let depth = |(a, b): ([i32; 2], [i32; 2])| {
            let on = |axis: usize| {
                (a[axis] + self.size[axis] * 64 - b[axis])
                    .min(b[axis] + other.size[axis] * 64 - a[axis])
            };
            on(0).min(on(1))
        };
        self.path().into_iter().zip(other.path()).map(depth).collect()
    }

    fn written(self) -> String {
        format!(
            "{}, {}, {}, {}",
            self.corner[0],
            self.corner[1],
            written(self.speed[0]),
            written(self.speed[1])
        )
    }
}

fn game(verb: &str, [a, b]: [[i32; 2]; 2], trials: &str) -> String {
    format!(
        "record Trial {{ ax, ay, au, av, bx, by, bu, bv }}
        actor a {{ box 0, 0, {}, {}; bouncy; inside -200, -200, 600, 600 }}
        actor b[2] {{ box 0, 0, {}, {}; bouncy; inside -200, -200, 600, 600 }}
        var meetings = 0
        var overlapped = false
        when a {verb} b {{ meetings += 1 }}
        scene start {{
            for trial in [{trials}] {{
                meetings = 0; overlapped = false
                remove b
                spawn a at trial.ax, trial.ay with vx: trial.au, vy: trial.av
                spawn b at trial.bx, trial.by with vx: trial.bu, vy: trial.bv
                repeat {TICKS} {{ wait; if a.overlaps(b) {{ overlapped = true }} }}
                freeze
            }}
        }}",
        a[0], a[1], b[0], b[1]
    )
}

fn check(verb: &str, random: &mut fastrand::Rng) {
    let sizes = [(); 2].map(|()| [random.i32(1..=16), random.i32(1..=16)]);
    let fractional = random.bool();
    let (mut trials, mut test) = (String::new(), String::new());
    for _ in 0..TRIALS {
        let pair = || sizes.map(|size| Mover::random(random, size, fractional));
        let [a, b] = std::iter::repeat_with(pair).find(|[a, b]| a.depths(*b)[0] <= 0).unwrap();
        let deepest = a.depths(b).into_iter().max().unwrap();
        for mirror in [None, Some(0), Some(1)] {
            let [seen_a, seen_b] =
                [a, b].map(|mover| mirror.map_or(mover, |axis| mover.mirrored(axis)));
            writeln!(trials, "Trial({}, {}),", seen_a.written(), seen_b.written()).unwrap();
            writeln!(test, "wait {TICKS}").unwrap();
            match deepest {
                1.. => test += "expect meetings >= 1\n",
                ..-32 => test += "expect meetings == 0\n",
                _ => {}
            }
            if verb == "bumps" {
                test += "expect not overlapped\n";
            }
            for (name, mover) in [("a", a), ("b[0]", b)] {
                for (axis, field) in ["x", "y"].into_iter().enumerate() {
                    let kept = format!("{}_{field}", &name[..1]);
                    match mirror {
                        None => writeln!(test, "let {kept} = {name}.{field}; let met = meetings"),
                        Some(flipped) if flipped == axis => writeln!(
                            test,
                            "expect {name}.{field} == {} - {kept}",
                            2 * MIDDLE - mover.size[axis]
                        ),
                        Some(_) => {
                            writeln!(test, "expect {name}.{field} == {kept} and meetings == met")
                        }
                    }
                    .unwrap();
                }
            }
            test += "wait 1\n";
        }
    }
    passes(&game(verb, sizes, &trials), &test);
}

#[test]
fn two_actors_that_cross_have_touched() {
    for_each_seed(3, |random| check("touches", random));
}

#[test]
fn two_actors_that_bump_are_set_apart_alike_in_a_mirror() {
    for_each_seed(3, |random| check("bumps", random));
}
