//! Makes a solid of the meshes that an entity and its descendants already have.

use bevy::camera::visibility::VisibilityRange;
use bevy::math::{DAffine3, DMat3, DVec2};
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology, VertexAttributeValues};
use bevy::prelude::*;
use shatterbench_fracture::{Mending, Solid, Surface};

use crate::{AnyMaterial, Fragile, SurfaceMaterial};

#[derive(Clone, PartialEq)]
pub(super) struct MeshPart {
    pub mesh: AssetId<Mesh>,
    material: AnyMaterial,
    /// The transform from the mesh to the frame of the object's collider. In `f64` it rounds alike on every platform.
    placement: DAffine3,
}

/// Returns each part with the entity that draws it, or `None` while something is still loading.
pub(super) fn parts_of(
    world: &World,
    object: Entity,
    scaling: DMat3,
) -> Result<Option<Vec<(Entity, MeshPart)>>, String> {
    let (mut parts, mut waiting) = (Vec::new(), vec![(object, DAffine3::from_mat3(scaling))]);
    while let Some((id, placement)) = waiting.pop() {
        let entity = world.entity(id);
        if !has_loaded(world, entity)? {
            return Ok(None);
        }
        if let Some(Mesh3d(mesh)) = entity.get() {
            let material = AnyMaterial::of(world, entity);
            let material = if placement.matrix3.determinant() < 0.0 { material.mirrored(world) } else { material };
            parts.push((id, MeshPart { mesh: mesh.id(), material, placement }));
        }
        for &child in entity.get::<Children>().into_iter().flatten().rev() {
            if world.get(child) != Some(&Visibility::Hidden) && world.get::<Fragile>(child).is_none() {
                let Transform { translation, rotation, scale } = world.get(child).copied().unwrap_or_default();
                let own = DAffine3::from_scale_rotation_translation(
                    scale.as_dvec3(),
                    rotation.as_dquat(),
                    translation.as_dvec3(),
                );
                waiting.push((child, placement * own));
            }
        }
    }
    let appears_at = |mesh: Entity| world.get::<VisibilityRange>(mesh).map(|range| range.start_margin.start);
    let nearest = parts.iter().filter_map(|(mesh, _)| appears_at(*mesh)).fold(f32::INFINITY, f32::min);
    parts.retain(|(mesh, _)| appears_at(*mesh).is_none_or(|distance| distance <= nearest));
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

/// Returns a copy of each part's mesh, for another thread.
pub(super) fn copy_meshes(world: &World, parts: &[MeshPart]) -> Result<Vec<Mesh>, String> {
    let copy =
        |part: &MeshPart| world.resource::<Assets<Mesh>>().get(part.mesh).cloned().ok_or("a mesh is gone".into());
    parts.iter().map(copy).collect()
}

pub(super) fn triangles_in(mesh: &Mesh) -> usize {
    let indices = mesh.try_indices_option().ok().flatten().map(|indices| indices.len());
    indices.or_else(|| Some(mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.len())).unwrap_or(0) / 3
}

/// Returns the solid that the parts enclose, and the materials that its surfaces index.
pub(super) fn solid_of(
    name: &str,
    parts: &[MeshPart],
    meshes: &[Mesh],
    mending: &Mending,
) -> Result<(Solid, Vec<SurfaceMaterial>), String> {
    let (mut materials, mut surfaces) = (Vec::new(), Vec::new());
    for (MeshPart { material, placement, .. }, mesh) in parts.iter().zip(meshes) {
        let mut surface = surface_of(mesh, *placement)?;
        let number = materials.iter().position(|known| known == material).unwrap_or(materials.len());
        if number == materials.len() {
            materials.push(material.clone());
        }
        surface.material = Some(number);
        surfaces.push(surface);
    }
    let (solid, repairs) = Solid::new(surfaces, mending).map_err(|error| error.to_string())?;
    for repair in repairs {
        if repair.is_guess() { warn!("`{name}`: mending {repair}") } else { debug!("`{name}`: mending {repair}") }
    }
    Ok((solid, materials.into_iter().map(SurfaceMaterial::new).collect()))
}

/// Returns the material and the UV at the middle of the solid's largest triangle. Cut faces get that one texel, since a
/// prop's texture is often an atlas.
pub(super) fn largest_triangle_texel(solid: &Solid) -> (usize, DVec2) {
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

fn surface_of(mesh: &Mesh, placement: DAffine3) -> Result<Surface, String> {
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
    // A mirroring transform turns faces inside out, so their winding is reversed.
    let handedness = placement.matrix3.determinant().signum() as f32;
    let wound = |&[a, b, c]: &[u32; 3]| if handedness < 0.0 { [a, c, b] } else { [a, b, c] };
    let mut surface = Surface::new(
        positions.iter().map(|point| placement.transform_point3(point.truncate().as_dvec3())).collect(),
        indices.as_chunks().0.iter().map(wound).collect(),
    );
    let turned = |matrix: DMat3, way: &Vec4| (matrix * way.truncate().as_dvec3()).normalize_or_zero().as_vec3();
    let for_normals = placement.matrix3.inverse().transpose();
    surface.normals = values(Mesh::ATTRIBUTE_NORMAL)?.iter().map(|normal| turned(for_normals, normal)).collect();
    let tangent = |tangent: &Vec4| turned(placement.matrix3, tangent).extend(tangent.w * handedness);
    surface.tangents = values(Mesh::ATTRIBUTE_TANGENT)?.iter().map(tangent).collect();
    surface.uvs = values(Mesh::ATTRIBUTE_UV_0)?.iter().map(|uv| uv.xy()).collect();
    surface.second_uvs = values(Mesh::ATTRIBUTE_UV_1)?.iter().map(|uv| uv.xy()).collect();
    surface.colours = values(Mesh::ATTRIBUTE_COLOR)?;
    Ok(surface)
}
