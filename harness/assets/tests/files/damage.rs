//! Damaged files give an error or a sound model, never a panic.

use serde_json::{Value, json};
use shatterbench_assets::{Model, write_glb};

use crate::baking::{inside, pieces};
use crate::fbx_file::FbxFile;
use crate::gltf_compression::{draco_cube, meshopt_cube};
use crate::gltf_file::{GltfFile, data_uri};
use crate::support::*;

/// Checks that a file is either refused or gives a sound model, and returns whether it was read.
fn check(folder: &Folder, name: &str) -> bool {
    let Ok(model) = Model::read(folder.path(name)) else { return false };
    for surface in surfaces(&model) {
        let count = surface.positions.len();
        assert!(surface.material.unwrap() < model.materials.len());
        assert!(surface.triangles.concat().iter().all(|&corner| (corner as usize) < count));
        assert!(surface.positions.iter().all(|position| position.is_finite()));
        assert!(surface.normals.iter().all(|normal| normal.is_normalized()));
        let lengths = [surface.normals.len(), surface.uvs.len(), surface.tangents.len(), surface.colours.len()];
        assert!(lengths.iter().all(|length| [0, count].contains(length)));
    }
    // The folder does not exist, so the export does all its work and fails only at the write.
    let error = write_glb(folder.path("gone/out.glb"), &model, &pieces(&model), &inside()).unwrap_err();
    assert!(error.cause.contains("cannot be written") || error.cause.contains("cannot be decoded"), "{error}");
    true
}

#[test]
fn bytes_that_are_changed_or_cut_off() {
    let full = GltfFile::full();
    let obj = "mtllib a.mtl\no é\nv 0 0 0 1 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 1\nvn 0 0 1\nusemtl a\n\
               f 1/1/1 2/2/1 \\\n3/1/1 -1/-1/-1\ng b\nf 1 2 3\n";
    let samples: [(&str, &str, Vec<u8>); 11] = [
        ("a.png", "a.obj", picture(image::ImageFormat::Png, [1, 2, 200])),
        ("a.mtl", "a.obj", "newmtl a\nKd 1 1 1\nNs 9\nmap_Kd -s 1 2 3 -clamp on a.png\nbump a.png\n".into()),
        ("a.obj", "a.obj", obj.into()),
        ("a.stl", "a.stl", ascii_stl("é", [0.0; 3], [1.0; 3]).into()),
        ("a.stl", "a.stl", binary_stl("solid", [1.0; 3])),
        ("a.glb", "a.glb", full.glb()),
        ("a.glb", "a.glb", draco_cube(5).glb()),
        ("a.glb", "a.glb", draco_cube(10).glb()),
        ("a.glb", "a.glb", meshopt_cube().glb()),
        ("a.fbx", "a.fbx", FbxFile::full().0.text().into()),
        ("a.gltf", "a.gltf", full.text(&data_uri(&full.binary)).into()),
    ];
    let folder = Folder::new();
    let mut state = 7_u64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % end
    };
    for (name, model, bytes) in &samples {
        for (name, _, bytes) in &samples[..3] {
            folder.write(name, bytes);
        }
        let mut read = 0;
        for _ in 0..300 {
            let (mut bytes, at) = (bytes.clone(), below(bytes.len()));
            match below(5) {
                0 => bytes.truncate(at),
                1 => _ = bytes.remove(at),
                2 => bytes[at] = below(256) as u8,
                3 => bytes[at] = b"0129-./\\# \n"[below(11)],
                _ => bytes.insert(at, b"0129-e \n"[below(8)]),
            }
            folder.write(name, bytes);
            read += usize::from(check(&folder, model));
        }
        assert!(read > 0, "no variant of {name} got past the first checks");
    }
}

#[test]
fn every_value_of_a_gltf_file_replaced_in_turn() {
    fn pointers(value: &Value, at: String) -> Vec<String> {
        let fields = value.as_object().into_iter().flatten().map(|(key, field)| (key.clone(), field));
        let entries = value.as_array().into_iter().flatten().enumerate().map(|(key, entry)| (key.to_string(), entry));
        let inner = fields.chain(entries).flat_map(|(key, inner)| pointers(inner, format!("{at}/{key}")));
        inner.chain([at.clone()]).collect()
    }
    let folder = Folder::new();
    let values = json!([null, 0, 1, 3, -1, u32::MAX, u64::MAX, 1e300, "MAT4", [], {}]);
    let mut outcomes = [0; 2];
    for sound in [GltfFile::full(), draco_cube(5), meshopt_cube()] {
        for pointer in pointers(&sound.json, String::new()) {
            for value in values.as_array().unwrap() {
                let mut file = sound.clone();
                *file.json.pointer_mut(&pointer).unwrap() = value.clone();
                folder.write("a.glb", file.glb());
                outcomes[usize::from(check(&folder, "a.glb"))] += 1;
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
