//! Adds what a person does to a scene, as ordinary entries, and writes the scene out again.

use std::path::{Path, PathBuf};

use shatterbench_fracture::DVec3;

use crate::data::drag::Drag;
use crate::data::lists::Numbers;
use crate::data::lookup::ObjectLookup;
use crate::data::scene::{Camera, Expect, Scene};
use crate::data::shot::Shot;
use crate::data::trigger::{Press, Trigger};
use crate::error::{InputError, Violation};
use crate::ranges::{COORDINATES, MAX_SHOTS, MAX_TRIGGERS};
use crate::time::{FRAMES_PER_SECOND, frame_at};
use crate::validate::values::{at_most, each_within};

/// The precision to which points are rounded so that people can read the file: 0.01 mm.
const STEPS_PER_METRE: f64 = 1e5;
/// The precision to which times are rounded: 1 ms.
const STEPS_PER_SECOND: f64 = 1e3;
/// The speed of the pieces after [`Action::Shatter`], in m/s. It opens the cracks and leaves their pattern in view.
const SHATTER_SPEED: f64 = 1.0;

/// Something that a person does in the viewer. Points are in world coordinates.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    /// Fires the scene's [`Ball`](crate::Ball).
    Fire {
        /// The ball's starting point.
        from: [f64; 3],
        /// The point that the ball is aimed at.
        at: [f64; 3],
    },
    /// Presses a trigger's key.
    Press(String),
    /// Breaks the whole object of this name at these sites.
    Shatter(String, Vec<[f64; 3]>),
    /// Takes hold of the object of this name at this point, and holds it still for a frame.
    Grip(String, [f64; 3]),
    /// Extends the latest drag by one frame, in which the hand moves to this point.
    Pull([f64; 3]),
}

fn rounded(point: [f64; 3]) -> [f64; 3] {
    point.map(|length| (length * STEPS_PER_METRE).round() / STEPS_PER_METRE + 0.0)
}

fn rounded_list(point: [f64; 3]) -> Numbers<3, 3> {
    Numbers(rounded(point).into())
}

fn time_of(frame: u32) -> f64 {
    (f64::from(frame) / FRAMES_PER_SECOND * STEPS_PER_SECOND).round() / STEPS_PER_SECOND
}

impl Scene {
    /// Adds an action to the script, due in this frame. If the entry would be invalid, returns an error and leaves the
    /// scene's meaning unchanged.
    pub fn add(&mut self, frame: u32, action: &Action) -> Result<(), InputError> {
        if let Action::Shatter(name, _) | Action::Grip(name, _) = action
            && !self.objects.iter().any(|object| object.name == *name && object.repeat.is_none())
        {
            // An entry can name one copy of a repeated object only in the expanded scene.
            *self = self.expanded();
        }
        self.add_at(time_of(frame), action.clone()).map_err(|violation| self.input_error(violation))
    }

    fn add_at(&mut self, time_s: f64, action: Action) -> Result<(), Violation> {
        match action {
            Action::Fire { from, at } => {
                let shot = Shot::single(time_s, rounded(from), rounded(at), self.ball.unwrap_or_default());
                at_most("shot", self.count_rounds() + 1, MAX_SHOTS)?;
                ObjectLookup::of(self).validate_shot("shot", &shot)?;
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
                    point: Some(rounded_list(middle.into())),
                    speed: SHATTER_SPEED,
                    sites: Some(sites.into_iter().map(rounded_list).collect()),
                };
                at_most("trigger", self.triggers.len() + 1, MAX_TRIGGERS)?;
                trigger.validate("trigger", &ObjectLookup::of(self))?;
                self.triggers.push(trigger);
            }
            Action::Grip(object, point) => {
                let drag = Drag { time_s, object, interval_s: None, path: vec![rounded_list(point); 2] };
                drag.validate("drag", &ObjectLookup::of(self))?;
                self.drags.push(drag);
                self.validate_drag_totals().inspect_err(|_| drop(self.drags.pop()))?;
            }
            Action::Pull(point) => {
                each_within("drag.path", &point, COORDINATES)?;
                let Some(last) = self.drags.len().checked_sub(1) else { return Ok(()) };
                self.drags[last].path.push(rounded_list(point));
                self.validate_drag_totals().inspect_err(|_| drop(self.drags[last].path.pop()))?;
            }
        }
        Ok(())
    }

    fn input_error(&self, violation: Violation) -> InputError {
        InputError::new(format!("the scene `{}`", self.name), violation.cause, violation.help)
    }

    /// Moves the camera, or returns an error if the new pose is not valid in a scene.
    pub fn move_camera(&mut self, to: &Camera) -> Result<(), InputError> {
        let camera = Camera { position: rounded(to.position), look_at: rounded(to.look_at) };
        camera.validate().map_err(|violation| self.input_error(violation))?;
        self.camera = camera;
        Ok(())
    }

    /// Sets the scene's duration to this many frames.
    pub fn set_frames(&mut self, frames: u32) {
        self.duration_s = time_of(frames);
    }

    /// Removes every step that happens at a set time, and resets `[expect]`.
    pub fn clear_script(&mut self) {
        (self.shots, self.cuts, self.blasts, self.presses, self.drags) = Default::default();
        self.triggers.retain(|trigger| trigger.time_s.is_none());
        self.expect = Expect::default();
    }

    /// Returns the last frame in which anything happens at a set time, if anything does. The scene must be expanded.
    pub fn last_scripted_frame(&self) -> Option<u32> {
        let times = (self.shots.iter().map(|shot| shot.time_s))
            .chain(self.cuts.iter().map(|cut| cut.time_s))
            .chain(self.blasts.iter().map(|blast| blast.time_s))
            .chain(self.presses.iter().map(|press| press.time_s))
            .chain(self.triggers.iter().filter_map(|trigger| trigger.time_s));
        times.map(frame_at).chain(self.drags.iter().map(|drag| drag.frames().end)).max()
    }

    /// Returns the distinct keys that the scene's triggers wait for, in lower case.
    pub fn trigger_keys(&self) -> Vec<String> {
        let keys = self.triggers.iter().filter_map(|trigger| Some(trigger.key.as_ref()?.to_ascii_lowercase()));
        keys.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// Returns every path of a mesh or a texture in the scene.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let meshes = self.objects.iter_mut().flat_map(|object| [&mut object.mesh, &mut object.prefab_mesh]).flatten();
        meshes.chain(self.materials.textures_mut())
    }

    /// Returns the path from `folder` to the folder that the scene's paths are relative to.
    pub fn relative_folder_from(&self, folder: &Path) -> std::io::Result<PathBuf> {
        // Symbolic links are resolved first, since `..` leads to the parent of a link's target.
        let [own, other] = [&self.folder, folder].map(|folder| Path::new(".").join(folder).canonicalize());
        let own = own?;
        Ok(pathdiff::diff_paths(&own, other?).unwrap_or(own))
    }

    /// Serialises the scene as the text of a TOML file.
    pub fn to_toml(&self) -> Result<String, InputError> {
        let refuse = |error: toml::ser::Error| Violation::new("", error.to_string(), "give its files Unicode names");
        toml::to_string(self).map_err(|error| self.input_error(refuse(error)))
    }
}
