//! The viewer's logic, which needs no window: it plays a scene and applies the user's inputs.

mod frame_timer;
mod orbit;
mod pointer;
mod save;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::math::Vec2;
use bevy::render::settings::RenderResources;
use shatterbench_replay::{Live, Method, ReplayError, Setup, Spot};
use shatterbench_scene::{Action, Camera, FRAMES_PER_SECOND, Scene};

use crate::{Command, Input, Mode};
use frame_timer::FrameTimer;
use pointer::Grab;

/// The settings with which the viewer opens.
#[derive(Clone)]
pub struct Options {
    /// The scene, with the method to start with.
    pub setup: Setup,
    /// Every method that can run the scene.
    pub methods: Vec<Arc<dyn Method>>,
    /// The folder into which scenes are saved.
    pub folder: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// The scene waits at frame 0. Playing runs the scene's script, whereas a user's action clears the script first.
    Ready,
    Playing,
    Paused,
    /// A frame failed, or the scene reached its greatest length. The play so far can still be saved.
    Stopped,
}

/// A playing scene that responds to the user's inputs.
pub struct Session {
    live: Live,
    /// The options, with the scene as it was opened and the method that is currently in use.
    pub(crate) options: Options,
    device: RenderResources,
    pub(crate) state: State,
    pub(crate) mode: Mode,
    timer: FrameTimer,
    pointer: Vec2,
    /// The sites that the user has placed, which are all on one body.
    sites: Vec<Spot>,
    grab: Option<Grab>,
    needs_redraw: bool,
    /// The frame of each break that has been reported to the user.
    pub(crate) break_frames: Vec<u32>,
    messages: Vec<String>,
}

impl Session {
    /// Loads the scene, which then waits at frame 0.
    pub fn open(options: Options, device: RenderResources) -> Result<Self, ReplayError> {
        Ok(Self {
            live: Live::load(&options.setup, &device)?,
            options,
            device,
            state: State::Ready,
            mode: Mode::Fire,
            timer: FrameTimer::default(),
            pointer: Vec2::splat(0.5),
            sites: Vec::new(),
            grab: None,
            needs_redraw: false,
            break_frames: Vec::new(),
            messages: Vec::new(),
        })
    }

    /// Returns the replay that is playing.
    pub fn live(&self) -> &Live {
        &self.live
    }

    /// Returns the state hash that a run which ended now would record.
    pub fn state_hash(&mut self) -> Result<String, ReplayError> {
        self.live.state_hash()
    }

    /// Takes the messages for the user that have built up since the last call.
    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    pub(crate) fn method_name(&self) -> &str {
        self.options.setup.method.name()
    }

    pub(crate) fn speed_divisor(&self) -> u32 {
        self.timer.speed_divisor()
    }

    /// Handles one input. A change to the scene takes effect in its next frame.
    pub fn handle(&mut self, input: Input) {
        let camera = self.live.scene().camera.clone();
        match input {
            Input::Point(place) => self.pointer = place,
            Input::Press => self.press(),
            Input::Release => self.grab = None,
            Input::Turn(by) => self.move_camera(&orbit::orbited(&camera, by)),
            Input::Slide(by) => {
                let [from, to] = [by, Vec2::ZERO].map(|by| self.at_depth(by + 0.5, orbit::distance(&camera)));
                self.move_camera(&orbit::panned(&camera, (to - from).as_dvec3()));
            }
            Input::Wheel(steps) => match &mut self.grab {
                Some(grab) => grab.depth *= orbit::WHEEL_FACTOR.powf(steps / 2.0),
                None => self.move_camera(&orbit::zoomed(&camera, steps)),
            },
            Input::Trigger(key) => _ = self.act(&Action::Press(key)),
            Input::Command(command) => self.run_command(command),
        }
    }

    fn run_command(&mut self, command: Command) {
        match command {
            Command::Choose(mode) => (self.mode, self.grab) = (mode, None),
            Command::Shatter => self.shatter(),
            Command::RemoveSite => drop(self.sites.pop()),
            Command::Pause | Command::Step if self.state == State::Stopped => {}
            Command::Pause => self.state = if self.state == State::Playing { State::Paused } else { State::Playing },
            Command::Step => {
                self.state = State::Paused;
                self.step();
            }
            Command::SlowDown => self.timer.slow_down(),
            Command::Reset => self.restart(self.options.setup.scene.clone(), self.options.setup.method.clone()),
            Command::NextMethod => {
                let methods = &self.options.methods;
                let current = methods.iter().position(|method| method.name() == self.method_name()).unwrap_or(0);
                self.restart(self.live.scene_so_far(), methods[(current + 1) % methods.len()].clone());
            }
            Command::Save => self.save(),
            // The window handles these two commands itself.
            Command::Hide | Command::Quit => {}
        }
    }

    /// Runs the frames that are due once `elapsed` has passed, and brings the picture up to date.
    pub fn advance(&mut self, elapsed: Duration) {
        let start = Instant::now();
        for _ in 0..self.timer.frames_due(elapsed) {
            // Frames stop once they have used 1/60 s of real time, since more would only delay the picture.
            if self.state == State::Playing && start.elapsed().as_secs_f64() < 1.0 / FRAMES_PER_SECOND {
                self.step();
            }
        }
        if std::mem::take(&mut self.needs_redraw) {
            self.live.redraw();
        }
    }

    fn step(&mut self) {
        if self.live.replay().is_over() {
            return self.stop("A scene can be no longer than this");
        }
        if let Err(error) = self.live.step() {
            return self.stop(error);
        }
        self.needs_redraw = false;
        self.sites.retain(|site| self.live.locate(site).is_some());
        self.extend_drag();
        for event in self.live.breaks().into_iter().skip(self.break_frames.len()) {
            let (frame, object, [x, y, z]) = (event.frame, &event.object, event.position);
            let (part, pieces) = (if event.depth > Some(0) { "a piece of " } else { "" }, event.pieces.unwrap_or(0));
            self.notify(format!(
                "Frame {frame}: {part}`{object}` broke at ({x:.3}, {y:.3}, {z:.3}) into {pieces} pieces."
            ));
            self.break_frames.push(frame);
        }
    }

    /// Adds an action to the scene, and returns whether it was accepted.
    fn act(&mut self, action: &Action) -> bool {
        if self.state == State::Ready {
            self.state = State::Playing;
            self.live.clear_script().unwrap_or_else(|error| self.stop(error));
        }
        let refuse = |error: shatterbench_scene::InputError| format!("Not done: {}; {}.", error.cause, error.help);
        self.state != State::Stopped && self.live.act(action).map_err(|error| self.notify(refuse(error))).is_ok()
    }

    fn move_camera(&mut self, camera: &Camera) {
        // A move beyond the range of valid coordinates is ignored.
        self.needs_redraw |= self.live.move_camera(camera).is_ok();
    }

    fn restart(&mut self, mut scene: Scene, method: Arc<dyn Method>) {
        scene.camera = self.live.scene().camera.clone();
        let setup = Setup { scene, method: method.clone(), ..self.options.setup.clone() };
        match Live::load(&setup, &self.device) {
            Ok(live) => {
                (self.live, self.options.setup.method, self.state) = (live, method, State::Ready);
                (self.sites, self.grab, self.break_frames) = Default::default();
                self.notify(format!("Back at frame 0, with `{}`.", self.method_name()));
            }
            Err(error) => self.notify(format!("`{}` did not load: {error}", method.name())),
        }
    }

    fn save(&mut self) {
        let (mut scene, method, seed) = (self.live.scene_so_far(), self.method_name(), self.options.setup.seed);
        let methods = scene.methods.get_or_insert_default();
        methods.retain(|other| other != method);
        methods.insert(0, method.into());
        scene.description = format!("Played in the viewer, from `{}`", scene.name);
        let heading =
            format!("`shatterbench run` replays this as it was played with --method {method:?} --seed {seed}");
        self.notify(match save::save(scene, &self.options.folder, &heading) {
            Ok(path) => {
                let path = path.strip_prefix(".").unwrap_or(&path).display();
                format!("Saved. To measure it: shatterbench run {path} --seed {seed}")
            }
            Err(error) => format!("Not saved in {}: {error}", self.options.folder.display()),
        });
    }

    fn stop(&mut self, cause: impl std::fmt::Display) {
        self.state = State::Stopped;
        self.notify(format!("Stopped: {cause}. S saves what led here, and R resets."));
    }

    fn notify(&mut self, sentence: impl Into<String>) {
        self.messages.push(sentence.into());
    }
}
