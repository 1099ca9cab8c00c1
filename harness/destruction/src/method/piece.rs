//! A piece as a method returns it. Nothing here touches the world, so a piece can be made on any thread.

use std::cmp::Reverse;
use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::MassProperties;
use shatterbench_fracture::{Broken, Pane, Solid, Threads};

use crate::colliders::{self, PieceCollider};
use crate::render::{Drawn, MeshletMeshes, PieceSurfaces, Submesh};
use crate::touching::{self, PosedShape, Touching};
use crate::{Breakable, Palette, PreFractured, Shape};

/// The fewest flat pieces (panes) whose colliders are worth a task. Waking a thread costs about as much as this many
/// panes, or one solid.
const PANES_PER_TASK: usize = 32;
/// The rough limit on the vertices of a mesh that is made ahead of a hit, since each mesh is uploaded in one frame.
const VERTICES_PER_UPLOAD: usize = 10_000;

/// Everything that is needed to spawn one piece: its meshes, its collider and its inertia. A clone shares them.
#[derive(Debug, Clone)]
pub struct Piece {
    shape: Shape,
    pub(crate) representation: Representation,
    is_remainder: bool,
    tag: Option<u32>,
    is_artists: bool,
    /// The piece's neighbours among the pieces of its break, if they have been found ahead of spawning.
    pub(crate) touching: Option<Touching>,
}

#[derive(Debug, Clone)]
pub(crate) enum Representation {
    Body(PieceBody),
    Particle { centroid: DVec3, volume: f64 },
}

#[derive(Debug, Clone)]
pub(crate) struct PieceBody {
    pub collider: PieceCollider,
    /// The mass properties for a mass of 1 kg.
    pub unit_mass: MassProperties,
    pub drawn: Drawn,
}

struct Undrawn {
    shape: Shape,
    collider: PieceCollider,
    unit_mass: MassProperties,
}

impl Undrawn {
    fn of_pane(pane: &Arc<Pane>) -> Self {
        let (collider, unit_mass) = colliders::of_pane(pane);
        Self { shape: Shape::Pane(pane.clone()), collider, unit_mass }
    }

    fn of_solid(solid: Solid, collider: PieceCollider) -> Self {
        Self { unit_mass: colliders::unit_mass(&solid), shape: Shape::Solid(Arc::new(solid)), collider }
    }

    fn drawn(self, drawn: Drawn) -> Piece {
        Piece::of(
            self.shape,
            Representation::Body(PieceBody { collider: self.collider, unit_mass: self.unit_mass, drawn }),
        )
    }
}

impl Piece {
    fn of(shape: Shape, representation: Representation) -> Self {
        Self { shape, representation, is_remainder: false, tag: None, is_artists: false, touching: None }
    }

    /// Builds a piece of `object` from each cell of its [`Breakable::pane`].
    pub fn of_panes(object: &Breakable, panes: Vec<Pane>) -> Vec<Self> {
        let (palette, panes) = (object.palette(), panes.into_iter().map(Arc::new).collect::<Vec<_>>());
        let undrawn = info_span!("colliders").in_scope(|| {
            let tasks = panes.chunks(panes.len().div_ceil((panes.len() / PANES_PER_TASK).max(1)).max(1)).collect();
            Threads::map(tasks, |panes| panes.iter().map(Undrawn::of_pane).collect::<Vec<_>>())
        });
        let _span = info_span!("meshes").entered();
        let drawn = if palette.inside.is_some() {
            let surfaces = panes.iter().map(|pane| PieceSurfaces::of(palette, &pane.solid(), None));
            Drawn::of_surfaces(palette, surfaces.collect(), batch_vertices(object))
        } else {
            Drawn::of_panes(palette, &panes)
        };
        let pieces = undrawn.into_iter().flatten().zip(drawn).map(|(piece, drawn)| piece.drawn(drawn));
        Self::with_neighbours(object, pieces.collect())
    }

    /// Builds a piece of `object` from a solid that was cut from [`Breakable::solid`]: a mesh for each
    /// of its materials, and convex hulls that follow it. [`Piece::of_broken`] is cheaper for several.
    pub fn of_solid(object: &Breakable, solid: Solid) -> Self {
        let collider = colliders::of_piece(&solid);
        Self::drawn_alone(object.palette(), solid, collider, None)
    }

    fn drawn_alone(
        palette: &Palette,
        solid: Solid,
        collider: PieceCollider,
        meshlets: Option<&Arc<MeshletMeshes>>,
    ) -> Self {
        let drawn =
            info_span!("meshes").in_scope(|| Drawn::alone(palette, PieceSurfaces::of(palette, &solid, meshlets)));
        Undrawn::of_solid(solid, collider).drawn(drawn)
    }

    /// Builds every piece of a break of [`Breakable::solid`], and the remainder if the fracture is partial.
    pub fn of_broken(object: &Breakable, broken: Broken) -> Vec<Self> {
        // Each break that draws meshlets sends all of them through the vertex shader again, so pieces of pieces and the
        // chips of a partial fracture get meshes of their own.
        let meshlets = object.prepared().meshlets.as_ref().filter(|_| object.depth() == 0);
        let of_loose = meshlets.filter(|_| broken.rest.is_none());
        let mut pieces = Self::of_solids(object, object.palette(), broken.pieces, of_loose, colliders::of_piece);
        let Some(rest) = broken.rest else { return Self::with_neighbours(object, pieces) };
        let collider = colliders::of_whole(&rest, object.depth() == 0 && object.is_fixed(), rest.centroid());
        pieces.push(Self {
            is_remainder: true,
            ..Self::drawn_alone(object.palette(), rest, (collider, default()), meshlets)
        });
        pieces
    }

    /// Finds the pieces' neighbours if the object has support, and will need them for its bonds. Doing so here keeps
    /// the work on the fracture's thread.
    fn with_neighbours(object: &Breakable, mut pieces: Vec<Self>) -> Vec<Self> {
        if object.has_support() && object.depth() == 0 {
            info_span!("structure").in_scope(|| Self::find_neighbours(&mut pieces));
        }
        pieces
    }

    /// Builds an artist's pieces of `object`, with their own materials.
    pub fn of_pre_fractured(object: &Breakable, artists: &PreFractured) -> Vec<Self> {
        let fit = object.settings().collider_fit;
        let centroids: Vec<DVec3> = artists.pieces.iter().map(Solid::centroid).collect();
        let solids = artists.pieces.iter().map(|solid| solid.clone().prepared(fit)).collect();
        let pieces = Self::of_solids(object, &artists.palette, solids, None, |it| {
            colliders::of_artists_piece(it, &centroids, fit)
        });
        pieces.into_iter().map(|piece| Self { is_artists: true, ..piece }).collect()
    }

    fn of_solids(
        object: &Breakable,
        palette: &Palette,
        solids: Vec<Solid>,
        meshlets: Option<&Arc<MeshletMeshes>>,
        collider_of: impl Fn(&Solid) -> PieceCollider + Sync,
    ) -> Vec<Self> {
        // The largest solids go first, so that no thread is left alone with one at the end.
        let mut solids: Vec<(usize, Solid)> = solids.into_iter().enumerate().collect();
        solids.sort_by_cached_key(|(_, solid)| Reverse(solid.triangle_count()));
        let make = |(index, solid): (usize, Solid)| {
            let surfaces = info_span!("meshes").in_scope(|| PieceSurfaces::of(palette, &solid, meshlets));
            let collider = collider_of(&solid);
            (index, (surfaces, Undrawn::of_solid(solid, collider)))
        };
        // Time spent waiting for other threads is traced as `colliders`, the larger of the two kinds of work.
        let mut made = info_span!("colliders").in_scope(|| Threads::map(solids, make));
        made.sort_by_cached_key(|(index, _)| *index);
        let (surfaces, undrawn): (Vec<_>, Vec<Undrawn>) = made.into_iter().map(|(_, piece)| piece).unzip();
        let _span = info_span!("meshes").entered();
        let drawn = Drawn::of_surfaces(palette, surfaces, batch_vertices(object));
        undrawn.into_iter().zip(drawn).map(|(piece, drawn)| piece.drawn(drawn)).collect()
    }

    /// Creates a piece that gets no entity. The plugin pushes it like a body with this volume and this centroid, in the
    /// object's coordinates, and passes it with its shape to the observers of [`Broke`](crate::Broke).
    pub fn particle(shape: Shape, centroid: DVec3, volume: f64) -> Self {
        Self::of(shape, Representation::Particle { centroid, volume })
    }

    /// Finds and stores which of these pieces touch, so that a break with [`Support`](crate::Support) does not have to.
    pub fn find_neighbours(pieces: &mut [Self]) {
        let pose = |piece: &Self| Transform::from_translation(piece.shape.centroid().as_vec3());
        let placed = pieces.iter().filter_map(|piece| Some(PosedShape::new(&piece.body()?.collider.0, &pose(piece))));
        let touching = touching::among(&placed.collect::<Vec<_>>());
        let bodies = pieces.iter_mut().filter(|piece| piece.body().is_some());
        bodies.zip(touching).for_each(|(piece, touching)| piece.touching = Some(touching));
    }

    /// Returns the piece's geometry.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Returns whether the piece is the remainder of a partial fracture, which stays fixed or moving as the object was.
    pub fn is_remainder(&self) -> bool {
        self.is_remainder
    }

    /// Returns whether the piece is a [particle](Self::particle).
    pub fn is_particle(&self) -> bool {
        self.body().is_none()
    }

    /// Tags the piece, which lets it break again under a method whose other pieces cannot. The method reads the tag
    /// back with [`Breakable::tag`].
    pub fn set_tag(&mut self, tag: u32) {
        self.tag = Some(tag);
    }

    /// Returns the memory that the piece's shape and collider take, in bytes.
    pub fn heap_bytes(&self) -> usize {
        let shape = match &self.shape {
            Shape::Pane(pane) => size_of::<Pane>() + size_of_val(pane.outline().corners()),
            Shape::Solid(solid) => solid.heap_bytes(),
        };
        size_of::<Self>() + shape + self.body().map_or(0, |body| colliders::heap_bytes(&*body.collider.0.raw))
    }

    /// Returns the [`Breakable`] that the piece will have once it is spawned in place of `parent`.
    pub fn breakable(&self, parent: &Breakable) -> Breakable {
        Breakable {
            whole: parent.whole.clone(),
            kind: parent.kind.clone(),
            shape: self.shape.clone(),
            depth: parent.depth + u32::from(!self.is_remainder),
            generation: parent.generation + 1,
            tag: self.tag,
            is_artists: self.is_artists || parent.is_artists,
            lineage: parent.lineage,
            triangles: self.body().map_or(0, |body| body.drawn.triangles()),
            damage_j: 0.0,
            material_swaps: parent.material_swaps.clone(),
        }
    }

    /// Returns the size in bytes of these pieces' meshes that are yet to be uploaded.
    pub fn mesh_bytes(pieces: &[Self]) -> usize {
        Self::submeshes(pieces).map(Submesh::bytes).sum()
    }

    /// Returns the meshes of one break's pieces, each once.
    pub(crate) fn submeshes(pieces: &[Self]) -> impl Iterator<Item = &Submesh> {
        pieces.iter().filter_map(Self::body).flat_map(|body| body.drawn.own_submeshes())
    }

    pub(crate) fn body(&self) -> Option<&PieceBody> {
        if let Representation::Body(body) = &self.representation { Some(body) } else { None }
    }

    /// Returns the piece's centroid, in the object's coordinates, and its volume.
    pub(crate) fn centroid_and_volume(&self) -> (DVec3, f64) {
        match self.representation {
            Representation::Body(_) => (self.shape.centroid(), self.shape.volume()),
            Representation::Particle { centroid, volume } => (centroid, volume),
        }
    }
}

fn batch_vertices(object: &Breakable) -> usize {
    if object.kind.abilities.fractures_ahead { VERTICES_PER_UPLOAD } else { usize::MAX }
}
