//! A job over several seeds: the worst seed's verdict, and each seed's worst frame.

use std::path::{Path, PathBuf};

use maud::html;
use shatterbench_results::{CaseId, Outcome, SeedSummary, Seeds, replace_file};

use crate::ReportError;
use crate::html::parts::{caveats, document, routine_repairs, section, table};
use crate::model::{distinct, labelled_caveats, profile_title, scope};
use crate::plain::{
    NO_RESULTS, for_terminal, markdown_bullets, markdown_repairs, markdown_table, text_caveats, text_paragraphs,
};
use crate::table::Table;
use crate::verdicts::{DISTURBED_REASON, label, target, verb};
use crate::words::{estimate, list, number};

const TITLE: &str = "What destruction costs, with the worst seed";
const KEY: &str = "Each seed is judged on its own runs. Brackets hold a 95% interval, or the range if there are fewer \
    than 6 runs. \"Adds\" is how much longer the frame takes than a typical frame before the first break.";

/// The report of a job with several seeds.
pub struct SeedsReport<'a>(pub &'a Seeds);

impl SeedsReport<'_> {
    /// Returns each case's verdict with its worst seed, and the caveats, for a terminal.
    pub fn text(&self) -> String {
        for_terminal(&[text_paragraphs(self.verdicts()), text_caveats(&self.caveats())])
    }

    /// Writes summary.md and report.html, and returns the path of report.html.
    pub fn write(&self, folder: &Path) -> Result<PathBuf, ReportError> {
        let mut blocks = vec![format!("# {TITLE}"), markdown_bullets(self.caveats()), "## Verdicts".into()];
        blocks.extend([markdown_bullets(self.verdicts()), markdown_table(&self.table()), KEY.into()]);
        let meshes = || self.0.manifests.iter().flat_map(|manifest| &manifest.meshes);
        blocks.extend(markdown_repairs(meshes()));
        blocks.retain(|block| !block.is_empty());
        replace_file(&folder.join("summary.md"), (blocks.join("\n\n") + "\n").as_bytes())?;

        let labels = distinct(self.0.manifests.iter().map(|manifest| &manifest.label));
        let links = html! {
            ul { @for name in self.0.manifests.iter().map(|manifest| Seeds::folder_name(manifest.seed)) {
                li { a href={ (name) "/report.html" } { (name) } }
            } }
        };
        let body = html! {
            header { h1 { (TITLE) } p.note { "shatterbench, on " (list(&labels)) } }
            section.answers {
                @for verdict in self.verdicts() { p.verdict { (verdict) } }
                (caveats(&self.caveats()))
                (table(&self.table()))
                p.note { (KEY) }
            }
            (section("Each seed's report", "Plots, pictures and the host are in the seeds' own folders.", links))
            (routine_repairs(meshes()))
        };
        let page = folder.join("report.html");
        replace_file(&page, document("seeds", body).as_bytes())?;
        Ok(page)
    }

    fn verdicts(&self) -> Vec<String> {
        let verdicts: Vec<String> =
            self.0.by_case().iter().filter_map(|seed_summaries| self.verdict(seed_summaries)).collect();
        if verdicts.is_empty() { vec![NO_RESULTS.into()] } else { verdicts }
    }

    fn verdict(&self, seed_summaries: &[&SeedSummary]) -> Option<String> {
        let worst = SeedSummary::worst_of(seed_summaries.iter().copied())?;
        let manifest = self.0.manifests.iter().find(|manifest| manifest.seed == worst.seed)?;
        let profile = manifest.profiles.iter().find(|profile| profile.name == worst.id.profile)?;
        let (measured, planned) = (seed_summaries.len(), self.0.planned.len());
        let (CaseId { scene, method, .. }, outcome) = (&worst.id, worst.outcome());
        let (title, verb, target, scope) = (profile_title(profile), verb(outcome), target(profile), scope(manifest));
        let reason = if outcome == Outcome::Disturbed { DISTURBED_REASON } else { "" };
        let mut verdict = format!("{scene}, {title}: {method} {verb} {target}{reason} ({scope}).");
        if outcome != Outcome::Unmeasured {
            let (frame_ms, budget_ms) = (number(worst.worst.frame_ms.value), number(profile.budget_ms()));
            verdict += &format!(
                " The worst is seed {}, with a frame of {frame_ms} ms; the budget is {budget_ms} ms.",
                worst.seed
            );
        }
        if measured < planned {
            verdict += &format!(" That is from only {measured} of the {planned} seeds.");
        }
        Some(verdict)
    }

    fn table(&self) -> Table {
        let mut table = Table::new(&["Case", "Seed", "Verdict", "Runs", "Worst frame ms", "Worst frame adds ms"]);
        for seed_summaries in self.0.by_case() {
            let worst = SeedSummary::worst_of(seed_summaries.iter().copied());
            table.rows.extend(seed_summaries.iter().map(|seed_summary| {
                vec![
                    seed_summary.id.to_string(),
                    format!("{}{}", seed_summary.seed, if worst == Some(seed_summary) { ", the worst" } else { "" }),
                    label(seed_summary.outcome()).into(),
                    seed_summary.runs.to_string(),
                    estimate(Some(seed_summary.worst.frame_ms)),
                    estimate(seed_summary.worst.added_ms),
                ]
            }));
        }
        table
    }

    /// Returns the caveats of all seeds. A caveat that only some seeds have starts with its seed.
    fn caveats(&self) -> Vec<String> {
        let Seeds { planned, manifests, .. } = self.0;
        let labelled = labelled_caveats(manifests.iter().map(|manifest| (format!("Seed {}", manifest.seed), manifest)));
        let absent = planned.iter().filter(|seed| manifests.iter().all(|manifest| manifest.seed != **seed));
        let absent: Vec<String> = absent.map(|seed| Seeds::folder_name(*seed)).collect();
        let missing = (!absent.is_empty()).then(|| format!("Missing: {}: not started, or removed.", list(&absent)));
        distinct(missing.into_iter().chain(labelled))
    }
}
