//! The plots. Each has its own title and caveats, because its SVG file may be shared without the report.

mod bars;
mod canvas;
pub(crate) mod capacity;
pub(crate) mod costs;
mod cracks;
mod hover;
mod looks;
pub(crate) mod pixel_cost;
mod stacked;
pub(crate) mod study;
mod timeline;
pub(crate) mod trend;

use shatterbench_results::Summary;

use crate::ReportError;
use crate::model::{Panel, Report, SceneView};
use crate::verdicts::{emulation_remark, unmeasured_remark};
use canvas::{Canvas, Drawn, LineStyle};

pub(crate) struct Plot {
    /// The file's name in the plots folder.
    pub file: String,
    /// The alternative text, for a reader who cannot see the plot.
    pub description: String,
    pub svg: String,
}

/// The crack pattern that one method made in one object.
pub(crate) struct CrackPlot {
    pub method: String,
    pub plot: Plot,
}

/// Every plot of one scene. `fps` and `frame_time` have one plot for each panel, in the panels' order.
pub(crate) struct ScenePlots {
    pub fps: Vec<Plot>,
    pub frame_time: Vec<Plot>,
    pub phases: Vec<Plot>,
    pub worst: Vec<Plot>,
    pub impact: Vec<Plot>,
    pub percentiles: Vec<Plot>,
    pub cracks: Vec<CrackPlot>,
    pub looks: Vec<Plot>,
}

struct PlotInput<'a> {
    report: &'a Report<'a>,
    scene: &'a SceneView<'a>,
    panel: &'a Panel<'a>,
}

impl PlotInput<'_> {
    fn style_of(&self, summary: &Summary) -> LineStyle {
        LineStyle::nth(self.report.methods.iter().position(|name| *name == summary.case.id.method).unwrap_or_default())
    }

    /// Returns the greatest value over all methods and machines under this profile, so that their plots share an axis.
    fn shared_max(&self, value: impl Fn(&Summary) -> f64) -> f64 {
        let alike = self.scene.panels.iter().filter(|panel| panel.profile.name == self.panel.profile.name);
        alike.flat_map(|panel| &panel.summaries).map(value).fold(0.0, f64::max)
    }

    fn plot(
        &self,
        files: &mut FileNames,
        kind: &str,
        title: &str,
        draw: impl FnOnce(&Canvas) -> Drawn,
    ) -> Result<Plot, ReportError> {
        let Self { scene, panel, .. } = self;
        let estimate = emulation_remark(panel.profile);
        let unmeasured = panel.summaries.iter().filter(|summary| summary.case.is_unmeasured());
        let unmeasured =
            unmeasured_remark(&unmeasured.map(|summary| summary.case.id.method.as_str()).collect::<Vec<_>>());
        let file = files.take(&[scene.name, panel.machine.as_deref().unwrap_or_default(), &panel.profile.name, kind]);
        canvas::plot(
            file,
            format!("{title}, {}", panel.title()),
            &format!("{}; {}{unmeasured}{estimate}", scene.name, panel.scope()),
            draw,
        )
    }
}

/// Gives each plot a name that is safe on every system and that no other plot has.
#[derive(Default)]
pub(crate) struct FileNames(std::collections::HashSet<String>);

impl FileNames {
    /// The most characters of each part of a name. Four parts stay well inside the 255 bytes that file systems allow.
    const MAX_PART_CHARS: usize = 40;

    fn take(&mut self, parts: &[&str]) -> String {
        let parts: Vec<String> =
            parts.iter().map(|part| part.to_lowercase().chars().take(Self::MAX_PART_CHARS).collect()).collect();
        let words = parts.iter().flat_map(|part| part.split(|c: char| !c.is_ascii_alphanumeric()));
        let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let (mut name, mut number) = (format!("{stem}.svg"), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{stem}-{number}.svg");
        }
        name
    }
}

impl ScenePlots {
    pub(crate) fn of(report: &Report, scene: &SceneView, files: &mut FileNames) -> Result<Self, ReportError> {
        let mut plots = Self {
            fps: Vec::new(),
            frame_time: Vec::new(),
            phases: Vec::new(),
            worst: Vec::new(),
            impact: Vec::new(),
            percentiles: Vec::new(),
            looks: Vec::new(),
            cracks: if scene.repeats { cracks::of_scene(report, scene, files)? } else { Vec::new() },
        };
        for panel in &scene.panels {
            let input = &PlotInput { report, scene, panel };
            plots.fps.push(input.plot(files, "fps", "FPS", |canvas| timeline::fps(canvas, input))?);
            plots.frame_time.push(timeline::frame_time(input, files)?);
            plots
                .percentiles
                .push(input.plot(files, "percentiles", "Percentiles", |canvas| bars::percentiles(canvas, input))?);
            if scene.repeats {
                let draw = |canvas: &Canvas| bars::by_phase(canvas, input, |summary| Some(summary.worst));
                plots.worst.push(input.plot(files, "worst", crate::worst_frame::TITLE, draw)?);
            }
            if panel.summaries.iter().any(|summary| summary.impact().is_some()) {
                let draw = |canvas: &Canvas| bars::by_phase(canvas, input, |summary| summary.impact().copied());
                plots.impact.push(input.plot(files, "impact", "The impact frame", draw)?);
            }
            if crate::looks::are_in(report, panel) {
                let draw = |canvas: &Canvas| looks::against_cost(canvas, input);
                plots.looks.push(input.plot(files, "looks", "Cost against looks", draw)?);
            }
            for summary in panel.summaries.iter().filter(|_| !panel.manifest.imported) {
                let method = &summary.case.id.method;
                let draw = |canvas: &Canvas| stacked::phases(canvas, input, summary);
                plots.phases.push(input.plot(
                    files,
                    &format!("phases-{method}"),
                    &format!("Phases of {method}"),
                    draw,
                )?);
            }
        }
        Ok(plots)
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Plot> {
        [&self.fps, &self.frame_time, &self.phases, &self.worst, &self.impact, &self.percentiles, &self.looks]
            .into_iter()
            .flatten()
            .chain(self.cracks.iter().map(|cracks| &cracks.plot))
    }
}
