//! Drops the keys that an entry has for some of its nodes, from those that they do not suit.

use super::origins::Origin;
use crate::data::object::Object;

/// A key, the switch that it depends on, the value that the switch must have, and how to remove the key.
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

/// `objects` are those of one entry. A key goes if a property has set the switch against it, or if it is the entry's
/// and suits another of the objects. Any other is a mistake, and stays for validation to name.
pub(super) fn drop_unsuited_keys(objects: &mut [(Object, Origin)]) {
    for (key, switch, needed, remove) in DEPENDENCIES {
        let suits = |object: &Object| needed == if switch == "breakable" { object.breakable } else { object.dynamic };
        let suits_any = objects.iter().any(|(object, _)| suits(object));
        for (object, origin) in objects.iter_mut().filter(|(object, _)| !suits(object)) {
            if origin.giver_of(switch).is_some() || (suits_any && origin.giver_of(key).is_none()) {
                remove(object);
            }
        }
    }
}
