//! Shells: the faces that twins join, wound one way.

use glam::DVec3;

use super::mesh::{Mesh, NONE, half_edges};
use crate::math::bounds::Bounds;
use crate::math::portable::Powers;
use crate::math::triangle::area_vector;
use crate::math::union_find::UnionFind;
use crate::repair::report::Log;
use crate::spatial::mesh_query::MeshQuery;

/// The thickness below which a shell's volume is only rounding error, as a share of its diagonal.
pub(crate) const MIN_THICKNESS_SHARE: f64 = 1e-6;
/// The least projected area of a shallow sheet, as a share of its area.
const SHALLOW_SHARE: f64 = 0.9;

/// A connected set of faces of the half-edge mesh, open or closed.
pub(crate) struct MeshShell {
    pub faces: Vec<u32>,
    pub bounds: Bounds,
    pub area: f64,
    /// The signed volume, negative if the shell is wound inward. For an open shell it is the volume of the cone from
    /// the centroid, so a flat one has none.
    pub volume: f64,
    pub is_thickened: bool,
}

impl MeshShell {
    pub(crate) fn new(mesh: &Mesh, faces: Vec<u32>) -> Self {
        let bounds = mesh.bounds(&faces);
        let (mut area, mut moment) = (0.0, DVec3::ZERO);
        for &face in &faces {
            let own = mesh.area(face);
            (area, moment) = (area + own, moment + (mesh.centre(face) - bounds.centre()) * own);
        }
        let centroid = bounds.centre() + moment / area.max(f64::MIN_POSITIVE);
        let volume = faces.iter().map(|&face| mesh.signed_volume(face, centroid)).sum();
        Self { faces, bounds, area, volume, is_thickened: false }
    }

    pub(crate) fn open_edges(&self, mesh: &Mesh) -> impl Iterator<Item = u32> {
        half_edges(&self.faces).filter(|&half_edge| mesh.twin(half_edge) == NONE)
    }

    pub(crate) fn is_closed(&self, mesh: &Mesh) -> bool {
        self.open_edges(mesh).next().is_none()
    }

    /// Returns whether most of the shell's faces were modelled from both sides.
    pub(crate) fn is_two_sided(&self, mesh: &Mesh) -> bool {
        2 * self.faces.iter().filter(|&&face| mesh.face(face).is_two_sided).count() > self.faces.len()
    }

    /// Returns the sum of the faces' normals, each times its area. A closed shell's is zero.
    pub(crate) fn area_vector(&self, mesh: &Mesh) -> DVec3 {
        self.faces.iter().map(|&face| area_vector(mesh.corners(face)) / 2.0).sum()
    }

    /// Returns whether the shell is a sheet that faces nearly one way, as a banner does.
    pub(crate) fn is_shallow(&self, mesh: &Mesh) -> bool {
        self.area_vector(mesh).length() >= SHALLOW_SHARE * self.area
    }

    pub(crate) fn is_room(&self, mesh: &Mesh) -> bool {
        self.faces.iter().all(|&face| mesh.face(face).is_wall)
    }

    pub(crate) fn faces_outward(&self) -> bool {
        self.volume > 0.0 && !self.is_flat()
    }

    pub(crate) fn faces_inward(&self) -> bool {
        self.volume < 0.0 && !self.is_flat()
    }

    pub(crate) fn triangles(&self, mesh: &Mesh) -> Vec<[DVec3; 3]> {
        self.faces.iter().map(|&face| mesh.corners(face)).collect()
    }

    /// Returns the input surfaces of the shell's faces, which may repeat.
    pub(crate) fn surfaces(&self, mesh: &Mesh) -> impl Iterator<Item = u32> {
        let is_alike = |a: &u32, b: &u32| mesh.face(*a).surface == mesh.face(*b).surface;
        self.faces.chunk_by(is_alike).map(|run| mesh.face(run[0]).surface)
    }

    /// Returns whether any of the shell's faces passes through the other triangles.
    pub(crate) fn crosses(&self, mesh: &Mesh, others: &MeshQuery) -> bool {
        self.faces.iter().any(|&face| others.is_crossed_by(mesh.corners(face), mesh.rounding))
    }

    pub(crate) fn is_flat(&self) -> bool {
        let size = self.bounds.diagonal();
        let thickness = 2.0 * self.volume.abs() / self.area;
        thickness <= MIN_THICKNESS_SHARE * size || self.area <= (MIN_THICKNESS_SHARE * size).squared()
    }

    /// Returns the centres of up to `count` faces from all over the shell.
    pub(crate) fn samples(&self, mesh: &Mesh, count: usize) -> impl Iterator<Item = DVec3> {
        self.faces.iter().step_by(self.faces.len().div_ceil(count)).map(|&face| mesh.centre(face))
    }

    pub(crate) fn discard(&self, mesh: &mut Mesh) {
        self.faces.iter().for_each(|&face| mesh.faces[face as usize].is_dropped = true);
    }

    /// Makes a sheet of a closed shell that is only a front and a back, by dropping one of them.
    pub(crate) fn unfold(self, mesh: &mut Mesh, log: &mut Log) -> Self {
        self.discard(mesh);
        let largest = self.faces.iter().copied().rev().max_by(|&a, &b| mesh.area(a).total_cmp(&mesh.area(b)));
        let mut front = Vec::from_iter(largest);
        front.iter().for_each(|&face| mesh.faces[face as usize].is_dropped = false);
        let mut visited = 0;
        while let Some(&face) = front.get(visited) {
            visited += 1;
            for other in mesh.face(face).twins.map(|twin| twin / 3) {
                if mesh.face(other).is_dropped && !mesh.are_folded(face, other) {
                    mesh.faces[other as usize].is_dropped = false;
                    front.push(other);
                }
            }
        }
        for half_edge in half_edges(&front) {
            if mesh.face(mesh.twin(half_edge) / 3).is_dropped {
                mesh.link(half_edge, NONE);
            }
        }
        for &face in self.faces.iter().filter(|&&face| mesh.face(face).is_dropped) {
            log.duplicates.add(mesh.centre(face), mesh.area(face));
        }
        front.iter().for_each(|&face| mesh.faces[face as usize].is_two_sided = true);
        Self::new(mesh, front)
    }
}

/// Winds each shell the way that most of its area is wound. One that joins its own back is cut open there.
pub(crate) fn wind_alike(mesh: &mut Mesh, log: &mut Log) -> Vec<MeshShell> {
    let mut sets = UnionFind::new(mesh.faces.len());
    let is_twisted = |&(a, b): &(u32, u32)| !sets.relate(a / 3, b / 3, mesh.start(a) == mesh.start(b));
    for (half_edge, twin) in twins(mesh).filter(is_twisted).collect::<Vec<_>>() {
        let [from, to] = mesh.segment(half_edge);
        log.twists.add(from.midpoint(to), from.distance(to));
        mesh.link(half_edge, NONE);
        mesh.link(twin, NONE);
    }
    // Which side of a two-sided face was kept is arbitrary, so such faces vote only where no others do.
    let mut votes = vec![[0.0; 2]; mesh.faces.len()];
    for face in mesh.face_numbers() {
        let (shell, opposes) = sets.find(face);
        votes[shell as usize][usize::from(mesh.face(face).is_two_sided)] +=
            if opposes { -mesh.area(face) } else { mesh.area(face) };
    }
    for face in mesh.face_numbers() {
        let (shell, opposes) = sets.find(face);
        if opposes ^ (votes[shell as usize] < [0.0; 2]) {
            mesh.flip(face);
        }
    }
    gather(mesh, sets)
}

pub(crate) fn find(mesh: &Mesh) -> Vec<MeshShell> {
    let mut sets = UnionFind::new(mesh.faces.len());
    twins(mesh).for_each(|(half_edge, twin)| sets.join(half_edge / 3, twin / 3));
    gather(mesh, sets)
}

/// Returns each pair of twins once.
pub(crate) fn twins(mesh: &Mesh) -> impl Iterator<Item = (u32, u32)> {
    let kept = (0..3 * mesh.faces.len() as u32).filter(|half_edge| !mesh.face(half_edge / 3).is_dropped);
    kept.map(|half_edge| (half_edge, mesh.twin(half_edge))).filter(|(half_edge, twin)| twin < half_edge)
}

fn gather(mesh: &Mesh, mut sets: UnionFind) -> Vec<MeshShell> {
    let (mut shells, mut numbers) = (Vec::<Vec<u32>>::new(), vec![0; mesh.faces.len()]);
    for face in mesh.face_numbers().filter(|&face| !mesh.face(face).is_dropped) {
        let root = sets.root(face);
        if root == face as usize {
            numbers[root] = shells.len();
            shells.push(Vec::new());
        }
        shells[numbers[root]].push(face);
    }
    shells.into_iter().map(|faces| MeshShell::new(mesh, faces)).collect()
}
