//! The folder of `costs`: a plan, and for each prop small result folders from which its prices are worked out. A
//! *price* is the measured cost of breaking one prop.

mod advice;
mod asset;
mod crowd;
mod library;
mod merge_folder;
mod merged;
mod plan;
mod price;
mod trial;

pub use advice::{Advice, Decision};
pub use asset::PricedAsset;
pub use library::{Prop, Shard};
pub use merge_folder::{holds_costs, is_merge, write_merge};
pub use merged::Costs;
pub use plan::Plan;
pub use price::{Price, methods_to_crowd};
pub use trial::PropTrial;
