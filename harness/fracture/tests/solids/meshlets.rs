//! Dense solids with meshlets, compared with the same solids unprepared.

use std::f64::consts::TAU;

use shatterbench_fracture::{
    Axes, Broken, ColliderFit, DVec2, DVec3, InsideUvs, Pattern, Plane, Recipe, Solid, Surface,
};

use crate::checks::{assert_partition_of, probes};
use crate::prepared::assert_rests;
use crate::shapes;

/// Returns a torus about Y, with UVs, whose tube has this radius. It is lopsided, so that no two islands tie for size.
fn ring(radius: f64, steps: u32) -> Surface {
    let circle = (0..steps).map(|step| DVec2::X + DVec2::from_angle(TAU * f64::from(step) / f64::from(steps)) * radius);
    let mut ring = shapes::revolved(&circle.collect::<Vec<_>>(), 2 * steps);
    ring.positions.iter_mut().for_each(|at| at.y *= 1.0 + 0.1 * at.x + 0.05 * at.z);
    ring.uvs = ring.positions.iter().map(|at| at.truncate().as_vec2()).collect();
    ring
}

/// Returns a smooth ring of two materials.
fn painted_ring() -> Solid {
    let mut lower = ring(0.3, 32);
    lower.normals = lower.positions.iter().map(|at| (at - at.with_y(0.0).normalize()).normalize().as_vec3()).collect();
    let mut upper = lower.clone();
    (upper.triangles, lower.triangles) = lower.triangles.iter().partition(|it| lower.positions[it[0] as usize].y > 0.0);
    upper.material = Some(1);
    shapes::solid(vec![lower, upper])
}

fn ring_with_cavity() -> Solid {
    let mut cavity = ring(0.2, 20);
    cavity.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    shapes::solid(vec![ring(0.3, 24), cavity])
}

/// Returns two dense rings that pass through each other, and a bar of few triangles through both.
fn rings_and_bar() -> Solid {
    let mut other = ring(0.2, 20);
    other.positions.iter_mut().for_each(|at| *at += DVec3::new(0.7, 0.1, 0.0));
    shapes::solid([vec![ring(0.3, 24), other], shapes::cuboid(3.0, 0.1, 0.1).surfaces()].concat())
}

/// Returns each dense shape with its name, both unprepared and prepared.
fn all() -> impl Iterator<Item = (&'static str, [Solid; 2])> {
    let flat = shapes::solid(vec![ring(0.3, 32)]);
    [("flat", flat), ("painted", painted_ring()), ("cavity", ring_with_cavity()), ("parts", rings_and_bar())]
        .into_iter()
        .map(|(name, solid)| (name, [solid.clone(), solid.prepared(ColliderFit::Balanced)]))
}

fn recipe(solid: &Solid, pieces: usize, seed: u64, radius: Option<f64>) -> Recipe {
    let mut recipe = Recipe::new(pieces, seed);
    recipe.hit = probes(solid, seed as u32).last();
    (recipe.pattern, recipe.radius) = ([Pattern::Chunks, Pattern::Radial][seed as usize % 2].clone(), radius);
    recipe
}

fn solids(broken: Result<Broken, impl std::fmt::Debug>) -> Vec<Solid> {
    broken.unwrap().into_solids().collect()
}

/// Returns every triangle with its material and the bits of its vertices, sorted.
fn drawn<'a>(surfaces: impl IntoIterator<Item = &'a Surface>) -> Vec<(Option<usize>, [[u64; 8]; 3])> {
    let mut triangles = Vec::new();
    for surface in surfaces {
        let bits = |vertex: u32| {
            let (at, normal) = (surface.positions[vertex as usize], surface.normals[vertex as usize].as_dvec3());
            let uv = surface.uvs.get(vertex as usize).copied().unwrap_or_default().as_dvec2();
            [at.x, at.y, at.z, normal.x, normal.y, normal.z, uv.x, uv.y].map(|value| (value + 0.0).to_bits())
        };
        triangles.extend(surface.triangles.iter().map(|triangle| (surface.material, triangle.map(bits))));
    }
    triangles.sort_unstable();
    triangles
}

/// Asserts that each piece's meshlets and other surfaces draw its triangles. Returns the share of the meshlets that the
/// pieces hold whole.
fn assert_drawn_alike(pieces: &[Solid], meshlets: &[Surface], context: &str) -> f64 {
    let mut is_held = vec![false; meshlets.len()];
    for piece in pieces {
        let (whole, beside) = piece.surfaces_beside_meshlets(InsideUvs::default());
        assert!(whole.iter().all(|&number| !std::mem::replace(&mut is_held[number as usize], true)), "{context}");
        let together = drawn(whole.iter().map(|&number| &meshlets[number as usize]).chain(&beside));
        assert!(together == drawn(&piece.surfaces()), "{context}");
        assert_eq!(together.len(), piece.triangle_count(), "{context}");
    }
    is_held.iter().filter(|&&is_held| is_held).count() as f64 / meshlets.len() as f64
}

fn assert_same_pieces(plain: &[Solid], prepared: &[Solid], context: &str) {
    assert_eq!(plain.len(), prepared.len(), "{context}");
    for (plain, prepared) in plain.iter().zip(prepared) {
        let (size, volumes) = (plain.bounds().diagonal(), [plain, prepared].map(crate::checks::volume));
        assert!((volumes[0] / volumes[1] - 1.0).abs() < 1e-4, "{context}: {volumes:?}");
        assert!(plain.bounds().min.distance(prepared.bounds().min) < 1e-4 * size, "{context}");
        assert!(plain.bounds().max.distance(prepared.bounds().max) < 1e-4 * size, "{context}");
        // An overlap is only estimated.
        if !context.starts_with("parts") {
            assert!((prepared.volume() / plain.volume() - 1.0).abs() < 1e-4, "{context}");
            assert!(plain.centroid().distance(prepared.centroid()) < 1e-4 * size, "{context}");
            let inertia = plain.inertia();
            assert!(inertia.abs_diff_eq(prepared.inertia(), 1e-4 * inertia.diagonal().max_element()), "{context}");
        }
    }
}

#[test]
fn only_a_dense_prepared_solid_has_meshlets_and_they_are_small_and_in_the_order_of_its_surfaces() {
    assert!(shapes::torus().prepared(ColliderFit::Hull).meshlets().is_empty());
    assert!(painted_ring().meshlets().is_empty());
    let solid = painted_ring().clone().prepared(ColliderFit::Hull);
    let meshlets = solid.meshlets();
    assert!(meshlets.iter().all(|meshlet| (16..=32).contains(&meshlet.triangles.len())));
    assert_eq!(meshlets.chunk_by(|a, b| a.material == b.material).count(), 2);
    assert!(drawn(&meshlets) == drawn(&painted_ring().surfaces()));
    assert_eq!(solid.surfaces(), painted_ring().surfaces());
    assert_eq!(solid.heap_bytes(), painted_ring().clone().heap_bytes() + solid.prepared_bytes());
}

#[test]
fn a_very_dense_solid_has_larger_meshlets_and_no_more_of_them() {
    let solid = shapes::solid(vec![ring(0.3, 190)]).prepared(ColliderFit::Hull);
    let (meshlets, pieces) = (solid.meshlets(), solids(solid.voronoi(&Recipe::new(4, 1))));
    assert!(meshlets.len() <= 2_048 && meshlets[0].triangles.len() > 64);
    assert!(assert_drawn_alike(&pieces, &meshlets, "very dense") > 0.8);
}

#[test]
fn meshlets_change_no_piece() {
    for (name, both) in all() {
        let whole = [(1, 15, None), (2, 15, None), (3, 120, None), (5, 2, None)];
        for (seed, pieces, radius) in whole.into_iter().chain((4..12).map(|seed| (seed, 6, Some(0.15 * seed as f64)))) {
            let (recipe, context) = (recipe(&both[0], pieces, seed, radius), format!("{name}, seed {seed}"));
            for method in [Solid::voronoi, Solid::slice] {
                let [plain, prepared] = both.each_ref().map(|solid| solids(method(solid, &recipe)));
                assert_partition_of(&prepared, &both[0], &context);
                assert_same_pieces(&plain, &prepared, &context);
                prepared.iter().for_each(|piece| assert_rests(piece, &piece.collider_hulls(), &context));
            }
        }
    }
}

#[test]
fn whole_meshlets_and_the_surfaces_beside_them_draw_each_piece_through_three_breaks() {
    for (name, [_, mut solid]) in all() {
        let meshlets = solid.meshlets();
        assert_eq!(assert_drawn_alike(std::slice::from_ref(&solid), &meshlets, name), 1.0);
        for seed in 1..=2 {
            let mut pieces = solids(solid.voronoi(&recipe(&solid, 5, seed, Some(0.5))));
            assert_partition_of(&pieces, &solid, name);
            assert!(assert_drawn_alike(&pieces, &meshlets, name) > 0.4, "{name}");
            solid = pieces.pop().unwrap();
        }
        for method in [Solid::voronoi, Solid::slice] {
            let pieces = solids(method(&solid, &Recipe::new(4, 1)));
            assert!(assert_drawn_alike(&pieces, &meshlets, name) > 0.2, "{name}");
            let smaller = solids(method(&pieces[0], &recipe(&pieces[0], 4, 2, None)));
            assert_partition_of(&smaller, &pieces[0], name);
            assert_drawn_alike(&smaller, &meshlets, name);
        }
    }
}

#[test]
fn planes_through_the_points_of_a_dense_solid_or_just_beside_them_leave_closed_pieces() {
    for (name, both) in all() {
        let meshlets = both[1].meshlets();
        for (axis, offset) in DVec3::AXES.into_iter().flat_map(|axis| [0.0, 3e-6, 1e-5].map(|offset| (axis, offset))) {
            let plane = Plane::new(axis * offset, axis).unwrap();
            let [plain, prepared] = both.each_ref().map(|solid| solid.cut(&plane).concat());
            assert_eq!(plain.len(), prepared.len(), "{name}");
            prepared.iter().for_each(|piece| crate::checks::assert_valid_piece(piece, name));
            assert_drawn_alike(&prepared, &meshlets, name);
        }
        let sites = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| [axis, -axis]).concat();
        let [plain, prepared] = both.each_ref().map(|solid| solids(solid.voronoi_at(&sites, Axes::XYZ)));
        assert_partition_of(&prepared, &both[0], name);
        assert_eq!(plain.len(), prepared.len(), "{name}");
    }
}

#[test]
fn a_piece_of_a_dense_solid_can_be_moved_and_prepared_again() {
    let solid = painted_ring().prepared(ColliderFit::Balanced);
    let [_, half] = solid.cut(&Plane::new(DVec3::X * -0.9, DVec3::X).unwrap());
    let moved = half[0].placed(2.0, DVec3::ONE).unwrap();
    assert!((moved.volume() / half[0].volume() - 8.0).abs() < 1e-9);
    for again in [moved, half[0].clone().prepared(ColliderFit::Close)] {
        let pieces = solids(again.voronoi(&Recipe::new(3, 1)));
        assert_partition_of(&pieces, &again, "again");
        assert!(assert_drawn_alike(&pieces, &again.meshlets(), "again") > 0.3);
    }
}
