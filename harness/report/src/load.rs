//! The table of each case's loading time, memory and colliders.

use std::collections::BTreeSet;

use shatterbench_results::{RunFacts, Summary};

use crate::model::{Panel, SceneView, distinct};
use crate::table::Table;
use crate::words::{ABSENT, list, optional};

/// The only method that `variants` and `prefab_depth` apply to.
const PREFAB: &str = "prefab";

fn median(summary: &Summary, fact: fn(&RunFacts) -> Option<f64>) -> String {
    optional(summary.case.median_of_runs(|run| fact(&run.facts)))
}

pub(crate) fn table(scene: &SceneView) -> Table {
    let mut table = Table::by_case(scene, ["Load ms", "Of which preparing ms", "Prepared meshes kB"], |_, summary| {
        [[
            median(summary, |facts| Some(facts.load_ms)),
            median(summary, |facts| Some(facts.prepare_ms)),
            median(summary, |facts| Some(facts.prepared_mesh_kb)),
        ]]
    });
    table.join_if_known(Table::by_case(scene, ["Other prepared kB"], |_, summary| {
        [[median(summary, |facts| facts.prepared_kb)]]
    }));
    join_settings(&mut table, scene);
    let columns = ["Peak memory MB", "Peak bodies", "Time in phase other", "State hash"];
    table.join_if_known(Table::by_case(scene, columns, |_, summary| {
        [[
            median(summary, |facts| facts.peak_memory_mb),
            summary.peak_bodies().map_or(ABSENT.into(), |bodies| format!("{bodies:.0}")),
            summary.other_share().map_or(ABSENT.into(), |share| format!("{:.1}%", 100.0 * share)),
            distinct(summary.case.runs().iter().map(|run| run.facts.state_hash.as_str())).join(", "),
        ]]
    }));
    let columns = ["Longest delay to a break ms", "Background fracture ms"];
    table.join_if_known(Table::by_case(scene, columns, |_, summary| {
        [[median(summary, |facts| facts.break_delay_ms), median(summary, |facts| facts.background_ms)]]
    }));
    table
}

/// Adds the columns of the pre-fracture and collider settings, where they were recorded.
fn join_settings(table: &mut Table, scene: &SceneView) {
    let pre_fracture = Table::by_case(scene, ["Pre-fracture"], |panel, summary| [[pre_fracture(panel, summary)]]);
    let colliders = Table::by_case(scene, ["Collider fit", "Hulls"], |_, summary| {
        // A replay makes the same colliders in every run.
        let RunFacts { collider_fit, hulls, .. } = &summary.case.runs()[0].facts;
        [[collider_fit.clone(), hulls.map(|hulls| hulls.to_string())].map(|cell| cell.unwrap_or(ABSENT.into()))]
    });
    table.join_if_known(pre_fracture);
    table.join_if_known(colliders);
}

/// Lists the pre-fracture settings of the objects that `prefab` breaks in a case, where they are not the defaults.
fn pre_fracture(panel: &Panel, summary: &Summary) -> String {
    let objects = || panel.breakables().filter(|object| object.method().unwrap_or(&summary.case.id.method) == PREFAB);
    let setting = |key: &str, values: BTreeSet<u64>| {
        let values: Vec<String> = values.iter().map(u64::to_string).collect();
        (!values.is_empty()).then(|| format!("{key} = {}", list(&values)))
    };
    let settings = [
        setting("variants", objects().filter_map(|object| object.variants()).collect()),
        setting("prefab_depth", objects().filter_map(|object| object.prefab_depth()).collect()),
    ];
    settings.into_iter().flatten().reduce(|first, second| format!("{first}, {second}")).unwrap_or(ABSENT.into())
}
