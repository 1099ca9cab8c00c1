//! One prop's facts and prices, read from its trials.

use std::path::Path;

use super::plan::{Plan, PlannedAsset};
use super::price::{Price, methods_to_crowd};
use super::trial::PropTrial;
use crate::format::folder::read_bytes;
use crate::format::sheet::{number_cell, text_cell};
use crate::{Manifest, MeshRecord, Results, Warning};

/// The columns of costs.csv that follow a price's own.
pub(super) const COLUMNS: [&str; 3] = ["material", "size_m", "scale"];
/// The decimals of `size_m`, which give a thousandth of a millimetre.
const SIZE_DECIMALS: usize = 6;

/// The facts and prices of one prop.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PricedAsset {
    /// The prop's path in the library.
    pub name: String,
    /// The number of triangles in the file, before any mending.
    pub triangles: Option<u32>,
    /// The material that the prop was priced as.
    pub material: Option<String>,
    /// The longest side of the prop's bounding box, after scaling.
    pub size_m: Option<f64>,
    /// The metres in one unit of the prop's file.
    pub scale: Option<f64>,
    /// A picture of the prop, as a PNG file.
    pub png: Option<Vec<u8>>,
    /// The prices, ordered by piece count, then profile, then method.
    pub prices: Vec<Price>,
    /// The reasons why the prop could not be read, or why some of its runs failed or are damaged.
    pub faults: Vec<Warning>,
    /// Whether the job stopped before some of the prop's runs were started.
    pub is_unfinished: bool,
    /// Whether some of the prop's stored runs cannot be read.
    pub is_damaged: bool,
    /// The warnings about what was guessed for the prop, or disturbed its runs.
    pub warnings: Vec<Warning>,
    /// The prop's mesh files with their routine repairs. The first is listed under the prop's name.
    pub meshes: Vec<MeshRecord>,
}

impl PricedAsset {
    /// Reads a prop's trials. If `sample` is empty, it receives the manifest of the first trial that holds a price.
    pub(super) fn read(plan: &Plan, planned: &PlannedAsset, job: &Path, sample: &mut Option<Manifest>) -> Self {
        let mut asset = Self {
            name: planned.name.clone(),
            faults: Vec::from_iter(planned.fault.clone().map(Warning::Text)),
            ..Self::default()
        };
        if planned.fault.is_some() {
            return asset;
        }
        for seeds in plan.trials(planned, job).chunk_by(|a, b| a.pieces == b.pieces) {
            let mut prices = Vec::new();
            for trial in seeds {
                let Some(alone) = asset.read_part(&trial.alone, job) else { continue };
                let needs_crowd = !methods_to_crowd(&alone).is_empty();
                let crowd = if needs_crowd { asset.read_part(&trial.crowd, job) } else { None };
                let found = Price::all_in(&alone, crowd.as_ref());
                if !found.is_empty() {
                    let own = alone.manifest.warnings.iter().filter(|warning| !plan.warnings.contains(warning));
                    add_new(&mut asset.warnings, own.cloned().map(Warning::Text));
                    asset.note_facts(&alone.manifest);
                    sample.get_or_insert(alone.manifest);
                }
                prices.extend(found);
            }
            for (index, first) in prices.iter().enumerate() {
                let is_alike = |price: &&Price| price.seed_summary.id == first.seed_summary.id;
                if !prices[..index].iter().any(|price| is_alike(&price)) {
                    asset.prices.extend(Price::worst_of(&Vec::from_iter(prices.iter().filter(is_alike))));
                }
            }
        }
        asset.png = read_bytes(&planned.picture_in(job)).ok().filter(|bytes| bytes.starts_with(b"\x89PNG"));
        asset
    }

    /// Reads one of a trial's two folders, and notes what it lacks.
    fn read_part(&mut self, part: &Path, job: &Path) -> Option<Results> {
        match PropTrial::read(part) {
            Ok(Some(results)) => {
                add_new(&mut self.faults, results.manifest.missing_runs());
                return Some(results);
            }
            Ok(None) => self.is_unfinished = true,
            Err(error) => {
                self.is_damaged = true;
                self.faults.push(Warning::TrialDamaged { folder: part.into(), job: job.into(), cause: error.cause() });
            }
        }
        None
    }

    fn note_facts(&mut self, manifest: &Manifest) {
        let (mesh, object) = (manifest.meshes.first(), manifest.scenes.iter().flat_map(|it| it.breakables()).next());
        self.meshes.clone_from(&manifest.meshes);
        if let Some(own) = self.meshes.first_mut() {
            own.file.clone_from(&self.name);
        }
        self.triangles = mesh.map(|mesh| mesh.triangles);
        self.material = object.and_then(|object| object.material()).map(String::from);
        self.scale = object.map(|object| object.scale());
        self.size_m = mesh.and_then(|mesh| Some(mesh.longest_side? * self.scale?));
    }

    /// Returns whether the file's units were taken to be millimetres.
    pub fn is_in_millimetres(&self) -> bool {
        self.scale == Some(0.001)
    }

    /// Returns the prop's measured prices under one profile.
    pub fn prices_under(&self, profile: &str) -> impl Iterator<Item = &Price> {
        self.prices.iter().filter(move |price| price.seed_summary.id.profile == profile && price.is_measured())
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let own = [
            text_cell(self.material.as_deref().unwrap_or_default()),
            number_cell(self.size_m, SIZE_DECIMALS),
            self.scale.map(|scale| scale.to_string()).unwrap_or_default(),
        ];
        self.prices.iter().map(move |price| [&price.cells(&self.name, self.triangles)[..], &own].concat())
    }
}

pub(super) fn add_new(warnings: &mut Vec<Warning>, more: impl IntoIterator<Item = Warning>) {
    for warning in more {
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
}
