//! Turns the surfaces of a break's pieces into meshes, alone or in batches.

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_fracture::{Pane, Solid, Surface, Threads};

use super::appearance::Appearance;
use super::batch::{BATCH_PIECES, Batch};
use super::drawing::Drawing;
use super::meshes::{Extent, Section, ready_to_draw, submeshes_of};
use super::meshlets::{HeldMeshlets, MeshletMeshes};
use super::submesh::Submesh;
use crate::Palette;
use crate::material::MaterialSwaps;

/// The triangles of a solid piece, before they are made into meshes.
pub(crate) struct PieceSurfaces {
    surfaces: Vec<Surface>,
    /// The point that becomes the origin of the vertices.
    origin: DVec3,
    extent: Extent,
    /// The meshlets that hold the piece's other triangles, which need no new mesh.
    held: Option<Arc<HeldMeshlets>>,
}

impl PieceSurfaces {
    pub(crate) fn of(palette: &Palette, solid: &Solid, meshlets: Option<&Arc<MeshletMeshes>>) -> Self {
        let centroid = solid.centroid();
        let Some(meshes) = meshlets else {
            let surfaces = ready_to_draw(palette, solid.surfaces_with(palette.inside_uvs));
            let points = surfaces.iter().flat_map(|it| &it.positions).map(|point| (point - centroid).as_vec3());
            let extent = Extent::of(surfaces.iter().map(|surface| surface.triangles.len()).sum(), points);
            return Self { surfaces, origin: centroid, extent, held: None };
        };
        let ((numbers, surfaces), bounds) = (solid.surfaces_beside_meshlets(palette.inside_uvs), solid.bounds());
        let radius = (bounds.max - centroid).max(centroid - bounds.min).length() as f32;
        let extent = Extent { triangles: solid.triangle_count(), radius, offset: (meshes.origin - centroid).as_vec3() };
        let held = Some(Arc::new(HeldMeshlets { meshes: meshes.clone(), numbers }));
        Self { surfaces: ready_to_draw(palette, surfaces), origin: meshes.origin, extent, held }
    }

    fn vertices(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.positions.len()).sum()
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Drawn {
    Alone(Arc<Drawing>),
    /// A batch draws the piece, at the skin joint with this index. The piece may also hold meshlets.
    InBatch(Arc<Batch>, usize, Option<Arc<HeldMeshlets>>),
}

impl Drawn {
    /// Gives a piece meshes of its own, unless it holds meshlets, which only a skin can draw.
    pub(crate) fn alone(palette: &Palette, piece: PieceSurfaces) -> Self {
        match piece.held.clone() {
            None => Self::Alone(Drawing::of(palette, piece.surfaces, piece.origin).into()),
            held => Self::InBatch(batch_of(palette, &[piece]), 0, held),
        }
    }

    /// Puts pieces in batches, and starts a new batch once one has `most_vertices`.
    pub(crate) fn of_surfaces(palette: &Palette, pieces: Vec<PieceSurfaces>, most_vertices: usize) -> Vec<Self> {
        if !palette.allows_batches() {
            return pieces.into_iter().map(|piece| Self::alone(palette, piece)).collect();
        }
        let (mut drawn, mut left) = (Vec::with_capacity(pieces.len()), &pieces[..]);
        while !left.is_empty() {
            let mut vertices = 0;
            let has_room = |piece: &&PieceSurfaces| {
                let had_room = vertices < most_vertices;
                vertices += piece.vertices();
                had_room
            };
            let own;
            (own, left) = left.split_at(left.iter().take(BATCH_PIECES).take_while(has_room).count());
            let batch = batch_of(palette, own);
            drawn
                .extend(own.iter().enumerate().map(|(joint, it)| Self::InBatch(batch.clone(), joint, it.held.clone())));
        }
        drawn
    }

    /// Builds the meshes of flat panes whose cut faces have the material of their outside.
    pub(crate) fn of_panes(palette: &Palette, panes: &[Arc<Pane>]) -> Vec<Self> {
        if !palette.allows_batches() {
            return panes.iter().map(|pane| Self::Alone(Drawing::of_pane(palette, pane).into())).collect();
        }
        let batches = Threads::map(panes.chunks(BATCH_PIECES).collect(), |it| Arc::new(Batch::of_panes(palette, it)));
        let joints = |batch: Arc<Batch>| (0..batch.extents.len()).map(move |it| Self::InBatch(batch.clone(), it, None));
        batches.into_iter().flat_map(joints).collect()
    }

    pub(crate) fn triangles(&self) -> u32 {
        match self {
            Self::Alone(drawing) => drawing.triangles,
            Self::InBatch(batch, joint, _) => batch.extents[*joint].triangles as u32,
        }
    }

    /// Returns the meshes that were made for this piece. A batch's meshes count as those of its first piece.
    pub(crate) fn own_submeshes(&self) -> &[Submesh] {
        match self {
            Self::Alone(drawing) => &drawing.submeshes,
            Self::InBatch(batch, 0, _) => &batch.submeshes,
            Self::InBatch(..) => &[],
        }
    }

    pub(crate) fn spawn(
        world: &mut World,
        bodies: &[Entity],
        drawn: &[Self],
        swaps: &MaterialSwaps,
        appearance: &Appearance,
    ) {
        let (mut batched, mut holders) = (Vec::with_capacity(bodies.len()), Vec::new());
        for (&body, drawn) in bodies.iter().zip(drawn) {
            appearance.put_on(world, body);
            match drawn {
                Self::Alone(drawing) => drawing.put_on(world, body, swaps),
                Self::InBatch(batch, joint, held) => {
                    batched.push((body, batch, *joint));
                    holders.extend(held.as_deref().map(|held| (body, batch.extents[*joint], held)));
                }
            }
        }
        Batch::spawn(world, batched, swaps, appearance);
        if let Some((.., held)) = holders.first() {
            held.meshes.spawn(world, &holders, swaps, appearance);
        }
    }
}

fn batch_of(palette: &Palette, pieces: &[PieceSurfaces]) -> Arc<Batch> {
    let sections = pieces.iter().zip(0..=u8::MAX).flat_map(|(piece, joint)| {
        piece.surfaces.iter().map(move |surface| Section { surface, origin: piece.origin, joint })
    });
    let extents = pieces.iter().map(|piece| piece.extent).collect();
    Arc::new(Batch { submeshes: submeshes_of(palette, sections, true), extents })
}
