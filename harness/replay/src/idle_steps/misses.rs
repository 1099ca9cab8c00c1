//! Explains why a step that was carried out hit nothing, as far as the scene and its final state can tell.

use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;
use shatterbench_results::EventKind;
use shatterbench_scene::{Aim, Blast, Cut, FRAMES_PER_SECOND, Object, ScriptStep, Shot, StepKind};

use super::{FinishedRun, three_digits};

impl FinishedRun<'_> {
    pub(super) fn why_missed(&self, ScriptStep { kind, index }: ScriptStep) -> String {
        match kind {
            StepKind::Shot => self.why_shot_missed(&self.scene.shots[index]),
            StepKind::Cut => self.why_cut_missed(&self.scene.cuts[index]),
            StepKind::Blast => self.why_blast_missed(&self.scene.blasts[index]),
            _ => {
                let object = &self.scene.triggers[index].object;
                format!("`{object}` had already broken, and a trigger breaks only a whole object. Remove it")
            }
        }
    }

    fn breakable_nearest(&self, point: DVec3) -> Option<(&Object, f64)> {
        let breakables = self.scene.objects.iter().filter(|object| object.breakable);
        breakables.map(|object| (object, point.distance(object.position.into()))).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn has_broken_by(&self, object: &Object, frame: f64) -> bool {
        let mut breaks = self.events.iter().filter(|event| event.kind == EventKind::Break);
        breaks.any(|event| event.object == object.name && f64::from(event.frame) <= frame)
    }

    /// Returns the first fixed, unbreakable object on a line segment.
    fn obstacle(&self, from: Vec3, to: Vec3) -> Option<&Object> {
        let objects = self.scene.objects.iter().zip(&self.objects.entities);
        let met = objects.filter(|(object, _)| !object.breakable && !object.dynamic).filter_map(|(object, &entity)| {
            let (collider, pose) = (self.world.get::<Collider>(entity)?, self.world.get::<Transform>(entity)?);
            Some((object, collider.cast_ray(pose.translation, pose.rotation, from, to - from, 1.0, true)?))
        });
        met.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(object, _)| object)
    }

    fn why_shot_missed(&self, shot: &Shot) -> String {
        let target = match &shot.at {
            Aim::Point(point) => self.breakable_nearest((*point).into()).map(|(object, _)| (object, *point)),
            Aim::Piece(aim) => self.named(&aim.of).map(|object| (object, object.position)),
        };
        let Some((object, at)) = target else { return NOTHING_BREAKABLE.into() };
        let (name, [from, at]) = (&object.name, [shot.from, at].map(DVec3::from));
        let arrival_s = shot.time_s + from.distance(at) / shot.speed;
        let was_broken = self.has_broken_by(object, arrival_s * FRAMES_PER_SECOND);
        let is_at_point = matches!(shot.at, Aim::Point(_));
        if was_broken && self.abilities_for(object).makes_no_bodies {
            format!("the pieces of `{name}` are only drawn, so nothing can hit them")
        } else if arrival_s >= self.scene.duration_s {
            format!(
                "the scene ends before its ball arrives, at about {} s. Raise `duration_s`",
                three_digits(arrival_s)
            )
        } else if let Some(obstacle) =
            self.obstacle(from.as_vec3(), at.as_vec3()).filter(|_| is_at_point || !was_broken)
        {
            format!("its ball hit nothing breakable, and `{}` is in its way. Move `from` or `at`", obstacle.name)
        } else if is_at_point {
            let distance = three_digits(at.distance(object.position.into()));
            let (state, help) = if was_broken { (", and had broken", ", or aim at a `piece`") } else { ("", "") };
            format!(
                "its ball hit nothing breakable; the nearest, `{name}`, has its `position` {distance} m from `at`{state}. \
                 Move `at`{help}"
            )
        } else {
            format!(
                "its ball missed the pieces of `{name}`, which were moving, hidden or gone. Raise `speed`, or move `from`"
            )
        }
    }

    fn why_cut_missed(&self, cut: &Cut) -> String {
        let name = &cut.object;
        let broken = self.named(name).filter(|object| self.has_broken_by(object, cut.frame().into()));
        let method = broken.and_then(|object| self.setup.method_of(object));
        if let Some(method) = method.filter(|method| !method.abilities().fractures_at_hit) {
            return format!("`{name}` had already broken, and `{}` cannot cut its pieces", method.name());
        }
        let Some((point, object)) = cut.point().zip(self.named(name)) else {
            return format!("no piece of `{name}` was left to cut. Put it earlier, or let `[limits]` keep the pieces");
        };
        let distance = DVec3::from(cut.normal).normalize().dot(DVec3::from(point) - DVec3::from(object.position));
        format!(
            "its plane crossed no piece of `{name}`, and passes {} m from that object's `position`. Move `point`, which \
             is a point of the world",
            three_digits(distance.abs())
        )
    }

    fn why_blast_missed(&self, blast: &Blast) -> String {
        let Some((object, distance)) = self.breakable_nearest(blast.position.into()) else {
            return NOTHING_BREAKABLE.into();
        };
        format!(
            "nothing breakable or loose was within its `radius` of {} m; `{}` has its `position` {} m away. Move it, or \
             raise `radius`",
            blast.radius,
            object.name,
            three_digits(distance)
        )
    }
}

const NOTHING_BREAKABLE: &str = "no object can break. Set `breakable = true` on one";
