//! Bursts and shotguns.

use shatterbench_destruction::Projectile;
use shatterbench_results::EventKind;

use super::{bodies, events, load, step, step_until};
use crate::idle_steps;

const RANGE: &str = "format = 1\nduration_s = 0.5\ncamera = { position = [0, 1, 9], look_at = [0, 1, 0] }
    [[object]]\nname = 'pane'\nbox = [1, 1, 0.01]\nmaterial = 'glass'\nbreakable = true
    [[shot]]\ntime_s = 0\nfrom = [0, 0, 9]\nat = [0, 0, 0]\n";

#[test]
fn the_balls_of_a_shotgun_leave_the_muzzle_without_touching() {
    let mut replay = load(&format!("{RANGE}count = 9\nspeed = 10"), "voronoi", 1, &[]);
    step(&mut replay, 10);
    let balls = bodies::<Projectile>(&mut replay);
    assert!(balls.len() == 9 && balls.iter().all(|ball| ball.position == balls[0].position));
}

#[test]
fn a_burst_has_no_effect_only_if_none_of_its_rounds_has() {
    for (first_x, idle) in [(0, vec![]), (2, vec![(1, 1)])] {
        let scene = format!("{RANGE}count = 5\nhitscan = true\ninterval_s = 0.05\nsweep_to = [8, 0, 0]");
        let mut replay = load(&scene, "voronoi", 1, &[&format!("shot.0.at=[{first_x},0,0]")]);
        step(&mut replay, 30);
        assert_eq!(idle_steps(&replay).iter().map(|it| (it.idle_copies, it.copies)).collect::<Vec<_>>(), idle);
    }
}

#[test]
fn a_ball_lands_where_it_is_aimed_however_long_it_flies() {
    for range_m in [0.2, 4.0, 20.0] {
        let scene = format!(
            "format = 1\nduration_s = 1.2\ncamera = {{ position = [0, 0, 9], look_at = [0, 0, 0] }}\n\
             [[object]]\nname = 'pane'\nbox = [1, 1, 0.002]\nmaterial = 'glass'\nbreakable = true\n\
             [[shot]]\ntime_s = 0\nfrom = [0, 0, {range_m}]\nat = [0, 0, 0]\nspeed = 20\nradius = 0.001"
        );
        let mut replay = load(&scene, "voronoi", 1, &[]);
        step_until(&mut replay, EventKind::Hit, 1);
        let [_, height, _] = events(&replay, EventKind::Hit)[0].position;
        assert!(height.abs() < 0.001, "{height} m off at {range_m} m");
    }
}
