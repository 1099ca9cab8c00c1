//! Reads the elements of an accessor one at a time, so that a false `count` allocates nothing.

use std::collections::HashMap;

use glam::{DMat4, DVec3, DVec4};
use gltf::json::accessor::{ComponentType, Type, sparse::Sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::document::{Document, slice};
use crate::error::AssetError;

pub(super) struct Accessor<'a> {
    pub count: usize,
    pub width: usize,
    component: ComponentType,
    is_normalised: bool,
    /// The data from the first element on, or `None` if all elements but the sparse ones are zero.
    bytes: Option<&'a [u8]>,
    stride: usize,
    sparse: HashMap<usize, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor, after checking that it has one of `types` and that all its elements lie in its view.
    pub(super) fn open(
        document: &'a Document,
        index: Index<json::Accessor>,
        types: &[Type],
    ) -> Result<Self, AssetError> {
        let accessor = document.get("accessors", &document.accessors, index)?;
        let damaged = |cause: &str| document.damaged(&format!("accessors[{index}]"), cause);
        let (Valid(component), Valid(kind)) = (accessor.component_type, accessor.type_) else {
            return Err(damaged("its `type` or `componentType` is none of glTF's"));
        };
        if !types.contains(&kind) {
            return Err(damaged(&format!("it holds {kind:?} where {:?} is needed", types[0])));
        }
        let (component, width) = (component.0, kind.multiplicity());
        let size = component.size() * width;
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        let is_normalised = accessor.normalized;
        let mut this =
            Self { count, width, component, is_normalised, bytes: None, stride: size, sparse: HashMap::new() };
        if let Some(view) = accessor.buffer_view {
            let stride = document.get("bufferViews", &document.views, view)?.byte_stride;
            this.stride = stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(size);
            if this.stride < size {
                return Err(damaged("its elements are longer than the `byteStride` of its view"));
            }
            let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(this.stride).saturating_add(size));
            let start = accessor.byte_offset.map_or(0, |offset| offset.0);
            let bytes = slice(document.view_bytes(view)?, start, length as u64);
            this.bytes = Some(bytes.ok_or_else(|| damaged(&format!("its {count} elements run past its view's end")))?);
        }
        if let Some(sparse) = &accessor.sparse {
            let views =
                [document.view_bytes(sparse.indices.buffer_view)?, document.view_bytes(sparse.values.buffer_view)?];
            this.sparse =
                replacements(sparse, views, size, count).ok_or_else(|| damaged("its `sparse` is out of range"))?;
        }
        Ok(this)
    }

    pub(super) fn holds_indices(&self) -> bool {
        matches!(self.component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32) && !self.is_normalised
    }

    /// Treats integer components as normalised, as those of colours, weights and rotations are even where the exporter
    /// forgot to say so.
    pub(super) fn into_fractions(self) -> Self {
        Self { is_normalised: true, ..self }
    }

    /// Reads an element. Components past the accessor's width are zero.
    fn element<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut element = [0.0; N];
        let bytes = self.sparse.get(&index).copied().or_else(|| Some(&self.bytes?[index * self.stride..]));
        let components = bytes.unwrap_or_default().chunks_exact(self.component.size()).take(self.width);
        for (value, bytes) in element.iter_mut().zip(components) {
            *value = number(self.component, self.is_normalised, bytes);
        }
        element
    }

    pub(super) fn scalar(&self, index: usize) -> f64 {
        self.element::<1>(index)[0]
    }

    pub(super) fn vec3(&self, index: usize) -> DVec3 {
        self.element(index).into()
    }

    pub(super) fn vec4(&self, index: usize) -> DVec4 {
        self.element(index).into()
    }

    pub(super) fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array(&self.element(index))
    }
}

/// Returns the bytes of each element that a sparse accessor replaces, by index, or `None` if any is out of range.
fn replacements<'a>(
    sparse: &Sparse,
    [indices, values]: [&'a [u8]; 2],
    size: usize,
    count: usize,
) -> Option<HashMap<usize, &'a [u8]>> {
    let Valid(json::accessor::IndexComponentType(kind)) = sparse.indices.component_type else { return None };
    let indices = slice(indices, sparse.indices.byte_offset.0, sparse.count.0.checked_mul(kind.size() as u64)?)?;
    let values = slice(values, sparse.values.byte_offset.0, sparse.count.0.checked_mul(size as u64)?)?;
    let indices = indices.chunks_exact(kind.size()).map(|bytes| number(kind, false, bytes) as usize);
    indices.zip(values.chunks_exact(size)).map(|pair| (pair.0 < count).then_some(pair)).collect()
}

fn number(component: ComponentType, is_normalised: bool, bytes: &[u8]) -> f64 {
    let (value, most): (f64, f64) = match component {
        ComponentType::I8 => (bytes[0].cast_signed().into(), i8::MAX.into()),
        ComponentType::U8 => (bytes[0].into(), u8::MAX.into()),
        ComponentType::I16 => (i16::from_le_bytes([bytes[0], bytes[1]]).into(), i16::MAX.into()),
        ComponentType::U16 => (u16::from_le_bytes([bytes[0], bytes[1]]).into(), u16::MAX.into()),
        ComponentType::U32 => (u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(), u32::MAX.into()),
        ComponentType::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]).into(),
    };
    if is_normalised { (value / most).max(-1.0) } else { value }
}
