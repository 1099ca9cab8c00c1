//! Separates open shells whose rims merely lie on each other, as those of a modular kit's walls and floors do.

use super::mesh::{Mesh, NONE};
use super::shells::{self, MeshShell, twins};

/// The cosine below which two faces lie on each other. A pleat is not as sharp.
const SHUT_COSINE: f64 = -1.0 + 1e-6;

/// Opens the edges at which two open shells are folded flat on each other, or are wound against each other though each
/// is valid by itself. A closed shell keeps such edges: there they are a fin, or a fault of winding.
pub(super) fn separate(mesh: &mut Mesh) {
    if mesh.faces.iter().all(|face| !face.twins.contains(&NONE)) {
        return;
    }
    let is_opposed = |mesh: &Mesh, (a, b): (u32, u32)| mesh.start(a) == mesh.start(b);
    let is_shut = |(a, b): (u32, u32)| mesh.normal(a / 3).dot(mesh.normal(b / 3)) < SHUT_COSINE;
    let doubtful: Vec<(u32, u32)> = twins(mesh).filter(|&pair| is_opposed(mesh, pair) || is_shut(pair)).collect();
    if doubtful.is_empty() {
        return;
    }
    let is_open: Vec<bool> = mesh.faces.iter().map(|face| face.twins.contains(&NONE)).collect();
    doubtful.iter().flat_map(|&(a, b)| [a, b]).for_each(|half_edge| mesh.link(half_edge, NONE));
    let shells = shells::find(mesh);
    let mut shell_of = vec![0; mesh.faces.len()];
    for (index, shell) in shells.iter().enumerate() {
        shell.faces.iter().for_each(|&face| shell_of[face as usize] = index);
    }
    let has_rim = |shell: &MeshShell| shell.faces.iter().any(|&face| is_open[face as usize]);
    let has_rim: Vec<bool> = shells.iter().map(has_rim).collect();
    for (a, b) in doubtful {
        let [first, second] = [a, b].map(|half_edge| shell_of[half_edge as usize / 3]);
        let [face, neighbour] = [a, b].map(|half_edge| mesh.face(half_edge / 3));
        let are_sound = !(face.is_two_sided || neighbour.is_two_sided)
            && (face.surface != neighbour.surface || (shells[first].faces_outward() && shells[second].faces_outward()));
        if first == second || !(has_rim[first] && has_rim[second]) || (is_opposed(mesh, (a, b)) && !are_sound) {
            mesh.link(a, b);
        }
    }
}
