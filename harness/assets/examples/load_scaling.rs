//! Times reading and mending props of 10,000 and of 100,000 triangles, from OBJ text to a solid.
//!
//! `cargo run --release --example load_scaling`

use std::error::Error;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::time::Instant;

use shatterbench_assets::{Asset, Choices};
use shatterbench_fracture::DVec3;

const TRIANGLES: [u32; 2] = [10_000, 100_000];
const ROUNDS: usize = 5;

type Prop = fn(&mut Obj, u32);

const PROPS: [(&str, Prop); 6] = [
    ("a closed rock", |obj, triangles| obj.rock(DVec3::ZERO, 1.0, triangles, 1.0)),
    ("a rock with no underside", |obj, triangles| obj.rock(DVec3::ZERO, 1.0, triangles, 0.7)),
    ("five open rocks, pushed together", |obj, triangles| {
        (0..5).for_each(|rock| obj.rock(DVec3::X * f64::from(rock), 1.0, triangles / 5, 0.7));
    }),
    ("a slab with open studs of 50 triangles", |obj, triangles| {
        let side = f64::from(triangles / 50).sqrt().round() as u32;
        obj.patch(128, |u, v| ball(u, v).clamp(DVec3::splat(-0.3), DVec3::splat(0.3)) * DVec3::new(4.0, 0.2, 4.0));
        for stud in 0..side * side {
            let [x, z] = [stud % side, stud / side].map(|step| 2.0 * f64::from(step) / f64::from(side) - 1.0);
            obj.rock(DVec3::new(x, 0.06, z), 0.8 / f64::from(side), 50, 0.7);
        }
    }),
    ("a wavy sheet", |obj, triangles| {
        obj.patch(triangles, |u, v| DVec3::new(u, v, 0.03 * (5.0 * TAU * u + 9.0 * v).sin()))
    }),
    ("a bush of loose leaves", |obj, triangles| {
        for leaf in 0..triangles / 2 {
            let stalk = (DVec3::new(2f64.sqrt(), 3f64.sqrt(), 5f64.sqrt()) * f64::from(leaf)).fract();
            let (along, across) = (stalk * 97.0).fract().map(|share| share - 0.5).normalize().any_orthonormal_pair();
            obj.patch(2, |u, v| stalk + 0.03 * (along * u + across * v));
        }
    }),
];

fn ball(u: f64, v: f64) -> DVec3 {
    let (round, down) = (TAU * u.fract(), TAU * v / 2.0);
    DVec3::new(round.cos() * down.sin(), down.cos(), round.sin() * down.sin())
}

#[derive(Default)]
struct Obj {
    text: String,
    vertices: u32,
}

impl Obj {
    fn patch(&mut self, triangles: u32, at: impl Fn(f64, f64) -> DVec3) {
        let side = f64::from(triangles / 2).sqrt().round() as u32;
        for vertex in 0..(side + 1).pow(2) {
            let [u, v] = [vertex % (side + 1), vertex / (side + 1)].map(|step| f64::from(step) / f64::from(side));
            let DVec3 { x, y, z } = at(u, v);
            let _ = writeln!(self.text, "v {x:.6} {y:.6} {z:.6}");
        }
        for cell in 0..side * side {
            let first = self.vertices + cell + cell / side + 1;
            let _ = writeln!(self.text, "f {first} {} {} {}", first + 1, first + side + 2, first + side + 1);
        }
        self.vertices += (side + 1).pow(2);
    }

    /// From its top down to `share` of the way to its bottom.
    fn rock(&mut self, centre: DVec3, radius: f64, triangles: u32, share: f64) {
        let rough = |point: DVec3| point * (1.0 + 0.05 * (9.0 * point.x).sin() * (7.0 * point.z).sin());
        self.patch(triangles, |u, v| centre + radius * rough(ball(u, v * share)));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    println!("| Prop | 10,000 triangles, ms | 100,000, ms | Ratio |\n|---|---|---|---|");
    for (name, make) in PROPS {
        let mut times = [Vec::new(), Vec::new()];
        let files = TRIANGLES.map(|triangles| folder.path().join(format!("{triangles}.obj")));
        for (file, triangles) in files.iter().zip(TRIANGLES) {
            let mut obj = Obj::default();
            make(&mut obj, triangles);
            std::fs::write(file, obj.text)?;
        }
        // In turns, so that a drift of the machine's speed falls on both.
        for size in (0..2 * ROUNDS).map(|turn| turn % 2) {
            let start = Instant::now();
            let asset = Asset::load(&files[size], Choices::default())?;
            times[size].push(start.elapsed().as_secs_f64() * 1000.0);
            drop(asset);
        }
        let [small, large] = times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);
        println!("| {name} | {small:.0} | {large:.0} | {:.1} |", large / small);
    }
    Ok(())
}
