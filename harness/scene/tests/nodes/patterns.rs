//! Blender's names and patterns in `--set` and in a scene's script.

use shatterbench_scene::{Aim, InputError, Scene, StepKind};

use crate::{assert_refused, entry, house, named, names, read};

/// Loads a level of three breakable walls, loose glass and a floor. `more` starts on line 16.
fn level(more: &str, changes: &[&str]) -> Result<Scene, InputError> {
    let entries = [entry("'Wall*'", "breakable = true"), entry("'Glass'", "dynamic = true"), entry("'*'", "")];
    read(&house(), &(entries.concat() + more), changes)
}

fn names_with_own_method(more: &str, change: &str) -> String {
    let scene = level(more, &[change]).unwrap();
    Vec::from_iter(scene.objects.iter().filter(|it| it.method.is_some()).map(|it| it.name.as_str())).join(" ")
}

#[test]
fn set_picks_objects_by_name_pattern_or_the_index_of_their_entry() {
    for (key, expected) in [
        ("object.Wall.001", "Wall.001"),
        ("object.Wall", "Wall"),
        ("object.\"Wall.001\"", "Wall.001"),
        ("object[Wall.001]", "Wall.001"),
        ("object.Wall.*", "Wall.001"),
        ("object.Wall.00[1-3]", "Wall.001"),
        ("object.Wall{,Window}", "Wall WallWindow"),
        ("object.Wall*", "Wall Wall.001 WallWindow"),
        ("object.*", "Wall Wall.001 WallWindow"),
        ("object.0", "Wall Wall.001 WallWindow"),
    ] {
        assert_eq!(names_with_own_method("", &format!("{key}.method=prefab")), expected, "{key}");
    }
    let odd = |name: &str| format!("[[object]]\nname = '{name}'\nbox = [1, 1, 1]\nbreakable = true\n");
    for name in ["Wall*", "0", "Wall.box"] {
        assert_eq!(names_with_own_method(&odd(name), &format!("object.{name}.method=prefab")), name);
    }
}

#[test]
fn set_moves_an_entrys_nodes_together_and_one_node_alone() {
    let scene = level("", &["object.Wall.001.position[2]=7", "object.0.position.1=10"]).unwrap();
    assert_eq!(["Wall", "Wall.001"].map(|name| named(&scene, name).position), [[1.0, 10.0, 0.0], [4.0, 10.0, 7.0]]);
    assert_eq!(
        names(&level("", &["object.0.nodes=Wall"]).unwrap()),
        ["Wall", "Glass", "Wall.001", "WallWindow", "Floor"]
    );
    let scene = level("[material.'Stone.001']\nfriction = 1", &["material.Stone.001.friction=2"]).unwrap();
    assert_eq!(scene.materials.get("Stone.001").unwrap().friction, 2.0);
    let scene = level("", &["object.Wall*.support=true", "object.Wall.support.gap=0.5"]).unwrap();
    assert_eq!(named(&scene, "Wall").support.as_ref().unwrap().gap, 0.5);
}

#[test]
fn a_mistake_in_set_is_reported_at_that_option() {
    for (change, expected) in [
        ("object.Wall.009.method=prefab", "no entry `Wall.009`"),
        ("object.Roof*.method=prefab", "no entry `Roof*`"),
        ("object.Wall.001.methd=prefab", "did you mean `method`?"),
        ("object.Wall*.methd=prefab", "did you mean `method`?"),
        ("object.Wall.001.fracture.pieces=1", "`object.Wall.001.fracture.pieces` is 1"),
        ("object.0.fracture.pieces=1", "`object.Wall.fracture.pieces` is 1"),
        ("object.Floor*.method=prefab", "`Floor` has a method, but cannot break"),
        ("object.3.material=wood", "it has 3 entries"),
        ("object.0.nodes=Roof", "no visible node of house.gltf is named `Roof`"),
        ("object.Wall.nodes=Floor", "pick its entry by index"),
    ] {
        assert_refused(level("", &["duration_s=2", change]), &format!("--set {change}"), expected);
    }
}

#[test]
fn a_step_with_a_pattern_stands_for_each_object_that_it_can_act_on() {
    let script =
        "[[trigger]]\nobject = '*'\nvolume = { position = [0, 0, 0], box = [1, 1, 1] }\nby = 'G*'\npoint = [1, 2, 3]
        [[cut]]\ntime_s = 1\nobject = 'Wall.*'\nnormal = [1, 0, 0]
        [[drag]]\ntime_s = 1\nobject = '*W*w'\npath = [[0, 0, 0], [1, 0, 0]]";
    let scene = level(script, &[]).unwrap();
    let steps = [(StepKind::Cut.at(0), 0..1), (StepKind::Trigger.at(0), 0..3), (StepKind::Drag.at(0), 0..1)];
    assert_eq!((scene.steps(), Vec::from_iter(scene.cut_objects())), (steps.into(), vec!["Wall.001"]));
    let scene = scene.expanded();
    let triggered = Vec::from_iter(scene.triggers.iter().map(|trigger| (trigger.object.as_str(), trigger.point())));
    assert_eq!(triggered, ["Wall", "Wall.001", "WallWindow"].map(|name| (name, Some([1.0, 2.0, 3.0]))));
    assert!(matches!(scene.triggers[2].cause(&scene), shatterbench_scene::Cause::Entry(_, Some("Glass"))));
    assert_eq!((scene.cuts[0].object.as_str(), scene.drags[0].object.as_str()), ("Wall.001", "WallWindow"));
}

#[test]
fn a_shot_at_each_match_is_offset_as_that_object_is_from_the_first() {
    let shot =
        |keys: &str| level(&format!("[[shot]]\ntime_s = 1\nfrom = [1, 0, 5]\n{keys}"), &[]).unwrap().expanded().shots;
    let aimed = |keys: &str| {
        let of = |at: Aim| if let Aim::Piece(aim) = at { aim.of } else { String::new() };
        Vec::from_iter(shot(keys).into_iter().map(|shot| (shot.from, of(shot.at))))
    };
    let expected = [([1.0, 0.0, 5.0], "Wall"), ([4.0, 0.0, 5.0], "Wall.001"), ([0.0, 3.0, 5.0], "WallWindow")];
    assert_eq!(aimed("each = '*'\nat = { piece = 'largest', of = '*' }"), expected.map(|(from, of)| (from, of.into())));
    assert_eq!(aimed("at = { piece = 'largest', of = '*.001' }"), [([1.0, 0.0, 5.0], "Wall.001".into())]);
}

#[test]
fn anchors_are_the_fixed_matches_other_than_the_object_itself() {
    let scene = level("", &["object.Wall.001.support.anchors=['*']"]).unwrap().expanded();
    assert_eq!(named(&scene, "Wall.001").support.as_ref().unwrap().anchors, ["Wall", "WallWindow", "Floor"]);
    let only_itself = "object.Wall.001.support.anchors=['*.001']";
    assert_refused(level("", &[only_itself]), "--set", "cannot be its own anchor");
}

#[test]
fn a_pattern_that_finds_too_few_or_too_many_is_refused_at_its_line() {
    let shot = "[[shot]]\nat = { piece = 'largest', of = 'Wall*' }\ntime_s = 1\nfrom = [1, 0, 5]";
    assert_refused(level(shot, &[]), "house.toml:17:", "`Wall*` matches 3 objects");
    let trigger = "[[trigger]]\nobject = 'Fl*'\ntime_s = 1";
    assert_refused(level(trigger, &[]), "house.toml:17:", "no breakable object matches `Fl*`");
    let cuts = "[[cut]]\ntime_s = 1\nobject = 'Wall*'\nnormal = [1, 0, 0]\n".repeat(67);
    assert_refused(level(&cuts, &[]), "house.toml:16:", "201 cuts");
}
