use glam::dvec3;
use shatterbench_fracture::Recipe;

use crate::shapes::*;
use crate::*;

fn hollow(triangles: &[[DVec3; 3]], wall: f64) -> (Solid, Vec<Repair>) {
    let mut mending = Mending::default();
    mending.hollow = Some(wall);
    let (solid, repairs) = Solid::new(vec![soup(triangles)], &mending).unwrap();
    assert_closed(&solid);
    (solid, repairs)
}

#[track_caller]
fn assert_breaks_with_volume(solid: &Solid, volume: f64, share: f64) {
    assert!((solid.volume() / volume - 1.0).abs() <= share, "{} is not {volume}", solid.volume());
    for broken in [solid.voronoi(&Recipe::new(15, 1)), solid.slice(&Recipe::new(15, 1))] {
        let pieces = broken.unwrap().pieces;
        pieces.iter().for_each(assert_closed);
        assert!((15..=30).contains(&pieces.len()));
        assert!((pieces.iter().map(Solid::volume).sum::<f64>() / solid.volume() - 1.0).abs() < 1e-3);
    }
}

#[test]
fn a_box_gets_exact_walls_of_the_inside_material() {
    for wall in [1e-4, 0.05, 0.4] {
        let (solid, repairs) = hollow(&block([0.0; 3], [1.0, 2.0, 3.0]), wall);
        assert_breaks_with_volume(&solid, 6.0 - (dvec3(1.0, 2.0, 3.0) - 2.0 * wall).element_product(), 1e-6);
        let faces: Vec<_> =
            solid.surfaces().iter().map(|surface| (surface.material, surface.triangles.len())).collect();
        assert_eq!((faces, repairs), (vec![(Some(0), 12), (None, 12)], vec![]));
    }
}

#[test]
fn a_mesh_that_is_finer_than_its_wall_gets_an_exact_one_only_where_that_fits() {
    // A ball that is squeezed along Z to `height` times its radius.
    let lens = |height: f64| {
        let angles = (0..=48).map(|step| std::f64::consts::PI * f64::from(step) / 48.0);
        Vec::from_iter(angles.map(|angle| (angle.min(std::f64::consts::PI - angle).sin(), -height * angle.cos())))
    };
    let ball = lathe(96, &lens(1.0));
    let (shell, _) = hollow(&ball, 0.25);
    assert_eq!(shell.triangle_count(), 2 * ball.len());
    assert!((shell.volume() / lathe_volume(96, &lens(1.0)) - (1.0 - 0.75_f64.powi(3))).abs() < 1e-3);

    // Near its rim this lens is thinner than two walls, so a mitred cavity would come out through its faces.
    let (shell, _) = hollow(&lathe(96, &lens(0.3)), 0.25);
    let cavity = shell.surfaces().into_iter().find(|surface| surface.material.is_none()).unwrap();
    let skin = Vec::from_iter(lens(0.3).into_iter().map(glam::DVec2::from));
    for point in cavity.positions.iter().map(|point| glam::dvec2(point.truncate().length(), point.z)) {
        assert!(skin.iter().all(|on_skin| on_skin.distance(point) > 0.75 * 0.25), "{point}");
    }
}

#[test]
fn what_is_thinner_than_two_walls_stays_solid() {
    for wall in [0.5, 0.7, 1e6] {
        let (solid, repairs) = hollow(&cube(0.0, 1.0), wall);
        assert_volumes(&solid, &[1.0]);
        assert_eq!(repairs, [Repair::HollowUnused]);
    }
    let bottle = [(0.0, 0.0), (1.0, 0.0), (1.0, 2.0), (0.05, 2.0), (0.05, 3.0), (0.0, 3.0)];
    let cavity = disc(32, 1.0 - 0.1 / (std::f64::consts::PI / 32.0).cos()) * 1.8;
    assert_breaks_with_volume(&hollow(&lathe(32, &bottle), 0.1).0, lathe_volume(32, &bottle) - cavity, 0.03);
}

#[test]
fn parts_that_touch_or_overlap_share_one_cavity() {
    for start in [1.0, 0.5] {
        let parts = [cube(0.0, 1.0), block([start, 0.0, 0.0], [2.0 - start, 1.0, 1.0])].concat();
        assert_breaks_with_volume(&hollow(&exported(&parts), 0.1).0, 2.0 - 1.8 * 0.8 * 0.8, 0.03);
    }
}

#[test]
fn a_hoop_that_is_modelled_as_a_disc_leaves_no_floor() {
    let drum = |radius: f64, low: f64, high: f64| lathe(16, &[(0.0, low), (radius, low), (radius, high), (0.0, high)]);
    for wall in [0.1, 0.002] {
        let (solid, _) = hollow(&[drum(1.0, 0.0, 3.0), drum(1.02, 1.4, 1.6)].concat(), wall);
        let is_floor = |[a, b, c]: [DVec3; 3]| ((a + b + c) / 3.0).distance(1.5 * DVec3::Z) < 0.8;
        assert!(!solid.triangles().any(is_floor), "with walls of {wall}");
    }
}

#[test]
fn a_wall_must_be_a_length() {
    for wall in [0.0, -1.0, f64::NAN] {
        let mut mending = Mending::default();
        mending.hollow = Some(wall);
        assert!(matches!(Solid::new(vec![soup(&cube(0.0, 1.0))], &mending), Err(MeshError::Thickness { .. })));
    }
}
