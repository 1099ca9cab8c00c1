//! The geometry against independent references: spade, brute force and formulas.

mod cells;
mod meshes;
mod pane_patterns;
mod sites;

use shatterbench_fracture::DVec2;

/// A 1 cm tile, a shop window, a 50 m sheet and a tall strip.
const SIZES: [DVec2; 4] = [DVec2::new(0.01, 0.01), DVec2::new(2.0, 1.5), DVec2::new(50.0, 50.0), DVec2::new(0.05, 3.0)];

fn edges(corners: &[DVec2]) -> impl Iterator<Item = (DVec2, DVec2)> {
    (0..corners.len()).map(|index| (corners[index], corners[(index + 1) % corners.len()]))
}

/// Returns a polygon's area by the trapezoid rule, which the crate does not use.
fn area_of(corners: &[DVec2]) -> f64 {
    edges(corners).map(|(a, b)| (a.x - b.x) * (a.y + b.y) / 2.0).sum()
}

/// Returns named sets of sites that make other fracture tools fail, on a pane of this size.
fn awkward_sites(size: DVec2) -> Vec<(&'static str, Vec<DVec2>)> {
    let each = |count: u32, site: &dyn Fn(f64) -> DVec2| (0..count).map(|i| site(f64::from(i))).collect::<Vec<_>>();
    let round = |turns: f64| DVec2::from_angle(turns * std::f64::consts::TAU);
    let radius = 0.3 * size.min_element();
    let spot = size * DVec2::new(0.123, -0.234);
    vec![
        ("one site", vec![spot]),
        ("ten on a circle", each(10, &|i| round(i / 10.0) * radius)),
        ("many on a circle", each(257, &|i| spot * 0.1 + round(i / 257.0) * radius)),
        ("on a row", each(9, &|i| size * DVec2::new(i / 10.0 - 0.4, 0.0))),
        ("on a column", each(9, &|i| size * DVec2::new(0.1, i / 10.0 - 0.4))),
        ("on the diagonal", each(11, &|i| size * (i / 10.0 - 0.5))),
        ("on a grid", each(36, &|i| size * (DVec2::new(i % 6.0, (i / 6.0).floor()) / 5.0 - 0.5))),
        ("all equal", vec![spot; 5]),
        ("some equal", vec![spot, -spot, spot, DVec2::ZERO, -DVec2::ZERO, -spot]),
        ("an ulp apart", vec![spot, spot.with_x(spot.x.next_up()), spot.with_y(spot.y.next_down()), -spot]),
        ("nearly equal", each(12, &|i| spot + round(i * 0.37) * size.x * 1e-13 * i)),
        ("nearly equal at the origin", each(6, &|i| round(i * 0.37) * 1e-300 * i)),
        ("on an edge", each(7, &|i| size * DVec2::new(i / 6.0 - 0.5, 0.5))),
        ("outside", each(8, &|i| round(i / 8.0) * size * (1.0 + i))),
    ]
}
