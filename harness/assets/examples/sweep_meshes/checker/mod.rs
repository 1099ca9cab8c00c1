//! Breaks one mesh in many ways, and checks the pieces before and after export, and their colliders.
//!
//! The `sweep` test includes this module too.

mod case;
pub(crate) mod colliders;
pub(crate) mod measures;
mod tally;
pub(crate) mod views;

use std::error::Error;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use shatterbench_assets::{Asset, BakedPiece, Model, PbrMaterial, write_glb};
use shatterbench_fracture::{ColliderFit, Recipe, Repair, Solid, Surface};
use tempfile::TempDir;

pub(crate) use case::Method;
use tally::require;
pub(crate) use tally::{Tally, Whole};
use views::Comparison;

/// The largest relative error in the pieces' total mass. Overlaps are counted once, which is an estimate.
const MAX_MASS_ERROR: f64 = 1e-3;
/// The number of pieces in the break whose depth images are compared.
const VIEWED_PIECES: usize = 15;
/// The collider fits that the breaks use in turn, each with the most hulls that a piece may have.
const FITS: [(Option<ColliderFit>, usize); 4] = [
    (Some(ColliderFit::Balanced), 8),
    (Some(ColliderFit::Hull), 1),
    (Some(ColliderFit::Close), 24),
    (None, usize::MAX),
];

pub(crate) struct Sweep {
    pub whole: Whole,
    asset: Asset,
    /// The solid, prepared for each of [`FITS`].
    solids: [Solid; 4],
    file: PathBuf,
    scratch: TempDir,
}

impl Sweep {
    pub(crate) fn of(file: &Path) -> Result<Self, Box<dyn Error>> {
        let asset = Asset::load(file, Default::default())?;
        let solids = FITS.map(|(fit, _)| fit.into_iter().fold(asset.solid.clone(), Solid::prepared));
        let mut whole = Whole::of(&asset.solid);
        whole.crosses_itself = asset.repairs.iter().any(|repair| matches!(repair, Repair::SelfIntersection { .. }));
        Ok(Self { whole, asset, solids, file: file.into(), scratch: tempfile::tempdir()? })
    }

    pub(crate) fn run(&self, method: Method, seeds: RangeInclusive<u64>) -> Tally {
        let mut tally = Tally::default();
        for (turn, recipe) in seeds.flat_map(|seed| case::recipes(&self.asset.solid, seed).into_iter().enumerate()) {
            let fit = (turn + recipe.seed as usize % FITS.len()) % FITS.len();
            tally.breaks += 1;
            let outcome = catch_unwind(AssertUnwindSafe(|| self.check(method, fit, &recipe, &mut tally)));
            if let Err(fault) = outcome.unwrap_or_else(|_| Err("it panicked".into())) {
                tally.failures.push((recipe, format!("fit {:?}: {fault}", FITS[fit].0)));
            }
        }
        tally
    }

    /// Compares depth images of the file and of one break, and returns a line of figures. A file that is inside out has
    /// to look different once mended, so a difference is no failure if mending reports that it flipped faces.
    pub(crate) fn compare_views(&self, seed: u64) -> Result<String, String> {
        let Asset { model, solid, repairs, .. } = &self.asset;
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let surfaces: Vec<Surface> = model.nodes.iter().flat_map(|node| node.surfaces.iter().cloned()).collect();
        let broken = solid.voronoi(&Recipe::new(VIEWED_PIECES, seed)).map_err(|error| format!("{name}: {error}"))?;
        let comparison = Comparison::of(&surfaces, repairs, &broken.pieces, &[]);
        comparison.save_images(&name).map_err(|error| format!("{name}: its depth images were not saved: {error}"))?;
        let line = format!("{name:18} views   {comparison}");
        match repairs.iter().find(|repair| matches!(repair, Repair::Winding { .. })) {
            _ if comparison.agrees() => Ok(line),
            Some(turned) => Ok(format!("{line}\n  not judged, as mending {turned}")),
            None => Err(line),
        }
    }

    /// Returns one line of figures, then each failure with the command that reproduces it.
    pub(crate) fn report(&self, method: Method, tally: &Tally) -> String {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = vec![format!("{name:18} {method:7} {tally}")];
        if !tally.failures.is_empty() {
            // The repairs may name the cause, such as a surface that passes through itself.
            lines.extend(self.asset.repairs.iter().map(|repair| format!("  on loading: {repair}")));
        }
        for (recipe, fault) in &tally.failures {
            let Recipe { pieces, seed, hit, pattern, axes, .. } = recipe;
            let hit = hit.map_or("no hit".into(), |hit| format!("hit {hit}"));
            lines.push(format!("  FAILED {method}, {pieces} pieces, seed {seed}, {pattern:?}, {axes}, {hit}: {fault}"));
            lines.push(format!("    again: scripts/sweep-meshes --seed {seed} {:?}", self.file));
        }
        lines.join("\n")
    }

    fn check(&self, method: Method, fit: usize, recipe: &Recipe, tally: &mut Tally) -> Result<(), String> {
        let broken = method.apply(&self.solids[fit], recipe).map_err(|error| error.to_string())?;
        tally.check_count(broken.pieces.len(), recipe.pieces, broken.islands)?;
        let surfaces: Vec<_> = broken.pieces.iter().map(Solid::surfaces).collect();
        tally.check_pieces(&surfaces, &self.whole)?;
        let mass = broken.pieces.iter().map(Solid::volume).sum::<f64>() / self.asset.solid.volume();
        require((mass - 1.0).abs() <= MAX_MASS_ERROR, || format!("the pieces weigh {mass:.4} of the whole"))?;
        for (index, piece) in broken.pieces.iter().enumerate() {
            let verdict = tally.colliders.check(piece, &piece.collider_hulls(), FITS[fit].1);
            verdict.map_err(|fault| format!("the collider of piece {index}: {fault}"))?;
        }

        let nodes = self.export_and_read(&broken.pieces, surfaces).map_err(|error| format!("in export, {error}"))?;
        let count = broken.pieces.len();
        require(nodes.len() == count, || format!("{count} pieces were exported as {} nodes", nodes.len()))?;
        tally.check_exported(&nodes, &self.whole).map_err(|fault| format!("after export, {fault}"))
    }

    /// Writes the pieces as GLB, and returns each node's surfaces as they are read back. `Model::read` mends no
    /// geometry, so it cannot hide a fault of the file.
    fn export_and_read(
        &self,
        pieces: &[Solid],
        surfaces: Vec<Vec<Surface>>,
    ) -> Result<Vec<Vec<Surface>>, Box<dyn Error>> {
        let bake = |(index, (piece, surfaces)): (usize, (&Solid, _))| BakedPiece {
            name: format!("piece {index}"),
            origin: piece.centroid(),
            surfaces,
        };
        let baked: Vec<_> = pieces.iter().zip(surfaces).enumerate().map(bake).collect();
        let path = self.scratch.path().join("pieces.glb");
        write_glb(&path, &self.asset.model, &baked, &PbrMaterial::plain("inside", [0.5, 0.5, 0.5, 1.0], 1.0))?;
        Ok(Model::read(&path)?.nodes.into_iter().map(|node| node.surfaces).collect())
    }
}
