//! Drives `costs`: reads every prop first, so that a bad file or option is named at once, and then measures.

mod contact_sheet;
mod materials;
mod scenes;
mod trials;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shatterbench_report::{printable, warning_text, warning_texts};
use shatterbench_results::costs::{Plan, Prop, PropTrial};
use shatterbench_results::{Renderer, Warning, replace_file};

use crate::catalog::{self, Catalog};
use crate::runner::{Job, Launcher, interrupt, progress_bar};
use crate::workload::{Selection, Workload};
use crate::{console, loading, mend_cache};
pub(crate) use materials::MaterialRules;
use scenes::Scenes;
use trials::Task;

struct PropToPrice {
    name: String,
    mesh: PathBuf,
    /// The scenes for each piece count.
    scenes: Vec<Scenes>,
    trials: Vec<PropTrial>,
    picture: PathBuf,
}

/// A job whose props have been read.
pub(crate) struct Pricing<'a> {
    plan: Plan,
    /// The props that could be read: each one's index in the plan, its path and its scenes.
    readable: Vec<(usize, PathBuf, Vec<Scenes>)>,
    asked: &'a Selection,
    catalog: &'a Catalog,
}

impl<'a> Pricing<'a> {
    /// Reads every prop. A fault in a prop is recorded in the plan, but a fault in an option is returned as an error.
    pub(crate) fn read(
        mut plan: Plan,
        props: Vec<Prop>,
        asked: &'a Selection,
        materials: &MaterialRules,
        catalog: &'a Catalog,
    ) -> Result<Self> {
        mend_cache::turn_on();
        let overrides = asked.parse_overrides()?;
        asked.profiles.iter().try_for_each(|profile| catalog::profile(profile, &overrides).map(drop))?;
        let (counts, bar, mut readable) = (plan.piece_counts(), progress_bar(props.len()), Vec::new());
        for (index, Prop { name, path, fault }) in bar.wrap_iter(props.into_iter().enumerate()) {
            ensure!(!interrupt::has_come(), "interrupted before the first run");
            bar.set_message(printable(&format!("reading {name}")));
            let mut selection = Selection { scenes: Vec::new(), ..asked.clone() };
            selection.asset.mesh = Some(path.clone());
            selection.asset.material = materials.of(&name).map(String::from);
            mend_cache::clear();
            match fault.map_or_else(|| Scenes::of(&selection, &counts, catalog), |fault| Err(anyhow::Error::msg(fault)))
            {
                Ok(scenes) => readable.push((index, path, scenes)),
                Err(error) if loading::was_stopped() || is_of_an_option(&error.to_string()) => return Err(error),
                Err(error) => {
                    let warning = Warning::PropLeftOut { prop: name, cause: error.to_string() };
                    bar.suspend(|| console::warn([printable(&warning_text(&warning))]));
                    plan.assets[index].fault = Some(error.to_string());
                }
            }
        }
        Ok(Self { plan, readable, asked, catalog })
    }

    /// Returns the first prop's workload, which serves as a template, or `None` if no prop could be read.
    pub(crate) fn first_workload(&self) -> Option<Workload> {
        let (.., scenes) = self.readable.first()?;
        Some(Workload { warnings: Vec::new(), ..scenes.first()?.alone.clone() })
    }

    /// Measures the trials that the folder lacks. Their jobs are copies of `template`. Returns the folder's
    /// lock, which the caller holds while it writes the report.
    pub(crate) fn run(self, template: Option<&Job>, launcher: &Launcher, folder: &Path) -> Result<std::fs::File> {
        let Self { mut plan, readable, asked, catalog } = self;
        let lock = plan.claim(folder)?;
        let Some(template) = template else { return Ok(plan.write(folder).map(|()| lock)?) };
        let subject = |(index, mesh, scenes): (usize, _, _)| {
            let asset = &plan.assets[index];
            let (trials, picture) = (plan.trials(asset, folder), asset.picture_in(folder));
            PropToPrice { name: asset.name.clone(), mesh, scenes, trials, picture }
        };
        let subjects: Vec<PropToPrice> = readable.into_iter().map(subject).collect();
        let (tasks, machine) = (Task::all_of(&subjects, template), template.manifest());
        tasks.iter().try_for_each(|task| task.check_unchanged(&machine))?;
        console::warn(&machine.warnings);
        plan.warnings.extend(machine.warnings);
        plan.write(folder)?;

        let (count, renderer, place) = (subjects.len(), template.renderer, folder.display());
        console::note_wrapped(format_args!(
            "Props to price with renderer {renderer}, into {place}: {count}. Keep the machine idle."
        ));
        let choices = asked.asset.solid.choices();
        trials::measure_all(&tasks, choices, launcher)?;
        plan.warnings.extend(trials::warning_of_few_runs(&tasks).as_ref().map(warning_text));
        if template.stills_renderer != Renderer::None {
            plan.warnings.extend(warning_texts(&take_pictures(&subjects, choices.node, template, launcher, catalog)?));
        }
        Ok(plan.write(folder).map(|()| lock)?)
    }
}

/// Returns whether an error is about an option and not about one prop. Every error starts with its place.
fn is_of_an_option(error: &str) -> bool {
    ["--set ", "--method ", "two different profiles"].iter().any(|place| error.starts_with(place))
}

/// Draws the pictures that the folder lacks. Failures are returned as warnings, because no price depends on a picture.
fn take_pictures(
    subjects: &[PropToPrice],
    node: Option<&str>,
    template: &Job,
    launcher: &Launcher,
    catalog: &Catalog,
) -> Result<Vec<Warning>> {
    let lacking: Vec<&PropToPrice> = subjects.iter().filter(|subject| !subject.picture.exists()).collect();
    let (sheets, mut warnings) = (lacking.chunks(contact_sheet::MAX_PROPS), Vec::new());
    let (count, method) = (sheets.len(), catalog.method_names()[0]);
    for (index, sheet) in sheets.enumerate().take_while(|_| !interrupt::has_come()) {
        console::note(format_args!("Drawing the props, sheet {} of {count}; --no-stills skips this.", index + 1));
        let meshes: Vec<&Path> = sheet.iter().map(|subject| subject.mesh.as_path()).collect();
        match contact_sheet::draw(&meshes, node, (method, template.stills_renderer), launcher, catalog) {
            Ok(pictures) => sheet.iter().zip(pictures).try_for_each(|(it, png)| replace_file(&it.picture, &png))?,
            Err(error) => {
                warnings.push(Warning::SheetNotDrawn { first_prop: sheet[0].name.clone(), cause: error.to_string() })
            }
        }
    }
    Ok(warnings)
}
