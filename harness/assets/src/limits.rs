//! Sizes past which a file is refused, so that a wrong one cannot take all memory.

use std::fmt::Display;

use crate::error::AssetError;

/// Of a model and the files that it names, together; and again of what its compressed glTF meshes unpack to.
pub(crate) const MAX_MEGABYTES: u64 = 512;
/// Of an FBX scene in memory, where its numbers are 64 bits wide, and again of the work of reading it.
pub(crate) const MAX_FBX_MEGABYTES: usize = 2048;
/// Counting each instance of a mesh.
pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
/// The most triangles in a level, counting each mesh once for each scale that it has.
const MAX_LEVEL_TRIANGLES: usize = 10_000_000;
/// The visible instances in a level, of which a scene may use some.
const MAX_LEVEL_INSTANCES: usize = 200_000;
/// Of a pre-fractured file.
pub(crate) const MAX_PIECES: usize = 20_000;
/// Triangulating a face can take time by the square of this.
pub(crate) const MAX_FACE_CORNERS: usize = 20_000;
/// The largest texture that desktop GPUs all take.
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;
/// 256 MB as RGBA.
pub(crate) const MAX_IMAGE_PIXELS: u64 = 8192 * 8192;

pub(crate) fn check_triangles(count: usize, place: impl Display) -> Result<(), AssetError> {
    if count <= MAX_TRIANGLES {
        return Ok(());
    }
    let cause = format!("the model has more than {MAX_TRIANGLES} triangles");
    Err(AssetError::new(place, cause, "export only the object to break, or a lower level of detail"))
}

pub(crate) fn check_level_triangles(count: usize, place: impl Display) -> Result<(), AssetError> {
    if count <= MAX_LEVEL_TRIANGLES {
        return Ok(());
    }
    let cause = format!("the level's distinct meshes have more than {MAX_LEVEL_TRIANGLES} triangles");
    Err(AssetError::new(place, cause, "export a part of it, or use instances of equal scale"))
}

pub(crate) fn check_level_instances(count: usize, place: impl Display) -> Result<(), AssetError> {
    if count <= MAX_LEVEL_INSTANCES {
        return Ok(());
    }
    let cause = format!("the level has more than {MAX_LEVEL_INSTANCES} instances of meshes");
    Err(AssetError::new(place, cause, "export a part of it, without its foliage"))
}
