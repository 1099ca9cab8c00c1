use std::collections::HashMap;

use glam::{DVec3, Vec3};
use shatterbench_fracture::{DVec2, Pane, sites};

use crate::{SIZES, awkward_sites};

type Triangle = [[f32; 3]; 3];

fn pieces() -> Vec<Pane> {
    let mut pieces = Vec::new();
    for size in SIZES {
        let pane = Pane::rectangle(size, size.min_element() / 100.0).unwrap();
        let drawn = (0..5).map(|seed| sites::crowded(pane.outline(), DVec2::ZERO, 40, seed).unwrap());
        for sites in drawn.chain(awkward_sites(size).into_iter().map(|(_, sites)| sites)) {
            // Nearly equal sites can leave a sliver too thin for `f32` to give it a width.
            let visible = |piece: &Pane| piece.volume() > 1e-7 * pane.volume();
            pieces.extend(pane.fracture(&sites).unwrap().into_iter().filter(visible));
        }
    }
    pieces
}

fn widen(triangle: Triangle) -> [DVec3; 3] {
    triangle.map(|point| Vec3::from(point).as_dvec3())
}

/// Asserts that every edge is met once in each direction, and the divergence theorem gives the piece's volume.
fn assert_closed_solid(triangles: &[Triangle], piece: &Pane) {
    let mut edges = HashMap::new();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|point| point.map(f32::to_bits));
        for edge in [(a, b), (b, c), (c, a)] {
            *edges.entry(edge).or_insert(0) += 1;
        }
    }
    assert!(edges.iter().all(|(&(a, b), &count)| count == 1 && edges.get(&(b, a)) == Some(&1)), "{piece:?}");

    let (mut volume, mut moment) = (0.0, DVec3::ZERO);
    for [a, b, c] in triangles.iter().copied().map(widen) {
        let tetrahedron = a.dot(b.cross(c)) / 6.0;
        volume += tetrahedron;
        moment += (a + b + c) / 4.0 * tetrahedron;
    }
    assert!((volume / piece.volume() - 1.0).abs() < 1e-4, "{volume} for {piece:?}");
    assert!((moment / volume).length() < 1e-4 * piece.outline().diameter(), "off centre: {piece:?}");
}

#[test]
fn meshes_are_closed_with_outward_normals() {
    for piece in pieces() {
        let mesh = piece.mesh();
        let mut triangles = Vec::new();
        for &indices in mesh.indices.as_chunks::<3>().0 {
            let triangle = indices.map(|index| mesh.positions[index as usize]);
            let [a, b, c] = widen(triangle);
            let facing = (b - a).cross(c - a).normalize();
            for normal in widen(indices.map(|index| mesh.normals[index as usize])) {
                assert!(normal.dot(facing) > 0.999 && normal.dot(a) > 0.0, "{piece:?}");
            }
            triangles.push(triangle);
        }
        assert_closed_solid(&triangles, &piece);
    }
}

#[test]
fn hulls_are_closed() {
    for piece in pieces() {
        let hull = piece.hull();
        let triangles: Vec<_> = hull.triangles.iter().map(|corners| corners.map(|i| hull.points[i as usize])).collect();
        assert_closed_solid(&triangles, &piece);
    }
}

#[test]
fn a_piece_of_a_piece_keeps_the_panes_uvs() {
    let pane = Pane::rectangle(DVec2::new(4.0, 2.0), 0.1).unwrap();
    let right_half = &pane.fracture(&[DVec2::NEG_X, DVec2::X]).unwrap()[1];
    let top_right = &right_half.fracture(&[DVec2::new(1.0, 0.5), DVec2::new(1.0, -0.5)]).unwrap()[0];
    let mesh = top_right.mesh();
    for (position, uv) in mesh.positions.iter().zip(&mesh.uvs) {
        let expected = [if position[0] > 0.0 { 1.0 } else { 0.5 }, if position[1] > 0.0 { 0.0 } else { 0.5 }];
        assert_eq!(*uv, expected);
    }
}
