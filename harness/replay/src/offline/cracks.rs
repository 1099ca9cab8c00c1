//! Collects the crack patterns on boxes, for the report.

use std::collections::BTreeMap;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use shatterbench_destruction::{Breakable, Broke, Hit, Shape};
use shatterbench_results::{Crack, CrackedObject};
use shatterbench_scene::Form;

use crate::playback::{Objects, Playback, Poses};

/// The most objects whose cracks are collected. More would swamp a report.
const MAX_CRACKED_OBJECTS: usize = 4;
/// A piece's corner counts as on a box's face if it is this near to the face, as a share of half the box's thickness.
const ON_FACE: f64 = 1e-4;

/// The cracks of each box by its index in the scene, with the Z of the face that was struck first. Timed runs do not
/// have this resource.
#[derive(Resource, Default)]
pub(super) struct CrackLog(BTreeMap<usize, (CrackedObject, f64)>);

impl CrackLog {
    pub(super) fn add_to(app: &mut App) {
        app.init_resource::<Self>().add_observer(Self::note_break).add_observer(Self::note_hit);
    }

    fn note_break(
        broke: On<Broke>,
        (playback, objects): (Res<Playback>, Res<Objects>),
        bodies: Query<&Breakable>,
        mut log: ResMut<Self>,
    ) {
        let is_box = |index: &usize| matches!(playback.scene.objects[*index].form(), Form::Box(_));
        let Some(index) = objects.index_of(broke.breakable.object()).filter(is_box) else { return };
        let hit = broke.impact.position;
        if log.0.len() < MAX_CRACKED_OBJECTS && broke.piece_count > 0 && broke.depth == 0 {
            let (name, whole) = (broke.object.clone(), broke.breakable.pane());
            let object = CrackedObject { name, size: whole.whole_size().as_vec2().into(), cracks: Vec::new() };
            log.0.entry(index).or_insert((object, (whole.thickness() / 2.0).copysign(hit.z)));
        }
        let Some((object, face_z)) = log.0.get_mut(&index) else { return };
        let pieces = bodies.iter_many(&broke.pieces).filter(|piece| piece.depth() > broke.depth);
        let drawn = broke.particles.iter().map(|particle| outline(&particle.shape, *face_z));
        object.cracks.push(crack(hit, pieces.map(|piece| outline(piece.shape(), *face_z)).chain(drawn)));
    }

    fn note_hit(hit: On<Hit>, objects: Res<Objects>, bodies: Query<&Breakable>, poses: Poses, mut log: ResMut<Self>) {
        if let Some((body, pose)) = bodies.get(hit.body).ok().zip(poses.of(hit.body))
            && let Some(index) = objects.index_of(body.object()).filter(|_| !hit.breaks)
            && let Some((object, _)) = log.0.get_mut(&index)
        {
            object.cracks.push(crack(body.shape().local(&pose, hit.point), std::iter::empty()));
        }
    }

    pub(super) fn into_objects(self) -> Vec<CrackedObject> {
        self.0.into_values().map(|(object, _)| object).collect()
    }
}

fn crack(hit: DVec3, cells: impl Iterator<Item = Vec<DVec2>>) -> Crack {
    let cells = cells.filter(|corners| corners.len() >= 3);
    let cells = cells.map(|corners| corners.iter().map(|corner| corner.as_vec2().into()).collect()).collect();
    Crack { hit: hit.truncate().as_vec2().into(), cells }
}

/// Returns the polygon that a piece covers of the box's face at `face_z`, with its corners in order round their middle.
fn outline(shape: &Shape, face_z: f64) -> Vec<DVec2> {
    let solid = match shape {
        Shape::Pane(pane) => return pane.outline().corners().to_vec(),
        Shape::Solid(solid) => solid,
    };
    let on_face = solid.triangles().flatten().filter(|corner| (corner.z / face_z - 1.0).abs() < ON_FACE);
    let mut corners: Vec<DVec2> = on_face.map(|corner| corner.truncate()).collect();
    let middle = corners.iter().sum::<DVec2>() / corners.len() as f64;
    corners.sort_by(|a, b| (a - middle).to_angle().total_cmp(&(b - middle).to_angle()));
    corners.dedup();
    corners
}
