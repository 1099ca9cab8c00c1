//! A node's user-defined properties, as the JSON values that glTF's `extras` would hold.

use serde_json::{Map, Value};
use ufbx::{PropFlags, PropType};

pub(super) fn of(node: &ufbx::Node) -> Map<String, Value> {
    let own = (&node.element.props.props).into_iter().filter(|prop| prop.flags.has_any(PropFlags::USER_DEFINED));
    own.map(|prop| (prop.name.to_string(), value_of(prop))).collect()
}

fn value_of(prop: &ufbx::Prop) -> Value {
    let ufbx::Vec4 { x, y, z, .. } = prop.value_vec4;
    match prop.type_ {
        PropType::Boolean => (prop.value_int != 0).into(),
        PropType::Integer => prop.value_int.into(),
        PropType::String => prop.value_str.to_string().into(),
        _ if prop.flags.has_any(PropFlags::VALUE_VEC3) => [x, y, z].into(),
        _ => x.into(),
    }
}
