//! The ratios of one method's cost to a baseline's, and ratios.csv.

use std::path::Path;

use crate::analysis::drift::{CPU_PHASES, drift_factors, is_near_impact, worst_frame_without_drift};
use crate::analysis::held_out::held_out_worst_frames;
use crate::analysis::stats::{CONFIDENCE, Estimate, median, ratio_estimate};
use crate::format::folder::{RATIOS, write_csv};
use crate::format::sheet::{number_cell, text_cell};
use crate::{Case, Frame, Phase, ResultsError, Run};

const COLUMNS: [&str; 8] = ["scene", "profile", "method", "baseline", "figure", "ratio", "low", "high"];
/// A ratio needs no more runs once both ends of its interval are within this share of it.
const NARROW_INTERVAL_SHARE: f64 = 0.08;

/// A figure for which a ratio is computed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Figure {
    /// Each method's own worst frame.
    WorstFrame,
    /// The whole impact frame.
    ImpactFrame,
    /// The impact frame's script phase.
    ImpactScript,
    /// The impact frame's physics phase.
    ImpactPhysics,
    /// The impact frame's render phase.
    ImpactRender,
    /// The median frame before the impact.
    QuietFrame,
    /// The worst frame, without the drift correction.
    WorstFrameUnadjusted,
    /// The impact frame, without the drift correction.
    ImpactFrameUnadjusted,
    /// The quiet frame, without the drift correction.
    QuietFrameUnadjusted,
}

impl Figure {
    /// Every figure, in the order of ratios.csv.
    pub const ALL: [Self; 9] = [
        Self::WorstFrame,
        Self::ImpactFrame,
        Self::ImpactScript,
        Self::ImpactPhysics,
        Self::ImpactRender,
        Self::QuietFrame,
        Self::WorstFrameUnadjusted,
        Self::ImpactFrameUnadjusted,
        Self::QuietFrameUnadjusted,
    ];

    /// Returns the figure's name in ratios.csv.
    pub fn name(self) -> &'static str {
        match self {
            Self::WorstFrame => "worst_frame",
            Self::WorstFrameUnadjusted => "worst_frame_unadjusted",
            Self::ImpactFrame => "impact_frame",
            Self::ImpactScript => "impact_script",
            Self::ImpactPhysics => "impact_physics",
            Self::ImpactRender => "impact_render",
            Self::QuietFrame => "quiet_frame",
            Self::ImpactFrameUnadjusted => "impact_frame_unadjusted",
            Self::QuietFrameUnadjusted => "quiet_frame_unadjusted",
        }
    }
}

/// One frame number for each run: first for the numerator's runs, and then for the denominator's.
type ChosenFrames = [Vec<usize>; 2];

/// The ratios of one method to its baseline, in one scene and under one profile. docs/measuring.md explains the
/// statistics.
#[derive(Debug, Clone)]
pub struct Ratios<'a> {
    /// The case whose times are the numerators of the ratios.
    pub case: &'a Case,
    /// The case whose times are the denominators of the ratios.
    pub baseline: &'a Case,
    /// The drift factor of each run of the two cases, or `None` if their quiet frames are not comparable.
    drift_factors: Option<[Vec<f64>; 2]>,
    /// The numbers of the frames that the worst-frame ratio compares: the numerator's, and the denominator's.
    pub worst_frames: [usize; 2],
}

impl<'a> Ratios<'a> {
    /// Returns the ratios of each case to its baseline. That is the first case of the same scene and profile that does
    /// not fracture at the hit, or the first case if all do. A case is left out if it breaks nothing, or if its cost
    /// was not measured.
    pub fn among(cases: impl IntoIterator<Item = &'a Case>) -> Vec<Self> {
        let cases: Vec<&Case> = cases
            .into_iter()
            .filter(|case| case.repeats && case.impact_frame().is_some() && !case.is_unmeasured())
            .collect();
        let groups = cases.chunk_by(|a, b| a.id.scene == b.id.scene && a.id.profile == b.id.profile);
        let against_baseline = groups.flat_map(|group| {
            let baseline = *group.iter().find(|case| !case.method.fractures_at_hit).unwrap_or(&group[0]);
            group.iter().filter(move |case| case.id != baseline.id).map(move |case| Self::of(case, baseline))
        });
        against_baseline.collect()
    }

    fn of(case: &'a Case, baseline: &'a Case) -> Self {
        Self {
            case,
            baseline,
            drift_factors: drift_factors(case, baseline),
            worst_frames: [case, baseline].map(worst_frame_without_drift),
        }
    }

    /// Returns whether the times are corrected for drift.
    pub fn is_adjusted(&self) -> bool {
        self.drift_factors.is_some()
    }

    /// Returns whether the worst frames are corrected for drift too. They must be close to the impact, where the drift
    /// is measured.
    pub fn is_worst_frame_adjusted(&self) -> bool {
        let mut sides = self.sides().into_iter().zip(self.worst_frames);
        self.is_adjusted() && sides.all(|(case, frame)| is_near_impact(case, frame))
    }

    /// Returns whether the impact frame is the worst frame under both methods, so that the two ratios are the same.
    pub fn is_impact_the_worst(&self) -> bool {
        self.sides().map(Case::impact_frame) == self.worst_frames.map(Some)
    }

    fn sides(&self) -> [&'a Case; 2] {
        [self.case, self.baseline]
    }

    /// Returns whether both ends of the worst frame's interval are within 8% of its ratio.
    pub fn has_narrow_interval(&self) -> bool {
        let is_near = |ratio: f64, end: f64| (end / ratio - 1.0).abs() <= NARROW_INTERVAL_SHARE;
        let ends = self.get(Figure::WorstFrame).and_then(|ratio| Some((ratio.value, ratio.interval?)));
        ends.is_some_and(|(ratio, (low, high))| is_near(ratio, low) && is_near(ratio, high))
    }

    /// Returns whether more runs should be made to narrow the interval. A ratio without the drift correction gets none,
    /// because more runs would only repeat the test for that correction until it passed.
    pub fn needs_more_runs(&self) -> bool {
        self.is_adjusted() && !self.has_narrow_interval()
    }

    /// Returns the ratio of one figure, or `None` if either case lacks that figure.
    pub fn get(&self, figure: Figure) -> Option<Estimate> {
        match figure {
            Figure::WorstFrame if self.is_worst_frame_adjusted() => self.of_worst_frames(),
            Figure::WorstFrame | Figure::WorstFrameUnadjusted => self.unadjusted().of_worst_frames(),
            Figure::ImpactFrame => self.of_impact(&Phase::ALL),
            Figure::ImpactScript => self.of_impact(&[Phase::Script]),
            Figure::ImpactPhysics => self.of_impact(&[Phase::Physics]),
            Figure::ImpactRender => self.of_impact(&[Phase::Render]),
            Figure::QuietFrame => self.estimate(self.at_impact()?, quiet_ms),
            Figure::ImpactFrameUnadjusted => self.unadjusted().get(Figure::ImpactFrame),
            Figure::QuietFrameUnadjusted => self.unadjusted().get(Figure::QuietFrame),
        }
    }

    /// Returns the ratio of the sum of these phases in the impact frame.
    pub fn of_impact(&self, phases: &[Phase]) -> Option<Estimate> {
        self.of_frames(self.at_impact()?, phases)
    }

    /// Returns the ratio of the worst frames. If many frames nearly tie, noise chooses the worst, so the interval is
    /// widened to cover the cross-validated ratio's.
    fn of_worst_frames(&self) -> Option<Estimate> {
        let named = self.of_frames(self.in_every_run(self.worst_frames), &Phase::ALL)?;
        let held_out = self.of_frames(self.sides().map(|case| held_out_worst_frames(case, 0)), &Phase::ALL)?;
        Some(named.spanning(held_out))
    }

    fn of_frames(&self, frames: ChosenFrames, phases: &[Phase]) -> Option<Estimate> {
        self.estimate(frames, |run, frame, drift_factor| Some(corrected_ms(&run.frames[frame], phases, drift_factor)))
    }

    fn at_impact(&self) -> Option<ChosenFrames> {
        Some(self.in_every_run([self.case.impact_frame()?, self.baseline.impact_frame()?]))
    }

    fn in_every_run(&self, frames: [usize; 2]) -> ChosenFrames {
        [0, 1].map(|side| vec![frames[side]; self.sides()[side].runs().len()])
    }

    fn unadjusted(&self) -> Self {
        Self { drift_factors: None, ..*self }
    }

    /// Estimates the ratio of a figure. `figure` takes a run, the number of its chosen frame, and its drift factor.
    fn estimate(&self, frames: ChosenFrames, figure: impl Fn(&Run, usize, f64) -> Option<f64>) -> Option<Estimate> {
        let sample = |side: usize| {
            let drift_factor =
                |run: usize| self.drift_factors.as_ref().map_or(1.0, |drift_factors| drift_factors[side][run]);
            let runs = self.sides()[side].runs().iter().enumerate();
            runs.map(|(index, run)| figure(run, frames[side][index], drift_factor(index))).collect::<Option<Vec<f64>>>()
        };
        ratio_estimate(&sample(0)?, &sample(1)?, CONFIDENCE)
    }

    fn cells(&self, figure: Figure) -> Vec<String> {
        let (id, ratio) = (&self.case.id, self.get(figure));
        let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
        let names = [&id.scene, &id.profile, &id.method, &self.baseline.id.method].map(|name| text_cell(name));
        let numbers = [ratio.map(|ratio| ratio.value), low, high].map(|number| number_cell(number, 6));
        names.into_iter().chain([figure.name().into()]).chain(numbers).collect()
    }
}

fn corrected_ms(frame: &Frame, phases: &[Phase], drift_factor: f64) -> f64 {
    let adjusted =
        |phase: &Phase| Some(frame.phase_ms(*phase)? / if CPU_PHASES.contains(phase) { drift_factor } else { 1.0 });
    phases.iter().filter_map(adjusted).sum()
}

fn quiet_ms(run: &Run, impact: usize, drift_factor: f64) -> Option<f64> {
    median(run.frames[..impact].iter().map(|frame| corrected_ms(frame, &Phase::ALL, drift_factor)).collect())
}

/// Writes ratios.csv unless the folder has one, or the cases are captures.
pub fn write_ratios_csv(folder: &Path, cases: &[Case]) -> Result<(), ResultsError> {
    let path = folder.join(RATIOS);
    if path.exists() || cases.iter().any(|case| !case.repeats) {
        return Ok(());
    }
    let ratios = Ratios::among(cases);
    write_csv(&path, &COLUMNS, ratios.iter().flat_map(|ratios| Figure::ALL.map(|figure| ratios.cells(figure))))
}
