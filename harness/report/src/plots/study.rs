//! A study's answers: a column for each question.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, VPos};
use shatterbench_results::stats::share_estimate;
use shatterbench_results::study::{Finding, Tally};

use super::Plot;
use super::canvas::{
    Canvas, Chart, Drawn, INK, LineStyle, MUTED, NAVY, ORANGE, Swatch, chart, draw_estimate, draw_line, font, legend,
    plot,
};
use super::timeline::TOP_ROOM;
use crate::ReportError;
use crate::words::{p_equation, viewers};

const GREY: RGBColor = RGBColor(0xd0, 0xd0, 0xd0);
const BAR_WIDTH: f64 = 0.27;
const EVEN_SPLIT: LineStyle = LineStyle { colour: MUTED, width: 2, dashed: true };
const SHARE_STYLES: [LineStyle; 2] =
    [LineStyle { colour: NAVY, width: 5, dashed: false }, LineStyle { colour: ORANGE, width: 5, dashed: false }];

/// Plots the counts of each answer, the first clip's share, and that share in each order of showing.
pub(crate) fn all(tally: &Tally, findings: &[Finding; 5]) -> Result<[Plot; 3], ReportError> {
    let [first, second] = &tally.key.names;
    let blind = format!("Blind study, {}", viewers(tally.viewers.len()));
    let note = |test: &str| format!("{blind}; exact 95% intervals; p of {test}, not corrected");
    let by_order = ["A", "B"].map(|letter| format!("{first} shown as {letter}"));
    Ok([
        plot("answers.svg".into(), format!("LoadOptions between {first} and {second}"), &blind, |canvas| {
            counts(canvas, [first, second, "no preference"], findings)
        })?,
        plot(
            "shares.svg".into(),
            format!("Share who chose {first} over {second}"),
            &note("the sign test"),
            |canvas| shares(canvas, findings, std::array::from_ref(first), |finding| ([finding.chose], finding.p)),
        )?,
        plot("order.svg".into(), format!("Share who chose {first}, by order"), &note("Fisher's test"), |canvas| {
            shares(canvas, findings, &by_order, |finding| (finding.by_order, finding.order_p))
        })?,
    ])
}

/// Writes one of the lines under a question's column.
fn label(canvas: &Canvas, chart: &Chart, column: usize, line: i32, text: &str) -> Drawn {
    let (x, y) = chart.backend_coord(&(column as f64 + 0.5, 0.0));
    canvas.draw_text(
        text,
        &font(35, if line == 0 { &INK } else { &MUTED }, HPos::Center, VPos::Top),
        (x, y + 14 + 38 * line),
    )
}

fn counts(canvas: &Canvas, names: [&str; 3], findings: &[Finding; 5]) -> Drawn {
    let colours = [LineStyle::nth(0).colour, LineStyle::nth(1).colour, GREY];
    let bars = |finding: &Finding| [finding.chose[0], finding.chose[1], finding.no_preference];
    // A lower axis would have ticks at fractions of a person.
    let highest = findings.iter().flat_map(bars).fold(6, usize::max);
    let chart = chart(canvas, (None, findings.len() as f64), ("viewers", highest as f64 * TOP_ROOM))?;
    for (column, finding) in findings.iter().enumerate() {
        label(canvas, &chart, column, 0, finding.question.name())?;
        for (place, count) in bars(finding).into_iter().enumerate() {
            let middle = column as f64 + 0.5 + (place as f64 - 1.0) * BAR_WIDTH;
            let pixel = |across: f64, count: usize| chart.backend_coord(&(middle + across * BAR_WIDTH, count as f64));
            canvas.draw(&Rectangle::new([pixel(-0.47, count), pixel(0.47, 0)], colours[place].filled()))?;
            let (x, y) = pixel(0.0, count);
            let size = if highest < 1000 { 33 } else { 22 };
            canvas.draw_text(&count.to_string(), &font(size, &INK, HPos::Center, VPos::Bottom), (x, y - 4))?;
        }
    }
    legend(canvas, &[0, 1, 2].map(|place| (Swatch::Fill(colours[place]), names[place].into())))
}

/// Draws the first clip's share for each question. `split` returns the two clips' counts in each group of participants,
/// and the p value.
fn shares<const GROUPS: usize>(
    canvas: &Canvas,
    findings: &[Finding; 5],
    groups: &[String; GROUPS],
    split: impl Fn(&Finding) -> ([[usize; 2]; GROUPS], Option<f64>),
) -> Drawn {
    let columns = findings.len() as f64;
    let chart = chart(canvas, (None, columns), ("% of those who chose", 100.0))?;
    draw_line(canvas, &[0.0, columns].map(|x| chart.backend_coord(&(x, 50.0))), EVEN_SPLIT)?;
    for (column, finding) in findings.iter().enumerate() {
        let (counts, p) = split(finding);
        label(canvas, &chart, column, 0, finding.question.name())?;
        label(canvas, &chart, column, 1, &p_equation(p))?;
        for (group, [first, second]) in counts.into_iter().enumerate() {
            let Some(share) = share_estimate(first, second) else { continue };
            let x = column as f64 + 0.5 + (group as f64 - (GROUPS - 1) as f64 / 2.0) * BAR_WIDTH;
            draw_estimate(canvas, share, SHARE_STYLES[group], |share| chart.backend_coord(&(x, 100.0 * share)))?;
        }
    }
    let entries = SHARE_STYLES.into_iter().map(Swatch::Line).zip(groups.iter().cloned());
    legend(canvas, &entries.chain([(Swatch::Line(EVEN_SPLIT), "an even split".into())]).collect::<Vec<_>>())
}
