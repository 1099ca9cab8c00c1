//! Writes a scene to a new file.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use shatterbench_assets::is_built_in;
use shatterbench_scene::{Scene, Source, load_scene};

const SUFFIX: &str = "-played";
/// The most characters that are kept of a scene's name. This leaves room for the suffix and a number.
const MAX_STEM_CHARS: usize = 48;

#[derive(Debug, thiserror::Error)]
pub(super) enum SaveError {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("{}; {}", .0.cause, .0.help)]
    Scene(#[from] shatterbench_scene::InputError),
}

/// Saves a scene under an unused file name, renames the scene to match, and returns the path. `heading` becomes a
/// comment on the first line.
pub(super) fn save(mut scene: Scene, folder: &Path, heading: &str) -> Result<PathBuf, SaveError> {
    fs::create_dir_all(folder)?;
    move_paths(&mut scene, folder)?;
    let methods: Vec<String> = scene.named_methods().cloned().collect();
    let methods: Vec<&str> = methods.iter().map(String::as_str).collect();
    let stem = stem_of(&scene.name);
    let mut number = 0;
    loop {
        number += 1;
        scene.name = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
        let path = folder.join(format!("{}.toml", scene.name));
        if path.symlink_metadata().is_ok() {
            continue;
        }
        let text = format!("# {heading}\n{}", scene.to_toml()?);
        load_scene(
            &Source::generated(path.display().to_string(), String::new(), text.clone(), folder.into()),
            &[],
            &methods,
        )?;
        let mut file = match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            file => file?,
        };
        // A file that was only partly written is removed, because it could still load as a valid scene.
        file.write_all(text.as_bytes()).and_then(|()| file.sync_all()).inspect_err(|_| drop(fs::remove_file(&path)))?;
        return Ok(path);
    }
}

/// Returns a name that is safe for a file and in a shell, and that does not grow when a saved scene is saved again.
fn stem_of(name: &str) -> String {
    let original = name.rsplit_once(SUFFIX).filter(|(_, rest)| rest.chars().all(|c| c == '-' || c.is_ascii_digit()));
    let safe = |c: char| if c.is_alphanumeric() || c == '_' { c } else { '-' };
    let stem: String = original.map_or(name, |(original, _)| original).chars().map(safe).take(MAX_STEM_CHARS).collect();
    format!("{}{SUFFIX}", Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("scene"))
}

/// Makes the scene's relative paths lead from `folder` to the same files.
fn move_paths(scene: &mut Scene, folder: &Path) -> io::Result<()> {
    let relative_folder = scene.relative_folder_from(folder);
    let mut paths = scene.paths_mut().filter(|path| path.is_relative() && !is_built_in(path)).peekable();
    if paths.peek().is_some() {
        let relative_folder = relative_folder?;
        paths.for_each(|path| *path = relative_folder.join(&path));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_gives_a_plain_file_name() {
        for (name, stem) in [
            ("window", "window-played"),
            ("window-played-12", "window-played"),
            ("well-played out", "well-played-out-played"),
            ("../shop: front", "shop--front-played"),
            ("/", "scene-played"),
        ] {
            assert_eq!(stem_of(name), stem);
        }
    }
}
