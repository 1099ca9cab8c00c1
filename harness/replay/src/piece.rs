use std::sync::Arc;

use bevy::camera::primitives::MeshAabb;
use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, MassProperties};
use rayon::prelude::*;
use shatterbench_fracture::{Broken, Pane, Solid};

use crate::Breakable;
use crate::breakable::Shape;
use crate::colliders::{self, Fit};
use crate::stage::batch::{BATCH_PIECES, Batch};
use crate::stage::{Drawing, Palette, joined_and_tinted, mesh_of_panes};
use crate::touching::{self, Placed, Touching};

/// Waking another thread costs about as much as this many panes, or as one solid.
const PANES_A_TASK: usize = 32;

/// Everything that it takes to spawn one piece: its meshes, its collider and its inertia.
/// A clone shares them. Meshes are uploaded in the render phase after they are made.
#[derive(Debug, Clone)]
pub struct Piece {
    pub(crate) shape: Shape,
    pub(crate) drawn: Drawn,
    pub(crate) triangles: u32,
    pub(crate) collider: Collider,
    /// For a mass of 1 kg.
    pub(crate) unit_mass: MassProperties,
    /// Whether it is what a partial fracture leaves, which stays as the object was: fixed or moving.
    pub(crate) is_rest: bool,
    /// Its neighbours among the pieces that it was made with, if they were found before play.
    pub(crate) touching: Option<Touching>,
}

#[derive(Debug, Clone)]
pub(crate) enum Drawn {
    Alone(Box<Drawing>),
    /// As the piece of this number.
    InBatch(Arc<Batch>, usize),
}

/// The part of a piece that can be made without the world, on any thread.
pub(crate) struct Body {
    pub shape: Shape,
    pub collider: Collider,
    pub unit_mass: MassProperties,
}

impl Body {
    fn of_pane(pane: Arc<Pane>) -> Self {
        let (collider, unit_mass) = colliders::of_pane(&pane);
        Self::new(Shape::Pane(pane), collider, unit_mass)
    }

    fn loose(solid: Solid, fit: Fit) -> Self {
        let (collider, unit_mass) = (colliders::of_hulls(&solid, fit), colliders::unit_mass(&solid));
        Self::new(Shape::Solid(Arc::new(solid)), collider, unit_mass)
    }

    /// A whole object, or the rest of one, with its drawing.
    pub(crate) fn whole(world: &mut World, palette: &Palette, solid: Arc<Solid>, is_fixed: bool) -> (Self, Drawing) {
        let collider = if is_fixed {
            colliders::of_triangles(solid.triangles(), solid.centroid())
        } else {
            colliders::of_hulls(&solid, Fit::WHOLE)
        };
        let (drawing, unit_mass) = (Drawing::of_solid(world, palette, &solid), colliders::unit_mass(&solid));
        (Self::new(Shape::Solid(solid), collider, unit_mass), drawing)
    }

    /// A sliver that has no hull gets a speck.
    fn new(shape: Shape, collider: Option<Collider>, unit_mass: MassProperties) -> Self {
        let collider = collider.unwrap_or_else(|| Collider::ball(shape.size().min_element() as f32 / 2.0));
        Self { shape, collider, unit_mass }
    }

    fn drawn(self, drawn: Drawn, triangles: usize) -> Piece {
        let Self { shape, collider, unit_mass } = self;
        Piece { shape, drawn, triangles: triangles as u32, collider, unit_mass, is_rest: false, touching: None }
    }

    fn drawn_alone(self, drawing: Drawing) -> Piece {
        let triangles = drawing.triangles as usize;
        self.drawn(Drawn::Alone(drawing.into()), triangles)
    }
}

impl Piece {
    /// Builds a piece of this shape, with a mesh of its own. [`Piece::of_panes`] is cheaper for several.
    pub fn new(world: &mut World, pane: Pane) -> Self {
        let pane = Arc::new(pane);
        let (mesh, extents) = mesh_of_panes(std::slice::from_ref(&pane), false);
        let (triangles, bounds) = (extents[0].triangles as u32, mesh.compute_aabb().unwrap_or_default());
        let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
        Body::of_pane(pane).drawn_alone(Drawing { mesh, look: None, more: None, triangles, bounds })
    }

    /// Builds a piece of each shape. They are drawn together, and their bodies have no `Mesh3d`.
    pub fn of_panes(world: &mut World, panes: Vec<Pane>) -> Vec<Self> {
        let panes: Vec<Arc<Pane>> = panes.into_iter().map(Arc::new).collect();
        let meshes = || panes.chunks(BATCH_PIECES).map(|panes| mesh_of_panes(panes, true)).collect::<Vec<_>>();
        let (meshes, bodies) = if panes.len() >= 2 * PANES_A_TASK && can_share_work() {
            let bodies = panes.par_iter().with_min_len(PANES_A_TASK).cloned().map(Body::of_pane);
            rayon::join(meshes, || bodies.collect::<Vec<_>>())
        } else {
            (meshes(), panes.iter().cloned().map(Body::of_pane).collect())
        };
        in_batches(bodies, meshes.into_iter().map(|mesh| Batch::of_panes(world, mesh)))
    }

    /// Builds a piece of `object` from a solid that was cut from [`Breakable::solid`]: a mesh for each
    /// of its materials, and convex hulls that follow it. [`Piece::of_broken`] is cheaper for several.
    pub fn of_solid(world: &mut World, object: &Breakable, solid: Solid) -> Self {
        let drawing = Drawing::of_solid(world, &object.stock.palette, &solid);
        Body::loose(solid, Fit::PIECE).drawn_alone(drawing)
    }

    /// Builds every piece of a break of [`Breakable::solid`], and what it has left standing.
    /// The pieces are drawn together, and their bodies have no `Mesh3d`.
    pub fn of_broken(world: &mut World, object: &Breakable, broken: Broken) -> Vec<Self> {
        let palette = &object.stock.palette;
        let mut pieces = Self::of_solids(world, palette, broken.pieces.into_iter().map(|solid| (solid, Fit::PIECE)));
        if let Some(rest) = broken.rest {
            let (body, drawing) =
                Body::whole(world, palette, Arc::new(rest), object.depth == 0 && object.stock.is_fixed);
            pieces.push(Self { is_rest: true, ..body.drawn_alone(drawing) });
        }
        pieces
    }

    pub(crate) fn of_solids(
        world: &mut World,
        palette: &Palette,
        solids: impl Iterator<Item = (Solid, Fit)>,
    ) -> Vec<Self> {
        let make = |(solid, fit): (Solid, Fit)| {
            let surfaces = solid.surfaces_with(palette.inside_uvs);
            let surfaces = if palette.is_plain { joined_and_tinted(surfaces) } else { surfaces };
            ((surfaces, solid.centroid()), Body::loose(solid, fit))
        };
        let (drawn, bodies): (Vec<_>, Vec<Body>) = if can_share_work() {
            solids.collect::<Vec<_>>().into_par_iter().map(make).unzip()
        } else {
            solids.map(make).unzip()
        };
        let (count, mut drawn) = (drawn.len().div_ceil(BATCH_PIECES), drawn.into_iter());
        let batch = |_| Batch::of_surfaces(world, palette, drawn.by_ref().take(BATCH_PIECES).collect());
        in_batches(bodies, (0..count).map(batch))
    }

    /// Finds each piece's neighbours now, so that a break with support does not have to.
    pub(crate) fn find_neighbours(pieces: &mut [Self]) {
        let pose = |piece: &Self| Transform::from_translation(piece.shape.centroid().as_vec3());
        let placed: Vec<Placed> = pieces.iter().map(|piece| Placed::new(&piece.collider, &pose(piece))).collect();
        let touching = touching::among(&placed);
        pieces.iter_mut().zip(touching).for_each(|(piece, touching)| piece.touching = Some(touching));
    }

    /// Moves the meshes of pieces that were made in another world. `None` if one is not there.
    pub(crate) fn move_meshes(pieces: &mut [Self], from: &mut Assets<Mesh>, to: &mut Assets<Mesh>) -> Option<()> {
        let mut moved = |mesh: &Handle<Mesh>| Some(to.add(from.remove_untracked(mesh)?));
        let mut batches: Vec<[Arc<Batch>; 2]> = Vec::new();
        for piece in pieces {
            match &mut piece.drawn {
                Drawn::Alone(drawing) => drawing.replace_meshes(&mut moved)?,
                Drawn::InBatch(batch, _) => {
                    let index = batches.iter().rposition(|[old, _]| Arc::ptr_eq(old, batch)).unwrap_or(batches.len());
                    if index == batches.len() {
                        let mut new = Batch::clone(batch);
                        new.layers.iter_mut().try_for_each(|(mesh, _)| moved(mesh).map(|new| *mesh = new))?;
                        batches.push([batch.clone(), Arc::new(new)]);
                    }
                    *batch = batches[index][1].clone();
                }
            }
        }
        Some(())
    }
}

/// Only a thread of the profile's pool shares its work: the background thread would wait for the main one,
/// which is of that pool and is busy with frames.
fn can_share_work() -> bool {
    rayon::current_thread_index().is_some()
}

/// The batches draw the bodies in order.
fn in_batches(bodies: Vec<Body>, batches: impl Iterator<Item = Batch>) -> Vec<Piece> {
    let joints = |batch: Arc<Batch>| (0..batch.extents.len()).map(move |joint| (batch.clone(), joint));
    let piece = |(body, (batch, joint)): (Body, (Arc<Batch>, usize))| {
        let triangles = batch.extents[joint].triangles;
        body.drawn(Drawn::InBatch(batch, joint), triangles)
    };
    let mut pieces = Vec::with_capacity(bodies.len());
    pieces.extend(bodies.into_iter().zip(batches.map(Arc::new).flat_map(joints)).map(piece));
    pieces
}
