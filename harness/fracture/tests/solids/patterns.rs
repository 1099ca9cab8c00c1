use shatterbench_fracture::{Axis, DVec3, Pattern, Recipe, Solid};

use crate::checks::{area, assert_partition_of, corners, probes};
use crate::shapes::{self, cuboid};

fn pieces(solid: &Solid, pattern: Pattern, hit: Option<DVec3>, count: usize, seed: u64) -> Vec<Solid> {
    let mut recipe = Recipe::new(count, seed);
    (recipe.pattern, recipe.hit) = (pattern, hit);
    let broken = solid.voronoi(&recipe).unwrap();
    assert_eq!(broken.pieces.len() - broken.islands, count);
    broken.pieces
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

/// Returns the centre and the area vector of each triangle that a cut made.
fn cracks(pieces: &[Solid]) -> Vec<(DVec3, DVec3)> {
    let caps: Vec<_> = pieces.iter().flat_map(Solid::surfaces).filter(|surface| surface.material.is_none()).collect();
    caps.iter().flat_map(corners).map(|triangle| (triangle.iter().sum::<DVec3>() / 3.0, area(triangle))).collect()
}

#[test]
fn every_pattern_gives_the_count_on_every_shape() {
    for (name, solid) in shapes::all() {
        for pattern in [Pattern::Even, Pattern::Radial, Pattern::Disc, Pattern::Chunks, Pattern::Splinters(None)] {
            for (count, hit) in [1, 2, 5, 40].into_iter().zip(probes(&solid, 4)) {
                assert_partition_of(
                    &pieces(&solid, pattern.clone(), Some(hit), count, 3),
                    &solid,
                    &format!("{name}, {pattern:?}"),
                );
            }
        }
    }
}

#[test]
fn needles_are_pieces_and_not_dust() {
    let (strip, mut recipe) = (cuboid(15.0, 2.0, 0.1), Recipe::new(200, 20));
    (recipe.pattern, recipe.hit, recipe.axes) =
        (Pattern::Radial, Some(DVec3::new(7.5, -1.0, 0.0)), "yz".parse().unwrap());
    assert_eq!(strip.voronoi(&recipe).unwrap().pieces.len(), 200);
}

#[test]
fn without_a_hit_the_sites_spread_through_the_volume() {
    // The thick end has three quarters of the volume, and half of what is seen from the front.
    let solid = shapes::blocks(&[&["####"; 4], &["##"; 4], &["##"; 4]]);
    let pieces = pieces(&solid, Pattern::Crowded, None, 600, 1);
    let share = mean(pieces.iter().map(|piece| f64::from(piece.centroid().x < 2.0)));
    assert!((share - 0.75).abs() < 0.05, "{share}");
}

#[test]
fn crowded_sites_and_chunks_are_finer_at_the_hit() {
    let (block, hit) = (cuboid(1.0, 1.0, 1.0), DVec3::new(0.2, 0.1, 0.5));
    for (pattern, ratios) in [(Pattern::Crowded, 0.0..0.25), (Pattern::Chunks, 0.0..0.25), (Pattern::Even, 0.6..1.6)] {
        let mut pieces = pieces(&block, pattern.clone(), Some(hit), 100, 1);
        pieces.sort_by(|a, b| a.centroid().distance(hit).total_cmp(&b.centroid().distance(hit)));
        let ratio = mean(pieces[..25].iter().map(Solid::volume)) / mean(pieces[75..].iter().map(Solid::volume));
        assert!(ratios.contains(&ratio), "{pattern:?}: {ratio}");
    }
}

#[test]
fn radial_cracks_run_towards_the_hit_or_round_it_and_straight_through() {
    let hit = DVec3::new(0.3, 0.1, 0.005);
    let share_aligned = |pattern| {
        let cracks = cracks(&pieces(&cuboid(2.0, 1.5, 0.01), pattern, Some(hit), 60, 1));
        let facing = |(at, area): &(DVec3, DVec3)| (at - hit).with_z(0.0).normalize().dot(area.normalize()).abs();
        let area_where = |is_in: &dyn Fn(f64) -> bool| {
            cracks.iter().filter(|crack| is_in(facing(crack))).map(|crack| crack.1.length()).sum::<f64>()
        };
        let slant = cracks.iter().map(|crack| crack.1.normalize().z.abs()).fold(0.0, f64::max);
        let total = area_where(&|_| true);
        (area_where(&|cosine| cosine < 0.2) / total, area_where(&|cosine| cosine > 0.95) / total, slant)
    };
    let (radial, concentric, slant) = share_aligned(Pattern::Radial);
    assert!(radial > 0.35 && concentric > 0.3 && radial + concentric > 0.9 && slant < 1e-6, "{radial} {concentric}");
    let (radial, concentric, _) = share_aligned(Pattern::Even);
    assert!(radial + concentric < 0.5);
}

#[test]
fn the_disc_lies_halfway_to_the_centre_with_half_the_radius() {
    // With so many cells, each is small enough for its centre to show where its site is.
    let pieces = pieces(&cuboid(2.0, 2.0, 0.02), Pattern::Disc, Some(DVec3::new(0.5, 0.0, 0.01)), 400, 1);
    let (centre, radius) = (DVec3::new(0.25, 0.0, 0.0), 2f64.sqrt() / 2.0);
    for share in [0.5, 0.85] {
        let within = mean(pieces.iter().map(|piece| f64::from(piece.centroid().distance(centre) < share * radius)));
        assert!((within - share * share).abs() < 0.07, "{within}");
    }
}

#[test]
fn splinters_are_long_along_the_grain() {
    let block = cuboid(1.0, 1.1, 1.0);
    for (grain, axis) in [(None, 1), (Some(Axis::X), 0)] {
        let mut recipe = Recipe::new(60, 1);
        (recipe.pattern, recipe.hit) = (Pattern::Splinters(grain), Some(DVec3::Z));
        for broken in [block.voronoi(&recipe), block.slice(&recipe)] {
            let size: DVec3 = broken.unwrap().pieces.iter().map(|piece| piece.bounds().size()).sum();
            assert!(size[axis] > 2.5 * size.z, "{size}");
        }
    }
}

#[test]
fn an_authored_pattern_is_placed_at_the_hit_as_seen_from_its_side() {
    let pattern = Pattern::Authored(vec![DVec3::ZERO, DVec3::new(0.2, 0.0, 0.0)]);
    for (side, crack_at) in [(1.0, 0.4), (-1.0, 0.2)] {
        let pieces = pieces(&cuboid(2.0, 1.5, 0.01), pattern.clone(), Some(DVec3::new(0.3, 0.1, side)), 2, 1);
        assert_eq!(pieces.len(), 2);
        assert!(cracks(&pieces).iter().all(|(at, _)| (at.x - crack_at).abs() < 1e-9));
    }
}

#[test]
fn an_authored_site_whose_cell_misses_is_drawn_again() {
    let (pane, far) = (cuboid(2.0, 1.5, 0.01), (0..12).map(|step| DVec3::new(3.0, 0.7, 0.0) * f64::from(step)));
    assert_partition_of(&pieces(&pane, Pattern::Authored(far.collect()), Some(DVec3::Z), 12, 1), &pane, "far sites");
}
