//! Tests that steps with no effect are reported even when other things break, and that runaway fracture stops a run.

use super::load;
use crate::{IdleStep, ReplayError, idle_steps};

/// The start of each scene. The object `first` breaks in every run, so that the scene as a whole seems to work.
const BASE_SCENE: &str = "format = 1\nduration_s = 1.0\ncamera = { position = [0, 2, 5], look_at = [0, 1, 0] }
    [[object]]\nname = 'ground'\nbox = [200, 1, 200]\nposition = [0, -0.5, 0]
    [[object]]\nname = 'first'\nbox = [1, 1, 0.01]\nposition = [-40, 0.6, 0]\nmaterial = 'glass'\nbreakable = true
    [[trigger]]\nobject = 'first'\ntime_s = 0.05\n";

/// One test case: a pane in a long row of panes, and the steps that act on it.
struct Row {
    /// Further keys for the pane's `[[object]]`.
    keys: &'static str,
    /// The steps, with `X` in place of the pane's X coordinate and `NAME` in place of its name.
    script: &'static str,
    /// Part of the cause that must be reported for the last step, or `None` if that step has an effect.
    cause: Option<&'static str>,
}

const fn row(keys: &'static str, script: &'static str, cause: Option<&'static str>) -> Row {
    Row { keys, script, cause }
}

const SUPPORT: &str = "support.anchors = ['ground']\nfracture.pieces = 40";

#[rustfmt::skip]
const ROWS: [Row; 22] = [
    row("", "[[cut]]\ntime_s = 0.1\nobject = 'NAME'\nnormal = [0, 2, 0]\npoint = [0, 51, 0]", Some("passes 50 m from")),
    row("", "[[cut]]\ntime_s = 0.1\nobject = 'NAME'\nnormal = [0, 2, 0]\npoint = [0, 1, 0]", None),
    row(SUPPORT, "[[cut]]\ntime_s = 0.1\nobject = 'NAME'\nnormal = [1, 0, 0]", Some("freed no piece")),
    row(SUPPORT, "[[cut]]\ntime_s = 0.1\nobject = 'NAME'\nnormal = [1, 0, 0]
        [[cut]]\ntime_s = 0.2\nobject = 'NAME'\nnormal = [0, 1, 0]", None),
    row(SUPPORT, "[[trigger]]\ntime_s = 0.1\nobject = 'NAME'\npoint = [X, 9, 0]", Some("freed no piece")),
    row(SUPPORT, "[[shot]]\ntime_s = 0.1\nfrom = [X, 1, 1]\nat = [X, 1, 0]", None),
    // The ball's energy is half of 0.02 kg times (10 m/s) squared, which is 1 J.
    row("", "[[shot]]\ntime_s = 0.1\nfrom = [X, 1, 0.3]\nat = [X, 1, 0]\nspeed = 10\nmass = 0.02", Some("with 1 J, and that takes 5 J")),
    row("", "[[shot]]\ntime_s = 0.1\nfrom = [X, 3, 1]\nat = [X, 3, 0]", Some("2 m from `at`")),
    row("", "[[shot]]\ntime_s = 0.1\nfrom = [X, -2, 1]\nat = [X, 1, 0]", Some("`ground` is in its way")),
    row("", "[[shot]]\ntime_s = 0.9\nfrom = [X, 1, 10]\nat = [X, 1, 0]\nspeed = 20", Some("at about 1.4 s")),
    row("fracture.max_depth = 0", "[[trigger]]\ntime_s = 0.1\nobject = 'NAME'
        [[shot]]\ntime_s = 0.15\nfrom = [X, 1, 1]\nat = { piece = 'largest', of = 'NAME' }", Some("cannot break again")),
    row("", "[[trigger]]\nobject = 'NAME'\nkey = 'z'", Some("no `[[press]]`")),
    row("", "[[trigger]]\nobject = 'NAME'\nkey = 'k'\n[[press]]\nkey = 'k'\ntime_s = 0.1\n[[press]]\nkey = 'K'\ntime_s = 0.2", Some("an earlier press")),
    row("", "[[trigger]]\nobject = 'NAME'\nvolume = { position = [X, 30, 0], box = [1, 1, 1] }", Some("entered its `volume`")),
    row("", "[[trigger]]\nobject = 'NAME'\nvolume = { position = [X, 5, 0], box = [1, 1, 1] }
        [[shot]]\ntime_s = 0.1\nfrom = [X, 5, 1]\nat = [X, 5, 0]", None),
    row("", "[[trigger]]\nobject = 'NAME'\ntime_s = 0.1\n[[trigger]]\nobject = 'NAME'\ntime_s = 0.2", Some("had already broken")),
    row("", "[[trigger]]\nobject = 'NAME'\ntime_s = 0.1\nsites = [[X, 1, 0], [X, 90, 0]]", Some("into one piece")),
    row("", "[[trigger]]\nobject = 'NAME'\ncollision = true", Some("ran into nothing")),
    row("dynamic = true\nvelocity = [0, -0.1, 0]", "[[trigger]]\nobject = 'NAME'\ncollision = true", Some("the hardest collision")),
    row("", "[[blast]]\ntime_s = 0.1\nposition = [X, 1, 1.5]\nradius = 1\nenergy_j = 1e6", Some("1.5 m away")),
    row("", "[[blast]]\ntime_s = 0.1\nposition = [X, 1, 0.5]\nradius = 1\nenergy_j = 1", Some("it reached `pane")),
    row("", "[[drag]]\ntime_s = 0.1\nobject = 'NAME'\npath = [[X, 1, 0], [X, 2, 0]]", Some("no loose body")),
];

fn idle_in(scene: &str, method: &str) -> Vec<IdleStep> {
    let mut replay = load(scene, method, 1, &[]);
    while !replay.is_over() {
        replay.step().unwrap();
    }
    idle_steps(&replay)
}

#[test]
fn each_step_that_does_nothing_is_named_with_its_cause_and_no_other_is() {
    let (mut scene, mut expected) = (BASE_SCENE.to_owned(), Vec::new());
    for (index, Row { keys, script, cause }) in ROWS.iter().enumerate() {
        let object =
            "[[object]]\nname = 'NAME'\nbox = [2, 2, 0.01]\nposition = [X, 1, 0]\nmaterial = 'glass'\nbreakable = true";
        scene += &format!("{object}\n{keys}\n{script}\n")
            .replace("NAME", &format!("pane{index}"))
            .replace('X', &(4 * index).to_string());
        let kind = script.rsplit("[[").find_map(|rest| rest.split_once("]]\n")).unwrap().0;
        expected.extend(
            cause.map(|cause| (format!("{kind}.{}", scene.matches(&format!("[[{kind}]]")).count() - 1), cause)),
        );
    }
    let idle = idle_in(&scene, "voronoi");
    for (key, cause) in &expected {
        assert!(
            idle.iter().any(|it| it.step.to_string() == *key && it.cause.contains(cause)),
            "{key}: {cause}: {idle:#?}"
        );
    }
    assert_eq!(idle.len(), expected.len(), "{idle:#?}");
}

#[test]
fn the_copies_of_a_step_are_counted_under_the_entry_that_was_written() {
    let row =
        "[[object]]\nname = 'pane'\nbox = [1, 1, 0.01]\nposition = [0, 1, 0]\nbreakable = true\nmaterial = 'glass'
        repeat = { count = 5, step = [2, 0, 0] }
        [[object]]\nname = 'screen'\nbox = [3, 3, 0.5]\nposition = [7, 1, 1]
        [[shot]]\neach = 'pane'\ntime_s = 0.1\nfrom = [0, 1, 3]\nat = [0, 1, 0]
        [[shot]]\ntime_s = 0.1\nfrom = [0, 9, 3]\nat = [0, 9, 0]";
    let idle = idle_in(&format!("{BASE_SCENE}{row}"), "prefab");
    let counts: Vec<_> = idle.iter().map(|it| (it.step.to_string(), it.idle_copies, it.copies)).collect();
    assert_eq!(counts, [("shot.0".into(), 2, 5), ("shot.1".into(), 1, 1)]);
    assert!(idle[0].cause.contains("`screen` is in its way"), "{idle:?}");
}

#[test]
fn a_trigger_on_collisions_has_had_its_effect_once_any_copy_breaks() {
    let row = "[[object]]\nname = 'cup'\nbox = [0.1, 0.1, 0.1]\nposition = [0, 0.05, 0]\nmaterial = 'ceramic'
        breakable = true\ndynamic = true\nrepeat = { count = 2, step = [2, HEIGHT, 0] }
        [[trigger]]\nobject = 'cup'\ncollision = true";
    let [dropped, resting] =
        ["4", "0"].map(|it| idle_in(&format!("{BASE_SCENE}{}", row.replace("HEIGHT", it)), "prefab"));
    assert_eq!(dropped, []);
    assert_eq!((resting.len(), resting[0].idle_copies), (1, 2));
}

#[test]
fn a_cut_that_a_prefab_cannot_make_is_not_blamed_on_its_plane() {
    let idle = idle_in(include_str!("../../../../scenes/slicing.toml"), "prefab");
    assert_eq!(idle.len(), 4);
    assert!(idle.iter().all(|it| it.cause.contains("`prefab` cannot cut")), "{idle:#?}");
}

#[test]
fn steps_that_work_indirectly_or_as_a_prefab_allows_are_not_named() {
    let pane =
        "[[object]]\nname = 'pane'\nbox = [2, 2, 0.01]\nposition = [0, 1, 0]\nmaterial = 'glass'\nbreakable = true";
    let cut = |time_s, x, normal| {
        format!("[[cut]]\ntime_s = {time_s}\nobject = 'pane'\npoint = [{x}, 1, 0]\nnormal = {normal}\n")
    };
    let doorway = [cut(0.1, -0.4, "[1, 0, 0]"), cut(0.2, 0.4, "[1, 0, 0]"), cut(0.3, 0.0, "[0, 1, 0]")].concat();
    let pushed_shard = "fracture.max_depth = 0\n[[trigger]]\ntime_s = 0.1\nobject = 'pane'
        [[shot]]\ntime_s = 0.15\nfrom = [0, 1, 1]\nat = { piece = 'largest', of = 'pane' }";
    let knocked_off = "[[object]]\nname = 'post'\nbox = [0.05, 2, 0.05]\nposition = [0, 1, 0]
        [[object]]\nname = 'cup'\nbox = [0.1, 0.1, 0.1]\nposition = [0, 2.05, 0]\nmaterial = 'glass'
        breakable = true\ndynamic = true\n[[trigger]]\nobject = 'cup'\ncollision = true
        [[shot]]\ntime_s = 0.02\nfrom = [0, 2.06, 0.1]\nat = [0, 2.06, 0]\nspeed = 1.5\nmass = 4\nradius = 0.02";
    for scene in [format!("{pane}\n{SUPPORT}\n{doorway}"), format!("{pane}\n{pushed_shard}"), knocked_off.into()] {
        assert_eq!(idle_in(&format!("{BASE_SCENE}{scene}"), "prefab"), [], "{scene}");
    }
}

const CUBE: &str = "[[object]]\nname = 'cube'\nbox = [1, 1, 1]\nposition = [0, 1.2, 0]\nmaterial = 'ceramic'
    breakable = true\ndynamic = true\nvelocity = [0, -30, 0]\nfracture = { pieces = 30, max_depth = 3, min_size = 0.01 }
    [[trigger]]\nobject = 'cube'\ncollision = true";

#[test]
fn a_dense_cloud_of_secondary_pieces_ends_the_run_early() {
    // With 1,000 pieces, one frame makes a cloud with millions of pairs, which Rapier must never be given.
    for pieces in [100, 1000] {
        let change = format!("object.cube.fracture.pieces={pieces}");
        let mut replay = load(&format!("{BASE_SCENE}{CUBE}"), "voronoi", 1, &[&change]);
        let error = (0..20).find_map(|_| replay.step().err()).unwrap();
        assert_eq!(error, ReplayError::Crowded { object: "cube".into(), limit: 150_000 });
        assert!(error.to_string().contains("`fracture.min_size`"));
        let world = replay.app.world_mut();
        let simulation = world.query::<&bevy_rapier3d::prelude::RapierContextSimulation>().single(world).unwrap();
        let pairs = simulation.narrow_phase.contact_pairs().count();
        assert!(pairs < 600_000, "{pairs} pairs with {pieces} pieces");
    }
}

#[test]
fn pieces_that_multiply_end_the_run_with_the_keys_to_change() {
    let mut replay = load(&format!("{BASE_SCENE}{CUBE}"), "voronoi", 1, &[]);
    replay.app.world_mut().resource_mut::<shatterbench_destruction::Limits>().secondary_pieces = 500;
    let error = (0..60).find_map(|_| replay.step().err()).unwrap();
    assert_eq!(error, ReplayError::Runaway { object: "cube".into(), limit: 500 });
    assert!(error.to_string().contains("`fracture.max_depth`"));
}
