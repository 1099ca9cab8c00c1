//! Writes a GLB file atomically, so that it appears whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use gltf::binary::{Glb, Header};
use serde_json::Value;

use crate::error::AssetError;

pub(super) fn glb(path: &Path, root: &Value, binary: &[u8]) -> Result<(), AssetError> {
    // `Glb::to_vec` fills in the length.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    let glb = Glb { header, json: root.to_string().into_bytes().into(), bin: Some(binary.into()) };
    let bytes = glb.to_vec().ok().filter(|bytes| u32::try_from(bytes.len()).is_ok()).ok_or_else(|| {
        AssetError::new(path.display(), "the pieces take more than the 4 GB that GLB holds", "ask for fewer pieces")
    })?;
    replace(path, &bytes).map_err(|error| {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        let cause = format!("the file cannot be written: {cause}");
        AssetError::new(path.display(), cause, "name a file in a folder that exists and that you may write to")
    })
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming would replace a link or a device itself.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    if path.exists() && !path.is_file() {
        return Err(if path.is_dir() { io::ErrorKind::IsADirectory } else { io::ErrorKind::Unsupported }.into());
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `make_in` gives the file the usual permissions. tempfile's own files can be read by their owner only.
    let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(&path).map(drop).map_err(|error| error.error)
}
