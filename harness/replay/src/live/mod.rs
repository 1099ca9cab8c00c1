//! A replay that a person takes part in.
//!
//! Each action becomes an ordinary entry of the playing scene, due in the next frame, and the script
//! phase finds it there. The scene so far therefore replays to the same state.

mod sight;

use bevy::render::settings::RenderResources;
use shatterbench_results::{Event, EventKind};
use shatterbench_scene::{Action, Expect, FRAMES_PER_SECOND, InputError, MAX_DURATION_S, Scene};

pub use sight::Spot;

use crate::playback::Playback;
use crate::recorder::state_hash;
use crate::{Replay, ReplayError, Setup, script};

const LONGEST_SCENE_FRAMES: u32 = (MAX_DURATION_S * FRAMES_PER_SECOND) as u32;
/// Play ends here, which leaves a saved scene room to settle.
const LAST_FRAME: u32 = LONGEST_SCENE_FRAMES - 60 * 60;
/// How many frames a saved scene lasts after the last thing that happened: what was played, within these bounds.
const SETTLING_FRAMES: [u32; 2] = [60, 300];

/// A [`Replay`] with no set end, whose scene grows as it plays.
pub struct Live {
    replay: Replay,
    /// Its scene is the playing one, with repeats not written out.
    setup: Setup,
    device: RenderResources,
    /// The frames of the script that it was loaded with; none once that is cleared.
    script_frames: u32,
    has_actions: bool,
}

impl Live {
    /// Loads it on a device that a window can share.
    pub fn load(setup: &Setup, device: &RenderResources) -> Result<Self, ReplayError> {
        let mut setup = setup.clone();
        // Rapier's tolerances follow the smallest ball, so the scene names the one that may be fired before it loads.
        setup.scene.ball = setup.scene.ball.or(setup.scene.smallest_ball());
        let mut replay = Replay::load_on(&setup, Some(device.clone()))?;
        script::open_to_actions(&mut replay.app);
        let script_frames = setup.scene.frames();
        let mut live = Self { replay, setup, device: device.clone(), script_frames, has_actions: false };
        live.scenes_mut().into_iter().for_each(|scene| scene.set_frames(LAST_FRAME));
        Ok(live)
    }

    /// The scene that plays, and the one to save.
    fn scenes_mut(&mut self) -> [&mut Scene; 2] {
        [&mut self.replay.app.world_mut().resource_mut::<Playback>().into_inner().scene, &mut self.setup.scene]
    }

    /// What is playing.
    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// The playing scene, with each copy of an object written out.
    pub fn scene(&self) -> &Scene {
        self.replay.scene()
    }

    /// The number of the next frame.
    pub fn frame(&self) -> u32 {
        self.replay.frames().len() as u32
    }

    /// Runs and records the next frame.
    pub fn step(&mut self) -> Result<(), ReplayError> {
        self.replay.step()
    }

    /// Every break so far.
    pub fn breaks(&self) -> Vec<Event> {
        self.replay.events().into_iter().filter(|event| event.kind == EventKind::Break).collect()
    }

    /// The hash that a run which ended now would record.
    pub fn state_hash(&mut self) -> Result<String, ReplayError> {
        state_hash(self.replay.app.world_mut())
    }

    /// Whether placed sites decide the method's pieces.
    pub fn follows_sites(&self) -> bool {
        let abilities = self.setup.method.abilities();
        abilities.fractures_at_hit && abilities.breaks_solids
    }

    /// Leaves out what the scene does at set times. Call it before the first frame.
    pub fn clear_script(&mut self) -> Result<(), ReplayError> {
        let mut bare = self.setup.clone();
        bare.scene.clear_script();
        // Rapier's tolerances were settled at load.
        if bare.scene.smallest_ball() != self.setup.scene.smallest_ball() {
            bare.scene.set_frames(self.script_frames);
            *self = Self::load(&bare, &self.device)?;
        }
        self.scenes_mut().into_iter().for_each(Scene::clear_script);
        script::rearm(self.replay.app.world_mut());
        (self.script_frames, self.has_actions) = (0, true);
        Ok(())
    }

    /// Does this in the next frame, unless a scene could not hold it.
    pub fn act(&mut self, action: &Action) -> Result<(), InputError> {
        let frame = self.frame();
        self.scenes_mut().into_iter().try_for_each(|scene| scene.add(frame, action))?;
        if matches!(action, Action::Press(_) | Action::Shatter(..)) {
            script::rearm(self.replay.app.world_mut());
        }
        self.has_actions = true;
        Ok(())
    }

    /// A scene that replays all that has happened, and whatever is still due.
    pub fn scene_so_far(&self) -> Scene {
        let mut scene = self.setup.scene.clone();
        let mut frames = self.script_frames;
        if self.has_actions {
            let last_event = self.replay.events().last().map(|event| event.frame);
            let last = last_event.max(self.scene().last_scripted_frame()).unwrap_or(0);
            let delay = scene.limits.background_frames.unwrap_or(0);
            let [least, most] = SETTLING_FRAMES.map(|frames| last + delay + frames);
            // A run fails if it ends on a break that is still put off.
            let waiting = self.replay.waiting_breaks() as u32;
            frames = frames.max(self.frame().clamp(least, most) + waiting).min(LONGEST_SCENE_FRAMES);
            // Methods part ways at the first break, so no later one can be asked of them all.
            scene.expect = Expect { min_breaks: u32::from(!self.breaks().is_empty()), ..Expect::default() };
        }
        scene.set_frames(frames);
        scene
    }
}
