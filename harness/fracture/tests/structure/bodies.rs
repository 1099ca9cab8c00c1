//! Concrete bodies, and the structures that they make where they touch. The benchmark `structure_load` uses them too.

use shatterbench_fracture::structure::{Bond, Node, Patch, Strength};
use shatterbench_fracture::{Bounds, DVec3, Mending, Recipe, Solid, Surface};

pub(crate) const CONCRETE: Strength = Strength { compression: 30e6, tension: 3e6, shear: 4e6 };
pub(crate) const DENSITY_KG_M3: f64 = 2400.0;
pub(crate) const GRAVITY: DVec3 = DVec3::new(0.0, -9.81, 0.0);

pub(crate) type Triangles = Vec<[DVec3; 3]>;

#[derive(Clone)]
pub(crate) struct Body {
    pub triangles: Triangles,
    pub node: Node,
}

pub(crate) fn cuboid(min: [f64; 3], max: [f64; 3]) -> Triangles {
    let corner = |bits: usize| DVec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]));
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).map(|it| it.map(corner)).collect()
}

/// Returns a wide slab whose top is at a height of 0.
pub(crate) fn ground() -> Triangles {
    cuboid([-100.0, -1.0, -100.0], [100.0, 0.0, 100.0])
}

pub(crate) fn block(min: [f64; 3], max: [f64; 3]) -> Body {
    let bounds = Bounds { min: min.into(), max: max.into() };
    let mass_kg = DENSITY_KG_M3 * bounds.size().element_product();
    Body { triangles: cuboid(min, max), node: Node { mass_kg, centroid: bounds.centre(), beam: None } }
}

/// Returns the Voronoi pieces of a box.
pub(crate) fn cells(min: [f64; 3], max: [f64; 3], count: usize, seed: u64) -> Vec<Body> {
    let indices = (0..12).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner)).collect();
    let surface = Surface::new(cuboid(min, max).concat(), indices);
    let (solid, _) = Solid::new(vec![surface], &Mending::default()).unwrap();
    let body = |piece: &Solid| Body {
        triangles: piece.triangles().collect(),
        node: Node { mass_kg: DENSITY_KG_M3 * piece.volume(), centroid: piece.centroid(), beam: None },
    };
    solid.voronoi(&Recipe::new(count, seed)).unwrap().pieces.iter().map(body).collect()
}

#[derive(Clone)]
pub(crate) struct Structure {
    pub nodes: Vec<Node>,
    pub bonds: Vec<Bond>,
}

impl Structure {
    /// Bonds each body to the others and to the anchors, wherever they touch.
    pub(crate) fn of(bodies: &[Body], anchors: &[Triangles]) -> Self {
        let boxes = Vec::from_iter(bodies.iter().map(|body| Bounds::of(body.triangles.concat())));
        let are_near = |a: &Bounds, b: &Bounds| (a.min - b.max).max(b.min - a.max).max_element() < 1e-6;
        let mut bonds = Vec::new();
        for (first, body) in bodies.iter().enumerate() {
            let near = (first + 1..bodies.len()).filter(|&second| are_near(&boxes[first], &boxes[second]));
            let others = near.map(|second| (Some(second as u32), &bodies[second].triangles));
            for (second, triangles) in others.chain(anchors.iter().map(|anchor| (None, anchor))) {
                let bond = |patch| Bond { first: first as u32, second, patch, strength: CONCRETE, is_cracked: false };
                bonds.extend(Patch::between(&body.triangles, triangles, 0.0, 0.0).map(bond));
            }
        }
        Self { nodes: bodies.iter().map(|body| body.node).collect(), bonds }
    }
}
