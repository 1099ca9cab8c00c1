//! A tally's findings as sentences.

use shatterbench_results::stats::{CONFIDENCE, Estimate};
use shatterbench_results::study::{Finding, Question, Tally};

use crate::words::{ABSENT, list, p_equation, viewers};

/// The fewest choices that can show a preference. With fewer, even a unanimous choice has a p above 0.05.
const MIN_CHOICES: usize = 6;

pub(super) const TESTS: &str = "Shares leave out the viewers with no preference, and brackets hold the exact 95% \
    interval (Clopper-Pearson). p is the chance of a split at least this uneven if every viewer had tossed a coin \
    (two-sided sign test); under 0.05 counts as clear. Preference, the main question, is judged by p. The others are \
    judged by Holm p, which is corrected for asking five questions.";
pub(super) const ORDER_TESTS: &str = "Which clip each viewer saw as A was drawn at random. A small p here means that a \
    clip was chosen more often under one letter than under the other (Fisher's exact two-sided test).";

pub(super) fn percent(share: Option<Estimate>) -> String {
    let Some(share) = share else { return ABSENT.into() };
    format!("{:.0}% ({:.0}–{:.0}%)", 100.0 * share.value, 100.0 * share.low(), 100.0 * share.high())
}

fn is_clear(p: Option<f64>) -> bool {
    p.is_some_and(|p| p < 1.0 - CONFIDENCE)
}

fn leader(finding: &Finding) -> usize {
    usize::from(finding.chose[1] > finding.chose[0])
}

/// Returns three verdicts: on the main question, on the other four, and on the effect of order.
pub(super) fn verdicts(tally: &Tally, findings: &[Finding; 5]) -> Vec<String> {
    let names = &tally.key.names;
    let main = &findings[Question::Preference as usize];
    let (ahead, behind) = (leader(main), 1 - leader(main));
    let counts = format!(
        "Of {}, {} preferred {}, {} preferred {} and {} had no preference.",
        viewers(tally.viewers.len()),
        main.chose[ahead],
        names[ahead],
        main.chose[behind],
        names[behind],
        main.no_preference
    );
    let p = p_equation(main.p);
    let judgement = if is_clear(main.p) {
        format!("That is a clear preference for {} ({p}).", names[ahead])
    } else if main.chose.iter().sum::<usize>() < MIN_CHOICES {
        format!("That is too few to tell: at least {MIN_CHOICES} viewers must choose a clip.")
    } else {
        format!("That is no clear preference ({p}), though a larger study might find one.")
    };

    let others = findings.iter().filter(|finding| finding.question != main.question && is_clear(finding.holm_p));
    let leads: Vec<String> =
        others.map(|finding| format!("{} on {}", names[leader(finding)], finding.question.name())).collect();
    let others = match &leads[..] {
        [] => "No other question has a clear lead.".into(),
        _ => format!("Clear leads on the other questions: {}.", list(&leads)),
    };

    let swayed = findings.iter().filter(|finding| is_clear(finding.order_holm_p));
    let swayed: Vec<&str> = swayed.map(|finding| finding.question.name()).collect();
    let order = match &swayed[..] {
        [] if findings.iter().all(|finding| finding.order_p.is_none()) => {
            "An effect of order cannot be tested: that needs choices from viewers of both orders.".into()
        }
        [] => "No question shows a clear effect of order.".into(),
        _ => format!("The order swayed the answers on {}: viewers chose by letter or place.", list(&swayed)),
    };
    vec![format!("{counts} {judgement}"), others, order]
}

/// Counts the files that were left out of the tally, by reason.
pub(super) fn caveats(tally: &Tally) -> Vec<String> {
    let counts = [
        (tally.refused.len(), "Files refused and left out"),
        (tally.copies.len(), "Files that repeat another, and were not counted again"),
        (tally.passed_over.len(), "Files not read, because their names have neither .json nor .txt"),
    ];
    counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}.")).collect()
}
