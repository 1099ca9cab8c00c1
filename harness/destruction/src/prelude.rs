//! What most games use: `use shatterbench_destruction::prelude::*;`

pub use crate::{
    Blast, BreakRecord, Breakable, BreakablePlugin, Broke, Cut, Debris, DestructionSystems, Fragile, Hit, Hitscan,
    Limits, Loosened, Prefab, Projectile, Rebreak, Shatter, Slice, Strength, Strike, Support, Voronoi, Withstood,
};
