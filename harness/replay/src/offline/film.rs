//! An untimed replay that draws the frames that it is asked for, and no others.

use std::io::Cursor;
use std::time::{Duration, Instant};

use bevy::camera::RenderTarget;
use bevy::core_pipeline::tonemapping::DebandDither;
use bevy::prelude::*;
use bevy::render::view::screenshot::{CapturedScreenshots, Screenshot};
use shatterbench_results::Adapter;

use crate::engine::{draw_until_warm, wait_for_device};
use crate::playback::Playback;
use crate::{Replay, ReplayError, Setup};

/// The longest wait for a screenshot. The device has finished by then, so only a copy on another thread is awaited.
const MAX_READBACK: Duration = Duration::from_secs(60);
const READBACK_POLL: Duration = Duration::from_millis(1);

/// A loaded scene, to take pictures of.
pub struct Film {
    pub(crate) replay: Replay,
    has_drawn: bool,
}

impl Film {
    /// Loads a scene, to be drawn at the profile's resolution.
    pub fn load(setup: &Setup) -> Result<Self, ReplayError> {
        let mut film = Self { replay: Replay::load(setup)?, has_drawn: false };
        film.set_drawing(false);
        Ok(film)
    }

    /// Describes the adapter that draws the pictures.
    pub fn adapter(&self) -> Adapter {
        self.replay.adapter()
    }

    /// Runs the frames before `frame` without drawing them, because a software rasteriser takes long over each.
    /// `still_alive` is called after each frame.
    pub(crate) fn advance_to(&mut self, frame: u32, mut still_alive: impl FnMut()) -> Result<(), ReplayError> {
        while self.replay.frames().len() < frame as usize && !self.replay.is_over() {
            self.replay.step()?;
            still_alive();
        }
        Ok(())
    }

    /// Runs on to a frame that has not run yet, and returns it as a PNG file.
    pub fn draw(&mut self, frame: u32, still_alive: impl FnMut()) -> Result<Vec<u8>, ReplayError> {
        self.advance_to(frame, still_alive)?;
        if self.replay.frames().len() != frame as usize || self.replay.is_over() {
            return Err(no_picture(format!("frame {frame} is not ahead")));
        }
        self.set_drawing(true);
        if !std::mem::replace(&mut self.has_drawn, true) {
            // Dithering is off for pictures, which needs other pipelines than those that were warmed at load.
            draw_until_warm(&mut self.replay.app)?;
        }
        let image = self.step_and_capture()?;
        self.set_drawing(false);

        let mut png = Cursor::new(Vec::new());
        let pixels = image.try_into_dynamic().map_err(no_picture)?.to_rgb8();
        pixels.write_to(&mut png, image::ImageFormat::Png).map_err(no_picture)?;
        Ok(png.into_inner())
    }

    /// Sets the time of the next frame to that of `frame`, without running the frames between. Bodies stay where they
    /// are, so this seeks only for pieces that are drawn from the time alone.
    pub fn set_time(&mut self, frame: u32) {
        self.replay.app.world_mut().resource_mut::<Playback>().frame = frame;
    }

    fn set_drawing(&mut self, is_active: bool) {
        let world = self.replay.app.world_mut();
        for (mut camera, mut dither) in world.query::<(&mut Camera, &mut DebandDither)>().iter_mut(world) {
            camera.is_active = is_active;
            // Dithering's noise would make a picture's file ten times as large.
            *dither = DebandDither::Disabled;
        }
    }

    fn step_and_capture(&mut self) -> Result<Image, ReplayError> {
        let world = self.replay.app.world_mut();
        let target = world.query_filtered::<&RenderTarget, With<Camera>>().single(world).map_err(no_picture)?.clone();
        let request = world.spawn(Screenshot(target)).id();
        self.replay.step()?;

        // The screenshot is read straight from Bevy's channel. Bevy's own event would come some frames later, and each
        // of those would have to be run.
        let world = self.replay.app.world_mut();
        world.despawn(request);
        let pictures = world.resource::<CapturedScreenshots>().lock().map_err(no_picture)?;
        let start = Instant::now();
        while start.elapsed() < MAX_READBACK {
            wait_for_device(world.resource());
            if let Ok((_, image)) = pictures.recv_timeout(READBACK_POLL) {
                return Ok(image);
            }
        }
        Err(no_picture("the device did not answer"))
    }
}

fn no_picture(cause: impl std::fmt::Display) -> ReplayError {
    ReplayError::Render(format!("no picture came back: {cause}"))
}
