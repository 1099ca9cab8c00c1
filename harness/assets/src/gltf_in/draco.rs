//! Turns primitives under `KHR_draco_mesh_compression` into plain ones, with accessors of their own.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::mesh::{Mode, Primitive};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde_json::Value;

use super::document::{Document, index};
use super::extensions::DRACO;
use crate::error::AssetError;
use crate::limits::{MAX_MEGABYTES, MAX_TRIANGLES, check_triangles};

pub(super) fn expand(document: &mut Document, nodes: &[usize]) -> Result<(), AssetError> {
    let mut triangles = 0;
    for &node in nodes {
        let Some(mesh) = document.nodes[node].mesh else { continue };
        for number in 0..document.get("meshes", &document.meshes, mesh)?.primitives.len() {
            let primitive = &mut document.meshes[mesh.value()].primitives[number];
            let is_filled = matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip));
            // Removing the extension marks the primitive as decoded, for other nodes with this mesh.
            let extension = primitive.extensions.as_mut().and_then(|all| all.others.remove(DRACO));
            let Some(extension) = extension.filter(|_| is_filled) else { continue };
            let (primitive, entry) = (primitive.clone(), format!("meshes[{mesh}].primitives[{number}]"));
            let decoded = decode(document, &extension, &entry)?;
            triangles += decoded.num_faces();
            check_triangles(triangles, document.place(&entry))?;
            document.meshes[mesh.value()].primitives[number] =
                plain(document, primitive, &extension, &decoded, &entry)?;
        }
    }
    Ok(())
}

fn decode(document: &Document, extension: &Value, entry: &str) -> Result<Mesh, AssetError> {
    let view = index(&extension["bufferView"]);
    let view = view.ok_or_else(|| document.damaged(entry, "its Draco data has no `bufferView`"))?;
    let limits =
        DecodeLimits::default().with_max_faces(MAX_TRIANGLES as u64).with_max_decoded_bytes(MAX_MEGABYTES << 20);
    let (mut buffer, mut mesh) = (DecoderBuffer::new(document.view_bytes(view)?).with_limits(limits), Mesh::new());
    MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => {
            let cause = format!("its Draco data announces more than {MAX_TRIANGLES} triangles or {MAX_MEGABYTES} MB");
            AssetError::new(document.place(entry), cause, "export only the object to break, or a lower level of detail")
        }
        _ => document.damaged(entry, format!("its Draco data cannot be decoded: {error}")),
    })?;
    Ok(mesh)
}

/// Rewrites a primitive to use new accessors that hold the decoded mesh. Counts and component types come from the Draco
/// stream, because exporters leave those from before compression in the accessors.
fn plain(
    document: &mut Document,
    mut primitive: Primitive,
    extension: &Value,
    mesh: &Mesh,
    entry: &str,
) -> Result<Primitive, AssetError> {
    for (semantic, accessor) in &mut primitive.attributes {
        let Valid(semantic) = semantic else { continue };
        let name = semantic.to_string();
        // An attribute that is not listed is stored as usual.
        let Some(id) = extension["attributes"].get(&name) else { continue };
        let mismatch = document.damaged(entry, format!("its Draco data has no {name} that fits its accessor"));
        let json::Accessor { type_, normalized, .. } = *document.get("accessors", &document.accessors, *accessor)?;
        let attribute = index::<()>(id).and_then(|id| mesh.attribute_by_unique_id(id.value() as u32));
        let (Some(attribute), Valid(kind)) = (attribute, type_) else { return Err(mismatch) };
        let component = component(attribute).filter(|_| kind.multiplicity() == usize::from(attribute.num_components()));
        let Some(component) = component else { return Err(mismatch) };
        let size = component.size() * kind.multiplicity();
        document.reserve(mesh.num_points().saturating_mul(size), entry)?;
        let bytes = values_by_point(attribute, mesh.num_points(), size).ok_or(mismatch)?;
        *accessor = add_accessor(document, bytes, kind, component, normalized);
    }
    let corners = mesh.faces().iter().flatten().flat_map(|point| point.0.to_le_bytes()).collect();
    primitive.indices = Some(add_accessor(document, corners, Type::Scalar, ComponentType::U32, false));
    primitive.mode = Valid(Mode::Triangles);
    Ok(primitive)
}

fn component(attribute: &PointAttribute) -> Option<ComponentType> {
    match attribute.data_type() {
        DataType::Int8 => Some(ComponentType::I8),
        DataType::Uint8 => Some(ComponentType::U8),
        DataType::Int16 => Some(ComponentType::I16),
        DataType::Uint16 => Some(ComponentType::U16),
        DataType::Uint32 => Some(ComponentType::U32),
        DataType::Float32 => Some(ComponentType::F32),
        _ => None,
    }
}

/// Expands an attribute to one value for each point, since Draco stores a shared value once. Returns `None` if a point
/// has no value.
fn values_by_point(attribute: &PointAttribute, points: usize, size: usize) -> Option<Vec<u8>> {
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let mut bytes = Vec::new();
    for point in 0..u32::try_from(points).ok()? {
        let start = stride.checked_mul(attribute.mapped_index(PointIndex(point)).0 as usize)?;
        bytes.extend_from_slice(attribute.buffer().data().get(start..)?.get(..size)?);
    }
    Some(bytes)
}

fn add_accessor(
    document: &mut Document,
    bytes: Vec<u8>,
    kind: Type,
    component: ComponentType,
    normalized: bool,
) -> Index<json::Accessor> {
    let accessor = json::Accessor {
        count: (bytes.len() / (component.size() * kind.multiplicity())).into(),
        buffer_view: Some(document.add_view(bytes)),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(kind),
        normalized,
        byte_offset: None,
        sparse: None,
        min: None,
        max: None,
        name: None,
        extensions: None,
        extras: None,
    };
    Index::push(&mut document.accessors, accessor)
}
