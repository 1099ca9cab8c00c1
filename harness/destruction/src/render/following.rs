//! Keeps the entities that draw a body in step with its bounds, its visibility and its appearance.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::RenderLayers;
use bevy::light::{NotShadowCaster, NotShadowReceiver};
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;

use super::appearance::{Appearance, AppearanceBundle, AppearanceData};
use super::batch::{BatchSkin, Skins};
use super::drawing::FurtherMeshes;

type BatchData<'a> = (Entity, &'a Mesh3d, &'a mut BatchSkin, &'a mut SkinnedMesh, &'a mut Transform, &'a mut Aabb);
type PieceData<'a> = (&'a Transform, Option<&'a ChildOf>, Option<&'a Visibility>, AppearanceData);

/// Fits each batch's bounds round its pieces, for culling and sorting, and despawns the batch once its last piece is
/// gone. A piece whose appearance has changed moves to a copy of the batch.
pub(super) fn follow_pieces(
    mut commands: Commands,
    skins: Res<Skins>,
    mut batches: Query<BatchData>,
    pieces: Query<PieceData, Without<BatchSkin>>,
    parents: Query<&GlobalTransform>,
) {
    for (entity, mesh, mut batch, mut skin, mut pose, mut bounds) in &mut batches {
        let (mut low, mut high, mut copies) = (Vec3::INFINITY, Vec3::NEG_INFINITY, Vec::new());
        let mut last_drawn = None;
        for joint in 0..batch.pieces.len() {
            let Some(piece) = batch.pieces[joint] else { continue };
            // Consecutive skin joints are often meshlets of one piece, which has to be checked only once.
            if last_drawn == Some(piece) && skin.joints[joint] == piece {
                continue;
            }
            let mut drawn_at = skins.hidden_joint;
            if let Ok((own, parent, visibility, appearance)) = pieces.get(piece) {
                let parent = parent.and_then(|parent| parents.get(parent.parent()).ok());
                let centre = parent.map_or(own.translation, |parent| parent.transform_point(own.translation));
                let radius = batch.extents[joint].radius;
                (low, high) = (low.min(centre - radius), high.max(centre + radius));
                let is_shown = visibility != Some(&Visibility::Hidden);
                if is_shown && batch.appearance.matches(appearance) {
                    (drawn_at, last_drawn) = (piece, Some(piece));
                } else if is_shown {
                    move_piece(&mut batch, joint, Appearance::new(appearance), &mut copies);
                }
            } else {
                batch.pieces[joint] = None;
            }
            if skin.joints[joint] != drawn_at {
                skin.joints[joint] = drawn_at;
            }
        }
        if low.x > high.x {
            commands.entity(entity).despawn();
            continue;
        }
        pose.set_if_neq(Transform::from_translation(low.midpoint(high)));
        bounds.set_if_neq(Aabb::from_min_max((low - high) / 2.0, (high - low) / 2.0));
        for copy in copies {
            let (mesh, bounds) = (mesh.0.clone(), (*pose, *bounds));
            commands.queue(move |world: &mut World| copy.spawn(world, mesh, bounds));
        }
    }
}

fn move_piece(batch: &mut BatchSkin, joint: usize, appearance: Appearance, copies: &mut Vec<BatchSkin>) {
    let index = copies.iter().position(|copy| copy.appearance == appearance).unwrap_or(copies.len());
    if index == copies.len() {
        let mut copy = batch.clone();
        copy.pieces.fill(None);
        copy.appearance = appearance;
        copies.push(copy);
    }
    copies[index].pieces[joint] = batch.pieces[joint].take();
}

type AppearanceChanged = Or<(Changed<RenderLayers>, Added<NotShadowCaster>, Added<NotShadowReceiver>)>;

/// Passes a body's appearance to the children that draw its further materials.
pub(super) fn follow_bodies(mut commands: Commands, bodies: Query<Entity, (With<FurtherMeshes>, AppearanceChanged)>) {
    bodies.iter().for_each(|body| commands.queue(move |world: &mut World| pass_down(world, body)));
}

pub(super) fn follow_removed_appearance(
    removed: On<Remove, AppearanceBundle>,
    bodies: Query<(), With<FurtherMeshes>>,
    mut commands: Commands,
) {
    let body = removed.entity;
    if bodies.contains(body) {
        commands.queue(move |world: &mut World| pass_down(world, body));
    }
}

fn pass_down(world: &mut World, body: Entity) {
    let Some(children) = world.get::<FurtherMeshes>(body).map(|meshes| meshes.0.clone()) else { return };
    let appearance = Appearance::of(world, body, &[]);
    for child in children {
        if let Ok(mut mesh) = world.get_entity_mut(child) {
            mesh.remove::<AppearanceBundle>();
            appearance.put_on(world, child);
        }
    }
}
