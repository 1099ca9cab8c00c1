//! Reads the meshes and textures that a scene names. No engine is needed for it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use shatterbench_assets::{Asset, AssetError, Choices, Model, PieceSet, Texture, is_built_in};
use shatterbench_destruction::thickness_of;
use shatterbench_fracture::{Bounds, DVec3, Solid, Surface};
use shatterbench_results::MeshRecord;
use shatterbench_scene::{Form, MeshKeys, Object, SIZES, Scene};

/// Everything that a scene's paths stand for.
#[derive(Default)]
pub struct SceneFiles {
    /// The SHA-256 of each file together with those that it names, by its path in the scene.
    pub hashes: BTreeMap<String, String>,
    /// The triangles, pieces and routine repairs of each mesh file.
    pub sizes: Vec<MeshRecord>,
    /// What was guessed or left out.
    pub warnings: Vec<String>,
    /// By the object's index. Objects with the same keys share one.
    pub(crate) meshes: Vec<Option<Arc<LoadedMesh>>>,
    /// By the material's name, with a model that holds only that image.
    pub(crate) inside_textures: BTreeMap<String, (Model, Texture)>,
}

/// In metres.
pub(crate) struct LoadedMesh {
    pub model: Model,
    pub geometry: Geometry,
    /// The artist's pieces, with the model that has their materials.
    pub prefab: Option<(Model, Vec<Solid>)>,
}

pub(crate) enum Geometry {
    Solid(Arc<Solid>),
    /// It neither moves nor breaks, so it need not be closed.
    Scenery(Vec<Surface>),
}

impl SceneFiles {
    /// The pieces in the `prefab_mesh` of the object with this index.
    pub fn artists_pieces(&self, object: usize) -> Option<usize> {
        Some(self.meshes[object].as_ref()?.prefab.as_ref()?.1.len())
    }

    /// Reads each file once.
    pub fn load(scene: &Scene) -> Result<Self, AssetError> {
        let mut files = Self::default();
        let mut known: Vec<((MeshKeys, bool), Arc<LoadedMesh>)> = Vec::new();
        for object in &scene.objects {
            files.load_inside_texture(scene, object)?;
            let Form::Mesh(keys) = object.form() else {
                files.meshes.push(None);
                continue;
            };
            let key = (keys, object.breakable || object.dynamic || keys.thickness.or(keys.hollow).is_some());
            let index = known.iter().position(|(other, _)| *other == key).unwrap_or(known.len());
            if index == known.len() {
                let mesh = files.load_mesh(&scene.folder, keys, key.1)?;
                files.note_sizes(scene, keys, &mesh);
                known.push((key, Arc::new(mesh)));
            }
            files.meshes.push(Some(known[index].1.clone()));
        }
        Ok(files)
    }

    fn note(&mut self, path: &Path, model: &Model) {
        self.hashes.insert(path.display().to_string(), model.sha256.clone());
        model.warnings.iter().for_each(|warning| self.warn(warning.clone()));
    }

    fn note_sizes(&mut self, scene: &Scene, keys: MeshKeys, mesh: &LoadedMesh) {
        let size = |path: &Path, node: Option<&str>, model: &Model, pieces| MeshRecord {
            scene: scene.name.clone(),
            file: path.display().to_string(),
            node: node.map(String::from),
            triangles: model.triangle_count() as u32,
            longest_side: Some(model.bounds().size().max_element()),
            pieces,
            repairs: model.routine_repairs.clone(),
        };
        let prefab = keys.prefab.zip(mesh.prefab.as_ref());
        let prefab = prefab.map(|(path, (model, pieces))| size(path, None, model, Some(pieces.len() as u32)));
        for size in [size(keys.path, keys.node, &mesh.model, None)].into_iter().chain(prefab) {
            // Objects that share a mesh may mend it differently, as when only one of them breaks.
            let is_same = |known: &&mut MeshRecord| {
                (&known.file, &known.node, known.pieces) == (&size.file, &size.node, size.pieces)
            };
            match self.sizes.iter_mut().find(is_same) {
                Some(known) => {
                    let new: Vec<_> = size.repairs.into_iter().filter(|it| !known.repairs.contains(it)).collect();
                    known.repairs.extend(new);
                }
                None => self.sizes.push(size),
            }
        }
    }

    /// Objects that differ in their keys may still share a file.
    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn load_inside_texture(&mut self, scene: &Scene, object: &Object) -> Result<(), AssetError> {
        if !self.inside_textures.contains_key(&object.material)
            && let Some(path) = scene.material_of(object).inside_texture
        {
            let mut model = Model::default();
            let texture = model.add_texture(scene.folder.join(&path))?;
            self.note(&path, &model);
            self.inside_textures.insert(object.material.clone(), (model, texture));
        }
        Ok(())
    }

    fn load_mesh(&mut self, folder: &Path, keys: MeshKeys, is_solid: bool) -> Result<LoadedMesh, AssetError> {
        let path = if is_built_in(keys.path) { keys.path.into() } else { folder.join(keys.path) };
        let scale = keys.scale.unwrap_or(1.0);
        let offset = -DVec3::from(keys.origin) * scale;
        let refuse = |cause: String| AssetError {
            place: path.display().to_string(),
            cause,
            help: "set `scale` to the metres in one of its units".into(),
        };
        let (model, solid) = if is_solid {
            let choices = Choices { node: keys.node, thickness: keys.thickness, hollow: keys.hollow };
            Asset::load(&path, choices).map(|asset| (asset.model, Some(asset.solid)))?
        } else {
            (Model::read_node(&path, keys.node)?, None)
        };
        self.note(keys.path, &model);
        let longest = model.bounds().size().max_element();
        if !SIZES.contains(&(longest * scale)) {
            return Err(refuse(format!(
                "it is {:e} m long, not {} to {}",
                longest * scale,
                SIZES.start(),
                SIZES.end()
            )));
        }
        if keys.scale.is_none() && is_solid && model.likely_unit_m() != 1.0 {
            let (path, unit) = (path.display(), model.likely_unit_m());
            self.warn(format!(
                "{path}: it is {longest:.0} m long; if its units are smaller, set `scale`, as in `scale = {unit}`"
            ));
        }

        let Some(solid) = solid else {
            let surfaces = surfaces_in_metres(&model, keys);
            return Ok(LoadedMesh { model, geometry: Geometry::Scenery(surfaces), prefab: None });
        };
        let in_metres = |solid: &Solid| solid.placed(scale, offset).map_err(|error| refuse(error.to_string()));
        let mut prefab = None;
        if let Some(pieces_path) = keys.prefab {
            let PieceSet { model, pieces, .. } = PieceSet::load(folder.join(pieces_path), &solid)?;
            self.note(pieces_path, &model);
            prefab = Some((model, pieces.iter().map(in_metres).collect::<Result<_, _>>()?));
        }
        Ok(LoadedMesh { model, geometry: Geometry::Solid(Arc::new(in_metres(&solid)?)), prefab })
    }

    /// The least thickness of what can move: a box's shortest side, or a mesh's mean wall.
    pub(crate) fn thinnest_m(&self, scene: &Scene) -> f64 {
        let moving = scene.objects.iter().zip(&self.meshes).filter(|(object, _)| object.breakable || object.dynamic);
        let thickness = |(object, mesh): (&Object, &Option<Arc<LoadedMesh>>)| match (
            object.form(),
            mesh.as_ref().map(|mesh| &mesh.geometry),
        ) {
            (_, Some(Geometry::Solid(solid))) => {
                thickness_of(solid, if object.breakable { scene.fracture_of(object).pieces } else { 1 })
            }
            (Form::Box(size), _) => DVec3::from(size).min_element(),
            (Form::Mesh(_), _) => f64::INFINITY,
        };
        moving.map(thickness).fold(f64::INFINITY, f64::min)
    }
}

/// Returns a model's surfaces as its file has them, in the coordinates of an object with these keys.
pub(crate) fn surfaces_in_metres(model: &Model, keys: MeshKeys) -> Vec<Surface> {
    let scale = keys.scale.unwrap_or(1.0);
    let offset = -DVec3::from(keys.origin) * scale;
    let mut surfaces: Vec<Surface> = model.nodes.iter().flat_map(|node| node.surfaces.clone()).collect();
    surfaces.iter_mut().flat_map(|surface| &mut surface.positions).for_each(|point| *point = *point * scale + offset);
    surfaces
}

impl Geometry {
    /// The point that its body turns about.
    pub(crate) fn origin(&self) -> DVec3 {
        match self {
            Self::Solid(solid) => solid.centroid(),
            Self::Scenery(surfaces) => {
                Bounds::of(surfaces.iter().flat_map(|surface| surface.positions.clone())).centre()
            }
        }
    }
}
