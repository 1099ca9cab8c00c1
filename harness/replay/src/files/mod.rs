//! Reads the meshes and textures that a scene names, without starting the engine.

mod mesh;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use shatterbench_assets::{AssetError, Model, Texture};
use shatterbench_destruction::thickness_of;
use shatterbench_fracture::DVec3;
use shatterbench_results::MeshRecord;
use shatterbench_scene::{Form, MeshKeys, Object, Scene};

use mesh::MeshRequest;
pub(crate) use mesh::{Geometry, LoadedMesh, MeshMaterials, surfaces_in_metres};

/// The most warnings for the shapes of one level. The rest are only counted.
const MAX_WARNINGS_PER_LEVEL: usize = 10;

/// The meshes and textures that a scene names, once they are read.
#[derive(Default)]
pub struct SceneFiles {
    /// The SHA-256 of each file together with those that it names, by its path in the scene.
    pub hashes: BTreeMap<String, String>,
    /// The triangles, pieces and routine repairs of each mesh file.
    pub sizes: Vec<MeshRecord>,
    /// The warnings about what was guessed or left out in reading the files.
    pub warnings: Vec<String>,
    /// The mesh of each object by its index, or `None` for a box. Objects with the same keys share a mesh.
    pub(crate) meshes: Vec<Option<Arc<LoadedMesh>>>,
    /// The inside texture of each material by its name, with a model that holds only that image.
    pub(crate) inside_textures: BTreeMap<String, (Model, Texture)>,
}

impl SceneFiles {
    /// Returns the number of pieces in the `prefab_mesh` of the object with this index, if it has one.
    pub fn prefab_piece_count(&self, object: usize) -> Option<usize> {
        Some(self.meshes[object].as_ref()?.prefab.as_ref()?.1.len())
    }

    /// Reads each level once, and each other mesh once for each set of keys that objects give it.
    pub fn load(scene: &Scene) -> Result<Self, AssetError> {
        let mut files = Self::default();
        scene.objects.iter().try_for_each(|object| files.load_inside_texture(scene, object))?;
        let (mut requests, mut numbers) = (Vec::new(), HashMap::new());
        let mut of_objects = Vec::new();
        for object in &scene.objects {
            of_objects.push(MeshRequest::of(object).map(|request| {
                *numbers.entry((object.form(), request.is_solid)).or_insert_with(|| {
                    requests.push(request);
                    requests.len() - 1
                })
            }));
        }
        let meshes = files.load_meshes(scene, &requests)?;
        files.sizes = sizes_of(scene, &requests, &meshes);
        files.meshes = of_objects.into_iter().map(|number| Some(meshes[number?].clone())).collect();
        Ok(files)
    }

    /// Reads the requested meshes, and returns them in the order of the requests.
    fn load_meshes(&mut self, scene: &Scene, requests: &[MeshRequest]) -> Result<Vec<Arc<LoadedMesh>>, AssetError> {
        let (mut meshes, mut levels) = (BTreeMap::new(), BTreeMap::<&Path, Vec<usize>>::new());
        for (number, &request) in requests.iter().enumerate() {
            if request.keys.instance_of.is_some() {
                levels.entry(request.keys.path).or_default().push(number);
                continue;
            }
            let mesh = LoadedMesh::read(&scene.folder, request)?;
            self.note(request.keys.path, &mesh.model);
            mesh.unit_warning(&scene.folder, request).into_iter().for_each(|warning| self.warn(warning));
            self.note_prefab(request.keys, &mesh);
            meshes.insert(number, mesh);
        }
        for numbers in levels.into_values() {
            let of_level: Vec<MeshRequest> = numbers.iter().map(|&number| requests[number]).collect();
            let shapes = LoadedMesh::read_level(&scene.folder, &of_level)?;
            self.note_level(scene, &of_level, &shapes);
            meshes.extend(numbers.into_iter().zip(shapes));
        }
        Ok(meshes.into_values().map(Arc::new).collect())
    }

    fn note(&mut self, path: &Path, model: &Model) {
        self.hashes.insert(path.display().to_string(), model.sha256.clone());
        model.warnings.iter().for_each(|warning| self.warn(warning.clone()));
    }

    fn note_prefab(&mut self, keys: MeshKeys, mesh: &LoadedMesh) {
        if let Some((path, (materials, _))) = keys.prefab.zip(mesh.prefab.as_ref()) {
            self.note(path, &materials.model);
        }
    }

    fn note_level(&mut self, scene: &Scene, requests: &[MeshRequest], shapes: &[LoadedMesh]) {
        let path = requests[0].keys.path;
        self.note(path, &shapes[0].materials.model);
        let mut warnings = Vec::new();
        for (&request, shape) in requests.iter().zip(shapes) {
            warnings.extend(shape.model.warnings.iter().cloned().chain(shape.unit_warning(&scene.folder, request)));
            self.note_prefab(request.keys, shape);
        }
        if let more @ 2.. = warnings.len().saturating_sub(MAX_WARNINGS_PER_LEVEL) {
            warnings.truncate(MAX_WARNINGS_PER_LEVEL);
            let path = scene.folder.join(path);
            let help = format!("`shatterbench check {} --node NAME` gives those of one", path.display());
            warnings.push(format!("{}: its nodes have {more} more warnings; {help}", path.display()));
        }
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    /// Skips duplicates, which arise when objects with different keys share a file.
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

    /// Returns the least thickness of any breakable or dynamic object in metres: a box's shortest side, or a mesh's
    /// [`thickness_of`].
    pub(crate) fn thinnest_m(&self, scene: &Scene) -> f64 {
        let (mut thinnest_m, mut measured) = (f64::INFINITY, HashSet::new());
        for (object, mesh) in scene.objects.iter().zip(&self.meshes).filter(|(it, _)| it.breakable || it.dynamic) {
            let pieces = if object.breakable { scene.fracture_of(object).pieces } else { 1 };
            thinnest_m = thinnest_m.min(match (object.form(), mesh.as_ref().map(|mesh| &mesh.geometry)) {
                (Form::Box(size), _) => DVec3::from(size).min_element(),
                (form, Some(Geometry::Solid(solid))) if measured.insert((form, pieces)) => thickness_of(solid, pieces),
                (Form::Mesh(_), _) => f64::INFINITY,
            });
        }
        thinnest_m
    }
}

/// Returns a record for each file, node and pre-fractured file. A level has one for each of its distinct shapes.
fn sizes_of(scene: &Scene, requests: &[MeshRequest], meshes: &[Arc<LoadedMesh>]) -> Vec<MeshRecord> {
    let (mut sizes, mut places) = (Vec::<MeshRecord>::new(), HashMap::new());
    for (MeshRequest { keys, .. }, mesh) in requests.iter().zip(meshes) {
        let node = keys.node.or(keys.instance_of.and_then(<[_]>::first).map(String::as_str));
        let prefab = keys.prefab.zip(mesh.prefab.as_ref());
        let prefab =
            prefab.map(|(path, (materials, pieces))| (path, None, &materials.model, Some(pieces.len() as u32)));
        for (path, node, model, pieces) in [(keys.path, node, &mesh.model, None)].into_iter().chain(prefab) {
            let place = *places.entry((path, node, pieces)).or_insert(sizes.len());
            if place == sizes.len() {
                sizes.push(MeshRecord {
                    scene: scene.name.clone(),
                    file: path.display().to_string(),
                    node: node.map(String::from),
                    triangles: model.triangle_count() as u32,
                    longest_side: Some(model.bounds().size().max_element()),
                    pieces,
                    repairs: Vec::new(),
                });
            }
            // Objects that share a mesh may mend it differently, as when only one of them breaks.
            let known = &mut sizes[place].repairs;
            let new: Vec<_> = model.routine_repairs.iter().filter(|it| !known.contains(it)).cloned().collect();
            known.extend(new);
        }
    }
    sizes
}
