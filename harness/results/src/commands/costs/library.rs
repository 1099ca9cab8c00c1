//! Finds a job's props in folders, names them, and splits them into shards.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::ResultsError;

/// The most props in a library, over all its shards.
const MAX_PROPS: usize = 10_000;
/// The most files of any kind that are searched, so that a wrong folder, such as a disk's root, ends in an error.
const MAX_ENTRIES: usize = 1_000_000;
/// The most shards, which is as many folders as `report` merges.
const MAX_SHARDS: u32 = 64;

/// One file to price.
#[derive(Debug, Clone, PartialEq)]
pub struct Prop {
    /// The prop's unique name: its path from the folder that was given, with `/` on every system.
    pub name: String,
    /// The path of the prop's file.
    pub path: PathBuf,
    /// The error, if the file or its folder could not be listed.
    pub fault: Option<String>,
}

impl Prop {
    /// Returns the props among `inputs`, sorted by name. A file is always taken. A folder is searched for the files
    /// that `is_prop` accepts, leaving out hidden ones.
    pub fn find_all(inputs: &[PathBuf], mut is_prop: impl FnMut(&Path) -> bool) -> Result<Vec<Self>, ResultsError> {
        let (mut props, mut seen) = (Vec::new(), HashSet::new());
        for input in inputs {
            let found = if input.is_dir() {
                in_folder(input, &mut is_prop)?
            } else {
                let name = input.file_name().unwrap_or(input.as_os_str()).to_string_lossy().into();
                vec![Self { name, path: input.clone(), fault: None }]
            };
            props.extend(found.into_iter().filter(|it| seen.insert(it.path.canonicalize().unwrap_or(it.path.clone()))));
            if props.len() > MAX_PROPS {
                let cause = format!("this makes more than {MAX_PROPS} props");
                return Err(ResultsError::invalid(input, cause, "price a subfolder at a time"));
            }
        }
        let mut by_name = BTreeMap::<String, usize>::new();
        props.iter().for_each(|prop| *by_name.entry(prop.name.clone()).or_default() += 1);
        for prop in props.iter_mut().filter(|prop| by_name[&prop.name] > 1) {
            prop.name = with_slashes(&prop.path);
        }
        props.sort_by(|a, b| a.name.cmp(&b.name));
        match props.windows(2).find(|pair| pair[0].name == pair[1].name) {
            Some(pair) => Err(ResultsError::invalid(&pair[1].path, "two props would have this name", "rename one")),
            None => Ok(props),
        }
    }
}

fn in_folder(folder: &Path, mut is_prop: impl FnMut(&Path) -> bool) -> Result<Vec<Prop>, ResultsError> {
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown);
    let mut props = Vec::new();
    for entry in entries.by_ref().take(MAX_ENTRIES) {
        let (path, fault) = match entry {
            Ok(entry) if !entry.file_type().is_dir() && is_prop(entry.path()) => (entry.into_path(), None),
            // A loop of links holds nothing new, and a broken link matters only if it is named like a prop.
            Err(error) if error.loop_ancestor().is_none() => {
                let path = error.path().unwrap_or(folder).to_owned();
                if !path.is_dir() && !is_prop(&path) {
                    continue;
                }
                let fault = ResultsError::io("read", &path)(error.into_io_error().unwrap_or(std::io::Error::other("")));
                (path, Some(fault.to_string()))
            }
            _ => continue,
        };
        let inside = path.strip_prefix(folder).ok().filter(|inside| !inside.as_os_str().is_empty());
        props.push(Prop { name: with_slashes(inside.unwrap_or(&path)), path, fault });
    }
    if entries.next().is_some() {
        let cause = format!("the folder holds more than {MAX_ENTRIES} files");
        return Err(ResultsError::invalid(folder, cause, "give the subfolders that hold the props"));
    }
    if props.is_empty() {
        let cause = "there is no glTF, GLB, FBX, OBJ or STL file in this folder or under it";
        return Err(ResultsError::invalid(folder, cause, "check the path"));
    }
    Ok(props)
}

fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// One CI runner's part of a library of props, written as in `2/8`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// The shard's number, from 1.
    pub(super) number: u32,
    pub(super) of: u32,
}

impl Shard {
    /// Returns this shard's props. They are dealt round-robin, which spreads out a kit's heavy props, since those have
    /// similar names.
    pub fn take<T>(self, library: Vec<T>) -> Vec<T> {
        library.into_iter().skip(self.number as usize - 1).step_by(self.of as usize).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
        let shard = numbers.map(|(number, of)| Self { number, of });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number) && shard.of <= MAX_SHARDS)
            .ok_or(format!("write a shard's number, from 1, and the count of at most {MAX_SHARDS} shards, as in 2/8"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
