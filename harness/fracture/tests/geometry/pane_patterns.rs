use std::f64::consts::PI;

use shatterbench_fracture::{Axis, Bounds, DVec2, DVec3, Pane, Pattern, Recipe};

fn recipe(pattern: Pattern, pieces: usize, seed: u64) -> Recipe {
    let mut recipe = Recipe::new(pieces, seed);
    (recipe.pattern, recipe.hit) = (pattern, Some(DVec3::new(0.3, -0.2, 0.005)));
    recipe
}

#[test]
fn every_pattern_tiles_a_rectangle_and_a_disc_with_the_count_that_is_asked_for() {
    let disc = Pane::disc(1.0, 0.01).unwrap();
    assert!((disc.outline().area() / (PI / 4.0) - 1.0).abs() < 0.002);
    for whole in [Pane::rectangle(DVec2::new(2.0, 1.5), 0.01).unwrap(), disc] {
        for (pieces, seed) in [2, 5, 64, 1000].into_iter().zip(1..) {
            // Most of these sites lie outside the shape, and one is repeated.
            let authored = (0..pieces).map(|site| DVec3::X * site.max(1) as f64);
            let patterns = [Pattern::Even, Pattern::Crowded, Pattern::Radial, Pattern::Disc, Pattern::Chunks];
            for pattern in patterns.into_iter().chain([Pattern::Splinters(None), Pattern::Authored(authored.collect())])
            {
                let cells = whole.voronoi(&recipe(pattern, pieces, seed)).unwrap();
                assert_eq!(cells.len(), pieces);
                assert!((cells.iter().map(Pane::volume).sum::<f64>() / whole.volume() - 1.0).abs() < 1e-9);
            }
        }
    }
}

#[test]
fn splinters_lie_along_the_grain() {
    let whole = Pane::rectangle(DVec2::ONE, 0.01).unwrap();
    for grain in [Axis::X, Axis::Y] {
        let cells = whole.voronoi(&recipe(Pattern::Splinters(Some(grain)), 200, 1)).unwrap();
        let size = |cell: &Pane| Bounds::of(cell.outline().corners().iter().map(|corner| corner.extend(0.0))).size();
        let sizes: DVec3 = cells.iter().map(size).sum();
        assert!(sizes[grain as usize] > 5.0 * sizes[1 - grain as usize], "{sizes}");
    }
}
