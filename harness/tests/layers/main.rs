//! Modules import downwards only, and the destruction library knows nothing of the benchmark.

mod graph;
mod sources;

use std::fs;
use std::path::Path;
use std::process::Command;

fn cycles_in(source_folder: &Path) -> Vec<String> {
    graph::cycles(&sources::read_crate(source_folder))
}

#[test]
fn no_modules_import_one_another_in_a_cycle() {
    let workspace = cargo_metadata::MetadataCommand::new().no_deps().exec().unwrap();
    let libraries = Vec::from_iter(workspace.packages.iter().flat_map(|it| &it.targets).filter(|it| it.is_lib()));
    assert_eq!(libraries.len(), workspace.workspace_members.len());
    let mut cycles = Vec::new();
    for library in libraries {
        let found = cycles_in(library.src_path.parent().unwrap().as_std_path());
        cycles.extend(found.into_iter().map(|cycle| format!("{}: {cycle}", library.name)));
    }
    assert!(cycles.is_empty(), "\n{}", cycles.join("\n"));
}

#[test]
fn a_cycle_is_found_however_it_is_spelt_and_only_in_the_products_code() {
    let cycles_with = |low: &str, deep: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("top")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod low; mod top; #[cfg(test)] mod absent; pub use top::{Top as Alias}; pub struct Own;"),
            ("low.rs", low),
            ("top/mod.rs", "mod deep; mod near; pub(crate) use near::Near; use crate::low::Low;"),
            ("top/near.rs", "use super::deep::Deep;"),
            ("top/deep.rs", deep),
        ] {
            fs::write(folder.path().join(file), text).unwrap();
        }
        cycles_in(folder.path())
    };
    let harmless = r#"use crate::Own; /** [`crate::top`] */ const A: &str = "crate::top";
        #[cfg(test)] mod tests { use crate::top::Top; }"#;
    assert_eq!(cycles_with(harmless, "use super::Top;"), [""; 0]);
    for low in ["use crate::{Own, top::{self}};", "use super::Alias;", "fn f() { dbg!(crate::top::Top::new()); }"] {
        assert_eq!(cycles_with(low, ""), ["low -> top -> low"], "{low}");
    }
    assert_eq!(cycles_with("", "use super::Near;"), ["top::deep -> top::near -> top::deep"]);
}

/// Returns the name of every crate that a package needs, directly or not.
fn dependencies_of(package: &str) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["tree", "--frozen", "--edges", "normal,build", "--prefix", "none", "--package", package]);
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().filter_map(|line| Some(line.split_once(' ')?.0.into())).collect()
}

#[test]
fn the_destruction_crate_brings_a_game_neither_the_benchmark_nor_a_window() {
    let of_the_benchmark =
        ["shatterbench-scene", "shatterbench-results", "shatterbench-replay", "clap", "csv", "plotters"];
    let barred = [&of_the_benchmark[..], &["winit", "x11-dl", "bevy_ui", "bevy_text"]].concat();
    let barred_in = |package| {
        let dependencies = dependencies_of(package);
        Vec::from_iter(barred.iter().copied().filter(|name| dependencies.iter().any(|used| used == name)))
    };
    assert_eq!(barred_in("shatterbench"), barred);
    assert_eq!(barred_in("shatterbench-destruction"), [""; 0]);
}
