//! Finds, reads and hashes the files of a model. Nothing here opens a URL.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::AssetError;
use crate::limits::MAX_MEGABYTES;
use crate::names::only_match;

/// Reads the files of one model, hashes them, and limits their total size.
pub(crate) struct Files {
    folder: PathBuf,
    hash: Sha256,
    bytes_left: u64,
}

impl Files {
    /// Reads a model's main file. The files that it names are looked for beside it.
    pub(crate) fn open(path: &Path) -> Result<(Self, Vec<u8>), AssetError> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut files = Self { folder: folder.into(), hash: Sha256::new(), bytes_left: MAX_MEGABYTES << 20 };
        let bytes = files.read(path)?;
        Ok((files, bytes))
    }

    pub(crate) fn read(&mut self, path: &Path) -> Result<Vec<u8>, AssetError> {
        let refuse = |cause: &str, help: &str| AssetError::new(path.display(), cause, help);
        let unreadable = |error: io::Error| match error.kind() {
            io::ErrorKind::NotFound => refuse("there is no such file", "check the path"),
            _ => refuse(&format!("the file cannot be read: {error}"), "check the path and its permissions"),
        };
        // Opening a pipe would wait for its writer, so its type is checked first.
        let metadata = fs::metadata(path).map_err(unreadable)?;
        if metadata.is_dir() {
            return Err(refuse("this is a folder", "name the .glb, .gltf, .fbx, .obj or .stl file in it"));
        }
        if !metadata.is_file() {
            return Err(refuse("this is a pipe or a device, not a file", "save the model to a file, and name that"));
        }
        self.bytes_left = self.bytes_left.checked_sub(metadata.len()).ok_or_else(|| {
            let cause = format!("the model's files hold more than {MAX_MEGABYTES} MB");
            refuse(&cause, "export only the object to break, with smaller textures")
        })?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes)).map_err(unreadable)?;
        if bytes.is_empty() {
            return Err(refuse("the file is empty", "export or copy it again"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(refuse("this is a Git LFS pointer, not the file itself", "run `git lfs pull`"));
        }
        self.hash.update(&bytes);
        Ok(bytes)
    }

    /// Finds the file that a model refers to by `name`, which may have been written on another machine: with
    /// backslashes, in another case, or under folders that are not here.
    pub(crate) fn find(&self, name: &str) -> Option<PathBuf> {
        /// The most trailing components of a path that are tried beside the model.
        const MAX_COMPONENTS: usize = 16;
        let name = name.trim_matches('"').replace('\\', "/");
        let parts: Vec<&str> = name.split('/').filter(|part| !part.is_empty()).collect();
        let beside =
            (parts.len().saturating_sub(MAX_COMPONENTS)..parts.len()).find_map(|first| self.walk(&parts[first..]));
        // On Windows, two slashes start a path on the network.
        let absolute =
            || Some(PathBuf::from(&name)).filter(|p| !name.starts_with("//") && p.is_absolute() && p.is_file());
        beside.or_else(absolute).or_else(|| self.walk(&["textures", parts.last()?]))
    }

    /// Follows path components from the model's folder, allowing for another case or encoding in each.
    fn walk(&self, parts: &[&str]) -> Option<PathBuf> {
        let step = |folder: PathBuf, part: &&str| {
            Some(folder.join(part)).filter(|exact| exact.exists()).or_else(|| {
                let entries = fs::read_dir(&folder).ok()?.flatten();
                let names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
                let names = || names.iter().map(String::as_str);
                let in_another_case = names().filter(|name| name.eq_ignore_ascii_case(part)).min();
                in_another_case.or_else(|| only_match(part, names())).map(|name| folder.join(name))
            })
        };
        parts.iter().try_fold(self.folder.clone(), step).filter(|path| !path.is_dir())
    }

    pub(crate) fn sha256(mut self, node: Option<&str>) -> String {
        // Two nodes of one kit are two models.
        self.hash.update(node.unwrap_or_default());
        format!("{:x}", self.hash.finalize())
    }
}
