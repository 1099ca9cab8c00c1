//! Drags, sites and the ball: as people write them, and as the viewer adds them.

use shatterbench_scene::{Action, InputError, Scene, Source, load_scene};

const SCENE: &str = "format = 1
duration_s = 3
camera = { position = [0, 0, 4], look_at = [0, 0, 0] }

[[object]]
name = 'table'
box = [9, 1, 9]

[[object]]
name = 'plate'
box = [0.2, 0.01, 0.2]
breakable = true
dynamic = true
repeat = { count = 3, step = [1, 0, 0] }
";
const DRAG: &str =
    "[[drag]]\ntime_s = 0.5\nobject = 'plate'\ninterval_s = 0.1\npath = [[0, 0, 0], [0, 3, 0], [6, 3, 0]]\n";
const SITES: &str = "[[trigger]]\nobject = 'plate'\ntime_s = 1\nsites = [[0, 0, 0], [0.1, 0, 0]]\n";

fn read(text: &str) -> Result<Scene, InputError> {
    load_scene(&Source::built_in("table", text), &[], &[])
}

#[test]
fn a_path_and_sites_move_with_each_copy() {
    let scene = read(&format!("{SCENE}{DRAG}{SITES}")).unwrap().expanded();
    let last = &scene.drags[2];
    assert_eq!((last.object.as_str(), last.frames()), ("plate-3", 30..42));
    let expected = [[2.0, 0.0, 0.0], [2.0, 1.5, 0.0], [2.0, 3.0, 0.0], [5.0, 3.0, 0.0], [8.0, 3.0, 0.0]];
    assert_eq!([30, 33, 36, 39, 42].map(|frame| last.hand_at(frame)), expected);
    assert_eq!(scene.triggers[1].sites().collect::<Vec<_>>(), [[1.0, 0.0, 0.0], [1.1, 0.0, 0.0]]);
}

#[test]
fn a_broken_rule_is_named_with_its_place() {
    let many = |count: usize| (0..count).map(|x| format!("[{x}e-3, 1, 0], ")).collect::<String>();
    for (more, cause) in [
        (DRAG.replace("'plate'", "'plates'"), "no object is named `plates`"),
        (DRAG.replace("'plate'", "'table'"), "nothing to drag"),
        (DRAG.replace("0.5", "3"), "after the scene's last frame"),
        (DRAG.replace("0.1", "0"), "`drag.0.interval_s` is 0"),
        (DRAG.replace(", [0, 3, 0], [6, 3, 0]", ""), "at least two points"),
        (DRAG.replace("[6, 3, 0]", "[6, 3]"), "expected 3 numbers"),
        (DRAG.replace("[6, 3, 0]", "[6, nan, 0]"), "`drag.0.path.2.1` is NaN"),
        (DRAG.replace("[6, 3, 0]", &many(11_999)), "36003 points"),
        (DRAG.repeat(667), "2001 drags"),
        (SITES.replace(", [0.1, 0, 0]", ""), "has 1 entries"),
        (SITES.replace("[0.1, 0, 0]", &many(25)), "has 26 entries"),
        (SITES.replace("0.1", "0"), "listed twice"),
        (SITES.replace("time_s = 1", "collision = true"), "no sites in the world"),
        ("[ball]\nradius = 0".into(), "`ball.radius` is 0"),
    ] {
        let error = read(&format!("{SCENE}{more}")).unwrap_err();
        assert!(error.cause.contains(cause) && error.excerpt.is_some(), "{cause}: {error}");
    }
}

#[test]
fn an_action_in_any_frame_is_read_back_in_that_frame() {
    let mut scene = read(SCENE).unwrap();
    scene.set_frames(216_000);
    let frames: Vec<u32> = (0..60).chain(215_940..216_000).collect();
    for &frame in &frames {
        scene.add(frame, &Action::Fire { from: [0.1 + 0.2, 1.0 / 3.0, 4.0], at: [0.0; 3] }).unwrap();
    }
    scene.add(7, &Action::Grip("plate-2".into(), [1.0, 0.0, 0.0])).unwrap();
    scene.add(8, &Action::Pull([1.0, 0.1, 0.0])).unwrap();
    let again = read(&scene.to_toml().unwrap()).unwrap();
    assert_eq!(again, scene);
    assert_eq!(again.shots.iter().map(|shot| shot.frame()).collect::<Vec<_>>(), frames);
    assert_eq!(again.drags.iter().map(|drag| drag.frames()).collect::<Vec<_>>(), vec![7..9; 1]);
}
