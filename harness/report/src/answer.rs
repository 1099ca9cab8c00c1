//! A scene's answer, which a terminal, summary.md and report.html all open with.

use shatterbench_results::Summary;

use crate::model::{Panel, SceneView};
use crate::words::Statement;
use crate::{gauge, ratios, worst_frame};

/// What follows the verdicts: the worst frame and its cause, and the ratio of each method to the baseline.
///
/// They are given for one profile only. The sections of the report give them for every profile.
pub(crate) struct Answer<'a> {
    /// The index of the panel whose worst frame takes the greatest share of its budget.
    pub panel_index: usize,
    /// The method with the slowest frame in that panel.
    pub slowest: &'a Summary<'a>,
    pub statements: Vec<Statement>,
}

impl<'a> Answer<'a> {
    /// Builds a scene's answer. Returns `None` only for a scene with no cases.
    pub(crate) fn of(scene: &'a SceneView<'a>) -> Option<Self> {
        // The times of a method whose GPU cost was not measured cannot be ranked, so such a method comes last.
        let rank = |panel: &Panel, summary: &Summary| gauge::share_of_budget(panel, summary).unwrap_or(0.0);
        let panels = scene.panels.iter().enumerate();
        let cases = panels.flat_map(|(index, panel)| panel.summaries.iter().map(move |it| (index, panel, it)));
        let (panel_index, panel, slowest) = cases.max_by(|a, b| rank(a.1, a.2).total_cmp(&rank(b.1, b.2)))?;

        let place = if scene.panels.len() > 1 { format!(" on {}", panel.title()) } else { String::new() };
        let worst = worst_frame::statement(panel, slowest, &format!("Worst frame{place}"));
        let mut headlines = Vec::from_iter(panel.ratios.iter().filter_map(ratios::headline));
        give_shared_notes_once(&mut headlines);
        let statements = worst.into_iter().chain(headlines).collect();
        Some(Self { panel_index, slowest, statements })
    }
}

/// Removes each note that all the statements share from all but the last statement.
fn give_shared_notes_once(statements: &mut [Statement]) {
    let Some((last, others)) = statements.split_last_mut() else { return };
    for note in &last.notes {
        if others.iter().all(|other| other.notes.contains(note)) {
            others.iter_mut().for_each(|other| other.notes.retain(|own| own != note));
        }
    }
}
