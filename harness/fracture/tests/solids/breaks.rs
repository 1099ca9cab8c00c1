use shatterbench_fracture::{Axes, Broken, DMat3, DVec3, FractureError, Mending, Recipe, Repair, Solid, Surface};

use crate::checks::{assert_partition_of, corners, probes, volume, winding_number_at};
use crate::shapes;

type Method = fn(&Solid, &Recipe) -> Result<Broken, FractureError>;
const METHODS: [(&str, Method); 2] = [("voronoi", Solid::voronoi), ("slice", Solid::slice)];

fn recipe_with_hit(solid: &Solid, pieces: usize, seed: u64) -> Recipe {
    let mut recipe = Recipe::new(pieces, seed);
    recipe.hit = probes(solid, seed as u32).last();
    recipe
}

#[test]
fn pieces_are_closed_and_as_many_as_asked_and_make_up_the_whole() {
    for (name, solid) in shapes::all() {
        for (method_name, method) in METHODS {
            for (pieces, seed) in
                [2, 3, 15, 50, 200].into_iter().flat_map(|pieces| (0..3).map(move |seed| (pieces, seed)))
            {
                let context = format!("{name}, {method_name}, {pieces} pieces, seed {seed}");
                let broken = method(&solid, &recipe_with_hit(&solid, pieces, seed)).expect(&context);
                assert_eq!(broken.pieces.len(), pieces + broken.islands, "{context}");
                assert!(broken.islands == 0 || !["cube", "pane"].contains(&name), "{context}");
                assert!(broken.rest.is_none() && broken.pieces.iter().all(|piece| piece.part_count() == 1));
                assert_partition_of(&broken.pieces, &solid, &context);
            }
        }
    }
}

#[test]
fn each_point_of_the_solid_is_in_one_piece_and_no_other_point_in_any() {
    for (name, solid) in shapes::all() {
        for (_, method) in METHODS {
            let pieces = method(&solid, &recipe_with_hit(&solid, 15, 1)).unwrap().pieces;
            for point in probes(&solid, 300) {
                let depths: Vec<i32> = pieces.iter().map(|piece| winding_number_at(piece, point)).collect();
                // Where parts overlap, both lie in the one piece.
                let holders = depths.iter().filter(|&&depth| depth != 0).count();
                assert_eq!(holders, usize::from(winding_number_at(&solid, point) > 0), "{name}");
                assert_eq!(depths.iter().sum::<i32>(), winding_number_at(&solid, point), "{name}");
            }
        }
    }
}

#[test]
fn every_corner_of_a_piece_is_nearest_to_its_own_site() {
    let solid = shapes::torus();
    let sites: Vec<DVec3> = probes(&solid, 40).collect();
    for axes in ["xyz", "xz", "x"].map(|text| text.parse::<Axes>().unwrap()) {
        let mask = DVec3::from(axes.to_array().map(f64::from));
        let distance = |a: DVec3, b: DVec3| ((a - b) * mask).length();
        let nearest =
            |point| *sites.iter().min_by(|a, b| distance(**a, point).total_cmp(&distance(**b, point))).unwrap();
        for piece in solid.voronoi_at(&sites, axes).unwrap().pieces {
            let own = nearest(piece.centroid());
            assert!(piece.triangles().flatten().all(|at| distance(own, at) < distance(nearest(at), at) + 1e-4));
        }
    }
}

#[test]
fn sites_whose_bisectors_run_through_corners_and_faces_lose_nothing() {
    let grid: Vec<DVec3> = (0..125).map(|n| DVec3::from([n % 5, n / 5 % 5, n / 25].map(f64::from))).collect();
    for solid in [shapes::letter_e(), shapes::frame(), shapes::notched_cube(), shapes::hollow_cube()] {
        let centres: Vec<DVec3> = grid.iter().map(|site| site + 0.5).collect();
        let cubes = solid.voronoi_at(&centres, Axes::XYZ).unwrap().pieces;
        assert_partition_of(&cubes, &solid, "a site in each cube");
        assert!(cubes.iter().all(|cube| (volume(cube) - 1.0).abs() < 1e-12));

        let chequered: Vec<DVec3> = grid.iter().copied().step_by(2).collect();
        for sites in [&grid, &chequered] {
            assert_partition_of(&solid.voronoi_at(sites, Axes::XYZ).unwrap().pieces, &solid, "sites on corners");
        }
    }
}

#[test]
fn sites_on_a_circle_or_nearly_equal_lose_nothing() {
    let on_circle = |step: u32| DVec3::new(0.5, -0.5, 0.0).rotate_y(f64::from(step) * std::f64::consts::TAU / 10.0);
    let circle: Vec<DVec3> = (0..10).map(on_circle).collect();
    let cluster: Vec<DVec3> = circle.iter().map(|site| DVec3::new(0.1, 0.0, 0.2) + site * 1e-9).collect();
    for solid in [shapes::cuboid(1.0, 1.0, 1.0), shapes::bowl()] {
        for sites in [&circle, &cluster] {
            let pieces = solid.voronoi_at(sites, Axes::XYZ).unwrap().pieces;
            assert_eq!(pieces.len(), 10);
            assert_partition_of(&pieces, &solid, "ten sites");
        }
    }
}

#[test]
fn pieces_break_again_and_again() {
    for (name, solid) in shapes::all() {
        let mut pieces = vec![solid.clone()];
        for (seed, (_, method)) in (1..5).zip(METHODS.into_iter().cycle()) {
            pieces.sort_by(|a, b| a.volume().total_cmp(&b.volume()));
            let piece = pieces.remove(pieces.len() / 2);
            pieces.extend(method(&piece, &recipe_with_hit(&piece, 6, seed)).unwrap().pieces);
        }
        assert!(pieces.len() >= 21);
        assert_partition_of(&pieces, &solid, name);
    }
}

#[test]
fn on_two_axes_every_cut_runs_straight_through() {
    let solid = shapes::torus();
    for (_, method) in METHODS {
        let mut recipe = recipe_with_hit(&solid, 15, 2);
        recipe.axes = "zx".parse().unwrap();
        let surfaces = method(&solid, &recipe).unwrap().into_solids().flat_map(|piece| piece.surfaces());
        let normals: Vec<_> =
            surfaces.filter(|surface| surface.material.is_none()).flat_map(|cap| cap.normals).collect();
        assert!(normals.len() > 100 && normals.iter().all(|normal| normal.y.abs() < 1e-3));
    }
}

#[test]
fn a_partial_fracture_frees_what_is_near_the_hit_and_no_more() {
    let wall = shapes::cuboid(3.0, 2.0, 0.3);
    let hit = DVec3::new(0.4, 0.2, 0.15);
    for (axes, (_, method)) in ["xyz", "xy"].into_iter().flat_map(|axes| METHODS.map(|method| (axes, method))) {
        let mut recipe = Recipe::new(12, 5);
        (recipe.hit, recipe.radius, recipe.axes) = (Some(hit), Some(0.5), axes.parse().unwrap());
        let Broken { pieces, rest, .. } = method(&wall, &recipe).unwrap();
        let rest = rest.unwrap();
        assert_eq!((pieces.len(), rest.part_count()), (12, 1));
        assert_partition_of(pieces.iter().chain([&rest]), &wall, axes);

        let mask = DVec3::from(recipe.axes.to_array().map(f64::from));
        let distance = |point: DVec3| ((point - hit) * mask).length();
        assert!(pieces.iter().flat_map(Solid::triangles).flatten().all(|corner| distance(corner) <= 0.5));
        let near: Vec<DVec3> = probes(&wall, 3000).filter(|&point| distance(point) < 0.35).collect();
        assert!(near.len() > 50 && near.iter().all(|&point| winding_number_at(&rest, point) == 0));
    }
}

#[test]
fn what_a_partial_fracture_leaves_breaks_again() {
    for (name, solid) in shapes::all() {
        let (mut rest, mut loose) = (Some(solid.clone()), Vec::new());
        for seed in 1..6 {
            let Some(standing) = rest else { break };
            let mut recipe = recipe_with_hit(&standing, 5, seed);
            recipe.radius = Some(0.2 * solid.bounds().diagonal());
            let broken = standing.voronoi(&recipe).expect(name);
            loose.extend(broken.pieces);
            rest = broken.rest;
        }
        assert_partition_of(loose.iter().chain(&rest), &solid, name);
    }
}

#[test]
fn what_a_hole_cuts_off_comes_loose_too() {
    let mut recipe = Recipe::new(4, 1);
    (recipe.hit, recipe.radius) = (Some(DVec3::new(1.0, 0.0, 0.05)), Some(0.3));
    let broken = shapes::cuboid(4.0, 0.1, 0.1).voronoi(&recipe).unwrap();
    assert_eq!((broken.pieces.len(), broken.islands), (5, 1));
    assert!(broken.rest.unwrap().bounds().max.x < 1.0);
}

#[test]
fn the_seed_alone_decides_the_pieces() {
    let solid = shapes::bowl();
    for (_, method) in METHODS {
        let triangles = |seed| {
            let mut recipe = recipe_with_hit(&solid, 20, 1);
            (recipe.seed, recipe.radius) = (seed, Some(1.0));
            let surfaces: Vec<_> =
                method(&solid, &recipe).unwrap().into_solids().flat_map(|piece| piece.surfaces()).collect();
            surfaces.iter().flat_map(corners).collect::<Vec<_>>()
        };
        assert!(triangles(7) == triangles(7) && triangles(7) != triangles(8));
    }
}

#[test]
fn a_box_has_the_textbooks_centre_and_inertia() {
    let solid = shapes::cuboid(1.0, 2.0, 3.0).placed(1.0, DVec3::new(5.0, 6.0, 7.0)).unwrap();
    assert!(solid.centroid().abs_diff_eq(DVec3::new(5.0, 6.0, 7.0), 1e-12));
    assert!(solid.inertia().abs_diff_eq(DMat3::from_diagonal(DVec3::new(13.0, 10.0, 5.0) * 6.0 / 12.0), 1e-12));
}

#[test]
fn a_recipe_that_cannot_be_met_is_refused() {
    let solid = shapes::cuboid(1.0, 1.0, 1.0);
    for (_, method) in METHODS {
        let error = |change: fn(&mut Recipe)| {
            let mut recipe = Recipe::new(5, 1);
            change(&mut recipe);
            method(&solid, &recipe).unwrap_err()
        };
        assert_eq!(error(|recipe| recipe.pieces = 0), FractureError::SiteCount(0));
        assert_eq!(error(|recipe| recipe.radius = Some(-1.0)), FractureError::Length(-1.0));
        assert_eq!(error(|recipe| recipe.radius = Some(1e-8)), FractureError::TooFine(5));
        assert!(matches!(error(|recipe| recipe.hit = Some(DVec3::NAN)), FractureError::Position(..)));
    }
    for text in ["", "xx", "xw", "x y"] {
        assert_eq!(text.parse::<Axes>(), Err(FractureError::Axes(text.into())));
    }
}

#[test]
fn a_fin_of_no_thickness_is_warned_of() {
    // The top runs out to x = 4, and back along itself.
    let outline = [(0.0, 0.0), (2.0, 0.0), (2.0, 1.0), (4.0, 1.0), (1.0, 1.0), (0.0, 1.0)];
    let corners = [1.0, 0.0].into_iter().flat_map(|z| outline.map(|(x, y)| DVec3::new(x, y, z)));
    let mut surface = Surface::new(corners.collect(), Vec::new());
    surface.add_polygon(&[0, 1, 2, 3, 4, 5]);
    surface.add_polygon(&[11, 10, 9, 8, 7, 6]);
    (0..6).for_each(|a| surface.add_polygon(&[a, a + 6, (a + 1) % 6 + 6, (a + 1) % 6]));
    let (solid, repairs) = Solid::new(vec![surface], &Mending::default()).unwrap();
    assert!(repairs.iter().any(|repair| matches!(repair, Repair::SelfIntersection { .. })), "{repairs:?}");
    assert_partition_of(&solid.voronoi(&Recipe::new(5, 1)).unwrap().pieces, &solid, "a box with a fin");
}
