//! An artist's pre-fractured file.

mod fit;
mod outline;

use std::path::Path;

use glam::DAffine3;
use glam::DVec3;
use shatterbench_fracture::{Mending, MeshError, Repair, Solid};

use crate::attributes::transform_surface;
use crate::cache;
use crate::error::{AssetError, quoted};
use crate::limits::MAX_PIECES;
use crate::model::{Model, Node};
use crate::repairs::is_routine;
use crate::stopping::unless_stopped;

/// The thickness of a sliver, as a share of the whole's diagonal. Thickening a sheet to less than this is a routine
/// repair. A Boolean operator leaves loose slivers beside its cells, which stay invisible at that thickness.
const MAX_SLIVER_THICKNESS: f64 = 1e-3;

/// The pieces of a pre-fractured file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PieceSet {
    /// The model as it was read. Its warnings and routine repairs include what was left out, guessed or mended.
    pub model: Model,
    /// The pieces, in the file's order and units, with this model's material indices. They share the whole's
    /// coordinates.
    pub pieces: Vec<Solid>,
}

struct Piece {
    name: String,
    solid: Solid,
}

impl PieceSet {
    /// Reads a piece from each node or, if there is one node, from each of its loose parts. Empty
    /// and flat nodes, and a copy of the unbroken original, are left out with a warning.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, there are under 2 or over 20,000 pieces, or they plainly do not make up
    /// `whole`.
    pub fn load(path: impl AsRef<Path>, whole: &Solid) -> Result<Self, AssetError> {
        Self::load_in(path, whole, DAffine3::IDENTITY)
    }

    /// Reads pieces as [`PieceSet::load`] does, for a `whole` that `pose` places in the file's world space. The pieces
    /// are moved into the whole's local space.
    ///
    /// # Errors
    ///
    /// Fails where [`PieceSet::load`] does.
    pub fn load_in(path: impl AsRef<Path>, whole: &Solid, pose: DAffine3) -> Result<Self, AssetError> {
        let mut model = Model::read(path)?;
        if pose != DAffine3::IDENTITY {
            let surfaces = model.nodes.iter_mut().flat_map(|node| &mut node.surfaces);
            surfaces.for_each(|surface| transform_surface(surface, pose.inverse()));
        }
        let pieces = split_if_alone(solids(&mut model, whole, pose)?, &model.file)?;
        let (pieces, originals) = fit::without_originals(pieces, whole);
        warn_of(&mut model, "left out as the unbroken original", originals.iter().map(|piece| quoted(&piece.name)));
        let pieces: Vec<_> = split_if_alone(pieces, &model.file)?.into_iter().map(|piece| piece.solid).collect();
        if pieces.len() < 2 {
            let cause = format!("a broken model needs at least 2 pieces, and the file has {}", pieces.len());
            return Err(AssetError::new(&model.file, cause, "export the pieces, each as an object of its own"));
        }
        check_count(pieces.len(), &model.file)?;
        fit::check(&pieces, whole, &mut model)?;
        Ok(Self { model, pieces })
    }
}

/// Mends each node into a piece. Empty and flat nodes, and an open copy of the whole, are left out with a warning.
fn solids(model: &mut Model, whole: &Solid, pose: DAffine3) -> Result<Vec<Piece>, AssetError> {
    // A cell that came out flat would otherwise be taken for a sheet.
    let mend = |file: &str, node: Node| match (!is_flat(&node)).then(|| Solid::new(node.surfaces, &Mending::default()))
    {
        None | Some(Err(MeshError::NoVolume { .. })) => Ok(None),
        Some(Ok(mended)) => Ok(Some(mended)),
        Some(Err(error)) => Err(AssetError::new(format!("{file}: {}", quoted(&node.name)), &error, error.help())),
    };
    let key = format!("{} pieces in {pose}", model.sha256);
    let solids: Vec<Option<(Solid, Vec<Repair>)>> = cache::get_or_mend(&key, || {
        let (file, nodes) = (model.file.clone(), model.nodes.clone());
        unless_stopped(&model.file, move || nodes.into_iter().map(|node| mend(&file, node)).collect())?
    })?;

    let least_sheet = MAX_SLIVER_THICKNESS * whole.bounds().diagonal();
    let is_sliver = |repair: &Repair| matches!(repair, Repair::Sheets { thickness, .. } if *thickness < least_sheet);
    let [mut flat, mut originals, mut mended, mut doubtful] = [const { Vec::new() }; 4];
    let mut pieces = Vec::new();
    for (node, solid) in model.nodes.iter().zip(solids) {
        // The original may be an open surface that was given a thickness.
        let closes =
            |repair: &Repair| matches!(repair, Repair::Capped { .. } | Repair::Linings { .. } | Repair::Sheets { .. });
        let is_open = solid.as_ref().is_none_or(|(_, repairs)| repairs.iter().any(closes));
        match solid {
            _ if is_open && model.nodes.len() > 1 && fit::is_same_box(&node.bounds(), &whole.bounds()) => {
                originals.push(quoted(&node.name));
            }
            Some((solid, repairs)) => {
                let named = |repair: &Repair| format!("{} ({repair})", quoted(&node.name));
                match repairs.iter().find(|repair| !is_routine(repair) && !is_sliver(repair)) {
                    Some(repair) => doubtful.push(named(repair)),
                    None => mended.extend(repairs.first().map(named)),
                }
                pieces.push(Piece { name: node.name.clone(), solid });
            }
            None => flat.push(quoted(&node.name)),
        }
    }
    warn_of(model, "left out as empty or flat", flat);
    warn_of(model, "left out as the unbroken original", originals);
    warn_of(model, "pieces that may not be as they were modelled", doubtful);
    model.routine_repairs.extend(first_few(mended).map(|nodes| format!("mended {nodes}")));
    Ok(pieces)
}

fn points(node: &Node) -> impl Iterator<Item = DVec3> {
    node.surfaces.iter().flat_map(|surface| surface.positions.iter().copied())
}

/// Returns whether all of a node's points, if any, lie in one plane.
fn is_flat(node: &Node) -> bool {
    /// The greatest distance from the plane, as a share of the node's length: a few rounding errors of a 32-bit float.
    const FLAT_TOLERANCE: f64 = 1e-5;
    let Some(first) = points(node).next() else { return true };
    let longest = |of: &dyn Fn(DVec3) -> DVec3| {
        points(node).map(|point| of(point - first)).max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    };
    let along = longest(&|side| side);
    let normal = longest(&|side| along.cross(side)).normalize_or_zero();
    points(node).all(|point| (point - first).dot(normal).abs() <= FLAT_TOLERANCE * along.length())
}

fn split_if_alone(pieces: Vec<Piece>, file: &str) -> Result<Vec<Piece>, AssetError> {
    let [only] = pieces.as_slice() else { return Ok(pieces) };
    check_count(only.solid.part_count(), file)?;
    let part = |(solid, number)| Piece { name: format!("{}, part {number}", only.name), solid };
    Ok(only.solid.split_parts().into_iter().zip(1_usize..).map(part).collect())
}

fn check_count(count: usize, file: &str) -> Result<(), AssetError> {
    if count <= MAX_PIECES {
        return Ok(());
    }
    let cause = format!("the file has {count} pieces, and the limit is {MAX_PIECES}");
    Err(AssetError::new(file, cause, "break the model into fewer pieces"))
}

/// Adds one warning that names the first few of `nodes`, if there are any.
fn warn_of(model: &mut Model, what: &str, nodes: impl IntoIterator<Item = String>) {
    if let Some(nodes) = first_few(nodes) {
        model.warn(format!("{what}: {nodes}"));
    }
}

/// Lists the first few nodes and says how many more there are. Returns `None` if there are no nodes.
fn first_few(nodes: impl IntoIterator<Item = String>) -> Option<String> {
    const NAMED: usize = 3;
    let mut nodes = nodes.into_iter();
    let named = nodes.by_ref().take(NAMED).reduce(|all, node| format!("{all}, {node}"))?;
    Some(match nodes.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    })
}
