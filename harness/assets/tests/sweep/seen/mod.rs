//! Mending leaves alone what a player sees, judged by depth images of public files and of generated models.

mod cases;
pub(crate) mod shapes;

use std::ops::Range;
use std::path::Path;

use glam::{DQuat, dvec3};
use libtest_mimic::Trial;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use shatterbench_assets::{Asset, LoadOptions};
use shatterbench_fracture::{DVec3, Mending, Recipe, Repair, Solid, Surface};

use crate::checker::measures::corners;
use crate::checker::views::{Comparison, Source};
use crate::{props, trial};
use cases::{Case, Generator};
use shapes::{TOP, Triangles, block, inverted, moved, surface};

/// The number of seeds after which every kind has tried all its forms. `SWEEP_SEEDS` asks for more.
const SEEDS: u64 = 12;
const PIECES: usize = 8;

pub(crate) fn trials(shared: &Path) -> Vec<Trial> {
    let any = 0.0..f64::INFINITY;
    let faults = [
        ("faults/blender_outline.glb", 0.9999..1.0001, vec![]),
        ("faults/sink.obj", 1.62..1.65, vec![]),
        ("faults/room_5x3x5.obj", 2.0..10.0, vec![dvec3(0.3, 1.7, 0.2)]),
        ("faults/crate_boards.obj", any.clone(), vec![]),
        ("levels/house.glb", any.clone(), vec![dvec3(-0.5, 1.7, -1.5), dvec3(-0.5, 4.8, -1.5)]),
    ];
    let props = props::VOLUMES.map(|(name, _)| (format!("props/{name}.glb"), any.clone(), vec![]));
    let files = faults.into_iter().map(|(name, volume, eyes)| (name.to_owned(), volume, eyes)).chain(props);
    let files = files.map(|(name, volume, eyes)| {
        let path = shared.join(&name);
        let is_absent = !path.is_file();
        trial(format!("seen::{name}"), move || file_looks_the_same(&path, volume, &eyes)).with_ignored_flag(is_absent)
    });
    let generated = cases::KINDS.map(|(name, generator)| {
        trial(format!("seen::generated::{name}"), move || kind_looks_the_same(name, generator))
    });
    let (kit, is_absent) = (shared.join("props"), !shared.is_dir());
    let levels = trial("seen::levels_of_props", move || levels_look_the_same(&kit)).with_ignored_flag(is_absent);
    files
        .chain([levels])
        .chain(generated)
        .chain([trial("seen::a_lid_or_a_turned_face_fails", a_lid_or_a_turned_face_fails)])
        .collect()
}

fn compare(name: &str, surfaces: &[Surface], repairs: &[Repair], solid: &Solid, eyes: &[DVec3]) -> Comparison {
    let comparison = Comparison::of(surfaces, repairs, &solid.voronoi(&Recipe::new(PIECES, 1)).unwrap().pieces, eyes);
    comparison.save_images(name).unwrap();
    comparison
}

fn file_looks_the_same(file: &Path, volume: Range<f64>, eyes: &[DVec3]) {
    let Asset { model, solid, repairs, .. } = Asset::load(file, LoadOptions::default()).unwrap();
    let surfaces: Vec<Surface> = model.nodes.into_iter().flat_map(|node| node.surfaces).collect();
    let comparison = compare(&file.file_stem().unwrap().to_string_lossy(), &surfaces, &repairs, &solid, eyes);
    println!("{}: {comparison}", file.display());
    assert!(comparison.agrees(), "{comparison}");
    assert!(volume.contains(&solid.volume()), "its volume is {}", solid.volume());
}

/// Checks walls, floors and pillars on a kit's grid, where they meet end to end, at corners and on top of each other.
fn levels_look_the_same(kit: &Path) {
    let load = |name: &str| Asset::load(kit.join(format!("{name}.glb")), LoadOptions::default()).unwrap();
    let walls = ["wall", "wall_doorway", "wall_window_open", "wall_cracked"].map(load);
    let (floor, pillar) = (load("floor_tile_large"), load("pillar"));
    for_each_seed(SEEDS / 2, |seed| {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let mut places = vec![(&floor, 0, dvec3(2.0, 0.0, 2.0)), (&floor, 1, dvec3(2.0, 0.0, -2.0))];
        let sides = [
            (0, dvec3(2.0, 0.0, 0.0)),
            (2, dvec3(-2.0, 0.0, 0.0)),
            (1, dvec3(0.0, 0.0, 2.0)),
            (0, dvec3(2.0, 4.0, 0.0)),
        ];
        places.extend(sides.map(|(turns, at)| (&walls[random.random_range(0..4)], turns, at)));
        places.extend([(&floor, 0, dvec3(2.0, 4.1, 2.0)), (&pillar, 0, dvec3(4.0, 0.0, 0.0))]);
        places.retain(|_| random.random_bool(0.8));
        let placed = |triangles: Triangles, turns: u32, at: DVec3| {
            moved(&triangles, |point| (0..turns).fold(point, |it, _| dvec3(it.z, it.y, -it.x)) + at)
        };
        let raw = |asset: &Asset| asset.model.nodes.iter().flat_map(|node| &node.surfaces).flat_map(corners).collect();
        let parts: Vec<Triangles> = places.iter().map(|&(asset, turns, at)| placed(raw(asset), turns, at)).collect();
        // The expected volume comes from the same parts, each mended by itself, and moved a little so that none is
        // welded to another.
        let apart = (0..).zip(&places).map(|(index, &(asset, turns, at))| {
            surface(&placed(asset.solid.triangles().collect(), turns, at + 5e-4 * f64::from(index)))
        });
        let expected = Solid::new(apart.collect(), &Mending::default()).unwrap().0.volume();
        let parts = if seed % 2 == 0 { parts } else { vec![parts.concat()] };
        let surfaces: Vec<Surface> = parts.iter().map(|part| surface(part)).collect();
        let (solid, repairs) = Solid::new(surfaces.clone(), &Mending::default()).unwrap();
        let comparison = compare(&format!("level_{seed}"), &surfaces, &repairs, &solid, &[]);
        let share = solid.volume() / expected;
        match comparison.agrees() && (0.99..1.01).contains(&share) {
            true => Ok(()),
            false => Err(format!("{comparison}; {share} of its parts' volume, after: {}", in_words(&repairs))),
        }
    });
}

fn in_words(repairs: &[Repair]) -> String {
    repairs.iter().map(Repair::to_string).collect::<Vec<_>>().join("; ")
}

fn kind_looks_the_same(name: &str, generator: Generator) {
    for_each_seed(SEEDS, |seed| check(&format!("{name}_{seed}"), generator, seed));
}

fn for_each_seed(seeds: u64, check: impl Fn(u64) -> Result<(), String>) {
    let seeds = std::env::var("SWEEP_SEEDS").map_or(seeds, |count| count.parse().expect("SWEEP_SEEDS is a number"));
    let fault = |seed| Some(format!("seed {seed}: {}", check(seed).err()?));
    let faults: Vec<String> = (0..seeds).filter_map(fault).collect();
    assert!(faults.is_empty(), "{} of {seeds} failed:\n{}", faults.len(), faults.join("\n"));
}

/// Generates, mends and checks one case. It is turned about Y, scaled and rounded as an export is, and two in five
/// cases have all their parts in one surface.
fn check(name: &str, generator: Generator, seed: u64) -> Result<(), String> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let Case { parts, outline, volume, eyes, is_sheet } = generator(&mut random, seed);
    let (turn, scale) =
        (DQuat::from_rotation_y(random.random_range(0.0..6.0)), [1.0, 0.01, 100.0, 1.0, 1.0][seed as usize % 5]);
    let place = |point: DVec3| (turn * point * scale).as_vec3().as_dvec3();
    let surfaces = |parts: &[Triangles]| parts.iter().map(|part| surface(&moved(part, place))).collect::<Vec<_>>();
    let mut all = [&parts[..], std::slice::from_ref(&outline)].concat();
    if seed % 5 >= 3 {
        all = vec![all.concat()];
    }
    let (solid, repairs) = Solid::new(surfaces(&all), &Mending::default()).map_err(|error| error.to_string())?;

    let (outlines, repairs): (Vec<_>, Vec<_>) =
        repairs.into_iter().partition(|it| matches!(it, Repair::Outlines { .. }));
    let eyes: Vec<DVec3> = eyes.into_iter().map(place).collect();
    let comparison = compare(name, &surfaces(&parts), &repairs, &solid, &eyes);
    let (source, measured) = (Source::new(&surfaces(&parts), &repairs), solid.volume() / scale.powi(3));
    let farthest = solid.triangles().flatten().map(|corner| source.nearest(corner).0).fold(0.0, f64::max);
    let named: Vec<usize> = outlines.iter().flat_map(Repair::surfaces).copied().collect();
    let fault = if !comparison.agrees() {
        format!("the images differ: {comparison}")
    } else if !volume.contains(&measured) {
        format!("its volume is {measured}, not {volume:?}")
    } else if is_sheet && farthest > 1.001 * source.thickness {
        format!("a point is {farthest} out, and the thickness is {}", source.thickness)
    } else if named != Vec::from_iter((!outline.is_empty()).then_some(all.len() - 1)) {
        format!("the surfaces {named:?} are named as outlines")
    } else {
        return Ok(());
    };
    Err(format!("{fault}, after: {}", in_words(&repairs)))
}

fn a_lid_or_a_turned_face_fails() {
    let solid_of = |triangles: &Triangles| Solid::new(vec![surface(triangles)], &Mending::default()).unwrap().0;
    let against = |source: &Triangles, parts: &[&Triangles]| {
        Comparison::of(&[surface(source)], &[], &parts.iter().map(|part| solid_of(part)).collect::<Vec<_>>(), &[])
    };
    let cube = block(DVec3::ZERO, DVec3::ONE, &[]);
    assert!(against(&cube, &[&cube]).agrees());
    assert!(against(&block(DVec3::ZERO, DVec3::ONE, &[TOP]), &[&cube]).agrees());

    let lidded = against(&cube, &[&cube, &block(dvec3(0.4, 1.0, 0.4), dvec3(0.6, 1.01, 0.6), &[])]);
    assert!(!lidded.agrees() && lidded.hidden > 0 && lidded.lost == 0, "{lidded}");
    let open_box = block(DVec3::ZERO, DVec3::ONE, &[TOP]);
    let two_sided = [surface(&[inverted(&open_box), open_box].concat())];
    let (walls, repairs) = Solid::new(two_sided.to_vec(), &Mending::default()).unwrap();
    assert!(Comparison::of(&two_sided, &repairs, &[walls], &[]).agrees());
    assert!(!Comparison::of(&two_sided, &repairs, &[solid_of(&cube)], &[]).agrees());

    let turned = against(&inverted(&cube), &[&cube]);
    assert!(!turned.agrees() && turned.lost > turned.seen * 9 / 10, "{turned}");
}
