//! Keeps the gate from building over its own program, as it would after `cargo run -- gate`.
//!
//! Windows lets a running program be renamed, but not written or removed. Cargo keeps a binary under two names, one
//! in `deps`, and Microsoft's linker writes through either. So every name is moved away, and a copy takes its
//! place. Other systems do not need this; they do it too, so that it runs wherever the gate is tested.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::target_copy::copy_with_times;

/// Moves the running program aside, if it is in cargo's target folder. `home` is the gate's own folder, which must be
/// locked.
pub(super) fn move_out_of_the_build(program: &Path, target: &Path, build: &Path, home: &Path) -> io::Result<()> {
    let aside = home.join("running");
    // Programs that earlier gates moved aside are removed. One that still runs is left for the next gate.
    let _ = fs::remove_dir_all(&aside);

    let program = dunce::canonicalize(program)?;
    let Some(folder) = program.parent() else { return Ok(()) };
    let Ok(profile) = folder.strip_prefix(dunce::canonicalize(target)?) else { return Ok(()) };
    let bytes = fs::metadata(&program)?.len();
    let is_the_program = |path: &PathBuf| {
        fs::metadata(path).is_ok_and(|file| file.len() == bytes)
            && same_file::is_same_file(path, &program).unwrap_or(false)
    };
    let mut folders = vec![folder.to_owned(), folder.join("deps")];
    if build != target {
        folders.push(build.join(profile).join("deps"));
    }
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    let names: Vec<PathBuf> = entries.map(|entry| entry.path()).filter(is_the_program).collect();

    fs::create_dir_all(&aside)?;
    for (index, name) in names.iter().enumerate() {
        // The copy is finished before the original is moved. It keeps the modification time, so cargo sees no change.
        let [copy, moved] = ["copy", "moved"].map(|role| aside.join(format!("{}-{index}-{role}", std::process::id())));
        copy_with_times(name, &copy)?;
        fs::rename(name, moved)?;
        fs::rename(copy, name)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_build_that_writes_through_any_name_leaves_the_running_program_alone() {
        for build in ["target", "build"] {
            let scratch = tempfile::tempdir().unwrap();
            let [target, build, home, running] =
                ["target", build, "target/gate", "running"].map(|name| scratch.path().join(name));
            let names = [target.join("release/ours.exe"), build.join("release/deps/ours.exe")];
            fs::write(&running, "old").unwrap();
            for name in &names {
                fs::create_dir_all(name.parent().unwrap()).unwrap();
                fs::hard_link(&running, name).unwrap();
            }
            let modified = |path: &Path| fs::metadata(path).unwrap().modified().unwrap();
            let file = fs::File::options().write(true).open(&running).unwrap();
            file.set_modified(modified(&running) - std::time::Duration::from_secs(60)).unwrap();
            drop(file);

            move_out_of_the_build(&running, &target, &build, &home).unwrap();
            assert!(same_file::is_same_file(&running, &names[0]).unwrap(), "a program outside the target was moved");
            move_out_of_the_build(&names[0], &target, &build, &home).unwrap();
            for name in &names {
                assert_eq!((fs::read(name).unwrap(), modified(name)), (b"old".to_vec(), modified(&running)));
                fs::write(name, "new").unwrap();
            }
            assert_eq!(fs::read(&running).unwrap(), b"old");
        }
    }
}
