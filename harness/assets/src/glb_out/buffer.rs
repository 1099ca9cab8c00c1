//! The binary chunk, with the views and accessors that describe it.

use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use serde_json::{Value, json};

#[derive(Default)]
pub(super) struct Buffer {
    pub bytes: Vec<u8>,
    pub views: Vec<Value>,
    pub accessors: Vec<Value>,
}

impl Buffer {
    /// Appends bytes as a new buffer view, and returns the view's index.
    pub(super) fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        const ALIGNMENT: usize = 4;
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.views.push(json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start }));
        self.bytes.resize(self.bytes.len().next_multiple_of(ALIGNMENT), 0);
        self.views.len() - 1
    }

    /// Appends a vertex attribute, and returns its accessor's index.
    pub(super) fn add_attribute<const N: usize>(&mut self, values: &[impl Into<[f32; N]> + Copy]) -> usize {
        let view = self.add_view(values.iter().flat_map(|&value| value.into()).flat_map(f32::to_le_bytes));
        self.add_accessor(view, ARRAY_BUFFER, FLOAT, &format!("VEC{N}"), values.len())
    }

    /// Appends triangle indices, in 16 bits if they fit, and returns their accessor's index.
    pub(super) fn add_indices(&mut self, indices: &[u32]) -> usize {
        // The highest value of a type is reserved for restarting a strip.
        let is_short = indices.iter().all(|&index| index < u32::from(u16::MAX));
        let (component, size) = if is_short { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let view = self.add_view(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size)));
        self.add_accessor(view, ELEMENT_ARRAY_BUFFER, component, "SCALAR", indices.len())
    }

    fn add_accessor(&mut self, view: usize, target: u32, component: u32, kind: &str, count: usize) -> usize {
        self.views[view]["target"] = target.into();
        self.accessors.push(json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }));
        self.accessors.len() - 1
    }
}
