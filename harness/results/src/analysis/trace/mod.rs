//! Divides the time of a traced frame among its spans, and among the objects that caused it.

mod object_costs;
mod self_time;

pub use object_costs::ObjectCost;
pub use self_time::FramePart;
