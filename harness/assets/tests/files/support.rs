//! Shapes of known size, and measurements that are independent of the crate.

use std::io::Cursor;
use std::path::PathBuf;

use glam::DVec3;
use image::{ImageFormat, Rgb, RgbImage};
use shatterbench_assets::{AssetError, Model};
use shatterbench_fracture::{Bounds, Surface};

pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }
}

pub(crate) fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model, AssetError> {
    Model::read(Folder::new().write(name, bytes))
}

/// The faces of a box whose corners are numbered by their bits: x, y, z.
pub(crate) const QUADS: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

pub(crate) fn corners(min: [f32; 3], max: [f32; 3]) -> [[f32; 3]; 8] {
    std::array::from_fn(|corner| std::array::from_fn(|axis| [min, max][corner >> axis & 1][axis]))
}

pub(crate) fn box_triangles() -> Vec<[usize; 3]> {
    QUADS.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

/// Returns a box as OBJ text. Its indices are negative, so that boxes can follow one another.
pub(crate) fn obj_box(min: [f32; 3], max: [f32; 3]) -> String {
    let vertices = corners(min, max).map(|[x, y, z]| format!("v {x} {y} {z}\n"));
    let faces = QUADS.map(|quad| format!("f {}\n", quad.map(|corner| (corner as i32 - 8).to_string()).join(" ")));
    vertices.concat() + &faces.concat()
}

pub(crate) fn ascii_stl(name: &str, min: [f32; 3], max: [f32; 3]) -> String {
    let vertices = corners(min, max).map(|[x, y, z]| format!("   vertex {x:e} {y:e} {z:e}\n"));
    let facet = |triangle: [usize; 3]| {
        let vertices = triangle.map(|corner| vertices[corner].as_str()).concat();
        format!(" facet normal 0 0 0\n  outer loop\n{vertices}  endloop\n endfacet\n")
    };
    format!("solid {name}\n{}endsolid {name}\n", box_triangles().into_iter().map(facet).collect::<String>())
}

pub(crate) fn binary_stl(header: &str, max: [f32; 3]) -> Vec<u8> {
    let mut bytes = format!("{header:80}").into_bytes();
    bytes.extend(12_u32.to_le_bytes());
    for triangle in box_triangles() {
        bytes.extend([0; 12]);
        bytes.extend(triangle.iter().flat_map(|&corner| corners([0.0; 3], max)[corner]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

/// Returns the file of an image of three pixels by two, in one colour.
pub(crate) fn picture(format: ImageFormat, colour: [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(3, 2, Rgb(colour)).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub(crate) fn surfaces(model: &Model) -> impl Iterator<Item = &Surface> {
    model.nodes.iter().flat_map(|node| &node.surfaces)
}

pub(crate) fn triangles(model: &Model) -> impl Iterator<Item = [DVec3; 3]> {
    surfaces(model).flat_map(|all| all.triangles.iter().map(|triangle| triangle.map(|at| all.positions[at as usize])))
}

/// Returns the enclosed volume, which is negative if the triangles face inward.
pub(crate) fn volume(model: &Model) -> f64 {
    triangles(model).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

pub(crate) fn names(model: &Model) -> Vec<&str> {
    model.nodes.iter().map(|node| node.name.as_str()).collect()
}

/// The tolerance for values that a file holds as 32-bit floats.
pub(crate) const ROUNDING: f64 = 1e-5;

#[track_caller]
pub(crate) fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= ROUNDING * expected.abs().max(1.0), "{actual} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_box(model: &Model, min: [f64; 3], max: [f64; 3]) {
    let bounds = Bounds::of(triangles(model).flatten());
    assert!(bounds.min.abs_diff_eq(min.into(), ROUNDING) && bounds.max.abs_diff_eq(max.into(), ROUNDING), "{bounds:?}");
}

#[track_caller]
pub(crate) fn assert_refused<T>(result: Result<T, AssetError>, words: &[&str]) {
    let message = result.err().unwrap_or_else(|| panic!("not refused with {words:?}")).to_string();
    assert!(words.iter().chain(&["\n  help: "]).all(|word| message.contains(word)), "{words:?} are not in: {message}");
}

#[track_caller]
pub(crate) fn assert_warns(model: &Model, words: &str) {
    assert!(model.warnings.iter().any(|warning| warning.contains(words)), "no `{words}` in {:?}", model.warnings);
}
