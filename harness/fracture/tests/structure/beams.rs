//! The lengths at which beams fail, against beam theory.

use shatterbench_fracture::structure::{Beam, DQuat};
use shatterbench_fracture::{Bounds, DVec3};

use crate::bodies::{Body, CONCRETE, DENSITY_KG_M3, GRAVITY, Structure, Triangles, block, cells, cuboid, ground};

const DEPTH_M: f64 = 0.3;
const WIDTH_M: f64 = 0.4;
const SEAT_M: f64 = 0.2;

#[derive(Debug, Clone, Copy)]
enum Support {
    Cantilever,
    TwoSeats,
}

impl Support {
    /// Returns the length at which a beam fails in theory. The greatest stress is 3ρgL²/h in a cantilever, and a
    /// quarter of that on two supports.
    fn failure_length_m(self) -> f64 {
        let cantilever = (CONCRETE.tension * DEPTH_M / (3.0 * DENSITY_KG_M3 * GRAVITY.length())).sqrt();
        match self {
            Self::Cantilever => cantilever,
            Self::TwoSeats => 2.0 * cantilever,
        }
    }

    fn anchors(self, length: f64) -> Vec<Triangles> {
        match self {
            Self::Cantilever => vec![cuboid([-1.0; 3], [0.0, 1.0, 1.0])],
            Self::TwoSeats => [0.0, length - SEAT_M].map(|x| cuboid([x, -1.0, -1.0], [x + SEAT_M, 0.0, 1.0])).into(),
        }
    }

    /// Returns the shortest beam that falls, as a share of the theory's length, in steps of 2.5% from a half.
    fn measured_share(self, bodies: impl Fn(f64) -> Vec<Body>) -> f64 {
        let falls = |share: &f64| {
            // The theory's span is between the middles of the seats.
            let length = share * self.failure_length_m() + if matches!(self, Self::TwoSeats) { SEAT_M } else { 0.0 };
            let mut beam = Structure::of(&bodies(length), &self.anchors(length));
            beam.settle();
            beam.fallen_share() > 0.1 || beam.loads().beams.iter().any(|section| section.usage > 1.0)
        };
        (20..80).map(|step| f64::from(step) / 40.0).find(falls).unwrap_or(f64::INFINITY)
    }
}

fn chain(length: f64, count: u32) -> Vec<Body> {
    let x = |joint: u32| length * f64::from(joint) / f64::from(count);
    (0..count).map(|link| block([x(link), 0.0, 0.0], [x(link + 1), DEPTH_M, WIDTH_M])).collect()
}

fn whole(min: [f64; 3], max: [f64; 3]) -> Body {
    let (mut body, bounds) = (block(min, max), Bounds { min: min.into(), max: max.into() });
    let (centre, size) = (bounds.centre(), bounds.size());
    body.node.beam = Some(Beam { centre, rotation: DQuat::IDENTITY, size, fill: 1.0, strength: CONCRETE });
    body
}

fn whole_beam(length: f64) -> Vec<Body> {
    vec![whole([0.0; 3], [length, DEPTH_M, WIDTH_M])]
}

fn assert_near_theory(name: &str, shares: &[f64]) {
    println!("{name} fails at these shares of the theory's length: {shares:?}");
    assert!(shares.iter().all(|share| (share - 1.0).abs() <= 0.25), "{name}: {shares:?}");
}

#[test]
fn a_chain_of_boxes_fails_at_the_length_of_beam_theory() {
    for support in [Support::Cantilever, Support::TwoSeats] {
        let shares = [4, 9, 20, 60].map(|count| support.measured_share(|length| chain(length, count)));
        assert_near_theory(&format!("{support:?} of boxes"), &shares);
    }
}

#[test]
fn a_beam_of_voronoi_pieces_fails_at_the_length_of_beam_theory() {
    for (support, count) in
        [Support::Cantilever, Support::TwoSeats].into_iter().flat_map(|it| [(it, 10), (it, 30), (it, 80)])
    {
        let share = |seed| support.measured_share(|length| cells([0.0; 3], [length, DEPTH_M, WIDTH_M], count, seed));
        assert_near_theory(&format!("{support:?} of {count} cells"), &Vec::from_iter((0..6).map(share)));
    }
}

#[test]
fn a_whole_beam_fails_at_the_length_of_beam_theory() {
    for support in [Support::Cantilever, Support::TwoSeats] {
        assert_near_theory(&format!("{support:?} in one piece"), &[support.measured_share(whole_beam)]);
    }
}

#[test]
fn a_cantilever_of_a_thousand_links_has_the_stress_of_beam_theory_at_every_joint() {
    let (length, support) = (200.0, Support::Cantilever);
    let beam = Structure::of(&chain(length, 1000), &support.anchors(length));
    for (bond, load) in beam.bonds.iter().zip(beam.loads().bonds) {
        let expected = ((length - bond.patch.centre.x) / support.failure_length_m()).powi(2);
        assert!((load.usage / expected - 1.0).abs() < 1e-6, "{} against {expected}", load.usage);
    }
}

#[test]
fn a_beam_on_two_seats_parts_first_in_its_middle() {
    let length = 1.15 * Support::TwoSeats.failure_length_m();
    let mut beam = Structure::of(&chain(length, 10), &Support::TwoSeats.anchors(length));
    beam.bonds.iter_mut().for_each(|bond| bond.is_cracked = bond.second.is_none());
    let failing = beam.loads().failing();
    assert!(!failing.is_empty());
    assert!(failing.iter().all(|&bond| (beam.bonds[bond].patch.centre.x / length - 0.5).abs() < 0.25));
}

#[test]
fn a_whole_beam_has_the_stress_of_beam_theory_in_its_middle_however_it_is_turned() {
    let (span, turn) = (Support::TwoSeats.failure_length_m(), DQuat::from_rotation_y(0.7));
    let mut structure = Structure::of(&whole_beam(span + SEAT_M), &Support::TwoSeats.anchors(span + SEAT_M));
    structure.bonds.iter_mut().for_each(|bond| bond.patch = bond.patch.moved(turn, DVec3::ZERO));
    let node = &mut structure.nodes[0];
    node.centroid = turn * node.centroid;
    node.beam = node.beam.map(|beam| Beam { centre: node.centroid, rotation: turn, fill: 0.5, ..beam });

    let section = structure.loads().beams[0];
    // The same weight on half of the section doubles the usage.
    assert!((section.usage / 2.0 - 1.0).abs() < 0.01, "{section:?}");
    assert!(section.point.distance(structure.nodes[0].centroid) < 1e-9);
    assert!(section.normal.distance(turn * DVec3::X) < 1e-9);
}

#[test]
fn a_slab_on_the_ground_does_not_bend_even_under_a_wall() {
    let bodies = [whole([0.0; 3], [30.0, 0.05, 8.0]), block([0.0, 0.05, 0.0], [0.5, 6.0, 8.0])];
    assert!(Structure::of(&bodies, &[ground()]).loads().beams[0].usage < 1e-6);
    let on_a_block = [whole([0.0, 1.0, 0.0], [30.0, 1.05, 8.0]), block([0.0; 3], [30.0, 1.0, 8.0])];
    assert!(Structure::of(&on_a_block, &[ground()]).loads().beams[0].usage < 1e-6);
}

#[test]
fn a_wall_takes_the_bending_of_the_thin_slab_that_it_stands_on() {
    let (span, seats) = (4.0 + SEAT_M, Support::TwoSeats.anchors(4.0 + SEAT_M));
    let under = |height: f64| {
        let bodies = [whole([0.0; 3], [span, 0.05, WIDTH_M]), whole([0.0, 0.05, 0.0], [span, 0.05 + height, WIDTH_M])];
        Structure::of(&bodies, &seats).loads().beams[0].usage
    };
    assert!(under(3.0) < 1e-6 && under(0.05) > 1.0, "{} and {}", under(3.0), under(0.05));
}

#[test]
fn a_slab_that_overhangs_its_bed_is_a_cantilever_from_the_edge() {
    let overhang = Support::Cantilever.failure_length_m();
    let slab = whole([-10.0, 0.0, 0.0], [overhang, DEPTH_M, WIDTH_M]);
    let section = Structure::of(&[slab], &[cuboid([-20.0, -1.0, -1.0], [0.0, 0.0, 1.0])]).loads().beams[0];
    assert!((section.usage - 1.0).abs() < 1e-6 && section.point.x.abs() < 1e-6, "{section:?}");
}
