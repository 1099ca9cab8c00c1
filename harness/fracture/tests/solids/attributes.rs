use shatterbench_fracture::{DVec2, DVec3, InsideUvs, Recipe, Solid, Surface, Vec2, Vec3, Vec4};

use crate::checks::{area, corners};
use crate::shapes;

fn pieces_twice_broken(solid: &Solid) -> Vec<Solid> {
    let pieces = solid.voronoi(&Recipe::new(8, 1)).unwrap().pieces;
    pieces.iter().flat_map(|piece| piece.slice(&Recipe::new(3, 2)).unwrap().pieces).collect()
}

fn uv_at(point: DVec3) -> Vec2 {
    DVec2::new(point.x + 0.3 * point.z, 2.0 * point.y - point.z).as_vec2()
}

/// Returns a torus whose attributes are linear in the position, so that interpolation must give them exactly.
fn painted_torus() -> Surface {
    let mut surface = shapes::torus().surfaces().remove(0);
    let points = surface.positions.clone();
    surface.uvs = points.iter().map(|&point| uv_at(point)).collect();
    surface.second_uvs = points.iter().map(|&point| -uv_at(point)).collect();
    surface.colours = points.iter().map(|point| point.as_vec3().extend(1.0)).collect();
    surface.normals =
        points.iter().map(|point| (point - point.with_y(0.0).normalize()).normalize().as_vec3()).collect();
    surface.tangents = points.iter().map(|point| point.cross(DVec3::Y).normalize().as_vec3().extend(-1.0)).collect();
    surface
}

#[test]
fn uvs_colours_normals_and_tangents_follow_the_original_surface() {
    let surfaces =
        pieces_twice_broken(&shapes::solid(vec![painted_torus()])).into_iter().flat_map(|piece| piece.surfaces());
    let outer: Vec<Surface> = surfaces.filter(|surface| surface.material.is_some()).collect();
    assert!(outer.len() >= 20);
    for surface in outer {
        for (vertex, &point) in surface.positions.iter().enumerate() {
            assert!(surface.uvs[vertex].abs_diff_eq(uv_at(point), 1e-4));
            assert!(surface.second_uvs[vertex].abs_diff_eq(-uv_at(point), 1e-4));
            assert!(surface.colours[vertex].abs_diff_eq(point.as_vec3().extend(1.0), 1e-4));
            let outwards = (point - point.with_y(0.0).normalize()).normalize().as_vec3();
            assert!(surface.normals[vertex].dot(outwards) > 0.995);
            let round: Vec4 = point.cross(DVec3::Y).normalize().as_vec3().extend(-1.0);
            assert!(surface.tangents[vertex].abs_diff_eq(round, 0.03));
        }
    }
}

#[test]
fn each_material_keeps_its_area() {
    let whole = shapes::torus().surfaces().remove(0);
    let of_material = |material: usize| {
        let mut surface = whole.clone();
        surface.material = Some(10 + material);
        surface.triangles = whole.triangles.iter().copied().skip(material).step_by(3).collect();
        surface
    };
    let area_of = |surface: &Surface| corners(surface).map(|triangle| area(triangle).length()).sum::<f64>();
    let originals: Vec<Surface> = (0..3).map(of_material).collect();
    let surfaces: Vec<Surface> =
        pieces_twice_broken(&shapes::solid(originals.clone())).iter().flat_map(Solid::surfaces).collect();
    for original in originals {
        let kept: f64 = surfaces.iter().filter(|surface| surface.material == original.material).map(area_of).sum();
        assert!((kept / area_of(&original) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn a_mesh_with_no_uvs_or_normals_is_shaded_flat() {
    for surface in pieces_twice_broken(&shapes::notched_cube()).iter().flat_map(Solid::surfaces) {
        assert_eq!(surface.uvs.is_empty(), surface.material.is_some());
        assert!(surface.tangents.is_empty());
        for (triangle, vertices) in corners(&surface).zip(&surface.triangles) {
            let normal = area(triangle).normalize().as_vec3();
            assert!(vertices.iter().all(|&vertex| surface.normals[vertex as usize].dot(normal) > 0.999));
        }
    }
}

#[test]
fn the_inside_has_uvs_to_scale_and_tangents_that_match_them() {
    let uvs = InsideUvs { scale: DVec2::new(-2.0, 3.0), offset: DVec2::new(0.25, 0.5) };
    for piece in shapes::solid(vec![painted_torus()]).voronoi(&Recipe::new(6, 1)).unwrap().pieces {
        let (plain, cap) = (piece.surfaces().pop().unwrap(), piece.surfaces_with(uvs).pop().unwrap());
        assert_eq!(cap.material, None);
        for (plain, moved) in plain.uvs.iter().zip(&cap.uvs) {
            assert!((plain * Vec2::new(-2.0, 3.0) + Vec2::new(0.25, 0.5)).abs_diff_eq(*moved, 1e-5));
        }
        for [a, b] in cap.triangles.iter().map(|triangle| [triangle[0] as usize, triangle[1] as usize]) {
            let step: Vec3 = (cap.positions[b] - cap.positions[a]).as_vec3();
            // In glTF, U grows along the tangent and V against the bitangent.
            let (tangent, sign) = (cap.tangents[a].truncate(), cap.tangents[a].w);
            let expected = Vec2::new(2.0 * step.dot(tangent), -3.0 * step.dot(cap.normals[a].cross(tangent) * sign));
            assert!((cap.uvs[b] - cap.uvs[a]).abs_diff_eq(expected, 1e-4));
            assert!((plain.uvs[a].distance(plain.uvs[b]) - step.length()).abs() < 1e-4);
        }
    }
}
