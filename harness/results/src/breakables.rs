//! The breakable objects of a recorded scene, whose keys may be of any version.

use serde_json::Value;

use crate::SceneRecord;

/// One entry of a scene's objects, with all its copies.
#[derive(Debug, Clone, Copy)]
pub struct BreakableRecord<'a> {
    keys: &'a Value,
}

impl<'a> BreakableRecord<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        self.keys["name"].as_str().unwrap_or_default()
    }

    /// The method that it is kept to, whichever the job compares.
    pub fn method(&self) -> Option<&'a str> {
        self.keys["method"].as_str()
    }
}

impl SceneRecord {
    /// In the scene's order.
    pub fn breakables(&self) -> impl Iterator<Item = BreakableRecord<'_>> {
        let objects = self.keys.get("object").and_then(Value::as_array).into_iter().flatten();
        objects.filter(|keys| keys["breakable"] == true).map(|keys| BreakableRecord { keys })
    }

    /// A warning, if the job's methods have nothing to break.
    pub(crate) fn caveat(&self) -> Option<String> {
        let all_are_kept = self.breakables().map(|object| object.method().is_some()).reduce(|all, one| all && one)?;
        all_are_kept.then(|| {
            format!(
                "{}: every breakable object has a method of its own, so the methods compared cannot differ. Remove \
                 `method` from the objects that they should break.",
                self.name
            )
        })
    }
}
