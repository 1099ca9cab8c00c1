//! Solids whose volumes are known.

use std::f64::consts::TAU;

use shatterbench_fracture::{DVec2, DVec3, Mending, Solid, Surface};

pub(crate) fn solid(surfaces: Vec<Surface>) -> Solid {
    Solid::new(surfaces, &Mending::default()).unwrap().0
}

/// Returns a solid with a unit cube for each `#`, in layers along Z of rows along Y. No vertex is shared, as in an STL
/// file.
pub(crate) fn blocks(layers: &[&[&str]]) -> Solid {
    let is_filled = |[x, y, z]: [i32; 3]| {
        let row = layers.get(z as usize).and_then(|rows| rows.get(y as usize));
        row.and_then(|row| row.as_bytes().get(x as usize)) == Some(&b'#')
    };
    let mut surface = Surface::new(Vec::new(), Vec::new());
    for cube in (0..512).map(|index| [index % 8, index / 8 % 8, index / 64]).filter(|&cube| is_filled(cube)) {
        for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let mut next = cube;
            next[axis] += step;
            if !is_filled(next) {
                let [w, u, v] = [0, 1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] / 2.0);
                let (middle, u) = (DVec3::from(cube.map(f64::from)) + 0.5 + w * f64::from(step), u * f64::from(step));
                let first = surface.positions.len() as u32;
                surface.positions.extend([middle - u - v, middle + u - v, middle + u + v, middle - u + v]);
                surface.add_polygon(&[first, first + 1, first + 2, first + 3]);
            }
        }
    }
    solid(vec![surface])
}

pub(crate) fn letter_e() -> Solid {
    blocks(&[&["###", "#", "###", "#", "###"]])
}

pub(crate) fn frame() -> Solid {
    blocks(&[&["#####", "#.#.#", "#####"]])
}

pub(crate) fn notched_cube() -> Solid {
    blocks(&[&["##", "##"], &["##", "#"]])
}

pub(crate) fn hollow_cube() -> Solid {
    blocks(&[&["###", "###", "###"], &["###", "#.#", "###"], &["###", "###", "###"]])
}

/// Revolves a counter-clockwise outline of radii and heights about Y.
pub(crate) fn revolved(outline: &[DVec2], sides: u32) -> Surface {
    let count = outline.len() as u32;
    let mut surface = Surface::new(Vec::new(), Vec::new());
    for side in 0..sides {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(sides)).sin_cos();
        surface.positions.extend(outline.iter().map(|at| DVec3::new(at.x * cos, at.y, at.x * sin)));
        let vertex = |step: u32, along: u32| (side + step) % sides * count + along % count;
        for along in 0..count {
            let [a, b, c, d] = [vertex(0, along), vertex(0, along + 1), vertex(1, along + 1), vertex(1, along)];
            surface.triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    surface
}

pub(crate) fn torus() -> Solid {
    let circle = (0..12).map(|step| DVec2::X + DVec2::from_angle(TAU * f64::from(step) / 12.0) * 0.3);
    solid(vec![revolved(&circle.collect::<Vec<_>>(), 24)])
}

/// Returns the lower half of a ball of radius 1, with a wall 0.04 thick.
pub(crate) fn bowl() -> Solid {
    let on_arc = |radius: f64, step: u32| {
        let (sin, cos) = (TAU / 4.0 * f64::from(step) / 10.0).sin_cos();
        DVec2::new(sin, -cos) * radius
    };
    let outline = (0..=10).map(|step| on_arc(1.0, step)).chain((0..=10).rev().map(|step| on_arc(0.96, step)));
    solid(vec![revolved(&outline.collect::<Vec<_>>(), 32)])
}

pub(crate) fn cuboid(x: f64, y: f64, z: f64) -> Solid {
    Solid::cuboid(DVec3::new(x, y, z)).unwrap()
}

pub(crate) fn overlapping_cubes() -> Solid {
    let other = cuboid(1.0, 1.0, 1.0).placed(1.0, DVec3::new(0.4, 0.3, 0.2)).unwrap();
    solid([cuboid(1.0, 1.0, 1.0).surfaces(), other.surfaces()].concat())
}

pub(crate) fn all() -> Vec<(&'static str, Solid)> {
    vec![
        ("cube", cuboid(1.0, 1.0, 1.0)),
        ("pane", cuboid(2.0, 1.5, 0.004)),
        ("letter E", letter_e()),
        ("frame", frame()),
        ("notched cube", notched_cube()),
        ("hollow cube", hollow_cube()),
        ("torus", torus()),
        ("bowl", bowl()),
        ("overlapping cubes", overlapping_cubes()),
        ("torus in millimetres, far away", torus().placed(300.0, DVec3::new(5e4, -2e4, 1e4)).unwrap()),
    ]
}
