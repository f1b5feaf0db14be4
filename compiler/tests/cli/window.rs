//! The window on a display of its own, with real key presses and a file for a sound card.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use msxc_emu::{HEIGHT, PALETTE, Picture, WIDTH};

use crate::folder::{Folder, Said, hertz, walker, walker_x};

const DISPLAY: (usize, usize) = (900, 700);
const BORDER: usize = 12;
const PATIENCE: Duration = Duration::from_secs(120);
const SOUND_CARD: &str = "pcm.default { type file slave.pcm { type null } file heard.raw }";
const RED: u8 = 6;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

struct Desk {
    folder: Folder,
    display: String,
    server: Child,
    scale: usize,
}

impl Drop for Desk {
    fn drop(&mut self) {
        interrupt(&mut self.server);
    }
}

fn interrupt(child: &mut Child) -> bool {
    _ = Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    child.wait().is_ok_and(|status| status.success())
}

impl Desk {
    fn new() -> Self {
        let folder = Folder::new().with("walker.rom", walker(4)).with("alsa.conf", SOUND_CARD);
        let size = format!("{}x{}x24", DISPLAY.0, DISPLAY.1);
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-noreset", "-screen", "0", &size, "-fbdir"])
            .arg(folder.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder, display: format!(":{number}"), server, scale: 3 }
    }

    fn msxc(&self, arguments: &str) -> Command {
        let mut command = self.folder.command(arguments);
        command
            .env("DISPLAY", &self.display)
            .env("ALSA_CONFIG_PATH", self.folder.path("alsa.conf"));
        command
    }

    fn start(&self, arguments: &str) -> Process {
        let messages = fs::File::create(self.folder.path("messages")).unwrap();
        let process = Process(self.msxc(arguments).stderr(messages).spawn().unwrap());
        self.xdotool("search --sync --onlyvisible --name msxc windowmove 0 0 windowfocus --sync");
        process
    }

    fn xdotool(&self, words: &str) {
        let mut command = Command::new("timeout");
        command.args(["120", "xdotool"]).args(words.split(' ')).env("DISPLAY", &self.display);
        assert!(command.status().unwrap().success(), "xdotool {words}");
    }

    fn messages(&self) -> String {
        self.folder.text("messages")
    }

    /// The picture in the window, if each of its pixels is a square of one of the MSX's colours.
    fn look(&self) -> Option<Picture> {
        let dump = self.folder.read("Xvfb_screen0");
        let pixels = dump[dump.len() - DISPLAY.0 * DISPLAY.1 * 4..].as_chunks::<4>().0;
        let at = |x: usize, y: usize| pixels[y * DISPLAY.0 + x];
        let index = |n: usize| {
            let [x, y] = [n % WIDTH, n / WIDTH].map(|offset| (BORDER + offset) * self.scale);
            let [blue, green, red, _] = at(x, y);
            let index = PALETTE.iter().rposition(|&colour| colour == [red, green, blue])?;
            (at(x + self.scale - 1, y + self.scale - 1) == at(x, y)).then_some(index as u8)
        };
        (0..WIDTH * HEIGHT).map(index).collect::<Option<_>>().map(Picture)
    }

    #[track_caller]
    fn wait_for(&self, is_there: impl Fn(&Picture) -> bool) -> Picture {
        let deadline = Instant::now() + PATIENCE;
        loop {
            match self.look().filter(&is_there) {
                Some(picture) => return picture,
                None => assert!(Instant::now() < deadline, "never seen: {}", self.messages()),
            }
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Taken after every key pressed so far has had its effect.
    fn screenshot(&self, name: &str) -> Picture {
        self.xdotool("key F12");
        self.wait_for(|_| self.folder.path(name).exists());
        self.folder.picture(name)
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_play_pause_and_step_and_the_recording_passes() {
    let mut desk = Desk::new();
    let mut msxc = desk.start("run walker.rom --record walk.test");
    desk.wait_for(|picture| walker_x(picture) == Some(0));
    desk.xdotool("keydown Right");
    desk.wait_for(|picture| walker_x(picture) > Some(20));
    desk.xdotool("key F11");
    let paused = desk.screenshot("walker-1.png");
    desk.wait_for(|picture| *picture == paused);
    desk.xdotool("key F10 F10 F10");
    let stepped = desk.screenshot("walker-2.png");
    assert_eq!(walker_x(&stepped), walker_x(&paused).map(|x| (x + 3) % WIDTH));

    desk.xdotool("keyup Right search --name msxc windowsize --sync 560 432");
    desk.scale = 2;
    desk.wait_for(|picture| *picture == stepped);

    assert!(interrupt(&mut msxc.0));
    assert_eq!(desk.messages(), "");
    assert!(desk.folder.text("walk.test").contains("hold right for"));
    desk.folder.msxc("test walk.test").succeeds(&["1 passed"]);
    assert_eq!(desk.folder.picture("snapshots/walk.end.png"), stepped);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_speaker_and_the_wav_get_the_pitch() {
    let desk = Desk::new();
    Said::by(&mut desk.msxc("run walker.rom --frames 90 --wav a.wav")).succeeds(&[]);
    for name in ["a.wav", "heard.raw"] {
        let hertz = hertz(&desk.folder.read(name));
        assert!((438..=444).contains(&hertz), "{name}: {hertz}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn without_a_sound_card_it_says_so_and_plays() {
    let desk = Desk::new();
    desk.folder.write("alsa.conf", "");
    Said::by(&mut desk.msxc("run walker.rom --frames 5")).succeeds(&["playing without sound"]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_save_rebuilds_and_an_error_leaves_the_window_open() {
    let desk = Desk::new();
    let mut msxc = desk.start("run walker.rom --watch");
    desk.wait_for(|picture| walker_x(picture) == Some(0));
    desk.folder.write("walker.rom", "no cartridge");
    desk.wait_for(|picture| picture.pixel(WIDTH - 1, HEIGHT - 1) == RED);
    assert!(desk.messages().contains("no cartridge header"));
    desk.folder.write("walker.rom", walker(2));
    desk.wait_for(|picture| picture.pixel(WIDTH - 1, HEIGHT - 1) == 2);
    assert!(interrupt(&mut msxc.0));
}
