//! The untimed replay that gives a report its crack patterns and stills.

use std::io::Cursor;

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::DebandDither;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use shatterbench_results::{Pictures, Renderer, Still};
use shatterbench_scene::{Cut, Profile, Scene, Shot, Slowdown};

use crate::cracks::CrackLog;
use crate::engine::draw_until_warm;
use crate::recorder::draw_without_simulating;
use crate::{Replay, ReplayError, Setup};

const STILL_RESOLUTION: [u32; 2] = [800, 450];
/// Long enough after a shot for a ball to land and the cracks to open.
const STILL_DELAY_FRAMES: u32 = 20;
/// More would swamp a report.
const MAX_STILLS: usize = 6;
const UNSCRIPTED_STILLS: u32 = 5;
/// A picture comes back from the device within two or three frames.
const MAX_READBACK_FRAMES: u32 = 100;

/// Replays a scene for its pictures. Renderer `none` gives crack patterns alone.
/// `still_alive` is called after each frame.
pub fn take_pictures(setup: &Setup, mut still_alive: impl FnMut()) -> Result<Pictures, ReplayError> {
    let setup = &Setup { scene: setup.scene.expanded(), ..setup.clone() };
    let profile = Profile {
        resolution: STILL_RESOLUTION,
        msaa: 4,
        shadows: true,
        slowdown: Slowdown::default(),
        ..setup.profile.clone()
    };
    let mut replay = Replay::load(&Setup { profile, ..setup.clone() })?;
    replay.app.init_resource::<CrackLog>();
    let draws = setup.renderer != Renderer::None;
    let wanted = if draws { still_frames(&setup.scene) } else { Vec::new() };

    let mut stills = Vec::new();
    for frame in 0..setup.scene.frames() {
        // Only the stills are drawn, because a software rasteriser takes a good part of a second for each.
        set_drawing(&mut replay.app, wanted.contains(&frame));
        replay.step()?;
        if wanted.contains(&frame) {
            let shots_fired = setup.scene.shots.iter().filter(|shot| shot.frame() <= frame).count() as u32;
            let cuts_made = setup.scene.cuts.iter().filter(|cut| cut.frame() <= frame).count() as u32;
            stills.push(Still { frame, shots_fired, cuts_made, file: String::new(), png: capture(&mut replay.app)? });
        }
        still_alive();
    }

    let log = replay.app.world_mut().remove_resource::<CrackLog>().unwrap_or_default();
    Ok(Pictures {
        scene: setup.scene.name.clone(),
        method: setup.method.name().into(),
        drawn_by: draws.then(|| replay.adapter().name),
        objects: log.into_objects(),
        stills,
    })
}

/// The frame before the first shot or cut, and one after each and before the next. With too many, the
/// first few and the last are kept; a scene with none is shown at even steps.
fn still_frames(scene: &Scene) -> Vec<u32> {
    let actions = scene.shots.iter().map(Shot::frame).chain(scene.cuts.iter().map(Cut::frame));
    let mut starts: Vec<u32> = actions.chain([scene.frames()]).collect();
    starts.sort_unstable();
    starts.dedup();
    let mut frames: Vec<u32> = if starts.len() == 1 {
        (0..UNSCRIPTED_STILLS).map(|still| still * (scene.frames() - 1) / (UNSCRIPTED_STILLS - 1)).collect()
    } else {
        let after_shots = starts.windows(2).map(|pair| (pair[0] + STILL_DELAY_FRAMES).min(pair[1] - 1));
        starts[0].checked_sub(1).into_iter().chain(after_shots).collect()
    };
    if frames.len() > MAX_STILLS {
        frames.drain(MAX_STILLS - 1..frames.len() - 1);
    }
    frames
}

fn set_drawing(app: &mut App, is_active: bool) {
    let world = app.world_mut();
    for (mut camera, mut dither) in world.query::<(&mut Camera, &mut DebandDither)>().iter_mut(world) {
        camera.is_active = is_active;
        // Its noise makes a PNG file ten times as large.
        *dither = DebandDither::Disabled;
    }
}

#[derive(Resource)]
struct Captured(Image);

fn capture(app: &mut App) -> Result<Vec<u8>, ReplayError> {
    let failed = |cause: &dyn std::fmt::Display| ReplayError::Render(format!("no picture came back: {cause}"));
    draw_until_warm(app)?;
    let world = app.world_mut();
    let target =
        world.query_filtered::<&RenderTarget, With<Camera>>().single(world).map_err(|error| failed(&error))?.clone();
    world.spawn(Screenshot(target)).observe(|shot: On<ScreenshotCaptured>, mut commands: Commands| {
        commands.insert_resource(Captured(shot.image.clone()));
    });

    for _ in 0..MAX_READBACK_FRAMES {
        draw_without_simulating(app);
        if let Some(Captured(image)) = app.world_mut().remove_resource() {
            let mut png = Cursor::new(Vec::new());
            let pixels = image.try_into_dynamic().map_err(|error| failed(&error))?.to_rgb8();
            pixels.write_to(&mut png, image::ImageFormat::Png).map_err(|error| failed(&error))?;
            return Ok(png.into_inner());
        }
    }
    Err(failed(&"the device did not answer"))
}
