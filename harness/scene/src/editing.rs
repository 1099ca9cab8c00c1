//! Adds what a person does to a scene, as ordinary entries, and writes the scene out again.

use std::path::{Path, PathBuf};

use shatterbench_fracture::DVec3;

use crate::data::drag::Drag;
use crate::data::lists::Numbers;
use crate::data::lookup::Lookup;
use crate::data::scene::{Camera, Expect, Scene};
use crate::data::shot::Shot;
use crate::data::trigger::{Press, Trigger};
use crate::error::{InputError, Violation};
use crate::ranges::{COORDINATES, MAX_SHOTS, MAX_TRIGGERS};
use crate::time::{FRAMES_PER_SECOND, frame_at};
use crate::validate::values::{at_most, each_within};

/// Points are kept to a hundredth of a millimetre, and times to a millisecond, so that people can read the file.
const STEPS_A_METRE: f64 = 1e5;
const STEPS_A_SECOND: f64 = 1e3;
/// Enough, in m/s, to open the cracks between sites and leave their pattern in view.
const SHATTER_SPEED: f64 = 1.0;

/// Something that a person does. Points are in the world.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Fires the scene's [`Ball`](crate::Ball).
    Fire {
        /// Where it starts.
        from: [f64; 3],
        /// What it is aimed at.
        at: [f64; 3],
    },
    /// Presses a trigger's key.
    Press(String),
    /// Breaks the whole object of this name at these sites.
    Shatter(String, Vec<[f64; 3]>),
    /// Takes hold of the object of this name at this point, and holds it still for a frame.
    Grip(String, [f64; 3]),
    /// Makes the latest grip last a frame longer, in which the hand moves to this point.
    Pull([f64; 3]),
}

fn rounded(point: [f64; 3]) -> [f64; 3] {
    point.map(|length| (length * STEPS_A_METRE).round() / STEPS_A_METRE + 0.0)
}

fn listed(point: [f64; 3]) -> Numbers<3, 3> {
    Numbers(rounded(point).into())
}

fn time_of(frame: u32) -> f64 {
    (f64::from(frame) / FRAMES_PER_SECOND * STEPS_A_SECOND).round() / STEPS_A_SECOND
}

impl Scene {
    /// Adds an entry that is due in this frame. If that would break a rule, the scene means what it did before.
    pub fn add(&mut self, frame: u32, action: &Action) -> Result<(), InputError> {
        if let Action::Shatter(name, _) | Action::Grip(name, _) = action
            && !self.objects.iter().any(|object| object.name == *name && object.repeat.is_none())
        {
            // Only then does one copy have a name that an entry can use.
            *self = self.expanded();
        }
        self.add_at(time_of(frame), action.clone()).map_err(|violation| self.refusal(violation))
    }

    fn add_at(&mut self, time_s: f64, action: Action) -> Result<(), Violation> {
        match action {
            Action::Fire { from, at } => {
                let shot = Shot::single(time_s, rounded(from), rounded(at), self.ball.unwrap_or_default());
                at_most("shot", self.count_rounds() + 1, MAX_SHOTS)?;
                Lookup::of(self).validate_shot("shot", &shot)?;
                self.shots.push(shot);
            }
            Action::Press(key) => {
                let press = Press { time_s, key };
                at_most("press", self.presses.len() + 1, MAX_TRIGGERS)?;
                press.validate("press", self)?;
                self.presses.push(press);
            }
            Action::Shatter(object, sites) => {
                let middle = sites.iter().copied().map(DVec3::from).sum::<DVec3>() / sites.len().max(1) as f64;
                let trigger = Trigger {
                    object,
                    collision: false,
                    time_s: Some(time_s),
                    key: None,
                    volume: None,
                    by: None,
                    point: Some(listed(middle.into())),
                    speed: SHATTER_SPEED,
                    sites: Some(sites.into_iter().map(listed).collect()),
                };
                at_most("trigger", self.triggers.len() + 1, MAX_TRIGGERS)?;
                trigger.validate("trigger", &Lookup::of(self))?;
                self.triggers.push(trigger);
            }
            Action::Grip(object, point) => {
                let drag = Drag { time_s, object, interval_s: None, path: vec![listed(point); 2] };
                drag.validate("drag", &Lookup::of(self))?;
                self.drags.push(drag);
                self.validate_drag_totals().inspect_err(|_| drop(self.drags.pop()))?;
            }
            Action::Pull(point) => {
                each_within("drag.path", &point, COORDINATES)?;
                let Some(last) = self.drags.len().checked_sub(1) else { return Ok(()) };
                self.drags[last].path.push(listed(point));
                self.validate_drag_totals().inspect_err(|_| drop(self.drags[last].path.pop()))?;
            }
        }
        Ok(())
    }

    fn refusal(&self, violation: Violation) -> InputError {
        InputError::new(format!("the scene `{}`", self.name), violation.cause, violation.help)
    }

    /// Moves the camera, unless no scene could have it there.
    pub fn move_camera(&mut self, to: &Camera) -> Result<(), InputError> {
        let camera = Camera { position: rounded(to.position), look_at: rounded(to.look_at) };
        camera.validate().map_err(|violation| self.refusal(violation))?;
        self.camera = camera;
        Ok(())
    }

    /// Makes it last this many frames.
    pub fn set_frames(&mut self, frames: u32) {
        self.duration_s = time_of(frames);
    }

    /// Removes everything that happens at a set time, and what was expected of it.
    pub fn clear_script(&mut self) {
        (self.shots, self.cuts, self.blasts, self.presses, self.drags) = Default::default();
        self.triggers.retain(|trigger| trigger.time_s.is_none());
        self.expect = Expect::default();
    }

    /// The last frame in which anything happens at a set time, if anything does. The scene must be expanded.
    pub fn last_scripted_frame(&self) -> Option<u32> {
        let times = (self.shots.iter().map(|shot| shot.time_s))
            .chain(self.cuts.iter().map(|cut| cut.time_s))
            .chain(self.blasts.iter().map(|blast| blast.time_s))
            .chain(self.presses.iter().map(|press| press.time_s))
            .chain(self.triggers.iter().filter_map(|trigger| trigger.time_s));
        times.map(frame_at).chain(self.drags.iter().map(|drag| drag.frames().end)).max()
    }

    /// The keys that its triggers wait for, each once.
    pub fn trigger_keys(&self) -> Vec<String> {
        let keys = self.triggers.iter().filter_map(|trigger| Some(trigger.key.as_ref()?.to_ascii_lowercase()));
        keys.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Every path of a mesh or a texture in it.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let meshes = self.objects.iter_mut().flat_map(|object| [&mut object.mesh, &mut object.prefab_mesh]).flatten();
        meshes.chain(self.materials.textures_mut())
    }

    /// The path from `folder` to the folder that its paths are relative to.
    pub fn way_from(&self, folder: &Path) -> std::io::Result<PathBuf> {
        // Links are resolved first, since `..` leads out of where a folder really is.
        let [own, other] = [&self.folder, folder].map(|folder| Path::new(".").join(folder).canonicalize());
        let own = own?;
        Ok(pathdiff::diff_paths(&own, other?).unwrap_or(own))
    }

    /// The text of a file that reads as this scene.
    pub fn to_toml(&self) -> Result<String, InputError> {
        let refuse = |error: toml::ser::Error| Violation::new("", error.to_string(), "give its files Unicode names");
        toml::to_string(self).map_err(|error| self.refusal(refuse(error)))
    }
}
