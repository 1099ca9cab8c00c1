use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::prelude::Collider;

/// An explosion. Trigger this event, and it takes effect before Rapier's next step.
///
/// A body receives `energy_j` times the share of all directions that its bounding box covers, fading linearly to
/// nothing at `radius`. If that energy reaches the body's `break_energy_j`, the body breaks, with the pattern centred
/// on its point nearest to the blast. A tenth of the energy received throws the pieces, or the body itself if that is
/// loose.
///
/// Everything but loose debris shields what is behind it. A body that the blast breaks lets through the energy that was
/// not needed to break it.
#[derive(Event, Reflect, Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Blast {
    /// The centre of the explosion, in world space.
    pub position: Vec3,
    /// The distance at which the explosion has faded to nothing, in metres.
    pub radius: f32,
    /// The total energy sent out in all directions, in joules.
    pub energy_j: f32,
    /// The entity that caused the explosion. The events that report its effects name this entity.
    pub by: Option<Entity>,
}

impl Blast {
    /// Creates an explosion that reaches as far as `radius`.
    pub fn new(position: Vec3, radius: f32, energy_j: f32) -> Self {
        Self { position, radius, energy_j, by: None }
    }

    /// Sets the entity that caused the explosion, such as the player who threw a grenade.
    pub fn by(self, entity: Entity) -> Self {
        Self { by: Some(entity), ..self }
    }

    /// Returns the energy in joules that would reach an unshielded collider, and the nearest point of its surface.
    /// Returns `None` if the collider is out of reach.
    pub(crate) fn arrival_at(&self, collider: &Collider, pose: &Transform) -> Option<(f32, Vec3)> {
        let pose = Pose::from_parts(pose.translation, pose.rotation);
        let (centre, bounds) = (pose.inverse_transform_point(self.position), collider.raw.compute_local_aabb());
        if centre.max(bounds.mins).min(bounds.maxs).distance(centre) >= self.radius {
            return None;
        }
        let nearest = collider.raw.project_local_point(centre, false);
        let fade = if nearest.is_inside { 1.0 } else { 1.0 - nearest.point.distance(centre) / self.radius };
        let energy_j = self.energy_j * fade * solid_angle_share(bounds.mins - centre, bounds.maxs - centre);
        (energy_j > 0.0).then(|| (energy_j, pose.transform_point(nearest.point)))
    }
}

/// Returns the solid angle of a box as seen from the origin, divided by 4π. It sums the solid angles of the visible
/// faces.
fn solid_angle_share(low: Vec3, high: Vec3) -> f32 {
    let gaps = low.max(-high);
    if gaps.max_element() <= 0.0 {
        return 1.0;
    }
    let of_face = |axis: usize| {
        // A small, far face's solid angle is the difference of nearly equal angles, which needs `f64`.
        let height = f64::from(gaps[axis]);
        let [[left, right], [bottom, top]] =
            [1, 2].map(|turn| [low, high].map(|end| f64::from(end[(axis + turn) % 3])));
        let to_corner = |x: f64, y: f64| libm::atan2(x * y, height * (x * x + y * y + height * height).sqrt());
        (to_corner(right, top) - to_corner(left, top) - to_corner(right, bottom) + to_corner(left, bottom)) as f32
    };
    (0..3).filter(|&axis| gaps[axis] > 0.0).map(of_face).sum::<f32>() / (4.0 * PI)
}

#[cfg(test)]
mod tests {
    use bevy::math::bounding::{Aabb3d, RayCast3d};

    use super::*;

    #[test]
    fn a_boxs_solid_angle_share_is_the_share_of_rays_that_hit_it() {
        const RAYS: u32 = 40_000;
        // The rays are spread evenly over the sphere by a Fibonacci lattice.
        let ray = |index: u32| {
            let z = 1.0 - (2 * index + 1) as f32 / RAYS as f32;
            let turn = (f64::from(index) * 2.399_963_229_728_653) % std::f64::consts::TAU;
            RayCast3d::new(
                Vec3::ZERO,
                Dir3::new((Vec2::from_angle(turn as f32) * (1.0 - z * z).sqrt()).extend(z)).unwrap(),
                99.0,
            )
        };
        for low in [vec3(-1.0, -1.0, 1.0), vec3(0.5, -0.2, -3.0), vec3(0.3, 0.4, 0.5), vec3(-0.5, -0.5, -0.5)] {
            let high = low + vec3(2.0, 2.0, 1.0);
            let bounds = Aabb3d { min: low.into(), max: high.into() };
            let met = (0..RAYS).filter(|&index| ray(index).aabb_intersection_at(&bounds).is_some()).count();
            assert!((solid_angle_share(low, high) - met as f32 / RAYS as f32).abs() < 1e-3, "{low}");
        }
    }
}
