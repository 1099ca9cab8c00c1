//! Scenes, profiles and overrides as people write them, right and wrong.

use shatterbench_scene::{
    Aim, InputError, Kind, Override, Profile, Scene, Source, Threads, kind_of, load_profile, load_scene,
};

const SCENE: &str = r#"format = 1
duration_s = 3
methods = ["prefab", "voronoi"]

[camera]
position = [1.5, 1.8, 4.0]
look_at = [0.0, 1.5, 0.0]

[[object]]
name = "pane"
box = [2.0, 1.5, 0.01]
material = "glass"
breakable = true

[[shot]]
time_s = 0.5
from = [0.3, 1.6, 3.0]
at = { piece = "largest", of = "pane" }
"#;
const METHODS: [&str; 2] = ["prefab", "voronoi"];

fn overrides(changes: &[&str]) -> Result<Vec<Override>, InputError> {
    changes.iter().map(|change| change.parse()).collect()
}

fn scene(text: &str, changes: &[&str]) -> Result<Scene, InputError> {
    load_scene(&Source::built_in("shop", text), &overrides(changes)?, &METHODS)
}

fn profile(text: &str, changes: &[&str]) -> Result<Profile, InputError> {
    load_profile(&Source::built_in("deck", text), &overrides(changes)?)
}

#[test]
fn defaults_fill_what_a_file_leaves_out() {
    let scene = scene(SCENE, &[]).unwrap();
    assert_eq!((scene.name.as_str(), scene.frames(), scene.fracture_of(&scene.objects[0]).pieces), ("shop", 180, 15));
    let shot = &scene.shots[0];
    assert_eq!((shot.frame(), shot.speed, shot.mass, shot.radius), (30, 50.0, 3.0, 0.1));

    let profile = profile("target_fps = 40\nslowdown = { physics = 2 }", &[]).unwrap();
    assert_eq!((profile.name.as_str(), profile.threads), ("deck", Threads::All));
    assert_eq!((profile.slowdown.script, profile.slowdown.physics), (1.0, 2.0));
}

#[test]
fn a_profile_with_factors_below_one_and_a_calibration_reads_back_as_it_is_written() {
    let text = "target_fps = 40\nslowdown = { script = 0.5, other = 0.25, gpu = 3 }\n[calibration]\n\
        device = 'a \"deck\"'\nhost = 'CI'\nrenderer = 'none'\nleft_out = 'scenes'\n\
        typical_error_percent = 4\nworst_frame_error_percent = -12.5";
    let read = profile(text, &[]).unwrap();
    assert_eq!((read.slowdown.script, read.slowdown.other, read.slowdown.gpu), (0.5, Some(0.25), Some(3.0)));
    assert_eq!(profile(&read.to_toml().unwrap(), &[]).unwrap(), read);
    for change in ["profile.slowdown.other=0", "profile.calibration.typical_error_percent=nan"] {
        assert_eq!(profile(text, &[change]).unwrap_err().place, format!("--set {change}"));
    }
}

#[test]
fn a_typo_gets_its_place_and_a_suggestion() {
    for (right, wrong, place, suggested) in [
        ("duration_s", "duraton_s", "2:1", "duration_s"),
        ("breakable", "Breakable", "13:1", "breakable"),
        ("\"glass\"", "\"glas\"", "12:12", "glass"),
        ("\"voronoi\"", "\"voronio\"", "3:22", "voronoi"),
        ("[[shot]]", "[[shots]]", "15:3", "shot"),
        ("\"largest\"", "\"largets\"", "18:16", "largest"),
        ("of = \"pane\"", "of = \"pan\"", "18:32", "pane"),
    ] {
        let error = scene(&SCENE.replace(right, wrong), &[]).unwrap_err();
        assert_eq!(error.place, format!("built-in `shop`:{place}"));
        assert_eq!(error.help, format!("did you mean `{suggested}`?"));
    }
    let error = profile("target_fps = 30\n[slowdown]\nphisics = 2", &[]).unwrap_err();
    assert_eq!((error.place.as_str(), error.help.as_str()), ("built-in `deck`:3:1", "did you mean `physics`?"));
}

#[test]
fn a_typo_in_an_override_gets_a_suggestion() {
    for (change, suggested) in [
        ("fracture.peices=3", "pieces"),
        ("fractur.pieces=3", "fracture"),
        ("object.pain.dynamic=true", "pane"),
        ("object.pane.material=glss", "glass"),
        ("profle.msaa=1", "profile"),
        ("pieces=3", "fracture.pieces"),
        ("budget.impact_frame=3", "impact_frame_ms"),
        ("target_fps=60", "profile.target_fps"),
        ("profile.target_fsp=60", "target_fps"),
    ] {
        let error = scene(SCENE, &[change]).and(profile("target_fps = 30", &[change])).unwrap_err();
        assert_eq!((error.place, error.help), (format!("--set {change}"), format!("did you mean `{suggested}`?")));
    }
}

#[test]
fn overrides_reach_into_lists_tables_and_defaults() {
    let changes = [
        "fracture.pieces=100",
        "object.pane.fracture.max_depth=3",
        "object.0.position.1=7",
        "shot[0].time_s = 9",
        "duration_s=10",
        "shot.0.at=[1, 2, 3]",
        "profile.threads=3",
        "profile.slowdown.render=2.5",
    ];
    let scene = scene(SCENE, &changes).unwrap();
    let fracture = scene.fracture_of(&scene.objects[0]);
    assert_eq!((fracture.pieces, fracture.max_depth, scene.objects[0].position), (100, 3, [0.0, 7.0, 0.0]));
    assert_eq!((scene.shots[0].frame(), &scene.shots[0].at), (540, &Aim::Point([1.0, 2.0, 3.0])));
    let profile = profile("target_fps = 30", &changes).unwrap();
    assert_eq!((profile.threads, profile.slowdown.render), (Threads::Count(3), 2.5));
}

#[test]
fn zero_negative_nan_and_absurd_values_are_refused() {
    let positive = "duration_s light.illuminance_lux fracture.pieces fracture.min_size object.pane.box.2 \
        object.pane.fracture.pieces shot.0.speed shot.0.mass shot.0.radius profile.target_fps profile.headroom_ms \
        profile.threads profile.slowdown.script profile.resolution.0 profile.msaa budget.p99_ms profile.budget.max_ms";
    let any_sign = "camera.position.0 camera.look_at.1 light.direction.0 object.pane.position.0 \
        object.pane.rotation_deg.1 shot.0.from.2 shot.0.time_s fracture.max_depth expect.min_breaks";
    let never = ["nan", "inf", "-inf", "1e300", "4000000000", "\"1\""];
    for (keys, values) in [(positive, &["0", "-1"][..]), (positive, &never), (any_sign, &never)] {
        for change in keys.split(' ').flat_map(|key| values.iter().map(move |value| format!("{key}={value}"))) {
            let outcome = scene(SCENE, &[&change]).and(profile("target_fps = 30", &[&change]));
            assert_eq!(outcome.err().map(|error| error.place), Some(format!("--set {change}")));
        }
    }
}

#[test]
fn a_broken_rule_is_named() {
    let twice = format!("{SCENE}[[object]]\nname = \"pane\"\nbox = [1, 1, 1]");
    for (text, cause) in [
        (SCENE.replace("0.01]", "0.01, 4]"), "expected 3 numbers, found 4"),
        (SCENE.replace("time_s = 0.5", "time_s = 3"), "after the scene's last frame"),
        (SCENE.replace("[0.0, 1.5, 0.0]", "[1.5, 1.8, 4.0]"), "gives no direction"),
        (SCENE.replace("format = 1", "format = 2\nnew_key = 1"), "format 2"),
        (SCENE.replace("duration_s = 3", ""), "`duration_s` is missing"),
        (SCENE.replace("breakable = true", "fracture = { pieces = 3 }"), "cannot break"),
        (format!("{SCENE}[expect]\nmin_hits = 2"), "allow only 1"),
        (twice, "two objects are named `pane`"),
        ("# nothing".into(), "empty"),
    ] {
        let error = scene(&text, &[]).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
}

#[test]
fn files_read_as_windows_editors_save_them() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: &[u8]| {
        let path = folder.path().join("shop.toml");
        std::fs::write(&path, bytes).unwrap();
        let scene = Source::read(&path).and_then(|source| load_scene(&source, &[], &METHODS));
        scene.map(|mut scene| {
            assert_eq!(std::mem::take(&mut scene.folder), folder.path());
            scene
        })
    };
    let marked = format!("\u{feff}{}", SCENE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(marked.as_bytes()), scene(SCENE, &[]));
    assert_eq!(read(&utf16), scene(SCENE, &[]));

    assert_eq!(read(&[SCENE.as_bytes(), b"# fen\xeatre"].concat()), scene(SCENE, &[]));

    let pasted = read(&[SCENE.as_bytes(), b"seed\xa0= 1"].concat()).unwrap_err();
    assert!(pasted.place.contains("shop.toml:19:") && pasted.help.contains("UTF-8"), "{pasted}");
    assert!(read(&utf16[2..]).unwrap_err().help.contains("UTF-8"));
    assert!(read(&vec![b' '; 17 << 20]).unwrap_err().cause.contains("limit"));
    assert!(Source::read(folder.path()).unwrap_err().cause.contains("not a file"));
}

#[test]
fn a_profile_is_told_from_a_scene() {
    assert_eq!(kind_of(&Source::built_in("a", SCENE)), Ok(Kind::Scene));
    assert_eq!(kind_of(&Source::built_in("a", "target_fsp = 30\nthreads = 1")), Ok(Kind::Profile));
}
