//! Operations on vertex attributes that every format needs: repairing, transforming and reordering them.

use glam::{DAffine3, DMat3, Vec3, Vec4};
use shatterbench_fracture::Surface;

/// Makes normals, UVs, colours and tangents finite and in range. Returns whether a normal or a UV had to be replaced.
pub(crate) fn mend(surface: &mut Surface) -> bool {
    let mut has_replaced = mend_normals(surface);
    for uv in surface.uvs.iter_mut().chain(&mut surface.second_uvs).filter(|uv| !uv.is_finite()) {
        *uv = Default::default();
        has_replaced = true;
    }
    for colour in &mut surface.colours {
        *colour = if colour.is_finite() { colour.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE };
    }
    // glTF says to ignore tangents where there are no normals.
    surface.tangents.truncate(surface.normals.len());
    for (tangent, normal) in surface.tangents.iter_mut().zip(&surface.normals) {
        let direction = tangent.truncate().try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        *tangent = direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 });
    }
    has_replaced
}

/// Normalises the normals, and gives each unusable one the mean normal of its faces. Returns whether there were any.
fn mend_normals(surface: &mut Surface) -> bool {
    surface.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if !surface.normals.contains(&Vec3::ZERO) {
        return false;
    }
    let mut face_sums = vec![Vec3::ZERO; surface.normals.len()];
    for &triangle in &surface.triangles {
        let normal = face_normal(surface, triangle);
        triangle.iter().for_each(|&corner| face_sums[corner as usize] += normal);
    }
    for (normal, sum) in surface.normals.iter_mut().zip(face_sums).filter(|(normal, _)| **normal == Vec3::ZERO) {
        *normal = sum.normalize_or(Vec3::Y);
    }
    true
}

/// Returns a triangle's unit normal, or zero if it has no area.
pub(crate) fn face_normal(surface: &Surface, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|corner| surface.positions[corner as usize]);
    // Adding zero turns -0 into 0, so that equal normals have equal bits.
    (b - a).cross(c - a).normalize_or_zero().as_vec3() + 0.0
}

/// Transforms a surface. Its triangles and normals still face outward afterwards, even if the transform mirrors it.
pub(crate) fn transform_surface(surface: &mut Surface, transform: DAffine3) {
    let handedness = transform.matrix3.determinant().signum();
    let normal_matrix = cofactors(transform.matrix3) * handedness;
    surface.positions.iter_mut().for_each(|position| *position = transform.transform_point3(*position));
    surface
        .normals
        .iter_mut()
        .for_each(|normal| *normal = (normal_matrix * normal.as_dvec3()).normalize_or_zero().as_vec3());
    for tangent in &mut surface.tangents {
        let direction = (transform.matrix3 * tangent.truncate().as_dvec3()).normalize_or_zero();
        *tangent = direction.as_vec3().extend(tangent.w * handedness as f32);
    }
    if handedness < 0.0 {
        surface.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    // A scale of zero leaves normals with no length.
    mend(surface);
}

/// Returns the matrix that transforms normals: the inverse transpose times the determinant. Unlike the inverse, it
/// exists even for a scale of zero.
pub(crate) fn cofactors(DMat3 { x_axis, y_axis, z_axis }: DMat3) -> DMat3 {
    DMat3::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis))
}

pub(crate) fn linear_from_srgb(channel: f64) -> f64 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

/// Keeps the listed vertices, in that order and as often as listed. The caller renumbers the triangles.
pub(crate) fn gather_vertices(surface: &mut Surface, vertices: &[u32]) {
    fn gather<T: Copy>(values: &mut Vec<T>, vertices: &[u32]) {
        if !values.is_empty() {
            *values = vertices.iter().map(|&vertex| values[vertex as usize]).collect();
        }
    }
    gather(&mut surface.positions, vertices);
    gather(&mut surface.normals, vertices);
    gather(&mut surface.uvs, vertices);
    gather(&mut surface.second_uvs, vertices);
    gather(&mut surface.tangents, vertices);
    gather(&mut surface.colours, vertices);
}
