//! Breaks one mesh in many ways, and checks the pieces before and after export.
//!
//! The `sweep` test includes this module too.

mod case;
pub(crate) mod measures;
mod tally;

use std::error::Error;
use std::ops::RangeInclusive;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use shatterbench_assets::{Asset, BakedPiece, Model, PbrMaterial, write_glb};
use shatterbench_fracture::{Recipe, Solid, Surface};
use tempfile::TempDir;

pub(crate) use case::Method;
use tally::require;
pub(crate) use tally::{Tally, Whole};

pub(crate) struct Sweep {
    pub whole: Whole,
    asset: Asset,
    file: PathBuf,
    scratch: TempDir,
}

impl Sweep {
    pub(crate) fn of(file: &Path) -> Result<Self, Box<dyn Error>> {
        let asset = Asset::load(file, Default::default())?;
        Ok(Self { whole: Whole::of(&asset.solid), asset, file: file.into(), scratch: tempfile::tempdir()? })
    }

    pub(crate) fn run(&self, method: Method, seeds: RangeInclusive<u64>) -> Tally {
        let mut tally = Tally::default();
        for recipe in seeds.flat_map(|seed| case::recipes(&self.asset.solid, seed)) {
            tally.breaks += 1;
            let outcome = catch_unwind(AssertUnwindSafe(|| self.check(method, &recipe, &mut tally)));
            if let Err(fault) = outcome.unwrap_or_else(|_| Err("it panicked".into())) {
                tally.failures.push((recipe, fault));
            }
        }
        tally
    }

    /// One line of figures, then each failure with what reproduces it.
    pub(crate) fn report(&self, method: Method, tally: &Tally) -> String {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        let mut lines = vec![format!("{name:18} {method:7} {tally}")];
        if !tally.failures.is_empty() {
            // They may name the cause, such as a surface that passes through itself.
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

    fn check(&self, method: Method, recipe: &Recipe, tally: &mut Tally) -> Result<(), String> {
        let broken = method.apply(&self.asset.solid, recipe).map_err(|error| error.to_string())?;
        tally.check_count(broken.pieces.len(), recipe.pieces, broken.islands)?;
        let surfaces: Vec<_> = broken.pieces.iter().map(Solid::surfaces).collect();
        tally.check_pieces(&surfaces, &self.whole)?;

        let nodes = self.export_and_read(&broken.pieces, surfaces).map_err(|error| format!("in export, {error}"))?;
        let count = broken.pieces.len();
        require(nodes.len() == count, || format!("{count} pieces were exported as {} nodes", nodes.len()))?;
        tally.check_exported(&nodes, &self.whole).map_err(|fault| format!("after export, {fault}"))
    }

    /// `Model::read` mends no geometry, so it cannot hide a fault of the file.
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
