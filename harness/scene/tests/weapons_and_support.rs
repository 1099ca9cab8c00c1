//! The keys of structures and weapons: `support`, a material's strengths, and bursts.

use shatterbench_scene::{Aim, Ball, InputError, Materials, Override, Scene, Source, StepKind, Support, load_scene};

const SCENE: &str = "format = 1
duration_s = 3
camera = { position = [0, 0, 4], look_at = [0, 0, 0] }

[[object]]
name = 'wall'
box = [1, 1, 0.2]
breakable = true
repeat = { count = 2, step = [10, 0, 0] }

[[object]]
name = 'roof'
box = [1, 0.2, 1]
breakable = true
";
/// A shot to append to `SCENE`. A key that is appended after it is on line 19.
const SHOT: &str = "[[shot]]\ntime_s = 1\nfrom = [0, 0, 5]\nat = [0, 0, 0]\n";

fn read(more: &str, changes: &[&str]) -> Result<Scene, InputError> {
    let changes: Vec<Override> = changes.iter().map(|change| change.parse().unwrap()).collect();
    load_scene(&Source::built_in("house", &format!("{SCENE}{more}")), &changes, &[])
}

/// Checks that the scene with `more` appended is refused at this line. `more` starts on line 15, in the roof's table.
#[track_caller]
fn assert_refused(more: &str, line: u32, expected: &str) {
    let error = read(more, &[]).unwrap_err();
    assert!(error.to_string().contains(expected) && error.place.contains(&format!(":{line}:")), "{more}\n{error}");
}

/// Returns the frame of each round, and the X coordinate that it is aimed at.
fn rounds(keys: &str) -> Vec<(u32, f64)> {
    let shots = read(&format!("{SHOT}{keys}"), &[]).unwrap().expanded().shots;
    let x_of = |at: &Aim| if let Aim::Point([x, ..]) = at { *x } else { f64::NAN };
    shots.iter().map(|shot| (shot.frame(), x_of(&shot.at))).collect()
}

#[test]
fn support_is_a_switch_or_a_table() {
    let support = |more, changes| read(more, changes).unwrap().expanded().objects.pop().unwrap().support;
    let defaults = Support { anchors: Vec::new(), reach: 0.1, gap: 0.05 };
    assert_eq!(support("support = true", &[]), Some(defaults.clone()));
    assert_eq!(support("support = {}\nfracture.radius = 0.3", &[]), Some(defaults.clone()));
    assert_eq!(support("support = false", &[]), None);
    assert_eq!(support("support = true", &["object.roof.support=false"]), None);
    assert_eq!(support("support = true", &["object.roof.support.gap=0.2"]), Some(Support { gap: 0.2, ..defaults }));
    assert_eq!(support("support.anchors = ['wall']", &[]).unwrap().anchors, ["wall-1", "wall-2"]);
}

#[test]
fn a_supports_mistakes_are_named() {
    assert_refused("support.gap = 1.5", 15, "`object.1.support.gap` is 1.5");
    assert_refused("support.gaps = 0.1", 15, "did you mean `gap`?");
    assert_refused("support = 'yes'", 15, "or `true` or `false`");
    assert_refused("support.anchors = ['roof']", 15, "cannot be its own anchor");
    let crate_ = "support.anchors = ['crate']\n[[object]]\nname = 'crate'\nbox = [1, 1, 1]\ndynamic = true";
    assert_refused(crate_, 15, "no fixed object is named `crate`");
}

#[test]
fn a_material_inherits_the_strengths_that_it_does_not_set() {
    let strengths = |materials: &Materials, name| {
        let material = materials.get(name).unwrap();
        [material.compression_mpa, material.tension_mpa, material.shear_mpa]
    };
    let built_in = ["concrete", "wood", "glass", "ceramic"].map(|name| strengths(&Materials::default(), name));
    assert_eq!(built_in, [[30.0, 3.0, 4.0], [30.0, 20.0, 5.0], [10.0, 3.0, 3.0], [20.0, 5.0, 5.0]]);

    let more = "[material.balsa]\nbase = 'wood'\ntension_mpa = 2\npenetration_j_m = 900\nmin_damage_j = 10";
    let materials = read(more, &[]).unwrap().materials;
    assert_eq!(strengths(&materials, "balsa"), [30.0, 2.0, 5.0]);
    let damage = ["balsa", "wood"].map(|name| materials.get(name).map(|it| (it.penetration_j_m, it.min_damage_j)));
    assert_eq!(damage, [Some((Some(900.0), Some(10.0))), Some((None, None))]);

    for (key, value) in [
        ("compression_mpa", 0),
        ("tension_mpa", 100_001),
        ("shear_mpa", -1),
        ("penetration_j_m", -1),
        ("min_damage_j", 0),
    ] {
        assert_refused(&format!("[material.wood]\n{key} = {value}"), 16, &format!("`material.wood.{key}` is {value}"));
    }
}

#[test]
fn a_burst_is_written_out_round_by_round() {
    assert_eq!(rounds("count = 3"), [(60, 0.0); 3]);
    assert_eq!(rounds("count = 3\ninterval_s = 0.1\nsweep_to = [1, 0, 0]"), [(60, 0.0), (66, 0.5), (72, 1.0)]);
    let at_each = "count = 2\ninterval_s = 0.1\nsweep_to = [1, 0, 0]\neach = 'wall'";
    assert_eq!(rounds(at_each), [(60, 0.0), (66, 1.0), (72, 10.0), (78, 11.0)]);

    let scene = read(&format!("{SHOT}{at_each}\nspread_deg = 2\nhitscan = true\n{SHOT}"), &[]).unwrap();
    assert_eq!(scene.steps(), [(StepKind::Shot.at(0), 0..4), (StepKind::Shot.at(1), 4..5)]);
    let expanded = scene.expanded();
    assert!(expanded.shots[..4].iter().all(|shot| shot.hitscan && shot.spread_deg == 2.0));
    for scene in [scene, expanded] {
        assert_eq!(load_scene(&Source::built_in("house", &scene.to_toml().unwrap()), &[], &[]).unwrap(), scene);
    }
}

#[test]
fn a_bursts_mistakes_are_named() {
    for (keys, line, expected) in [
        ("count = 0", 19, "`shot.0.count` is 0"),
        ("count = 2001", 19, "`shot.0.count` is 2001"),
        ("count = 1001\neach = 'wall'", 19, "2002 shots"),
        ("spread_deg = 46", 19, "`shot.0.spread_deg` is 46"),
        ("hit_scan = true", 19, "did you mean `hitscan`?"),
        ("interval_s = 1", 19, "add `count` or `each`"),
        ("count = 3\ninterval_s = 1", 20, "the last shot at 3 s comes after"),
        ("count = 2\neach = 'wall'\ninterval_s = 0.75", 21, "the last shot at 3.25 s comes after"),
        ("sweep_to = [1, 0, 0]", 19, "set `count` to 2 or more"),
        ("count = 3\nsweep_to = [0, 0, 10]", 20, "`from` in round 2"),
        ("count = 3\nsweep_to = [0, 0, 1e9]", 20, "`shot.0.sweep_to.2` is"),
    ] {
        assert_refused(&format!("{SHOT}{keys}"), line, expected);
    }
    let at_piece = SHOT.replace("[0, 0, 0]", "{ piece = 'largest', of = 'roof' }");
    assert_refused(&format!("{at_piece}count = 2\nsweep_to = [1, 0, 0]"), 20, "`at` is a piece");
}

#[test]
fn every_round_can_make_an_expected_hit() {
    let burst = format!("{SHOT}count = 4");
    assert!(read(&burst, &["expect.min_hits=12"]).is_ok());
    assert!(read(&burst, &["expect.min_hits=13"]).unwrap_err().cause.contains("allow only 12"));
}

#[test]
fn a_hitscan_shot_is_a_rifle_round_and_the_viewers_last_choice_of_ball() {
    let rifle = Ball { speed: 900.0, mass: 0.004, radius: 0.003 };
    let ball = |more: &str, changes| read(more, changes).unwrap().smallest_ball().unwrap();
    assert_eq!(ball(&format!("{SHOT}hitscan = true"), &[]), rifle);
    assert_eq!(ball(&format!("{SHOT}mass = 0.01"), &["shot.0.hitscan=true"]), Ball { mass: 0.01, ..rifle });
    assert_eq!(ball(&format!("{SHOT}hitscan = true\n{SHOT}"), &[]), Ball { speed: 50.0, mass: 3.0, radius: 0.1 });
}

#[test]
fn keys_that_are_not_set_are_not_recorded() {
    let scene = read(&format!("support = true\n[material.wood]\nfriction = 1\n{SHOT}"), &[]).unwrap().expanded();
    let record = serde_json::to_string(&scene).unwrap();
    for key in ["anchors", "gap", "_mpa", "penetration", "min_damage", "count", "sweep_to", "spread_deg", "hitscan"] {
        assert!(!record.contains(key), "{key} in {record}");
    }
}
