//! A mesh that has been read, in the coordinates of the objects that share it.

use std::path::Path;
use std::sync::Arc;

use bevy::math::DAffine3;
use shatterbench_assets::{Asset, AssetError, Level, LoadOptions, Model, PieceSet, resolve_mesh_path};
use shatterbench_fracture::{Bounds, DVec3, Solid, Surface};
use shatterbench_scene::{Form, MeshKeys, Object, SIZES};

#[derive(Clone, Copy)]
pub(super) struct MeshRequest<'a> {
    pub keys: MeshKeys<'a>,
    /// Whether the mesh has to be a closed solid.
    pub is_solid: bool,
}

impl<'a> MeshRequest<'a> {
    /// Returns the request for an object's mesh, or `None` for a box.
    pub(super) fn of(object: &'a Object) -> Option<Self> {
        let Form::Mesh(keys) = object.form() else { return None };
        Some(Self { keys, is_solid: object.breakable || object.dynamic || keys.thickness.or(keys.hollow).is_some() })
    }

    fn choices(&self) -> Option<LoadOptions<'a>> {
        let MeshKeys { node, thickness, hollow, .. } = self.keys;
        self.is_solid.then_some(LoadOptions { node, thickness, hollow })
    }
}

pub(crate) struct LoadedMesh {
    /// The model as it was read, in the file's units.
    pub model: Arc<Model>,
    pub materials: MeshMaterials,
    /// The mesh's solid or surfaces, in metres.
    pub geometry: Geometry,
    /// The pieces of the `prefab_mesh` in metres, with their materials.
    pub prefab: Option<(MeshMaterials, Vec<Solid>)>,
}

/// The materials of a mesh. All the shapes of a level share one model for their materials.
pub(crate) struct MeshMaterials {
    pub model: Arc<Model>,
    /// The index in `model` of each material, by the number that the mesh's surfaces give it.
    pub indices: Vec<usize>,
}

pub(crate) enum Geometry {
    Solid(Arc<Solid>),
    /// The surfaces of an object that neither moves nor breaks, and so need not be closed.
    Scenery(Vec<Surface>),
}

impl MeshMaterials {
    fn of(model: Arc<Model>) -> Self {
        Self { indices: (0..model.materials.len()).collect(), model }
    }
}

impl LoadedMesh {
    pub(super) fn read(folder: &Path, request: MeshRequest) -> Result<Self, AssetError> {
        let path = resolve_mesh_path(folder, request.keys.path);
        let (model, solid) = match request.choices() {
            Some(choices) => Asset::load(&path, choices).map(|asset| (Arc::new(asset.model), Some(asset.solid)))?,
            None => (Arc::new(Model::read_node(&path, request.keys.node)?), None),
        };
        Self::in_metres(folder, request.keys, (model.clone(), MeshMaterials::of(model)), solid, DAffine3::IDENTITY)
    }

    /// Reads a level once, and returns the mesh for each request. There must be at least one request, and each must
    /// have `instance_of`.
    pub(super) fn read_level(folder: &Path, requests: &[MeshRequest]) -> Result<Vec<Self>, AssetError> {
        let level = Level::read(resolve_mesh_path(folder, requests[0].keys.path))?;
        let nodes: Vec<_> = requests.iter().map(|it| (it.keys.instance_of.unwrap_or_default(), it.choices())).collect();
        let shapes = level.shapes(&nodes)?;
        let all_meshes = Arc::new(level.meshes);
        let mut meshes = Vec::new();
        for (shape, request) in shapes.into_iter().zip(requests) {
            let materials = MeshMaterials { model: all_meshes.clone(), indices: shape.materials };
            let model = (shape.model.into(), materials);
            meshes.push(Self::in_metres(folder, request.keys, model, shape.solid, shape.pose)?);
        }
        Ok(meshes)
    }

    /// Scales a mesh to metres, checks its size, and loads its `prefab_mesh`. `pose` is the model's pose in its file,
    /// in whose coordinates the pre-fractured pieces lie.
    fn in_metres(
        folder: &Path,
        keys: MeshKeys,
        (model, materials): (Arc<Model>, MeshMaterials),
        solid: Option<Solid>,
        pose: DAffine3,
    ) -> Result<Self, AssetError> {
        let scale = keys.scale.unwrap_or(1.0);
        let refuse = |cause: String| AssetError {
            place: place_of(folder, keys),
            cause,
            help: "set `scale` to the metres in one of its units".into(),
        };
        let longest_m = model.bounds().size().max_element() * scale;
        if !SIZES.contains(&longest_m) {
            return Err(refuse(format!("it is {longest_m:e} m long, not {} to {}", SIZES.start(), SIZES.end())));
        }
        let Some(solid) = solid else {
            let geometry = Geometry::Scenery(surfaces_in_metres(&model, keys));
            return Ok(Self { model, materials, geometry, prefab: None });
        };
        let offset = -DVec3::from(keys.origin) * scale;
        let placed = |solid: &Solid| solid.placed(scale, offset).map_err(|error| refuse(error.to_string()));
        let mut prefab = None;
        if let Some(pieces_path) = keys.prefab {
            let PieceSet { model, pieces, .. } = PieceSet::load_in(folder.join(pieces_path), &solid, pose)?;
            prefab = Some((MeshMaterials::of(model.into()), pieces.iter().map(placed).collect::<Result<_, _>>()?));
        }
        Ok(Self { model, materials, geometry: Geometry::Solid(Arc::new(placed(&solid)?)), prefab })
    }

    pub(super) fn unit_warning(&self, folder: &Path, MeshRequest { keys, is_solid }: MeshRequest) -> Option<String> {
        let unit = Some(self.model.likely_unit_m()).filter(|unit| *unit != 1.0 && is_solid && keys.scale.is_none())?;
        let (place, longest) = (place_of(folder, keys), self.model.bounds().size().max_element());
        Some(format!(
            "{place}: it is {longest:.0} m long; if its units are smaller, set `scale`, as in `scale = {unit}`"
        ))
    }
}

/// Returns the place that messages name: the file, and the node if the mesh is a shape of a level.
fn place_of(folder: &Path, keys: MeshKeys) -> String {
    let node = keys.instance_of.and_then(<[_]>::first).map(|name| format!(": `{name}`"));
    format!("{}{}", resolve_mesh_path(folder, keys.path).display(), node.unwrap_or_default())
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
    /// Returns the origin of the mesh's body: a solid's centroid, or the centre of scenery's bounds.
    pub(crate) fn origin(&self) -> DVec3 {
        match self {
            Self::Solid(solid) => solid.centroid(),
            Self::Scenery(surfaces) => {
                Bounds::of(surfaces.iter().flat_map(|surface| surface.positions.clone())).centre()
            }
        }
    }
}
