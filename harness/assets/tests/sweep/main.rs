//! A short sweep of the public meshes and props, and proof that its checks can fail.

#[path = "../../examples/sweep_meshes/checker/mod.rs"]
mod checker;
mod hulls;
mod props;
mod seen;
mod spoiled;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use checker::{Method, Sweep};

const SEEDS: u64 = 3;
/// The largest relative error in a volume. The true volumes have six digits, or five where the sixth is a zero.
const VOLUME_ROUNDING: f64 = 5e-6;
/// The mesh that is convex, so that no cut can leave an island of it.
const CONVEX_MESH: &str = "GlassPanel.obj";

/// The volume of each public mesh, as trimesh measures it.
const TRUE_VOLUMES: [(&str, f64); 8] = [
    (CONVEX_MESH, 3.0),
    ("LetterA.obj", 0.072_09),
    ("LetterE.obj", 0.068_661_1),
    ("spot.obj", 0.718_259),
    ("7_8ths_cube.stl", 56_000.0),
    ("plate_holes.STL", 767_362.0),
    // This volume is measured with the mixed winding turned outwards.
    ("multibody.stl", 0.007_423_22),
    // This volume is measured with the file's continued lines joined.
    ("wallhole.obj", 1_066.667),
];

fn public_meshes() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/meshes")
}

fn breaks_into_sound_pieces(name: &str, true_volume: f64) {
    let sweep = Sweep::of(&public_meshes().join(name)).unwrap();
    let volume = sweep.whole.volume;
    assert!((volume / true_volume - 1.0).abs() < VOLUME_ROUNDING, "its volume is {volume}, not {true_volume}");
    assert_eq!(sweep.compare_views(1).err(), None);
    for method in Method::ALL {
        let tally = sweep.run(method, 1..=SEEDS);
        assert!(tally.failures.is_empty(), "{}", sweep.report(method, &tally));
        assert!(name != CONVEX_MESH || tally.islands == 0, "{}", sweep.report(method, &tally));
    }
}

fn trial(name: impl Into<String>, test: impl FnOnce() + Send + 'static) -> Trial {
    Trial::test(name, || {
        test();
        Ok(())
    })
}

fn main() -> ExitCode {
    let public = TRUE_VOLUMES.map(|(name, volume)| {
        trial(format!("breaks_into_sound_pieces::{name}"), move || breaks_into_sound_pieces(name, volume))
            .with_ignored_flag(!public_meshes().is_dir())
    });
    let spoiled = spoiled::TESTS.map(|(name, test)| trial(format!("spoiled::{name}"), test));
    let prop = |name: &str| public_meshes().join(format!("../props/{name}.glb"));
    let solids = props::VOLUMES.map(|(name, volumes)| {
        trial(format!("props::is_the_solid_that_it_encloses::{name}"), move || {
            props::is_the_solid_that_it_encloses(&prop(name), volumes);
        })
    });
    let shells = ["barrel_large", "barrel_small", "bottle_A_green", "box_small", "keg", "wall"]
        .map(|name| trial(format!("props::becomes_a_shell::{name}"), move || props::becomes_a_shell(&prop(name))));
    let props = solids.into_iter().chain(shells).map(|trial| trial.with_ignored_flag(!prop("wall").is_file()));
    let hulls = hulls::TESTS.map(|(name, test)| trial(format!("hulls::{name}"), test));
    let trials =
        public.into_iter().chain(props).chain(spoiled).chain(hulls).chain(seen::trials(&public_meshes().join("..")));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
