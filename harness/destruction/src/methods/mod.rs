//! The built-in methods. They use only the crate's public items, as a method in another crate would.

mod predictive;
mod prefab;
mod slice;
mod voronoi;

pub use predictive::Predictive;
pub use prefab::Prefab;
pub use slice::Slice;
pub use voronoi::Voronoi;

use crate::Abilities;

fn runtime_abilities() -> Abilities {
    let mut abilities = Abilities::default();
    (abilities.fractures_at_hit, abilities.breaks_again) = (true, true);
    abilities.breaks_solids = true;
    abilities
}
