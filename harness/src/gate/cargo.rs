//! Finds the harness that a repository builds, and builds it for each side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cargo_metadata::{Dependency, DependencyKind, Message, MetadataCommand};

const LIBRARY: &str = "shatterbench";

pub(super) struct BuildOutput {
    pub binary: PathBuf,
    /// The compiled files of the crates from a registry or from git, in order of name.
    pub dependencies: BTreeSet<PathBuf>,
}

/// The binary target that calls `shatterbench::main`.
pub(super) struct Harness {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Where cargo keeps compiled dependencies: the target folder, unless its configuration sets another.
    pub build_directory: PathBuf,
    /// The folders of the workspace's path dependencies.
    pub local_dependencies: Vec<PathBuf>,
    bin: String,
    /// The package to build. It is set only if it is not a default member, because `--package` can change every crate's
    /// features.
    package: Option<String>,
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // `cargo run` sets these variables for this process. If cargo inherited them, a build script that watches one would
    // run again.
    let is_inherited =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR";
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)) {
        command.env_remove(name);
    }
    command.stderr(Stdio::inherit());
    command
}

impl Harness {
    /// Finds the harness's binary target. Returns `None` in a repository of only scenes and assets, or of other Rust
    /// code.
    pub(super) fn find(repository: &Path, wanted: Option<&str>) -> Result<Option<Self>> {
        let here = dunce::canonicalize(std::env::current_dir()?)?;
        let has_manifest = here
            .ancestors()
            .take_while(|folder| folder.starts_with(repository))
            .any(|folder| folder.join("Cargo.toml").exists());
        if !has_manifest {
            ensure!(
                wanted.is_none(),
                "--bin: there is no Cargo.toml here\n  help: run the gate in the harness's folder"
            );
            return Ok(None);
        }
        let metadata = MetadataCommand::new().no_deps().verbose(true).exec();
        let metadata = metadata.context("cargo cannot read this repository's Cargo.toml\n  help: install Rust and mend it, or give --baseline a binary")?;

        let uses_library =
            |dependency: &Dependency| dependency.name == LIBRARY && dependency.kind == DependencyKind::Normal;
        let packages = metadata
            .packages
            .iter()
            .filter(|package| package.name == LIBRARY || package.dependencies.iter().any(uses_library));
        let targets = packages.flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let bins: Vec<_> = targets.filter(|(_, target)| target.is_bin()).collect();
        let chosen: Vec<_> = bins.iter().filter(|(_, target)| wanted.is_none_or(|name| name == target.name)).collect();
        let (package, target) = match chosen[..] {
            [] if wanted.is_none() => return Ok(None),
            [only] => only,
            _ => {
                let names: Vec<&str> = bins.iter().map(|(_, target)| target.name.as_str()).collect();
                bail!(
                    "cannot tell which binary is the harness; those that use {LIBRARY} are {names:?}\n  help: name one with --bin"
                )
            }
        };
        let dependencies = metadata.packages.iter().flat_map(|package| &package.dependencies);
        Ok(Some(Self {
            workspace_root: dunce::canonicalize(&metadata.workspace_root)?,
            target_directory: metadata.target_directory.clone().into(),
            build_directory: metadata.build_directory.clone().unwrap_or(metadata.target_directory.clone()).into(),
            local_dependencies: dependencies
                .filter_map(|dependency| dependency.path.clone())
                .map(PathBuf::from)
                .collect(),
            bin: target.name.clone(),
            package: (!metadata.workspace_default_members.contains(&package.id)).then(|| package.name.to_string()),
        }))
    }

    /// Builds the working tree in its usual target folder.
    pub(super) fn build_candidate(&self) -> Result<BuildOutput> {
        // Without `--locked`, cargo could rewrite the user's Cargo.lock.
        self.build(cargo().args(["build", "--locked"])).map_err(|error| {
            anyhow!(
                "the working tree does not build: {error}\n  help: make `cargo build --release --locked` work first"
            )
        })
    }

    pub(super) fn build_baseline(&self, workspace: &Path, target: &Path) -> Result<PathBuf> {
        let built = self.build(&mut cargo_for_baseline("build", workspace, target)).map(|build| build.binary);
        built.map_err(|error| {
            anyhow!(
                "the baseline does not build: {error}\n  help: choose a ref that has `{}`, or give --baseline a binary",
                self.bin
            )
        })
    }

    fn build(&self, command: &mut Command) -> Result<BuildOutput> {
        command.args(["--release", "--message-format", "json-render-diagnostics", "--bin", &self.bin]);
        let output = command.args(self.package.iter().flat_map(|package| ["--package", package])).output()?;
        ensure!(output.status.success(), "cargo failed, as shown above");
        let (mut binary, mut dependencies) = (None, BTreeSet::new());
        for message in Message::parse_stream(output.stdout.as_slice()) {
            let Message::CompilerArtifact(artifact) = message? else { continue };
            binary = artifact.executable.or(binary);
            if !artifact.package_id.repr.starts_with("path+") {
                dependencies.extend(artifact.filenames.into_iter().map(PathBuf::from));
            }
        }
        Ok(BuildOutput { binary: binary.context("cargo made no binary")?.into(), dependencies })
    }
}

/// Frees the space of the workspace's own crates in the baseline's target folder. A failure costs only that space.
pub(super) fn clean_own_crates(workspace: &Path, target: &Path) {
    let _ = cargo_for_baseline("clean", workspace, target)
        .args(["--release", "--workspace"])
        .stderr(Stdio::null())
        .status();
}

/// Returns a cargo command for the baseline. It runs in the user's folder, so both sides get the same toolchain and
/// configuration.
fn cargo_for_baseline(subcommand: &str, workspace: &Path, target: &Path) -> Command {
    let mut command = cargo();
    command.arg(subcommand).arg("--manifest-path").arg(workspace.join("Cargo.toml")).arg("--target-dir").arg(target);
    // A build folder that the user's configuration sets would be shared with the candidate.
    command.env("CARGO_BUILD_BUILD_DIR", target);
    command
}
