//! Removes an entry's keys from the objects that they cannot apply to, such as `fracture` from an unbreakable node.

use super::origins::Origin;
use crate::data::object::Object;

/// A key, the boolean key that it depends on, the value that the boolean must have, and a function that removes the
/// key.
type Dependency = (&'static str, &'static str, bool, fn(&mut Object));

const DEPENDENCIES: [Dependency; 7] = [
    ("fracture", "breakable", true, |object| object.fracture = None),
    ("method", "breakable", true, |object| object.method = None),
    ("prefab_mesh", "breakable", true, |object| object.prefab_mesh = None),
    ("support", "breakable", true, |object| object.support = None),
    ("support", "dynamic", false, |object| object.support = None),
    ("velocity", "dynamic", true, |object| object.velocity = None),
    ("spin_deg", "dynamic", true, |object| object.spin_deg = None),
];

/// Removes keys that do not apply from the objects of one entry. A key is removed if a custom property set the boolean
/// that rules it out, or if the key comes from the entry and applies to another of its objects. Any other such key is a
/// mistake, and is kept for validation to report.
pub(super) fn drop_unsuited_keys(objects: &mut [(Object, Origin)]) {
    for (key, switch, needed, remove) in DEPENDENCIES {
        let suits = |object: &Object| needed == if switch == "breakable" { object.breakable } else { object.dynamic };
        let suits_any = objects.iter().any(|(object, _)| suits(object));
        for (object, origin) in objects.iter_mut().filter(|(object, _)| !suits(object)) {
            if origin.property_setting(switch).is_some() || (suits_any && origin.property_setting(key).is_none()) {
                remove(object);
            }
        }
    }
}
