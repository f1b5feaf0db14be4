//! Random drawings, against a plain model, to the last byte of VRAM.

use fastrand::Rng;

use crate::canvas::{Canvas, Point, is_on_screen};
use crate::rig::Rig;
use crate::started;

const ROUTINES: &[&str] = &[
    "basic_screen",
    "basic_cls",
    "graphics_move",
    "basic_pset",
    "basic_point",
    "basic_line_to",
    "basic_box_to",
    "basic_fill_to",
    "basic_circle",
    "basic_paint",
];

fn screen(mode: u16) -> (Rig, Canvas) {
    let mut rig = started(ROUTINES, &[]);
    rig.call("basic_screen", &[mode]);
    let vram = rig.machine.video().vram.to_vec();
    (rig, Canvas { vram, is_multicolour: mode == 3, ink: 0 })
}

fn call_at(rig: &mut Rig, routine: &str, (x, y): Point, rest: &[u16]) -> Vec<u16> {
    rig.call(routine, &[&[x as u16, y as u16], rest].concat()).results
}

/// Near the last point as often as not, so that short, level and upright lines all turn up.
fn next_point(random: &mut Rng, (x, y): Point) -> Point {
    match random.u8(..5) {
        0 => (random.i32(-300..600), random.i32(-300..500)),
        1 => (random.i32(0..256), y),
        2 => (random.i32(0..256), random.i32(0..192)),
        _ => (x + random.i32(-9..10), y + random.i32(-9..10)),
    }
}

fn draw_something(rig: &mut Rig, canvas: &mut Canvas, random: &mut Rng) -> String {
    let from = (random.i32(-8..264), random.i32(-8..200));
    let (to, ink) = (next_point(random, from), u16::from(canvas.ink));
    call_at(rig, "graphics_move", from, &[]);
    let routines = ["basic_pset", "basic_line_to", "basic_box_to", "basic_fill_to", "basic_circle"];
    let routine = routines[[0, 1, 1, 1, 1, 2, 3, 4][random.usize(..8)]];
    let mut rest = vec![ink];
    match routine {
        "basic_pset" => canvas.plot(to),
        "basic_line_to" => canvas.line(from, to),
        "basic_box_to" => canvas.frame(from, to),
        "basic_fill_to" => canvas.fill(from, to),
        _ => {
            rest.insert(0, random.u16(..60));
            canvas.circle(to, rest[0].into());
        }
    }
    call_at(rig, routine, to, &rest);
    format!("{routine} {from:?} {to:?} {rest:?}")
}

#[test]
fn shapes_and_their_clashes_match_the_model() {
    for mode in [2, 3] {
        let ((mut rig, mut canvas), mut random) = (screen(mode), Rng::with_seed(mode.into()));
        for _ in 0..400 {
            canvas.ink = random.u8(2..7);
            let what = draw_something(&mut rig, &mut canvas, &mut random);
            assert!(rig.machine.video().vram[..] == canvas.vram, "SCREEN {mode}: {what}");
            let point = next_point(&mut random, (250, 186));
            let colour = canvas.colour(canvas.nearest(point)).into();
            let expected = if is_on_screen(point) { colour } else { u16::MAX };
            assert_eq!(call_at(&mut rig, "basic_point", point, &[]), [expected], "{point:?}");
        }
    }
}

#[test]
fn paint_fills_what_its_borders_enclose() {
    for mode in [2, 3] {
        let ((mut rig, mut canvas), mut random) = (screen(mode), Rng::with_seed(mode.into()));
        for round in 0..12 {
            rig.call("basic_cls", &[]);
            canvas.vram = rig.machine.video().vram.to_vec();
            canvas.ink = 9;
            for _ in 0..round * 3 {
                draw_something(&mut rig, &mut canvas, &mut random);
            }
            for _ in 0..3 {
                let start = (random.i32(0..256), random.i32(0..192));
                canvas.paint(start);
                call_at(&mut rig, "basic_paint", start, &[9, 9]);
                assert!(rig.machine.video().vram[..] == canvas.vram, "SCREEN {mode}, {round}");
            }
        }
    }
}
