//! Reads each level's file once, however many entries name it and however often `--set` changes them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use shatterbench_assets::{Level, resolve_mesh_path};

use crate::data::object::Object;
use crate::error::Violation;

/// A level, and the indices of the entries that have `nodes` or a `node` in its file.
pub(super) type UsedLevel = (Rc<Level>, Vec<usize>);

pub(crate) struct LevelFiles<'a> {
    folder: &'a Path,
    /// The levels read so far, by canonical path, so that two spellings of a path are one level.
    levels: HashMap<PathBuf, Rc<Level>>,
}

impl<'a> LevelFiles<'a> {
    /// Creates an empty cache. `folder` is the one that the scene's paths are relative to.
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, levels: HashMap::new() }
    }

    /// Returns each file that some entry's `nodes` pick from, in the order of the entries.
    pub(super) fn read_each(&mut self, entries: &[Object]) -> Result<Vec<UsedLevel>, Violation> {
        let (mut used, mut numbers) = (Vec::<UsedLevel>::new(), HashMap::new());
        let with_mesh = || entries.iter().enumerate().filter_map(|(index, it)| Some((index, it, it.mesh.as_ref()?)));
        for (index, _, mesh) in with_mesh().filter(|(_, entry, _)| entry.nodes.is_some()) {
            let (path, canonical) = self.paths_of(mesh);
            let number = *numbers.entry(canonical.clone()).or_insert(used.len());
            if number == used.len() {
                used.push((self.read(&path, canonical, index)?, Vec::new()));
            }
            used[number].1.push(index);
        }
        for (index, _, mesh) in with_mesh().filter(|(_, entry, _)| entry.node.is_some() && !numbers.is_empty()) {
            if let Some(&number) = numbers.get(&self.paths_of(mesh).1) {
                used[number].1.push(index);
            }
        }
        Ok(used)
    }

    /// Returns the path of a mesh file, and its canonical form.
    fn paths_of(&self, mesh: &Path) -> (PathBuf, PathBuf) {
        let path = resolve_mesh_path(self.folder, mesh);
        let canonical = path.canonicalize().unwrap_or_else(|_| path.clone());
        (path, canonical)
    }

    fn read(&mut self, path: &Path, canonical: PathBuf, entry: usize) -> Result<Rc<Level>, Violation> {
        match self.levels.entry(canonical) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(new) => match Level::read(path) {
                Ok(level) => Ok(new.insert(level.into()).clone()),
                Err(error) => {
                    let cause = format!("{}: {}", error.place, error.cause);
                    Err(Violation::new(format!("object.{entry}.mesh"), cause, error.help))
                }
            },
        }
    }
}
