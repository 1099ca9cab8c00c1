//! Rules for an `[[object]]` with `nodes`, which are checked before its file is read.

use crate::data::object::Object;
use crate::error::Violation;

pub(super) fn validate(prefix: &str, entry: &Object) -> Result<(), Violation> {
    let refuse = |key: &str, cause: &str, help: &str| Err(Violation::new(format!("{prefix}.{key}"), cause, help));
    let replaced = [
        ("name", !entry.name.is_empty()),
        ("node", entry.node.is_some()),
        ("instance_of", entry.instance_of.is_some()),
    ];
    if let Some((key, _)) = replaced.into_iter().find(|(_, is_set)| *is_set) {
        let help = format!("remove `{key}`: each node becomes an object under its own name");
        return refuse(key, &format!("there is both `nodes` and `{key}`"), &help);
    }
    if entry.mesh.is_none() || entry.size.is_some() {
        return refuse("nodes", "`nodes` picks from a mesh file", "give the entry `mesh = \"FILE\"`, and no `box`");
    }
    if entry.nodes.as_ref().is_some_and(|patterns| patterns.0.is_empty()) {
        return refuse("nodes", "`nodes` is empty", "list a name or a pattern, such as \"Wall*\"");
    }
    entry.validate_placement(prefix)
}
