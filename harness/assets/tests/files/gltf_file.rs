//! Builds glTF files byte by byte.

use base64::Engine;
use serde_json::{Value, json};
use shatterbench_assets::{AssetError, Model};

use crate::support::{self, box_triangles, corners};

pub(crate) const UNSIGNED_BYTE: u32 = 5121;
pub(crate) const SHORT: u32 = 5122;
pub(crate) const UNSIGNED_SHORT: u32 = 5123;
pub(crate) const FLOAT: u32 = 5126;

#[derive(Clone)]
pub(crate) struct GltfFile {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl GltfFile {
    /// Returns a file of one node, with the cube from (0, 0, 0) to (1, 1, 1). Accessor 0 has its corners, and 1 its
    /// indices.
    pub(crate) fn cube() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scene": 0,
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "name": "cube", "mesh": 0 }],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.floats("VEC3", &corners([0.0; 3], [1.0; 3]));
        let indices: Vec<u8> = box_triangles().concat().into_iter().map(|corner| corner as u8).collect();
        file.accessor("SCALAR", UNSIGNED_BYTE, 36, &indices);
        file
    }

    pub(crate) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(crate) fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        self.push("bufferViews", view)
    }

    pub(crate) fn push(&mut self, section: &str, entry: Value) -> usize {
        let entries = self.json[section].as_array_mut().unwrap();
        entries.push(entry);
        entries.len() - 1
    }

    pub(crate) fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({ "bufferView": view, "type": kind, "componentType": component, "count": count }))
    }

    pub(crate) fn floats<const N: usize>(&mut self, kind: &str, values: &[[f32; N]]) -> usize {
        self.accessor(kind, FLOAT, values.len(), &float_bytes(values.as_flattened()))
    }

    pub(crate) fn attribute<const N: usize>(&mut self, name: &str, values: &[[f32; N]]) {
        let accessor = self.floats(&format!("VEC{N}"), values);
        self.primitive()["attributes"][name] = accessor.into();
    }

    pub(crate) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + json.len() + self.binary.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    /// Returns the file as JSON text, with its buffer at `uri`.
    pub(crate) fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }

    pub(crate) fn read(&self) -> Result<Model, AssetError> {
        support::read("model.glb", self.glb())
    }

    /// Returns the cube with every attribute, a morph target, a skin and a textured material.
    pub(crate) fn full() -> Self {
        let mut file = Self::cube();
        let corners = corners([0.0; 3], [1.0; 3]);
        file.attribute("NORMAL", &corners.map(|corner| corner.map(|at| (2.0 * at - 1.0) / 3_f32.sqrt())));
        file.attribute("TEXCOORD_0", &corners.map(|[x, y, z]| [x + z / 4.0, y + z / 2.0]));
        file.attribute("TEXCOORD_1", &corners.map(|[_, y, z]| [y, z]));
        file.attribute("COLOR_0", &corners);
        file.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 8]);
        file.primitive()["attributes"]["JOINTS_0"] = file.accessor("VEC4", UNSIGNED_BYTE, 8, &[0; 32]).into();
        file.primitive()["targets"] = json!([{ "POSITION": 0 }]);
        file.primitive()["material"] = 0.into();
        file.json["nodes"] = json!([{ "children": [1] }, { "mesh": 0, "skin": 0, "weights": [1.0] }]);
        file.json["skins"] = json!([{ "joints": [0] }]);
        let png = file.view(&support::picture(image::ImageFormat::Png, [200, 100, 50]));
        let webp = data_uri(&support::picture(image::ImageFormat::WebP, [128, 128, 255]));
        file.json["images"] = json!([{ "uri": webp }, { "bufferView": png, "mimeType": "image/png" }]);
        file.json["samplers"] = json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }]);
        file.json["textures"] =
            json!([{ "source": 1, "sampler": 0 }, { "extensions": { "EXT_texture_webp": { "source": 0 } } }]);
        let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0.25], "rotation": 1.5, "scale": [2, 3] } });
        file.json["materials"] = json!([{
            "name": "glaze",
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.5, 0.25, 1, 0.75],
                "metallicFactor": 0.125,
                "baseColorTexture": { "index": 0, "extensions": transform },
            },
            "normalTexture": { "index": 1, "scale": 0.5 },
            "occlusionTexture": { "index": 0, "texCoord": 1 },
            "emissiveFactor": [1, 0.5, 0],
            "alphaMode": "MASK",
            "doubleSided": true,
            "extensions": {
                "KHR_materials_emissive_strength": { "emissiveStrength": 4 },
                "KHR_materials_clearcoat": { "clearcoatFactor": 1, "clearcoatNormalTexture": { "index": 1 } },
            },
        }]);
        file.json["extensionsRequired"] =
            json!(["EXT_texture_webp", "KHR_materials_clearcoat", "KHR_texture_transform"]);
        file
    }
}

pub(crate) fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

pub(crate) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", base64::engine::general_purpose::STANDARD.encode(bytes))
}
