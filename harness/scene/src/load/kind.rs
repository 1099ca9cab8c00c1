//! The two kinds of file that are loaded.

/// What a TOML file describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A [`Scene`](crate::Scene).
    Scene,
    /// A [`Profile`](crate::Profile).
    Profile,
}
