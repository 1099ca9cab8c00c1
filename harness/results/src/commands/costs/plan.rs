//! costs.json: what a job is to price, written before the first run, so that the job can be resumed and merged.

use std::collections::{BTreeMap, HashSet};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::library::{Prop, Shard};
use super::trial::PropTrial;
use crate::format::folder::{parse_json, read_text, write_json};
use crate::{FORMAT, ResultsError, claim_folder};

pub(super) const PLAN: &str = "costs.json";
const LOCK: &str = "costs.lock";
pub(super) const PROPS: &str = "props";
/// The most trials (props × piece counts × seeds) in a job, which is about twelve hours of runs.
const MAX_TRIALS: usize = 5000;
/// The most characters of a prop's file name that go into its folder's name.
const MAX_STEM_CHARS: usize = 40;

/// The contents of costs.json.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    format: u32,
    /// The value of each option that bears on a price, by its flag.
    pub(super) options: BTreeMap<String, String>,
    pub(super) shard: Option<Shard>,
    /// A hash of the names of the props of all shards.
    pub(super) library: String,
    /// The piece counts to price. If it is empty, the scene's own count is used.
    pieces: Vec<u32>,
    seeds: Vec<u64>,
    /// The props of this shard.
    pub assets: Vec<PlannedAsset>,
    /// The text of the warnings that are not about a single prop.
    pub warnings: Vec<String>,
}

/// One prop of a job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PlannedAsset {
    /// The prop's name, as in [`Prop`].
    pub name: String,
    /// The reason why the prop cannot be priced, if there is one.
    pub fault: Option<String>,
}

impl PlannedAsset {
    /// Returns the prop's folder in a job. Its name is valid on every system, and depends only on the prop's name, so
    /// it does not change when props are added.
    pub fn folder_in(&self, job: &Path) -> PathBuf {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
        let stem: String = self.name.rsplit('/').take(1).flat_map(str::chars).take(MAX_STEM_CHARS).map(plain).collect();
        job.join(PROPS).join(format!("{stem}-{:.12}", format!("{:x}", Sha256::digest(&self.name))))
    }

    /// Returns the path of the prop's picture.
    pub fn picture_in(&self, job: &Path) -> PathBuf {
        self.folder_in(job).join("picture.png")
    }
}

impl Plan {
    /// Makes the plan, and returns it with this shard's props in the order of `assets`.
    pub fn new(
        library: Vec<Prop>,
        shard: Option<Shard>,
        pieces: Vec<u32>,
        seeds: Vec<u64>,
        mut options: BTreeMap<String, String>,
    ) -> Result<(Self, Vec<Prop>), ResultsError> {
        let names = library.iter().fold(Sha256::new(), |hash, prop| hash.chain_update(&prop.name).chain_update([0]));
        let props = match shard {
            Some(shard) => shard.take(library),
            None => library,
        };
        let assets = props.iter().map(|it| PlannedAsset { name: it.name.clone(), fault: it.fault.clone() }).collect();
        let counts = pieces.iter().map(u32::to_string).reduce(|all, count| format!("{all},{count}"));
        options.extend(counts.map(|counts| ("--pieces".into(), counts)));
        options.extend(seeds.first().map(|seed| ("--seed".into(), seed.to_string())));
        options.insert("--seeds".into(), seeds.len().to_string());
        let library = format!("{:x}", names.finalize());
        let plan = Self { format: FORMAT, options, shard, library, pieces, seeds, assets, warnings: Vec::new() };
        match plan.trial_count() {
            ..=MAX_TRIALS => Ok((plan, props)),
            count => Err(ResultsError::Invalid {
                place: "costs".into(),
                cause: format!("props × piece counts × seeds come to {count}, and one job takes {MAX_TRIALS}"),
                help: "split the job with --shard".into(),
            }),
        }
    }

    fn trial_count(&self) -> usize {
        self.assets.len().saturating_mul(self.pieces.len().max(1)).saturating_mul(self.seeds.len())
    }

    pub(super) fn is_in(folder: &Path) -> bool {
        folder.join(PLAN).exists()
    }

    pub(super) fn read(folder: &Path) -> Result<Self, ResultsError> {
        if !Self::is_in(folder) {
            let cause = format!("is not a folder with a {PLAN}");
            return Err(ResultsError::invalid(
                folder,
                cause,
                "merge folders of `shatterbench costs` only with their like",
            ));
        }
        let path = folder.join(PLAN);
        let plan: Self = read_versioned(&path)?;
        if plan.seeds.is_empty() || plan.trial_count() > MAX_TRIALS {
            return Err(ResultsError::damaged(&path, None, "it plans no seed, or more than one job takes"));
        }
        Ok(plan)
    }

    /// Writes costs.json.
    pub fn write(&self, folder: &Path) -> Result<(), ResultsError> {
        write_json(&folder.join(PLAN), self)
    }

    /// Returns the piece counts to price. `None` stands for the scene's own count.
    pub fn piece_counts(&self) -> Vec<Option<u32>> {
        self.pieces.iter().copied().map(Some).chain(self.pieces.is_empty().then_some(None)).collect()
    }

    /// Returns a prop's trials, ordered by piece count and then by seed.
    pub fn trials(&self, asset: &PlannedAsset, job: &Path) -> Vec<PropTrial> {
        let (counts, folder) = (self.piece_counts().into_iter(), &asset.folder_in(job));
        counts.flat_map(|pieces| self.seeds.iter().map(move |seed| PropTrial::new(folder, pieces, *seed))).collect()
    }

    /// Claims a new or empty folder, or the folder of the same job. The returned lock file keeps other jobs out until
    /// it is dropped.
    pub fn claim(&self, folder: &Path) -> Result<File, ResultsError> {
        if !Self::is_in(folder) {
            claim_folder(folder)?;
            self.write(folder)?;
        }
        let path = folder.join(LOCK);
        let lock = File::options().write(true).create(true).truncate(false).open(&path);
        let lock = lock.map_err(ResultsError::io("create", &path))?;
        // Some network file systems have no locks, which is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(ResultsError::invalid(folder, "another job is at work here", "wait, or choose another --out"));
        }
        let earlier = Self::read(folder)?;
        let names: HashSet<&str> = self.assets.iter().map(|asset| asset.name.as_str()).collect();
        let mut started = earlier.assets.iter().filter(|asset| asset.folder_in(folder).exists()).peekable();
        let has_results = started.peek().is_some();
        let shards = [&earlier, self].map(|plan| plan.shard.map(String::from));
        let cause = (earlier
            .differing_option(self)
            .or_else(|| differing_value("--shard", shards.each_ref().map(Option::as_ref))))
        .map(|option| format!("its job was started with {option}"))
        .or_else(|| {
            let gone = started.find(|asset| !names.contains(asset.name.as_str()))?;
            Some(format!("it holds prices of {}, which is not among these props", gone.name))
        });
        match cause.filter(|_| has_results) {
            Some(cause) => {
                Err(ResultsError::invalid(folder, cause, "repeat the first command, or choose another --out"))
            }
            None => Ok(lock),
        }
    }

    /// Describes the first option whose value differs in `other`, as the end of a sentence.
    pub(super) fn differing_option(&self, other: &Self) -> Option<String> {
        let mut flags = self.options.keys().chain(other.options.keys());
        flags.find_map(|flag| differing_value(flag, [self, other].map(|plan| plan.options.get(flag))))
    }
}

/// Reads a JSON file, and refuses it if its `format` is not the current one.
pub(super) fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<T, ResultsError> {
    let text = read_text(path)?;
    if let Some(format) = parse_json::<serde_json::Value>(path, &text)?.get("format").filter(|it| **it != FORMAT) {
        let cause = format!("format {format} is not one that this version reads");
        return Err(ResultsError::invalid(path, cause, "update shatterbench"));
    }
    parse_json(path, &text)
}

fn differing_value(flag: &str, values: [Option<&String>; 2]) -> Option<String> {
    let [own, other] = values.map(|value| value.map_or(format!("no {flag}"), |value| format!("`{flag} {value}`")));
    (own != other).then(|| format!("{own}, and here there is {other}"))
}
