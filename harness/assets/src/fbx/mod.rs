//! Autodesk FBX files, binary or text, through ufbx.

mod materials;
mod mesh;
mod properties;
mod textures;

use std::collections::{HashMap, HashSet};

use glam::DAffine3;
use ufbx::{ElementType, ErrorType, WarningType};

use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::files::Files;
use crate::format::BINARY_FBX;
use crate::layout::{Layout, Placement};
use crate::limits::{MAX_FBX_MEGABYTES, check_level_instances, check_level_triangles, check_triangles};
use crate::model::{Model, Node};
use crate::selection::{Entry, drop_shrunk, scale_of, select};
use crate::text;
use materials::Materials;

/// Reads each chosen node's mesh where the node puts it.
pub(crate) fn read(bytes: &[u8], wanted: Option<&str>, files: &mut Files, model: &mut Model) -> Result<(), AssetError> {
    let (scene, entries, chosen) = open(bytes, wanted, model)?;
    // Each instance is counted before any is read.
    let triangles = chosen.iter().map(|&number| count_triangles(&scene.nodes[number]));
    check_triangles(triangles.fold(0, usize::saturating_add), &model.file)?;

    let (mut materials, mut scales) = (Materials::default(), Vec::new());
    for number in chosen {
        let node = &scene.nodes[number];
        let world = mesh::affine(&node.geometry_to_world);
        add_mesh(node, &entries[number].name, world, &mut materials, files, model)?;
        scales.push(scale_of(world.matrix3));
    }
    drop_shrunk(model, &scales, wanted);
    Ok(())
}

/// Reads each visible mesh once for each set of materials that it has, in its own coordinates. A skinned mesh is read
/// for each of its nodes, in world space.
pub(crate) fn read_layout(bytes: &[u8], files: &mut Files, model: &mut Model) -> Result<Layout, AssetError> {
    let (scene, entries, chosen) = open(bytes, None, model)?;
    check_level_instances(chosen.len(), &model.file)?;
    let (mut materials, mut known, mut placements) = (Materials::default(), HashMap::new(), Vec::new());
    let mut triangles = 0_usize;
    for entry in chosen {
        let node = &scene.nodes[entry];
        let shared = node.mesh.as_ref().filter(|mesh| mesh.skinned_is_local).map(|mesh| mesh.element.typed_id);
        let material_ids: Vec<u32> = (&node.materials).into_iter().map(|material| material.element.typed_id).collect();
        let mesh = *known.entry((shared.ok_or(entry), material_ids)).or_insert(model.nodes.len());
        let placed = mesh::affine(&node.geometry_to_world);
        let (baked, world) = if shared.is_some() { (DAffine3::IDENTITY, placed) } else { (placed, DAffine3::IDENTITY) };
        if mesh == model.nodes.len() {
            triangles = triangles.saturating_add(count_triangles(node));
            check_level_triangles(triangles, &model.file)?;
            add_mesh(node, &entries[entry].name, baked, &mut materials, files, model)?;
        }
        placements.push(Placement { entry, mesh, world });
    }
    let details = (&scene.nodes).into_iter().map(|node| (mesh::affine(&node.node_to_world), properties::of(node)));
    Ok(Layout { entries, details: details.collect(), placements })
}

/// Parses the file, and returns its scene, an entry for each node, and the indices of the nodes to read.
fn open(
    bytes: &[u8],
    wanted: Option<&str>,
    model: &mut Model,
) -> Result<(ufbx::SceneRoot, Vec<Entry>, Vec<usize>), AssetError> {
    let scene = load(bytes, &model.file)?;
    model.has_units = true;
    for warning in &scene.metadata.warnings {
        use WarningType::{MissingGeometryData, MissingPolygonMapping, TruncatedArray};
        if matches!(warning.type_, MissingGeometryData | MissingPolygonMapping | TruncatedArray) {
            model.warn(format!("some attributes are incomplete: {}", quoted(&warning.description)));
        }
    }
    let hidden_layers = (&scene.display_layers).into_iter().filter(|layer| !layer.visible);
    let on_hidden_layer = hidden_layers.flat_map(|layer| &layer.nodes).map(|node| node.element.typed_id).collect();
    let entries: Vec<_> = (&scene.nodes).into_iter().map(|node| entry(node, &on_hidden_layer)).collect();
    let chosen = select(&entries, wanted, model)?;
    Ok((scene, entries, chosen))
}

/// Counts a node's triangles for the limit. A face of under three corners takes time too, so there is at least one for
/// each face.
fn count_triangles(node: &ufbx::Node) -> usize {
    node.mesh.as_ref().map_or(0, |mesh| mesh.num_triangles.max(mesh.num_faces))
}

fn add_mesh(
    node: &ufbx::Node,
    name: &str,
    transform: DAffine3,
    materials: &mut Materials,
    files: &mut Files,
    model: &mut Model,
) -> Result<(), AssetError> {
    let place = format!("{}: {}", model.file, quoted(name));
    let Some(mesh) = &node.mesh else {
        let help = "convert it to polygons in the modelling tool, and export again";
        return Err(AssetError::new(place, "free-form (NURBS) surfaces are not read", help));
    };
    if mesh.num_point_faces + mesh.num_line_faces > 0 {
        model.warn("points and lines were left out");
    }
    let mut surfaces = Vec::new();
    for (slot, mut surface) in mesh::surfaces(transform, mesh, &place)? {
        let material = node.materials.get(slot).map(AsRef::as_ref);
        surface.material = Some(materials.index_of(material, mesh, files, model));
        surfaces.push(surface);
    }
    model.nodes.push(Node { name: name.into(), surfaces });
    Ok(())
}

/// Parses the file into a scene in metres with Y up, as in glTF, and in the pose that the file stores.
fn load(bytes: &[u8], file: &str) -> Result<ufbx::SceneRoot, AssetError> {
    let allocator = || ufbx::AllocatorOpts { memory_limit: MAX_FBX_MEGABYTES << 20, ..Default::default() };
    let options = ufbx::LoadOpts {
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ignore_animation: true,
        evaluate_skinning: true,
        use_blender_pbr_material: true,
        // The default would put another vertex in place of one that is out of range.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        ..Default::default()
    };
    let text = (!bytes.starts_with(BINARY_FBX)).then(|| text::with_line_feeds(text::decode(bytes)));
    let text = text.as_deref().map(|text| text.trim_end_matches(text::is_blank));
    // ufbx would silently stop reading at a NUL byte.
    if text.is_some_and(|text| text.contains('\0')) {
        return Err(AssetError::new(
            file,
            "the file holds binary data, and lacks the header of binary FBX",
            EXPORT_AGAIN,
        ));
    }
    let cut_short = || AssetError::new(file, "the FBX file is cut short", EXPORT_AGAIN);
    if text.is_some_and(has_open_block) {
        return Err(cut_short());
    }
    let bytes = text.map_or(bytes, str::as_bytes);
    ufbx::load_memory(bytes, options).map_err(|error| match error.type_ {
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => {
            let cause = format!("the FBX data announces more than {MAX_FBX_MEGABYTES} MB");
            AssetError::new(file, cause, "export only the object to break; if the file is small, it is damaged")
        }
        ErrorType::TruncatedFile => cut_short(),
        ErrorType::Unknown => {
            AssetError::new(file, "the FBX data has a record, a count or an index that is not valid", EXPORT_AGAIN)
        }
        _ => AssetError::new(file, format!("the FBX data cannot be read: {}", error.description), EXPORT_AGAIN),
    })
}

/// Returns whether FBX text has an unclosed brace. ufbx accepts text that is cut short within its connections, and
/// would silently lose nodes.
fn has_open_block(text: &str) -> bool {
    // Strings and comments may hold braces, and neither runs past its line.
    let code = text.lines().flat_map(|line| {
        let mut is_comment = false;
        line.split('"').step_by(2).map_while(move |part| {
            let was_comment = std::mem::replace(&mut is_comment, part.contains(';'));
            part.split(';').next().filter(|_| !was_comment)
        })
    });
    code.map(|part| part.matches('{').count().cast_signed() - part.matches('}').count().cast_signed()).sum::<isize>()
        > 0
}

fn entry(node: &ufbx::Node, on_hidden_layer: &HashSet<u32>) -> Entry {
    let number = node.element.typed_id;
    let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ElementType::LodGroup);
    // 3ds Max hides a node by `Show`.
    let is_shown = node.visible && ufbx::find_prop(&node.element.props, "Show").is_none_or(|show| show.value_int != 0);
    Entry {
        name: match &*node.element.name {
            "" if !node.is_root => format!("node {number}"),
            name => name.into(),
        },
        parent: node.parent.as_ref().filter(|parent| !parent.is_root).map(|parent| parent.element.typed_id as usize),
        has_mesh: node.mesh.is_some()
            || matches!(node.attrib_type, ElementType::NurbsSurface | ElementType::NurbsTrimSurface),
        // A LOD group shows whichever level suited the artist's camera.
        is_hidden: (!is_shown || on_hidden_layer.contains(&number)) && group.is_none(),
        is_lower_detail: group
            .and_then(|group| group.children.first())
            .is_some_and(|first| first.element.typed_id != number),
        is_outside_scene: false,
    }
}
