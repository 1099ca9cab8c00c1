//! Gives new pieces a previous pose for their motion vectors.
//!
//! Bevy takes a skin's previous joints from the last frame's buffer, at the skin's present offset. For a new skin, that
//! buffer holds zeros or another skin's joints, so TAA and motion blur would smear the pieces across the screen.

use bevy::core_pipeline::prepass::MotionVectorPrepass;
use bevy::ecs::entity::EntityHashMap;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::pbr::{SkinUniforms, extract_skins};
use bevy::prelude::*;
use bevy::render::renderer::RenderQueue;
use bevy::render::{Extract, RenderApp};

use super::batch::BatchSkin;

pub(super) fn add_to(app: &mut App) {
    if let Some(render_app) = app.get_sub_app_mut(RenderApp) {
        render_app.add_systems(ExtractSchedule, seed_previous_joints.after(extract_skins));
    }
}

/// The index of a skin's first joint in Bevy's buffer, and its joints' entities.
type SkinSlot = (u32, Vec<Entity>);

fn seed_previous_joints(
    mut placements: Local<EntityHashMap<SkinSlot>>,
    (uniforms, queue): (If<Res<SkinUniforms>>, Res<RenderQueue>),
    cameras: Extract<Query<(), With<MotionVectorPrepass>>>,
    batches: Extract<Query<(Entity, &SkinnedMesh), With<BatchSkin>>>,
) {
    if cameras.is_empty() {
        return placements.clear();
    }
    placements.retain(|batch, _| uniforms.skin_index((*batch).into()).is_some());
    for (batch, skin) in &batches {
        let Some(first) = uniforms.skin_index(batch.into()) else { continue };
        let known = placements.get(&batch).filter(|(known_first, _)| *known_first == first).map(|(_, joints)| joints);
        if known == Some(&skin.joints) {
            continue;
        }
        let is_new = |joint: &usize| known.is_none_or(|known| known[*joint] != skin.joints[*joint]);
        for index in (0..skin.joints.len()).filter(is_new).map(|joint| first as usize + joint) {
            let offset = (index * size_of::<Mat4>()) as u64;
            // Bevy is about to make this buffer the previous one. If it is too small, Bevy fills both anew.
            if let Some(matrix) = uniforms.current_staging_buffer.get(index)
                && offset + size_of::<Mat4>() as u64 <= uniforms.current_buffer.size()
            {
                let bytes = matrix.to_cols_array().map(f32::to_ne_bytes);
                queue.write_buffer(&uniforms.current_buffer, offset, bytes.as_flattened());
            }
        }
        placements.insert(batch, (first, skin.joints.clone()));
    }
}
