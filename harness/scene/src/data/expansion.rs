//! Expands a scene into an entry for each copy of a repeated object, match of a pattern and round of a burst.

use shatterbench_fracture::DVec3;

use super::cut::Cut;
use super::drag::Drag;
use super::lists::Numbers;
use super::lookup::{ObjectFilter, ObjectLookup};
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
    /// Returns the scene with an entry for each copy of an object and each round of a burst, and with names in place of
    /// patterns.
    pub fn expanded(&self) -> Scene {
        let lookup = ObjectLookup::of(self);
        Scene {
            objects: self.objects.iter().flat_map(|object| lookup.expand_object(object)).collect(),
            shots: self.shots.iter().flat_map(|shot| lookup.expand_shot(shot)).collect(),
            cuts: self.cuts.iter().flat_map(|cut| lookup.expand_cut(cut)).collect(),
            triggers: self.triggers.iter().flat_map(|trigger| lookup.expand_trigger(trigger)).collect(),
            drags: self.drags.iter().flat_map(|drag| lookup.expand_drag(drag)).collect(),
            ..self.clone()
        }
    }
}

impl ObjectLookup<'_> {
    /// Returns the name of each copy of each object that `text` names or matches, with its offset from that object's
    /// first copy.
    fn copies_of(&self, text: &str, filter: ObjectFilter) -> Vec<(String, DVec3)> {
        self.find(text, filter).objects.iter().flat_map(|object| object.each_copy()).collect()
    }

    /// Returns the name of each copy of each object that `text` names or matches, with its offset from the first copy
    /// of the first such object.
    fn copies_from_first(&self, text: &str, filter: ObjectFilter) -> Vec<(String, DVec3)> {
        let objects = &self.find(text, filter).objects;
        let copies_of = |object: &&Object| {
            let shift = DVec3::from(object.position) - DVec3::from(objects[0].position);
            object.each_copy().into_iter().map(move |(name, offset)| (name, offset + shift))
        };
        objects.iter().flat_map(copies_of).collect()
    }

    /// Returns the name of the first object that `text` names or matches, or `text` itself if there is none.
    fn name_of(&self, text: &str, filter: ObjectFilter) -> String {
        self.find(text, filter).objects.first().map_or(text, |object| &object.name).into()
    }

    fn expand_object(&self, object: &Object) -> Vec<Object> {
        let mut single = Object { repeat: None, ..object.clone() };
        if let Some(support) = &mut single.support {
            let found =
                support.anchors.iter().flat_map(|anchor| self.find(anchor, ObjectFilter::Fixed).objects.clone());
            let others = found.filter(|anchor| anchor.name != object.name);
            support.anchors = others.flat_map(Object::each_copy).map(|(name, _)| name).collect();
        }
        let copy = |(name, offset)| Object { name, position: moved(single.position, offset), ..single.clone() };
        object.each_copy().into_iter().map(copy).collect()
    }

    fn expand_cut(&self, cut: &Cut) -> Vec<Cut> {
        let copy = |(object, offset)| Cut { object, point: moved_if_any(&cut.point, offset), ..cut.clone() };
        self.copies_of(&cut.object, ObjectFilter::Breakable).into_iter().map(copy).collect()
    }

    fn expand_trigger(&self, trigger: &Trigger) -> Vec<Trigger> {
        let copy = |(object, offset): (String, DVec3)| {
            let name_by = |by: &String| {
                if *by == trigger.object { object.clone() } else { self.name_of(by, ObjectFilter::Dynamic) }
            };
            let by = trigger.by.as_ref().map(name_by);
            let sites = trigger.sites.as_ref().map(|sites| each_moved(sites, offset));
            Trigger { object, by, point: moved_if_any(&trigger.point, offset), sites, ..trigger.clone() }
        };
        self.copies_of(&trigger.object, ObjectFilter::Breakable).into_iter().map(copy).collect()
    }

    fn expand_drag(&self, drag: &Drag) -> Vec<Drag> {
        let copy = |(object, offset)| Drag { object, path: each_moved(&drag.path, offset), ..*drag };
        self.copies_from_first(&drag.object, ObjectFilter::Draggable).into_iter().map(copy).collect()
    }

    /// Returns a single-round shot for every round: the whole burst at the first copy, then the burst at the next.
    fn expand_shot(&self, shot: &Shot) -> Vec<Shot> {
        let copies = match &shot.each {
            Some(each) => self.copies_from_first(each, ObjectFilter::for_each_of(shot)),
            None => vec![(String::new(), DVec3::ZERO)],
        };
        let rounds = copies.iter().flat_map(|copy| (0..shot.rounds()).map(move |round| (copy, round)));
        let single = |(((name, offset), round), number): ((&(String, DVec3), u32), u32)| {
            let mut at = shot.aim_of(round);
            match &mut at {
                Aim::Point(point) => *point = moved(*point, *offset),
                Aim::Piece(aim) if shot.each.as_ref() == Some(&aim.of) => aim.of.clone_from(name),
                Aim::Piece(aim) => aim.of = self.name_of(&aim.of, ObjectFilter::Breakable),
            }
            let time_s = shot.time_s + shot.interval_s.unwrap_or(0.0) * f64::from(number);
            let from = moved(shot.from, *offset);
            Shot { time_s, from, at, each: None, count: None, interval_s: None, sweep_to: None, ..*shot }
        };
        rounds.zip(0..).map(single).collect()
    }
}
