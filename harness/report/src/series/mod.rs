//! Arranges a series of result folders for a trend's tables and plots.

mod changes;

use shatterbench_results::{Trend, TrendCase, TrendFigure, TrendStep};

use crate::model::distinct;

pub(crate) struct Series<'a> {
    pub steps: &'a [TrendStep],
    /// Whether the figures are millions of instructions, and not milliseconds.
    pub is_counted: bool,
    /// Every method's name, so that each keeps one style throughout.
    pub methods: Vec<&'a str>,
    pub groups: Vec<CaseGroup<'a>>,
    /// The changes before each folder, other than to the code.
    pub changes: Vec<Vec<String>>,
}

/// The cases of one scene and profile, each with its folder's index.
pub(crate) struct CaseGroup<'a> {
    pub scene: &'a str,
    pub profile: &'a str,
    pub cases: Vec<(usize, &'a TrendCase)>,
}

impl<'a> Series<'a> {
    pub(crate) fn of(trend: &'a Trend) -> Self {
        let steps = &trend.steps[..];
        let cases =
            || steps.iter().enumerate().flat_map(|(index, step)| step.cases.iter().map(move |case| (index, case)));
        let names_of = |case: &'a TrendCase| (case.id.scene.as_str(), case.id.profile.as_str());
        let group = |(scene, profile)| CaseGroup {
            scene,
            profile,
            cases: cases().filter(|(_, case)| names_of(case) == (scene, profile)).collect(),
        };
        let groups = distinct(cases().map(|(_, case)| names_of(case))).into_iter().map(group).collect();
        let changes = (0..steps.len()).map(|index| changes::at(steps, index)).collect();
        let methods = distinct(cases().map(|(_, case)| case.id.method.as_str()));
        Self { steps, is_counted: trend.is_counted, methods, groups, changes }
    }

    pub(crate) fn caveats(&self) -> Vec<String> {
        changes::caveats(self.steps, &self.changes)
    }
}

impl CaseGroup<'_> {
    pub(crate) fn title(&self) -> String {
        format!("{} / {}", self.scene, self.profile)
    }

    /// Returns the figures that some case of the group has. A capture, for one, has no impact frame.
    pub(crate) fn figures(&self) -> Vec<TrendFigure> {
        let is_measured = |figure: &TrendFigure| self.cases.iter().any(|(_, case)| case.figure(*figure).is_some());
        TrendFigure::ALL.into_iter().filter(is_measured).collect()
    }
}

pub(crate) fn figure_title(figure: TrendFigure) -> &'static str {
    match figure {
        TrendFigure::Impact => "Impact frame",
        TrendFigure::Worst => "Worst frame",
        TrendFigure::Typical => "Typical frame",
    }
}

pub(crate) fn step_title(steps: &[TrendStep], index: usize) -> String {
    format!("[{}] {}", index + 1, steps[index].name)
}
