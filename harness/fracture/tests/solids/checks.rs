//! Checks that every piece must pass, judged only by the triangles that it gives out.

use std::collections::HashMap;

use shatterbench_fracture::{DVec3, Solid, Surface};

pub(crate) fn corners(surface: &Surface) -> impl Iterator<Item = [DVec3; 3]> {
    surface.triangles.iter().map(|triangle| triangle.map(|vertex| surface.positions[vertex as usize]))
}

pub(crate) fn area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// Returns the volume as the flux of (x, 0, 0) through the surface, which is not how the crate measures it.
pub(crate) fn volume(solid: &Solid) -> f64 {
    let left = solid.bounds().min.x;
    let flux = |triangle: [DVec3; 3]| area(triangle).x * (triangle.iter().sum::<DVec3>().x / 3.0 - left);
    solid.surfaces().iter().flat_map(corners).map(flux).sum()
}

/// Returns the area of the faces that cuts made, with a triangle that faces backwards counted as well.
pub(crate) fn cap_area(solid: &Solid) -> f64 {
    let surfaces = solid.surfaces();
    surfaces
        .iter()
        .filter(|surface| surface.material.is_none())
        .flat_map(corners)
        .map(|triangle| area(triangle).length())
        .sum()
}

/// Returns the winding number at a point, by counting the crossings of a ray along Z.
pub(crate) fn winding_number_at(solid: &Solid, point: DVec3) -> i32 {
    let crossing = |triangle: [DVec3; 3]| {
        let [a, b, c] = triangle.map(|corner| corner - point);
        let sides = [a.cross(b).z, b.cross(c).z, c.cross(a).z];
        let is_hit = sides.iter().all(|side| side * sides[0] > 0.0) && a.dot(b.cross(c)) * sides[0] > 0.0;
        if is_hit { sides[0].signum() as i32 } else { 0 }
    };
    solid.triangles().map(crossing).sum()
}

/// Asserts that a piece is closed, faces outwards, and has no cap folded over itself.
pub(crate) fn assert_valid_piece(piece: &Solid, context: &str) {
    let surfaces = piece.surfaces();
    let mut uses: HashMap<[[u64; 3]; 2], u32> = HashMap::new();
    for triangle in surfaces.iter().flat_map(corners) {
        let [a, b, c] = triangle.map(|corner| (corner + 0.0).to_array().map(f64::to_bits));
        assert!(a != b && b != c && c != a, "{context}: the triangle {triangle:?} has a corner twice");
        for edge in [[a, b], [b, c], [c, a]] {
            *uses.entry(edge).or_default() += 1;
        }
    }
    assert!(uses.iter().all(|(&[a, b], count)| uses.get(&[b, a]) == Some(count)), "{context}: it is open");
    assert!(volume(piece) > 0.0, "{context}: it faces inwards");

    let rounding = (1e-3 * piece.bounds().diagonal()).powi(2);
    for surface in surfaces.iter().filter(|surface| surface.material.is_none()) {
        for (triangle, vertices) in corners(surface).zip(&surface.triangles) {
            let facing = area(triangle).dot(surface.normals[vertices[0] as usize].as_dvec3());
            assert!(facing > -rounding, "{context}: a cap's triangle {triangle:?} is folded back");
        }
    }
}

/// Asserts that each piece is valid, and that their volumes add up to that of `whole`.
pub(crate) fn assert_partition_of<'a>(pieces: impl IntoIterator<Item = &'a Solid>, whole: &Solid, context: &str) {
    let total: f64 = pieces.into_iter().inspect(|piece| assert_valid_piece(piece, context)).map(volume).sum();
    assert!((total / volume(whole) - 1.0).abs() < 1e-6, "{context}: {total} of {}", volume(whole));
}

/// Returns points that fill a solid's box evenly, and lie on no plane that a test cuts with.
pub(crate) fn probes(solid: &Solid, count: u32) -> impl Iterator<Item = DVec3> {
    let bounds = solid.bounds();
    let steps = DVec3::new(0.819_172_513_4, 0.671_043_606_7, 0.549_700_477_9);
    (1..=count).map(move |index| bounds.min + bounds.size() * (steps * f64::from(index)).fract())
}
