//! Checks that a device and this machine ran the same code on the same work. Otherwise the fit would take a difference
//! in code or work for a difference in speed.

use crate::{Case, DifferenceKind, EventKind, Manifest, Renderer, Warning};

/// The share by which two machines' piece counts may differ. Rounding differs between processors, but moves a run's
/// count by less than this.
const PIECE_COUNT_TOLERANCE: f64 = 0.1;

/// Returns the reason to refuse the fit if a case's first break differs on the device. Each pair is one case on this
/// machine and on the device.
pub fn work_mismatch(pairs: &[(&Case, &Case)]) -> Option<String> {
    // Only the first break is compared, because later ones may differ with the processor's rounding.
    let (case, _) = pairs.iter().find(|(here, device)| breaks(here).next() != breaks(device).next())?;
    Some(format!("{} did other work there than it does here", case.id))
}

/// Returns a warning for each sign that the factors reflect something other than the device's speed.
pub fn fit_warnings(here: &Manifest, device: &Manifest, pairs: &[(&Case, &Case)]) -> Vec<Warning> {
    let mut fit_warnings = Vec::new();
    if here.build.code.is_none() || device.build.code.is_none() {
        fit_warnings.push(Warning::CodeUnknown { on_device: device.build.code.is_none() });
    }
    let differences = device.differences(here);
    let of_code = differences.iter().filter(|it| matches!(it.kind, DifferenceKind::Version | DifferenceKind::Build));
    fit_warnings.extend(of_code.cloned().map(Warning::CodeDiffers));
    // A real adapter is part of the device, so it may differ. Renderer `none` gets its features from the program, so
    // they should not.
    if let [Some(own), Some(other)] =
        [here, device].map(|it| it.adapter.as_ref().filter(|_| it.renderer == Renderer::None))
        && (own.features != other.features || own.limits != other.limits)
    {
        fit_warnings.push(Warning::FeaturesDiffer);
    }
    for (case, on_device) in pairs {
        let [own, other] =
            [case, on_device].map(|it| breaks(it).filter_map(|(_, pieces)| pieces).map(f64::from).sum::<f64>());
        if (own - other).abs() > PIECE_COUNT_TOLERANCE * own.max(other) {
            fit_warnings.push(Warning::PiecesDiffer { case: case.id.clone(), on_device: other, here: own });
        }
    }
    fit_warnings
}

/// Returns the frame number and the piece count of each break.
fn breaks(case: &Case) -> impl Iterator<Item = (u32, Option<u32>)> {
    case.events().iter().filter(|event| event.kind == EventKind::Break).map(|event| (event.frame, event.pieces))
}
