//! Changing keys in a scene's own text.

use serde_json::json;
use shatterbench_scene::{KeyChange, Override, SceneText, Source, load_scene};

use crate::{HEAD, entry, house, node, scene_with_level_file};

const METHODS: [&str; 2] = ["prefab", "voronoi"];

fn pieces_for(objects: &[usize], pieces: u32) -> Vec<KeyChange> {
    let change = |index: &usize| KeyChange { object: Some(*index), key: "fracture.pieces", value: pieces.to_string() };
    objects.iter().map(change).collect()
}

fn pieces_of(text: &SceneText) -> Vec<u32> {
    text.scene().objects.iter().map(|object| text.scene().fracture_of(object).pieces).collect()
}

#[test]
fn a_key_goes_to_the_scene_or_the_entry_if_all_their_objects_get_it() {
    let entries = format!("# Stone\n{}{}", entry("'Wall*'", "breakable = true"), entry("'*'", "breakable = true"));
    let (_folder, source) = scene_with_level_file(&house(), &entries);
    let text = SceneText::load(&source, &[], &METHODS).unwrap();
    assert_eq!(text.text(), format!("{HEAD}{entries}"));
    let all = text.with(&pieces_for(&[0, 1, 2, 3], 6)).unwrap();
    assert_eq!(all.text(), format!("{HEAD}fracture = {{ pieces = 6 }}\n{entries}"));
    let walls = text.with(&pieces_for(&[0, 1, 2], 6)).unwrap();
    assert_eq!(walls.text(), text.text().replacen("true\n", "true\nfracture = { pieces = 6 }\n", 1));
}

#[test]
fn a_level_is_written_out_if_a_custom_property_would_override_the_change() {
    let nodes = json!([{ "name": "Crate", "mesh": 0, "extras": { "fracture.pieces": 40 } }, node("Plain")]);
    let (_folder, source) =
        scene_with_level_file(&nodes, &format!("# Props\n{}", entry("'*'", "breakable = true # all of them")));
    let text = SceneText::load(&source, &[], &METHODS).unwrap().with(&pieces_for(&[0], 20)).unwrap();
    assert_eq!(pieces_of(&text), [20, 15]);
    assert!(
        ["# Props", "# all of them", "instance_of"].iter().all(|part| text.text().contains(part)),
        "{}",
        text.text()
    );
}

#[test]
fn a_materials_count_survives_a_change_to_the_scenes() {
    let object =
        |name: &str| format!("[[object]]\nname = '{name}'\nmaterial = '{name}'\nbox = [1, 1, 1]\nbreakable = true\n");
    let source = Source::built_in("pair", &format!("{HEAD}{}{}", object("wood"), object("ceramic")));
    let text = SceneText::load(&source, &[], &METHODS).unwrap();
    assert_eq!(pieces_of(&text.with(&pieces_for(&[0], 9)).unwrap()), [9, 5]);
    assert!(text.with(&pieces_for(&[0], 1)).unwrap_err().cause.contains("`fracture.pieces` is 1"));
}

#[test]
fn overrides_are_written_into_the_text() {
    let shot = "[[shot]] # the first\ntime_s = 1\nfrom = [0, 0, 4]\nat = [0, 0, 0]\n";
    let (_folder, source) =
        scene_with_level_file(&house(), &format!("{}{}{shot}", entry("'Wall*'", "breakable = true"), entry("'*'", "")));
    for (sets, keeps_entries) in [
        (&["object.0.scale=2", "shot.0.hitscan=true", "light.illuminance_lux=9", "profile.target_fps=9"][..], true),
        (&["object.Wall*.method=prefab", "material.glass.friction=1", "limits={}"], true),
        (&["object.Wall.001.method=prefab", "duration_s=2"], false),
    ] {
        let sets: Vec<Override> = sets.iter().map(|set| set.parse().unwrap()).collect();
        let text = SceneText::load(&source, &sets, &METHODS).unwrap();
        let [written, wanted] = [load_scene(text.source(), &[], &METHODS), load_scene(&source, &sets, &METHODS)];
        assert_eq!(written.unwrap(), wanted.unwrap());
        assert_eq!((text.text().contains("nodes = "), text.text().contains("# the first")), (keeps_entries, true));
    }
}

#[test]
fn a_moved_scene_finds_its_meshes_and_textures() {
    let keys = format!("material.oak.inside.texture = 'oak.png'\n{}", entry("'*'", ""));
    let (folder, source) = scene_with_level_file(&house(), &keys);
    std::fs::create_dir(folder.path().join("out")).unwrap();
    let text = SceneText::load(&source, &[], &METHODS).unwrap();
    let mut moved = text.moved_to(&folder.path().join("out/tuned.toml"), "other").unwrap().scene().clone();
    assert_eq!(moved.name, "other");
    let mut paths: Vec<_> = moved.paths_mut().map(|path| path.clone()).collect();
    paths.dedup();
    assert_eq!(paths, ["house.gltf", "oak.png"].map(|name| std::path::Path::new("..").join(name)));
}
