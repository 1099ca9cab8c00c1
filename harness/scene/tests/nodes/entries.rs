//! Which objects an entry with `nodes` makes, and where they stand.

use serde_json::{Value, json};
use shatterbench_scene::{Source, load_scene};

use crate::{assert_refused, entry, house, named, names, node, read, shape_of};

#[test]
fn each_node_is_an_object_of_the_first_entry_that_matches_it() {
    let text = entry("['WallWindow', 'Gl*']", "material = 'glass'")
        + &entry("'Wall*'", "breakable = true")
        + &entry("'*'", "");
    let scene = read(&house(), &text, &[]).unwrap();
    let made: Vec<_> = scene.objects.iter().map(|it| (it.name.as_str(), it.material.as_str(), it.breakable)).collect();
    let (glass, wall) = (|name| (name, "glass", false), |name| (name, "concrete", true));
    assert_eq!(
        made,
        [glass("WallWindow"), glass("Glass"), wall("Wall"), wall("Wall.001"), ("Floor", "concrete", false)]
    );
    assert_eq!(scene.warnings, [""; 0]);
}

#[test]
fn instances_have_one_form_and_their_own_places() {
    let scene = read(&house(), &entry("'*'", ""), &[]).unwrap();
    let [wall, turned, window, glass] = ["Wall", "Wall.001", "WallWindow", "Glass"].map(|name| named(&scene, name));
    assert!(wall.form() == turned.form() && window.form() == glass.form() && wall.form() != window.form());
    assert_eq!((turned.position, turned.rotation_deg), ([4.0, 0.0, 0.0], [0.0, 90.0, 0.0]));
    assert_eq!(glass.position, [0.0, 5.0, 0.0]);
}

#[test]
fn the_entrys_placement_moves_the_level_as_one() {
    let keys = "position = [0, 10, 0]\nrotation_deg = [0, 90, 0]\nscale = 2\norigin = [1, 0, 0]";
    let scene = read(&house(), &entry("'Wall.001'", keys), &[]).unwrap();
    // The wall is 3 units along X from the origin, which is 6 m along -Z after a quarter turn.
    assert_eq!((scene.objects[0].position, scene.objects[0].rotation_deg[1].abs()), ([0.0, 10.0, -6.0], 180.0));
}

#[test]
fn no_mesh_is_in_two_objects() {
    let window = |text: &str| {
        let scene = read(&house(), text, &[]).unwrap();
        (shape_of(named(&scene, "WallWindow")).len(), names(&scene).contains(&"Glass"))
    };
    let walls = entry("'Wall*'", "");
    assert_eq!(window(&walls), (2, false));
    assert_eq!(window(&(walls.clone() + &entry("'Glass'", ""))), (1, true));
    assert_eq!(window(&(walls + &entry("'*'", ""))), (2, false));
    assert_eq!(window(&entry("'*'", "")), (1, true));

    let hero = "[[object]]\nname = 'hero'\nmesh = './house.gltf'\nnode = 'WallWindow'\n";
    let with =
        |keys: &str| names(&read(&house(), &format!("{}{hero}{keys}", entry("'*'", "")), &[]).unwrap()).join(" ");
    assert_eq!(with(""), "Wall Wall.001 Floor hero");
    assert_eq!(with("position = [9, 0, 0]"), "Wall Wall.001 WallWindow Glass Floor hero");
}

#[test]
fn a_group_is_one_object_unless_its_members_match_too() {
    let nodes = json!([{ "name": "Chair", "children": [1, 2] }, node("Seat"), node("Leg")]);
    let scene = read(&nodes, &entry("'Chair'", ""), &[]).unwrap();
    assert_eq!((names(&scene), shape_of(&scene.objects[0]).join(" ")), (vec!["Chair"], "Chair Seat Leg".into()));
    assert_eq!(names(&read(&nodes, &entry("'*'", ""), &[]).unwrap()), ["Seat", "Leg"]);
}

#[test]
fn an_exact_name_wins_over_a_pattern_and_finds_each_node_that_has_it() {
    let nodes = Value::from(["Wall[1]", "Wall1", "Post", "Post"].map(node).to_vec());
    let scene = read(&nodes, &entry("['Wall[1]', 'Post']", ""), &[]).unwrap();
    assert_eq!(names(&scene), ["Wall[1]", "Post", "Post.001"]);
    let [left_out, renamed] = &scene.warnings[..] else { panic!("{:?}", scene.warnings) };
    assert!(left_out.contains("not in the scene: `Wall1`;") && renamed.contains("were renamed: `Post.001`;"));
}

#[test]
fn a_level_is_saved_as_objects_that_read_back_without_its_entries() {
    let text = entry("'Wall*'", "breakable = true\nrepeat = { count = 2, step = [0, 0, 9] }") + &entry("'*'", "");
    let mut scene = read(&house(), &text, &["object.Wall.001.method=prefab"]).unwrap().expanded();
    assert_eq!((names(&scene).len(), named(&scene, "Wall.001-2").position), (7, [4.0, 0.0, 9.0]));
    scene.folder.clear();
    assert_eq!(load_scene(&Source::built_in("house", &scene.to_toml().unwrap()), &[], &["prefab"]).unwrap(), scene);
}

#[test]
fn an_entrys_mistakes_have_its_line() {
    let (walls, after_walls) = (entry("'Wall*'", ""), "house.toml:10:");
    for (text, place, expected) in [
        (entry("'wall*'", ""), "house.toml:6:", "matches `wall*`"),
        (entry("['Wall', 'Flor']", ""), "house.toml:6:18", "nearest first: `Floor`"),
        (entry("'Wall['", ""), "house.toml:6:", "unclosed character class"),
        (entry("[]", ""), "house.toml:6:", "`nodes` is empty"),
        (entry("7", ""), "house.toml:6:", "a name in quotes, or a list"),
        (entry("'*'", "name = 'house'"), "house.toml:7:", "both `nodes` and `name`"),
        (entry("'*'", "scale = 0"), "house.toml:7:", "`object.0.scale` is 0"),
        (entry("'*'", "position = [9998, 0, 0]"), "house.toml:7:", "`object.Wall.001.position.0` is 10002"),
        (walls.replace("house.gltf", "hose.gltf"), "house.toml:5:", "hose.gltf: there is no such file"),
        ("[[object]]\nnodes = '*'\nbox = [1, 1, 1]".into(), "house.toml:5:", "picks from a mesh file"),
        (walls.clone() + &entry("'WallW*'", ""), after_walls, "`object.0` has `WallWindow`"),
        (walls.clone() + &entry("'Floor'", "material = 'stone'"), "house.toml:11:", "unknown material `stone`"),
        (walls.clone() + "[[object]]\nname = 'b'\nbox = [1, 1, 0]", after_walls, "`object.1.box.2` is 0"),
        (walls.clone() + "[[object]]\nname = 'Wall'\nbox = [1, 1, 1]", "house.toml:9:", "two objects are named `Wall`"),
        (walls + "[[object]]\nbox = [1, 1, 1]", "house.toml:8:", "the key `name` is missing"),
    ] {
        assert_refused(read(&house(), &text, &[]), place, expected);
    }
}

#[test]
fn a_level_can_have_twenty_thousand_objects_and_no_more() {
    let level = |count: usize| read(&vec![node("Rock"); count].into(), &entry("'Rock'", ""), &[]);
    let scene = level(20_000).unwrap();
    assert_eq!((scene.objects[19_999].name.as_str(), scene.warnings.len()), ("Rock.19999", 1));
    assert!(scene.warnings[0].contains("`Rock.005` and 19994 more"));
    assert_refused(level(20_001), "house.toml:6:", "20001 objects");
}
