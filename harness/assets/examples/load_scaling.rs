//! Times reading and mending props of 10,000 and of 100,000 triangles, from OBJ text to a solid.
//!
//! `cargo run --release --example load_scaling`

mod generated;

use std::error::Error;
use std::f64::consts::TAU;

use shatterbench_assets::LoadOptions;
use shatterbench_fracture::DVec3;

use generated::{Prop, ball, load_ms};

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

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Prop | 10,000 triangles, ms | 100,000, ms | Ratio |\n|---|---|---|---|");
    for (name, make) in PROPS {
        let [small, large] = load_ms(make, [10_000, 100_000], LoadOptions::default())?;
        println!("| {name} | {small:.0} | {large:.0} | {:.1} |", large / small);
    }
    Ok(())
}
