//! Arranges the measured costs of a library of props by profile, in the order that a report shows them.

use shatterbench_results::costs::{Costs, Decision, Price, PricedAsset};
use shatterbench_results::{Manifest, ProfileRecord};

use super::wording::{props, ratios, verdict};
use crate::model::{distinct, profile_title, scope};
use crate::warnings::warning_texts;
use crate::words::{list, some_names};

pub(super) const TITLE: &str = "What each prop costs to break";
pub(super) const NOTHING_PRICED: &str = "No prop was priced, so there are no figures.";

pub(super) struct ProfileView<'a> {
    pub manifest: &'a Manifest,
    pub profile: &'a ProfileRecord,
    /// The decision for each prop, sorted by advice and then with the costliest first.
    pub decisions: Vec<Decision<'a>>,
    /// The measured prices, grouped by piece count, with the fewest pieces first.
    pub by_count: Vec<Vec<(&'a PricedAsset, &'a Price)>>,
}

impl<'a> ProfileView<'a> {
    pub(super) fn all_of(costs: &'a Costs) -> Vec<Self> {
        let Some(manifest) = costs.manifests.first() else { return Vec::new() };
        let view = |profile: &'a ProfileRecord| {
            let mut decisions: Vec<_> = costs.assets.iter().filter_map(|asset| asset.decision(&profile.name)).collect();
            let load = |decision: &Decision| decision.runtime.seed_summary.load;
            decisions.sort_by(|a, b| a.advice.cmp(&b.advice).then(load(b).total_cmp(&load(a))));
            let of_asset = |asset: &'a PricedAsset| asset.prices_under(&profile.name).map(move |price| (asset, price));
            let mut points: Vec<_> = costs.assets.iter().flat_map(of_asset).collect();
            points.sort_by_key(|(_, price)| price.pieces_asked);
            let by_count = points.chunk_by(|a, b| a.1.pieces_asked == b.1.pieces_asked).map(Vec::from).collect();
            Self { manifest, profile, decisions, by_count }
        };
        manifest.profiles.iter().map(view).collect()
    }

    pub(super) fn title(&self) -> String {
        format!("{}, {}", profile_title(self.profile), scope(self.manifest))
    }

    pub(super) fn verdict(&self) -> String {
        verdict(self.profile, &self.decisions)
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &[Decision<'a>]> {
        self.decisions.chunk_by(|a, b| a.advice == b.advice)
    }

    pub(super) fn ratios(&self) -> Vec<String> {
        self.by_count.iter().flat_map(|points| ratios(points)).collect()
    }
}

/// Returns the caveats: what was not priced and why, what was guessed, and then the warnings of the whole job.
pub(super) fn caveats(costs: &Costs) -> Vec<String> {
    let names_where = |is_one: fn(&PricedAsset) -> bool| {
        let names = || costs.assets.iter().filter(|asset| is_one(asset)).map(|asset| asset.name.as_str());
        names().next().map(|_| format!("{} ({})", props(names().count()), some_names(names())))
    };
    let faults = costs.assets.iter().flat_map(|asset| {
        let state = if asset.prices.is_empty() { "is not priced" } else { "is priced in part" };
        warning_texts(&asset.faults).into_iter().map(move |fault| format!("{} {state}. {fault}", asset.name))
    });
    let unfinished = names_where(|asset| asset.is_unfinished).map(|names| {
        format!("The job stopped before it had finished {names}. To resume, repeat the command with the same --out.")
    });
    let warned = names_where(|asset| !asset.warnings.is_empty())
        .map(|names| format!("There are warnings about {names} at the end of report.html."));
    let absent = Vec::from_iter(costs.absent_shards.iter().map(ToString::to_string));
    let absent = (!absent.is_empty())
        .then(|| format!("These shards are not here: {}. `report` merges the folders of all shards.", list(&absent)));
    let in_millimetres = names_where(PricedAsset::is_in_millimetres).map(|names| {
        format!("The file's units were taken as millimetres for {names}. If that is wrong, price those with --scale.")
    });
    let disturbed = names_where(|asset| asset.prices.iter().any(|price| price.is_disturbed))
        .map(|names| format!("The machine was busy, so the times may be too long for {names}."));
    let mut lines: Vec<String> = absent.into_iter().chain(faults).collect();
    lines.extend([unfinished, in_millimetres, disturbed].into_iter().flatten());
    lines.extend(distinct(warning_texts(&costs.warnings).into_iter().chain(warned)));
    lines
}
