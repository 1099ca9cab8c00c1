//! The keys of a stored scene's breakable objects.

use serde_json::Value;

use crate::SceneRecord;

/// One entry of a scene's objects, with all its copies.
#[derive(Debug, Clone, Copy)]
pub struct BreakableRecord<'a> {
    keys: &'a Value,
    scene: &'a SceneRecord,
}

impl<'a> BreakableRecord<'a> {
    /// Returns the object's name.
    pub fn name(&self) -> &'a str {
        self.keys["name"].as_str().unwrap_or_default()
    }

    /// Returns whether an event's object is this one, or a copy of it.
    pub fn has_name(&self, name: &str) -> bool {
        if self.keys["repeat"].is_null() {
            return name == self.name();
        }
        name.rsplit_once('-').is_some_and(|(stem, number)| stem == self.name() && number.parse::<u32>().is_ok())
    }

    /// Returns the number of copies of the object.
    pub fn copies(&self) -> u64 {
        self.keys["repeat"]["count"].as_u64().unwrap_or(1)
    }

    /// Returns the object's own method, if it names one. That overrides the method of the case.
    pub fn method(&self) -> Option<&'a str> {
        self.keys["method"].as_str()
    }

    /// Returns the name of the object's material.
    pub fn material(&self) -> Option<&'a str> {
        self.keys["material"].as_str()
    }

    /// Returns the metres in one of the mesh's units.
    pub fn scale(&self) -> f64 {
        self.keys["scale"].as_f64().unwrap_or(1.0)
    }

    /// Returns whether the object is a mesh, and not a box.
    pub fn is_mesh(&self) -> bool {
        !self.keys["mesh"].is_null()
    }

    /// Returns the number of pieces that one break is asked to make.
    pub fn pieces(&self) -> Option<u64> {
        self.fracture("pieces")?.as_u64()
    }

    /// Returns how far from the hit pieces come loose, or `None` if they do everywhere.
    pub fn radius_m(&self) -> Option<f64> {
        self.fracture("radius")?.as_f64()
    }

    /// Returns whether the collider of each piece is one convex hull.
    pub fn has_hull_colliders(&self) -> bool {
        self.fracture("collider_fit").is_some_and(|fit| fit == "hull")
    }

    /// Returns the number of patterns that `prefab` pre-fractures for the object, if there are several.
    pub fn variants(&self) -> Option<u64> {
        self.fracture("variants")?.as_u64().filter(|count| *count > 1 && self.keys["prefab_mesh"].is_null())
    }

    /// Returns how many times `prefab` breaks the pieces further at load, if it does.
    pub fn prefab_depth(&self) -> Option<u64> {
        let [depth, most] = ["prefab_depth", "max_depth"].map(|key| self.fracture(key).and_then(Value::as_u64));
        Some(depth?.min(most.unwrap_or(u64::MAX))).filter(|depth| *depth > 0)
    }

    /// Returns a key from the object's own `fracture`, or failing that from the scene's.
    fn fracture(&self, key: &str) -> Option<&'a Value> {
        let tables = [self.keys.get("fracture"), self.scene.keys.get("fracture")];
        tables.into_iter().find_map(|table| table?.get(key).filter(|value| !value.is_null()))
    }
}

impl SceneRecord {
    /// Returns the scene's breakable objects, in order.
    pub fn breakables(&self) -> impl Iterator<Item = BreakableRecord<'_>> {
        let objects = self.keys.get("object").and_then(Value::as_array).into_iter().flatten();
        objects.filter(|keys| keys["breakable"] == true).map(|keys| BreakableRecord { keys, scene: self })
    }
}
