use glam::{Vec2, Vec4};
use image::ImageFormat;
use shatterbench_assets::{AlphaMode, Model, Wrap};

use crate::support::*;

/// Reads a triangle whose material, `Material #25`, has these MTL `statements`.
pub(crate) fn painted(folder: &Folder, statements: &str) -> Model {
    folder.write("my paints.mtl", format!("newmtl unused\nKd 0 0 0\n\nnewmtl Material #25\n{statements}\n"));
    let text =
        "mtllib my paints.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl Material #25\nf 1/1 2/2 3/3\n";
    Model::read(folder.write("a.obj", text)).unwrap()
}

#[test]
fn colour_opacity_and_shininess_are_converted() {
    let model = painted(&Folder::new(), "Ka 1\n\tKd 0.5 0.25 1 # blue\nNs 250\nd 0.5\nPm 1\nillum two");
    let [pbr] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!((pbr.name.as_str(), pbr.base_colour), ("Material #25", Vec4::new(0.5, 0.25, 1.0, 0.5)));
    assert_eq!((pbr.roughness, pbr.metallic, pbr.alpha_mode), (0.5, 1.0, AlphaMode::Blend));
    assert_eq!(painted(&Folder::new(), "Kd 0.5\nTr 0.25").materials[0].base_colour, Vec4::new(0.5, 0.5, 0.5, 0.75));
}

#[test]
fn a_texture_is_found_under_a_path_from_another_machine() {
    for name in ["maps\\old wood.tga", "C:\\Users\\kim\\maps\\Old Wood.TGA", "/home/kim/vase/maps/old wood.tga"] {
        let folder = Folder::new();
        folder.write("maps/old wood.tga", picture(ImageFormat::Tga, [90, 60, 30]));
        let model = painted(&folder, &format!("Kd 0 0 0\nmap_Kd -s 2 4 1 -clamp on -o 0.5 0.25 {name}"));
        let (pbr, texture) = (&model.materials[0], model.materials[0].base_colour_texture.unwrap());
        assert_eq!(model.decode_image(texture.image).unwrap().get_pixel(0, 0).0, [90, 60, 30, 255]);
        assert_eq!((pbr.base_colour, texture.wrap), (Vec4::ONE, [Wrap::Clamp; 2]));
        // The file's (0, 0) is (0, 1) here, and has to land on its (0.5, 0.25), which is (0.5, 0.75) here.
        assert_eq!(Vec2::Y * texture.transform.scale + texture.transform.offset, Vec2::new(0.5, 0.75));
    }
}

#[test]
fn a_bump_map_is_a_normal_map_unless_it_is_grey() {
    let folder = Folder::new();
    folder.write("normals.png", picture(ImageFormat::Png, [128, 128, 255]));
    folder.write("heights.png", picture(ImageFormat::Png, [128; 3]));
    let model = painted(&folder, "map_Bump -bm 1.0 normals.png");
    assert_eq!(model.nodes[0].surfaces[0].tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 3]);
    let model = painted(&folder, "bump heights.png");
    assert_eq!(model.materials[0].normal_texture, None);
    assert_warns(&model, "heights");
}

#[test]
fn what_is_missing_or_damaged_is_a_warning() {
    assert_warns(&painted(&Folder::new(), "map_Kd gone.png"), "`gone.png` was left out");
    assert_warns(&painted(&Folder::new(), "Kd 0,5 0,5 0,5"), "my paints.mtl:5 was left out: `0,5` has a decimal comma");
    let model = read("a.obj", format!("mtllib gone.mtl\nusemtl clay\n{}", obj_box([0.0; 3], [1.0; 3]))).unwrap();
    assert_warns(&model, "`gone.mtl` was not found");
    assert!(model.materials[0].is_default && model.materials[0].name == "clay");
}
