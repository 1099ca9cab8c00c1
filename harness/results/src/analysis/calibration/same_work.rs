//! Whether a device and this machine ran the same code on the same work. If not, the change passes for a difference
//! in speed.

use crate::{Case, DifferenceKind, EventKind, Manifest, Renderer, Warning};

/// Rounding differs between processors, and moves a run's count of pieces by less than this share.
const MAX_DRIFT_IN_PIECES: f64 = 0.1;

/// Why a case cannot be fitted, if it did other work on the device. It takes each case here and there.
pub fn other_work(pairs: &[(&Case, &Case)]) -> Option<String> {
    // What follows the first break may differ with the processor's rounding.
    let (case, _) = pairs.iter().find(|(here, device)| breaks(here).next() != breaks(device).next())?;
    Some(format!("{} did other work there than it does here", case.id))
}

/// A warning for each sign that the factors hold more than the device's speed.
pub fn doubts(here: &Manifest, device: &Manifest, pairs: &[(&Case, &Case)]) -> Vec<Warning> {
    let mut doubts = Vec::new();
    if here.build.code.is_none() || device.build.code.is_none() {
        doubts.push(Warning::CodeUnknown { on_device: device.build.code.is_none() });
    }
    let differences = device.differences(here);
    let of_code = differences.iter().filter(|it| matches!(it.kind, DifferenceKind::Version | DifferenceKind::Build));
    doubts.extend(of_code.cloned().map(Warning::CodeDiffers));
    // Real adapters differ as part of the device. Renderer `none` has the features that the program gives it.
    if let [Some(own), Some(other)] =
        [here, device].map(|it| it.adapter.as_ref().filter(|_| it.renderer == Renderer::None))
        && (own.features != other.features || own.limits != other.limits)
    {
        doubts.push(Warning::FeaturesDiffer);
    }
    for (case, on_device) in pairs {
        let [own, other] =
            [case, on_device].map(|it| breaks(it).filter_map(|(_, pieces)| pieces).map(f64::from).sum::<f64>());
        if (own - other).abs() > MAX_DRIFT_IN_PIECES * own.max(other) {
            doubts.push(Warning::PiecesDiffer { case: case.id.clone(), on_device: other, here: own });
        }
    }
    doubts
}

/// The frame and the pieces of each break.
fn breaks(case: &Case) -> impl Iterator<Item = (u32, Option<u32>)> {
    case.events().iter().filter(|event| event.kind == EventKind::Break).map(|event| (event.frame, event.pieces))
}
