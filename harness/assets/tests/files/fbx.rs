use base64::Engine;
use glam::{Vec2, Vec4};
use image::ImageFormat;
use shatterbench_assets::{AlphaMode, Model, Wrap};

use crate::fbx_file::*;
use crate::support::*;

#[test]
fn lengths_become_metres_and_y_becomes_up() {
    let with = |unit_cm: &str, axes: [(&str, i32, i32); 3]| {
        let mut file = FbxFile::new();
        file.settings = property("UnitScaleFactor", unit_cm);
        for (name, axis, sign) in axes {
            file.settings += &property(name, &axis.to_string());
            file.settings += &property(&format!("{name}Sign"), &sign.to_string());
        }
        file.cube("cube", ROOT, &property("Lcl Scaling", "100,200,300"));
        file.read().unwrap()
    };
    let maya = with("1", [("CoordAxis", 0, 1), ("UpAxis", 1, 1), ("FrontAxis", 2, 1)]);
    assert_box(&maya, [0.0; 3], [1.0, 2.0, 3.0]);
    assert!(maya.has_units);
    let max = with("2.54", [("CoordAxis", 0, 1), ("UpAxis", 2, 1), ("FrontAxis", 1, -1)]);
    assert_box(&max, [0.0, 0.0, -5.08], [2.54, 7.62, 0.0]);
    let left_handed = with("1", [("CoordAxis", 0, 1), ("UpAxis", 1, 1), ("FrontAxis", 2, -1)]);
    assert_near(volume(&left_handed), 6.0);
}

#[test]
fn a_geometric_transform_moves_its_own_mesh_and_not_its_children() {
    let mut file = FbxFile::new();
    let placed = property("Lcl Translation", "10,0,0") + &property("GeometricScaling", "2,2,2");
    let parent = file.cube("parent", ROOT, &(placed + &property("GeometricTranslation", "0,5,0")));
    file.cube("child", parent, &property("Lcl Rotation", "0,0,90"));
    let model = file.read().unwrap();
    assert_eq!(names(&model), ["parent", "child"]);
    assert_near(volume(&model), 9.0);
    assert_box(&model, [9.0, 0.0, 0.0], [12.0, 7.0, 2.0]);
}

#[test]
fn a_mirrored_instance_faces_outward_and_has_its_own_material() {
    let (mut file, _) = FbxFile::full();
    let mirrored = file.cube("mirrored", ROOT, &property("Lcl Scaling", "-1,1,1"));
    file.material("paint", mirrored, "");
    let model = file.read().unwrap();
    assert_near(volume(&model), 2.0);
    let surface = &model.nodes[1].surfaces[0];
    assert_eq!(model.materials[surface.material.unwrap()].name, "paint");
    for (position, normal) in surface.positions.iter().zip(&surface.normals) {
        assert!(normal.abs_diff_eq((position.as_vec3() - glam::vec3(-0.5, 0.5, 0.5)).normalize(), 1e-6));
    }
}

#[test]
fn faces_keep_their_materials_uvs_and_colours() {
    let model = FbxFile::full().0.read().unwrap();
    assert_eq!(model.warnings, [""; 0]);
    let counts: Vec<_> = surfaces(&model).map(|surface| (surface.material.unwrap(), surface.triangles.len())).collect();
    assert_eq!(counts, [(0, 10), (1, 2)]);
    let [wood, veil] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!((wood.base_colour, wood.alpha_mode), (Vec4::new(0.25, 0.125, 0.5, 1.0), AlphaMode::Opaque));
    assert_eq!((veil.base_colour.w, veil.alpha_mode, veil.transmission), (0.75, AlphaMode::Blend, None));
    let surface = &model.nodes[0].surfaces[0];
    assert_eq!(surface.positions.len(), 8);
    for (vertex, at) in surface.positions.iter().map(|at| at.as_vec3()).enumerate() {
        assert_eq!(surface.uvs[vertex], Vec2::new(at.x, 1.0 - at.y / 4.0));
        assert_eq!(surface.second_uvs[vertex], Vec2::new(at.y, 1.0 - at.z));
        assert!(surface.colours[vertex].abs_diff_eq(Vec4::new(1.0, 0.214, 0.0, 0.25), 1e-3));
    }
}

#[test]
fn textures_are_embedded_or_beside_the_file_or_a_warning() {
    let (folder, (mut file, [wood, veil])) = (Folder::new(), FbxFile::full());
    folder.write("textures/wood.png", picture(ImageFormat::Png, [90, 60, 30]));
    let laid = [("Scaling", "2,4,1"), ("Rotation", "0,0,90"), ("Translation", "0.5,0.25,0"), ("WrapModeV", "1")];
    let laid = laid.map(|(name, value)| property(name, value)).concat() + &property("UVSet", "\"light\"");
    file.texture("C:\\Users\\kim\\Wood.png", wood, "DiffuseColor", &laid);
    let embedded = file.texture("gone\\bumps.png", wood, "NormalMap", "");
    let content = base64::engine::general_purpose::STANDARD.encode(picture(ImageFormat::Png, [128, 128, 255]));
    let video = file.object("Video", "map", "Clip", &format!("Content: , \"{content}\""), "");
    file.connect(video, embedded);
    file.texture("gone.png", veil, "DiffuseColor", "");

    let model = Model::read(folder.write("a.fbx", file.text())).unwrap();
    let (base, normal) = (model.materials[0].base_colour_texture.unwrap(), model.materials[0].normal_texture.unwrap());
    assert_eq!(model.decode_image(base.image).unwrap().get_pixel(0, 0).0, [90, 60, 30, 255]);
    assert_eq!(model.decode_image(normal.image).unwrap().get_pixel(0, 0).0, [128, 128, 255, 255]);
    assert_eq!((base.uv_set, normal.uv_set, base.wrap), (1, 0, [Wrap::Repeat, Wrap::Clamp]));
    // The image's (1, 1) is scaled to (2, 4), turned to (-4, 2) and moved to the UVs (-3.5, 2.25). The model's V is 1
    // minus the file's.
    assert!(base.transform.matrix().transform_point2(Vec2::new(-3.5, -1.25)).abs_diff_eq(Vec2::new(1.0, 0.0), 1e-5));
    assert_eq!(model.materials[0].base_colour, Vec4::ONE);
    assert_warns(&model, "`gone.png` was left out");
}

#[test]
fn a_shared_material_finds_its_uv_set_by_name_in_each_mesh() {
    let (folder, (mut file, [wood, _])) = (Folder::new(), FbxFile::full());
    folder.write("wood.png", picture(ImageFormat::Png, [90, 60, 30]));
    file.texture("wood.png", wood, "DiffuseColor", &property("UVSet", "\"light\""));
    let swapped = file.layers.replace("\"light\"", "\"other\"").replace("\"paint\"", "\"light\"");
    let geometry = file.object("Geometry", "", "Mesh", &(cube_fields() + &swapped), "");
    let node = file.group("second", ROOT, "");
    file.connect(geometry, node);
    file.connect(wood, node);

    let model = Model::read(folder.write("a.fbx", file.text())).unwrap();
    let materials = model.nodes.iter().map(|node| &model.materials[node.surfaces[0].material.unwrap()]);
    assert_eq!(Vec::from_iter(materials.map(|material| material.base_colour_texture.unwrap().uv_set)), [1, 0]);
}

#[test]
fn maps_of_roughness_and_metal_become_one_image() {
    let (folder, (mut file, [wood, _])) = (Folder::new(), FbxFile::full());
    for (name, slot, grey) in [("rough.png", "ShininessExponent", 40), ("metal.png", "ReflectionFactor", 200)] {
        folder.write(name, picture(ImageFormat::Png, [grey; 3]));
        file.texture(name, wood, slot, "");
    }
    let creator = "FBXVersion: 7400\nCreator: \"Blender (stable FBX IO) - 4.2.0 - 5.12.4\"";
    let model = Model::read(folder.write("a.fbx", file.text().replace("FBXVersion: 7400", creator))).unwrap();
    let pbr = &model.materials[0];
    let packed = model.decode_image(pbr.metallic_roughness_texture.unwrap().image).unwrap();
    assert_eq!((&packed.get_pixel(2, 1).0[1..3], pbr.roughness, pbr.metallic), (&[40, 200][..], 1.0, 1.0));
}

#[test]
fn hidden_nodes_and_all_but_the_first_child_of_a_lod_group_are_left_out() {
    let mut file = FbxFile::new();
    let spares = file.group("spares", ROOT, &property("Visibility", "0"));
    file.cube("spare", spares, "");
    file.cube("draft", ROOT, &property("Show", "0"));
    file.cube("kit:UBX_rock_01", ROOT, "");
    let rock = file.group("rock", ROOT, "");
    let levels = file.object("NodeAttribute", "", "LodGroup", "", "");
    file.connect(levels, rock);
    file.cube("near", rock, &property("Visibility", "0"));
    file.cube("far", rock, "");
    let model = file.read().unwrap();
    assert_eq!((names(&model), model.warnings.len()), (vec!["near"], 1));
    for words in ["`spare`", "`draft`", "UBX_rock_01` (collision)", "`far` (lower"] {
        assert_warns(&model, words);
    }
    let folder = Folder::new();
    assert_eq!(names(&Model::read_node(folder.write("a.fbx", file.text()), Some("spares")).unwrap()), ["spare"]);
}

#[test]
fn a_tiling_is_the_inverse_of_the_scale_in_the_file_and_a_shear_is_a_warning() {
    let laid = |properties: String| {
        let (folder, (mut file, [wood, _])) = (Folder::new(), FbxFile::full());
        folder.write("wood.png", picture(ImageFormat::Png, [90; 3]));
        file.texture("wood.png", wood, "DiffuseColor", &properties);
        let model = Model::read(folder.write("a.fbx", file.text())).unwrap();
        (model.materials[0].base_colour_texture.unwrap().transform.scale, model.warnings.concat())
    };
    assert_eq!(laid(property("Scaling", "0.25,-0.5,1")), (Vec2::new(4.0, -2.0), String::new()));
    assert_eq!(laid(property("Scaling", "0,0,0")), (Vec2::ONE, String::new()));
    assert!(laid(property("Scaling", "1,2,1") + &property("Rotation", "0,0,30")).1.contains("`wood.png` is sheared"));
}

#[test]
fn the_glossiness_of_3ds_max_is_one_less_the_roughness() {
    let physical = |is_inverted: &str, has_map: bool| {
        let (folder, mut file) = (Folder::new(), FbxFile::new());
        let class = [("ClassIDa", "1030429932"), ("ClassIDb", "-559038463")];
        let finish = [("Parameters|roughness", "0.875"), ("Parameters|roughness_inv", is_inverted)];
        let properties = [class, finish].concat().into_iter().map(|(key, it)| property(&format!("3dsMax|{key}"), it));
        let node = file.cube("cube", ROOT, "");
        let material = file.object("Material", "lacquer", "", "", &properties.collect::<String>());
        file.connect(material, node);
        if has_map {
            folder.write("finish.png", picture(ImageFormat::Png, [200; 3]));
            file.texture("finish.png", material, "3dsMax|Parameters|roughness_map", "");
        }
        let model = Model::read(folder.write("a.fbx", file.text())).unwrap();
        let map = model.materials[0].metallic_roughness_texture;
        (model.materials[0].roughness, map.map(|map| model.decode_image(map.image).unwrap().get_pixel(0, 0)[1]))
    };
    assert_eq!([physical("0", false), physical("1", false)], [(0.875, None), (0.125, None)]);
    assert_eq!([physical("0", true), physical("1", true)], [(1.0, Some(200)), (1.0, Some(55))]);
}

#[test]
fn nodes_on_a_hidden_display_layer_or_with_a_tiny_scale_are_left_out() {
    let mut file = FbxFile::new();
    let (shown, draft) = (file.cube("crate", ROOT, ""), file.group("draft", ROOT, ""));
    file.cube("blockout", draft, "");
    let spare = file.group("spare", ROOT, &property("Lcl Scaling", "0.0001,0.0001,0.0001"));
    file.cube("flash", spare, "");
    for (node, show) in [(shown, "1"), (draft, "0")] {
        let layer = file.object("CollectionExclusive", "layer", "DisplayLayer", "", &property("Show", show));
        file.connect(node, layer);
    }
    let model = file.read().unwrap();
    assert_eq!(names(&model), ["crate"]);
    assert_warns(&model, "`blockout` (hidden)");
    assert_warns(&model, "`flash` (hidden by a tiny scale)");
}

#[test]
fn text_is_read_as_editors_save_it() {
    let text = FbxFile::full()
        .0
        .text()
        .replace("wood", "wood {")
        .replace("Objects", "; a { comment\nObjects")
        .replace('\n', "\r\n");
    let utf_16: Vec<u8> = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf_16] {
        assert_near(volume(&read("a.FBX", bytes).unwrap()), 1.0);
    }
}

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    let (mut file, _) = FbxFile::full();
    file.cube("second", ROOT, "");
    let (text, folder) = (file.text(), Folder::new());
    for length in 1..text.trim_end().len() {
        assert!(Model::read(folder.write("a.fbx", &text[..length])).is_err(), "{}", &text[..length]);
    }
}

#[test]
fn damage_is_named() {
    let text = FbxFile::full().0.text();
    assert_refused(read("a.fbx", text.replace("a: 0,2,3,-2", "a: 0,2,8,-2")), &["a.fbx", "index"]);
    assert_refused(read("a.fbx", text.replace("C: \"OO\",3", "\0C: \"OO\",3")), &["binary data"]);
    assert_refused(read("a.fbx", text.replace("a: 0,0,0,1,0", "a: 0,0,0,1e99,0")), &["`cube`", "not finite"]);
}

#[test]
fn instances_count_towards_the_limit_of_triangles() {
    let mut file = FbxFile::new();
    (0..201).for_each(|_| _ = file.cube("copy", ROOT, ""));
    let many = format!("*30024 {{\na: {}", "0,1,-3,".repeat(10_000));
    assert_refused(
        read("a.fbx", file.text().replace("*24 {\na: 0,2,3,-2", &(many + "0,2,3,-2"))),
        &["more than 2000000"],
    );
}
