//! The rules that a parsed scene or profile must meet. A broken rule is a `Violation`, which names its key.

mod budgets;
pub(crate) mod format;
mod fracture;
mod material;
mod object;
mod profile;
mod references;
mod scene;
mod script;
mod totals;
mod trigger;
pub(crate) mod values;
