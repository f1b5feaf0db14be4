//! A screen in the words of an expectation.

use msxc_emu::{Mode, Video};

/// After an error, only the text up to the end of its message counts.
pub fn describe(video: &Video, error: Option<&str>, with_picture: bool) -> Vec<String> {
    let mode = video.mode() as u8;
    if !video.is_enabled() {
        return vec![format!("mode {mode} off, backdrop {}", video.backdrop())];
    }
    let mut lines = vec![format!("mode {mode}, backdrop {}", video.backdrop())];
    if matches!(video.mode(), Mode::Text | Mode::Tiles) {
        let colours = video.tile_line(b' ', 0).1;
        let [ink, paper] = [colours >> 4, colours & 15].map(|colour| match colour {
            0 => video.backdrop(),
            _ => colour,
        });
        lines[0] += &format!(", ink {ink}, paper {paper}");
        lines.extend(rows(video, error));
    }
    if with_picture {
        lines.push(format!("picture {:08x}", fnv(&video.picture().0)));
    }
    lines
}

fn rows(video: &Video, error: Option<&str>) -> Vec<String> {
    let names = video.names();
    let end = error.and_then(|message| {
        let start = names.windows(message.len()).position(|at| at == message.as_bytes())?;
        Some(start + message.len())
    });
    let letter = |&name: &u8| match name {
        b' '..=b'~' => char::from(name).to_string(),
        _ => format!("<{name}>"),
    };
    let row =
        |names: &[u8]| format!("|{}", names.iter().map(letter).collect::<String>().trim_end());
    let mut rows: Vec<_> =
        names[..end.unwrap_or(names.len())].chunks(video.columns()).map(row).collect();
    while rows.pop_if(|row| row == "|").is_some() {}
    rows
}

fn fnv(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811C_9DC5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
