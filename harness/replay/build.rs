//! Records how the binary was compiled, for run.json.

use std::env;
use std::process::Command;

fn main() {
    let rustc = env::var("RUSTC").unwrap_or("rustc".into());
    let version = Command::new(rustc).arg("--version").output().map(|output| output.stdout).unwrap_or_default();
    println!("cargo::rustc-env=SHATTERBENCH_COMPILER={}", String::from_utf8_lossy(&version).trim());
    for name in ["TARGET", "OPT_LEVEL"] {
        println!("cargo::rustc-env=SHATTERBENCH_{name}={}", env::var(name).unwrap_or_default());
    }
    println!("cargo::rerun-if-changed=build.rs");
}
