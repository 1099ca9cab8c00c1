//! A scene and a person, with no window.

mod orbit;
mod pace;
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
use pace::Pace;
use pointer::Hand;

/// What to open.
#[derive(Clone)]
pub struct Options {
    /// The scene, with the method to start with.
    pub setup: Setup,
    /// Every method that can run it.
    pub methods: Vec<Arc<dyn Method>>,
    /// Where scenes are saved.
    pub folder: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    /// At frame 0. Playing runs the scene's script, and an action takes the script's place.
    Ready,
    Playing,
    Paused,
    /// A frame failed. What led to it can still be saved.
    Stopped,
}

/// Plays a scene as a person's inputs say.
pub struct Session {
    live: Live,
    /// Its method is the current one, and its scene the one that was opened.
    pub(crate) options: Options,
    device: RenderResources,
    pub(crate) state: State,
    pub(crate) mode: Mode,
    pace: Pace,
    pointer: Vec2,
    /// All on one object.
    sites: Vec<Spot>,
    hand: Option<Hand>,
    needs_redraw: bool,
    /// The frame of each break that has been told of.
    pub(crate) break_frames: Vec<u32>,
    news: Vec<String>,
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
            pace: Pace::default(),
            pointer: Vec2::splat(0.5),
            sites: Vec::new(),
            hand: None,
            needs_redraw: false,
            break_frames: Vec::new(),
            news: Vec::new(),
        })
    }

    /// What is playing.
    pub fn live(&self) -> &Live {
        &self.live
    }

    /// The hash that a run which ended now would record.
    pub fn state_hash(&mut self) -> Result<String, ReplayError> {
        self.live.state_hash()
    }

    /// What there has been to tell since the last call, a sentence each.
    pub fn take_news(&mut self) -> Vec<String> {
        std::mem::take(&mut self.news)
    }

    pub(crate) fn method_name(&self) -> &str {
        self.options.setup.method.name()
    }

    pub(crate) fn slowness(&self) -> u32 {
        self.pace.slowness()
    }

    /// Does what is asked. Anything that changes the scene happens in its next frame.
    pub fn handle(&mut self, input: Input) {
        let camera = self.live.scene().camera.clone();
        match input {
            Input::Point(place) => self.pointer = place,
            Input::Press => self.press(),
            Input::Release => self.hand = None,
            Input::Turn(by) => self.move_camera(&orbit::turned(&camera, by)),
            Input::Slide(by) => {
                let [from, to] = [by, Vec2::ZERO].map(|by| self.at_depth(by + 0.5, orbit::distance(&camera)));
                self.move_camera(&orbit::slid(&camera, (to - from).as_dvec3()));
            }
            Input::Wheel(steps) => match &mut self.hand {
                Some(hand) => hand.depth *= orbit::WHEEL_FACTOR.powf(steps / 2.0),
                None => self.move_camera(&orbit::zoomed(&camera, steps)),
            },
            Input::Trigger(key) => _ = self.act(&Action::Press(key)),
            Input::Command(command) => self.obey(command),
        }
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Choose(mode) => (self.mode, self.hand) = (mode, None),
            Command::Shatter => self.shatter(),
            Command::RemoveSite => drop(self.sites.pop()),
            Command::Pause | Command::Step if self.state == State::Stopped => {}
            Command::Pause => self.state = if self.state == State::Playing { State::Paused } else { State::Playing },
            Command::Step => {
                self.state = State::Paused;
                self.step();
            }
            Command::SlowDown => self.pace.slow_down(),
            Command::Reset => self.start_again(self.options.setup.scene.clone(), self.options.setup.method.clone()),
            Command::NextMethod => {
                let methods = &self.options.methods;
                let current = methods.iter().position(|method| method.name() == self.method_name()).unwrap_or(0);
                self.start_again(self.live.scene_so_far(), methods[(current + 1) % methods.len()].clone());
            }
            Command::Save => self.save(),
            // These are the window's.
            Command::Hide | Command::Quit => {}
        }
    }

    /// Runs the frames that are due after this much more time, and leaves the picture up to date.
    pub fn advance(&mut self, elapsed: Duration) {
        let start = Instant::now();
        for _ in 0..self.pace.frames_due(elapsed) {
            // Where one frame takes all the time, a second would only be hidden from the person.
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
        self.move_hand();
        for event in self.live.breaks().into_iter().skip(self.break_frames.len()) {
            let (frame, object, [x, y, z]) = (event.frame, &event.object, event.position);
            let (part, pieces) = (if event.depth > Some(0) { "a piece of " } else { "" }, event.pieces.unwrap_or(0));
            self.tell(format!(
                "Frame {frame}: {part}`{object}` broke at ({x:.3}, {y:.3}, {z:.3}) into {pieces} pieces."
            ));
            self.break_frames.push(frame);
        }
    }

    /// Returns whether the action will happen.
    fn act(&mut self, action: &Action) -> bool {
        if self.state == State::Ready {
            self.state = State::Playing;
            self.live.clear_script().unwrap_or_else(|error| self.stop(error));
        }
        let refuse = |error: shatterbench_scene::InputError| format!("Not done: {}; {}.", error.cause, error.help);
        self.state != State::Stopped && self.live.act(action).map_err(|error| self.tell(refuse(error))).is_ok()
    }

    fn move_camera(&mut self, camera: &Camera) {
        // At the edge of the world it just goes no farther.
        self.needs_redraw |= self.live.move_camera(camera).is_ok();
    }

    fn start_again(&mut self, mut scene: Scene, method: Arc<dyn Method>) {
        scene.camera = self.live.scene().camera.clone();
        let setup = Setup { scene, method: method.clone(), ..self.options.setup.clone() };
        match Live::load(&setup, &self.device) {
            Ok(live) => {
                (self.live, self.options.setup.method, self.state) = (live, method, State::Ready);
                (self.sites, self.hand, self.break_frames) = Default::default();
                self.tell(format!("Back at frame 0, with `{}`.", self.method_name()));
            }
            Err(error) => self.tell(format!("`{}` did not load: {error}", method.name())),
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
        self.tell(match save::save(scene, &self.options.folder, &heading) {
            Ok(path) => {
                let path = path.strip_prefix(".").unwrap_or(&path).display();
                format!("Saved. To measure it: shatterbench run {path} --seed {seed}")
            }
            Err(error) => format!("Not saved in {}: {error}", self.options.folder.display()),
        });
    }

    fn stop(&mut self, cause: impl std::fmt::Display) {
        self.state = State::Stopped;
        self.tell(format!("Stopped: {cause}. S saves what led here, and R resets."));
    }

    fn tell(&mut self, sentence: impl Into<String>) {
        self.news.push(sentence.into());
    }
}
