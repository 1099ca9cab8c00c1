//! The report.html of a library: the decision, each prop's figures, and then every price.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use shatterbench_results::costs::{Costs, Decision};

use super::tables;
use super::view::{NOTHING_PRICED, ProfileView, TITLE, caveats};
use super::wording::{group_title, heading, remedy};
use crate::html::parts::{self, Room, document, figures, section, table};
use crate::model::{distinct, profile_title};
use crate::plots::Plot;
use crate::warnings::warning_texts;
use crate::words::{list, some_names};

/// The most prices that the page lists for each profile. costs.csv has them all.
const MAX_ROWS: usize = 2000;
const KEY: &str = "Each prop is shot once. \"Adds\" is how much longer its worst frame takes than a frame before the \
    break, and \"÷ baseline\" is its worst frame divided by the baseline method's. Brackets hold a 95% interval, or \
    the range if there are fewer than 6 runs. \"In one frame\" estimates how many copies can break at once. Props are \
    measured one after another, so drift in the machine's speed affects their times, but hardly their ratios. \
    costs.csv has these rows, with more columns.";

/// Returns the page's HTML. `plots` has one list for each view.
pub(super) fn page(costs: &Costs, views: &[ProfileView], plots: &[Vec<Plot>]) -> String {
    let (room, labels) = (&Room::new(), distinct(costs.manifests.iter().map(|manifest| &manifest.label)));
    let warned = Vec::from_iter(costs.assets.iter().filter(|asset| !asset.warnings.is_empty()));
    let body = html! {
        header { h1 { (TITLE) } p.note { "shatterbench" @if !labels.is_empty() { ", on " (list(&labels)) } } }
        @if views.is_empty() { p { (NOTHING_PRICED) } (parts::caveats(&caveats(costs))) }
        @for (index, (view, plots)) in views.iter().zip(plots).enumerate() {
            div.answer {
                // The caveats apply to the whole job, so only the first profile shows them.
                div { (answer(view)) @if index == 0 { (parts::caveats(&caveats(costs))) } }
                div { (figures(room, plots.last())) }
            }
        }
        @for view in views.iter().filter(|view| !view.decisions.is_empty()) {
            h2 { "Each prop on " (profile_title(view.profile)) }
            p.note { (tables::key(view.profile)) }
            @for group in view.groups() {
                h3 { (group_title(group)) }
                p.note { (remedy(group[0].advice)) }
                (pictured_table(room, group))
            }
        }
        @for (view, plots) in views.iter().zip(plots) { (prices(room, costs, view, plots)) }
        @if !warned.is_empty() {
            section {
                h2 { "Warnings about individual props" }
                @for asset in &warned {
                    details { summary { (asset.name) } (parts::caveats(&warning_texts(&asset.warnings))) }
                }
            }
        }
        (parts::routine_repairs(costs.assets.iter().flat_map(|asset| &asset.meshes)))
    };
    document(TITLE, body)
}

fn answer(view: &ProfileView) -> Markup {
    html! {
        p.verdict { strong { (view.title()) ":" } " " (view.verdict()) }
        @for group in view.groups() {
            p.ratio {
                strong { (heading(group[0].advice)) ":" } " "
                (some_names(group.iter().map(|one| one.asset.name.as_str()))) "."
            }
        }
    }
}

/// Returns a table with a row for each prop, which starts with the prop's picture and name.
fn pictured_table(room: &Room, group: &[Decision]) -> Markup {
    let figures = tables::of_decisions_in_full(group);
    let row = |Decision { asset, .. }: &Decision, cells: &[String]| {
        let png = asset.png.as_ref().filter(|png| room.take(parts::base64_bytes(png)));
        let source = png.map(|png| format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)));
        html! {
            tr {
                th scope="row" { div { @if let Some(source) = source { img src=(source) alt=""; } (asset.name) } }
                @for text in &cells[1..] { td { (text) } }
            }
        }
    };
    html! {
        div.table {
            table.props {
                thead { tr { @for name in &figures.header { th scope="col" { (name) } } } }
                tbody { @for (decision, cells) in group.iter().zip(&figures.rows) { (row(decision, cells)) } }
            }
        }
    }
}

fn prices(room: &Room, costs: &Costs, view: &ProfileView, plots: &[Plot]) -> Markup {
    let mut all = tables::of_prices(costs, view.profile);
    let left_out = all.rows.len().saturating_sub(MAX_ROWS);
    all.rows.truncate(MAX_ROWS);
    let body = html! {
        @for line in view.ratios() { p.ratio { (line) } }
        // The plot for the largest piece count is left out, because it is already at the top.
        (figures(room, plots.split_last().into_iter().flat_map(|(_, fewer)| fewer)))
        (table(&all))
        @if left_out > 0 { p.note { (left_out) " more rows are in costs.csv." } }
    };
    section(&format!("Every price on {}", profile_title(view.profile)), KEY, body)
}
