//! Tells cavities from parts, and turns each part outward.

use std::cell::OnceCell;

use super::report::Log;
use super::stitch::mesh::Mesh;
use super::stitch::shells::MeshShell;
use crate::math::bounds::Bounds;
use crate::spatial::bvh::Bvh;
use crate::spatial::mesh_query::MeshQuery;

/// The number of a shell's faces that are tested for being inside another shell. The rest need only not cross it.
const SAMPLES: usize = 16;
/// The most shells that are tested for enclosing one shell, smallest first, so that a heap does not take quadratic
/// time.
const CANDIDATES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Part,
    CavityOf(usize),
    /// The back of a part that is modelled from both sides.
    Double,
}

/// Returns the faces of each part, with those of its cavities, and turns the parts that face inward.
pub(super) fn parts(mesh: &mut Mesh, shells: &[MeshShell], log: &mut Log) -> Vec<Vec<u32>> {
    let roles = roles(mesh, shells);
    let mut parts = vec![Vec::new(); shells.len()];
    for (number, (shell, role)) in shells.iter().zip(roles).enumerate() {
        let owner = match role {
            Role::Part => number,
            Role::CavityOf(part) => part,
            Role::Double => {
                shell.faces.iter().for_each(|&face| log.duplicates.add(mesh.centre(face), mesh.area(face)));
                continue;
            }
        };
        for &face in &shell.faces {
            if shells[owner].volume < 0.0 {
                mesh.flip(face);
            }
            if mesh.face(face).is_flipped && !mesh.face(face).is_added && !mesh.face(face).is_two_sided {
                log.winding.add(mesh.centre(face), mesh.area(face));
            }
        }
        parts[owner].extend(&shell.faces);
    }
    parts.retain(|faces| !faces.is_empty());
    parts.iter_mut().for_each(|faces| faces.sort_unstable());
    parts
}

fn roles(mesh: &Mesh, shells: &[MeshShell]) -> Vec<Role> {
    let mut roles = vec![Role::Part; shells.len()];
    let is_inward = |shell: usize| shells[shell].volume < 0.0;
    if (1..shells.len()).all(|shell| is_inward(shell) == is_inward(0)) {
        return roles;
    }
    let numbers: Vec<u32> = (0..).zip(shells).filter(|(_, shell)| !shell.is_thickened).map(|entry| entry.0).collect();
    let tree = Bvh::new(&numbers, |shell| shells[shell as usize].bounds.grown(mesh.seam));
    let queries: Vec<OnceCell<MeshQuery>> = shells.iter().map(|_| OnceCell::new()).collect();
    let query = |shell: usize| {
        queries[shell].get_or_init(|| MeshQuery::new(shells[shell].faces.iter().map(|&face| mesh.corners(face))))
    };
    let lies_on = |inner: usize, outer: usize| {
        shells[inner].samples(mesh, SAMPLES).all(|point| query(outer).is_near(point, mesh.rounding))
    };
    let lies_in = |inner: usize, outer: usize| {
        let outer = query(outer);
        shells[inner]
            .samples(mesh, SAMPLES)
            .all(|point| outer.winding_number_at(point) != 0 || outer.is_near(point, mesh.rounding))
            && !shells[inner].faces.iter().any(|&face| outer.is_crossed_by(mesh.corners(face), mesh.rounding))
    };

    // The largest shells go first, so that the role of whatever encloses a shell is known.
    let mut order: Vec<usize> = numbers.iter().map(|&shell| shell as usize).collect();
    order.sort_by(|&a, &b| shells[b].volume.abs().total_cmp(&shells[a].volume.abs()));
    let mut ranks = vec![0; shells.len()];
    order.iter().enumerate().for_each(|(rank, &shell)| ranks[shell] = rank);
    for shell in order {
        let Bounds { min, max } = shells[shell].bounds;
        let holds = |bounds: &Bounds| bounds.min.cmple(min).all() && bounds.max.cmpge(max).all();
        let mut around: Vec<usize> = tree.search(holds).map(|other| other as usize).collect();
        around.retain(|&other| {
            ranks[other] < ranks[shell] && roles[other] != Role::Double && holds(&shells[other].bounds.grown(mesh.seam))
        });
        if around.iter().all(|&other| is_inward(other) == is_inward(shell)) {
            continue;
        }
        around.sort_unstable_by_key(|&other| std::cmp::Reverse(ranks[other]));
        let mut hosts = around.into_iter().take(CANDIDATES).filter(|&other| lies_in(shell, other));
        let Some(host) = hosts.next().filter(|&host| roles[host] == Role::Part && is_inward(host) != is_inward(shell))
        else {
            continue;
        };
        if !lies_on(shell, host) {
            roles[shell] = Role::CavityOf(host);
        } else if let Some(outer) = hosts.next().filter(|&outer| roles[outer] == Role::Part) {
            // The two coincident shells are a cavity and a solid that fills it.
            roles[if is_inward(shell) == is_inward(outer) { host } else { shell }] = Role::CavityOf(outer);
        } else {
            roles[if is_inward(shell) { shell } else { host }] = Role::Double;
        }
    }
    roles
}
