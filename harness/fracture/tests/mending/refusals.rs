use glam::{DVec3, Vec2};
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
fn what_has_no_area_is_refused() {
    for triangles in [cube(1.0, 0.0), vec![[DVec3::ZERO, DVec3::X, 2.0 * DVec3::X]]] {
        assert!(matches!(refusal(&triangles), MeshError::NoVolume { .. }), "{}", refusal(&triangles));
    }
}

#[test]
fn a_thickness_must_be_a_length_that_shows() {
    for thickness in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-8] {
        let result = mend_surfaces(vec![soup(&cube(0.0, 1.0)[..2])], Some(thickness));
        assert!(matches!(result, Err(MeshError::Thickness { .. })));
    }
}
