//! The folder of `costs`: a plan, and for each prop small result folders from which its prices are worked out.

mod asset;
mod crowd;
mod library;
mod merged;
mod plan;
mod price;
mod trial;

pub use asset::{Advice, Decision, PricedAsset};
pub use library::{Prop, Shard};
pub use merged::Costs;
pub use plan::{Plan, PlannedAsset};
pub use price::{Price, methods_to_crowd};
pub use trial::Trial;
