//! Times the load solver a frame at a time, and the search for contact patches.
//!
//! `cargo run --release -p shatterbench-fracture --example structure_load`

#[path = "../tests/structure/bodies.rs"]
mod bodies;

use std::hint::black_box;
use std::time::Instant;

use bodies::{Body, GRAVITY, Structure, block, cells, ground};
use shatterbench_fracture::structure::{Patch, Solver, WORK_PER_FRAME};

/// Each solve is repeated, so that the work of a frame can be told from an interruption by another process.
const REPEATS: usize = 15;

fn main() {
    println!(
        "Times are in ms. `slowest` is the slowest frame's median over {REPEATS} solves; `worst` is of all calls."
    );
    println!("{:<18} nodes  bonds  frames  new: median  worst  advance: median  slowest  worst", "");
    let small_wall = cells([0.0; 3], [4.0, 3.0, 0.2], 100, 1);
    let thick_wall = cells([0.0; 3], [12.0, 6.0, 0.7], 1000, 1);
    let cube = cells([0.0; 3], [4.0; 3], 850, 1);
    report("small wall", &small_wall);
    report("thick wall", &thick_wall);
    report("thin wall", &cells([0.0; 3], [20.0, 10.0, 0.1], 1750, 1));
    report("solid cube", &cube);
    report("building", &building());
    report("tower", &cells([0.0; 3], [0.5, 60.0, 0.5], 1100, 1));
    time_patches(&cube);
}

/// Returns three storeys, each of four broken walls under a floor. Only the top floor is whole.
fn building() -> Vec<Body> {
    let mut bodies = vec![block([0.0, 9.0, 0.0], [8.0, 9.2, 8.0])];
    for storey in 0..3 {
        let (low, high) = (3.0 * f64::from(storey), 3.0 * f64::from(storey + 1));
        let ceiling = if storey < 2 { high - 0.2 } else { high };
        for [x, z, far_x, far_z] in [[0., 0., 8., 0.3], [0., 7.7, 8., 8.], [0., 0.3, 0.3, 7.7], [7.7, 0.3, 8., 7.7]] {
            bodies.extend(cells([x, low, z], [far_x, ceiling, far_z], 100, bodies.len() as u64));
        }
        if ceiling < high {
            bodies.extend(cells([0.0, ceiling, 0.0], [8.0, high, 8.0], 150, bodies.len() as u64));
        }
    }
    bodies
}

fn report(name: &str, bodies: &[Body]) {
    let structure = Structure::of(bodies, &[ground()]);
    let (mut starts, mut frames) = (Vec::new(), Vec::<Vec<f64>>::new());
    for _ in 0..REPEATS {
        let Structure { nodes, bonds } = structure.clone();
        let mut solver = timed(&mut starts, || Solver::new(nodes, bonds, GRAVITY));
        for frame in 0.. {
            frames.resize(frames.len().max(frame + 1), Vec::new());
            if timed(&mut frames[frame], || solver.advance(WORK_PER_FRAME)).is_some() {
                break;
            }
        }
    }
    let typical = Vec::from_iter(frames.iter().map(|times| median(times)));
    print!("{name:<18} {:>5}  {:>5}  {:>6}", structure.nodes.len(), structure.bonds.len(), frames.len());
    print!("  {:>11.4}  {:>5.3}", median(&starts), worst(&starts));
    println!("  {:>15.2}  {:>7.2}  {:>5.2}", median(&typical), worst(&typical), worst(&frames.concat()));
}

fn time_patches(bodies: &[Body]) {
    let bonds = Structure::of(bodies, &[]).bonds;
    let pairs =
        bonds.iter().filter_map(|bond| Some([bond.first, bond.second?].map(|it| &bodies[it as usize].triangles)));
    let triangles = pairs.clone().flatten().map(Vec::len).sum::<usize>() / (2 * bonds.len());
    for (gap, overlap) in [(0.0, 0.0), (0.02, 0.15)] {
        let mut times = Vec::new();
        for [first, second] in pairs.clone() {
            timed(&mut times, || Patch::between(first, second, gap, overlap));
        }
        let median_us = 1e3 * median(&times);
        println!(
            "A patch of two {triangles}-triangle cells, with gap {gap} m and overlap {overlap} m: {median_us:.1} µs"
        );
    }
}

fn timed<T>(times_ms: &mut Vec<f64>, run: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(run());
    times_ms.push(1e3 * start.elapsed().as_secs_f64());
    result
}

fn median(times: &[f64]) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn worst(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max)
}
