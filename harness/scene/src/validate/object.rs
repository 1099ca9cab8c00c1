//! Rules for `[[object]]`.

use shatterbench_fracture::DVec3;

use super::values::{each_within, usable_name, within};
use crate::data::fracture::FractureKeys;
use crate::data::object::Object;
use crate::data::repeat::Repeat;
use crate::data::scene::Scene;
use crate::error::Violation;
use crate::ranges::{COORDINATES, MAX_OBJECTS, SIZES};
use crate::suggest::suggestion;

impl Scene {
    pub(super) fn validate_object(&self, index: usize, object: &Object) -> Result<(), Violation> {
        let key = |name: &str| format!("object.{index}.{name}");
        object.validate(&format!("object.{index}"))?;
        if self.objects[..index].iter().any(|earlier| earlier.name == object.name) {
            let cause = format!("two objects are named `{}`", object.name);
            return Err(Violation::new(key("name"), cause, "give each its own name"));
        }
        if !self.materials.names().any(|name| name == object.material) {
            let help = suggestion(&object.material, self.materials.names());
            return Err(Violation::new(key("material"), format!("unknown material `{}`", object.material), help));
        }
        let Some(support) = &object.support else { return Ok(()) };
        let fixed = || self.objects.iter().filter(|other| !other.dynamic).map(|other| other.name.as_str());
        for (place, anchor) in support.anchors.iter().enumerate() {
            let key = key(&format!("support.anchors.{place}"));
            if !fixed().any(|name| name == anchor) {
                let cause = format!("no fixed object is named `{anchor}`");
                return Err(Violation::new(key, cause, suggestion(anchor, fixed())));
            }
            if *anchor == object.name {
                let help = "name what it stands on, or leave `anchors` out";
                return Err(Violation::new(key, format!("`{anchor}` cannot be its own anchor"), help));
            }
        }
        Ok(())
    }
}

impl Object {
    fn validate(&self, prefix: &str) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        let refuse =
            |name: &str, cause: &str, help| Err(Violation::new(key(name), format!("`{}` {cause}", self.name), help));
        usable_name(&key("name"), &self.name)?;
        match (&self.size, &self.mesh) {
            (None, None) => return refuse("name", "has no shape", "add `box = [x, y, z]` or `mesh = \"FILE\"`"),
            (Some(_), Some(_)) => return refuse("mesh", "has both a `box` and a `mesh`", "keep one of them"),
            (Some(size), None) => each_within(&key("box"), size, SIZES)?,
            (None, Some(_)) => {}
        }
        let for_meshes = [
            ("scale", self.scale.is_some()),
            ("node", self.node.is_some()),
            ("origin", self.origin.is_some()),
            ("thickness", self.thickness.is_some()),
            ("hollow", self.hollow.is_some()),
            ("prefab_mesh", self.prefab_mesh.is_some()),
        ];
        if let Some((name, _)) = for_meshes.into_iter().find(|(_, is_set)| *is_set && self.mesh.is_none()) {
            return refuse(
                name,
                &format!("is a box, and `{name}` is for a mesh"),
                "remove it, or use `mesh` for `box`",
            );
        }
        for (name, length) in [("scale", self.scale), ("thickness", self.thickness), ("hollow", self.hollow)] {
            length.map_or(Ok(()), |length| within(&key(name), length, 0.000_001..=1_000_000.0))?;
        }
        each_within(&key("origin"), self.origin.as_deref().unwrap_or_default(), -1e9..=1e9)?;
        each_within(&key("position"), &self.position, COORDINATES)?;
        each_within(&key("rotation_deg"), &self.rotation_deg, -360.0..=360.0)?;
        for (name, motion, most) in [("velocity", &self.velocity, 1000.0), ("spin_deg", &self.spin_deg, 36_000.0)] {
            each_within(&key(name), motion.as_deref().unwrap_or_default(), -most..=most)?;
            if motion.is_some() && !self.dynamic {
                return refuse(name, "is fixed, so it cannot move", "add `dynamic = true`");
            }
        }
        self.repeat.as_ref().map_or(Ok(()), |repeat| repeat.validate(&key("repeat"), self.position))?;
        if let Some(support) = &self.support {
            within(&key("support.reach"), support.reach, 0.0..=10_000.0)?;
            within(&key("support.gap"), support.gap, 0.0..=1.0)?;
            if self.dynamic || !self.breakable {
                return refuse(
                    "support",
                    "has support, which is for a fixed, breakable object",
                    "set `breakable = true`, and not `dynamic`",
                );
            }
        }
        if self.method.is_some() && !self.breakable {
            return refuse("method", "has a method, but cannot break", "add `breakable = true`");
        }
        match (&self.fracture, &self.prefab_mesh) {
            (Some(_), _) if !self.breakable => {
                refuse("fracture", "has fracture settings, but cannot break", "add `breakable = true`")
            }
            (_, Some(_)) if !self.breakable => {
                refuse("prefab_mesh", "has pieces, but cannot break", "add `breakable = true`")
            }
            (Some(FractureKeys { variants: Some(2..), .. }), Some(_)) => refuse(
                "fracture.variants",
                "has a `prefab_mesh`, which is one pattern, so it cannot have several `variants`",
                "keep one of them",
            ),
            (fracture, _) => fracture.as_ref().map_or(Ok(()), |fracture| fracture.validate(&key("fracture"))),
        }
    }
}

impl Repeat {
    fn validate(&self, prefix: &str, position: [f64; 3]) -> Result<(), Violation> {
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
