//! Prepared solids and their colliders, against unprepared ones and brute force.

use shatterbench_fracture::{Axes, Broken, ColliderFit, DVec3, Hull, Pattern, Plane, Recipe, Solid, Vec3};

use crate::checks::{area, assert_partition_of, probes, winding_number_at};
use crate::hulls::{facets, height, least_height};
use crate::shapes;

const FITS: [(ColliderFit, usize); 3] = [(ColliderFit::Hull, 1), (ColliderFit::Balanced, 8), (ColliderFit::Close, 24)];

/// Returns a table: a top on four legs that are sunk into it, with a rail that only touches two of them.
fn table() -> Solid {
    let block = |size: [f64; 3], at: [f64; 3]| Solid::cuboid(size.into()).unwrap().placed(1.0, at.into()).unwrap();
    let legs = [(-0.8, -0.4), (-0.8, 0.4), (0.8, -0.4), (0.8, 0.4)].map(|(x, z)| block([0.2, 1.0, 0.2], [x, 0.5, z]));
    let others = [block([2.0, 0.2, 1.2], [0.0, 0.95, 0.0]), block([1.4, 0.1, 0.1], [0.0, 0.3, 0.4])];
    shapes::solid(legs.iter().chain(&others).flat_map(Solid::surfaces).collect())
}

fn all() -> impl Iterator<Item = (&'static str, Solid)> {
    shapes::all().into_iter().chain([("table", table())])
}

fn by_voronoi_and_slice(solid: &Solid, recipe: &Recipe) -> [Broken; 2] {
    [solid.voronoi(recipe), solid.slice(recipe)].map(Result::unwrap)
}

fn directions() -> impl Iterator<Item = DVec3> {
    probes(&shapes::cuboid(2.0, 2.0, 2.0), 60).map(DVec3::normalize).collect::<Vec<_>>().into_iter()
}

fn support(points: impl Iterator<Item = DVec3>, direction: DVec3) -> f64 {
    points.map(|point| point.dot(direction)).fold(f64::MIN, f64::max)
}

fn hull_volume(hulls: &[Hull]) -> f64 {
    hulls.iter().flat_map(facets).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// Asserts that a piece resting on its hulls neither hovers nor sinks, on a floor that faces any way.
pub(crate) fn assert_rests(piece: &Solid, hulls: &[Hull], context: &str) {
    let size = piece.bounds().diagonal();
    for down in directions() {
        let corners = hulls.iter().flat_map(|hull| &hull.points).map(|&point| Vec3::from(point).as_dvec3());
        let hover = support(corners, down) + piece.centroid().dot(down) - support(piece.triangles().flatten(), down);
        assert!((-0.03 * size..1e-5 * size).contains(&hover), "{context}: {} of its size", hover / size);
    }
}

#[test]
fn at_every_fit_hulls_are_closed_and_convex_and_their_piece_rests_on_them() {
    for ((name, solid), (fit, most)) in all().flat_map(|solid| FITS.map(|fit| (solid.clone(), fit))) {
        for piece in
            by_voronoi_and_slice(&solid.prepared(fit), &Recipe::new(8, 2)).into_iter().flat_map(Broken::into_solids)
        {
            let (hulls, size, context) =
                (piece.collider_hulls(), piece.bounds().diagonal(), format!("{name}, {fit:?}"));
            assert!((1..=most).contains(&hulls.len()), "{context}");
            for hull in &hulls {
                assert!(hull.points.len() <= 32 && hull.triangles.len() == 2 * hull.points.len() - 4, "{context}");
                let mut corners = hull.points.iter().map(|&point| Vec3::from(point).as_dvec3());
                assert!(corners.all(|corner| height(hull, corner) < 1e-9 * size), "{context}");
            }
            assert_rests(&piece, &hulls, &context);
            let mut middles = piece.triangles().step_by(5).map(|[a, b, c]| (a + b + c) / 3.0);
            assert!(middles.all(|middle| least_height(&piece, &hulls, middle) < 0.03 * size), "{context}");
        }
    }
}

#[test]
fn a_closer_fit_spans_less_of_the_hollows() {
    for solid in [shapes::bowl(), shapes::letter_e(), shapes::hollow_cube(), table()] {
        let [one, balanced, close] = FITS.map(|(fit, _)| {
            let pieces = solid.clone().prepared(fit).voronoi(&Recipe::new(4, 1)).unwrap().pieces;
            pieces.iter().map(|piece| hull_volume(&piece.collider_hulls())).sum::<f64>() / solid.volume()
        });
        // Hulls that stand off by 3% of the diagonal at most add no more than a coat of that thickness.
        let coat = 0.03 * solid.bounds().diagonal() * solid.triangles().map(|it| area(it).length()).sum::<f64>();
        assert!(one >= balanced && balanced >= close && one > close, "{one}, {balanced}, {close}");
        assert!((0.9..1.0 + coat / solid.volume()).contains(&close), "{close}");
    }
}

#[test]
fn a_convex_piece_has_one_hull_of_its_own_volume() {
    let cube = shapes::cuboid(1.0, 1.0, 1.0).prepared(ColliderFit::Close);
    for piece in cube.voronoi(&Recipe::new(30, 1)).unwrap().pieces {
        let hulls = piece.collider_hulls();
        assert!(hulls.len() == 1 && (0.95..1.000_01).contains(&(hull_volume(&hulls) / piece.volume())));
    }
}

#[test]
fn no_piece_starts_deep_in_the_hulls_of_another() {
    for (name, solid) in all() {
        let solid = solid.prepared(ColliderFit::Balanced);
        for Broken { pieces, .. } in (1..=2).flat_map(|seed| by_voronoi_and_slice(&solid, &Recipe::new(10, seed))) {
            for (index, piece) in pieces.iter().enumerate() {
                let (hulls, size) = (piece.collider_hulls(), piece.bounds().diagonal());
                let others = pieces[..index].iter().chain(&pieces[index + 1..]);
                let mut corners = others.flat_map(|other| other.triangles().step_by(3)).map(|[corner, ..]| corner);
                assert!(corners.all(|corner| least_height(piece, &hulls, corner) > -0.08 * size), "{name}");
            }
        }
    }
}

#[test]
fn preparing_changes_no_piece_and_weighs_each_alike() {
    for ((name, solid), seed) in all().flat_map(|solid| [1, 2, 3].map(|seed| (solid.clone(), seed))) {
        let mut recipe = Recipe::new(15, seed);
        (recipe.hit, recipe.pattern) = (Some(solid.bounds().max), Pattern::Chunks);
        recipe.radius = (seed == 3).then(|| 0.4 * solid.bounds().diagonal());
        let prepared = by_voronoi_and_slice(&solid.clone().prepared(ColliderFit::Balanced), &recipe);
        for (plain, prepared) in by_voronoi_and_slice(&solid, &recipe).into_iter().zip(prepared) {
            let [plain, prepared] = [plain, prepared].map(|broken| broken.into_solids().collect::<Vec<_>>());
            assert_eq!(plain.len(), prepared.len(), "{name}");
            for (plain, prepared) in plain.iter().zip(&prepared) {
                assert!(plain.triangles().eq(prepared.triangles()), "{name}");
                assert!((prepared.volume() / plain.volume() - 1.0).abs() < 0.05, "{name}");
            }
            assert!((prepared.iter().map(Solid::volume).sum::<f64>() / solid.volume() - 1.0).abs() < 1e-3, "{name}");
        }
    }
}

#[test]
fn each_piece_of_overlapping_boxes_weighs_what_its_cell_of_their_union_does() {
    let other = shapes::cuboid(2.0, 1.0, 2.0).placed(1.0, DVec3::X).unwrap();
    let boxes = shapes::solid([shapes::cuboid(2.0, 1.0, 2.0).surfaces(), other.surfaces()].concat());
    let union = shapes::cuboid(3.0, 1.0, 2.0).placed(1.0, DVec3::X / 2.0).unwrap();
    let boxes = boxes.prepared(ColliderFit::Hull);
    for count in [2, 15, 60, 200] {
        let sites: Vec<DVec3> = probes(&union, count).collect();
        let [pieces, cells] = [&boxes, &union].map(|solid| solid.voronoi_at(&sites, Axes::XYZ).unwrap().pieces);
        assert_eq!(pieces.len(), cells.len());
        for (piece, cell) in pieces.iter().zip(&cells) {
            assert!(
                (piece.volume() / cell.volume() - 1.0).abs() < 0.03,
                "{} of {count}",
                piece.volume() / cell.volume()
            );
            assert!(piece.centroid().distance(cell.centroid()) < 0.02 * cell.bounds().diagonal());
            assert!(piece.inertia().abs_diff_eq(cell.inertia(), 0.08 * cell.inertia().diagonal().max_element()));
        }
    }
}

#[test]
fn pieces_are_prepared_with_the_same_fit_however_they_were_made() {
    let bowl = shapes::bowl().prepared(ColliderFit::Hull).placed(2.0, DVec3::ONE).unwrap();
    let [half, _] = bowl.cut(&Plane::new(bowl.centroid(), DVec3::X).unwrap());
    let quarters = half[0].voronoi(&Recipe::new(2, 1)).unwrap().pieces;
    assert_partition_of(&quarters, &half[0], "quarters");
    for piece in half.iter().chain(&quarters) {
        assert_eq!(piece.collider_hulls().len(), 1);
        assert_rests(piece, &piece.collider_hulls(), "a bowl");
        assert!(piece.clone().prepared(ColliderFit::Close).collider_hulls().len() > 1);
    }
    for leg in table().prepared(ColliderFit::Balanced).split_parts() {
        let pieces = leg.voronoi(&Recipe::new(3, 1)).unwrap().pieces;
        assert!(leg.prepared_bytes() > 0);
        assert!((pieces.iter().map(Solid::volume).sum::<f64>() / leg.volume() - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_whole_solid_keeps_its_holes_and_so_does_what_is_left_of_one() {
    let frame = shapes::frame().prepared(ColliderFit::Hull);
    let hulls = frame.collider_hulls();
    assert_eq!(hulls, shapes::frame().collider_hulls());
    assert!(
        probes(&frame, 300).all(|at| (least_height(&frame, &hulls, at) < 0.0) == (winding_number_at(&frame, at) == 1))
    );

    let mut recipe = Recipe::new(5, 1);
    (recipe.hit, recipe.radius) = (Some(DVec3::Z * 0.1), Some(0.5));
    let rest = shapes::cuboid(2.0, 2.0, 0.2).prepared(ColliderFit::Hull).voronoi(&recipe).unwrap().rest.unwrap();
    assert!(least_height(&rest, &rest.collider_hulls(), DVec3::ZERO) > 0.1);
}

#[test]
fn a_sliver_too_thin_for_f32_still_has_a_hull() {
    let sliver = shapes::cuboid(900.0, 900.0, 1e-5);
    assert!(sliver.hulls(1.0, 1).is_empty());
    for hulls in [sliver.collider_hulls(), sliver.prepared(ColliderFit::Balanced).collider_hulls()] {
        assert!(hulls.len() == 1 && (1.0..900.0 * 900.0).contains(&hull_volume(&hulls)));
    }
}

#[test]
fn preparing_adds_its_bytes_once() {
    let plain = table();
    let prepared = plain.clone().prepared(ColliderFit::Balanced);
    assert_eq!(plain.prepared_bytes(), 0);
    assert!(plain.heap_bytes() > plain.triangle_count() * size_of::<[u32; 3]>());
    assert!(prepared.prepared_bytes() > 0);
    assert_eq!(prepared.heap_bytes(), plain.clone().heap_bytes() + prepared.prepared_bytes());
    let bytes = prepared.heap_bytes();
    assert_eq!(prepared.prepared(ColliderFit::Balanced).heap_bytes(), bytes);
}

#[cfg(feature = "parallel")]
#[test]
fn any_number_of_threads_makes_the_same_pieces() {
    for (solid, count) in [(table(), 15), (shapes::torus(), 15), (shapes::bowl(), 150)] {
        let solid = solid.prepared(ColliderFit::Balanced);
        let [alone, shared] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let pieces = pool
                .install(|| by_voronoi_and_slice(&solid, &Recipe::new(count, 1)))
                .map(|broken| broken.pieces)
                .concat();
            pieces.iter().map(|it| (it.surfaces(), it.volume(), it.inertia(), it.collider_hulls())).collect::<Vec<_>>()
        });
        assert!(alone == shared);
    }
}
