//! The folders of one job or of its shards, read as one table, and costs.csv.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::asset::{self, PricedAsset, add_new};
use super::library::Shard;
use super::merge_folder::jobs_in;
use super::plan::Plan;
use super::price;
use crate::format::folder::write_csv;
use crate::{DifferenceKind, Manifest, ResultsError, Warning};

const SAME_COMMAND: &str = "give every shard the same props, options and version of shatterbench";

/// The prices of a library of props.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Costs {
    /// One run.json from each folder that holds a price, for its machine, methods and profiles.
    pub manifests: Vec<Manifest>,
    /// The priced props, sorted by name.
    pub assets: Vec<PricedAsset>,
    /// The warnings that are not about a single prop.
    pub warnings: Vec<Warning>,
    /// The shards of the library that are in none of the folders.
    pub absent_shards: Vec<Shard>,
}

impl Costs {
    /// Reads folders that were priced with the same options, and that have no prop in common.
    pub fn read(folders: &[PathBuf]) -> Result<Self, ResultsError> {
        let folders = &jobs_in(folders)?;
        let plans = folders.iter().map(|folder| Plan::read(folder)).collect::<Result<Vec<_>, _>>()?;
        let mut costs = Self { absent_shards: absent_shards(folders, &plans)?, ..Self::default() };
        let mut places = BTreeMap::<&str, &Path>::new();
        for (folder, plan) in folders.iter().zip(&plans) {
            if let Some(option) = plans[0].differing_option(plan) {
                let cause = format!("{} was priced with {option}", folders[0].display());
                return Err(ResultsError::invalid(folder, cause, SAME_COMMAND));
            }
            let mut sample = None;
            for asset in &plan.assets {
                if let Some(other) = places.insert(&asset.name, folder) {
                    let cause = format!("{} is in {} too", asset.name, other.display());
                    return Err(ResultsError::invalid(folder, cause, "give each shard once"));
                }
                costs.assets.push(PricedAsset::read(plan, asset, folder, &mut sample));
            }
            add_new(&mut costs.warnings, plan.warnings.iter().cloned().map(Warning::Text));
            sample.map_or(Ok(()), |sample| costs.add_machine(sample, folder))?;
        }
        costs.assets.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(costs)
    }

    /// Adds a folder's manifest, and compares it with the first. A different machine is only a warning, because CI
    /// runners vary. A difference in anything that the user chose is an error.
    fn add_machine(&mut self, manifest: Manifest, folder: &Path) -> Result<(), ResultsError> {
        use DifferenceKind::{Adapter, Build, Machine, Profile, Renderer, Version};
        for difference in self.manifests.first().map(|first| first.differences(&manifest)).unwrap_or_default() {
            match difference.kind {
                Machine | Adapter | Build => {
                    add_new(&mut self.warnings, [Warning::UnlikeMachines { topic: difference.topic() }])
                }
                Profile | Renderer | Version => {
                    let cause =
                        format!("it differs from the folders before it in {} ({difference})", difference.topic());
                    return Err(ResultsError::invalid(folder, cause, SAME_COMMAND));
                }
                _ => {}
            }
        }
        self.manifests.push(manifest);
        Ok(())
    }

    /// Writes costs.csv.
    pub fn write_csv(&self, folder: &Path) -> Result<(), ResultsError> {
        let columns = [&price::COLUMNS[..], &asset::COLUMNS].concat();
        write_csv(&folder.join("costs.csv"), &columns, self.assets.iter().flat_map(PricedAsset::rows))
    }
}

fn absent_shards(folders: &[PathBuf], plans: &[Plan]) -> Result<Vec<Shard>, ResultsError> {
    let shards = || folders.iter().zip(plans).filter_map(|(folder, plan)| Some((folder, plan, plan.shard?)));
    let Some((first_folder, first, own)) = shards().next() else { return Ok(Vec::new()) };
    if let Some((folder, ..)) = shards().find(|(_, plan, shard)| shard.of != own.of || plan.library != first.library) {
        let cause =
            format!("this and {} are shards of other props, or of other counts of shards", first_folder.display());
        return Err(ResultsError::invalid(folder, cause, SAME_COMMAND));
    }
    let absent = (1..=own.of).filter(|number| shards().all(|(.., shard)| shard.number != *number));
    Ok(absent.map(|number| Shard { number, ..own }).collect())
}
