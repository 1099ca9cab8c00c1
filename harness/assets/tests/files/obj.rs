use glam::{Vec2, Vec3};
use shatterbench_assets::Model;

use crate::support::*;

fn brick() -> String {
    obj_box([0.0; 3], [1.0, 2.0, 3.0])
}

#[test]
fn text_is_read_as_any_system_saves_it() {
    let text = format!("# C:\\models\\\no Küche\n{}", brick());
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let variants: [Vec<u8>; 8] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}\u{1a}").into(),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        text.replace('\n', " # note\n").into(),
        text.replace(' ', " \t").replace('\n', " \n\n  ").into(),
        text.replace(" -", " \\\r\n-").into(),
        text.trim_end().into(),
    ];
    for bytes in variants {
        let model = read("brick.OBJ", bytes).unwrap();
        assert_near(volume(&model), 6.0);
        assert_eq!(names(&model), ["Küche"]);
        assert!(!model.has_units && model.warnings.is_empty() && model.materials[0].is_default);
    }
    assert_refused(read("brick.obj", utf16(&text, u16::to_le_bytes)), &["binary data", "UTF-8"]);
}

#[test]
fn names_in_windows_1252_still_find_their_node_material_and_texture() {
    let windows: fn(&str) -> Vec<u8> = |text| text.chars().map(|c| c as u8).collect();
    let utf8: fn(&str) -> Vec<u8> = |text| text.into();
    for (of_obj, of_mtl) in [(windows, windows), (windows, utf8), (utf8, windows)] {
        let folder = Folder::new();
        folder.write("décor/chêne.png", picture(image::ImageFormat::Png, [90, 60, 30]));
        folder.write("décor/chne.png", picture(image::ImageFormat::Png, [0; 3]));
        folder.write("Küche 1.mtl", of_mtl("newmtl Tr\nnewmtl Tür\nmap_Kd décor\\chêne.png\n"));
        let text = format!("mtllib Küche 1.mtl\no Flur\n{}o Küche\nusemtl Tür\n{}", brick(), brick());
        let model = Model::read_node(folder.write("a.obj", of_obj(&text)), Some("Küche")).unwrap();
        assert_near(volume(&model), 6.0);
        let pbr = &model.materials[model.nodes[0].surfaces[0].material.unwrap()];
        let texture = model.decode_image(pbr.base_colour_texture.unwrap().image).unwrap();
        assert_eq!(texture.get_pixel(0, 0).0, [90, 60, 30, 255]);
    }
    assert!(read("a.obj", windows(&format!("# © 1999\n{}", brick()))).unwrap().warnings.is_empty());
    assert_warns(&read("a.obj", windows(&format!("o Küche\n{}", brick()))).unwrap(), "is not UTF-8");
}

#[test]
fn a_texture_whose_lost_letters_fit_two_files_is_not_guessed() {
    let folder = Folder::new();
    for name in ["tür.png", "tör.png"] {
        folder.write(name, picture(image::ImageFormat::Png, [0; 3]));
    }
    folder.write("a.mtl", b"newmtl a\nmap_Kd t\xfcr.png\n");
    let model = Model::read(folder.write("a.obj", format!("mtllib a.mtl\nusemtl a\n{}", brick()))).unwrap();
    assert_warns(&model, "was left out");
}

#[test]
fn a_concave_face_is_covered_once() {
    // The face is an L of area 3. A fan from its first corner would reach outside it.
    let model = read("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n").unwrap();
    assert_near(triangles(&model).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum(), 3.0);
}

#[test]
fn faces_of_different_forms_keep_their_own_attributes() {
    let text =
        "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25 0\nvn 0 0 2\nf 1/1 2/1 3/1\nf 1//1 2//1 3//1\nf 1/1/1 2 3\n";
    let model = read("a.obj", text).unwrap();
    let found: Vec<_> = surfaces(&model).map(|all| (all.triangles.len(), &all.uvs[..], &all.normals[..])).collect();
    assert_eq!(found, [(2, &[][..], &[][..]), (1, &[Vec2::new(0.5, 0.75); 3], &[]), (1, &[], &[Vec3::Z; 3])]);
}

#[test]
fn a_broken_normal_is_replaced_by_that_of_its_faces() {
    let model = read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn -1.#IND00 nan 0\nf 1//1 2//1 3//1\n").unwrap();
    assert_eq!(model.nodes[0].surfaces[0].normals, [Vec3::Z; 3]);
    assert!(model.warnings.is_empty() && model.routine_repairs.concat().contains("normals"));
}

#[test]
fn vertex_colours_become_linear() {
    for (half, full) in [("0.50196", "1"), ("128", "255")] {
        let model = read("a.obj", format!("v 0 0 0 {half} 0 {full}\nv 1 0 0 0 0 0\nv 0 1 0 0 0 0\nf 1 2 3\n")).unwrap();
        assert!(model.nodes[0].surfaces[0].colours[0].abs_diff_eq([0.21586, 0.0, 1.0, 1.0].into(), 1e-4));
    }
}

#[test]
fn a_node_is_an_object_or_else_a_group() {
    let nodes = |statements: &[&str]| {
        let text: String = statements.iter().map(|statement| format!("{statement}\n{}", brick())).collect();
        let model = read("file.obj", text).unwrap();
        model.nodes.iter().map(|node| format!("{} {}", node.name, node.surfaces.len())).collect::<Vec<_>>()
    };
    assert_eq!(nodes(&["usemtl a", "usemtl b", "usemtl a"]), ["file 2"]);
    assert_eq!(nodes(&["o a\ng a_red", "g a_blue", "o a"]), ["a 1", "a 1"]);
    assert_eq!(nodes(&["g piece0 outside", "g piece1", "g inside piece0"]), ["piece0 1", "piece1 1"]);
}

#[test]
fn a_polyline_is_not_a_face() {
    let model = read("a.obj", brick() + "l 2 3 8\n").unwrap();
    assert_eq!(triangles(&model).count(), 12);
    assert_warns(&model, "points and lines");
}

#[test]
fn a_fault_is_refused_with_its_line() {
    for (line, cause) in [
        ("v 0,5 1,5 2,5", "decimal comma"),
        ("v 1 2", "2 of its 3 numbers"),
        ("v 1 nan 3", "not a finite number"),
        ("v 1 -1.#INF 3", "not a finite number"),
        ("v 1 x 3", "`x` is not a number"),
        ("v1 2 3", "`v1`"),
        ("f 1 2 9", "vertex 9, and the file has 8"),
        ("f 0 1 2", "counted from 1"),
        ("f -9 1 2", "vertex -9"),
        ("surf 0 1 0 1 1 2 3 4", "NURBS"),
        (&format!("f{}", " 1".repeat(20_001)), "more than 20000 corners"),
    ] {
        assert_refused(read("a.obj", brick() + line), &["a.obj:15: ", cause]);
    }
    assert_refused(read("a.obj", b"\x64\x86\x03\0\0\0code"), &["binary"]);
    assert_refused(read("a.obj", "v 0 0 0\n"), &["no triangles"]);
}
