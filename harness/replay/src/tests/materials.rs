//! The materials and the triangles with which meshes are drawn.

use std::path::Path;

use bevy::math::DVec3;
use bevy::mesh::UvChannel;
use bevy::prelude::*;
use shatterbench_assets::{BakedPiece, Model, PbrMaterial, Texture, Transmission, UvTransform, write_glb};
use shatterbench_results::EventKind;

use super::solids::{METHODS, TAP, scene};
use super::{load, step, step_until};

/// Breaks the built-in vase at twice its size with each method, and returns the material that `is_wanted` picks.
fn drawn(paint: impl Fn(&mut PbrMaterial, Texture), is_wanted: fn(&StandardMaterial) -> bool) -> StandardMaterial {
    let folder = tempfile::tempdir().unwrap();
    let path = write_vase(folder.path(), paint);
    let scene = scene(&format!("mesh = '{path}'\nscale = 2\nposition = [0, 0.7, 0]"));
    let [first, ..] = METHODS.map(|method| {
        let mut replay = load(&scene, method, 1, &TAP);
        step_until(&mut replay, EventKind::Break, 1);
        step(&mut replay, 3);
        assert_eq!(replay.late_pipelines(), 0, "{method}");
        let materials = replay.app.world().resource::<Assets<StandardMaterial>>();
        materials.iter().map(|(_, material)| material.clone()).find(is_wanted).unwrap()
    });
    first
}

fn write_vase(folder: &Path, paint: impl Fn(&mut PbrMaterial, Texture)) -> String {
    let (png, glb) = (folder.join("white.png"), folder.join("vase.glb"));
    image::RgbImage::from_pixel(2, 2, image::Rgb([255; 3])).save(&png).unwrap();
    let mut model = Model::read("built-in:vase").unwrap();
    let texture = model.add_texture(png).unwrap();
    paint(&mut model.materials[0], texture);
    let whole = BakedPiece { name: "vase".into(), origin: DVec3::ZERO, surfaces: model.nodes[0].surfaces.clone() };
    write_glb(&glb, &model, &[whole], &PbrMaterial::plain("inside", [1.0; 4], 1.0)).unwrap();
    glb.display().to_string()
}

#[test]
fn glass_is_drawn_with_its_thickness_in_metres_and_no_late_pipeline() {
    let mut glass = Transmission::thin_walled(0.75);
    glass.thickness = 0.25;
    let material = drawn(|pbr, _| pbr.transmission = Some(glass), |material| material.specular_transmission > 0.0);
    assert_eq!((material.specular_transmission, material.thickness), (0.75, 0.5));
}

#[test]
fn textures_with_two_transforms_get_a_channel_each_and_no_late_pipeline() {
    let paint = |pbr: &mut PbrMaterial, texture| {
        let tiled = Texture { transform: UvTransform { scale: Vec2::splat(4.0), ..default() }, ..texture };
        (pbr.base_colour_texture, pbr.emissive_texture, pbr.is_unlit) = (Some(tiled), Some(texture), true);
    };
    let material = drawn(paint, |material| material.unlit);
    assert_eq!((material.base_color_channel, material.emissive_channel), (UvChannel::Uv0, UvChannel::Uv1));
    assert_eq!(material.uv_transform, default());
}

#[test]
fn an_unbroken_object_is_drawn_with_its_files_triangles_and_not_the_mended_ones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tent.obj");
    // Mending closes this pyramid's floor.
    let corners = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 2 0\n";
    std::fs::write(&path, format!("{corners}f 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n")).unwrap();
    for key in ["breakable", "dynamic"] {
        let camera = "camera = { position = [0, 1, 5], look_at = [0, 1, 0] }";
        let object = format!("[[object]]\nname = 'tent'\nmesh = '{}'\n{key} = true", path.display());
        let mut replay = load(&format!("format = 1\nduration_s = 1\n{camera}\n{object}"), "voronoi", 1, &[]);
        step(&mut replay, 1);
        assert_eq!(replay.frames()[0].triangles, Some(4), "{key}");
    }
}
