//! Boxes of any size and speed against walls and triggers, beside a model that goes pixel by pixel.

use std::fmt::Write;

use fastrand::Rng;

use crate::{for_each_seed, passes, pixels, speed, written};

const WORLD: [i32; 2] = [256, 192];
const TICKS: usize = 7;
const TRIALS: usize = 12;

/// It is the same in a mirror, on both axes.
struct Room {
    quarter: [[char; 16]; 12],
    offset: [i32; 2],
    size: [i32; 2],
}

/// The corner of the box after each tick, and whether it has been over a trigger by then.
struct Path {
    corners: Vec<[i32; 2]>,
    ended_on_trigger: bool,
    passed_trigger: bool,
}

impl Room {
    fn random(random: &mut Rng) -> Self {
        let cell = |_| ['#', 'o'].get(random.usize(0..30)).copied().unwrap_or('.');
        let cells: [char; 192] = std::array::from_fn(cell);
        Self {
            quarter: std::array::from_fn(|row| {
                std::array::from_fn(|column| cells[row * 16 + column])
            }),
            offset: [random.i32(0..4), random.i32(0..4)],
            size: [random.i32(1..=20), random.i32(1..=20)],
        }
    }

    fn cell(&self, column: i32, row: i32) -> char {
        self.quarter[row.min(23 - row) as usize][column.min(31 - column) as usize]
    }

    fn covers(&self, [x, y]: [i32; 2], wanted: char) -> bool {
        (x..x + self.size[0])
            .any(|x| (y..y + self.size[1]).any(|y| self.cell(x / 8, y / 8) == wanted))
    }

    fn is_free(&self, corner: [i32; 2]) -> bool {
        (0..2).all(|axis| (0..=WORLD[axis] - self.size[axis]).contains(&corner[axis]))
            && !self.covers(corner, '#')
    }

    /// It turns round half way, so it must come off whatever has stopped it.
    fn path(&self, mut corner: [i32; 2], first_speed: [i32; 2]) -> Path {
        let mut path = Path {
            corners: Vec::new(),
            ended_on_trigger: false,
            passed_trigger: self.covers(corner, 'o'),
        };
        let mut earned = [0; 2];
        for mut speed in [first_speed, first_speed.map(|speed| -speed)] {
            for _ in 0..TICKS {
                let mut left = [0, 1].map(|axis| pixels(speed[axis], &mut earned[axis]));
                for (round, axis) in (0..3).flat_map(|round| [(round, 0), (round, 1)]) {
                    let leans = round == 0 && left[axis] == 0 && speed[axis] != 0;
                    for _ in 0..left[axis].abs().min(8).max(leans.into()) {
                        let mut next = corner;
                        next[axis] += speed[axis].signum();
                        if !self.is_free(next) {
                            (left[axis], speed[axis]) = (0, 0);
                        } else if !leans {
                            left[axis] -= speed[axis].signum();
                            corner = next;
                            path.passed_trigger |= self.covers(corner, 'o');
                        }
                    }
                }
                path.ended_on_trigger |= self.covers(corner, 'o');
                path.corners.push(corner);
            }
        }
        path
    }

    fn game(&self, trials: &str) -> String {
        let art = "########\n".repeat(8);
        let rows: String = (0..24)
            .flat_map(|row| (0..32).map(move |column| self.cell(column, row)).chain(['\n']))
            .collect();
        let ([left, top], [width, height]) = (self.offset, self.size);
        format!(
            "tile wall solid {{\n{art}}}\ntile trigger red like wall
            map room {{\nlegend '#' wall, 'o' trigger\n{rows}}}
            record Trial {{ x, y, vx, vy }}
            actor hero {{ box {left}, {top}, {width}, {height}; var touched = false }}
            when hero touches trigger {{ hero.touched = true }}
            scene start {{
                show room
                for trial in [{trials}] {{
                    spawn hero at trial.x, trial.y with vx: trial.vx, vy: trial.vy
                    wait {TICKS}
                    hero.vx = -trial.vx; hero.vy = -trial.vy
                    wait {TICKS}
                    freeze
                }}
            }}"
        )
    }
}

#[test]
fn nothing_tunnels_or_sticks_and_a_mirror_changes_nothing() {
    for_each_seed(6, |random| {
        let room = Room::random(random);
        let (most, fractional) = ([2, 8, 16][random.usize(0..3)], random.bool());
        let (mut trials, mut test) = (String::new(), String::new());
        for _ in 0..TRIALS {
            let corner = std::iter::repeat_with(|| WORLD.map(|size| random.i32(0..size)))
                .find(|&corner| room.is_free(corner))
                .unwrap();
            let speeds = [(); 2].map(|()| speed(random, most, fractional));
            let path = room.path(corner, speeds);
            for ways in [[1, 1], [-1, 1], [1, -1]] {
                let place = |corner: [i32; 2]| {
                    [0, 1].map(|axis| if ways[axis] > 0 { corner[axis] } else { WORLD[axis] - room.size[axis] - corner[axis] } - room.offset[axis])
                };
                let ([x, y], [vx, vy]) =
                    (place(corner), [0, 1].map(|axis| written(speeds[axis] * ways[axis])));
                writeln!(trials, "Trial({x}, {y}, {vx}, {vy}),").unwrap();
                for [x, y] in path.corners.iter().copied().map(place) {
                    writeln!(test, "wait 1; expect hero.x == {x} and hero.y == {y}").unwrap();
                }
                // Only a slow diagonal may miss a corner that the model's two straight steps graze.
                let must = path.ended_on_trigger
                    || path.passed_trigger && speeds.contains(&0) && !room.covers(corner, 'o');
                if must || !path.passed_trigger {
                    writeln!(test, "expect hero.touched == {must}").unwrap();
                }
                test += "wait 1\n";
            }
        }
        passes(&room.game(&trials), &test);
    });
}
