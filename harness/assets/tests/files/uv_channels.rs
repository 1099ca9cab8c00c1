use std::io::Cursor;

use glam::Vec2;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::{Value, json};
use shatterbench_assets::{Model, UvChannels};

use crate::gltf_file::{GltfFile, data_uri};

/// Returns a model whose three textures have these transforms. They share one repeating image of 64 pixels square, with
/// red rising along U and green along V.
fn model(base: Value, occlusion: Value, emissive: Value) -> Model {
    let mut png = Cursor::new(Vec::new());
    RgbImage::from_fn(64, 64, |x, y| Rgb([4 * x as u8, 4 * y as u8, 0])).write_to(&mut png, ImageFormat::Png).unwrap();
    let reference = |transform| json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    let mut file = GltfFile::full();
    (file.json["images"], file.json["textures"]) =
        (json!([{ "uri": data_uri(png.get_ref()) }]), json!([{ "source": 0 }]));
    file.json["materials"] = json!([{
        "pbrMetallicRoughness": { "baseColorTexture": reference(base) },
        "occlusionTexture": reference(occlusion),
        "emissiveTexture": reference(emissive),
    }]);
    file.read().unwrap()
}

#[test]
fn textures_with_one_transform_need_no_channels() {
    let model =
        model(json!({ "scale": [2, 2] }), json!({ "scale": [2, 2], "texCoord": 1 }), json!({ "scale": [2, 2] }));
    assert_eq!(UvChannels::of(&model, 0), None);
}

#[test]
fn two_transforms_move_into_the_vertices() {
    let turned = json!({ "rotation": std::f32::consts::FRAC_PI_2, "offset": [0, 1] });
    let model = model(json!({ "scale": [2, 3] }), turned, json!({ "scale": [2, 3] }));
    let (channels, stored) = (UvChannels::of(&model, 0).unwrap(), &model.nodes[0].surfaces[0]);
    let mut drawn = stored.clone();
    channels.apply(&mut drawn);
    for (vertex, uv) in stored.uvs.iter().enumerate() {
        assert!(drawn.uvs[vertex].abs_diff_eq(Vec2::new(2.0 * uv.x, 3.0 * uv.y), 1e-5));
        assert!(drawn.second_uvs[vertex].abs_diff_eq(Vec2::new(uv.y, 1.0 - uv.x), 1e-5));
    }
    let placed = model.materials[0].textures().map(|one| (channels.channel(one), channels.resampled(&model, one)));
    assert!(placed.eq([0, 1, 0].map(|channel| (channel, Ok(None)))));
}

#[test]
fn textures_that_share_a_channel_are_resampled_to_show_the_same() {
    let model = model(json!({}), json!({ "scale": [2, 3] }), json!({ "offset": [0.5, -0.25] }));
    let (channels, stored) = (UvChannels::of(&model, 0).unwrap(), &model.nodes[0].surfaces[0]);
    let mut drawn = stored.clone();
    channels.apply(&mut drawn);
    let pbr = &model.materials[0];
    let cases = [(pbr.occlusion_texture, [2.0, 3.0], [0.0, 0.0]), (pbr.emissive_texture, [1.0, 1.0], [0.5, -0.25])];
    for (texture, scale, offset) in cases {
        let image = channels.resampled(&model, texture.unwrap()).unwrap().unwrap();
        assert_eq!(channels.channel(texture.unwrap()), 1);
        for triangle in &stored.triangles {
            let inside = |uvs: &[Vec2]| {
                triangle.iter().zip([0.23, 0.31, 0.46]).map(|(&at, share)| uvs[at as usize] * share).sum::<Vec2>()
            };
            let expected = (inside(&stored.uvs) * Vec2::from(scale) + Vec2::from(offset)).fract_gl() * 256.0 - 2.0;
            let texel = inside(&drawn.second_uvs) * Vec2::new(image.width() as f32, image.height() as f32);
            let [red, green, ..] = image[(texel.x as u32, texel.y as u32)].0;
            assert!(Vec2::new(red.into(), green.into()).abs_diff_eq(expected, 4.0), "{red}, {green} is not {expected}");
        }
    }
}
