//! Times loading with `hollow`: of generated props as their triangles grow tenfold, or of the files that are named.
//!
//! `cargo run --release --example hollow_scaling [FILE...]`

mod generated;

use std::error::Error;
use std::f64::consts::TAU;
use std::path::PathBuf;

use shatterbench_assets::{Asset, LoadOptions};
use shatterbench_fracture::DVec3;

use generated::{Prop, ball, load_ms, median_ms};

/// The wall thicknesses for the generated props, whose radius is about 1.
const WALLS: [f64; 2] = [0.02, 0.1];
/// The wall thicknesses for a file, each as the number by which its diagonal is divided.
const WALLS_PER_DIAGONAL: [f64; 5] = [25.0, 50.0, 100.0, 200.0, 400.0];

const PROPS: [(&str, Prop); 5] = [
    ("a ball", |obj, triangles| obj.patch(triangles, ball)),
    ("a closed rock", |obj, triangles| obj.rock(DVec3::ZERO, 1.0, triangles, 1.0)),
    ("a rock with no underside", |obj, triangles| obj.rock(DVec3::ZERO, 1.0, triangles, 0.7)),
    ("five open rocks, pushed together", |obj, triangles| {
        (0..5).for_each(|rock| obj.rock(DVec3::X * f64::from(rock), 1.0, triangles / 5, 0.7));
    }),
    ("a ring", |obj, triangles| {
        obj.patch(triangles, |u, v| {
            let (round, tube) = (TAU * u.fract(), TAU * v.fract());
            let radius = 1.0 + 0.4 * tube.cos();
            DVec3::new(radius * round.cos(), -0.4 * tube.sin(), radius * round.sin())
        });
    }),
];

fn hollow(wall: f64) -> LoadOptions<'static> {
    LoadOptions { hollow: Some(wall), ..LoadOptions::default() }
}

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if files.is_empty() { time_generated_props() } else { time_files(&files) }
}

fn time_generated_props() -> Result<(), Box<dyn Error>> {
    println!("| Prop | Wall | 3,000 triangles, ms | 30,000, ms | 300,000, ms | Larger ratio |\n{}|", "|---".repeat(6));
    for (name, make) in PROPS {
        for wall in WALLS {
            let [small, middle, large] = load_ms(make, [3_000, 30_000, 300_000], hollow(wall))?;
            let ratio = (middle / small).max(large / middle);
            println!("| {name} | {wall} | {small:.0} | {middle:.0} | {large:.0} | {ratio:.1} |");
        }
    }
    Ok(())
}

fn time_files(files: &[PathBuf]) -> Result<(), Box<dyn Error>> {
    let heads = WALLS_PER_DIAGONAL.map(|count| format!("1/{count}")).join(" | ");
    println!("Milliseconds, by the wall's share of the diagonal:\n");
    println!("| File | {heads} |\n{}|", "|---".repeat(WALLS_PER_DIAGONAL.len() + 1));
    for file in files {
        let diagonal = Asset::load(file, LoadOptions::default())?.solid.bounds().diagonal();
        let times = median_ms(WALLS_PER_DIAGONAL.map(|count| (file.as_path(), hollow(diagonal / count))))?;
        let name = file.file_name().unwrap_or_default().display();
        println!("| {name} | {} |", times.map(|ms| format!("{ms:.0}")).join(" | "));
    }
    Ok(())
}
