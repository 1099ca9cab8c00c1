use std::sync::Arc;

use bevy::camera::primitives::MeshAabb;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::MassProperties;
use rayon::prelude::*;
use shatterbench_fracture::{Broken, Pane, Solid, Surface};

use crate::physics::colliders::{self, PieceCollider};
use crate::physics::touching::{self, Placed, Touching};
use crate::render::{BATCH_PIECES, Batch, Drawing, Drawn, mesh_of_panes};
use crate::{Breakable, Palette, PreFractured, Shape};

/// Waking another thread costs about as much as this many panes, or as one solid.
const PANES_A_TASK: usize = 32;

/// Everything that it takes to spawn one piece: its meshes, its collider and its inertia.
/// A clone shares them. Meshes are uploaded in the render phase after they are made.
#[derive(Debug, Clone)]
pub struct Piece {
    pub(crate) body: Body,
    pub(crate) drawn: Drawn,
    pub(crate) is_rest: bool,
    tag: Option<u32>,
    is_artists: bool,
    /// Its neighbours among the pieces that it was made with, if they were found before play.
    pub(crate) touching: Option<Touching>,
}

/// The part of a piece that can be made without the world, on any thread.
#[derive(Debug, Clone)]
pub(crate) struct Body {
    pub shape: Shape,
    pub collider: PieceCollider,
    /// For a mass of 1 kg.
    pub unit_mass: MassProperties,
}

impl Body {
    fn of_pane(pane: Arc<Pane>) -> Self {
        let (collider, unit_mass) = colliders::of_pane(&pane);
        Self { shape: Shape::Pane(pane), collider, unit_mass }
    }

    fn of_solid(solid: Solid, collider: PieceCollider) -> Self {
        Self { unit_mass: colliders::unit_mass(&solid), shape: Shape::Solid(Arc::new(solid)), collider }
    }

    fn drawn(self, drawn: Drawn) -> Piece {
        Piece { body: self, drawn, is_rest: false, tag: None, is_artists: false, touching: None }
    }
}

impl Piece {
    /// Builds a piece of this shape, with a mesh of its own. [`Piece::of_panes`] is cheaper for several.
    pub fn new(world: &mut World, pane: Pane) -> Self {
        let pane = Arc::new(pane);
        let (mesh, extents) = mesh_of_panes(std::slice::from_ref(&pane), false);
        let (triangles, bounds) = (extents[0].triangles as u32, mesh.compute_aabb().unwrap_or_default());
        let mesh = world.resource_mut::<Assets<Mesh>>().add(mesh);
        Body::of_pane(pane).drawn(Drawn::Alone(Drawing { mesh, material: None, more: None, triangles, bounds }.into()))
    }

    /// Builds a piece of each shape. They are drawn together, and their bodies have no `Mesh3d`.
    pub fn of_panes(world: &mut World, panes: Vec<Pane>) -> Vec<Self> {
        let panes: Vec<Arc<Pane>> = panes.into_iter().map(Arc::new).collect();
        let meshes = || {
            let _span = info_span!("meshes").entered();
            panes.chunks(BATCH_PIECES).map(|panes| mesh_of_panes(panes, true)).collect::<Vec<_>>()
        };
        let span = info_span!("colliders").entered();
        let (meshes, bodies) = if panes.len() >= 2 * PANES_A_TASK {
            let bodies = panes.par_iter().with_min_len(PANES_A_TASK).cloned().map(Body::of_pane);
            rayon::join(meshes, || bodies.collect::<Vec<_>>())
        } else {
            (meshes(), panes.iter().cloned().map(Body::of_pane).collect())
        };
        drop(span);
        let _span = info_span!("meshes").entered();
        in_batches(bodies, meshes.into_iter().map(|mesh| Batch::of_panes(world, mesh)))
    }

    /// Builds the pieces of [`Breakable::flat_pane`]. They are those of [`Piece::of_panes`], and have the object's
    /// inside material if it has one.
    pub fn of_cells(world: &mut World, object: &Breakable, cells: Vec<Pane>) -> Vec<Self> {
        let palette = object.palette();
        if palette.inside.is_none() {
            return Self::of_panes(world, cells);
        }
        let surfaces =
            cells.iter().map(Pane::solid).map(|solid| (palette.surfaces_of(&solid), solid.centroid())).collect();
        let bodies = cells.into_iter().map(Arc::new).map(Body::of_pane).collect();
        in_batches(bodies, batches_of(world, palette, surfaces))
    }

    /// Builds a piece of `object` from a solid that was cut from [`Breakable::solid`]: a mesh for each
    /// of its materials, and convex hulls that follow it. [`Piece::of_broken`] is cheaper for several.
    pub fn of_solid(world: &mut World, object: &Breakable, solid: Solid) -> Self {
        let collider = colliders::of_piece(&solid);
        Self::drawn_alone(world, object, solid, collider)
    }

    fn drawn_alone(world: &mut World, object: &Breakable, solid: Solid, collider: PieceCollider) -> Self {
        let palette = object.palette();
        let drawing = Drawing::of(world, palette, solid.surfaces_with(palette.inside_uvs), solid.centroid());
        Body::of_solid(solid, collider).drawn(Drawn::Alone(drawing.into()))
    }

    /// Builds every piece of a break of [`Breakable::solid`], and what it has left standing.
    /// The pieces are drawn together, and their bodies have no `Mesh3d`.
    pub fn of_broken(world: &mut World, object: &Breakable, broken: Broken) -> Vec<Self> {
        let mut pieces = Self::of_solids(world, object.palette(), broken.pieces, colliders::of_piece);
        if let Some(rest) = broken.rest {
            let collider =
                (colliders::of_whole(&rest, object.depth() == 0 && object.is_fixed(), rest.centroid()), default());
            pieces.push(Self { is_rest: true, ..Self::drawn_alone(world, object, rest, collider) });
        }
        pieces
    }

    /// Builds an artist's pieces of `object`. They are drawn together, with their own materials.
    pub fn of_pre_fractured(world: &mut World, object: &Breakable, artists: &PreFractured) -> Vec<Self> {
        let fit = object.settings().collider_fit;
        let centroids: Vec<DVec3> = artists.pieces.iter().map(Solid::centroid).collect();
        let solids = artists.pieces.iter().map(|solid| solid.clone().prepared(fit)).collect();
        let pieces =
            Self::of_solids(world, &artists.palette, solids, |it| colliders::of_artists_piece(it, &centroids, fit));
        pieces.into_iter().map(|piece| Self { is_artists: true, ..piece }).collect()
    }

    fn of_solids(
        world: &mut World,
        palette: &Palette,
        solids: Vec<Solid>,
        collider_of: impl Fn(&Solid) -> PieceCollider + Sync,
    ) -> Vec<Self> {
        let make = |solid: Solid| {
            let surfaces = info_span!("meshes").in_scope(|| (palette.surfaces_of(&solid), solid.centroid()));
            let collider = collider_of(&solid);
            (surfaces, Body::of_solid(solid, collider))
        };
        // Waiting for another thread counts as the larger of its two jobs.
        let (drawn, bodies): (Vec<_>, Vec<Body>) =
            info_span!("colliders").in_scope(|| solids.into_par_iter().map(make).unzip());
        let _span = info_span!("meshes").entered();
        in_batches(bodies, batches_of(world, palette, drawn))
    }

    /// Finds which of these pieces touch now, so that a break with [`Support`](crate::Support) does not have to.
    pub fn find_neighbours(pieces: &mut [Self]) {
        let pose = |piece: &Self| Transform::from_translation(piece.shape().centroid().as_vec3());
        let placed: Vec<Placed> =
            pieces.iter().map(|piece| Placed::new(&piece.body.collider.0, &pose(piece))).collect();
        let touching = touching::among(&placed);
        pieces.iter_mut().zip(touching).for_each(|(piece, touching)| piece.touching = Some(touching));
    }

    /// Its geometry.
    pub fn shape(&self) -> &Shape {
        &self.body.shape
    }

    /// Whether it is what a partial fracture leaves, which stays as the object was: fixed or moving.
    pub fn is_rest(&self) -> bool {
        self.is_rest
    }

    /// Lets it break again under a method whose other pieces cannot. Its method knows it by [`Breakable::tag`].
    pub fn set_tag(&mut self, tag: u32) {
        self.tag = Some(tag);
    }

    /// The memory of its shape and its collider.
    pub fn heap_bytes(&self) -> usize {
        let shape = match self.shape() {
            Shape::Pane(pane) => size_of::<Pane>() + size_of_val(pane.outline().corners()),
            Shape::Solid(solid) => solid.heap_bytes(),
        };
        size_of::<Self>() + shape + colliders::heap_bytes(&*self.body.collider.0.raw)
    }

    /// What it will be once it is spawned in place of `parent`.
    pub fn breakable(&self, parent: &Breakable) -> Breakable {
        Breakable {
            whole: parent.whole.clone(),
            kind: parent.kind.clone(),
            shape: self.shape().clone(),
            depth: parent.depth + u32::from(!self.is_rest),
            generation: parent.generation + 1,
            tag: self.tag,
            is_artists: self.is_artists || parent.is_artists,
        }
    }
}

/// From each piece's surfaces and origin.
fn batches_of(world: &mut World, palette: &Palette, pieces: Vec<(Vec<Surface>, DVec3)>) -> impl Iterator<Item = Batch> {
    let (count, mut pieces) = (pieces.len().div_ceil(BATCH_PIECES), pieces.into_iter());
    (0..count).map(move |_| Batch::of_surfaces(world, palette, pieces.by_ref().take(BATCH_PIECES).collect()))
}

/// The batches draw the bodies in order.
fn in_batches(bodies: Vec<Body>, batches: impl Iterator<Item = Batch>) -> Vec<Piece> {
    let joints = |batch: Arc<Batch>| (0..batch.extents.len()).map(move |joint| Drawn::InBatch(batch.clone(), joint));
    let mut pieces = Vec::with_capacity(bodies.len());
    let drawn = batches.map(Arc::new).flat_map(joints);
    pieces.extend(bodies.into_iter().zip(drawn).map(|(body, drawn)| body.drawn(drawn)));
    pieces
}
