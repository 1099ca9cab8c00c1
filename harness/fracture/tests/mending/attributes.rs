use glam::{DVec3, Vec2, Vec3, Vec4, dvec3};
use shatterbench_fracture::{Repair, Solid, Surface};

use crate::shapes::*;
use crate::*;

fn facing([a, b, c]: [DVec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize().as_vec3()
}

/// Returns a surface with flat normals, and UVs that are the position's X and Y.
fn with_attributes(triangles: &[[DVec3; 3]]) -> Surface {
    let mut surface = soup(triangles);
    surface.normals = triangles.iter().flat_map(|&triangle| [facing(triangle); 3]).collect();
    surface.tangents = surface.normals.iter().map(|normal| normal.any_orthonormal_vector().extend(1.0)).collect();
    surface.uvs = surface.positions.iter().map(|at| at.truncate().as_vec2()).collect();
    surface
}

#[track_caller]
fn assert_attributes_hold(solid: &Solid) {
    for surface in solid.surfaces() {
        for triangle in &surface.triangles {
            let facing = facing(triangle.map(|vertex| surface.positions[vertex as usize]));
            for vertex in triangle.map(|vertex| vertex as usize) {
                let tangent = surface.tangents[vertex].truncate();
                assert!(surface.normals[vertex].abs_diff_eq(facing, 1e-5));
                assert!(tangent.is_normalized() && tangent.dot(facing).abs() < 1e-5);
                assert!(surface.uvs[vertex].abs_diff_eq(surface.positions[vertex].truncate().as_vec2(), 1e-5));
            }
        }
    }
}

#[test]
fn normals_that_faced_inward_turn_and_bitangents_stay() {
    let (solid, _) = mend_surfaces(vec![with_attributes(&inverted(&cube(0.0, 1.0)))], None).unwrap();
    assert_attributes_hold(&solid);
    assert!(solid.surfaces()[0].tangents.iter().all(|tangent| tangent.w == -1.0));
}

#[test]
fn normals_that_were_right_stay() {
    let mut surface = with_attributes(&cube(0.0, 1.0));
    surface.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    let (solid, _) = mend_surfaces(vec![surface], None).unwrap();
    assert_attributes_hold(&solid);
    assert!(solid.surfaces()[0].tangents.iter().all(|tangent| tangent.w == 1.0));
}

#[test]
fn caps_splits_backs_and_walls_have_attributes() {
    let cracked = [&cube(0.0, 1.0)[1..10], &grid([3, 2], |u, v| dvec3(u, v, 1.0))].concat();
    assert_attributes_hold(&mend_surfaces(vec![with_attributes(&cracked)], None).unwrap().0);
    let sheet = grid([2, 2], |u, v| dvec3(u, v, 0.0));
    assert_attributes_hold(&mend_surfaces(vec![with_attributes(&sheet)], Some(0.1)).unwrap().0);
}

#[test]
fn unusable_attributes_are_replaced() {
    let mut surface = with_attributes(&cube(0.0, 1.0));
    (surface.normals[3], surface.normals[7], surface.tangents[9]) = (Vec3::ZERO, Vec3::NAN, Vec4::INFINITY);
    surface.uvs[0] = Vec2::NAN;
    let (solid, repairs) = mend_surfaces(vec![surface], None).unwrap();
    assert_attributes_hold(&solid);
    assert!(matches!(repairs[..], [Repair::Attributes { count: 4, .. }]));
}

#[test]
fn surfaces_close_each_other_and_keep_their_materials() {
    let whole = cube(0.0, 1.0);
    let mut surfaces = vec![with_attributes(&whole[..3]), soup(&[]), soup(&whole[4..])];
    (surfaces[0].material, surfaces[2].material) = (Some(7), None);
    let (solid, _) = mend_surfaces(surfaces, None).unwrap();
    assert_volumes(&solid, &[1.0]);
    assert_eq!(solid.surfaces().iter().map(|surface| surface.material).collect::<Vec<_>>(), [Some(7), None]);
}

#[test]
fn a_sheet_that_is_modelled_from_both_sides_keeps_the_material_of_each() {
    let front = grid([2, 2], |u, v| glam::dvec3(u, v, 0.0));
    for back in [inverted(&front), grid([2, 2], |u, v| glam::dvec3(1.0 - u, v, 0.0))] {
        let mut back = soup(&back);
        back.material = Some(1);
        let (solid, _) = mend_surfaces(vec![soup(&front), back], None).unwrap();
        let back = solid.surfaces().into_iter().find(|surface| surface.material == Some(1)).unwrap();
        assert_eq!(back.triangles.len(), front.len());
        assert!(back.normals.iter().all(|normal| normal.z == -1.0));
    }
}
