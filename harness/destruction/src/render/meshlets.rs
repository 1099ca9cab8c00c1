//! Draws the triangles of a dense object that a break has not touched, from meshes that were uploaded at load.
//!
//! Each meshlet is one joint of a skinned mesh. A break only binds that skin joint to the piece that holds the meshlet.

use std::sync::Arc;

use bevy::math::DVec3;
use bevy::prelude::*;
use shatterbench_fracture::Solid;

use super::appearance::Appearance;
use super::batch::{BATCH_PIECES, BatchSkin};
use super::meshes::{Extent, Section, mesh_key, mesh_of, ready_to_draw};
use super::submesh::Submesh;
use crate::Palette;
use crate::material::MaterialSwaps;

#[derive(Debug)]
pub(crate) struct MeshletMeshes {
    pub submeshes: Vec<Submesh>,
    /// The index of each submesh's first meshlet, followed by the total number of meshlets.
    starts: Vec<u32>,
    /// The origin of the vertices. A piece's other meshes use the same origin, so that rounding opens no seam between
    /// them.
    pub origin: DVec3,
}

/// The uncut meshlets that belong to one piece.
#[derive(Debug)]
pub(crate) struct HeldMeshlets {
    pub meshes: Arc<MeshletMeshes>,
    pub numbers: Vec<u32>,
}

impl MeshletMeshes {
    /// Builds the meshes of a solid's meshlets. Returns `None` if it has none.
    pub(crate) fn of(palette: &Palette, solid: &Solid) -> Option<Self> {
        let (meshlets, origin) = (ready_to_draw(palette, solid.meshlets()), solid.centroid());
        let (mut submeshes, mut starts) = (Vec::new(), vec![0]);
        let alike = meshlets.chunk_by(|a, b| mesh_key(palette, a) == mesh_key(palette, b));
        for meshlets in alike.flat_map(|alike| alike.chunks(BATCH_PIECES)) {
            let sections = meshlets.iter().zip(0..=u8::MAX).map(|(surface, joint)| Section { surface, origin, joint });
            submeshes
                .push(Submesh::new(mesh_of(&sections.collect::<Vec<_>>(), true), palette.of(meshlets[0].material)));
            starts.push(starts[starts.len() - 1] + meshlets.len() as u32);
        }
        (!submeshes.is_empty()).then_some(Self { submeshes, starts, origin })
    }

    pub(super) fn spawn(
        &self,
        world: &mut World,
        holders: &[(Entity, Extent, &HeldMeshlets)],
        swaps: &MaterialSwaps,
        appearance: &Appearance,
    ) {
        let count = self.starts[self.starts.len() - 1] as usize;
        let (mut pieces, mut extents) = (vec![None; count], vec![Extent::default(); count]);
        for (body, extent, held) in holders {
            for number in held.numbers.iter().map(|number| *number as usize) {
                (pieces[number], extents[number]) = (Some(*body), *extent);
            }
        }
        for (submesh, ends) in self.submeshes.iter().zip(self.starts.windows(2)) {
            let own = ends[0] as usize..ends[1] as usize;
            if pieces[own.clone()].iter().any(Option::is_some) {
                BatchSkin::draw(world, submesh, (pieces[own.clone()].into(), extents[own].into()), swaps, appearance);
            }
        }
    }
}
