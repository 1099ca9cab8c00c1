//! The triangles of a level's shapes, and their solids.

use glam::DAffine3;
use shatterbench_fracture::Solid;

use super::{Level, parallel};
use crate::asset::{LoadOptions, mend};
use crate::attributes::transform_surface;
use crate::error::{AssetError, quoted};
use crate::limits::check_level_triangles;
use crate::model::{Model, Node};
use crate::{cache, repairs};

/// The geometry of some nodes of a level, scaled as the file has them, in the local space of [`Level::pose_of`].
#[derive(Debug)]
pub struct Shape {
    /// The shape's surfaces, and the warnings and routine repairs of its mending. This model's list of materials is
    /// empty.
    pub model: Model,
    /// The map from the material indices of the shape's surfaces to indices among the materials of [`Level::meshes`].
    pub materials: Vec<usize>,
    /// The transform from the shape's local space to the file's world space.
    pub pose: DAffine3,
    /// The solid that the shape's surfaces make, if one was asked for.
    pub solid: Option<Solid>,
}

impl Level {
    /// Makes a shape of each list of node names, and also mends it into a solid if the list comes with [`LoadOptions`].
    ///
    /// # Errors
    ///
    /// Fails if no node has one of the names, a shape has no triangle or encloses nothing, or the shapes together have
    /// too many triangles.
    pub fn shapes(&self, wanted: &[(&[String], Option<LoadOptions>)]) -> Result<Vec<Shape>, AssetError> {
        let (mut shapes, mut triangles) = (Vec::new(), 0);
        for (names, _) in wanted {
            let shape = self.shape(names)?;
            triangles += shape.model.triangle_count();
            check_level_triangles(triangles, &self.meshes.file)?;
            shapes.push(shape);
        }
        // One cache entry holds all the solids, because each look-up scans every entry before its own.
        let solids = cache::get_or_mend(&format!("{} {wanted:?}", self.meshes.sha256), || {
            let mend_one = |&(shape, (names, choices)): &(&Shape, &(&[String], Option<LoadOptions>))| {
                let place = format!("{}: {}", self.meshes.file, quoted(&names[0]));
                choices.map(|choices| mend(&shape.model, choices, &place)).transpose()
            };
            parallel::try_map(&shapes.iter().zip(wanted).collect::<Vec<_>>(), mend_one)
        })?;
        // Repairs made while reading are not recorded by mesh, so the first shape reports them for the whole file.
        shapes
            .iter_mut()
            .take(1)
            .for_each(|shape| shape.model.routine_repairs.clone_from(&self.meshes.routine_repairs));
        for (shape, (solid, repairs)) in shapes.iter_mut().zip(solids).filter_map(|(shape, it)| Some((shape, it?))) {
            repairs::note(&mut shape.model, &repairs);
            shape.solid = Some(solid);
        }
        Ok(shapes)
    }

    fn shape(&self, names: &[String]) -> Result<Shape, AssetError> {
        let file = &self.meshes.file;
        let find = |name: &String| {
            self.index_of(name).ok_or_else(|| {
                let help = format!("name one of its nodes, nearest first: {}", self.names_nearest_to(name));
                AssetError::new(file, format!("there is no visible node {}", quoted(name)), help)
            })
        };
        let nodes: Vec<usize> = names.iter().map(find).collect::<Result<_, _>>()?;
        if !nodes.iter().any(|&node| self.nodes[node].has_mesh()) {
            let cause = format!("the node {} has no mesh of its own", quoted(names.first().map_or("", String::as_str)));
            return Err(AssetError::new(file, cause, "list the nodes under it after it, or use `nodes`"));
        }
        let (pose, mut materials) = (self.pose_of(&nodes), Vec::new());
        let mut model = Model { file: file.clone(), has_units: self.meshes.has_units, ..Model::default() };
        for (node, mesh, transform) in self.parts_in(pose, &nodes) {
            let mut surfaces = self.meshes.nodes[mesh].surfaces.clone();
            for surface in &mut surfaces {
                transform_surface(surface, transform);
                surface.material = surface.material.map(|material| find_or_push(&mut materials, material));
            }
            model.nodes.push(Node { name: node.name.clone(), surfaces });
        }
        Ok(Shape { model, materials, pose, solid: None })
    }
}

fn find_or_push(materials: &mut Vec<usize>, material: usize) -> usize {
    materials.iter().position(|known| *known == material).unwrap_or_else(|| {
        materials.push(material);
        materials.len() - 1
    })
}
