//! The keys that make a scene like a game's level: colliders, debris, blasts, mixed methods and pre-fracture.

use shatterbench_scene::{Blast, ColliderFit, Fracture, InputError, Override, Scene, Source, load_scene};

const SCENE: &str = "format = 1
duration_s = 3
camera = { position = [0, 0, 4], look_at = [0, 0, 0] }

[[object]]
name = 'pane'
box = [1, 1, 0.01]
breakable = true
repeat = { count = 3, step = [2, 0, 0] }

[[object]]
name = 'vase'
mesh = 'vase.glb'
breakable = true
";
const BLAST: &str = "[[blast]]\ntime_s = 0.5\nposition = [1, 2, 3]\nradius = 4\nenergy_j = 5e4\n";

fn read(text: &str, changes: &[&str]) -> Result<Scene, InputError> {
    let changes: Vec<Override> = changes.iter().map(|change| change.parse()).collect::<Result<_, _>>()?;
    load_scene(&Source::built_in("level", text), &changes, &["prefab", "voronoi"])
}

/// Returns the expanded scene, after checking that it is unchanged by being saved and read back.
fn round_tripped(more: &str, changes: &[&str]) -> Scene {
    let scene = read(&format!("{SCENE}{more}"), changes).unwrap().expanded();
    assert_eq!(read(&scene.to_toml().unwrap(), &[]).unwrap(), scene);
    scene
}

/// Returns one fracture setting of each object: the three panes and the vase.
fn of_each<T>(scene: &Scene, setting: impl Fn(Fracture) -> T) -> Vec<T> {
    scene.objects.iter().map(|object| setting(scene.fracture_of(object))).collect()
}

/// Checks that the scene with `more` appended is refused at this line. `more` starts on line 15, in the vase's table.
#[track_caller]
fn assert_refused(more: &str, line: u32, expected: &str) {
    let error = read(&format!("{SCENE}{more}"), &[]).unwrap_err();
    assert!(error.to_string().contains(expected) && error.place.contains(&format!(":{line}:")), "{more}\n{error}");
}

#[test]
fn an_objects_collider_fit_comes_before_the_scenes() {
    assert_eq!(of_each(&round_tripped("", &[]), |fracture| fracture.collider_fit), [ColliderFit::Balanced; 4]);
    let scene = round_tripped("[fracture]\ncollider_fit = 'close'", &["object.pane.fracture.collider_fit=hull"]);
    assert_eq!(of_each(&scene, |fracture| fracture.collider_fit.to_string()), ["hull", "hull", "hull", "close"]);
    assert_refused("fracture.collider_fit = 'hul'", 15, "did you mean `hull`?");
    assert!(read(SCENE, &["collider_fit=hull"]).unwrap_err().help.contains("`fracture.collider_fit`"));
}

#[test]
fn debris_is_frozen_or_simplified_without_being_removed() {
    let mut scene = round_tripped("[limits]\nfreeze_s = 0.5", &["limits.simple_size=0.2"]);
    scene.clear_script();
    assert_eq!((scene.limits.freeze_frames(), scene.limits.simple_size), (Some(30), Some(0.2)));
    assert!(!scene.limits.removes_debris());
    assert_eq!(round_tripped("[limits]\nfreeze_s = 0.02\nrest_s = 1", &[]).limits.freeze_frames(), Some(1));

    assert_refused("[limits]\nfreeze_s = 0.01", 16, "`limits.freeze_s` is 0.01");
    assert_refused("[limits]\nsimple_size = 0", 16, "`limits.simple_size` is 0");
    assert_refused("[limits]\nrest_s = 1\nfreeze_s = 1", 17, "`limits.rest_s` removes every piece");
    assert_refused("[limits]\nlife_s = 1\nfreeze_s = 2", 17, "`limits.life_s` removes every piece");
}

#[test]
fn a_blast_is_a_step_of_the_script() {
    let mut scene = round_tripped(BLAST, &["blast.0.radius=6"]);
    assert_eq!(
        scene.blasts,
        [Blast { time_s: 0.5, position: [1.0, 2.0, 3.0], radius: 6.0, energy_j: 50_000.0, fuse_s: None }]
    );
    assert_eq!((scene.blasts[0].frame(), scene.last_scripted_frame()), (30, Some(30)));
    scene.clear_script();
    assert_eq!(scene, round_tripped("", &[]));
}

#[test]
fn a_blasts_mistakes_are_named() {
    assert_refused(&BLAST.replace("0.5", "3"), 16, "the blast at 3 s comes after the scene's last frame");
    assert_refused(&BLAST.replace("2, 3]", "2]"), 17, "expected 3 numbers");
    assert_refused(&BLAST.replace("3]", "nan]"), 17, "`blast.0.position.2` is NaN");
    assert_refused(&BLAST.replace("radius = 4", "radius = 0"), 18, "`blast.0.radius` is 0");
    assert_refused(&BLAST.replace("5e4", "-1"), 19, "`blast.0.energy_j` is -1");
    assert_refused(&BLAST.replace("energy_j", "energy"), 19, "did you mean `energy_j`?");
    assert_refused(&BLAST.repeat(201), 15, "`blast` has 201 entries");
}

#[test]
fn a_blast_can_meet_any_expected_breaks_but_no_hits() {
    let blasted = format!("{SCENE}{BLAST}");
    assert_eq!(read(&blasted, &["expect.min_breaks=40"]).unwrap().expect.min_breaks, 40);
    for (text, change) in [
        (SCENE, "expect.min_breaks=1"),
        (&blasted, "expect.min_hits=1"),
        (&blasted.replace("breakable = true", ""), "expect.min_breaks=1"),
    ] {
        assert!(read(text, &[change]).unwrap_err().cause.contains("allow only 0"));
    }
}

#[test]
fn an_objects_own_method_applies_to_its_copies_and_must_be_known() {
    let scene = round_tripped("", &["object.pane.method=prefab"]);
    let methods: Vec<_> = scene.objects.iter().map(|object| object.method.as_deref()).collect();
    assert_eq!(methods, [Some("prefab"), Some("prefab"), Some("prefab"), None]);
    assert_refused("method = 'prefap'", 15, "did you mean `prefab`?");
    assert_refused(
        "[[object]]\nname = 'floor'\nbox = [9, 1, 9]\nmethod = 'prefab'",
        18,
        "has a method, but cannot break",
    );
}

#[test]
fn a_jobs_method_needs_solids_only_for_the_objects_that_are_left_to_it() {
    let cut = "method = 'prefab'\n[[cut]]\ntime_s = 1\nobject = 'pane'\nnormal = [1, 0, 0]";
    assert!(round_tripped("", &[]).needs_solids() && round_tripped(cut, &[]).needs_solids());
    assert!(!round_tripped("method = 'prefab'", &[]).needs_solids());
    assert!(!round_tripped(cut, &["object.pane.method=voronoi"]).needs_solids());
}

#[test]
fn pre_fracture_has_one_variant_and_one_level_unless_the_scene_or_the_object_says() {
    let settings = |scene: Scene| of_each(&scene, |fracture| (fracture.variants, fracture.prefab_depth));
    assert_eq!(settings(round_tripped("", &[])), [(1, 0); 4]);
    let changes = ["fracture.variants=4", "fracture.prefab_depth=1"];
    assert_eq!(
        settings(round_tripped("fracture = { variants = 8, prefab_depth = 0 }", &changes))[2..],
        [(4, 1), (8, 0)]
    );
    assert_eq!(settings(round_tripped("prefab_mesh = 'pieces.glb'", &changes))[2..], [(4, 1), (1, 1)]);

    assert_refused("fracture.variants = 0", 15, "`object.1.fracture.variants` is 0");
    assert_refused("[fracture]\nvariants = 33", 16, "`fracture.variants` is 33");
    assert_refused("[fracture]\nprefab_depth = 3", 16, "`fracture.prefab_depth` is 3");
    assert_refused("prefab_mesh = 'pieces.glb'\nfracture.variants = 2", 16, "cannot have several `variants`");
}

#[test]
fn variants_and_depth_count_towards_the_prepared_pieces() {
    // The three panes share 100 × 100 × 10 pieces, and the vase has as many: the limit exactly.
    let full = "[fracture]\npieces = 100\nprefab_depth = 1\nvariants = 10";
    round_tripped(full, &[]);
    round_tripped(full, &["fracture.prefab_depth=2"]);
    round_tripped(full, &["fracture.variants=20", "object.vase.method=voronoi"]);
    for (changes, cause) in [
        (&["object.vase.fracture.variants=11"][..], "210000 pieces, 110000 of them for `vase`"),
        (&["fracture.prefab_depth=2", "fracture.max_depth=2"], "20000000 pieces"),
        (&["object.pane.repeat.count=1999", "fracture.pieces=101"], "would make 202000 pieces in all"),
    ] {
        let error = read(&format!("{SCENE}{full}"), changes).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
    }
    let keys = "`fracture.prefab_depth`, `fracture.variants` or `fracture.pieces`";
    assert_refused("[fracture]\npieces = 10000\nvariants = 32", 17, keys);
    assert_refused("fracture.pieces = 500\nfracture.prefab_depth = 1", 16, keys);
}

#[test]
fn keys_that_are_not_set_are_not_recorded() {
    let scene = round_tripped("[limits]\nlive_pieces = 9", &["object.vase.fracture.pieces=9"]);
    // JSON, unlike TOML, would write a null.
    let record = serde_json::to_string(&scene).unwrap();
    for key in ["collider_fit", "freeze_s", "simple_size", "blast", "method", "variants", "prefab_depth"] {
        assert!(!record.contains(&format!("\"{key}\"")), "{key} in {record}");
    }
}

#[test]
fn a_step_has_its_line_unless_an_override_has_replaced_it() {
    let source = Source::built_in("level", &format!("{SCENE}{BLAST}{BLAST}"));
    let lines = |change: &str| Vec::from_iter(source.places_of_steps(&[change.parse().unwrap()]).into_values());
    assert_eq!(lines("blast.0.radius=1"), ["built-in `level`:15", "built-in `level`:20"]);
    assert_eq!(lines("blast.0={}"), ["built-in `level`:20"]);
    assert_eq!(lines("blast=[]"), [""; 0]);
}

#[test]
fn an_error_does_not_repeat_a_huge_key_or_value() {
    let huge = "k".repeat(1_000_000);
    for text in
        [format!("{huge} = 1\n{SCENE}"), format!("{SCENE}material = '{huge}'"), format!("{SCENE}dynamic = '{huge}'")]
    {
        let message = read(&text, &[]).unwrap_err().to_string();
        assert!(
            message.len() < 2000 && message.contains("kkk[... 999") && message.contains("help: "),
            "{message:.3000}"
        );
    }
}
