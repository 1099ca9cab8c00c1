//! Finds the harness that a repository builds, and builds it for each side.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;

const LIBRARY: &str = "shatterbench";

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
    workspace_default_members: Vec<String>,
    workspace_root: PathBuf,
    target_directory: PathBuf,
    build_directory: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<PathBuf>,
}

/// One line of a build's `--message-format json`.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Message {
    pub package_id: String,
    pub filenames: Vec<PathBuf>,
    pub out_dir: Option<PathBuf>,
    executable: Option<PathBuf>,
}

/// The binary target that calls `shatterbench::main`.
pub(super) struct Harness {
    pub workspace_root: PathBuf,
    pub target_directory: PathBuf,
    /// Where `deps` is: the target folder, unless cargo's configuration sets another.
    pub build_directory: PathBuf,
    /// The folders of the workspace's path dependencies.
    pub local_dependencies: Vec<PathBuf>,
    bin: String,
    /// Named only where it has to be, because `--package` can change the features of everything.
    package: Option<String>,
}

fn cargo() -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    // `cargo run` sets these for us, and a build script that watches one would run again.
    let is_inherited =
        |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_") || name == "OUT_DIR";
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)) {
        command.env_remove(name);
    }
    command.stderr(Stdio::inherit());
    command
}

impl Harness {
    /// `None` in a repository of scenes and assets, or of other Rust code.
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
        let output = cargo().args(["metadata", "--no-deps", "--format-version", "1"]).output();
        let output = output.ok().filter(|output| output.status.success());
        let output = output.context("cargo cannot read this repository's Cargo.toml\n  help: install Rust and mend it, or give --baseline a binary")?;
        let metadata: Metadata = serde_json::from_slice(&output.stdout)?;

        let uses_library = |dependency: &Dependency| dependency.name == LIBRARY && dependency.kind.is_none();
        let packages = metadata
            .packages
            .iter()
            .filter(|package| package.name == LIBRARY || package.dependencies.iter().any(uses_library));
        let targets = packages.flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let bins: Vec<_> = targets.filter(|(_, target)| target.kind == ["bin"]).collect();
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
            target_directory: metadata.target_directory.clone(),
            build_directory: metadata.build_directory.clone().unwrap_or(metadata.target_directory.clone()),
            local_dependencies: dependencies.filter_map(|dependency| dependency.path.clone()).collect(),
            bin: target.name.clone(),
            package: (!metadata.workspace_default_members.contains(&package.id)).then(|| package.name.clone()),
        }))
    }

    /// Builds the working tree where cargo always does. Returns the binary, and what went into it.
    pub(super) fn build_candidate(&self) -> Result<(PathBuf, Vec<Message>)> {
        // Without this flag cargo could rewrite the user's Cargo.lock.
        self.build(cargo().args(["build", "--locked"])).map_err(|error| {
            anyhow!(
                "the working tree does not build: {error}\n  help: make `cargo build --release --locked` work first"
            )
        })
    }

    /// Cargo runs in the user's folder, so both sides get one toolchain and one configuration.
    pub(super) fn build_baseline(&self, workspace: &Path, target: &Path) -> Result<PathBuf> {
        let mut command = cargo();
        command.arg("build").arg("--manifest-path").arg(workspace.join("Cargo.toml")).arg("--target-dir").arg(target);
        // A build folder that the user's configuration sets would be shared with the candidate.
        command.env("CARGO_BUILD_BUILD_DIR", target);
        let built = self.build(&mut command).map(|(binary, _)| binary);
        built.map_err(|error| {
            anyhow!(
                "the baseline does not build: {error}\n  help: choose a ref that has `{}`, or give --baseline a binary",
                self.bin
            )
        })
    }

    fn build(&self, command: &mut Command) -> Result<(PathBuf, Vec<Message>)> {
        command.args(["--release", "--message-format", "json-render-diagnostics", "--bin", &self.bin]);
        let output = command.args(self.package.iter().flat_map(|package| ["--package", package])).output()?;
        ensure!(output.status.success(), "cargo failed, as shown above");
        let messages: Vec<Message> =
            output.stdout.split(|byte| *byte == b'\n').flat_map(serde_json::from_slice).collect();
        let binary =
            messages.iter().rev().find_map(|message| message.executable.clone()).context("cargo made no binary")?;
        Ok((binary, messages))
    }
}
