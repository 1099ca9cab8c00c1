//! A glTF file's JSON and buffers.
//!
//! Only the gltf crate's types are used. Its validation and its readers index without checking, so
//! here every index is checked where it is followed.

use std::cell::{Cell, OnceCell};
use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::{self, Index};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::meshopt;
use crate::error::{AssetError, EXPORT_AGAIN, quoted};
use crate::files::Files;
use crate::limits::MAX_MEGABYTES;
use crate::text;

pub(super) struct Document {
    file: String,
    /// The untyped JSON, for materials, scenes and extensions, which the gltf crate's types lose or read too strictly.
    pub json: Value,
    pub nodes: Vec<json::Node>,
    pub meshes: Vec<json::Mesh>,
    pub skins: Vec<json::Skin>,
    pub accessors: Vec<json::Accessor>,
    pub views: Vec<json::buffer::View>,
    /// The bytes of each buffer, or why it could not be read. A missing buffer is an error only if it is used.
    buffers: Vec<Result<Vec<u8>, AssetError>>,
    /// The decompressed bytes of each view that meshopt compressed, filled on first use.
    decoded: Vec<OnceCell<Result<Vec<u8>, AssetError>>>,
    decoded_bytes_left: Cell<u64>,
}

impl Document {
    pub(super) fn new(bytes: &[u8], file: &str, files: &mut Files) -> Result<Self, AssetError> {
        let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes, file)? } else { (bytes, None) };
        let json: Value = serde_json::from_str(text::decode(json).trim_matches(text::is_blank)).map_err(|error| {
            let place = format!("{file}:{}:{}", error.line(), error.column());
            let cause = error.to_string();
            let cause = cause.split(" at line").next().unwrap_or_default();
            AssetError::new(place, format!("the JSON is not valid: {cause}"), EXPORT_AGAIN)
        })?;
        match json["asset"]["version"].as_str() {
            Some(version) if version.starts_with('2') => {}
            Some(version) => return Err(wrong_version(file, quoted(version))),
            None => {
                return Err(AssetError::new(file, "the JSON has no `asset.version`, so it is not glTF", EXPORT_AGAIN));
            }
        }
        super::extensions::check_required(&json, file)?;
        let buffer = |(index, buffer): (usize, &Value)| {
            let place = format!("{file}: buffers[{index}]");
            match (buffer["uri"].as_str(), binary) {
                (Some(uri), _) => fetch(uri, files).map_err(|error| AssetError { place, ..error }),
                (None, Some(binary)) if index == 0 => Ok(binary.to_vec()),
                (None, _) => Err(AssetError::new(place, "it has no `uri` and no binary chunk", EXPORT_AGAIN)),
            }
        };
        Ok(Self {
            file: file.into(),
            nodes: typed(&json, "nodes", file, serde_json::from_value)?,
            meshes: typed(&json, "meshes", file, serde_json::from_value)?,
            skins: typed(&json, "skins", file, serde_json::from_value)?,
            accessors: typed(&json, "accessors", file, serde_json::from_value)?,
            views: typed(&json, "bufferViews", file, serde_json::from_value)?,
            buffers: list(&json["buffers"]).iter().enumerate().map(buffer).collect(),
            decoded: vec![OnceCell::new(); list(&json["bufferViews"]).len()],
            decoded_bytes_left: Cell::new(MAX_MEGABYTES << 20),
            json,
        })
    }

    pub(super) fn place(&self, entry: &str) -> String {
        format!("{}: {entry}", self.file)
    }

    /// Returns the error for a damaged part of the file. `entry` is its place in the JSON, such as `accessors[3]`.
    pub(super) fn damaged(&self, entry: &str, cause: impl Display) -> AssetError {
        AssetError::new(self.place(entry), cause, EXPORT_AGAIN)
    }

    pub(super) fn get<'a, T, U>(&self, name: &str, all: &'a [T], index: Index<U>) -> Result<&'a T, AssetError> {
        let missing = || self.damaged(&format!("{name}[{index}]"), format!("it is used, but there are {}", all.len()));
        all.get(index.value()).ok_or_else(missing)
    }

    pub(super) fn view_bytes(&self, index: Index<json::buffer::View>) -> Result<&[u8], AssetError> {
        let view = self.get("bufferViews", &self.views, index)?;
        let extensions = &self.json["bufferViews"][index.value()]["extensions"];
        let entry = format!("bufferViews[{index}]");
        match meshopt::EXTENSIONS.iter().find_map(|name| extensions.get(name)) {
            // The view's own buffer is then a fallback, which need not exist.
            Some(extension) => {
                let decoded =
                    self.decoded[index.value()].get_or_init(|| self.decode(extension, view.byte_length.0, &entry));
                decoded.as_deref().map_err(Clone::clone)
            }
            None => self.stored(view.buffer, view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0, &entry),
        }
    }

    fn stored(&self, buffer: Index<json::Buffer>, start: u64, length: u64, entry: &str) -> Result<&[u8], AssetError> {
        let buffer = self.get("buffers", &self.buffers, buffer)?.as_ref().map_err(Clone::clone)?;
        slice(buffer, start, length).ok_or_else(|| {
            self.damaged(entry, format!("it runs past the end of its buffer, which has {} bytes", buffer.len()))
        })
    }

    fn decode(&self, extension: &Value, view_length: u64, entry: &str) -> Result<Vec<u8>, AssetError> {
        let field = |name: &str| {
            let missing = || self.damaged(entry, format!("its meshopt `{name}` is missing or out of range"));
            index::<json::Buffer>(&extension[name]).ok_or_else(missing)
        };
        let (count, stride) = (field("count")?.value(), field("byteStride")?.value());
        if count as u64 * stride as u64 != view_length {
            return Err(self.damaged(entry, format!("{count} elements of {stride} bytes are not its `byteLength`")));
        }
        self.reserve(count.saturating_mul(stride), entry)?;
        let (start, length) = (extension["byteOffset"].as_u64().unwrap_or(0), field("byteLength")?.value());
        let encoded = self.stored(field("buffer")?, start, length as u64, entry)?;
        meshopt::decode(encoded, count, stride, extension).map_err(|cause| self.damaged(entry, cause))
    }

    /// Charges bytes that are about to be decompressed against the limit, since a small file can announce any number.
    pub(super) fn reserve(&self, bytes: usize, entry: &str) -> Result<(), AssetError> {
        let left = self.decoded_bytes_left.get().checked_sub(bytes as u64).ok_or_else(|| {
            let cause = format!("the compressed meshes unpack to more than {MAX_MEGABYTES} MB");
            AssetError::new(self.place(entry), cause, "export only the object to break, or a lower level of detail")
        })?;
        self.decoded_bytes_left.set(left);
        Ok(())
    }

    /// Adds `bytes` as a new buffer, and returns the index of a view of it.
    pub(super) fn add_view(&mut self, bytes: Vec<u8>) -> Index<json::buffer::View> {
        let view = json::buffer::View {
            buffer: Index::new(self.buffers.len() as u32),
            byte_length: bytes.len().into(),
            byte_offset: None,
            byte_stride: None,
            target: None,
            name: None,
            extensions: None,
            extras: None,
        };
        self.buffers.push(Ok(bytes));
        Index::push(&mut self.views, view)
    }
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// Returns an array's elements, or an empty slice if the value is not an array.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn index<T>(value: &Value) -> Option<Index<T>> {
    Some(Index::new(u32::try_from(value.as_u64()?).ok()?))
}

/// Returns the bytes of a `data:` URI or of a local file. An error names that URI as its place.
pub(super) fn fetch(uri: &str, files: &mut Files) -> Result<Vec<u8>, AssetError> {
    if let Some((header, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let mut data: Vec<u8> = percent_decode_str(data).collect();
        if !header.ends_with(";base64") {
            return Ok(data);
        }
        data.retain(|&byte| byte != b'=' && !byte.is_ascii_whitespace());
        let damaged = |error| AssetError::new("data:", format!("its data is not base64: {error}"), EXPORT_AGAIN);
        return STANDARD_NO_PAD.decode(data).map_err(damaged);
    }
    let help = "put that file beside the .gltf file, or export as one GLB";
    if uri.contains("://") && !uri.starts_with("file:") {
        return Err(AssetError::new(uri, format!("{} is a URL, and nothing is downloaded", quoted(uri)), help));
    }
    // Not every exporter escapes a percent sign.
    let name = uri.trim_start_matches("file://");
    let path = files.find(&percent_decode_str(name).decode_utf8_lossy()).or_else(|| files.find(name));
    let path = path.ok_or_else(|| AssetError::new(uri, format!("the file {} was not found", quoted(uri)), help))?;
    files.read(&path).map_err(|error| AssetError::new(uri, format!("{}: {}", error.place, error.cause), error.help))
}

fn typed<T>(
    json: &Value,
    name: &str,
    file: &str,
    parse: fn(Value) -> serde_json::Result<T>,
) -> Result<Vec<T>, AssetError> {
    let entry = |(index, entry): (usize, &Value)| {
        parse(entry.clone()).map_err(|error| AssetError::new(format!("{file}: {name}[{index}]"), error, EXPORT_AGAIN))
    };
    list(&json[name]).iter().enumerate().map(entry).collect()
}

/// Splits a GLB file into its JSON and binary chunks. `gltf::Glb` is not used, because it panics on a length under 12
/// and refuses padding at the end.
fn split_glb<'a>(bytes: &'a [u8], file: &str) -> Result<(&'a [u8], Option<&'a [u8]>), AssetError> {
    const HEADER_BYTES: u64 = 12;
    const CHUNK_HEADER_BYTES: u64 = 8;
    let damaged = |cause: &str| AssetError::new(file, cause, EXPORT_AGAIN);
    let word = |at: u64| Some(u64::from(u32::from_le_bytes(slice(bytes, at, 4)?.try_into().ok()?)));
    let chunk = |at: u64, kind: &[u8]| {
        slice(bytes, at + CHUNK_HEADER_BYTES, word(at)?).filter(|_| slice(bytes, at + 4, 4) == Some(kind))
    };
    let (version, length) = word(4).zip(word(8)).ok_or_else(|| damaged("the file is cut short in its header"))?;
    if version != 2 {
        return Err(wrong_version(file, version));
    }
    if length > bytes.len() as u64 {
        return Err(damaged(&format!("the file is cut short: it announces {length} bytes and holds {}", bytes.len())));
    }
    let json = chunk(HEADER_BYTES, b"JSON").ok_or_else(|| damaged("the file has no whole JSON chunk"))?;
    Ok((json, chunk(HEADER_BYTES + CHUNK_HEADER_BYTES + json.len() as u64, b"BIN\0")))
}

fn wrong_version(file: &str, version: impl Display) -> AssetError {
    AssetError::new(file, format!("this is glTF version {version}, and only 2 is read"), "export it as glTF 2.0")
}
