//! Reads scenes and profiles from TOML, applies `--set`, and gives each error its place in the text.

mod diagnose;
pub(crate) mod document;
pub(crate) mod kind;
mod object_key;
pub(crate) mod overrides;
mod places;
pub(crate) mod source;
