//! How long a level of 200 and of 2,000 nodes takes to load, as instances of one mesh and as distinct meshes.

use std::path::Path;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shatterbench_assets::{Model, cache_mending_in};
use shatterbench_fracture::DVec3;
use shatterbench_replay::{Replay, SceneFiles, claim_threads};
use shatterbench_results::Renderer;
use shatterbench_scene::{Source, load_scene};
use tempfile::NamedTempFile;

const SIZES: [usize; 2] = [200, 2000];
const MOST_SECONDS: f64 = 20.0;
const MOST_GROWTH: f64 = 15.0;
const NODES_A_ROW: usize = 50;

/// A scene in which each node of the level is breakable, and is supported by the ground.
const SCENE: &str = "format = 1\nduration_s = 1\ncamera = { position = [0, 9, 20], look_at = [0, 0, 0] }
    [[object]]\nname = 'ground'\nbox = [9000, 1, 9000]\nposition = [0, -0.5, 0]
    [[object]]\nmesh = 'level.gltf'\nnodes = 'Prop*'\nbreakable = true\nsupport = true
    [[trigger]]\nobject = 'Prop*'\ncollision = true";

pub(crate) fn run(mesh: &Path, rounds: usize) -> Result<()> {
    claim_threads(1);
    let (cache, model) = (NamedTempFile::new()?, Model::read(mesh)?);
    cache_mending_in(|| cache.path().into());
    let (mut slowest_s, mut most_growth) = (0.0_f64, 0.0_f64);
    println!("{}: {} triangles\n", mesh.display(), model.triangle_count());
    println!("| Nodes | Method | {}, s | {}, s | Ratio |\n|---|---|---|---|---|", SIZES[0], SIZES[1]);
    for (kind, is_distinct) in [("Instances", false), ("Distinct meshes", true)] {
        let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
        for (folder, count) in folders.iter().zip(SIZES) {
            write_level(folder.path(), &model, count, if is_distinct { count } else { 1 })?;
        }
        for method in ["prefab", "voronoi"] {
            let mut times = [Vec::new(), Vec::new()];
            // The two sizes take turns, so that drift in the machine's speed affects both.
            for side in (0..rounds).flat_map(|_| [0, 1]) {
                cache.as_file().set_len(0)?;
                times[side].push(seconds_to_load(folders[side].path(), method)?);
            }
            let [small, large] = times.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1);
            println!("| {kind} | `{method}` | {small:.2} | {large:.2} | {:.1} |", large / small);
            (slowest_s, most_growth) = (slowest_s.max(large), most_growth.max(large / small));
        }
    }
    ensure!(slowest_s <= MOST_SECONDS, "a level takes over {MOST_SECONDS} s to load");
    ensure!(most_growth <= MOST_GROWTH, "ten times the nodes take over {MOST_GROWTH} times as long");
    Ok(())
}

/// Times the runner's loading and then one worker's, from the scene's text to just before the first frame.
fn seconds_to_load(folder: &Path, method: &str) -> Result<f64> {
    let start = Instant::now();
    let scene = load_scene(&Source::generated("level".into(), "level".into(), SCENE.into(), folder.into()), &[], &[])?;
    SceneFiles::load(&scene)?;
    let _replay = Replay::load(&crate::setup(scene, method, Renderer::None, "")?)?;
    Ok(start.elapsed().as_secs_f64())
}

/// Writes a level with rows of rotated nodes that stand on the ground. Each distinct mesh is the model stretched to
/// another height.
fn write_level(folder: &Path, model: &Model, nodes: usize, meshes: usize) -> Result<()> {
    let (bounds, surfaces) = (model.bounds(), model.nodes.iter().flat_map(|node| &node.surfaces));
    let corners = surfaces.flat_map(|it| it.triangles.as_flattened().iter().map(|&at| it.positions[at as usize]));
    let corners: Vec<DVec3> = corners.map(|corner| corner - bounds.centre().with_y(bounds.min.y)).collect();
    let mut bytes = Vec::new();
    for mesh in 0..meshes {
        let stretch = DVec3::new(1.0, 1.0 + 0.2 * mesh as f64 / meshes as f64, 1.0);
        bytes.extend(
            corners.iter().flat_map(|corner| (corner * stretch).as_vec3().to_array()).flat_map(f32::to_le_bytes),
        );
    }
    let node = |node: usize| {
        let [x, z] = [node % NODES_A_ROW, node / NODES_A_ROW].map(|place| place as f64 * 1.1 * bounds.diagonal());
        let (sin, cos) = (node as f64).sin_cos();
        json!({ "name": format!("Prop.{node:04}"), "mesh": node % meshes, "translation": [x, 0, z], "rotation": [0, sin, 0, cos] })
    };
    let accessor = |mesh: usize| {
        let (count, offset) = (corners.len(), mesh * bytes.len() / meshes);
        json!({ "bufferView": 0, "byteOffset": offset, "type": "VEC3", "componentType": 5126, "count": count })
    };
    let file = json!({
        "asset": { "version": "2.0" },
        "nodes": (0..nodes).map(node).collect::<Value>(),
        "meshes": (0..meshes).map(|mesh| json!({ "primitives": [{ "attributes": { "POSITION": mesh } }] })).collect::<Value>(),
        "accessors": (0..meshes).map(accessor).collect::<Value>(),
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "uri": "level.bin", "byteLength": bytes.len() }],
    });
    std::fs::write(folder.join("level.gltf"), file.to_string())?;
    Ok(std::fs::write(folder.join("level.bin"), bytes)?)
}
