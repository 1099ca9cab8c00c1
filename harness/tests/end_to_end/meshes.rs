//! Tests of a user's own mesh with `check`, `bake` and `run`.

use serde_json::Value;
use shatterbench::fracture::DVec3;
use shatterbench_assets::Model;

use crate::support::{QUICK, Scratch, assert_contains, exits, unwrapped};

/// Returns the OBJ text of an L shape, `side` units across and a fifth as deep, far from the origin. Its ends are
/// concave faces.
fn bracket(side: f64) -> String {
    let outline = [(0.0, 0.0), (1.0, 0.0), (1.0, 0.5), (0.5, 0.5), (0.5, 1.0), (0.0, 1.0)];
    let corners = [0.2, 0.0].into_iter().flat_map(|z| outline.map(|(x, y)| DVec3::new(x + 3.0, y - 2.0, z) * side));
    let vertices = corners.map(|at| format!("v {} {} {}\n", at.x, at.y, at.z));
    let walls = (1..=6).map(|a| format!("f {a} {} {} {}\n", a + 6, a % 6 + 7, a % 6 + 1));
    vertices.chain(walls).collect::<String>() + "f 1 2 3 4 5 6\nf 12 11 10 9 8 7\n"
}

const SHEET: &str = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n";

fn bake(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_str(&exits(0, scratch.shatterbench(&format!("bake {arguments} --format json"))).stdout).unwrap()
}

/// Returns the signed volume of each node of a model, from its triangles without any mending.
fn volumes(model: &Model) -> Vec<f64> {
    let of_node = |node: &shatterbench_assets::Node| {
        let apex = node.surfaces[0].positions[0];
        let triangles = node.surfaces.iter().flat_map(|surface| {
            surface
                .triangles
                .iter()
                .map(move |triangle| triangle.map(|vertex| surface.positions[vertex as usize] - apex))
        });
        triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    };
    model.nodes.iter().map(of_node).collect()
}

pub(crate) fn check_says_whether_a_mesh_is_closed_and_where_it_is_not() {
    let scratch = Scratch::new();
    scratch.write("whole.OBJ", &bracket(1.0));
    scratch.write("holed.obj", &bracket(1.0).replace("f 2 8 9 3\n", ""));
    scratch.write("sheet.obj", SHEET);
    let check = |status, arguments: &str| exits(status, scratch.shatterbench(&format!("check {arguments}")));

    assert_contains(
        &check(0, "whole.OBJ").stdout,
        "ok: closed mesh (triangles: 20, parts: 1, materials: 0, volume: 0.15,",
    );
    let holed = check(0, "holed.obj");
    assert_contains(&holed.stdout, "not closed but mended");
    assert_contains(&holed.stderr, "closed 1 small hole near (4, -1.75, 0.1)");
    assert_contains(&check(0, "sheet.obj").stderr, "a thickness of 0.014. --thickness");
    assert_contains(&check(0, "sheet.obj --thickness 0.05").stdout, "volume: 0.1,");
    assert_contains(&check(2, "lost.glb").stderr, "lost.glb: there is no such file");
}

pub(crate) fn bake_writes_a_node_a_piece_in_the_sources_units_and_place() {
    let scratch = Scratch::new();
    scratch.write("bracket.obj", &bracket(200.0));
    for options in ["", "--method slice", "--material glass --impact 650,-350,40", "--material wood --axes xy"] {
        let printed = bake(&scratch, &format!("bracket.obj --out broken.glb --pieces 12 {options}"));
        let model = Model::read(scratch.path("broken.glb")).unwrap();
        assert_eq!(printed["pieces"], model.nodes.len());
        assert_eq!(model.nodes.len() as u64, 12 + printed["islands"].as_u64().unwrap());
        assert!(printed["fracture_ms"].as_f64().unwrap() > 0.0);
        for volume in [printed["volume"].as_f64().unwrap(), volumes(&model).iter().sum()] {
            assert!((volume / 1.2e6 - 1.0).abs() < 1e-5, "{options}: {volume}");
        }
        assert!(model.bounds().min.abs_diff_eq(DVec3::new(600.0, -400.0, 0.0), 1e-3));
        assert_eq!(model.materials.len(), 2);
    }
    assert_eq!(bake(&scratch, "bracket.obj --out disc.glb --material ceramic --impact 650,-350,40")["pieces"], 5);

    bake(&scratch, "bracket.obj --out hole.glb --pieces 4 --impact 650,-350,40 --radius 30");
    let model = Model::read(scratch.path("hole.glb")).unwrap();
    assert_eq!(model.nodes[4].name, "rest");
    assert!(volumes(&model)[..4].iter().sum::<f64>() < 2.1 * 30f64.powi(3));

    let bytes = |seed: u32| {
        bake(&scratch, &format!("bracket.obj --out seeded.glb --seed {seed}"));
        std::fs::read(scratch.path("seeded.glb")).unwrap()
    };
    assert!(bytes(1) == bytes(1) && bytes(1) != bytes(2));
}

pub(crate) fn bake_refuses_what_would_lose_or_misread_something() {
    let scratch = Scratch::new();
    scratch.write("bracket.obj", &bracket(1.0));
    bake(&scratch, "bracket.obj --out broken.glb");
    for (arguments, cause) in [
        ("broken.glb --out ./broken.glb", "this is the mesh itself"),
        ("bracket.obj --out new.obj", "end the name with .glb"),
        ("bracket.obj --out new.glb --material glas", "did you mean `glass`?"),
        ("bracket.obj --out new.glb --method prefab", "expected `voronoi` or `slice`"),
        ("bracket.obj --out new.glb --impact 1,2", "three numbers"),
        ("bracket.obj --out new.glb --impact 1,2,nan", "three numbers"),
        ("bracket.obj --out new.glb --axes xw", "not a set of axes"),
        ("bracket.obj --out new.glb --pieces 1", "2..=10000"),
        ("bracket.obj --out new.glb --radius 1", "--impact"),
        ("bracket.obj --out new.glb --impact 3,-2,0 --radius 1e-8", "too small or too thin"),
    ] {
        assert_contains(&exits(2, scratch.shatterbench(&format!("bake {arguments}"))).stderr, cause);
    }
    assert_eq!(scratch.files_in(""), ["bracket.obj", "broken.glb"]);
}

pub(crate) fn a_mesh_of_any_size_is_shot_twice_with_no_scene_file() {
    let scratch = Scratch::new();
    for (name, side, options) in
        [("ring", 0.03, "--material glass"), ("tower", 15.0, ""), ("mm", 300.0, "--material wood")]
    {
        scratch.write(&format!("art/{name}.obj"), &bracket(side));
        let run = "run --renderer none --no-stills --set duration_s=1.5 --runs 1 --profile native";
        let output = exits(0, scratch.shatterbench(&format!("{run} --mesh art/{name}.obj --out {name} {options}")));
        assert_eq!(unwrapped(&output.stderr).contains("taken as millimetres"), name == "mm");
        let events = scratch.rows(&format!("{name}/events.csv"));
        assert!(events.iter().all(|row| row.text("scene") == name));
        for (method, expected) in [("prefab", 1), ("voronoi", 2), ("slice", 2)] {
            let count =
                |event| events.iter().filter(|row| row.text("method") == method && row.text("event") == event).count();
            assert_eq!((count("hit"), count("break")), (2, expected), "{name}, {method}");
        }
    }
    assert_contains(&exits(2, scratch.shatterbench("run art/ring.obj")).stderr, "use --mesh art/ring.obj");
}

pub(crate) fn a_scene_finds_its_files_beside_itself_and_records_their_hashes() {
    let scratch = Scratch::new();
    let scene = "format = 1\nduration_s = 1\ncamera = { position = [0, 0, 3], look_at = [0, 0, 0] }
        [[object]]\nname = 'it'\nmesh = 'art/it.obj'\nprefab_mesh = 'art/it.glb'\nposition = [-3.2, 1.8, 0]\nbreakable = true
        [[shot]]\ntime_s = 0\nfrom = [0, 0, 2]\nat = [0, 0, 0]";
    let record = |folder: &str, mesh: &str| {
        scratch.write(&format!("{folder}/shop.toml"), scene);
        scratch.write(&format!("{folder}/art/it.obj"), mesh);
        bake(&scratch, &format!("{folder}/art/it.obj --out {folder}/art/it.glb --pieces 7 --method slice"));
        exits(
            0,
            scratch.shatterbench(&format!(
                "{QUICK} {folder}/shop.toml --method prefab --runs 1 --profile native --out {folder}/out"
            )),
        );
        assert_eq!(scratch.rows(&format!("{folder}/out/events.csv"))[2].text("pieces"), "7");
        scratch.json(&format!("{folder}/out/run.json"))["scenes"].clone()
    };
    let first = record("here", &bracket(1.0));
    assert_eq!(first, record("there", &bracket(1.0)));
    assert_ne!(first, record("edited", &bracket(1.01)));

    std::fs::remove_file(scratch.path("here/art/it.glb")).unwrap();
    assert_contains(&exits(2, scratch.shatterbench("check here/shop.toml")).stderr, "it.glb: there is no such file");
}

pub(crate) fn a_method_that_knows_only_panes_breaks_boxes_and_is_kept_from_meshes() {
    let scratch = Scratch::new();
    let concrete = "--set object.pane.material=concrete --runs 1 --profile native";
    exits(0, scratch.rigged(&format!("{QUICK} --method panes-only {concrete} --out box")));
    assert_eq!(scratch.rows("box/events.csv").iter().filter(|row| row.text("pieces") == "15").count(), 1);

    assert_contains(&exits(0, scratch.rigged("list")).stdout, "slice           Knows only panes");

    scratch.write("it.obj", &bracket(1.0));
    let refused = exits(2, scratch.rigged(&format!("{QUICK} --method panes-only --mesh it.obj")));
    assert_contains(&refused.stderr, "`panes-only` cannot break the meshes and cuts of `it`");
}
