//! Files that other tools exported, from ../shared.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};
use shatterbench_assets::{Asset, Model, PieceSet};
use shatterbench_fracture::Repair;

const BOX: f64 = 0.664_984;
const ROCK: f64 = 0.503_04;
/// The largest relative error in a volume. It allows for compression, which rounds positions.
const TOLERANCE: f64 = 0.01;

/// Each file, its true volume, and the nodes that are left out.
const CASES: [(&str, f64, &[&str]); 9] = [
    ("formats/box_small.fbx", BOX, &[]),
    ("formats/box_small_draco.glb", BOX, &[]),
    ("formats/box_small_meshopt.glb", BOX, &[]),
    ("formats/bottle_transmission.glb", 0.052_771, &[]),
    ("faults/hidden_node.glb", 1.0, &["Spare"]),
    ("faults/tiny_scale.glb", 1.0, &["flash"]),
    ("faults/hidden_layer.fbx", 1.0, &["crate2"]),
    ("faults/collision_node.glb", ROCK, &["UCX_Rock_00"]),
    ("faults/lod_nodes.glb", ROCK, &["Rock_LOD1", "Rock_LOD2"]),
];

fn shared() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared")
}

fn read(name: &str) -> Model {
    Model::read(shared().join(name)).unwrap()
}

fn has_its_volume(name: &str, true_volume: f64, left_out: &[&str]) {
    let model = read(name);
    let surfaces = model.nodes.iter().flat_map(|node| &node.surfaces);
    let triangles = surfaces.flat_map(|all| all.triangles.iter().map(|one| one.map(|at| all.positions[at as usize])));
    let volume: f64 = triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert!((volume / true_volume - 1.0).abs() < TOLERANCE, "its volume is {volume}, not {true_volume}");
    let lines: Vec<_> = model.warnings.iter().filter(|line| line.contains("does not see")).collect();
    assert_eq!(lines.len(), usize::from(!left_out.is_empty()));
    assert!(left_out.iter().all(|node| lines[0].contains(node)), "{lines:?}");
}

/// Checks that each vertex is one of the plain GLB's, with the same normal and place in the texture.
fn is_the_same_box(name: &str) {
    let vertices = |model: Model| {
        let surface = &model.nodes[0].surfaces[0];
        let to_image =
            model.materials[0].base_colour_texture.map(|texture| texture.transform).unwrap_or_default().matrix();
        let vertex =
            |at: usize| (surface.positions[at], surface.normals[at], to_image.transform_point2(surface.uvs[at]));
        (0..surface.positions.len()).map(vertex).collect::<Vec<_>>()
    };
    let plain = vertices(read("props/box_small.glb"));
    for (position, normal, uv) in vertices(read(name)) {
        let is_near = plain.iter().any(|other| {
            other.0.distance(position) < 1e-3 && other.1.distance(normal) < 0.03 && other.2.distance(uv) < 1e-3
        });
        assert!(is_near, "{position}, {normal}, {uv}");
    }
}

fn trial(name: String, test: impl FnOnce() + Send + 'static) -> Trial {
    let test = || {
        test();
        Ok(())
    };
    Trial::test(name, test).with_ignored_flag(!shared().is_dir())
}

fn main() -> ExitCode {
    let volumes = CASES.map(|(name, volume, left_out)| {
        trial(format!("has_its_volume::{name}"), move || has_its_volume(name, volume, left_out))
    });
    let boxes = CASES[..3].iter().map(|(name, ..)| trial(format!("is_the_same_box::{name}"), || is_the_same_box(name)));
    let bottle = trial("the_bottle_is_glass".into(), || {
        assert_eq!(
            read("formats/bottle_transmission.glb").materials[0].transmission.map(|glass| glass.factor),
            Some(0.9)
        );
    });
    let asset = |name: &str| Asset::load(shared().join("faults").join(name), Default::default()).unwrap();
    let boards = trial("six_boards_are_the_pieces_of_a_solid_crate".into(), move || {
        let set = PieceSet::load(shared().join("faults/crate_boards.obj"), &asset("crate.obj").solid).unwrap();
        assert_eq!(set.pieces.len(), 6);
    });
    let cells = trial("no_cell_of_blender_passes_through_itself".into(), move || {
        let repairs = asset("cell_fracture_cube_cells.glb").repairs;
        assert!(!repairs.iter().any(|repair| matches!(repair, Repair::SelfIntersection { .. })), "{repairs:?}");
    });
    let trials = volumes.into_iter().chain(boxes).chain([bottle, boards, cells]);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
