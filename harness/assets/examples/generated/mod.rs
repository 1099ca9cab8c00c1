//! Props of any triangle count, and the time that it takes to load them.

use std::error::Error;
use std::f64::consts::TAU;
use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use shatterbench_assets::{Asset, AssetError, LoadOptions};
use shatterbench_fracture::DVec3;

const ROUNDS: usize = 5;

/// Writes a prop of about this many triangles.
pub(crate) type Prop = fn(&mut Obj, u32);

/// Returns the point of the unit sphere that is `u` of the way round it and `v` of the way down.
pub(crate) fn ball(u: f64, v: f64) -> DVec3 {
    let (round, down) = (TAU * u.fract(), TAU * v / 2.0);
    DVec3::new(round.cos() * down.sin(), down.cos(), round.sin() * down.sin())
}

#[derive(Default)]
pub(crate) struct Obj {
    text: String,
    vertices: u32,
}

impl Obj {
    pub(crate) fn patch(&mut self, triangles: u32, at: impl Fn(f64, f64) -> DVec3) {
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

    /// Adds a rough sphere, from its top down to `share` of the way to its bottom.
    pub(crate) fn rock(&mut self, centre: DVec3, radius: f64, triangles: u32, share: f64) {
        let rough = |point: DVec3| point * (1.0 + 0.05 * (9.0 * point.x).sin() * (7.0 * point.z).sin());
        self.patch(triangles, |u, v| centre + radius * rough(ball(u, v * share)));
    }
}

/// Returns the median time of loading a prop with each count of triangles, in milliseconds.
pub(crate) fn load_ms<const N: usize>(
    make: Prop,
    triangles: [u32; N],
    choices: LoadOptions,
) -> Result<[f64; N], Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let files = triangles.map(|triangles| folder.path().join(format!("{triangles}.obj")));
    for (file, triangles) in files.iter().zip(triangles) {
        let mut obj = Obj::default();
        make(&mut obj, triangles);
        std::fs::write(file, obj.text)?;
    }
    Ok(median_ms(files.each_ref().map(|file| (file.as_path(), choices)))?)
}

/// Returns the median time of each load, in milliseconds. The loads take turns, so that a drift in the machine's speed
/// affects them all alike.
pub(crate) fn median_ms<const N: usize>(loads: [(&Path, LoadOptions); N]) -> Result<[f64; N], AssetError> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..ROUNDS {
        for (times, (file, choices)) in times.iter_mut().zip(loads) {
            let start = Instant::now();
            let asset = Asset::load(file, choices)?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
            drop(asset);
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1))
}
