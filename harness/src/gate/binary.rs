use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use sha2::{Digest, Sha256};

pub(super) const TEMP_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };

/// A private copy of an executable, which no build can replace while it is being measured.
#[derive(Clone)]
pub(super) struct Binary {
    pub path: PathBuf,
    pub sha256: String,
}

impl Binary {
    pub(super) fn copy_aside(source: &Path, folder: &Path) -> Result<Self> {
        ensure!(
            source.is_file(),
            "{}: there is no such file\n  help: give the path of a shatterbench binary",
            source.display()
        );
        let path = folder.join(source.file_name().unwrap_or_default());
        let copy = || {
            fs::create_dir_all(folder)?;
            fs::copy(source, &path)?;
            sha256_of(&path)
        };
        let sha256 = copy().map_err(|error| {
            anyhow!(
                "{}: cannot copy it to {}: {error}\n  help: free some space, or set {TEMP_VARIABLE}",
                source.display(),
                folder.display()
            )
        })?;
        Ok(Self { path, sha256 })
    }
}

fn sha256_of(path: &Path) -> std::io::Result<String> {
    let (mut file, mut hasher, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 20]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(format!("{:x}", hasher.finalize())),
            length => hasher.update(&block[..length]),
        }
    }
}
