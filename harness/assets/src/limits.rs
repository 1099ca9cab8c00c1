//! Sizes past which a file is refused, so that a wrong one cannot take all memory.

use std::fmt::Display;

use crate::error::AssetError;

/// The most megabytes in a model and the files that it names. The same limit applies to its decompressed glTF meshes.
pub(crate) const MAX_MEGABYTES: u64 = 512;
/// The most megabytes for an FBX scene in memory, where its numbers are 64 bits wide. The same limit applies to the
/// reader's temporary memory.
pub(crate) const MAX_FBX_MEGABYTES: usize = 2048;
/// The most triangles in a model, counting each instance of a mesh.
pub(crate) const MAX_TRIANGLES: usize = 2_000_000;
/// The most triangles in a level, counting each mesh once for each scale that it has.
const MAX_LEVEL_TRIANGLES: usize = 10_000_000;
/// The most visible instances in a level's file, whether or not a scene uses them.
const MAX_LEVEL_INSTANCES: usize = 200_000;
/// The most pieces in a pre-fractured file.
pub(crate) const MAX_PIECES: usize = 20_000;
/// The most corners of one face. Triangulation can take quadratic time.
pub(crate) const MAX_FACE_CORNERS: usize = 20_000;
/// The longest side of a texture in pixels, which is the most that all desktop GPUs support.
pub(crate) const MAX_IMAGE_SIDE: u32 = 16_384;
/// The most pixels in a texture, which take 256 MB as RGBA.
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
