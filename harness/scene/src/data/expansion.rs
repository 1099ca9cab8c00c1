//! Writes out each copy of a repeated object, with its shots, cuts, triggers and drags, and each round of a burst.

use shatterbench_fracture::DVec3;

use super::cut::Cut;
use super::drag::Drag;
use super::lists::Numbers;
use super::object::Object;
use super::scene::Scene;
use super::shot::{Aim, Shot};
use super::trigger::Trigger;

fn moved(point: [f64; 3], offset: DVec3) -> [f64; 3] {
    (DVec3::from(point) + offset).into()
}

fn moved_if_any(point: &Option<Numbers<3, 3>>, offset: DVec3) -> Option<Numbers<3, 3>> {
    point.as_ref().map(|point| Numbers(moved(point.padded(0.0), offset).into()))
}

fn each_moved(points: &[Numbers<3, 3>], offset: DVec3) -> Vec<Numbers<3, 3>> {
    points.iter().map(|point| Numbers(moved(point.padded(0.0), offset).into())).collect()
}

impl Scene {
    pub(crate) fn copies_of(&self, name: &str) -> Vec<(String, DVec3)> {
        self.objects.iter().find(|object| object.name == name).map(Object::each_copy).unwrap_or_default()
    }

    /// The same scene with an entry for each copy of an object, and for its shots, cuts, triggers and drags.
    pub fn expanded(&self) -> Scene {
        let names_of = |name: &String| self.copies_of(name).into_iter().map(|(name, _)| name);
        let objects = self.objects.iter().flat_map(|object| {
            let mut single = Object { repeat: None, ..object.clone() };
            if let Some(support) = &mut single.support {
                support.anchors = support.anchors.iter().flat_map(names_of).collect();
            }
            let copy =
                move |(name, offset)| Object { name, position: moved(single.position, offset), ..single.clone() };
            object.each_copy().into_iter().map(copy)
        });
        let cuts = self.cuts.iter().flat_map(|cut| {
            let copy = |(object, offset)| Cut { object, point: moved_if_any(&cut.point, offset), ..cut.clone() };
            self.copies_of(&cut.object).into_iter().map(copy)
        });
        let triggers = self.triggers.iter().flat_map(|trigger| {
            self.copies_of(&trigger.object).into_iter().map(|(object, offset)| {
                let by = trigger.by.clone().map(|by| if by == trigger.object { object.clone() } else { by });
                let sites = trigger.sites.as_ref().map(|sites| each_moved(sites, offset));
                Trigger { object, by, point: moved_if_any(&trigger.point, offset), sites, ..trigger.clone() }
            })
        });
        let drags = self.drags.iter().flat_map(|drag| {
            let copy = |(object, offset)| Drag { object, path: each_moved(&drag.path, offset), ..*drag };
            self.copies_of(&drag.object).into_iter().map(copy)
        });
        Scene {
            objects: objects.collect(),
            shots: self.shots.iter().flat_map(|shot| self.each_round(shot)).collect(),
            cuts: cuts.collect(),
            triggers: triggers.collect(),
            drags: drags.collect(),
            ..self.clone()
        }
    }

    /// Every round of a shot: the burst at the first copy, then the burst at the next.
    fn each_round(&self, shot: &Shot) -> Vec<Shot> {
        let copies = shot.each.as_ref().map_or_else(|| vec![(String::new(), DVec3::ZERO)], |each| self.copies_of(each));
        let rounds = copies.iter().flat_map(|copy| (0..shot.rounds()).map(move |round| (copy, round)));
        let single = |(((name, offset), round), number): ((&(String, DVec3), u32), u32)| {
            let mut at = shot.aim_of(round);
            match &mut at {
                Aim::Point(point) => *point = moved(*point, *offset),
                Aim::Piece(aim) if shot.each.as_ref() == Some(&aim.of) => aim.of.clone_from(name),
                Aim::Piece(_) => {}
            }
            let time_s = shot.time_s + shot.interval_s.unwrap_or(0.0) * f64::from(number);
            let from = moved(shot.from, *offset);
            Shot { time_s, from, at, each: None, count: None, interval_s: None, sweep_to: None, ..*shot }
        };
        rounds.zip(0..).map(single).collect()
    }
}
