//! Art from files, art that outgrows the video chip, and what is said about faulty art.

use std::fmt::Write;

use msxc::{Mapper, Options};

use crate::{Folder, report_with};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [0xFC, 0x55, 0x54, 255];
const WHITE: [u8; 4] = [255; 4];

fn png(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let pixels: Vec<u8> =
        (0..width * height).flat_map(|at| pixel(at % width, at / width)).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// A cell whose first two lines spell its number in binary, above a full line.
fn numbered(number: u32, x: u32, y: u32) -> [u8; 4] {
    let is_set = y % 8 == 2 || y % 8 < 2 && number >> (y % 8 * 8 + x % 8) & 1 == 1;
    if is_set { WHITE } else { CLEAR }
}

/// A condition that holds if that cell has its corner at the pixel.
fn shows(number: u32, left: u32, top: u32) -> String {
    let colour = |bit| if number >> bit & 1 == 1 { "white" } else { "black" };
    let bits = (0..10)
        .map(|bit| format!("pixel({}, {}) == {}", left + bit % 8, top + bit / 8, colour(bit)));
    format!("expect {}\n", bits.collect::<Vec<_>>().join(" and "))
}

fn tiled(size: (u32, u32), tile: impl Fn(u32, u32) -> u32, objects: &str) -> Vec<u8> {
    let (width, height) = size;
    let cells: Vec<_> =
        (0..width * height).map(|at| tile(at % width, at / width).to_string()).collect();
    let cells = cells.join(",");
    format!(
        r#"<map orientation="orthogonal" version="1.10" width="{width}" height="{height}" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="set" tilewidth="8" tileheight="8" tilecount="768" columns="32">
<image source="cells.png" width="256" height="192"/>
<tile id="0" type="rock"><properties><property name="solid" type="bool" value="true"/></properties></tile>
<tile id="9" type="moon"/></tileset>
<layer id="1" name="l" width="{width}" height="{height}"><data encoding="csv">{cells}</data></layer>
<objectgroup id="2" name="o">{objects}</objectgroup></map>"#
    )
    .into()
}

fn folder() -> Folder {
    let bats = r#"<object id="1" type="bat" x="8" y="0"><properties><property name="vx" type="float" value="0.5"/>
<property name="life" type="int" value="7"/></properties></object><object id="2" type="bat" x="8" y="8">
<properties><property name="mood" value="wild"/></properties></object>"#;
    let cells = png(256, 192, |x, y| numbered(y / 8 * 32 + x / 8, x, y));
    let files = [
        ("cut.png", cells[..60].to_vec()),
        ("cells.png", cells),
        (
            "frames.png",
            png(1600, 16, |x, y| if x % 16 < 8 && y < 8 { numbered(x / 16, x, y) } else { CLEAR }),
        ),
        ("clash.png", png(16, 8, |x, _| [WHITE, RED, BLACK][x as usize / 5 % 3])),
        ("wide.png", png(300, 8, |_, _| RED)),
        (
            "cave.tmx",
            tiled((6, 3), |x, y| u32::from(x == 4) + 2 * u32::from(y == 2 && x != 4), bats),
        ),
        ("thirds.tmx", tiled((32, 24), |x, y| if x < 25 { 1 + y * 32 + x } else { 0 }, "")),
        ("full.tmx", tiled((32, 24), |x, y| 1 + y * 32 + x, "")),
        ("outside.tmx", tiled((2, 2), |_, _| 0, r#"<object id="1" type="bat" x="80" y="0"/>"#)),
        ("rows.txt", b"\xEF\xBB\xBF#..#  \r\n.##.\r\n\r\n".into()),
        ("vast.txt", (".".repeat(500) + "\n").repeat(24).into()),
        ("wide.txt", ("#".repeat(400) + "\n" + &(".".repeat(399) + "#\n").repeat(23)).into()),
        ("tune.pt3", b"not music".into()),
    ];
    files.map(|(name, bytes)| (name.into(), bytes)).into()
}

/// Plays a game as a plain ROM and as a MegaROM.
#[track_caller]
fn passes(game: &str, test: &str) {
    for mapper in [None, Some(Mapper::Ascii8)] {
        let reported =
            report_with(&folder(), game, test, &Options { mapper, ..Options::default() });
        assert!(reported.is_empty(), "{mapper:?}\n{reported}");
    }
}

#[test]
fn a_tiled_map_gives_tiles_tags_actors_and_their_fields() {
    let game = "map cave from \"cave.tmx\" at 0, 0\nenum Mood { tame, wild }\n\
        actor bat[2] { var life = 1; var mood = tame }\nscene start { show cave; set_tile moon at 0, 0 }";
    let test = "expect tile(4, 1) == rock and bat[0].life == 7 and bat[1].life == 1\n\
        expect bat[0].mood == tame and bat[1].mood == wild and tile(0, 0) == moon\n\
        wait 60\nexpect bat[0].x == 24 and bat[1].x == 8\n";
    passes(game, &(test.to_owned() + &shows(1, 0, 16)));
}

#[test]
fn a_map_may_be_a_text_file_saved_on_windows() {
    let game = "tile t from \"cells.png\" size 8, 8 frames 5\nlegend '#' t\nmap m from \"rows.txt\" at 0, 0";
    passes(game, &("expect tiles(t) == 4\n".to_owned() + &shows(5, 24, 0) + &shows(5, 8, 8)));
}

#[test]
fn maps_too_large_to_pad_keep_their_own_widths() {
    let game = "tile t solid from \"cells.png\" size 8, 8 frames 5\nlegend '#' t\n\
        map wide from \"wide.txt\"\nmap small from \"rows.txt\" at 0, 0\nvar found = 0\n\
        scene start { show wide; camera_x = 9999; found = count_tiles(t); wait button; show small }";
    let test = "expect found == 423 and tiles(t) == 55 and tile(31, 23) == t\ntap space\nexpect tiles(t) == 4 and tile(1, 1) == t";
    passes(game, test);
}

#[test]
fn each_third_of_a_map_has_tiles_of_its_own() {
    let game = "map m from \"thirds.tmx\"\nscene start { show m; print \"OVER IT\" at 25, 12 }";
    let test = shows(36, 32, 8) + &shows(344, 192, 80) + &shows(760, 192, 184);
    passes(game, &(test + "expect text \"OVER IT\" at 25, 12"));
}

#[test]
fn a_picture_may_use_every_pattern_and_the_next_scene_has_them_back() {
    let game = "picture p from \"cells.png\"\nscene start { show p; wait button; go next }\nscene next { print \"HI\" at 1, 1 in red }";
    let test = shows(0, 0, 0) + &shows(255, 248, 56) + &shows(767, 248, 184);
    passes(
        game,
        &(test
            + "tap space\nexpect text \"HI\" at 1, 1 and pixel(0, 2) == black and pixel(9, 9) == red"),
    );
}

#[test]
fn sprite_patterns_are_loaded_as_they_are_needed() {
    let game = "sprite s from \"frames.png\"\nactor a[3] { look s; every tick { frame = (ticks + 33 * slot) % 100 } }\n\
        scene start { for n in 0..3 { spawn a at 40 * n, 50 } }";
    let mut test = "wait until a[0].frame == 1\n".to_owned();
    for tick in 1..250 {
        let shown: String =
            (0..3).map(|slot| shows((tick + 33 * slot) % 100, 40 * slot, 50)).collect();
        writeln!(test, "{}wait 1", if tick % 7 == 0 { &shown } else { "" }).unwrap();
    }
    passes(game, &test);
}

#[test]
fn a_map_may_be_chosen_as_the_game_runs() {
    let game = "map one from \"thirds.tmx\"\nmap two from \"cave.tmx\" at 0, 0\nactor bat[2] { var life = 1; var mood = \"\" }\n\
        const levels = [one, two]\nvar level = 0\nscene start { show levels[level]; wait button; level = 1 - level; go start }";
    let first = shows(760, 192, 184) + "expect count(bat) == 0\n";
    passes(
        game,
        &format!("{first}tap space\n{}expect count(bat) == 2\ntap space\n{first}", shows(1, 0, 16)),
    );
}

/// Each case of `world_mistakes.txt` is a `=== title` line and a game.
#[test]
fn each_mistake_is_explained() {
    let (files, mut told) = (folder(), String::new());
    for case in include_str!("world_mistakes.txt").split("=== ").skip(1) {
        let (title, game) = case.split_once('\n').unwrap();
        let reported = report_with(&files, game, "wait 1", &Options::default());
        write!(told, "=== {title}\n{reported}").unwrap();
    }
    insta::assert_snapshot!(told);
    assert!(!told.contains("library/"), "each is reported at a line of the game");
}
