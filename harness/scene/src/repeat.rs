//! Repeated objects, and the scene that has each copy written out.

use serde::{Deserialize, Serialize};
use shatterbench_fracture::DVec3;

use crate::error::Violation;
use crate::scene_rules::{COORDINATES, MAX_OBJECTS};
use crate::values::{Numbers, each_within, exactly, within};
use crate::{Aim, Cut, Drag, Object, Scene, Shot, Trigger};

/// Copies of an object, in a row or in rows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Repeat {
    count: u32,
    #[serde(deserialize_with = "exactly")]
    step: [f64; 3],
    per_row: Option<u32>,
    row_step: Option<Numbers<3, 3>>,
}

impl Repeat {
    fn offsets(&self) -> impl Iterator<Item = DVec3> {
        let per_row = self.per_row.unwrap_or(u32::MAX);
        let row_step = DVec3::from(self.row_step.as_ref().map_or([0.0; 3], |step| step.padded(0.0)));
        let step = DVec3::from(self.step);
        (0..self.count).map(move |copy| step * f64::from(copy % per_row) + row_step * f64::from(copy / per_row))
    }

    pub(crate) fn validate(&self, prefix: &str, position: [f64; 3]) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        within(&key("count"), self.count, 1..=MAX_OBJECTS as u32)?;
        self.per_row.map_or(Ok(()), |count| within(&key("per_row"), count, 1..=MAX_OBJECTS as u32))?;
        if self.per_row.is_some() != self.row_step.is_some() {
            return Err(Violation::new(
                prefix,
                "rows need both `per_row` and `row_step`",
                "add the other, or remove this one",
            ));
        }
        for (name, step) in [("step", &self.step[..]), ("row_step", self.row_step.as_deref().unwrap_or(&[1.0]))] {
            each_within(&key(name), step, COORDINATES)?;
            if step.iter().all(|length| *length == 0.0) {
                return Err(Violation::new(
                    key(name),
                    "the copies would stand in one place",
                    format!("give `{name}` a length"),
                ));
            }
        }
        if self.offsets().any(|offset| (offset + DVec3::from(position)).abs().max_element() > *COORDINATES.end()) {
            let cause = format!("a copy would stand more than {} m from the origin", COORDINATES.end());
            return Err(Violation::new(key("count"), cause, "use fewer copies, a shorter step, or rows"));
        }
        Ok(())
    }
}

impl Object {
    /// How many of it there are.
    pub fn copies(&self) -> u32 {
        self.repeat.as_ref().map_or(1, |repeat| repeat.count)
    }

    /// The name and the offset of each copy.
    pub(crate) fn each_copy(&self) -> Vec<(String, DVec3)> {
        let Some(repeat) = &self.repeat else { return vec![(self.name.clone(), DVec3::ZERO)] };
        repeat.offsets().zip(1..).map(|(offset, number)| (format!("{}-{number}", self.name), offset)).collect()
    }
}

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
            shots: self.shots.iter().flat_map(|shot| self.each_shot(shot)).collect(),
            cuts: cuts.collect(),
            triggers: triggers.collect(),
            drags: drags.collect(),
            ..self.clone()
        }
    }

    pub(crate) fn each_shot(&self, shot: &Shot) -> Vec<Shot> {
        let Some(each) = &shot.each else { return vec![shot.clone()] };
        let copy = |((name, offset), number): ((String, DVec3), u32)| {
            let mut at = shot.at.clone();
            match &mut at {
                Aim::Point(point) => *point = moved(*point, offset),
                Aim::Piece(aim) if aim.of == *each => aim.of = name,
                Aim::Piece(_) => {}
            }
            let time_s = shot.time_s + shot.interval_s.unwrap_or(0.0) * f64::from(number);
            Shot { time_s, from: moved(shot.from, offset), at, each: None, interval_s: None, ..*shot }
        };
        self.copies_of(each).into_iter().zip(0..).map(copy).collect()
    }
}
