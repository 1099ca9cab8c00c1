//! The settings that lower each part of a frame.

use shatterbench_results::{BreakFrame, BreakableRecord, Case, Event, Phase, SceneRecord};

use crate::model::Panel;

/// The lowest `fracture.pieces` that a scene accepts.
const MIN_PIECES: u32 = 2;
/// The lowest `fracture.radius` that a scene accepts.
const MIN_RADIUS_M: f64 = 0.001;
/// The lowest `limits.freeze_s` that a scene accepts.
const MIN_FREEZE_S: f64 = 0.02;
/// The highest `limits.simple_size` that a scene accepts.
const MAX_SIMPLE_SIZE_M: f64 = 10_000.0;
/// The lowest width or height that a profile accepts, in pixels.
const MIN_RESOLUTION: u64 = 16;

#[derive(Clone, Copy)]
enum Setting {
    MaxDepth,
    Pieces,
    Radius,
    Mesh,
    Background,
    BreaksPerFrame,
    ColliderFit,
    SimpleSize,
    Freeze,
    LivePieces,
    Resolution,
    Msaa,
    Shadows,
}

/// A frame of one case that the advice should make faster.
pub(crate) struct SlowFrame<'a> {
    pub panel: &'a Panel<'a>,
    pub case: &'a Case,
    pub frame: usize,
}

/// Returns the settings that lower a phase, or a traced part of it, with the strongest first. Leaves out the settings
/// that are already at their cheapest or cannot affect this frame.
pub(crate) fn remedies(slow: &SlowFrame, phase: Phase, part: Option<&str>) -> Vec<&'static str> {
    use Setting::*;
    let settings: &[Setting] = match (phase, part) {
        (Phase::Script, Some("sites" | "cells")) => &[MaxDepth, Pieces, Background, BreaksPerFrame],
        (Phase::Script, Some("clipping")) => &[MaxDepth, Pieces, Radius, Mesh, Background, BreaksPerFrame],
        (Phase::Script, Some("colliders")) => &[MaxDepth, ColliderFit, Pieces, Background, BreaksPerFrame],
        (Phase::Script, Some("meshes")) | (Phase::Render, _) => &[MaxDepth, Pieces, Mesh, BreaksPerFrame],
        (Phase::Physics, Some("broad phase" | "narrow phase" | "CCD")) => &[MaxDepth, ColliderFit, SimpleSize, Pieces],
        (Phase::Physics, Some("hand-over")) => &[MaxDepth, Pieces, ColliderFit, BreaksPerFrame],
        (Phase::Physics, _) => &[MaxDepth, Pieces, SimpleSize, LivePieces, Freeze],
        (Phase::Script | Phase::Other, _) => &[MaxDepth, Pieces, BreaksPerFrame],
        (Phase::Gpu, _) => &[Resolution, Msaa, Shadows],
    };
    // A frame with no break is slow because of the last break's debris. Before any break, only graphics settings help.
    let latest = BreakFrame::latest(slow.case.events(), slow.frame);
    let usable = settings.iter().filter(|_| latest.is_some() || phase == Phase::Gpu);
    usable.filter_map(|setting| remedy(*setting, slow, latest.as_ref())).collect()
}

fn remedy(
    setting: Setting,
    &SlowFrame { panel, case, frame }: &SlowFrame,
    latest: Option<&BreakFrame>,
) -> Option<&'static str> {
    let breaks = || latest.into_iter().flat_map(|latest| &latest.breaks);
    let is_break_frame = latest.is_some_and(|latest| latest.frame == frame);
    let broken = || panel.breakables().filter(|object| breaks().any(|event| object.has_name(&event.object)));
    let is_cut_at_hit = |object: &BreakableRecord| {
        let name = object.method().unwrap_or(&case.id.method);
        panel.manifest.methods.iter().any(|method| method.name == name && method.fractures_at_hit)
    };
    let (limits, profile) = (panel.scene().map(SceneRecord::limits).unwrap_or_default(), panel.profile);
    let (can_help, text) = match setting {
        Setting::MaxDepth => {
            // A cut breaks a piece whatever its depth.
            let is_cut = |event: &&&Event| event.cause.as_deref().is_some_and(|cause| cause.starts_with("cut."));
            let has_broken_again = breaks().filter(|event| !is_cut(event)).any(|event| event.depth > Some(0));
            (has_broken_again, "fracture.max_depth = 0, so that pieces do not break again")
        }
        Setting::Pieces => (breaks().any(|event| event.pieces > Some(MIN_PIECES)), "fewer fracture.pieces"),
        Setting::Radius => {
            let can_shrink = broken()
                .filter(is_cut_at_hit)
                .any(|object| object.radius_m().is_none_or(|radius| radius > MIN_RADIUS_M));
            (is_break_frame && can_shrink, "a small fracture.radius")
        }
        Setting::Mesh => (broken().any(|object| object.is_mesh()), "a lighter mesh"),
        Setting::Background => (
            is_break_frame
                && limits.background_frames.is_none()
                && case.guesses().is_none_or(|it| it.unguessed_breaks > 0)
                && broken().any(|object| is_cut_at_hit(&object)),
            "limits.background_frames, which moves it to another thread",
        ),
        Setting::BreaksPerFrame => (
            is_break_frame && breaks().count() > 1 && limits.breaks_per_frame != Some(1),
            "a low limits.breaks_per_frame",
        ),
        Setting::ColliderFit => {
            let has_spare_hulls = case.runs()[0].facts.hulls.is_none_or(|hulls| u64::from(hulls) > case.pieces_made());
            (has_spare_hulls && broken().any(|object| !object.has_hull_colliders()), "fracture.collider_fit = hull")
        }
        Setting::SimpleSize => (limits.simple_size_m != Some(MAX_SIMPLE_SIZE_M), "a large limits.simple_size"),
        Setting::Freeze => (
            limits.freeze_s != Some(MIN_FREEZE_S),
            if is_break_frame { "for the frames after it, a short limits.freeze_s" } else { "a short limits.freeze_s" },
        ),
        Setting::LivePieces => (limits.live_pieces != Some(1), "a low limits.live_pieces"),
        Setting::Resolution => {
            (profile.resolution().into_iter().flatten().any(|side| side > MIN_RESOLUTION), "a lower profile.resolution")
        }
        Setting::Msaa => (profile.msaa().is_some_and(|samples| samples != 1), "profile.msaa = 1"),
        Setting::Shadows => (profile.shadows() == Some(true), "profile.shadows = false"),
    };
    can_help.then_some(text)
}
