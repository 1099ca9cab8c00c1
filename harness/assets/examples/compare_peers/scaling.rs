//! What ten times the pieces, or ten times the triangles, costs.

use std::f64::consts::TAU;

use shatterbench_assets::Asset;
use shatterbench_fracture::{DVec2, DVec3, Mending, Solid, Surface};

use crate::ours::Method;
use crate::rounds::{Contender, interleave};
use crate::table::{Target, print_head, print_row};
use crate::{Result, Setup};

const TARGET: Target = Target::AtMost(15.0);
const PIECE_COUNTS: [usize; 3] = [20, 200, 2000];
/// The numbers of steps round the ring and round the tube, for about 2,000, 20,000 and 200,000 triangles.
const TORUS_GRIDS: [[u32; 2]; 3] = [[50, 20], [160, 63], [500, 200]];
const TORUS_PIECES: usize = 50;

pub(crate) fn compare(setup: &Setup) -> Result<()> {
    let spot = Asset::load(setup.meshes.join("spot.obj"), Default::default())?.solid;
    let cube = Solid::cuboid(DVec3::ONE)?;
    let tori: Vec<Solid> = TORUS_GRIDS.into_iter().map(bumpy_torus).collect::<Result<_>>()?;

    print_head("Ten times the pieces or the triangles", "Smaller", "Larger");
    for method in [Method::Voronoi, Method::Slice] {
        for (name, solid) in [("spot.obj", &spot), ("box", &cube)] {
            let steps = PIECE_COUNTS.map(|pieces| (pieces, method.fracture(solid, pieces)));
            compare_steps(setup, &format!("{name}, {}", method.name()), "pieces", steps)?;
        }
        let steps = tori.iter().map(|torus| (torus.triangle_count(), method.fracture(torus, TORUS_PIECES)));
        compare_steps(setup, &format!("bumpy torus, {}", method.name()), "triangles", steps)?;
    }
    Ok(())
}

fn compare_steps<'a>(
    setup: &Setup,
    case: &str,
    unit: &str,
    steps: impl IntoIterator<Item = (usize, Box<dyn Contender + 'a>)>,
) -> Result<()> {
    let (sizes, mut contenders): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
    let timings = interleave(&mut contenders, setup.rounds)?;
    for (sizes, timings) in sizes.windows(2).zip(timings.windows(2)) {
        print_row(&format!("{case}, {} to {} {unit}", sizes[0], sizes[1]), &timings[0], &timings[1], TARGET);
    }
    Ok(())
}

/// Returns a torus with bumps, which is concave, has a hole, and keeps its shape however fine its grid is.
fn bumpy_torus([ring_steps, tube_steps]: [u32; 2]) -> Result<Solid> {
    let grid = || (0..ring_steps).flat_map(|ring| (0..tube_steps).map(move |tube| (ring, tube)));
    let position = |(ring, tube): (u32, u32)| {
        let [ring, tube] = [(ring, ring_steps), (tube, tube_steps)].map(|(at, of)| TAU * f64::from(at) / f64::from(of));
        let section = DVec2::from_angle(tube) * (0.4 + 0.06 * (7.0 * ring).sin() * (3.0 * tube).cos());
        (DVec2::from_angle(ring) * (1.0 + section.x)).extend(section.y)
    };
    let quad = |(ring, tube): (u32, u32)| {
        let corner = |(along, round)| (ring + along) % ring_steps * tube_steps + (tube + round) % tube_steps;
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)].map(corner);
        [[a, b, c], [a, c, d]]
    };
    let surface = Surface::new(grid().map(position).collect(), grid().flat_map(quad).collect());
    Ok(Solid::new(vec![surface], &Mending::default())?.0)
}
