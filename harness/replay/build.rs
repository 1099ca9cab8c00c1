//! Records how the binary was compiled, and from which code, for run.json.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The other crates whose code decides what a timed frame does.
const MEASURED_SIBLINGS: [&str; 3] = ["assets", "destruction", "fracture"];
/// The constants of FNV-1a. The standard library's hash may differ from one compiler to the next.
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;

fn main() {
    let rustc = env::var("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    println!("cargo::rustc-env=SHATTERBENCH_COMPILER={}", String::from_utf8_lossy(&version).trim());
    for name in ["TARGET", "OPT_LEVEL"] {
        println!("cargo::rustc-env=SHATTERBENCH_{name}={}", env::var(name).unwrap_or_default());
    }
    println!("cargo::rustc-env=SHATTERBENCH_CODE={}", fingerprint().unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
}

/// Returns a hash of the measured crates' sources that is the same on every system, or `None` if a source cannot be
/// found or read.
fn fingerprint() -> Option<String> {
    let mut sources = Vec::new();
    for folder in MEASURED_SIBLINGS.map(sources_of_sibling).into_iter().chain([Some("src".into())]) {
        let folder = folder?;
        println!("cargo::rerun-if-changed={}", folder.display());
        append_sources(&folder, &mut sources).ok()?;
    }
    // Carriage returns are ignored, because Git can check files out with Windows line endings.
    let bytes = sources.into_iter().filter(|byte| *byte != b'\r');
    Some(format!("{:016x}", bytes.fold(FNV_OFFSET, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME))))
}

/// Finds a sibling crate's `src` folder, wherever a registry, `cargo vendor` or the repository puts it.
fn sources_of_sibling(name: &str) -> Option<PathBuf> {
    let folders =
        [format!("shatterbench-{name}-{}", env!("CARGO_PKG_VERSION")), format!("shatterbench-{name}"), name.into()];
    folders.iter().map(|folder| Path::new("..").join(folder).join("src")).find(|sources| sources.is_dir())
}

/// Appends the code and the shaders in order of name, without tests and hidden files.
fn append_sources(folder: &Path, sources: &mut Vec<u8>) -> io::Result<()> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        if stem == "tests" || stem.starts_with('.') {
            continue;
        }
        if path.is_dir() {
            append_sources(&path, sources)?;
        } else if path.extension().is_some_and(|extension| extension == "rs" || extension == "wgsl") {
            sources.extend(fs::read(path)?);
        }
    }
    Ok(())
}
