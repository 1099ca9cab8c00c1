//! One prop's prices, read from its trials, and the decision that they lead to.

use std::cmp::Reverse;
use std::path::Path;

use super::plan::{Plan, PlannedAsset};
use super::price::{Price, methods_to_crowd};
use super::trial::Trial;
use crate::folder::read_bytes;
use crate::{Manifest, Outcome, ResultsError};

/// All that a job knows of one prop.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PricedAsset {
    /// Its path in the library.
    pub name: String,
    /// As they were read, before any mending.
    pub triangles: Option<u32>,
    /// Its picture.
    pub png: Option<Vec<u8>>,
    /// By piece count, then profile, then method.
    pub prices: Vec<Price>,
    /// Why it could not be read, or which of its runs failed.
    pub faults: Vec<String>,
    /// Whether the job stopped before some of its runs were started.
    pub is_unfinished: bool,
    /// What was mended in it, or disturbed its runs.
    pub warnings: Vec<String>,
}

/// How a prop had best be broken under one profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Advice {
    /// Runtime fracture misses the target, and so does the swap.
    TooHeavy,
    /// Runtime fracture misses the target.
    PreFracture,
    /// Runtime fracture's interval spans the limit.
    Borderline,
    /// Runtime fracture holds the target.
    Runtime,
}

/// The advice, and the prices that it rests on.
#[derive(Debug, Clone, Copy)]
pub struct Decision<'a> {
    /// The prop.
    pub asset: &'a PricedAsset,
    /// What to do with it.
    pub advice: Advice,
    /// The cheapest runtime fracture: at the most pieces that hold, if any count does.
    pub runtime: &'a Price,
    /// The cheapest swap of as many pieces.
    pub swap: Option<&'a Price>,
}

impl PricedAsset {
    /// `sample` gets the first run.json that holds a price, unless it has one.
    pub(super) fn read(
        plan: &Plan,
        planned: &PlannedAsset,
        job: &Path,
        sample: &mut Option<Manifest>,
    ) -> Result<Self, ResultsError> {
        let mut asset =
            Self { name: planned.name.clone(), faults: Vec::from_iter(planned.fault.clone()), ..Self::default() };
        if planned.fault.is_some() {
            return Ok(asset);
        }
        for seeds in plan.trials(planned, job).chunk_by(|a, b| a.pieces == b.pieces) {
            let mut prices = Vec::new();
            for trial in seeds {
                let Some(alone) = Trial::read(&trial.alone)? else {
                    asset.is_unfinished = true;
                    continue;
                };
                let crowd = Trial::read(&trial.crowd)?;
                asset.is_unfinished |= crowd.is_none() && !methods_to_crowd(&alone).is_empty();
                let manifests = [Some(&alone), crowd.as_ref()].into_iter().flatten().map(|results| &results.manifest);
                add_new(&mut asset.faults, manifests.flat_map(Manifest::missing_lines));
                let found = Price::all_in(&alone, crowd.as_ref());
                if !found.is_empty() {
                    let own = alone.manifest.warnings.iter().filter(|warning| !plan.warnings.contains(warning));
                    add_new(&mut asset.warnings, own.cloned());
                    asset.triangles = alone.manifest.meshes.first().map(|mesh| mesh.triangles);
                    sample.get_or_insert(alone.manifest);
                }
                prices.extend(found);
            }
            for (index, first) in prices.iter().enumerate() {
                let is_alike = |price: &&Price| price.standing.id == first.standing.id;
                if !prices[..index].iter().any(|price| is_alike(&price)) {
                    asset.prices.extend(Price::worst_of(&Vec::from_iter(prices.iter().filter(is_alike))));
                }
            }
        }
        asset.png = read_bytes(&planned.picture_in(job)).ok().filter(|bytes| bytes.starts_with(b"\x89PNG"));
        Ok(asset)
    }

    /// Its measured prices under one profile.
    pub fn prices_under(&self, profile: &str) -> impl Iterator<Item = &Price> {
        self.prices.iter().filter(move |price| price.standing.id.profile == profile && price.is_measured())
    }

    /// Absent if no runtime fracture was measured.
    pub fn decision(&self, profile: &str) -> Option<Decision<'_>> {
        let by_load = |a: &&Price, b: &&Price| a.standing.load.total_cmp(&b.standing.load);
        let rank = |price: &Price| {
            let outcome = price.standing.outcome();
            (outcome, Reverse(price.pieces_asked.filter(|_| outcome == Outcome::Holds)))
        };
        let runtimes = self.prices_under(profile).filter(|price| price.fractures_at_hit);
        let runtime = runtimes.min_by(|a, b| rank(a).cmp(&rank(b)).then(by_load(a, b)))?;
        let is_its_swap = |price: &&Price| !price.fractures_at_hit && price.pieces_asked == runtime.pieces_asked;
        let swap = self.prices_under(profile).filter(is_its_swap).min_by(by_load);
        let advice = match (runtime.standing.outcome(), swap.map(|swap| swap.standing.outcome())) {
            (Outcome::Holds, _) => Advice::Runtime,
            (Outcome::Borderline, _) => Advice::Borderline,
            (_, Some(Outcome::Misses)) => Advice::TooHeavy,
            _ => Advice::PreFracture,
        };
        Some(Decision { asset: self, advice, runtime, swap })
    }
}

pub(super) fn add_new(lines: &mut Vec<String>, more: impl IntoIterator<Item = String>) {
    for line in more {
        if !lines.contains(&line) {
            lines.push(line);
        }
    }
}
