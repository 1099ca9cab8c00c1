//! Finds the shapes of a level that differ only in where they stand.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use glam::DAffine3;

use super::Level;
use crate::model::Node;

/// Scales that differ by less than this share are one scale, which a file's 32-bit floats have rounded two ways.
const TOLERANCE: f64 = 1e-5;
/// Shapes are filed by the logarithm of their size, in steps of this. Equal shapes are at most one step apart.
const SIZE_STEP: f64 = 10.0 * TOLERANCE;

/// The distinct shapes among those that it has been given.
#[derive(Default)]
pub struct Instances {
    /// By the meshes of a shape, and the step of its size.
    known: HashMap<(Vec<usize>, i64), Vec<Original>>,
}

struct Original {
    nodes: Vec<usize>,
    transforms: Vec<DAffine3>,
}

impl Instances {
    /// Returns the first shape that had the same meshes at the same scales as this one, which may be this one itself.
    pub fn original_of(&mut self, level: &Level, shape: &[usize]) -> Vec<usize> {
        let pose = level.pose_of(shape);
        let (meshes, transforms): (Vec<_>, Vec<_>) =
            level.parts_in(pose, shape).map(|(_, mesh, transform)| (mesh, transform)).unzip();
        let length = level.bounds_in(pose, shape).diagonal();
        let step = (length.ln() / SIZE_STEP).round() as i64;
        let nearby = [0, -1, 1].map(|offset| self.known.get(&(meshes.clone(), step.saturating_add(offset))));
        let is_same = |original: &&Original| {
            original.transforms.iter().zip(&transforms).all(|(first, second)| is_near(first, second, length))
        };
        if let Some(original) = nearby.into_iter().flatten().flatten().find(is_same) {
            return original.nodes.clone();
        }
        self.known.entry((meshes, step)).or_default().push(Original { nodes: shape.into(), transforms });
        shape.into()
    }
}

/// Returns the index of the first mesh that equals each. An object that was duplicated, and not linked, has a copy.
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
