//! A profile as one web page that needs no other file.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use htmlize::escape_text;
use msxc_emu::{Mode, Video, WIDTH};

use super::{Profile, Table};
use crate::picture::png;

const STYLE: &str = include_str!("report.css");
const PLOT_WIDTH: usize = 960;
const PLOT_HEIGHT: f64 = 200.0;
const ROWS_UNFOLDED: usize = 12;

pub fn html(profile: &Profile) -> String {
    let name = escape_text(&profile.name);
    let mut page = format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>Profile of {name}</title>\n<style>\n{STYLE}</style>\n<h1>Profile of {name}</h1>\n"
    );
    _ = writeln!(
        page,
        "<p>{}</p>\n<h2>Cycles in each frame</h2>\n{}",
        profile.summary().join("<br>"),
        plot(profile)
    );
    page += "<h2>The video chip</h2>\n<div class=\"views\">\n";
    page += &views(&profile.video);
    page += "</div>\n";
    page.extend(profile.tables.iter().map(table));
    page + "</html>\n"
}

/// A bar for each frame, or for the worst of several where there are more frames than pixels.
fn plot(profile: &Profile) -> String {
    let top = profile.worst().1.max(profile.budget) as f64 * 1.1;
    let y = |cycles: u64| PLOT_HEIGHT * (1.0 - (cycles as f64 / top).min(1.0));
    let group = profile.frames.len().div_ceil(PLOT_WIDTH).max(1);
    let width = (PLOT_WIDTH * group) as f64 / profile.frames.len().max(1) as f64;
    let mut svg = format!(
        "<svg viewBox=\"0 0 {PLOT_WIDTH} {}\" role=\"img\" aria-label=\"Cycles in each frame\">\n",
        PLOT_HEIGHT + 20.0
    );
    for (index, frames) in profile.frames.chunks(group).enumerate() {
        let Some(frame) = frames.iter().max_by_key(|frame| frame.busy_cycles) else { continue };
        let class = match frame.busy_cycles {
            _ if frame.loading => "loading",
            cycles if cycles >= profile.budget * 99 / 100 => "full",
            _ => "fine",
        };
        let (x, top, first) = (index as f64 * width, y(frame.busy_cycles), index * group);
        _ = writeln!(
            svg,
            "<rect class=\"{class}\" x=\"{x:.2}\" y=\"{top:.1}\" width=\"{width:.2}\" height=\"{:.1}\"><title>frame {first}: {} cycles</title></rect>",
            PLOT_HEIGHT - top,
            frame.busy_cycles
        );
    }
    let (line, below) = (y(profile.budget), PLOT_HEIGHT + 15.0);
    _ = write!(
        svg,
        "<path d=\"M0 {line:.1}H{PLOT_WIDTH}\"/><text x=\"{PLOT_WIDTH}\" y=\"{:.1}\" text-anchor=\"end\">a whole frame: {} cycles</text>\n\
         <text y=\"{below}\">frame 0</text><text x=\"{PLOT_WIDTH}\" y=\"{below}\" text-anchor=\"end\">frame {}</text></svg>\n\
         <p class=\"note\">Grey frames load a scene; red ones leave no time to spare.</p>",
        line - 5.0,
        profile.budget,
        profile.frames.len().saturating_sub(1)
    );
    svg
}

fn views(video: &Video) -> String {
    let figure = |caption: &str, pixels: &[u8]| {
        let data = BASE64_STANDARD.encode(png(pixels, WIDTH, 1));
        format!(
            "<figure><img alt=\"{caption}\" src=\"data:image/png;base64,{data}\"><figcaption>{caption}</figcaption></figure>\n"
        )
    };
    let (caption, thirds) = match video.mode() {
        Mode::Bitmap => ("The 256 tiles of each third", 3),
        _ => ("The 256 tiles", 1),
    };
    let tile_pixel = |at: usize| {
        let (x, y) = (at % WIDTH, at / WIDTH);
        let (bits, colours) = video.tile_line((y / 8 * 32 + x / 8) as u8, y);
        let colour = if bits << (x % 8) & 0x80 != 0 { colours >> 4 } else { colours & 15 };
        if colour == 0 { video.backdrop() } else { colour }
    };
    let tiles: Vec<_> = (0..WIDTH * 64 * thirds).map(tile_pixel).collect();
    figure("The screen", &video.picture().0)
        + &figure(caption, &tiles)
        + &figure("Sprite patterns", &sprite_sheet(video))
}

/// White on a chequerboard, unmagnified.
fn sprite_sheet(video: &Video) -> Vec<u8> {
    let mut video = video.clone();
    video.registers[1] &= !1;
    let side = video.sprite_size() as usize;
    let pixel = |at: usize| {
        let (x, y) = (at % WIDTH, at / WIDTH);
        let pattern = (y / side * (WIDTH / side) + x / side) * (side * side / 64);
        let is_set = video.sprite_line(pattern as u8, y % side) << (x % side) >> 31 != 0;
        if is_set { 15 } else { [1, 4][(x / side + y / side) % 2] }
    };
    (0..WIDTH * 64).map(pixel).collect()
}

fn table(table: &Table) -> String {
    let rows = |rows: &[super::Row]| {
        let mut html = String::from("<table>\n");
        for row in rows {
            let percent = table.percent(row);
            _ = writeln!(
                html,
                "<tr><td>{:.0}<td>{percent:.1}%<td><meter max=\"100\" value=\"{percent:.1}\"></meter><td>{} <code>{}</code>",
                row.amount,
                escape_text(&row.name),
                escape_text(&row.text)
            );
        }
        html + "</table>\n"
    };
    let (first, rest) = table.rows.split_at(table.rows.len().min(ROWS_UNFOLDED));
    let mut html =
        format!("<h2>{} <small>in {}</small></h2>\n{}", table.title, table.unit, rows(first));
    if !rest.is_empty() {
        _ = writeln!(
            html,
            "<details><summary>{} more</summary>\n{}</details>",
            rest.len(),
            rows(rest)
        );
    }
    html
}
