//! A blind study: the page that participants get, and the tally of their answers.

mod clip;
mod page;
mod tally;
mod wording;

pub use clip::BlindClip;
pub use page::study_page;
pub use tally::TallyReport;
