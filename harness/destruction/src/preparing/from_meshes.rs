//! Makes a solid of the meshes that an entity and its descendants already have.

use bevy::math::{Affine3A, DVec2};
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use shatterbench_fracture::{Mending, Solid, Surface};

use crate::physics::pose::{global_transform, world_pose};
use crate::{Fragile, SurfaceMaterial};

/// Instances of a prop differ by this much in their matrices from rounding alone.
const SAME_MATRIX: f32 = 1e-5;

/// One mesh of an object.
#[derive(Clone)]
pub(super) struct Part {
    mesh: Handle<Mesh>,
    material: Handle<StandardMaterial>,
    /// Into the frame of the object's body, which has no scale.
    placement: Affine3A,
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        (&self.mesh, &self.material) == (&other.mesh, &other.material)
            && self.placement.abs_diff_eq(other.placement, SAME_MATRIX)
    }
}

/// `None` while something is still loading.
pub(super) fn parts_of(world: &World, object: Entity) -> Result<Option<Vec<Part>>, String> {
    // Without the translation, which would cost a prop far from the origin its precision.
    let unturned = Mat3A::from_quat(world_pose(world, object).rotation.inverse());
    let scaling = Affine3A::from_mat3((unturned * global_transform(world, object).affine().matrix3).into());
    let (mut parts, mut waiting) = (Vec::new(), vec![(object, scaling)]);
    while let Some((entity, placement)) = waiting.pop() {
        let entity = world.entity(entity);
        if !has_loaded(world, entity)? {
            return Ok(None);
        }
        if let Some(Mesh3d(mesh)) = entity.get() {
            let material = entity.get::<MeshMaterial3d<StandardMaterial>>();
            let material =
                material.ok_or("one of its meshes has no `StandardMaterial`, which its pieces would need")?;
            parts.push(Part { mesh: mesh.clone(), material: material.0.clone(), placement });
        }
        for &child in entity.get::<Children>().into_iter().flatten().rev() {
            if world.get(child) != Some(&Visibility::Hidden) && world.get::<Fragile>(child).is_none() {
                let own = world.get::<Transform>(child).copied().unwrap_or_default();
                waiting.push((child, placement * own.compute_affine()));
            }
        }
    }
    if parts.is_empty() {
        return Err("it has no `Mesh3d`, and nor has a visible descendant; spawn it with its meshes".into());
    }
    Ok(Some(parts))
}

fn has_loaded(world: &World, entity: EntityRef) -> Result<bool, String> {
    let await_file = |id| match world.get_resource::<AssetServer>().and_then(|server| server.get_load_state(id)) {
        Some(bevy::asset::LoadState::Failed(error)) => Err(error.to_string()),
        _ => Ok(false),
    };
    #[cfg(feature = "gltf")]
    if let Some(WorldAssetRoot(scene)) = entity.get() {
        use bevy::world_serialization::{WorldInstance, WorldInstanceSpawner};
        let spawned = entity.get::<WorldInstance>().zip(world.get_resource::<WorldInstanceSpawner>());
        if !spawned.is_some_and(|(instance, spawner)| spawner.instance_is_ready(**instance)) {
            return await_file(scene.id().untyped());
        }
    }
    match entity.get() {
        Some(Mesh3d(mesh)) if !world.resource::<Assets<Mesh>>().contains(mesh) => await_file(mesh.id().untyped()),
        _ => Ok(true),
    }
}

/// The solid that the parts enclose, and the materials that its surfaces are numbered by.
pub(super) fn solid_of(
    world: &World,
    parts: &[Part],
    mending: &Mending,
) -> Result<(Solid, Vec<SurfaceMaterial>), String> {
    let (mut materials, mut surfaces) = (Vec::new(), Vec::new());
    for Part { mesh, material, placement } in parts {
        let mut surface = surface_of(world.resource::<Assets<Mesh>>().get(mesh).ok_or("a mesh is gone")?, *placement)?;
        let number = materials.iter().position(|known| known == material).unwrap_or(materials.len());
        if number == materials.len() {
            materials.push(material.clone());
        }
        surface.material = Some(number);
        surfaces.push(surface);
    }
    let (solid, repairs) = Solid::new(surfaces, mending).map_err(|error| error.to_string())?;
    repairs.iter().for_each(|repair| debug!("mending: {repair}"));
    Ok((solid, materials.into_iter().map(SurfaceMaterial::from).collect()))
}

/// The material and the UV in the middle of the largest triangle. Cut faces get that one texel, since a prop's texture
/// is often an atlas.
pub(super) fn commonest_spot(solid: &Solid) -> (usize, DVec2) {
    let surfaces = solid.surfaces();
    let spots =
        surfaces.iter().filter_map(|surface| Some((surface, surface.material?))).flat_map(|(surface, material)| {
            surface.triangles.iter().map(move |triangle| {
                let [a, b, c] = triangle.map(|vertex| surface.positions[vertex as usize]);
                let uv: Vec2 = triangle.iter().filter_map(|&vertex| surface.uvs.get(vertex as usize)).sum();
                ((b - a).cross(c - a).length_squared(), (material, uv.as_dvec2() / 3.0))
            })
        });
    spots.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot).unwrap_or_default()
}

fn surface_of(mesh: &Mesh, placement: Affine3A) -> Result<Surface, String> {
    const ON_GPU: &str = "a mesh's data is only on the GPU; give it `RenderAssetUsages::MAIN_WORLD` too";
    if mesh.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err(format!("a mesh is a {:?}; make it a TriangleList", mesh.primitive_topology()));
    }
    let values = |attribute: MeshVertexAttribute| match mesh.try_attribute_option(attribute).map_err(|_| ON_GPU)? {
        None => Ok(Vec::new()),
        Some(VertexAttributeValues::Float32x2(all)) => Ok(all.iter().map(|&[x, y]| vec4(x, y, 0.0, 1.0)).collect()),
        Some(VertexAttributeValues::Float32x3(all)) => Ok(all.iter().map(|&[x, y, z]| vec4(x, y, z, 1.0)).collect()),
        Some(VertexAttributeValues::Float32x4(all)) => Ok(all.iter().copied().map(Vec4::from).collect()),
        Some(_) => Err(format!("a mesh's {} is not made of `f32`; convert it", attribute.name)),
    };
    let positions = values(Mesh::ATTRIBUTE_POSITION)?;
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(|_| ON_GPU)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    // A mirror turns faces inside out.
    let handedness = placement.matrix3.determinant().signum();
    let wound = |&[a, b, c]: &[u32; 3]| if handedness < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut surface = Surface::new(
        positions.iter().map(|point| placement.transform_point3(point.truncate()).as_dvec3()).collect(),
        indices.as_chunks().0.iter().map(wound).collect(),
    );
    let turned = |matrix: Mat3A, way: &Vec4| (matrix * way.truncate()).normalize_or_zero();
    let for_normals = placement.matrix3.inverse().transpose();
    surface.normals = values(Mesh::ATTRIBUTE_NORMAL)?.iter().map(|normal| turned(for_normals, normal)).collect();
    let tangent = |tangent: &Vec4| turned(placement.matrix3, tangent).extend(tangent.w * handedness);
    surface.tangents = values(Mesh::ATTRIBUTE_TANGENT)?.iter().map(tangent).collect();
    surface.uvs = values(Mesh::ATTRIBUTE_UV_0)?.iter().map(|uv| uv.xy()).collect();
    surface.second_uvs = values(Mesh::ATTRIBUTE_UV_1)?.iter().map(|uv| uv.xy()).collect();
    surface.colours = values(Mesh::ATTRIBUTE_COLOR)?;
    Ok(surface)
}
