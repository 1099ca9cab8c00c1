use glam::{DVec3, Vec3};
use serde_json::{Value, json};
use shatterbench_assets::{BakedPiece, Model, PbrMaterial, write_glb};

use crate::gltf_file::GltfFile;
use crate::support::*;

pub(crate) fn inside() -> PbrMaterial {
    PbrMaterial::plain("inside", [0.5, 0.25, 0.125, 1.0], 0.75)
}

/// Returns two pieces: the first node that has surfaces, and a copy of it with no material.
pub(crate) fn pieces(model: &Model) -> Vec<BakedPiece> {
    let surfaces = model.nodes.iter().find(|node| !node.surfaces.is_empty()).unwrap().surfaces.clone();
    let mut cut = surfaces.clone();
    cut.iter_mut().for_each(|surface| surface.material = None);
    vec![
        BakedPiece { name: "skin".into(), origin: DVec3::new(0.5, 1.0, -2.0), surfaces },
        BakedPiece { name: "cut".into(), origin: DVec3::splat(0.1), surfaces: cut },
    ]
}

fn baked(source: &Model, pieces: &[BakedPiece]) -> Vec<u8> {
    let folder = Folder::new();
    write_glb(folder.write("out.glb", "older"), source, pieces, &inside()).unwrap();
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    std::fs::read(folder.path("out.glb")).unwrap()
}

fn json_of(glb: &[u8]) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(glb).unwrap().json).unwrap()
}

#[test]
fn another_reader_finds_each_piece_in_its_place() {
    let source = GltfFile::full().read().unwrap();
    let mut pieces = pieces(&source);
    pieces[1].surfaces[0].normals.iter_mut().for_each(|normal| *normal *= 0.9);
    let file = gltf::Gltf::from_slice(&baked(&source, &pieces)).unwrap();
    assert_eq!(file.default_scene().unwrap().nodes().count(), 2);
    for ((node, piece), material) in file.nodes().zip(&pieces).zip(["glaze", "inside"]) {
        let (origin, surface) = (Vec3::from(node.transform().decomposed().0), &piece.surfaces[0]);
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| file.blob.as_deref());
        assert_eq!((node.name(), primitive.material().name()), (Some(piece.name.as_str()), Some(material)));
        assert_eq!(origin, piece.origin.as_vec3());
        assert_eq!(Vec3::from(primitive.bounding_box().min), -origin);
        for (written, position) in reader.read_positions().unwrap().zip(&surface.positions) {
            assert!((Vec3::from(written) + origin).as_dvec3().abs_diff_eq(*position, ROUNDING));
        }
        assert!(reader.read_normals().unwrap().all(|normal| Vec3::from(normal).is_normalized()));
        assert!(reader.read_indices().unwrap().into_u32().eq(surface.triangles.concat()));
        assert!(reader.read_tex_coords(0).unwrap().into_f32().eq(surface.uvs.iter().map(|uv| uv.to_array())));
        assert!(reader.read_tex_coords(1).unwrap().into_f32().eq(surface.second_uvs.iter().map(|uv| uv.to_array())));
        assert!(reader.read_colors(0).unwrap().into_rgba_f32().eq(surface.colours.iter().map(|c| c.to_array())));
        assert_eq!(reader.read_tangents().unwrap().count(), surface.positions.len());
    }
}

#[test]
fn a_gltf_material_is_carried_over_whole() {
    let source = GltfFile::full().read().unwrap();
    let bytes = baked(&source, &pieces(&source));
    let (json, model) = (json_of(&bytes), read("out.glb", &bytes).unwrap());
    let material = &json["materials"][0];
    let coat = &material["extensions"]["KHR_materials_clearcoat"];
    assert_eq!((&coat["clearcoatFactor"], &material["normalTexture"]["scale"]), (&json!(1), &json!(0.5)));
    assert_eq!(coat["clearcoatNormalTexture"]["index"], material["normalTexture"]["index"]);
    assert_eq!(json["samplers"], json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]));
    let used = ["KHR_materials_clearcoat", "KHR_materials_emissive_strength", "KHR_texture_transform"];
    assert_eq!(json["extensionsUsed"], json!(used));
    assert!(json["images"].as_array().unwrap().iter().map(|image| &image["mimeType"]).eq(["image/png"; 2]));
    assert_eq!(model.materials, [source.materials[0].clone(), inside()]);
    let normals = model.decode_image(model.materials[0].normal_texture.unwrap().image).unwrap();
    assert_eq!(normals.get_pixel(0, 0).0, [128, 128, 255, 255]);
    assert_eq!(bytes, baked(&source, &pieces(&source)));
}

#[test]
fn an_mtl_material_is_written_with_its_texture_as_png() {
    let folder = Folder::new();
    folder.write("a.bmp", picture(image::ImageFormat::Bmp, [9, 8, 7]));
    let source = crate::mtl::painted(&folder, "d 0.5\nKe 0.5 0 0\nmap_Kd -s 2 2 -clamp on a.bmp");
    let mut pieces = pieces(&source);
    pieces[0].surfaces[0].uvs.clear();
    let bytes = baked(&source, &pieces);
    let model = read("out.glb", &bytes).unwrap();
    assert_eq!(json_of(&bytes)["images"][0]["mimeType"], "image/png");
    assert_eq!(model.materials[0], source.materials[0]);
    assert_eq!(model.decode_image(0).unwrap().get_pixel(0, 0).0, [9, 8, 7, 255]);
    assert_eq!(model.nodes[0].surfaces[0].uvs.len(), 3, "glTF wants UVs wherever a material has a texture");
}

#[test]
fn indices_widen_for_a_large_surface() {
    let source = read("a.obj", obj_box([0.0; 3], [1.0; 3])).unwrap();
    let mut pieces = pieces(&source);
    pieces[0].surfaces[0].positions.resize(65_536, DVec3::ZERO);
    pieces[0].surfaces[0].triangles.push([0, 1, 65_535]);
    let json = json_of(&baked(&source, &pieces));
    let indices = |mesh: usize| json["meshes"][mesh]["primitives"][0]["indices"].as_u64().unwrap() as usize;
    assert_eq!([0, 1].map(|mesh| &json["accessors"][indices(mesh)]["componentType"]), [5125, 5123]);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let (folder, source) = (Folder::new(), GltfFile::cube().read().unwrap());
    let (path, mut pieces) = (folder.write("out.glb", "older"), pieces(&source));
    assert_refused(write_glb(folder.path("gone/out.glb"), &source, &pieces, &inside()), &["cannot be written"]);
    assert_refused(write_glb(folder.path(""), &source, &pieces, &inside()), &["directory"]);
    assert_refused(write_glb(&path, &source, &[], &inside()), &["no triangles"]);
    pieces[1].surfaces[0].material = Some(9);
    assert_refused(write_glb(&path, &source, &pieces, &inside()), &["`cut`", "material"]);
    assert_eq!(std::fs::read(path).unwrap(), b"older");
}
