//! The settings that lower each part of the impact frame.

use shatterbench_results::{BreakableRecord, Case, EventKind, FramePart, Phase};

use crate::model::Panel;
use crate::trades::pieces_made;

// The cheapest values that a scene accepts.
const FEWEST_PIECES: u32 = 2;
const LEAST_RADIUS: f64 = 0.001;
const SHORTEST_FREEZE_S: f64 = 0.02;
const GREATEST_SIMPLE_SIZE: f64 = 10_000.0;
const LEAST_RESOLUTION: u64 = 16;

#[derive(Clone, Copy)]
enum Setting {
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

/// The strongest first, without those that are already at their cheapest or cannot act on this case.
pub(super) fn remedies(part: &FramePart, panel: &Panel, case: &Case) -> Vec<&'static str> {
    use Setting::*;
    let settings: &[Setting] = match (part.phase, part.name.as_deref()) {
        (Phase::Script, Some("sites" | "cells")) => &[Pieces, Background, BreaksPerFrame],
        (Phase::Script, Some("clipping")) => &[Pieces, Radius, Mesh, Background, BreaksPerFrame],
        (Phase::Script, Some("colliders")) => &[ColliderFit, Pieces, Background, BreaksPerFrame],
        (Phase::Script, Some("meshes")) | (Phase::Render, _) => &[Pieces, Mesh, BreaksPerFrame],
        (Phase::Physics, Some("broad phase" | "narrow phase" | "CCD")) => &[ColliderFit, SimpleSize, Pieces],
        (Phase::Physics, Some("solver" | "islands")) => &[Pieces, SimpleSize, LivePieces, Freeze],
        (Phase::Physics, Some("hand-over")) => &[Pieces, ColliderFit, BreaksPerFrame],
        (Phase::Script | Phase::Physics | Phase::Other, _) => &[Pieces, BreaksPerFrame],
        (Phase::Gpu, _) => &[Resolution, Msaa, Shadows],
    };
    settings.iter().filter_map(|setting| remedy(*setting, panel, case)).collect()
}

fn remedy(setting: Setting, panel: &Panel, case: &Case) -> Option<&'static str> {
    let is_impact = |frame: u32| Some(frame as usize) == case.impact_frame();
    let breaks = || case.events().iter().filter(|event| event.kind == EventKind::Break && is_impact(event.frame));
    let broken = || panel.breakables().filter(|object| breaks().any(|event| object.has_name(&event.object)));
    let is_cut_at_hit = |object: &BreakableRecord| {
        let name = object.method().unwrap_or(&case.id.method);
        panel.manifest.methods.iter().any(|method| method.name == name && method.fractures_at_hit)
    };
    let limit = |key: &str| panel.scene()?.limit(key);
    let picture = |key: &str| panel.manifest.profiles.first()?.keys.get(key);
    let (can_help, text) = match setting {
        Setting::Pieces => (breaks().any(|event| event.pieces > Some(FEWEST_PIECES)), "fewer fracture.pieces"),
        Setting::Radius => {
            let radius = |object: BreakableRecord| object.fracture("radius")?.as_f64();
            let can_shrink =
                broken().filter(is_cut_at_hit).any(|object| radius(object).is_none_or(|radius| radius > LEAST_RADIUS));
            (can_shrink, "a small fracture.radius")
        }
        Setting::Mesh => (broken().any(|object| object.is_mesh()), "a lighter mesh"),
        Setting::Background => (
            limit("background_frames").is_none() && broken().any(|object| is_cut_at_hit(&object)),
            "limits.background_frames, which moves it to another thread",
        ),
        Setting::BreaksPerFrame => {
            (breaks().count() > 1 && limit("breaks_per_frame") != Some(1.0), "a low limits.breaks_per_frame")
        }
        Setting::ColliderFit => {
            let has_spare_hulls = case.runs()[0].facts.hulls.is_none_or(|hulls| u64::from(hulls) > pieces_made(case));
            let is_closer = |object: BreakableRecord| object.fracture("collider_fit").is_none_or(|fit| fit != "hull");
            (has_spare_hulls && broken().any(is_closer), "fracture.collider_fit = hull")
        }
        Setting::SimpleSize => (limit("simple_size") != Some(GREATEST_SIMPLE_SIZE), "a large limits.simple_size"),
        Setting::Freeze => {
            (limit("freeze_s") != Some(SHORTEST_FREEZE_S), "for the frames after it, a short limits.freeze_s")
        }
        Setting::LivePieces => (limit("live_pieces") != Some(1.0), "a low limits.live_pieces"),
        Setting::Resolution => {
            let sides = picture("resolution").and_then(|sides| sides.as_array());
            (
                sides.into_iter().flatten().any(|side| side.as_u64() > Some(LEAST_RESOLUTION)),
                "a lower profile.resolution",
            )
        }
        Setting::Msaa => (picture("msaa").is_some_and(|samples| samples != 1), "profile.msaa = 1"),
        Setting::Shadows => (picture("shadows").is_some_and(|shadows| shadows == true), "profile.shadows = false"),
    };
    can_help.then_some(text)
}
