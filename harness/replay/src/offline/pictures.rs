//! The untimed replay that gives a report its crack patterns, looks and stills.

use shatterbench_results::{Pictures, Renderer, Still};
use shatterbench_scene::{Blast, Cut, Profile, Scene, Shot};

use super::cracks::CrackLog;
use super::film::Film;
use super::looks;
use crate::{ReplayError, Setup};

const STILL_RESOLUTION: [u32; 2] = [800, 450];
/// The number of frames from a shot to its still, which is enough for a ball to land and the cracks to open.
const STILL_DELAY_FRAMES: u32 = 20;
/// The most stills of one replay. More would swamp a report.
const MAX_STILLS: usize = 6;
/// The number of stills of a scene that has no shot, cut or blast.
const UNSCRIPTED_STILLS: u32 = 5;

/// Replays a scene for its pictures. Renderer `none` gives no stills.
/// `still_alive` is called after each frame.
pub fn take_pictures(setup: &Setup, mut still_alive: impl FnMut()) -> Result<Pictures, ReplayError> {
    let setup = &Setup { scene: setup.scene.expanded(), ..setup.clone() };
    let profile = Profile { resolution: STILL_RESOLUTION, msaa: 4, shadows: true, ..setup.profile.clone() };
    let mut film = Film::load(&Setup { profile, ..setup.clone() })?;
    CrackLog::add_to(&mut film.replay.app);
    let subjects = looks::subjects(film.replay.app.world_mut());
    let draws = setup.renderer != Renderer::None;

    let mut stills = Vec::new();
    for frame in still_frames(&setup.scene).into_iter().filter(|_| draws) {
        let shots_fired = setup.scene.shots.iter().filter(|shot| shot.frame() <= frame).count() as u32;
        let cuts_made = setup.scene.cuts.iter().filter(|cut| cut.frame() <= frame).count() as u32;
        let png = film.draw(frame, &mut still_alive)?;
        let blasts = setup.scene.blasts.iter().filter(|blast| blast.frame() <= frame).count() as u32;
        stills.push(Still { frame, shots_fired, cuts_made, blasts, file: String::new(), png });
    }
    film.advance_to(setup.scene.frames(), &mut still_alive)?;

    let mut replay = film.replay;
    let log = replay.app.world_mut().remove_resource::<CrackLog>().unwrap_or_default();
    let looks = looks::measure(&replay, &subjects, still_alive);
    Ok(Pictures {
        scene: setup.scene.name.clone(),
        method: setup.method.name().into(),
        drawn_by: draws.then(|| replay.adapter().name),
        objects: log.into_objects(),
        stills,
        why_no_looks: looks.as_ref().err().cloned(),
        looks: looks.ok(),
    })
}

/// Chooses the frames for stills: one before the first shot, cut or blast, and one shortly after each. If that is too
/// many, a few are taken evenly, with the scene's last frame. A scene with no such steps is shown at even intervals.
fn still_frames(scene: &Scene) -> Vec<u32> {
    let actions = scene
        .shots
        .iter()
        .map(Shot::frame)
        .chain(scene.cuts.iter().map(Cut::frame))
        .chain(scene.blasts.iter().map(Blast::frame));
    let mut starts: Vec<u32> = actions.chain([scene.frames()]).collect();
    starts.sort_unstable();
    starts.dedup();
    let mut frames: Vec<u32> = if starts.len() == 1 {
        (0..UNSCRIPTED_STILLS).map(|still| still * (scene.frames() - 1) / (UNSCRIPTED_STILLS - 1)).collect()
    } else {
        let after_shots = starts.windows(2).map(|pair| (pair[0] + STILL_DELAY_FRAMES).min(pair[1] - 1));
        starts[0].checked_sub(1).into_iter().chain(after_shots).collect()
    };
    frames.dedup();
    frames.retain(|frame| *frame < scene.frames());
    if frames.len() > MAX_STILLS {
        let taken = (0..MAX_STILLS - 1).map(|still| frames[still * (frames.len() - 1) / (MAX_STILLS - 2)]);
        frames = taken.chain([scene.frames() - 1]).collect();
        frames.dedup();
    }
    frames
}
