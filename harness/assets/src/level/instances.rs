//! Finds the shapes of a level that differ only in position and rotation.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DAffine3;

use super::Level;
use crate::model::Node;

/// The relative difference below which two scales are equal, allowing for the rounding of a file's 32-bit floats.
const TOLERANCE: f64 = 1e-5;
/// The width of the buckets into which shapes are sorted by the logarithm of their size. Equal shapes are at most one
/// bucket apart.
const BUCKET_WIDTH: f64 = 10.0 * TOLERANCE;

/// A record of the distinct shapes seen so far, which finds the original of each instance.
#[derive(Default)]
pub struct Instances {
    /// The distinct shapes, by their meshes and the bucket of their size.
    known: HashMap<(Vec<usize>, i64), Vec<Original>>,
}

struct Original {
    nodes: Vec<usize>,
    transforms: Vec<DAffine3>,
}

impl Instances {
    /// Returns the first shape seen that has the same meshes at the same scales as `shape`, which may be `shape`
    /// itself.
    pub fn original_of(&mut self, level: &Level, shape: &[usize]) -> Vec<usize> {
        let pose = level.pose_of(shape);
        let (meshes, transforms): (Vec<_>, Vec<_>) =
            level.parts_in(pose, shape).map(|(_, mesh, transform)| (mesh, transform)).unzip();
        let length = level.bounds_in(pose, shape).diagonal();
        let bucket = (length.ln() / BUCKET_WIDTH).round() as i64;
        let nearby = [0, -1, 1].map(|offset| self.known.get(&(meshes.clone(), bucket.saturating_add(offset))));
        let is_same = |original: &&Original| {
            original.transforms.iter().zip(&transforms).all(|(first, second)| is_near(first, second, length))
        };
        if let Some(original) = nearby.into_iter().flatten().flatten().find(is_same) {
            return original.nodes.clone();
        }
        self.known.entry((meshes, bucket)).or_default().push(Original { nodes: shape.into(), transforms });
        shape.into()
    }
}

/// Returns, for each mesh, the index of the first that equals it. An object that was duplicated and not linked has a
/// copy of its mesh.
pub(super) fn first_copies(meshes: &[Node]) -> Vec<usize> {
    let mut firsts = HashMap::new();
    let first_of = |(index, mesh): (usize, &Node)| {
        let mut hasher = DefaultHasher::new();
        for surface in &mesh.surfaces {
            surface.material.hash(&mut hasher);
            surface.positions.iter().for_each(|point| point.to_array().map(f64::to_bits).hash(&mut hasher));
            surface.uvs.iter().for_each(|uv| uv.to_array().map(f32::to_bits).hash(&mut hasher));
        }
        let first = *firsts.entry(hasher.finish()).or_insert(index);
        if meshes[first].surfaces == mesh.surfaces { first } else { index }
    };
    meshes.iter().enumerate().map(first_of).collect()
}

fn is_near(first: &DAffine3, second: &DAffine3, length: f64) -> bool {
    let mut axes = (0..3).map(|axis| [first, second].map(|transform| transform.matrix3.col(axis)));
    axes.all(|[a, b]| a.distance(b) <= TOLERANCE * a.length())
        && first.translation.distance(second.translation) <= TOLERANCE * length
}
