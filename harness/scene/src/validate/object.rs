//! Rules for `[[object]]`.

use std::ops::RangeInclusive;

use shatterbench_fracture::DVec3;

use super::values::{each_within, usable_name, within};
use crate::data::fracture::FractureKeys;
use crate::data::lookup::{ObjectFilter, ObjectLookup};
use crate::data::object::Object;
use crate::data::repeat::Repeat;
use crate::error::Violation;
use crate::ranges::{COORDINATES, MAX_OBJECTS, SIZES};
use crate::suggest::suggestion;

/// The range of a mesh's `scale`, and of a wall's thickness in the mesh's units.
const MESH_LENGTHS: RangeInclusive<f64> = 0.000_001..=1_000_000.0;

impl ObjectLookup<'_> {
    pub(super) fn validate_object(&self, index: usize, object: &Object) -> Result<(), Violation> {
        let key = |name: &str| format!("object.{index}.{name}");
        object.validate(&format!("object.{index}"))?;
        if self.index_of(&object.name) != Some(index) {
            let cause = format!("two objects are named `{}`", object.name);
            return Err(Violation::new(key("name"), cause, "give each its own name"));
        }
        if !self.scene.materials.names().any(|name| name == object.material) {
            let help = suggestion(&object.material, self.scene.materials.names());
            return Err(Violation::new(key("material"), format!("unknown material `{}`", object.material), help));
        }
        Ok(())
    }

    pub(super) fn validate_anchors(&self, index: usize, object: &Object) -> Result<(), Violation> {
        let anchors = object.support.as_ref().map_or(&[][..], |support| &support.anchors);
        let mut has_another = anchors.is_empty();
        for (place, anchor) in anchors.iter().enumerate() {
            let found =
                self.require_matches(format!("object.{index}.support.anchors.{place}"), anchor, ObjectFilter::Fixed)?;
            has_another |= found.objects.iter().any(|anchor| anchor.name != object.name);
        }
        if has_another {
            return Ok(());
        }
        let (cause, help) =
            (format!("`{}` cannot be its own anchor", object.name), "name what it stands on, or leave `anchors` out");
        Err(Violation::new(format!("object.{index}.support.anchors"), cause, help))
    }
}

impl Object {
    pub(crate) fn validate_placement(&self, prefix: &str) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        self.scale.map_or(Ok(()), |scale| within(&key("scale"), scale, MESH_LENGTHS))?;
        each_within(&key("origin"), &self.origin_point(), -1e9..=1e9)?;
        each_within(&key("position"), &self.position, COORDINATES)?;
        each_within(&key("rotation_deg"), &self.rotation_deg, -360.0..=360.0)
    }

    /// Checks the keys that concern levels. Entries with `nodes` are expanded before validation, so an object can only
    /// have `nodes` from an override that picked it by name.
    fn validate_level_keys(&self, prefix: &str) -> Result<(), Violation> {
        let (key, cause, help) = match &self.instance_of {
            _ if self.nodes.is_some() => {
                ("nodes", "cannot have `nodes`", "pick its entry by index, as in `object.1.nodes`")
            }
            _ if self.extras.is_some() => ("extras", "cannot have `extras`", "give that key to an entry with `nodes`"),
            Some(_) if self.node.is_some() => ("node", "has both `instance_of` and `node`", "keep one of them"),
            Some(names) if names.0.is_empty() => ("instance_of", "is an instance of nothing", "name a node"),
            _ => return Ok(()),
        };
        Err(Violation::new(format!("{prefix}.{key}"), format!("`{}` is one object, and {cause}", self.name), help))
    }

    fn validate(&self, prefix: &str) -> Result<(), Violation> {
        let key = |name: &str| format!("{prefix}.{name}");
        let refuse =
            |name: &str, cause: &str, help| Err(Violation::new(key(name), format!("`{}` {cause}", self.name), help));
        if self.name.is_empty() {
            let help = "add `name`, or `nodes` to make an object of each node in a file";
            return Err(Violation::new(key("name"), "the key `name` is missing or empty", help));
        }
        usable_name(&key("name"), &self.name)?;
        self.validate_level_keys(prefix)?;
        match (&self.size, &self.mesh) {
            (None, None) => return refuse("name", "has no shape", "add `box = [x, y, z]` or `mesh = \"FILE\"`"),
            (Some(_), Some(_)) => return refuse("mesh", "has both a `box` and a `mesh`", "keep one of them"),
            (Some(size), None) => each_within(&key("box"), size, SIZES)?,
            (None, Some(_)) => {}
        }
        let for_meshes = [
            ("scale", self.scale.is_some()),
            ("node", self.node.is_some()),
            ("instance_of", self.instance_of.is_some()),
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
        for (name, length) in [("thickness", self.thickness), ("hollow", self.hollow)] {
            length.map_or(Ok(()), |length| within(&key(name), length, MESH_LENGTHS))?;
        }
        self.validate_placement(prefix)?;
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
