//! The crack patterns on boxes, for the report.

use std::collections::BTreeMap;

use bevy::math::DVec2;
use bevy::prelude::*;
use shatterbench_fracture::Pane;
use shatterbench_results::{Crack, CrackedObject};

use crate::breakable::Shape;
use crate::script::Playback;
use crate::{Breakable, Piece};

/// More would swamp a report.
const MAX_CRACKED_OBJECTS: usize = 4;
/// A corner within this share of the box's thickness of its face is on it.
const ON_FACE: f64 = 1e-4;

/// The hits on each box, by its index in the scene, with the side of it that was struck first.
/// Timed runs do not have this resource.
#[derive(Resource, Default)]
pub(crate) struct CrackLog(BTreeMap<usize, (CrackedObject, f64)>);

impl CrackLog {
    /// `drawn` is the cells of a method that only draws its pieces.
    pub(crate) fn note(world: &mut World, body: Entity, point: Vec3, pieces: &[Piece], drawn: &[Pane]) {
        world.try_resource_scope(|world, mut log: Mut<Self>| {
            let has_broken = !(pieces.is_empty() && drawn.is_empty());
            let (body, pose) = world.entity(body).components::<(&Breakable, &Transform)>();
            let has_room = has_broken && log.0.len() < MAX_CRACKED_OBJECTS && body.stock.mesh.is_none();
            if !log.0.contains_key(&body.object) && !has_room {
                return;
            }
            let (hit, whole) = (body.shape.local(pose, point), &body.stock.pane);
            let (object, face_z) = log.0.entry(body.object).or_insert_with(|| {
                let name = world.resource::<Playback>().scene.objects[body.object].name.clone();
                let object = CrackedObject { name, size: whole.whole_size().as_vec2().into(), cracks: Vec::new() };
                (object, (whole.thickness() / 2.0).copysign(hit.z))
            });
            let outlines = pieces.iter().filter(|piece| !piece.is_rest).map(|piece| outline(&piece.shape, *face_z));
            let drawn = drawn.iter().map(|cell| cell.outline().corners().to_vec());
            let cells = outlines.chain(drawn).filter(|corners| corners.len() >= 3);
            let cells = cells.map(|corners| corners.iter().map(|corner| corner.as_vec2().into()).collect()).collect();
            object.cracks.push(Crack { hit: hit.truncate().as_vec2().into(), cells });
        });
    }

    pub(crate) fn into_objects(self) -> Vec<CrackedObject> {
        self.0.into_values().map(|(object, _)| object).collect()
    }
}

/// What a piece has of the box's face, with its corners in order round their middle.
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
