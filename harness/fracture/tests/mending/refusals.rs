use std::f64::consts::{PI, TAU};

use glam::{DVec3, Vec2, dvec3};
use shatterbench_fracture::{MeshError, Surface};

use crate::shapes::*;
use crate::*;

#[test]
fn malformed_surfaces_are_refused_by_place() {
    let refuse = |spoil: fn(&mut Surface)| {
        let mut surface = soup(&cube(0.0, 1.0));
        spoil(&mut surface);
        mend_surfaces(vec![surface], None).unwrap_err().to_string()
    };
    assert_eq!(refuse(|it| it.triangles.clear()), "the mesh has no triangles");
    assert_eq!(refuse(|it| it.triangles[2][1] = 36), "triangle 2 of surface 0 uses vertex 36, which does not exist");
    assert_eq!(refuse(|it| it.uvs = vec![Vec2::ZERO; 2]), "surface 0 has 2 uvs for 36 positions");
    assert!(refuse(|it| it.positions[4].x = f64::NAN).starts_with("vertex 4 of surface 0 is at (NaN, "));
    assert!(refuse(|it| it.positions[4].x = 1e300).starts_with("vertex 4 of surface 0 is at (1e300, "));
    assert!(refuse(|it| it.triangles = vec![[0, 1, 2]; 2_000_001]).starts_with("the mesh has 2000001 triangles"));
}

#[test]
fn what_has_no_volume_is_refused() {
    let line = vec![[DVec3::ZERO, DVec3::X, 2.0 * DVec3::X]];
    let flattened = moved(&lathe(8, &meridian()), |at| at.with_z(1e-9 * at.z));
    for triangles in [cube(1.0, 0.0), line, flattened, block([0.0; 3], [1.0, 1.0, 1e-9])] {
        assert!(matches!(refusal(&triangles), MeshError::NoVolume { .. }), "{}", refusal(&triangles));
    }
}

#[test]
fn a_mobius_strip_is_refused_by_name() {
    let strip = grid([20, 1], |u, v| {
        let radius = 3.0 + (v - 0.5) * (PI * u).cos();
        dvec3(radius * (TAU * u).cos(), radius * (TAU * u).sin(), (v - 0.5) * (PI * u).sin())
    });
    assert!(refusal(&strip).to_string().starts_with("the surface is non-orientable"));
}

#[test]
fn a_thickness_must_be_a_length_that_shows() {
    for thickness in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-8] {
        let result = mend_surfaces(vec![soup(&cube(0.0, 1.0)[..2])], Some(thickness));
        assert!(matches!(result, Err(MeshError::Thickness { .. })));
    }
}

#[test]
fn an_open_mesh_is_told_how_and_where() {
    assert_eq!(
        refusal(&lathe(8, &[(1.0, 0.0), (2.0, 3.0)])).to_string(),
        "the mesh is not closed: it has 16 open edges round 2 holes, the largest near (0, 0, 3) and (0, 0, 0)"
    );
}
