//! The window's contents: the picture in its border, a whole number of times its size.

use minifb::{InputCallback, ScaleMode, Window, WindowOptions};
use msxc_emu::{HEIGHT, PALETTE, Picture, WIDTH};

use crate::cli::terminal::{Failure, Outcome};

const BORDER: usize = 12;
const CANVAS_WIDTH: usize = WIDTH + 2 * BORDER;
const CANVAS_HEIGHT: usize = HEIGHT + 2 * BORDER;
const LETTER_WIDTH: usize = 6;
const LINE_HEIGHT: usize = 9;
const PADDING: usize = 2;
const MAX_LINES: usize = 12;

pub const BLACK: u8 = 1;
pub const RED: u8 = 6;
const WHITE: u8 = 15;

/// Words along the bottom of the window, on a colour. One line fits in the border.
#[derive(Clone)]
pub struct Caption(pub String, pub u8);

pub struct Screen {
    window: Window,
    pub picture: Picture,
    pub border: u8,
    pixels: Vec<u32>,
}

impl Screen {
    pub fn open(title: &str, scale: usize, keys: impl InputCallback + 'static) -> Outcome<Self> {
        let options =
            WindowOptions { resize: true, scale_mode: ScaleMode::Center, ..Default::default() };
        let opened = Window::new(title, CANVAS_WIDTH * scale, CANVAS_HEIGHT * scale, options);
        let mut window = opened.map_err(|why| {
            let (minifb::Error::WindowCreate(why) | minifb::Error::UpdateFailed(why)) = why else {
                return Failure::new(why.to_string());
            };
            Failure::with_hint(
                format!("cannot open a window: {why}"),
                "without a display, use `--headless --screenshot FILE.png` or `--gif FILE.gif`; \
                 on Linux, a window needs X11 or XWayland, libX11 and libXcursor",
            )
        })?;
        window.set_target_fps(0);
        window.set_input_callback(Box::new(keys));
        let picture = Picture(vec![BLACK; WIDTH * HEIGHT]);
        Ok(Self { window, picture, border: BLACK, pixels: Vec::new() })
    }

    pub fn is_open(&self) -> bool {
        self.window.is_open()
    }

    pub fn has_focus(&mut self) -> bool {
        self.window.is_active()
    }

    /// This also delivers the keys pressed since the last time.
    pub fn present(&mut self, caption: Option<&Caption>) {
        let mut canvas = vec![self.border; CANVAS_WIDTH * CANVAS_HEIGHT];
        let rows = canvas.chunks_mut(CANVAS_WIDTH).skip(BORDER);
        for (row, line) in rows.zip(self.picture.0.chunks(WIDTH)) {
            row[BORDER..][..WIDTH].copy_from_slice(line);
        }
        caption.into_iter().for_each(|caption| write(caption, &mut canvas));

        let (width, height) = self.window.get_size();
        let scale = (width / CANVAS_WIDTH).min(height / CANVAS_HEIGHT).max(1);
        let (width, height) = (CANVAS_WIDTH * scale, CANVAS_HEIGHT * scale);
        let colours = PALETTE.map(|[red, green, blue]| u32::from_be_bytes([0, red, green, blue]));
        self.pixels.resize(width * height, 0);
        for (band, row) in self.pixels.chunks_mut(width * scale).zip(canvas.chunks(CANVAS_WIDTH)) {
            let mut x = 0;
            for run in row.chunk_by(u8::eq) {
                band[x..][..run.len() * scale].fill(colours[usize::from(run[0])]);
                x += run.len() * scale;
            }
            (1..scale).for_each(|copy| band.copy_within(..width, copy * width));
        }
        let [red, green, blue] = PALETTE[usize::from(self.border)];
        self.window.set_background_color(red, green, blue);
        _ = self.window.update_with_buffer(&self.pixels, width, height);
    }
}

fn write(Caption(text, paper): &Caption, canvas: &mut [u8]) {
    let mut lines = textwrap::wrap(text, (CANVAS_WIDTH - 2 * PADDING) / LETTER_WIDTH);
    lines.truncate(MAX_LINES);
    let top = CANVAS_HEIGHT - lines.len() * LINE_HEIGHT - PADDING - 1;
    canvas[top * CANVAS_WIDTH..].fill(*paper);
    let bands = canvas[(top + PADDING) * CANVAS_WIDTH..].chunks_mut(LINE_HEIGHT * CANVAS_WIDTH);
    for (band, line) in bands.zip(lines) {
        for (y, row) in band.chunks_mut(CANVAS_WIDTH).take(8).enumerate() {
            for (cell, letter) in row[PADDING..].chunks_mut(LETTER_WIDTH).zip(line.chars()) {
                let code = if letter.is_ascii() { letter } else { '?' } as usize;
                let bits = msxc_emu::font()[code * 8 + y];
                for (x, pixel) in cell.iter_mut().enumerate() {
                    *pixel = if bits << x & 0x80 != 0 { WHITE } else { *paper };
                }
            }
        }
    }
}
