//! Compares our shapes with parry's own for the same hulls, and our contacts with brute force.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::shape::{ConvexPolyhedron, TypedShape};
use bevy_rapier3d::prelude::Collider;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use shatterbench_fracture::{Hull, Pane, sites};

use super::dispatch::prism_contacts;
use super::*;

const PREDICTION_M: f32 = 0.004;

fn shards(thickness: f64) -> Vec<Pane> {
    let whole = Pane::rectangle(DVec2::new(2.0, 0.7), thickness).unwrap();
    whole.fracture(&sites::crowded(whole.outline(), DVec2::new(0.3, 0.1), 40, 1).unwrap()).unwrap()
}

fn cached(pane: &Pane) -> Collider {
    let (plain, cached) = of_pane(pane).0;
    cached.standing_for(&plain).unwrap().into()
}

fn parrys_hull(pane: &Pane) -> Collider {
    let Hull { points, triangles, .. } = pane.hull();
    Collider::convex_mesh(points.into_iter().map(Vec3::from).collect(), &triangles).unwrap()
}

fn random_pose(random: &mut Pcg64, reach: f32) -> Pose {
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.random_range(-1.0..1.0)));
    Pose::from_parts(vector() * reach, Quat::from_scaled_axis(vector() * 3.0))
}

#[test]
fn a_panes_mass_and_bounds_are_what_parry_finds_for_its_hull() {
    let mut random = Pcg64::seed_from_u64(1);
    for pane in shards(0.05) {
        let (ours, parrys) = (cached(&pane).raw, parrys_hull(&pane).raw);
        let pose = random_pose(&mut random, 1.0);
        let (our_bounds, bounds) = (ours.compute_aabb(&pose), parrys.compute_aabb(&pose));
        assert!(our_bounds.mins.abs_diff_eq(bounds.mins, 1e-5) && our_bounds.maxs.abs_diff_eq(bounds.maxs, 1e-5));

        let [ours, parrys] = [ours, parrys].map(|shape| shape.mass_properties(2500.0));
        assert!((ours.mass() / parrys.mass() - 1.0).abs() < 1e-4);
        let tolerance = 1e-3 * parrys.principal_inertia().max_element();
        let [ours, parrys] = [ours, parrys].map(|mass| mass.reconstruct_inertia_matrix());
        assert!(ours.abs_diff_eq(parrys, tolerance), "{ours} against {parrys}");
    }
}

#[test]
fn a_piece_can_be_scaled_and_printed_like_any_hull() {
    let pane = &shards(0.05)[0];
    let (mut ours, mut parrys) = (cached(pane), parrys_hull(pane));
    assert_eq!(format!("{ours:?}"), format!("{parrys:?}"));
    [&mut ours, &mut parrys].into_iter().for_each(|collider| collider.set_scale(Vec3::splat(0.5), 1));
    assert_eq!(ours.raw.compute_local_aabb(), parrys.raw.compute_local_aabb());
}

fn polyhedron_of(collider: &Collider) -> ConvexPolyhedron {
    match collider.raw.as_typed_shape() {
        TypedShape::ConvexPolyhedron(hull) => hull.clone(),
        _ => ConvexPolyhedron::from_convex_hull(&collider.raw.compute_local_aabb().vertices()).unwrap(),
    }
}

fn reach(points: &[Vec3], axis: Vec3) -> f32 {
    points.iter().map(|point| point.dot(axis)).fold(f32::MIN, f32::max)
}

fn height_over(hull: &ConvexPolyhedron, point: Vec3) -> f32 {
    hull.faces().iter().map(|face| point.dot(face.normal) - reach(hull.points(), face.normal)).fold(f32::MIN, f32::max)
}

/// Returns the greatest separation, by trying every face and every pair of edges. Parry's own searches can be
/// millimetres off.
fn widest_gap(first: &ConvexPolyhedron, second: &ConvexPolyhedron, pose: &Pose) -> f32 {
    let placed: Vec<Vec3> = second.points().iter().map(|point| pose.transform_point(*point)).collect();
    let faces = first.faces().iter().map(|face| face.normal);
    let faces = faces.chain(second.faces().iter().map(|face| pose.rotation * face.normal));
    let pairs = first.edges().iter().flat_map(|near| second.edges().iter().map(move |far| (near.dir, far.dir)));
    let edges = pairs.filter_map(|(near, far)| near.cross(pose.rotation * far).try_normalize());
    let gap = |axis: Vec3| -reach(&placed, -axis) - reach(first.points(), axis);
    faces.chain(edges).flat_map(|axis| [gap(axis), gap(-axis)]).fold(f32::MIN, f32::max)
}

/// Checks the contacts of two shapes in one pose. Returns whether the shapes overlap, and whether the prism dispatcher
/// handled them.
fn check(first: &Collider, second: &Collider, pose: &Pose) -> (bool, bool) {
    let mut manifolds = Vec::new();
    let answer = prism_contacts(pose, &*first.raw, &*second.raw, PREDICTION_M, &mut manifolds);
    let [first, second] = [first, second].map(polyhedron_of);
    let gap = widest_gap(&first, &second, pose);
    if answer.is_ok() {
        let manifold = &manifolds[0];
        let ours = manifold.points.iter().map(|point| point.dist).fold(f32::MAX, f32::min);
        let tolerance = PREDICTION_M / 4.0;
        assert!(ours >= gap - tolerance, "a contact at {ours} m, where the gap is {gap} m");
        assert!(gap > -tolerance || ours <= gap + tolerance, "an overlap of {gap} m was found as {ours} m");
        for point in &manifold.points {
            for (hull, at) in [(&first, point.local_p1), (&second, point.local_p2)] {
                assert!(height_over(hull, at) < tolerance, "a contact lies in the air");
            }
            let between = pose.transform_point(point.local_p2) - point.local_p1;
            assert!(between.abs_diff_eq(manifold.local_n1 * point.dist, 1e-4));
        }
    }
    (gap < 0.0, answer.is_ok())
}

#[test]
fn contacts_are_as_deep_as_brute_force_finds_and_lie_on_both_shapes() {
    let mut random = Pcg64::seed_from_u64(2);
    let pieces = [shards(0.01), shards(0.1)].concat();
    let mut shapes: Vec<Collider> = pieces.iter().map(cached).collect();
    shapes
        .extend([Collider::cuboid(0.3, 0.05, 0.2), Collider::cuboid(0.02, 0.4, 0.1)].iter().cycle().take(20).cloned());
    let (mut overlaps, mut answered) = (0, 0);
    for _ in 0..5000 {
        let (first, second) = (random.random_range(0..pieces.len()), random.random_range(0..shapes.len()));
        let (overlap, answer) = check(&shapes[first], &shapes[second], &random_pose(&mut random, 0.15));
        (overlaps, answered) = (overlaps + u32::from(overlap), answered + u32::from(overlap && answer));
    }
    assert!(overlaps > 1000 && answered > overlaps * 9 / 10, "{answered} of {overlaps}");
}

#[test]
fn neighbours_in_a_new_break_touch_at_four_corners_and_do_not_overlap() {
    let pieces = shards(0.01);
    let mut touching = 0;
    for (index, first) in pieces.iter().enumerate() {
        for second in &pieces[..index] {
            let shares =
                |corner: &&DVec2| second.outline().corners().iter().any(|other| other.distance(**corner) < 1e-9);
            if first.outline().corners().iter().filter(shares).count() < 2 {
                continue;
            }
            let offset = (second.outline().centroid() - first.outline().centroid()).as_vec2().extend(0.0);
            let (pose, mut manifolds) = (Pose::from_translation(offset), Vec::new());
            let [first, second] = [first, second].map(|pane| cached(pane).raw);
            prism_contacts(&pose, &*first, &*second, PREDICTION_M, &mut manifolds).unwrap();
            assert_eq!(manifolds[0].points.len(), 4);
            assert!(manifolds[0].points.iter().all(|point| point.dist.abs() < 1e-5));
            touching += 1;
        }
    }
    assert!(touching >= pieces.len());
}

#[test]
fn a_prism_is_known_as_one_whether_a_pane_or_a_solid_made_it() {
    let prism_of = |(plain, cached): PieceCollider| cached.standing_for(&plain)?.as_shape::<Convex>()?.prism.clone();
    for pane in shards(0.05) {
        let [flat, solid] =
            [of_pane(&pane).0, of_piece(&pane.solid().prepared(default()))].map(|it| prism_of(it).unwrap());
        for way in (0..32).map(|step| Vec3A::from(Vec2::from_angle(step as f32).extend((step as f32).sin()))) {
            assert!((flat.reach(way) - solid.reach(way)).abs() < 1e-4);
        }
    }
    let slanted = shatterbench_fracture::Plane::new(DVec3::ZERO, DVec3::new(1.0, 0.0, 0.1)).unwrap();
    let [wedge, _] = Solid::cuboid(DVec3::ONE).unwrap().cut(&slanted);
    assert!(prism_of(of_piece(&wedge[0])).is_none());
}

#[test]
fn a_shard_with_more_sides_than_a_contact_can_number_is_left_to_parry() {
    let ring = (0..200).map(|step| 0.8 * DVec2::from_angle(f64::from(step) * std::f64::consts::TAU / 200.0));
    let sites: Vec<DVec2> = [DVec2::ZERO].into_iter().chain(ring).collect();
    let shards = Pane::rectangle(DVec2::splat(2.0), 0.01).unwrap().fracture(&sites).unwrap();
    let middle = shards.iter().max_by_key(|shard| shard.outline().corners().len()).unwrap();
    assert_eq!(middle.outline().corners().len(), 200);
    assert!(cached(middle).raw.as_shape::<Convex>().unwrap().prism.is_none());
}
