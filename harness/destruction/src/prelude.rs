//! What most games use: `use shatterbench_destruction::prelude::*;`

pub use crate::{
    Blast, BreakRecord, Breakable, BreakablePlugin, Broke, Cut, Debris, DestructionSystems, Fragile, Hit, Limits,
    Loosened, Prefab, Projectile, Rebreak, Shatter, Slice, Strike, Support, Voronoi, Withstood,
};
