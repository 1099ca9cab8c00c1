//! The built-in building.

use shatterbench_destruction::Breakable;
use shatterbench_results::EventKind;

use super::solids::METHODS;
use super::{bodies, events, load, step};

#[test]
fn the_building_bears_rifle_fire_and_comes_down_after_its_charges() {
    for method in METHODS {
        let mut replay = load(include_str!("../../../../scenes/collapse.toml"), method, 1, &[]);
        step(&mut replay, 149);
        let breaks = events(&replay, EventKind::Break);
        assert!(breaks.len() >= 3 && breaks.iter().all(|it| it.cause.as_deref() == Some("shot.0")), "{breaks:?}");
        step(&mut replay, 271);
        // The floor was 3 m up, and the stumps of the columns may stand. Tonnes of rubble press a chip in a little.
        let heights: Vec<f32> = bodies::<Breakable>(&mut replay).iter().map(|it| it.position.y).collect();
        assert!(heights.len() > 200 && heights.iter().all(|y| (-0.03..3.0).contains(y)), "{method}: {heights:?}");
    }
}
