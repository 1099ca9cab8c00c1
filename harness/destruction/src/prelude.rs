//! The items that most games use: `use shatterbench_destruction::prelude::*;`

pub use crate::{
    Announce, Blast, BreakRecord, Breakable, BreakablePlugin, Broke, Cut, Debris, DestructionSystems, Fragile, Hit,
    Hitscan, Limits, Loosened, Predictive, Prefab, Projectile, Rebreak, Shatter, Slice, Strength, Strike, Support,
    Voronoi, Withstood,
};
