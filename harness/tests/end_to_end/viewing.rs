//! Tests of the viewer's real window, on an X server of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::support::{Scratch, assert_contains, exits, without_drivers};

/// The time limit for any wait. It is so long that only a failing test reaches it.
const PATIENCE: Duration = Duration::from_secs(300);
/// The width and height of the X server's screen, in pixels.
const SCREEN: [usize; 2] = [1280, 720];

pub(crate) fn has_x_tools() -> bool {
    [("Xvfb", "-help"), ("xdotool", "version")].iter().all(|(tool, flag)| Command::new(tool).arg(flag).output().is_ok())
}

/// A child process that is killed when the test ends, whether it passes or panics.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen<'a> {
    display: String,
    scratch: &'a Scratch,
    _server: Process,
}

impl<'a> Screen<'a> {
    fn start(scratch: &'a Scratch) -> Self {
        // The server picks a free display and names it, and keeps its pixels in a file.
        let arguments =
            format!("-displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 {}x{}x24", SCREEN[0], SCREEN[1]);
        let mut command = scratch.command("Xvfb".into(), &arguments);
        let mut server = Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().expect("Xvfb did not start");
        Self { display: format!(":{}", number.unwrap()), scratch, _server: server }
    }

    fn on_it(&self, mut command: Command) -> Command {
        command.env("DISPLAY", &self.display);
        command
    }

    fn xdotool(&self, arguments: &str) {
        exits(0, self.on_it(self.scratch.command("xdotool".into(), arguments)));
    }

    /// Returns the screen's pixels within a rectangle, as blue, green and red. The server's XWD file ends with the rows
    /// of pixels.
    fn pixels(&self, [left, top, right, bottom]: [usize; 4]) -> Vec<[u8; 3]> {
        let file = std::fs::read(self.scratch.path("Xvfb_screen0")).unwrap();
        let (pixels, _) = file[file.len() - 4 * SCREEN[0] * SCREEN[1]..].as_chunks::<4>();
        let rows = pixels.chunks(SCREEN[0]).take(bottom).skip(top);
        rows.flat_map(|row| &row[left..right]).map(|&[blue, green, red, _]| [blue, green, red]).collect()
    }
}

#[track_caller]
fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never came that {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

#[track_caller]
fn line_with(lines: &mpsc::Receiver<String>, wanted: &str) -> String {
    let mut before = String::new();
    loop {
        match lines.recv_timeout(PATIENCE) {
            Ok(line) if line.contains(wanted) => return line,
            Ok(line) => before += &format!("{line}\n"),
            Err(error) => panic!("no {wanted:?} ({error}) in:\n{before}"),
        }
    }
}

pub(crate) fn a_click_in_the_window_breaks_the_pane_and_the_saved_scene_replays_it() {
    let scratch = Scratch::new();
    let screen = Screen::start(&scratch);
    let quick = "--set profile.resolution=[320,180] --set profile.shadows=false";
    let mut view = screen.on_it(scratch.shatterbench(&format!("view --renderer software --seed 5 {quick}")));
    let mut viewer = Process(view.stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(viewer.0.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));

    line_with(&lines, "Showing `window` with `prefab`");
    screen.xdotool("search --sync --name shatterbench windowmove --sync 0 0 windowfocus --sync");
    screen.xdotool("key m");
    line_with(&lines, "Back at frame 0, with `voronoi`");
    let pane = [500, 220, 780, 480];
    let is_glass = |[blue, _, red]: &[u8; 3]| blue.saturating_sub(*red) > 20;
    let glass = || screen.pixels(pane).into_iter().filter(is_glass).count();
    wait_until("the pane showed", || glass() > 280 * 260 / 2);
    let whole = glass();

    screen.xdotool("mousemove 640 360 click 1");
    let played = line_with(&lines, "`pane` broke");
    wait_until("the pane had a hole", || glass() < whole * 97 / 100);
    let physics = [0x00, 0x9f, 0xe6];
    let legend = 11 * 11;
    wait_until("the graph had bars", || {
        screen.pixels([900, 0, 1280, 300]).iter().filter(|pixel| **pixel == physics).count() > legend
    });
    screen.xdotool("key s");
    assert_contains(&line_with(&lines, "Saved"), "shatterbench run window-played.toml --seed 5");
    screen.xdotool("key Escape");
    wait_until("the viewer closed", || viewer.0.try_wait().unwrap().is_some());
    assert!(viewer.0.wait().unwrap().success());

    let run = "run window-played.toml --seed 5 --renderer none --no-stills --runs 1 --profile native --out out";
    exits(0, scratch.shatterbench(run));
    let events = scratch.rows("out/events.csv");
    let own = |kind| events.iter().filter(move |row| row.text("method") == "voronoi" && row.text("event") == kind);
    assert_eq!([own("shot").count(), own("break").count()], [1, 1]);
    let broke = own("break").next().unwrap();
    let ([x, y, z], frame, pieces) =
        (["x", "y", "z"].map(|axis| broke.number(axis)), broke.text("frame"), broke.text("pieces"));
    assert_eq!(played, format!("Frame {frame}: `pane` broke at ({x:.3}, {y:.3}, {z:.3}) into {pieces} pieces."));
    // The middle of the picture is the camera's `look_at`. The ball's side meets the pane first.
    assert!(x.abs() < 0.05 && (y - 1.4).abs() < 0.05 && pieces == "15", "{played}");

    let output = exits(2, without_drivers(screen.on_it(scratch.shatterbench("view"))));
    assert_contains(&output.stderr, "there is no `gpu` or `software` adapter");
    let mut gone = screen.on_it(scratch.shatterbench("view --renderer software"));
    gone.env("DISPLAY", "malformed");
    let output = exits(2, gone);
    assert!(output.stderr.contains("shatterbench record") && !output.stderr.contains("panicked"), "{}", output.stderr);
}

pub(crate) fn with_no_display_it_says_so_and_points_to_record() {
    let scratch = Scratch::new();
    let without_display = |arguments| {
        let mut command = scratch.shatterbench(arguments);
        command.env_remove("DISPLAY");
        exits(2, command).stderr
    };
    let message = without_display("view");
    assert_contains(&message, "there is no display");
    assert_contains(&message, "shatterbench record");
    assert_contains(&without_display("view --method voronio"), "did you mean `voronoi`?");
    assert_contains(&without_display("view --set ball.speed=0"), "`ball.speed` is 0");
}
