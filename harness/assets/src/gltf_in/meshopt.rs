//! Buffer views under `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use serde_json::Value;

pub(super) const EXTENSIONS: [&str; 2] = ["KHR_meshopt_compression", "EXT_meshopt_compression"];

/// Decodes a compressed view into `count * stride` bytes. The error says why that failed.
///
/// The library aborts on a count or a stride that the extension forbids, so only the allowed ones reach it.
pub(super) fn decode(encoded: &[u8], count: usize, stride: usize, extension: &Value) -> Result<Vec<u8>, String> {
    let mode = extension["mode"].as_str().unwrap_or_default();
    let narrowed =
        |indices: Vec<u32>| indices.into_iter().flat_map(|at| at.to_le_bytes().into_iter().take(stride)).collect();
    let decoded = match (mode, stride) {
        ("ATTRIBUTES", _) => attributes(encoded, count, stride),
        ("TRIANGLES", 2 | 4) if count.is_multiple_of(3) => {
            Some(meshopt::decode_index_buffer(encoded, count).map(narrowed))
        }
        ("INDICES", 2 | 4) => Some(meshopt::decode_index_sequence(encoded, count).map(narrowed)),
        _ => None,
    };
    let decoded =
        decoded.ok_or_else(|| format!("its meshopt `mode` does not take {count} elements of {stride} bytes"))?;
    let mut bytes = decoded.map_err(|_| format!("its meshopt data does not decode to {count} elements"))?;
    match (mode, extension["filter"].as_str().unwrap_or("NONE"), stride) {
        (_, "NONE", _) => {}
        ("ATTRIBUTES", "OCTAHEDRAL", 4) => meshopt::decode_filter_oct::<u8>(bytes.as_chunks_mut().0),
        ("ATTRIBUTES", "COLOR", 4) => meshopt::decode_filter_color::<u8>(bytes.as_chunks_mut().0),
        ("ATTRIBUTES", "OCTAHEDRAL", 8) => filter_shorts(&mut bytes, meshopt::decode_filter_oct),
        ("ATTRIBUTES", "COLOR", 8) => filter_shorts(&mut bytes, meshopt::decode_filter_color),
        ("ATTRIBUTES", "QUATERNION", 8) => filter_shorts(&mut bytes, meshopt::decode_filter_quat),
        ("ATTRIBUTES", "EXPONENTIAL", _) => {
            let mut words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| [u32::from_le_bytes(word)]).collect();
            meshopt::decode_filter_exp(&mut words);
            bytes = words.into_iter().flat_map(|[word]| word.to_le_bytes()).collect();
        }
        _ => return Err(format!("its meshopt `filter` is unknown, or does not take elements of {stride} bytes")),
    }
    Ok(bytes)
}

/// Decodes vertex attributes. Returns `None` unless the stride is a multiple of 4, up to 256. The library takes the
/// stride from the size of a type, so each needs a match arm.
fn attributes(encoded: &[u8], count: usize, stride: usize) -> Option<meshopt::Result<Vec<u8>>> {
    macro_rules! by_stride {
        ($($stride:literal)*) => {
            match stride {
                $($stride => Some(elements::<$stride>(encoded, count)),)*
                _ => None,
            }
        };
    }
    by_stride!(
        4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108 112 116 120 124 128 132 136
        140 144 148 152 156 160 164 168 172 176 180 184 188 192 196 200 204 208 212 216 220 224 228 232 236 240 244 248
        252 256
    )
}

fn elements<const STRIDE: usize>(encoded: &[u8], count: usize) -> meshopt::Result<Vec<u8>> {
    let elements = meshopt::decode_vertex_buffer::<Element<STRIDE>>(encoded, count)?;
    Ok(elements.into_iter().map(|element| element.0).collect::<Vec<_>>().into_flattened())
}

/// One vertex's bytes. The wrapper adds the `Default` that an array of over 32 bytes lacks.
#[derive(Clone)]
#[repr(transparent)]
struct Element<const STRIDE: usize>([u8; STRIDE]);

impl<const STRIDE: usize> Default for Element<STRIDE> {
    fn default() -> Self {
        Self([0; STRIDE])
    }
}

fn filter_shorts(bytes: &mut Vec<u8>, filter: fn(&mut [[i16; 4]])) {
    let mut shorts: Vec<_> = bytes.as_chunks().0.iter().map(|&short| i16::from_le_bytes(short)).collect();
    filter(shorts.as_chunks_mut().0);
    *bytes = shorts.into_iter().flat_map(i16::to_le_bytes).collect();
}
