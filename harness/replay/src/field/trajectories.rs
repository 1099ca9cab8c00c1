//! The trajectories of the pieces, in closed form. The shader has the same formula.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::launch::Launch;
use crate::playback::GRAVITY;

/// The time that a seam takes to open, in seconds. An unpushed piece of a fixed object waits this long before it moves.
pub(super) const OPENING_S: f32 = 0.2;
/// The mean extra wait of an unpushed piece that is a whole diameter from the hit, in seconds. Nearer pieces wait less,
/// so the collapse spreads outwards.
const SPREADING_S: f32 = 0.9;
/// The greatest random speed that is added to a piece, as a share of the speed after a fall of one diameter.
const SCATTER_SHARE: f32 = 0.12;
/// The greatest random spin that is added to a piece, in radians a second.
const SCATTER_SPIN: f32 = 3.0;

/// One piece's trajectory, in metres and in the pane's coordinates.
pub(super) struct Trajectory {
    pub centre: Vec2,
    /// The radius of the piece's bounding sphere.
    pub radius: f32,
    /// The time from the break until the piece starts to move, in seconds.
    pub wait_s: f32,
    pub velocity: Vec3,
    pub spin: Vec3,
}

#[derive(Component)]
pub(super) struct Trajectories {
    pub each: Vec<Trajectory>,
    /// The pane's pose in the world at the break.
    pub pose: Transform,
    half_thickness: f32,
}

impl Trajectories {
    /// `margin` is how far the drawn shape may reach beyond its cells.
    pub(super) fn of(launch: &Launch, is_fixed: bool, margin: f32) -> Self {
        let whole = &launch.whole.pane;
        let (diameter, half_thickness) = (whole.outline().diameter() as f32, whole.thickness() as f32 / 2.0);
        let scatter_speed = SCATTER_SHARE * (2.0 * GRAVITY.length() * diameter).sqrt();
        let kicks = launch.kicks.iter().map(|kick| kick.linear);
        let hardest = kicks.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        // A blow across the pane throws pieces out of its plane, and one along it does not.
        let out_of_plane = hardest.normalize_or_zero().z;

        let trajectory = |id: usize| {
            let (outline, carried, kick) = (launch.cells[id].outline(), launch.carried[id], launch.kicks[id]);
            let mut random = Pcg64Mcg::seed_from_u64(launch.seed.wrapping_add(id as u64));
            let [wait_jitter, outwards, across] = random.random::<[f32; 3]>();
            let spin = Vec3::from(random.random::<[f32; 3]>()) * 2.0 - 1.0;

            let centre = outline.centroid().as_vec2();
            let reach = outline.corners().iter().map(|corner| corner.as_vec2().distance(centre)).fold(0.0, f32::max);
            let from_hit = centre - launch.hit.truncate();
            let pushed_share = kick.linear.length() / hardest.length().max(f32::MIN_POSITIVE);
            let wait_s = OPENING_S + SPREADING_S * (from_hit.length() / diameter).min(1.0) * (0.5 + wait_jitter);
            let scatter = (from_hit.normalize_or_zero() * outwards / 2.0).extend(out_of_plane * across);
            Trajectory {
                centre,
                radius: reach.hypot(half_thickness) + margin,
                wait_s: if is_fixed { wait_s * (1.0 - pushed_share) } else { 0.0 },
                velocity: carried.linear + kick.linear + scatter * scatter_speed,
                spin: carried.angular + kick.angular + spin * Vec3::new(out_of_plane, out_of_plane, 0.5) * SCATTER_SPIN,
            }
        };
        Self { each: (0..launch.cells.len()).map(trajectory).collect(), pose: launch.pose, half_thickness }
    }

    /// Returns gravity in the pane's coordinates.
    pub(super) fn gravity(&self) -> Vec3 {
        self.pose.rotation.inverse() * GRAVITY
    }

    /// Returns the transform that makes a unit cube enclose every piece, `time_s` after the break.
    pub(super) fn enclosure(&self, time_s: f32) -> Transform {
        let (gravity, mut low, mut high) = (self.gravity(), Vec3::INFINITY, Vec3::NEG_INFINITY);
        for trajectory in &self.each {
            let flight_s = (time_s - trajectory.wait_s).max(0.0);
            let centre = trajectory.centre.extend(0.0) + (trajectory.velocity + gravity * flight_s / 2.0) * flight_s;
            let tilt = trajectory.spin.truncate().length() * flight_s;
            let reach = Vec2::splat(trajectory.radius)
                .extend(trajectory.radius.min(self.half_thickness + trajectory.radius * tilt));
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
        }
        self.pose * Transform::from_translation(low.midpoint(high)).with_scale(high - low)
    }
}
