//! Limits on what a scene adds up to, with every copy of a repeated object counted.

use std::collections::BTreeSet;

use super::values::at_most;
use crate::data::drag::Drag;
use crate::data::lookup::{ObjectFilter, ObjectLookup};
use crate::data::object::Object;
use crate::data::prefab_pieces::PREFAB;
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::ranges::{MAX_CUTS, MAX_OBJECTS, MAX_SHOTS, MAX_TRIGGERS};

/// The most pieces that a scene's objects may break into. `prefab` makes its pieces at load, before a frame could show
/// that there are too many.
const MAX_PIECES: u64 = 200_000;
/// The most pairs of an object and an anchor. Expansion gives each object the name of each of its anchors, so the pairs
/// can grow as the square of a level's size.
const MAX_ANCHORS: usize = 4_000_000;
const MAX_DRAGS: usize = 2000;
/// The most points in all drag paths together: ten minutes with a point in every frame, which keeps a saved scene well
/// within the limit on a file's size.
const MAX_PATH_POINTS: usize = 36_000;

impl Scene {
    pub(super) fn validate_totals(&self) -> Result<(), Violation> {
        self.validate_rounds()?;
        self.validate_copies()?;
        self.validate_anchor_totals()?;
        self.validate_piece_totals()?;
        // A ball hits each object once at most. A cut, a trigger or a blast can break any number of pieces.
        let breaks_without_balls =
            self.cuts.len() + self.triggers.len() + self.blasts.len() > 0 && self.breakables().next().is_some();
        let possible = self.count_rounds() * self.breakables().map(|object| object.copies() as usize).sum::<usize>();
        for (key, expected) in
            [("expect.min_breaks", self.expect.min_breaks), ("expect.min_hits", self.expect.min_hits)]
        {
            if expected as usize > possible && (!breaks_without_balls || key == "expect.min_hits") {
                let cause = format!("`{key}` is {expected}, but the shots and breakable objects allow only {possible}");
                return Err(Violation::new(
                    key,
                    cause,
                    "lower it, add a `[[shot]]`, or set `breakable = true` on an object",
                ));
            }
        }
        Ok(())
    }

    fn validate_rounds(&self) -> Result<(), Violation> {
        let longest = self.shots.iter().enumerate().max_by_key(|(_, shot)| shot.rounds());
        match (longest.filter(|(_, shot)| shot.rounds() > 1), self.count_rounds()) {
            (Some((index, _)), rounds) if rounds > MAX_SHOTS => Err(Violation::new(
                format!("shot.{index}.count"),
                format!("with every round of the bursts, there would be {rounds} shots"),
                format!("keep it to {MAX_SHOTS}"),
            )),
            _ => Ok(()),
        }
    }

    fn validate_copies(&self) -> Result<(), Violation> {
        let lookup = ObjectLookup::of(self);
        let repeated = self.objects.iter().rposition(|object| object.repeat.is_some());
        let key_or = |list: &str| repeated.map_or(list.into(), |repeated| format!("object.{repeated}.repeat.count"));
        let breakables_of = |text: &String| lookup.find(text, ObjectFilter::Breakable).copies;
        for (list, count, most) in [
            ("object", self.objects.iter().map(|object| object.copies() as usize).sum(), MAX_OBJECTS),
            ("shot", self.count_rounds(), MAX_SHOTS),
            ("cut", self.cuts.iter().map(|cut| breakables_of(&cut.object)).sum(), MAX_CUTS),
            ("trigger", self.triggers.iter().map(|trigger| breakables_of(&trigger.object)).sum(), MAX_TRIGGERS),
        ] {
            if count > most {
                let cause = format!("with every copy and every match of a pattern, there would be {count} {list}s");
                return Err(Violation::new(key_or(list), cause, format!("keep it to {most}")));
            }
        }
        let key = key_or("object");
        let mut names = BTreeSet::new();
        match self.objects.iter().flat_map(Object::each_copy).find(|(name, _)| !names.insert(name.clone())) {
            Some((name, _)) => Err(Violation::new(
                key,
                format!("a copy would be named `{name}`, as another object is"),
                "rename that object",
            )),
            None => Ok(()),
        }
    }

    fn validate_anchor_totals(&self) -> Result<(), Violation> {
        let (lookup, mut total) = (ObjectLookup::of(self), 0);
        for (index, object) in self.objects.iter().enumerate() {
            let anchors = object.support.iter().flat_map(|support| &support.anchors);
            total +=
                object.copies() as usize * anchors.map(|it| lookup.find(it, ObjectFilter::Fixed).copies).sum::<usize>();
            if total > MAX_ANCHORS {
                let cause = format!("there would be more than {MAX_ANCHORS} pairs of an object and an anchor");
                let help = "leave `anchors` out, and each object is held by what it touches";
                return Err(Violation::new(format!("object.{index}.support.anchors"), cause, help));
            }
        }
        Ok(())
    }

    fn validate_piece_totals(&self) -> Result<(), Violation> {
        let pieces_of = |object: &Object| u64::from(self.fracture_of(object).pieces) * u64::from(object.copies());
        let pieces: u64 = self.breakables().map(pieces_of).sum();
        if pieces > MAX_PIECES {
            let cause = format!("the breakable objects would make {pieces} pieces in all");
            return Err(Violation::new("fracture.pieces", cause, format!("keep it to {MAX_PIECES}")));
        }

        let prepared = self.prepared_pieces_by_object();
        let total: u64 = prepared.iter().map(|(_, pieces)| pieces).sum();
        let Some(&(index, most)) = prepared.iter().max_by_key(|(_, pieces)| *pieces).filter(|_| total > MAX_PIECES)
        else {
            return Ok(());
        };
        let object = &self.objects[index];
        let name = if self.fracture_of(object).prefab_depth > 0 { "prefab_depth" } else { "variants" };
        let is_own = object.fracture.as_ref().is_some_and(|own| own.prefab_depth.or(own.variants).is_some());
        let key = if is_own { format!("object.{index}.fracture.{name}") } else { format!("fracture.{name}") };
        let cause = format!("`{PREFAB}` would prepare {total} pieces, {most} of them for `{}`", object.name);
        let help =
            format!("keep it to {MAX_PIECES}: lower `fracture.prefab_depth`, `fracture.variants` or `fracture.pieces`");
        Err(Violation::new(key, cause, help))
    }

    /// Checks the numbers of drags and of their points, with every copy counted.
    pub(crate) fn validate_drag_totals(&self) -> Result<(), Violation> {
        at_most("drag", self.drags.len(), MAX_DRAGS)?;
        let lookup = ObjectLookup::of(self);
        let copies = |drag: &Drag| lookup.find(&drag.object, ObjectFilter::Draggable).copies;
        let (drags, points) = (self.drags.iter().map(|drag| (copies(drag), drag.path.len())))
            .fold((0, 0), |(drags, points), (copies, length)| (drags + copies, points + copies * length));
        for (plural, count, most) in [("drags", drags, MAX_DRAGS), ("points of paths", points, MAX_PATH_POINTS)] {
            if count > most {
                let cause = format!("there would be {count} {plural} in all");
                return Err(Violation::new("drag", cause, format!("keep it to {most}")));
            }
        }
        Ok(())
    }
}
