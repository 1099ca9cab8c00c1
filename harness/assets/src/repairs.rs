//! Sorts a mesh's repairs into warnings and routine ones, and puts both in words.

use shatterbench_fracture::Repair;

use crate::model::Model;
use crate::names::listed;

const THICKNESS_HELP: &str =
    "--thickness LENGTH (`thickness` in a scene) makes each open surface a wall that thick instead";

/// Adds each repair to the model's warnings or its routine repairs. `repairs` are those of the solid that was made of
/// all the model's surfaces, in order.
pub(crate) fn note(model: &mut Model, repairs: &[Repair]) {
    let owners: Vec<usize> =
        model.nodes.iter().enumerate().flat_map(|(number, node)| node.surfaces.iter().map(move |_| number)).collect();
    for repair in repairs {
        let is_choice = matches!(repair, Repair::Capped { .. } | Repair::Sheets { .. } | Repair::FilledInView { .. });
        if repair.is_guess() {
            let mut nodes: Vec<usize> = repair.surfaces().iter().map(|&surface| owners[surface]).collect();
            nodes.dedup();
            let names = listed(nodes.iter().map(|&node| model.nodes[node].name.as_str()));
            let help = if is_choice { format!(". {THICKNESS_HELP}") } else { String::new() };
            model.warnings.push(format!("{}: {names}: {repair}{help}", model.file));
        } else if is_routine(repair) {
            model.routine_repairs.push(repair.to_string());
        } else {
            model.warnings.push(format!("{}: {repair}", model.file));
        }
    }
}

/// Returns whether a repair made no change that a player could see. A fault that stays, or an option that did nothing,
/// is not routine.
pub(crate) fn is_routine(repair: &Repair) -> bool {
    !repair.is_guess()
        && !matches!(repair, Repair::SelfIntersection { .. } | Repair::ThicknessUnused | Repair::HollowUnused)
}
