//! Works out how one object breaks, from its own keys, the scene's and its material's.

use shatterbench_fracture::{Axes, Pattern};

use super::fracture::{
    DEFAULT_MAX_DEPTH, DEFAULT_MIN_SIZE, DEFAULT_PIECES, Fracture, FractureKeys, PatternName, Sites,
};
use super::material::Material;
use super::object::Object;
use super::scene::Scene;

impl Scene {
    /// Returns the fracture settings of an object of this scene.
    pub fn fracture_of(&self, object: &Object) -> Fracture {
        let own = object.fracture.clone().unwrap_or_default();
        resolve([&own, &self.fracture], &self.material_of(object), object)
    }
}

/// Takes each setting from the object's own keys, or else from the scene's, or else from the material.
fn resolve(tables: [&FractureKeys; 2], material: &Material, object: &Object) -> Fracture {
    let ([own, scene], box_size) = (tables, object.box_size());
    let grain = own.grain.or(scene.grain);
    let pattern_of = |sites: &Option<Sites>, name: Option<PatternName>| {
        sites.as_ref().map(|sites| sites.pattern(1.0)).or(name.map(|name| name.pattern(grain)))
    };
    let materials_name = if box_size.is_some() { material.box_pattern } else { material.pattern };
    let pattern = (tables.into_iter().find_map(|keys| pattern_of(&keys.sites, keys.pattern)))
        .or(pattern_of(&material.sites, None))
        .unwrap_or(materials_name.pattern(grain));

    let is_flat = match &pattern {
        Pattern::Authored(sites) => sites.iter().all(|site| site.z == 0.0),
        pattern => matches!(pattern, Pattern::Crowded | Pattern::Radial | Pattern::Disc),
    };
    let through_box = box_size.filter(|_| is_flat).map(face_axes);
    Fracture {
        pieces: match &pattern {
            Pattern::Authored(sites) => sites.len() as u32,
            _ => own.pieces.or(scene.pieces).or(material.pieces).unwrap_or(DEFAULT_PIECES),
        },
        max_depth: own.max_depth.or(scene.max_depth).unwrap_or(DEFAULT_MAX_DEPTH),
        min_size: own.min_size.or(scene.min_size).unwrap_or(DEFAULT_MIN_SIZE),
        pattern,
        axes: own.axes.or(scene.axes).or(through_box).unwrap_or(Axes::XYZ),
        radius: own.radius.or(scene.radius),
        prefab_from: own.prefab_from.or(scene.prefab_from).unwrap_or_default(),
        collider_fit: own.collider_fit.or(scene.collider_fit).unwrap_or_default(),
        variants: own.variants.or(scene.variants).filter(|_| object.prefab_mesh.is_none()).unwrap_or(1),
        prefab_depth: own.prefab_depth.or(scene.prefab_depth).unwrap_or(0),
    }
}

/// Returns the axis of a box's shortest side. Between equal sides, Z counts as the shortest, then X.
pub fn thinnest_axis([x, y, z]: [f64; 3]) -> usize {
    if z <= x.min(y) { 2 } else { usize::from(x > y) }
}

/// Returns the two axes in the plane of a box's largest face.
fn face_axes(size: [f64; 3]) -> Axes {
    Axes::new([0, 1, 2].map(|axis| axis != thinnest_axis(size))).unwrap_or(Axes::XYZ)
}
