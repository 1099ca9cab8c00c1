//! Where each piece is at any time. The shader has the same formula.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::launch::Launch;
use crate::playback::GRAVITY;

/// The time that a seam takes to open. A piece of a fixed object that nothing has pushed waits for it.
pub(super) const OPENING_S: f32 = 0.2;
/// Such a piece waits about this much longer if it is the whole diameter from the hit, so the collapse spreads.
const SPREADING_S: f32 = 0.9;
/// The scatter's greatest speed, as a share of that after a fall of one diameter.
const SCATTER_SHARE: f32 = 0.12;
/// The scatter's greatest spin, in radians a second.
const SCATTER_SPIN: f32 = 3.0;

/// One piece's flight, in metres and in the pane's coordinates.
pub(super) struct Path {
    pub centre: Vec2,
    /// Of the sphere round it.
    pub radius: f32,
    /// How long after the break it starts to move.
    pub wait_s: f32,
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// All the flights of one break.
#[derive(Component)]
pub(super) struct Paths {
    pub each: Vec<Path>,
    /// The pane's, in the world.
    pub pose: Transform,
    half_thickness: f32,
}

impl Paths {
    /// `margin` is how far the drawn shape may reach beyond its cells.
    pub(super) fn of(launch: &Launch, is_fixed: bool, margin: f32) -> Self {
        let whole = &launch.whole.pane;
        let (diameter, half_thickness) = (whole.outline().diameter() as f32, whole.thickness() as f32 / 2.0);
        let scatter_speed = SCATTER_SHARE * (2.0 * GRAVITY.length() * diameter).sqrt();
        let kicks = launch.kicks.iter().map(|kick| kick.linear);
        let hardest = kicks.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
        // A blow across the pane throws pieces out of its plane, and one along it does not.
        let lean = hardest.normalize_or_zero().z;

        let path = |id: usize| {
            let (outline, carried, kick) = (launch.cells[id].outline(), launch.carried[id], launch.kicks[id]);
            let mut random = Pcg64Mcg::seed_from_u64(launch.seed.wrapping_add(id as u64));
            let [patience, outwards, across] = random.random::<[f32; 3]>();
            let spin = Vec3::from(random.random::<[f32; 3]>()) * 2.0 - 1.0;

            let centre = outline.centroid().as_vec2();
            let reach = outline.corners().iter().map(|corner| corner.as_vec2().distance(centre)).fold(0.0, f32::max);
            let from_hit = centre - launch.hit.truncate();
            let pushed_share = kick.linear.length() / hardest.length().max(f32::MIN_POSITIVE);
            let wait_s = OPENING_S + SPREADING_S * (from_hit.length() / diameter).min(1.0) * (0.5 + patience);
            let scatter = (from_hit.normalize_or_zero() * outwards / 2.0).extend(lean * across);
            Path {
                centre,
                radius: reach.hypot(half_thickness) + margin,
                wait_s: if is_fixed { wait_s * (1.0 - pushed_share) } else { 0.0 },
                velocity: carried.linear + kick.linear + scatter * scatter_speed,
                spin: carried.angular + kick.angular + spin * Vec3::new(lean, lean, 0.5) * SCATTER_SPIN,
            }
        };
        Self { each: (0..launch.cells.len()).map(path).collect(), pose: launch.pose, half_thickness }
    }

    pub(super) fn gravity(&self) -> Vec3 {
        self.pose.rotation.inverse() * GRAVITY
    }

    /// What puts a unit cube round every piece, this long after the break.
    pub(super) fn enclosure(&self, time_s: f32) -> Transform {
        let (gravity, mut low, mut high) = (self.gravity(), Vec3::INFINITY, Vec3::NEG_INFINITY);
        for path in &self.each {
            let flight_s = (time_s - path.wait_s).max(0.0);
            let centre = path.centre.extend(0.0) + (path.velocity + gravity * flight_s / 2.0) * flight_s;
            let tilt = path.spin.truncate().length() * flight_s;
            let reach = Vec2::splat(path.radius).extend(path.radius.min(self.half_thickness + path.radius * tilt));
            (low, high) = (low.min(centre - reach), high.max(centre + reach));
        }
        self.pose * Transform::from_translation(low.midpoint(high)).with_scale(high - low)
    }
}
