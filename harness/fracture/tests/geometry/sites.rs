use shatterbench_fracture::{DVec2, Outline, Pane, sites};

use crate::SIZES;

#[test]
fn every_site_makes_a_piece_wherever_the_hit_is() {
    for size in SIZES {
        let pane = Pane::rectangle(size, 0.01).unwrap();
        let hits = [DVec2::ZERO, size / 2.0, size * DVec2::new(0.5, 0.1), size * 40.0];
        for (seed, count) in (0..20).zip([1, 2, 3, 15, 200].into_iter().cycle()) {
            let hit = hits[seed as usize % hits.len()];
            let sites = sites::crowded(pane.outline(), hit, count, seed).unwrap();
            assert!(sites.iter().all(|site| site.abs().cmple(size * 0.500_001).all()));
            let pieces = pane.fracture(&sites).unwrap();
            assert_eq!(pieces.len(), count);

            let smallest = pieces.iter().min_by(|a, b| a.volume().total_cmp(&b.volume())).unwrap();
            let again = smallest.fracture(&sites::crowded(smallest.outline(), hit, count, seed).unwrap()).unwrap();
            assert_eq!(again.len(), count);
            assert!((again.iter().map(Pane::volume).sum::<f64>() / smallest.volume() - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn pieces_are_small_at_the_hit_and_large_far_from_it() {
    let pane = Pane::rectangle(DVec2::new(2.0, 1.5), 0.01).unwrap();
    let hit = DVec2::new(0.4, -0.2);
    let (mut near, mut far) = (0.0, 0.0);
    for seed in 0..50 {
        let mut pieces = pane.fracture(&sites::crowded(pane.outline(), hit, 15, seed).unwrap()).unwrap();
        let distance = |piece: &Pane| piece.outline().centroid().distance(hit);
        pieces.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        near += pieces[..5].iter().map(Pane::volume).sum::<f64>();
        far += pieces[10..].iter().map(Pane::volume).sum::<f64>();
    }
    // With evenly spread sites, the ratio of far to near is about 1.
    assert!(far > 5.0 * near, "near {near}, far {far}");
}

#[test]
fn even_sites_fill_each_quarter_alike() {
    let sites = sites::even(&Outline::rectangle(DVec2::new(2.0, 1.0)).unwrap(), 4000, 1).unwrap();
    for signs in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let count = sites.iter().filter(|site| site.signum() == signs.into()).count();
        assert!((900..1100).contains(&count), "{count}");
    }
}

#[test]
fn the_seed_alone_decides_the_pattern() {
    let outline = Outline::rectangle(DVec2::ONE).unwrap();
    let pattern = |seed| sites::crowded(&outline, DVec2::ZERO, 15, seed).unwrap();
    assert_eq!(pattern(1), pattern(1));
    assert_ne!(pattern(1), pattern(2));
}
