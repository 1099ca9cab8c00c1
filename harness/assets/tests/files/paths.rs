use sha2::{Digest, Sha256};
use shatterbench_assets::Model;

use crate::support::*;

#[test]
fn what_is_not_a_mesh_is_refused_by_name() {
    for (name, bytes, words) in [
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", ["Git LFS", "git lfs pull"]),
        ("a.glb", "<!doctype html>", ["web page", "download"]),
        ("a.FBX", "x", ["FBX", "export"]),
        ("a.obj", "Kaydara FBX Binary", ["FBX", "export"]),
        ("a.blend", "x", ["Blender", "export"]),
        ("a.ply", "ply\n", ["PLY", "export"]),
        ("a.png", "x", ["`.png`", "export"]),
        ("a.stl", "", ["a.stl", "empty"]),
    ] {
        assert_refused(read(name, bytes), &words);
    }
}

#[test]
fn a_path_that_is_not_a_file_of_fit_size_is_refused() {
    let folder = Folder::new();
    assert_refused(Model::read(folder.path("gone.glb")), &["gone.glb", "no such file"]);
    assert_refused(Model::read(folder.path("")), &["folder"]);
    std::fs::File::create(folder.path("huge.stl")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert_refused(Model::read(folder.path("huge.stl")), &["512 MB"]);
}

#[test]
#[cfg(unix)]
fn a_pipe_is_refused_without_waiting() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("a.obj")).status().unwrap().success());
    assert_refused(Model::read(folder.path("a.obj")), &["pipe"]);
}

#[test]
fn the_hash_is_that_of_all_files_read() {
    let folder = Folder::new();
    let obj = format!("mtllib a.mtl\nusemtl a\n{}", obj_box([0.0; 3], [1.0; 3]));
    let (mtl, png) = ("newmtl a\nmap_Kd a.png\n", picture(image::ImageFormat::Png, [1, 2, 3]));
    folder.write("a.mtl", mtl);
    folder.write("a.png", &png);
    let expected = Sha256::digest([obj.as_bytes(), mtl.as_bytes(), &png].concat());
    assert_eq!(Model::read(folder.write("a.obj", &obj)).unwrap().sha256, format!("{expected:x}"));
}
