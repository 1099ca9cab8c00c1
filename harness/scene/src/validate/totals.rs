//! Limits on what a scene adds up to, with every copy of a repeated object counted.

use std::collections::BTreeSet;

use super::values::at_most;
use crate::data::drag::Drag;
use crate::data::object::Object;
use crate::data::prefab_pieces::PREFAB;
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::ranges::{MAX_CUTS, MAX_OBJECTS, MAX_SHOTS, MAX_TRIGGERS};

/// `prefab` makes its pieces at load, before a frame could show that there are too many.
const MAX_PIECES: u64 = 200_000;
const MAX_DRAGS: usize = 2000;
/// Ten minutes with a point in every frame, which leaves a file well within its limit.
const MAX_PATH_POINTS: usize = 36_000;

impl Scene {
    pub(super) fn validate_totals(&self) -> Result<(), Violation> {
        self.validate_rounds()?;
        self.validate_copies()?;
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
        let Some(repeated) = self.objects.iter().rposition(|object| object.repeat.is_some()) else { return Ok(()) };
        let key = format!("object.{repeated}.repeat.count");
        for (plural, count, most) in [
            ("objects", self.objects.iter().map(|object| object.copies() as usize).sum(), MAX_OBJECTS),
            ("shots", self.count_rounds(), MAX_SHOTS),
            ("cuts", self.count_copies(self.cuts.iter().map(|cut| Some(&cut.object))), MAX_CUTS),
            ("triggers", self.count_copies(self.triggers.iter().map(|trigger| Some(&trigger.object))), MAX_TRIGGERS),
        ] {
            if count > most {
                return Err(Violation::new(
                    key,
                    format!("with the copies, there would be {count} {plural}"),
                    format!("keep it to {most}"),
                ));
            }
        }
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

    fn validate_piece_totals(&self) -> Result<(), Violation> {
        let pieces_of = |object: &Object| u64::from(self.fracture_of(object).pieces) * u64::from(object.copies());
        let pieces: u64 = self.breakables().map(pieces_of).sum();
        if pieces > MAX_PIECES {
            let cause = format!("the breakable objects would make {pieces} pieces in all");
            return Err(Violation::new("fracture.pieces", cause, format!("keep it to {MAX_PIECES}")));
        }

        let prepared = self.prepared_pieces();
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

    /// Counts the drags and their points, with those of every copy.
    pub(crate) fn validate_drag_totals(&self) -> Result<(), Violation> {
        at_most("drag", self.drags.len(), MAX_DRAGS)?;
        let copies = |drag: &Drag| self.count_copies([Some(&drag.object)].into_iter());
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

    /// One for each entry, or as many as the object that it names has copies.
    fn count_copies<'a>(&self, names: impl Iterator<Item = Option<&'a String>>) -> usize {
        let named = |name: &String| self.objects.iter().find(|object| object.name == *name);
        names.map(|name| name.and_then(named).map_or(1, |object| object.copies() as usize)).sum()
    }
}
