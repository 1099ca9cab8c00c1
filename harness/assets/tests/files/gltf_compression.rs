use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute};
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::gltf_file::*;
use crate::support::*;

const DRACO: &str = "KHR_draco_mesh_compression";
const KHR_MESHOPT: &str = "KHR_meshopt_compression";

fn unit_corners() -> [[f32; 3]; 8] {
    corners([0.0; 3], [1.0; 3])
}

fn indices() -> Vec<u32> {
    box_triangles().concat().into_iter().map(|corner| corner as u32).collect()
}

/// Returns the cube under Draco compression, with each corner's position as its colour. Speed 10 is Draco's sequential
/// coding, and less is Edgebreaker.
pub(crate) fn draco_cube(speed: i32) -> GltfFile {
    let mut mesh = Mesh::new();
    let colours = unit_corners().map(|corner| corner.map(|at| 255 * at as u8)).concat();
    for (kind, component, bytes) in [
        (GeometryAttributeType::Position, DataType::Float32, float_bytes(unit_corners().as_flattened())),
        (GeometryAttributeType::Color, DataType::Uint8, colours),
    ] {
        let mut attribute = PointAttribute::new();
        attribute.init(kind, 3, component, false, 8);
        attribute.buffer_mut().write(0, &bytes);
        mesh.add_attribute(attribute);
    }
    mesh.set_num_faces(12);
    mesh.set_faces_from_flat_indices(&indices());
    let (mut encoder, mut options, mut encoded) = (MeshEncoder::new(), EncoderOptions::new(), EncoderBuffer::new());
    options.set_compression_level(10 - speed);
    options.set_attribute_quantization(0, 14);
    encoder.set_mesh(mesh);
    encoder.encode(&options, &mut encoded).unwrap();

    let mut file = GltfFile::cube();
    (file.binary, file.json["bufferViews"]) = (Vec::new(), json!([]));
    file.json["accessors"] = json!([
        { "type": "VEC3", "componentType": FLOAT, "count": 8 },
        { "type": "SCALAR", "componentType": UNSIGNED_SHORT, "count": 36 },
        { "type": "VEC3", "componentType": UNSIGNED_BYTE, "normalized": true, "count": 8 },
    ]);
    let view = file.view(encoded.data());
    file.primitive()["attributes"]["COLOR_0"] = 2.into();
    file.primitive()["extensions"][DRACO] =
        json!({ "bufferView": view, "attributes": { "POSITION": 0, "COLOR_0": 1 } });
    file.json["extensionsRequired"] = json!([DRACO]);
    file
}

/// Adds a view of a fallback buffer that has no data.
fn meshopt_view(file: &mut GltfFile, name: &str, encoded: &[u8], mut extension: Value) -> usize {
    let view = file.view(encoded);
    let stored = file.json["bufferViews"][view].take();
    for key in ["buffer", "byteOffset", "byteLength"] {
        extension[key] = stored[key].clone();
    }
    let length = extension["count"].as_u64().unwrap() * extension["byteStride"].as_u64().unwrap();
    file.json["bufferViews"][view] = json!({ "buffer": 1, "byteLength": length, "extensions": { name: extension } });
    file.push("buffers", json!({ "byteLength": length, "extensions": { name: { "fallback": true } } }));
    file.json["extensionsRequired"] = json!([name, "KHR_mesh_quantization"]);
    view
}

/// Makes eight filtered elements the cube's attribute of this name.
fn meshopt_attribute<T>(file: &mut GltfFile, semantic: &str, filter: &str, elements: &[T], mut accessor: Value) {
    let extension = json!({ "mode": "ATTRIBUTES", "filter": filter, "count": 8, "byteStride": size_of::<T>() });
    let view = meshopt_view(file, KHR_MESHOPT, &meshopt::encode_vertex_buffer(elements).unwrap(), extension);
    file.json["bufferViews"][view]["byteStride"] = size_of::<T>().into();
    (accessor["bufferView"], accessor["count"]) = (view.into(), 8.into());
    file.primitive()["attributes"][semantic] = file.push("accessors", accessor).into();
}

/// Returns the cube under meshopt compression. View 2 has its positions, and view 3 its indices.
pub(crate) fn meshopt_cube() -> GltfFile {
    let mut file = GltfFile::cube();
    let positions = meshopt::encode_filter_exp(&unit_corners(), 15, meshopt::EncodeExpMode::SharedVector);
    meshopt_attribute(
        &mut file,
        "POSITION",
        "EXPONENTIAL",
        &positions,
        json!({ "type": "VEC3", "componentType": FLOAT }),
    );
    let encoded = meshopt::encode_index_buffer(&indices(), 8).unwrap();
    let view =
        meshopt_view(&mut file, KHR_MESHOPT, &encoded, json!({ "mode": "TRIANGLES", "count": 36, "byteStride": 2 }));
    file.json["accessors"][1] =
        json!({ "bufferView": view, "type": "SCALAR", "componentType": UNSIGNED_SHORT, "count": 36 });
    file
}

#[test]
fn draco_gives_the_mesh_and_its_attributes_to_each_node_that_uses_it() {
    for speed in [10, 5] {
        let mut file = draco_cube(speed);
        file.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "mesh": 0 }]);
        let model = file.read().unwrap();
        assert_near(volume(&model), 2.0);
        let surface = &model.nodes[1].surfaces[0];
        assert!(surface.positions.iter().map(|at| at.as_vec3().extend(1.0)).eq(surface.colours.iter().copied()));
    }
}

#[test]
fn damaged_draco_data_is_named() {
    let changed = |change: &dyn Fn(&mut GltfFile)| {
        let mut file = draco_cube(10);
        change(&mut file);
        file.read()
    };
    assert_refused(changed(&|file| file.json["bufferViews"][0]["byteLength"] = 30.into()), &["primitives[0]", "Draco"]);
    assert_refused(
        changed(&|file| file.primitive()["extensions"][DRACO]["attributes"]["POSITION"] = 7.into()),
        &["no POSITION"],
    );
    // The number of faces follows a header of 11 bytes, seven bits to a byte.
    assert_refused(changed(&|file| _ = file.binary.splice(11..12, [0xff, 0xff, 0xff, 0x7f])), &["Draco"]);
}

#[test]
fn meshopt_gives_the_mesh_under_either_name_and_either_coding_of_indices() {
    assert_near(volume(&meshopt_cube().read().unwrap()), 1.0);
    let mut file = GltfFile::cube();
    let encoded = meshopt::encode_index_sequence(&indices(), 8).unwrap();
    let extension = json!({ "mode": "INDICES", "count": 36, "byteStride": 4 });
    let view = meshopt_view(&mut file, "EXT_meshopt_compression", &encoded, extension);
    file.json["accessors"][1] = json!({ "bufferView": view, "type": "SCALAR", "componentType": 5125, "count": 36 });
    assert_near(volume(&file.read().unwrap()), 1.0);
}

#[test]
fn meshopt_filters_give_normals_and_colours_in_bytes_and_in_shorts() {
    let (normal, colour) = (Vec3::new(0.6, 0.0, -0.8), Vec4::new(1.0, 0.5, 0.25, 1.0));
    let (normals, colours) = ([normal.extend(0.0).to_array(); 8], [colour.to_array(); 8]);
    let accessor = |kind, component| json!({ "type": kind, "componentType": component, "normalized": true });
    let (mut bytes, mut shorts) = (meshopt_cube(), meshopt_cube());
    use meshopt::{encode_filter_color, encode_filter_oct};
    meshopt_attribute(
        &mut bytes,
        "NORMAL",
        "OCTAHEDRAL",
        &encode_filter_oct::<i8>(&normals, 8),
        accessor("VEC3", 5120),
    );
    meshopt_attribute(
        &mut bytes,
        "COLOR_0",
        "COLOR",
        &encode_filter_color::<u8>(&colours, 8),
        accessor("VEC4", UNSIGNED_BYTE),
    );
    meshopt_attribute(
        &mut shorts,
        "NORMAL",
        "OCTAHEDRAL",
        &encode_filter_oct::<i16>(&normals, 12),
        accessor("VEC3", SHORT),
    );
    meshopt_attribute(
        &mut shorts,
        "COLOR_0",
        "COLOR",
        &encode_filter_color::<u16>(&colours, 12),
        accessor("VEC4", UNSIGNED_SHORT),
    );
    for file in [bytes, shorts] {
        let surface = file.read().unwrap().nodes.remove(0).surfaces.remove(0);
        assert!(
            surface.normals[7].abs_diff_eq(normal, 0.02) && surface.colours[7].abs_diff_eq(colour, 0.02),
            "{surface:?}"
        );
    }
}

#[test]
fn meshopt_counts_and_strides_that_cannot_be_are_refused() {
    for (view, count, stride, words) in [
        (2, 8, 6, "8 elements of 6 bytes"),
        (2, 8, 0, "8 elements of 0 bytes"),
        (2, 8, 260, "8 elements of 260 bytes"),
        (2, 800, 12, "does not decode"),
        (2, 4_000_000_000_u64, 12, "more than 512 MB"),
        (3, 35, 2, "35 elements of 2 bytes"),
        (3, 36, 3, "36 elements of 3 bytes"),
    ] {
        let mut file = meshopt_cube();
        let json = &mut file.json["bufferViews"][view];
        json["byteLength"] = (count * stride).into();
        let extension = &mut json["extensions"][KHR_MESHOPT];
        (extension["count"], extension["byteStride"]) = (count.into(), stride.into());
        assert_refused(file.read(), &[&format!("bufferViews[{view}]"), words]);
    }
}
