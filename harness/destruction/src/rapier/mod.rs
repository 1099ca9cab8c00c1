//! The plugin's workarounds for Rapier. Each is a plugin of its own, which a game can disable.

pub(crate) mod bullets;
pub(crate) mod ccd_cache;
pub(crate) mod character_impulses;
pub(crate) mod hand_over;
pub(crate) mod pass_through;
pub(crate) mod pushing;
pub(crate) mod shard_contacts;
pub(crate) mod sleep;
pub(crate) mod thin_floors;
pub(crate) mod tolerances;
