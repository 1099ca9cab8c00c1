//! The baseline's copy of the repository: building it, and finding the user's files in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::cargo::{BuildOutput, Harness, clean_own_crates};
use super::git::Commit;
use super::target_copy::{TargetCopy, remove_if_present};
use crate::catalog::{BuiltIn, PROFILES, SCENES};
use crate::console;
use crate::workload::{Selection, Workload};

pub(super) fn lock_folder(folder: &Path) -> Result<File> {
    let lock = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
    let lock = lock
        .map_err(|error| anyhow!("{}: cannot write there: {error}\n  help: check its permissions", folder.display()))?;
    let is_taken = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
    ensure!(
        !is_taken,
        "{}: another gate is using it\n  help: wait for that one; two at once would disturb each other",
        folder.display()
    );
    Ok(lock)
}

/// Exports and builds the baseline. Returns the root of its files, and its binary.
pub(super) fn build_baseline(
    commit: &Commit,
    root: &Path,
    harness: &Harness,
    candidate: &BuildOutput,
    home: &Path,
) -> Result<(PathBuf, PathBuf)> {
    let target = home.join("target");
    let copy_of_target =
        TargetCopy { dependencies: &candidate.dependencies, from: &harness.build_directory, to: &target };
    let is_copied_now = !copy_of_target.is_in_place();
    if is_copied_now {
        if let Err(error) = copy_of_target.copy() {
            console::warn([format!("the compiled dependencies could not be copied, so they are built again: {error}")]);
            remove_if_present(&target)?;
        }
        // The sources are exported afresh, so that they are newer than the copied build. Cargo then cannot reuse the
        // candidate's compiled code for them.
        remove_if_present(&home.join("source"))?;
    }
    let (files, workspace) = export(commit, root, harness, &home.join("source"))?;
    if is_copied_now {
        clean_own_crates(&workspace, &target);
        copy_of_target.write_receipt()?;
    }
    Ok((files, harness.build_baseline(&workspace, &target)?))
}

/// Writes the commit's files under `source`. Returns the roots of their repository and of their workspace.
fn export(commit: &Commit, root: &Path, harness: &Harness, source: &Path) -> Result<(PathBuf, PathBuf)> {
    // A path dependency such as `../shatterbench` must resolve from the copy too. So the folders from the common
    // ancestor down to the repository are mirrored under `source`, with links to the dependencies.
    let outside: Vec<&PathBuf> = harness
        .local_dependencies
        .iter()
        .filter(|path| dunce::canonicalize(path).is_ok_and(|path| !path.starts_with(root)))
        .collect();
    let shared = root.ancestors().find(|folder| outside.iter().all(|path| path.starts_with(folder))).unwrap_or(root);
    let mirrored = |path: &Path| Some(source.join("files").join(path.strip_prefix(shared).ok()?));
    let files = mirrored(root).unwrap_or_default();
    commit.export(&files, &source.join("index"))?;
    for path in outside {
        let branch = path.ancestors().take_while(|folder| !root.starts_with(folder)).last();
        if let Some((branch, link)) = branch.and_then(|branch| Some((branch, mirrored(branch)?))) {
            // A failure is ignored: the link may exist already, or not be needed. If it is needed and absent, cargo
            // says so.
            #[cfg(unix)]
            let _ = std::os::unix::fs::symlink(branch, link);
            #[cfg(windows)]
            let _ = std::os::windows::fs::symlink_dir(branch, link);
        }
    }

    let workspace = files.join(harness.workspace_root.strip_prefix(root).unwrap_or(Path::new("")));
    // A repository that does not commit its lock file still gets the same dependencies on both sides.
    if !workspace.join("Cargo.lock").exists() && workspace.exists() {
        fs::copy(harness.workspace_root.join("Cargo.lock"), workspace.join("Cargo.lock"))?;
    }
    Ok((files, workspace))
}

/// Makes the baseline's messages name each file as the user did, and not its copy. A warning that both sides have is
/// then given once.
pub(super) fn name_files_as_given(workload: &mut Workload, relocated: &Selection, given: &Selection) {
    let folders = |selection: &Selection| -> Vec<String> {
        let files = selection.scenes.iter().chain(&selection.asset.mesh).chain(&selection.asset.prefab_mesh);
        files.map(|file| file.parent().unwrap_or(file).join("").display().to_string()).collect()
    };
    let mut moves: Vec<(String, String)> = folders(relocated).into_iter().zip(folders(given)).collect();
    moves.retain(|(copy, own)| copy != own);
    // The longest paths go first, so that a folder is replaced before any folder that holds it.
    moves.sort_by_key(|(copy, _)| Reverse(copy.len()));
    for text in workload.warnings.iter_mut().chain(workload.places.values_mut().flat_map(BTreeMap::values_mut)) {
        moves.iter().for_each(|(copy, own)| *text = text.replace(copy, own));
    }
}

/// Returns the selection with each file of the repository replaced by the baseline's copy of it.
pub(super) fn relocate(selection: &Selection, root: &Path, files: &Path) -> Result<Selection> {
    let relocate_all = |paths: &[PathBuf], built_in: &[BuiltIn]| -> Result<Vec<PathBuf>> {
        let relocate_one = |path: &PathBuf| {
            let is_built_in = built_in.iter().any(|(name, _)| path.as_os_str() == *name);
            let real = dunce::canonicalize(path).ok().filter(|_| !is_built_in);
            let Some(relative) = real.as_deref().and_then(|real| real.strip_prefix(root).ok()) else {
                return Ok(path.clone());
            };
            ensure!(
                files.join(relative).exists(),
                "{}: the baseline has no such file\n  help: commit it to the baseline first, or move it out of the repository to give both sides the same file",
                path.display()
            );
            Ok(files.join(relative))
        };
        paths.iter().map(relocate_one).collect()
    };
    let mut asset = selection.asset.clone();
    for path in [&mut asset.mesh, &mut asset.prefab_mesh] {
        *path = relocate_all(path.as_slice(), &[])?.pop();
    }
    Ok(Selection {
        asset,
        scenes: relocate_all(&selection.scenes, SCENES)?,
        profiles: relocate_all(&selection.profiles, PROFILES)?,
        ..selection.clone()
    })
}
