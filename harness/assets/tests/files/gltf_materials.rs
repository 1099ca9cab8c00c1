use glam::{Vec2, Vec3, Vec4};
use serde_json::json;
use shatterbench_assets::{AlphaMode, Model, UvTransform, Wrap, write_glb};

use crate::baking::{inside, pieces};
use crate::gltf_file::*;
use crate::support::*;

#[test]
fn a_material_gives_its_factors_and_textures() {
    let model = GltfFile::full().read().unwrap();
    let pbr = &model.materials[0];
    assert_eq!(model.warnings, [""; 0]);
    assert_eq!((pbr.name.as_str(), pbr.base_colour), ("glaze", Vec4::new(0.5, 0.25, 1.0, 0.75)));
    assert_eq!((pbr.metallic, pbr.roughness, pbr.emissive), (0.125, 1.0, Vec3::new(4.0, 2.0, 0.0)));
    assert_eq!((pbr.alpha_mode, pbr.double_sided, pbr.is_default), (AlphaMode::Mask(0.5), true, false));
    let transform = UvTransform { offset: Vec2::new(0.5, 0.25), rotation_radians: 1.5, scale: Vec2::new(2.0, 3.0) };
    let (base, normal) = (pbr.base_colour_texture.unwrap(), pbr.normal_texture.unwrap());
    assert_eq!((base.transform, normal.transform), (transform, UvTransform::default()));
    assert_eq!((base.wrap, normal.wrap), ([Wrap::Clamp, Wrap::Mirror], [Wrap::Repeat; 2]));
    assert_eq!((base.uv_set, pbr.occlusion_texture.unwrap().uv_set), (0, 1));
    assert_eq!(model.decode_image(base.image).unwrap().get_pixel(2, 1).0, [200, 100, 50, 255]);
    assert_eq!(model.decode_image(normal.image).unwrap().get_pixel(0, 0).0, [128, 128, 255, 255]);
    assert_refused(model.decode_image(2), &["no image 2"]);
}

#[test]
fn each_primitive_keeps_its_material() {
    let mut file = GltfFile::cube();
    let primitive = file.primitive().clone();
    file.json["meshes"][0]["primitives"] = json!([primitive, primitive, primitive]);
    file.json["meshes"][0]["primitives"][0]["material"] = 1.into();
    file.json["meshes"][0]["primitives"][2]["material"] = 0.into();
    file.json["materials"] = json!([{ "name": "a" }, { "name": "b" }]);
    let model = file.read().unwrap();
    let names: Vec<_> = surfaces(&model).map(|surface| &model.materials[surface.material.unwrap()].name).collect();
    assert_eq!(names, ["b", "default", "a"]);
}

#[test]
fn a_texture_that_cannot_be_used_is_a_warning() {
    let mut huge = picture(image::ImageFormat::Bmp, [0; 3]);
    huge[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    for (uri, cause) in [
        ("gone.png", "`gone.png` was not found"),
        (&data_uri(b"text"), "not a PNG"),
        (&data_uri(&huge), "20000 x 20000"),
    ] {
        let mut file = GltfFile::full();
        file.json["images"][1] = json!({ "uri": uri });
        let model = file.read().unwrap();
        assert_warns(&model, cause);
        assert!(model.materials[0].base_colour_texture.is_none() && model.materials[0].normal_texture.is_some());
    }
}

#[test]
fn a_normal_mapped_surface_gets_tangents_along_u_with_the_bitangent_up_the_image() {
    for (u_sign, expected) in [(1.0, Vec4::new(1.0, 0.0, 0.0, 1.0)), (-1.0, Vec4::new(-1.0, 0.0, 0.0, -1.0))] {
        let mut file = GltfFile::full();
        *file.primitive() = json!({ "material": 0, "mode": 6 });
        let square = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
        file.attribute("POSITION", &square);
        file.attribute("TEXCOORD_0", &square.map(|[x, y, _]| [u_sign * x, 1.0 - y]));
        let surface = file.read().unwrap().nodes.remove(0).surfaces.remove(0);
        assert_eq!((surface.normals, surface.tangents), (vec![Vec3::Z; 4], vec![expected; 4]));
    }
}

fn baked_and_read_again(model: &Model) -> Model {
    let folder = Folder::new();
    write_glb(folder.path("out.glb"), model, &pieces(model), &inside()).unwrap();
    Model::read(folder.path("out.glb")).unwrap()
}

#[test]
fn glass_keeps_its_figures_when_baked_with_its_thickness_in_the_world() {
    let mut file = GltfFile::cube();
    file.primitive()["material"] = 0.into();
    file.json["nodes"][0]["scale"] = json!([4, 4, 4]);
    file.json["materials"] = json!([{ "extensions": {
        "KHR_materials_transmission": { "transmissionFactor": 0.75 },
        "KHR_materials_ior": { "ior": 1.25 },
        "KHR_materials_volume": { "thicknessFactor": 0.5, "attenuationDistance": 3, "attenuationColor": [0, 1, 0] },
    }}]);
    let model = file.read().unwrap();
    // A model that is not from glTF is written from its PBR parameters.
    let mut from_pbr = read("a.obj", obj_box([0.0; 3], [1.0; 3])).unwrap();
    from_pbr.materials = model.materials.clone();
    for model in [baked_and_read_again(&model), baked_and_read_again(&from_pbr), model] {
        let glass = model.materials[0].transmission.unwrap();
        assert_eq!((glass.factor, glass.ior, glass.thickness), (0.75, 1.25, 2.0));
        assert_eq!((glass.attenuation_colour, glass.attenuation_distance), (Vec3::Y, 3.0));
    }
}

#[test]
fn an_unlit_material_and_each_texture_s_transform_are_baked() {
    let mut file = GltfFile::full();
    file.json["materials"][0]["extensions"]["KHR_materials_unlit"] = json!({});
    file.json["materials"][0]["normalTexture"]["extensions"]["KHR_texture_transform"] = json!({ "scale": [8, 8] });
    let model = file.read().unwrap();
    let mut from_pbr = read("a.obj", obj_box([0.0; 3], [1.0; 3])).unwrap();
    let folder = Folder::new();
    let png = folder.write("a.png", picture(image::ImageFormat::Png, [0; 3]));
    (0..2).for_each(|_| _ = from_pbr.add_texture(&png).unwrap());
    from_pbr.materials = model.materials.clone();
    for pbr in [&model, &from_pbr].map(|model| baked_and_read_again(model).materials.remove(0)) {
        let scales: Vec<_> = pbr.textures().map(|texture| texture.transform.scale.to_array()).collect();
        assert_eq!((pbr.is_unlit, scales), (true, vec![[2.0, 3.0], [8.0, 8.0], [1.0, 1.0]]));
    }
}
