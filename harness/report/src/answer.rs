//! The first lines of a report, in the order that every format gives them.

use crate::model::Panel;
use crate::verdicts::{Sentence, sentence};
use crate::{ratios, worst_frame};

/// One profile's answer.
pub(crate) struct Answer {
    pub verdict: Sentence,
    /// The worst frames' ratios, then what happens in each method's, then the first break's ratios.
    pub findings: Vec<Statement>,
}

/// A statement, and what qualifies it or follows from it.
pub(crate) struct Statement {
    pub claim: String,
    /// A sentence each.
    pub notes: Vec<String>,
    /// Whether it is a ratio of worst frames.
    pub is_headline: bool,
}

impl Answer {
    pub(crate) fn of(panel: &Panel) -> Self {
        let statement = |is_headline| move |(claim, notes)| Statement { claim, notes, is_headline };
        let headlines = panel.ratios.iter().filter_map(ratios::of_worst_frames).map(statement(true));
        // The slowest method comes first.
        let mut summaries: Vec<_> = panel.summaries.iter().collect();
        summaries.sort_by(|a, b| b.worst.frame_ms.value.total_cmp(&a.worst.frame_ms.value));
        let frames = summaries.into_iter().filter_map(|summary| {
            Some((worst_frame::description(summary)?, Vec::from_iter(worst_frame::next_step(panel, summary))))
        });
        let details = frames.chain(panel.ratios.iter().filter_map(ratios::of_first_break)).map(statement(false));
        Self { verdict: sentence(panel), findings: headlines.chain(details).collect() }
    }
}
