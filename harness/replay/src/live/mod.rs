//! An interactive replay, which the viewer drives.
//!
//! Each action becomes an ordinary entry of the playing scene, due in the next frame, and the script
//! phase finds it there. The scene so far therefore replays to the same state.

mod camera;

use bevy::render::settings::RenderResources;
use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{Action, Expect, FRAMES_PER_SECOND, InputError, MAX_DURATION_S, Scene};

pub use camera::Spot;

use crate::playback::Playback;
use crate::recorder::state_hash;
use crate::{Replay, ReplayError, Setup, script};

const LONGEST_SCENE_FRAMES: u32 = (MAX_DURATION_S * FRAMES_PER_SECOND) as u32;
/// The frame at which play ends. It leaves a saved scene a minute to settle within the longest duration allowed.
const LAST_FRAME: u32 = LONGEST_SCENE_FRAMES - 60 * 60;
/// The least and the most frames that a saved scene lasts after its last event. Between these bounds, it lasts as long
/// as it was played.
const SETTLING_FRAMES: [u32; 2] = [60, 300];

/// A [`Replay`] with no set end, whose scene grows as it plays.
pub struct Live {
    replay: Replay,
    /// The setup, whose scene is the playing one before its repeats are expanded.
    setup: Setup,
    device: RenderResources,
    /// The length in frames of the script that was loaded, or 0 once the script is cleared.
    script_frames: u32,
    has_actions: bool,
}

impl Live {
    /// Loads the scene on a device that a window can share.
    pub fn load(setup: &Setup, device: &RenderResources) -> Result<Self, ReplayError> {
        let mut setup = setup.clone();
        // Rapier's tolerances follow the smallest ball, so the scene names the one that may be fired before it loads.
        setup.scene.ball = setup.scene.ball.or(setup.scene.smallest_ball());
        let mut replay = Replay::load_on(&setup, Some(device.clone()))?;
        script::enable_actions(&mut replay.app);
        let script_frames = setup.scene.frames();
        let mut live = Self { replay, setup, device: device.clone(), script_frames, has_actions: false };
        live.scenes_mut().into_iter().for_each(|scene| scene.set_frames(LAST_FRAME));
        Ok(live)
    }

    /// Returns both copies of the scene: the expanded one that plays, and the one to save.
    fn scenes_mut(&mut self) -> [&mut Scene; 2] {
        [&mut self.replay.app.world_mut().resource_mut::<Playback>().into_inner().scene, &mut self.setup.scene]
    }

    /// Returns the underlying replay.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Returns the playing scene, with its repeats expanded.
    pub fn scene(&self) -> &Scene {
        self.replay.scene()
    }

    /// Returns the number of the next frame.
    pub fn frame(&self) -> u32 {
        self.replay.frames().len() as u32
    }

    /// Runs and records the next frame.
    pub fn step(&mut self) -> Result<(), ReplayError> {
        self.replay.step()
    }

    /// Returns every break so far.
    pub fn breaks(&self) -> Vec<Event> {
        self.replay.events().into_iter().filter(|event| event.kind == EventKind::Break).collect()
    }

    /// Returns the state hash that a run which ended now would record.
    pub fn state_hash(&mut self) -> Result<String, ReplayError> {
        state_hash(self.replay.app.world_mut())
    }

    /// Returns whether the method breaks an object at the sites that the user places.
    pub fn follows_sites(&self) -> bool {
        let abilities = self.setup.method.abilities();
        abilities.fractures_at_hit && abilities.breaks_solids
    }

    /// Removes the scene's timed steps. Call it before the first frame.
    pub fn clear_script(&mut self) -> Result<(), ReplayError> {
        let mut bare = self.setup.clone();
        bare.scene.clear_script();
        // Rapier's tolerances are fixed at load, so the scene is reloaded if its smallest ball has changed.
        if bare.scene.smallest_ball() != self.setup.scene.smallest_ball() {
            bare.scene.set_frames(self.script_frames);
            *self = Self::load(&bare, &self.device)?;
        }
        self.scenes_mut().into_iter().for_each(Scene::clear_script);
        script::reload_triggers(self.replay.app.world_mut());
        (self.script_frames, self.has_actions) = (0, true);
        Ok(())
    }

    /// Schedules an action for the next frame, or returns an error if it would make the scene invalid.
    pub fn act(&mut self, action: &Action) -> Result<(), InputError> {
        let frame = self.frame();
        self.scenes_mut().into_iter().try_for_each(|scene| scene.add(frame, action))?;
        if matches!(action, Action::Press(_) | Action::Shatter(..)) {
            script::reload_triggers(self.replay.app.world_mut());
        }
        self.has_actions = true;
        Ok(())
    }

    /// Returns a scene that replays all that has happened, and whatever is still due.
    pub fn scene_so_far(&self) -> Scene {
        let mut scene = self.setup.scene.clone();
        let mut frames = self.script_frames;
        if self.has_actions {
            let last_event = self.replay.events().last().map(|event| event.frame);
            let last = last_event.max(self.scene().last_scripted_frame()).unwrap_or(0);
            let delay = scene.limits.background_frames.unwrap_or(0);
            let [least, most] = SETTLING_FRAMES.map(|frames| last + delay + frames);
            // Time is added for deferred breaks, since a run fails if it ends with one still waiting.
            let waiting = self.replay.waiting_breaks() as u32;
            frames = frames.max(self.frame().clamp(least, most) + waiting).min(LONGEST_SCENE_FRAMES);
            // Methods diverge after the first break, so only that one can be expected of them all.
            scene.expect = Expect { min_breaks: u32::from(!self.breaks().is_empty()), ..Expect::default() };
        }
        scene.set_frames(frames);
        scene
    }
}
