//! Checks that a file's pieces make up the unbroken solid, and explains any mismatch.

use glam::DVec3;
use shatterbench_fracture::{Bounds, Solid};

use super::Piece;
use super::outline::OutlineMatch;
use crate::error::AssetError;
use crate::model::Model;

/// The share of the whole's volume, or of its diagonal, that the margins between pieces can take without a warning.
const MARGIN_TOLERANCE: f64 = 0.03;
/// The greatest offset between the box round the pieces and the box round the whole, as a share of the diagonal. A file
/// with a greater offset is refused. No margin moves a side so far.
const MAX_BOX_GAP: f64 = 0.1;
/// The share of a piece's volume that other pieces have to fill, to show that it is the unbroken original.
const MIN_FILLED_SHARE: f64 = 0.5;
/// The least share of the whole's volume that is accepted without comparing outlines. Wide margins on a thin object
/// take much of its volume, but not a third.
const MIN_VOLUME_SHARE: f64 = 2.0 / 3.0;
/// The greatest share of the whole's volume that is accepted without comparing outlines. Roughened inside faces overlap
/// a little, but do not add a quarter.
const MAX_VOLUME_SHARE: f64 = 1.25;
/// The least share of the whole's outline that the pieces have to match, if their volume is far from the whole's.
/// Boards with gaps between them match more, and a file that lacks half its pieces matches less.
const MIN_OUTLINE_SHARE: f64 = 0.75;

pub(super) fn is_same_box(bounds: &Bounds, whole: &Bounds) -> bool {
    gap(bounds, whole) <= MARGIN_TOLERANCE
}

/// Returns the largest distance between a side of `bounds` and that of `whole`, as a share of the latter's diagonal.
fn gap(bounds: &Bounds, whole: &Bounds) -> f64 {
    (bounds.min - whole.min).abs().max((bounds.max - whole.max).abs()).max_element() / whole.diagonal()
}

fn outline<'a>(pieces: impl Iterator<Item = &'a Solid> + Clone, whole: &Solid) -> OutlineMatch {
    OutlineMatch::of(pieces, whole, MARGIN_TOLERANCE * whole.bounds().diagonal())
}

/// Returns the true pieces and the unbroken originals. An original is a copy of the whole, or of one of its parts,
/// whose volume or outline other pieces fill. A part that the artist left unbroken has nothing else in it, and stays a
/// piece.
pub(super) fn without_originals(pieces: Vec<Piece>, whole: &Solid) -> (Vec<Piece>, Vec<Piece>) {
    let measure = |solid: &Solid| (solid.volume(), solid.bounds());
    let shapes: Vec<_> = whole.split_parts().iter().chain([whole]).map(measure).collect();
    let mut masses: Vec<_> = pieces.iter().map(|piece| (piece.solid.volume(), piece.solid.centroid())).collect();
    let mut excess = masses.iter().map(|(volume, _)| volume).sum::<f64>() - whole.volume();
    let mut largest_first: Vec<_> = (0..pieces.len()).collect();
    largest_first.sort_by(|&a, &b| masses[b].0.total_cmp(&masses[a].0));

    let mut is_original = vec![false; pieces.len()];
    for index in largest_first {
        let (volume, bounds) = measure(&pieces[index].solid);
        let is_copy_of = |shape: &(f64, Bounds)| {
            (volume / shape.0 - 1.0).abs() <= MARGIN_TOLERANCE && is_same_box(&bounds, &shape.1)
        };
        if excess < MARGIN_TOLERANCE * volume || !shapes.iter().any(is_copy_of) {
            continue;
        }
        let within = masses.iter().filter(|(_, centroid)| centroid.clamp(bounds.min, bounds.max) == *centroid);
        let others_volume = within.map(|(volume, _)| volume).sum::<f64>() - volume;
        let has_its_outline = || {
            let others = (0..pieces.len()).filter(|&other| other != index && !is_original[other]);
            let within = others.filter(|&other| masses[other].1.clamp(bounds.min, bounds.max) == masses[other].1);
            outline(within.map(|other| &pieces[other].solid), &pieces[index].solid).shared >= MIN_OUTLINE_SHARE
        };
        if others_volume.min(excess) >= MIN_FILLED_SHARE * volume
            || (others_volume >= MARGIN_TOLERANCE * volume && has_its_outline())
        {
            (is_original[index], masses[index].0) = (true, 0.0);
            excess -= volume;
        }
    }
    let mut is_original = is_original.into_iter();
    pieces.into_iter().partition(|_| is_original.next() == Some(false))
}

/// Refuses pieces that plainly differ from the whole in place, size or volume, and warns of smaller differences.
pub(super) fn check(pieces: &[Solid], whole: &Solid, model: &mut Model) -> Result<(), AssetError> {
    let bounds = Bounds::of(pieces.iter().map(Solid::bounds).flat_map(|bounds| [bounds.min, bounds.max]));
    let gap = gap(&bounds, &whole.bounds());
    if gap > MAX_BOX_GAP {
        let (cause, help) = explain_mismatch(&bounds, &whole.bounds());
        return Err(AssetError::new(&model.file, cause, help));
    }
    let sum = pieces.iter().map(Solid::volume).sum::<f64>();
    let share = sum / whole.volume();
    let volume = format!("the pieces have {:.0}% of the volume of the whole", 100.0 * share);
    if !(MIN_VOLUME_SHARE..=MAX_VOLUME_SHARE).contains(&share) {
        let outline = outline(pieces.iter(), whole);
        if share > MAX_VOLUME_SHARE && sum > MAX_VOLUME_SHARE * outline.pieces_volume {
            let help = "export the pieces of this model once, without the unbroken original";
            return Err(AssetError::new(&model.file, format!("{volume}, and overlap"), help));
        }
        if outline.shared < MIN_OUTLINE_SHARE {
            let cause = format!("{volume}, and {:.0}% of its outline", 100.0 * outline.shared);
            return Err(AssetError::new(
                &model.file,
                cause,
                "export all the pieces of this model, with a smaller margin",
            ));
        }
        let help = if share < 1.0 { "; `hollow` makes the whole as light" } else { "" };
        model.warn(format!("{volume} and fill its outline, so they weigh {:.0}% as much{help}", 100.0 * share));
    } else if (share - 1.0).abs() > MARGIN_TOLERANCE {
        model.warn(volume);
    }
    if gap > MARGIN_TOLERANCE {
        model.warn(format!("the box round the pieces is off the whole's by {:.0}% of its diagonal", 100.0 * gap));
    }
    Ok(())
}

/// Returns the likely cause of bounding boxes that do not match, and the help for it.
fn explain_mismatch(pieces: &Bounds, whole: &Bounds) -> (String, &'static str) {
    let is_whole_size = |size: DVec3, whole_size: DVec3| size.abs_diff_eq(whole_size, MAX_BOX_GAP * whole.diagonal());
    let sorted = |size: DVec3| {
        let mut sides = size.to_array();
        sides.sort_by(f64::total_cmp);
        DVec3::from(sides)
    };
    let scale = pieces.diagonal() / whole.diagonal();
    let sizes =
        format!("they measure {}, and the whole {}", rounded(pieces.size(), " x "), rounded(whole.size(), " x "));
    if is_whole_size(pieces.size(), whole.size()) {
        let shift = rounded(pieces.centre() - whole.centre(), ", ");
        (format!("the pieces stand ({shift}) away from the whole"), "export both files from the same place")
    } else if is_whole_size(sorted(pieces.size()), sorted(whole.size())) {
        (format!("the pieces are turned: {sizes}"), "export both files with the same up axis")
    } else if is_whole_size(sorted(pieces.size()) / scale, sorted(whole.size())) {
        let cause = format!("the pieces are {} times the size of the whole: {sizes}", three_digits(scale));
        (cause, "export both files in the same units")
    } else {
        (
            format!("the pieces do not have the shape of the whole: {sizes}"),
            "export all the pieces of this model, at rest",
        )
    }
}

fn rounded(vector: DVec3, separator: &str) -> String {
    vector.to_array().map(|value| three_digits(value).to_string()).join(separator)
}

fn three_digits(value: f64) -> f64 {
    format!("{value:.2e}").parse().unwrap_or(value)
}
